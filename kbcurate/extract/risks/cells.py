"""The estimates in a table's cells, with their intervals wherever those are printed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from kbcurate.article import Table
from kbcurate.extract.risks.estimates import (
    CUMULATIVE,
    OTHER_STATISTIC,
    Interval,
    Number,
    find_measures,
    find_p_value,
    scan,
    uses_decimal_commas,
)
from kbcurate.extract.risks.layout import INTERVAL, LOWER, RISK, UPPER, P, Row, is_value, role_of
from kbcurate.findings import MEASURES

_BY_AGE = re.compile(r"\bages?\b|years|lifetime", re.IGNORECASE)
_NAMES_ITS_MEASURE = re.compile(r"\b(?:OR|HR|RR|SIR)\b[\s=:,]{1,3}\d")
_REFERENCE = re.compile(r"\bref", re.IGNORECASE)
_COLUMNS_TO_INTERVAL = 3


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

    def read(self, row: Row, group: str) -> Iterator[Reading]:
        """The estimates of a row, which is in the given group of rows."""
        for column, text in enumerate(self.table.rows[row.index]):
            if not column or not (is_value(text) or _NAMES_ITS_MEASURE.search(text)):
                continue
            measure, how = self._measure(row, column, group)
            if not measure:
                continue
            for number in self._estimates(text):
                if number.lower is None:
                    self._complete(number, row, column)
                if self._is_estimate(number, measure, how, row, column):
                    yield Reading(column, number, measure, how, self._p_value(row, column))

    @cached_property
    def _decimal_commas(self) -> bool:
        return uses_decimal_commas(" ".join(cell.text for cell in self.table.cells))

    @cached_property
    def _described(self) -> tuple[str, str]:
        """The one measure that the caption, or else the footnote, names."""
        for how, text in (("caption", self.table.caption), ("footnote", self.table.footnotes)):
            names = {measure.name for measure in find_measures(text)} - {OTHER_STATISTIC}
            if len(names) == 1:
                return names.pop(), how
        by_age = role_of(self.table.caption) == RISK and _BY_AGE.search(self.table.caption)
        return (CUMULATIVE, "caption") if by_age else ("", "")

    def _measure(self, row: Row, column: int, group: str) -> tuple[str, str]:
        if _NAMES_ITS_MEASURE.search(text := self.table.rows[row.index][column]):
            return role_of(text[: text.index(" ") + 1]) or find_measures(text)[0].name, "cell"
        headers = row.headers[column]
        labels = [text for position, text in row.labels.items() if position < column]
        roles = [
            *(
                (role_of(header), "outer_header" if depth else "header")
                for depth, header in enumerate(reversed(headers))
            ),
            *((role_of(label), "label") for label in reversed(labels)),
            (role_of(group), "group"),
        ]
        for role, how in roles:
            if role in MEASURES:
                return role, how
            if role not in ("", RISK) and not (
                role == INTERVAL and how in ("outer_header", "group")
            ):
                return "", ""
        if any(role == RISK for role, _ in roles) and "%" in " ".join(
            (*headers, *labels, group, text)
        ):
            return CUMULATIVE, "risk_header"
        return self._described

    def _estimates(self, text: str) -> list[Number]:
        numbers, _ = scan(text, self._decimal_commas)
        bounded = [number for number in numbers if number.lower is not None]
        if bounded or _REFERENCE.search(text):
            return bounded
        exact = numbers and (numbers[0].start == 0 or _NAMES_ITS_MEASURE.search(text))
        return numbers[:1] if exact and not text.startswith("/", numbers[0].end) else []

    def _complete(self, number: Number, row: Row, column: int) -> None:
        if bounds := self._bounds_beside(number, row, column) or self._bounds_below(
            number, row, column
        ):
            number.lower, number.upper = bounds

    def _bounds_beside(
        self, number: Number, row: Row, column: int
    ) -> tuple[float, float | None] | None:
        texts = self.table.rows[row.index]
        following = range(column + 1, min(column + 1 + _COLUMNS_TO_INTERVAL, len(texts)))
        for other in following:
            role = self._role(row, other)
            interval = self._interval(texts[other])
            if interval and (role == INTERVAL or interval.holds(number.value)):
                return interval.lower, interval.upper
            if role in (LOWER, INTERVAL) and other + 1 < len(texts):
                if self._role(row, other + 1) in (UPPER, INTERVAL, ""):
                    return self._pair(number, texts[other], texts[other + 1])
            if role in MEASURES and texts[other]:
                break
        return None

    def _bounds_below(
        self, number: Number, row: Row, column: int
    ) -> tuple[float, float | None] | None:
        below = self.table.rows[row.index + 1 : row.index + 3]
        if not below:
            return None
        interval = self._interval(below[0][column])
        if interval and interval.holds(number.value):
            return interval.lower, interval.upper
        if [role_of(texts[0]) for texts in below] == [LOWER, UPPER]:
            return self._pair(number, below[0][column], below[1][column])
        return None

    def _interval(self, text: str) -> Interval | None:
        """The interval of a cell that holds nothing else."""
        if not is_value(text):
            return None
        numbers, intervals = scan(text, self._decimal_commas)
        if len(numbers) == 2 and not intervals:
            numbers, intervals = scan(f"({text})", self._decimal_commas)
        return intervals[0] if intervals and not numbers else None

    def _pair(self, number: Number, lower: str, upper: str) -> tuple[float, float] | None:
        bounds = [n.value for text in (lower, upper) for n in scan(text, self._decimal_commas)[0]]
        return (
            (bounds[0], bounds[1])
            if len(bounds) == 2 and bounds[0] <= number.value <= bounds[1]
            else None
        )

    def _is_estimate(self, number: Number, measure: str, how: str, row: Row, column: int) -> bool:
        if number.value == 0:
            return False
        if measure == CUMULATIVE:
            return self._is_percentage(number, how, row, column)
        if number.unit == "percent":
            return False
        if number.lower is not None:
            return not number.lower == number.upper == 1
        is_reference = number.value == 1
        return not is_reference and how in ("cell", "header", "outer_header", "label")

    def _is_percentage(self, number: Number, how: str, row: Row, column: int) -> bool:
        """A risk printed as a proportion is left out: 0.57 would be read as 0.57%."""
        texts = (*row.headers[column], *row.labels.values(), self.table.caption)
        headers = " ".join(row.headers[column])
        if (
            number.value > 100
            or re.fullmatch(r"(?i)age\b.{0,12}", headers)
            and not re.search(r"\d", headers)
        ):
            return False
        marked = number.unit == "percent" or any(_PERCENT.search(text) for text in texts)
        if how in ("caption", "footnote") and number.lower is None:
            return (
                marked
                and bool(number.unit or re.search(r"\d\d|%", headers) or "%" in self.table.caption)
                and len(self.table.rows[row.index][column]) < 8
            )
        return marked or self._exceeds_one

    @cached_property
    def _exceeds_one(self) -> bool:
        numbers = (
            n
            for cell in self.table.cells
            if cell.column and cell.row >= self.table.header_rows
            for n in scan(cell.text, self._decimal_commas)[0]
        )
        return not any(map(_is_proportion, numbers := list(numbers))) or any(
            n.value > 1 and (n.decimal or n.lower is not None) for n in numbers
        )

    def _p_value(self, row: Row, column: int) -> float | None:
        """The nearest p-value in the row, looking right first."""
        texts = self.table.rows[row.index]
        for other in (column + step for step in (1, 2, -1, 3, -2, -3)):
            if 0 <= other < len(texts) and self._role(row, other) == P:
                if row.headers[other][:-1] == row.headers[column][:-1]:
                    return find_p_value(texts[other], bare=True)
        return find_p_value(texts[column])

    @staticmethod
    def _role(row: Row, column: int) -> str:
        return role_of(row.headers[column][-1]) if row.headers[column] else ""


_PERCENT = re.compile(r"(?<!9[059])(?<!9[059] )%|percent")


def _is_proportion(number: Number) -> bool:
    return number.value < 1
