"""Rebuild the starter weights: python -m training.rebuild DATA"""

import argparse
from pathlib import Path

from training import accuracy, fields, risks


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of labelled papers")
    data = parser.parse_args().data
    for part in (risks, fields, accuracy):
        part.save_starter(part.fit_starter(data, [], include_set_aside=True))


if __name__ == "__main__":
    main()
