"""CPU time of the built-in PDF reader beside pymupdf4llm's: python -m benchmarks.pdf FOLDER PYTHON

PYTHON is an interpreter that has pymupdf4llm. That is under the AGPL, so it is no dependency.
"""

import argparse
import subprocess
from pathlib import Path

from benchmarks.timing import cpu_seconds, duration, print_header, print_row
from kbcurate.readers import read_file

# Answers each path with the CPU seconds that it took, on a stream that the library leaves alone.
BASELINE = """
import os, sys, time
answers = os.fdopen(os.dup(1), "w")
os.dup2(2, 1)
import pymupdf4llm
for line in sys.stdin:
    start = time.process_time()
    pymupdf4llm.to_markdown(line.strip())
    print(time.process_time() - start, file=answers, flush=True)
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("python", type=Path)
    arguments = parser.parse_args()
    paths = sorted(arguments.folder.glob("*.pdf"))
    if not paths:
        parser.error("the folder holds no PDF")

    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([arguments.python, "-c", BASELINE], text=True, **pipes) as baseline:

        def both(path: Path) -> tuple[float, float]:
            ours = cpu_seconds(lambda: list(read_file(path)))
            print(path, file=baseline.stdin, flush=True)
            return ours, float(baseline.stdout.readline())

        both(paths[0])  # So that loading code and models is timed for neither.
        ours, theirs = map(sum, zip(*map(both, paths), strict=True))
    print_header("Reader", f"CPU time a PDF, over {len(paths)}", "Times kbcurate's")
    for name, total in (("kbcurate", ours), ("pymupdf4llm", theirs)):
        print_row([name, duration(total / len(paths)), f"{total / ours:.0f}"])


if __name__ == "__main__":
    main()
