"""Numbers as papers print them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

# Unsigned, since a dash between two numbers is nearly always a range. Digits inside a name
# (BRCA2, rs123, c.1100delC) or a superscript (^2) are no number.
NUMBER = (
    r"(?<![\w^])(?<!\w[.·])"
    r"(?:[1-9]\d{0,2}(?:,\d{3}){1,4}(?!\d)|\d{1,12}(?!\d)|(?=\.\d))(?:[.·]\d{1,12})?"
)
_NUMBER = re.compile(NUMBER)


class Numeral(NamedTuple):
    value: float
    start: int
    end: int


def to_float(printed: str) -> float:
    """The value of a match of `NUMBER`."""
    return float(printed.replace(",", "").replace("·", "."))


def find_numerals(text: str) -> Iterator[Numeral]:
    for match in _NUMBER.finditer(text):
        if match[0]:
            yield Numeral(to_float(match[0]), match.start(), match.end())
