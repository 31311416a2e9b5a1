"""Whether a bare 0.47 in a column of percentages means 47% or 0.47%."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from kbcurate.sheets.cells import Cells, tidy
from kbcurate.sheets.headers import RATES, measure_named
from kbcurate.sheets.layout import Layout
from kbcurate.sheets.numbers import UnreadableError, read_estimate

_CONFIDENCE_LEVEL = re.compile(r"95 ?%(?= ?(?:CI|conf))", re.IGNORECASE)


def with_scales(layout: Layout, rows: Sequence[Cells]) -> Layout:
    """The layout, knowing which columns hold proportions and which leave it open."""
    if layout.is_tidy_export:
        return layout
    proportions: list[str] = []
    unclear: list[str] = []
    for target in filter(layout.has, (*RATES, "CR_estimate", "estimate")):
        header = layout.headers[layout.columns[target][0]].casefold()
        says_percent = "percent" in header or not _is_bare(header)
        exceeds_one = any(number > 1 for number in _bare_numbers(layout, target, rows))
        # A cumulative risk under 1% is common, but a sensitivity under 1% is not.
        if target in RATES and says_percent != exceeds_one:
            unclear.append(target)
        elif not (says_percent or exceeds_one):
            (proportions if target in RATES else unclear).append(target)
    return replace(layout, proportions=proportions, unclear_scales=unclear)


def as_percentage(layout: Layout, target: str, text: str, number: float | None) -> float | None:
    """The percentage that a cell's number stands for."""
    if not number or number > 1 or not _is_bare(text):
        return number
    if target in layout.unclear_scales:
        raise UnreadableError("could be a proportion or a percentage (write it with a % sign)")
    return round(number * 100, 10) if target in layout.proportions else number


def _bare_numbers(layout: Layout, target: str, rows: Sequence[Cells]) -> Iterator[float]:
    for row in rows:
        if target != "estimate" or _measure(layout, row) == "CR":
            for cell in layout.cells_of(row, [target]):
                with suppress(UnreadableError):
                    number = read_estimate(cell, layout.decimal_mark, percent=True).value
                    if number and _is_bare(tidy(cell)):
                        yield number


def _measure(layout: Layout, row: Cells) -> str | None:
    return measure_named(layout.answer(row, "measure") or "")


def _is_bare(text: str) -> bool:
    return "%" not in _CONFIDENCE_LEVEL.sub("", text)
