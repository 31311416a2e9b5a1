"""Numbers as people type them into cells. What could mean two things is refused, not guessed."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from kbcurate.sheets.cells import Cell, is_no_answer, tidy

MAX_COUNT = 2**31 - 1  # The largest INTEGER of PostgreSQL.
_PLAIN = re.compile(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d{1,3})?", re.ASCII)
_GROUPED = re.compile(r"([-+]?[1-9]\d{0,2}([., '’])\d{3}(?:\2\d{3})*)(?!\2)(?:[.,](\d+))?")
_TWO_WAYS = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}")
_DECIMAL = re.compile(r"\d*([.,])\d+ ?%?")
_BOUND = r"-?\d{0,12}(?:[.,·]\d{1,12})? ?%?"
_INTERVAL = re.compile(
    rf"[\[( ]*(?:95 ?% ?CI ?[:,=]? ?)?({_BOUND})(?:[-–—−;]|\*{{3}}|to|, ) ?({_BOUND})[\]) ]*"
)
_COMMA_INTERVAL = re.compile(r"[\[( ]*(\d+\.\d+|\d+(?=,\d+\.)),(\d+(?:\.\d+)?)[\]) ]*")
_FOOTNOTE_MARK = re.compile(r"(?<=[\d%)\]])[*†‡§]{1,3}(?=$|[ ;,(\[])")
_WITH_INTERVAL = re.compile(r"([^(\[]{1,30}?)((?:[(\[]|(?<=[;,] )(?=95 ?% ?CI)).{1,60})")


class Estimate(NamedTuple):
    value: float | None = None
    lower: float | None = None
    upper: float | None = None


class UnreadableError(ValueError):
    """Its message says why, to follow the cell's text in a report."""


def decimal_mark(cells: Iterable[Cell]) -> str | None:
    """The mark that a sheet's unambiguous numbers use, unless many use the other."""
    texts = (cell for cell in cells if isinstance(cell, str))
    matches = (_DECIMAL.fullmatch(part.strip()) for t in texts for part in re.split("[-–()]", t))
    marks = Counter(match[1] for match in matches if match and not _TWO_WAYS.fullmatch(match[0]))
    return next((mark for mark, count in marks.items() if count >= 0.9 * marks.total()), None)


def read_number(
    cell: Cell, mark: str | None, *, percent: bool = False, whole: bool = False
) -> float | None:
    """The number in a cell, or None if it is empty or says that there is none."""
    text = tidy(cell).replace("−", "-").replace("·", ".")
    if not text or is_no_answer(text):
        return None
    if text.endswith("%"):
        if not percent:
            raise UnreadableError("is a percentage, which this column does not hold")
        text = text[:-1].rstrip()
    if isinstance(cell, str):
        text = _without_grouping(text, mark, whole)
    if not _PLAIN.fullmatch(text) or not math.isfinite(value := float(text.replace(",", "."))):
        raise UnreadableError("is not one exact number")
    return value


def read_count(cell: Cell, mark: str | None) -> int | None:
    value = read_number(cell, mark, whole=True)
    if value is None:
        return None
    if not value.is_integer() or not 0 <= value <= MAX_COUNT:
        raise UnreadableError("is not a count")
    return int(value)


def read_interval(
    cell: Cell, mark: str | None, *, percent: bool = False
) -> tuple[float | None, float | None]:
    text = tidy(cell)
    if not text or is_no_answer(text.strip("[]()")):
        return None, None
    match = _INTERVAL.fullmatch(text) or _COMMA_INTERVAL.fullmatch(text)
    if not match or not all(any(map(str.isdigit, bound)) for bound in match.groups()):
        raise UnreadableError("is not an interval")
    lower, upper = (read_number(bound, mark, percent=percent) for bound in match.groups())
    return lower, upper


def read_estimate(cell: Cell, mark: str | None, *, percent: bool = False) -> Estimate:
    """A number, with the interval that may follow it in the same cell."""
    cell = _FOOTNOTE_MARK.sub("", cell) if isinstance(cell, str) else cell
    if both := _WITH_INTERVAL.fullmatch(tidy(cell)):
        value = read_number(both[1].rstrip(" ;,"), mark, percent=percent)
        return Estimate(value, *read_interval(both[2], mark, percent=percent))
    return Estimate(read_number(cell, mark, percent=percent))


def _without_grouping(text: str, mark: str | None, whole: bool) -> str:
    if two_ways := _TWO_WAYS.fullmatch(text):
        if two_ways[1] == mark or (mark is None and two_ways[1] == "." and not whole):
            return text
        if mark is None and not whole:
            raise UnreadableError("has a comma that could mark thousands or decimals")
        if two_ways[1] == "." and not whole:
            raise UnreadableError("has a point, in a sheet with decimal commas")
    if grouped := _GROUPED.fullmatch(text):
        return f"{grouped[1].replace(grouped[2], '')}.{grouped[3] or 0}"
    return text
