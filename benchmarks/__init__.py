"""Speed and quality beside the alternatives, measured in one run."""

import compileall
import os

from kbcurate.resources import PACKAGE

# Idle threads that spin would count as CPU time. This must precede the import of NumPy.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
compileall.compile_dir(PACKAGE, quiet=1)  # As installing does.
