"""CPU time of the built-in PDF reader beside pymupdf4llm's, on the same files.

pip install pymupdf4llm  # AGPL, so not a dependency
python -m benchmarks.pdf FOLDER
"""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.timing import cpu_seconds, duration, print_header, print_row
from kbcurate.readers import read_file


def main() -> None:
    parser = argparse.ArgumentParser(description="Time the PDF reader beside pymupdf4llm.")
    parser.add_argument("folder", type=Path, help="a folder of PDFs")
    paths = sorted(parser.parse_args().folder.glob("*.pdf"))
    if not paths:
        parser.error("the folder holds no PDF")
    try:
        import pymupdf4llm
    except ModuleNotFoundError:
        parser.error("the baseline is missing. Run: pip install pymupdf4llm")
    readers: dict[str, Callable[[Path], object]] = {
        "kbcurate": lambda path: list(read_file(path)),
        "pymupdf4llm": lambda path: pymupdf4llm.to_markdown(str(path)),
    }
    for read in readers.values():
        read(paths[0])  # So that loading code and models is timed for neither.
    totals = dict.fromkeys(readers, 0.0)
    for path in paths:
        for name, read in readers.items():
            totals[name] += cpu_seconds(partial(read, path))
    print_header("Reader", f"CPU time a PDF, over {len(paths)}", "Times kbcurate's")
    for name, total in totals.items():
        print_row([name, duration(total / len(paths)), f"{total / totals['kbcurate']:.0f}"])


if __name__ == "__main__":
    main()
