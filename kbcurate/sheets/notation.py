"""How a sheet writes its numbers, as far as its headers and its other cells show."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from kbcurate.sheets.cells import Cells, tidy
from kbcurate.sheets.headers import ACCURACY, ESTIMATES, RATES, RISK, measure_named
from kbcurate.sheets.layout import Layout, Notation
from kbcurate.sheets.numbers import Estimate, UnreadableError, decimal_mark, read_estimate

_CONFIDENCE_LEVEL = re.compile(r"95 ?%(?= ?(?:CI|conf))", re.IGNORECASE)


def find_notation(layout: Layout, rows: Sequence[Cells]) -> Notation:
    numeric = [target for target in layout.columns if target in (*RISK, *ACCURACY)]
    mark = decimal_mark(cell for row in rows for cell in layout.cells_of(row, numeric))
    notation = Notation(mark)
    for target in filter(layout.has, (*RATES, *ESTIMATES, "estimate")):
        read = list(_estimates(layout, target, rows, mark))
        if target not in RATES and any(estimate.upper is not None for _, estimate in read):
            notation.with_intervals.append(target)
        if target in (*RATES, "CR_estimate", "estimate") and not layout.is_tidy_export:
            bare = [e.value for row, e in read if e.value and _is_bare_share(layout, target, row)]
            _note_scale(notation, target, layout.headers[layout.columns[target][0]], bare)
    return notation


def as_percentage(notation: Notation, target: str, text: str, number: float | None) -> float | None:
    """The percentage that a cell's number stands for."""
    if not number or number > 1 or _has_percent_sign(text):
        return number
    if target in notation.unclear_scales:
        raise UnreadableError("could be a proportion or a percentage (write it with a % sign)")
    return round(number * 100, 10) if target in notation.proportions else number


def _note_scale(notation: Notation, target: str, header: str, bare: Sequence[float]) -> None:
    says_percent = "percent" in header.casefold() or _has_percent_sign(header)
    exceeds_one = any(number > 1 for number in bare)
    # A cumulative risk under 1% is common, but a sensitivity under 1% is not.
    if target in RATES and bare and not (says_percent or exceeds_one):
        notation.proportions.append(target)
    elif not (all if target in RATES else any)((says_percent, exceeds_one)):
        notation.unclear_scales.append(target)


def _estimates(
    layout: Layout, target: str, rows: Sequence[Cells], mark: str | None
) -> Iterator[tuple[Cells, Estimate]]:
    for row in rows:
        for cell in layout.cells_of(row, [target]):
            with suppress(UnreadableError):
                yield row, read_estimate(cell, mark, percent=True)


def _is_bare_share(layout: Layout, target: str, row: Cells) -> bool:
    """Whether a row gives a rate or a cumulative risk there, and without a % sign."""
    is_share = target != "estimate" or measure_named(layout.answer(row, "measure") or "") == "CR"
    return is_share and not any(_has_percent_sign(tidy(c)) for c in layout.cells_of(row, [target]))


def _has_percent_sign(text: str) -> bool:
    return "%" in _CONFIDENCE_LEVEL.sub("", text)
