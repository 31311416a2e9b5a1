"""The estimates in a table's cells, with their intervals wherever those are printed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from kbcurate.article import Table
from kbcurate.extract.risks.estimates import (
    PERCENT,
    Number,
    find_p_value,
    scan,
    uses_decimal_commas,
)
from kbcurate.extract.risks.layout import Row, is_value
from kbcurate.extract.risks.measures import CUMULATIVE, OTHER_STATISTIC, find_measures
from kbcurate.extract.risks.roles import INTERVAL, LOWER, RISK, UPPER, P, role_of
from kbcurate.findings import MEASURES

_BY_AGE = re.compile(r"\bages?\b|years|lifetime", re.IGNORECASE)
_NAMES_ITS_MEASURE = re.compile(r"\b(OR|HR|RR|SIR)\b[\s=:,]{1,3}(?=\.?\d)")
_SHARE = re.compile(r"/| ?\([\d.,·]{1,7} ?%\)")  # What follows a count.
_REFERENCE = re.compile(r"\bref", re.IGNORECASE)
_TINY = re.compile(r"[×xX]\s?10|\d[eE]\s?[-–−]")
_LONGEST_CELL = 300
_COLUMNS_TO_INTERVAL = 3
_STEPS_TO_P_VALUE = (1, 2, -1, 3, -2, -3)

Bounds = tuple[float, float | None]


@dataclass(frozen=True, slots=True)
class Reading:
    column: int
    number: Number
    measure: str
    how: str  # What names the measure.
    p_value: float | None


@dataclass(frozen=True)
class CellReader:
    table: Table

    def read(self, row: Row, heading: str) -> Iterator[Reading]:
        """The estimates of a row. `heading` is the last heading row that named a statistic."""
        for column in row.columns[1:]:
            text = self.table.rows[row.index][column]
            if len(text) > _LONGEST_CELL:
                continue
            if named := _NAMES_ITS_MEASURE.search(text):
                measure, how = named[1], "cell"
            elif is_value(text):
                measure, how = self._measure(row, column, heading)
            else:
                continue
            for number in self._numbers(text) if measure else ():
                if number.lower is None and self._holds_bounds(row, column):
                    continue
                if number.lower is None and (bounds := self._bounds(number.value, row, column)):
                    number.lower, number.upper = bounds
                if _is_estimate(number, measure, how):
                    yield Reading(column, number, measure, how, self._p_value(row, column))

    @cached_property
    def _decimal_commas(self) -> bool:
        return uses_decimal_commas(" ".join(cell.text for cell in self.table.cells))

    @cached_property
    def _described(self) -> tuple[str, str]:
        """The one measure that the caption, or else the footnote, names."""
        caption = self.table.caption
        for how, text in (("caption", caption), ("footnote", self.table.footnotes)):
            names = {measure.name for measure in find_measures(text)} - {OTHER_STATISTIC}
            if len(names) == 1:
                return names.pop(), how
        by_age = role_of(caption) == RISK and _BY_AGE.search(caption)
        return (CUMULATIVE, "by_age") if by_age else ("", "")

    @cached_property
    def _announces_cumulative(self) -> bool:
        return any(measure.name == CUMULATIVE for measure in find_measures(self.table.caption))

    def _measure(self, row: Row, column: int, heading: str) -> tuple[str, str]:
        """The nearest text that announces anything decides."""
        headers = row.headers[column][::-1]
        labels = [text for position, text in row.labels.items() if position < column][::-1]
        places = [*((h, "header") for h in headers), *((label, "label") for label in labels)]
        risk = False
        for text, how in (*places, (heading, "heading")):
            role = role_of(text)
            if role in MEASURES:
                return role, how
            risk = risk or role == RISK
            if role not in ("", RISK, INTERVAL):
                return "", ""
        around = " ".join((*headers, *labels, heading, self.table.rows[row.index][column]))
        if PERCENT.search(around) and (risk or self._announces_cumulative):
            return CUMULATIVE, "percentage" if risk else "caption"
        return self._described

    def _holds_bounds(self, row: Row, column: int) -> bool:
        """A lone number under "95% CI" is a bound."""
        return INTERVAL in (row.role(column), role_of(self.table.rows[row.index][0]))

    def _numbers(self, text: str) -> list[Number]:
        numbers, _ = scan(text, self._decimal_commas)
        bounded = [number for number in numbers if number.lower is not None]
        if bounded or not numbers or _REFERENCE.search(text):
            return bounded
        start = named.end() if (named := _NAMES_ITS_MEASURE.search(text)) else 0
        return [n for n in numbers if n.start == start and not _SHARE.match(text, n.end)]

    def _bounds(self, value: float, row: Row, column: int) -> Bounds | None:
        return self._bounds_beside(value, row, column) or self._bounds_below(value, row, column)

    def _bounds_beside(self, value: float, row: Row, column: int) -> Bounds | None:
        texts = self.table.rows[row.index]
        for other in range(column + 1, min(column + 1 + _COLUMNS_TO_INTERVAL, len(texts))):
            role = row.role(other)
            if bounds := self._interval(texts[other], value, announced=role == INTERVAL):
                return bounds
            if role in (LOWER, INTERVAL):
                return self._pair(texts[other : other + 2], value)
            if role not in (P, OTHER_STATISTIC) and texts[other]:
                break
        return None

    def _bounds_below(self, value: float, row: Row, column: int) -> Bounds | None:
        below = self.table.rows[row.index + 1 : row.index + 3]
        if [role_of(texts[0]) for texts in below] == [LOWER, UPPER]:
            return self._pair([texts[column] for texts in below], value)
        return self._interval(below[0][column], value) if below else None

    def _interval(self, text: str, value: float, announced: bool = False) -> Bounds | None:
        """The interval of a cell that holds nothing else."""
        if not is_value(text):
            return None
        numbers, intervals = scan(text, self._decimal_commas)
        if len(numbers) == 2 and not intervals:
            numbers, intervals = scan(f"({text})", self._decimal_commas)
        if numbers or not intervals or not (announced or intervals[0].holds(value)):
            return None
        return intervals[0].lower, intervals[0].upper

    def _pair(self, texts: list[str], value: float) -> Bounds | None:
        bounds = [number.value for text in texts for number in scan(text, self._decimal_commas)[0]]
        if len(bounds) == 2 and bounds[0] <= value <= bounds[1]:
            return bounds[0], bounds[1]
        return None

    def _p_value(self, row: Row, column: int) -> float | None:
        """The nearest in the row that is under the same outer headers."""
        texts = self.table.rows[row.index]
        for other in (column + step for step in _STEPS_TO_P_VALUE):
            if (
                other in row.columns
                and (row.role(other) == P or _TINY.search(texts[other][:12]))
                and row.headers[other][:-1] == row.headers[column][:-1]
            ):
                return find_p_value(texts[other], bare=True)
        return find_p_value(texts[column])


def _is_estimate(number: Number, measure: str, how: str) -> bool:
    if number.value == 0:
        return False
    if measure == CUMULATIVE:
        return number.value <= 100
    if number.unit == "percent":
        return False
    if number.lower is not None:
        return not number.lower == number.upper == 1
    # A bare 1 is the reference group. Any number at all may stand under a caption.
    return number.value != 1 and how in ("cell", "header", "label")
