"""Speed and quality beside the alternatives, measured in one run."""

import os

# Idle threads that spin would count as CPU time. This must precede the import of NumPy.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
