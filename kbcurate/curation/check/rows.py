"""Faults in a sheet's own cells, which its entries do not show."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from kbcurate.curation.check.problem import Problem
from kbcurate.curation.display import number
from kbcurate.db.transaction import Transaction
from kbcurate.sheets.cells import Cells
from kbcurate.sheets.headers import COUNTS, squeezed
from kbcurate.sheets.layout import Layout
from kbcurate.sheets.matching import content
from kbcurate.sheets.numbers import UnreadableError, read_number
from kbcurate.sheets.plan import Context
from kbcurate.sheets.reading import read_rows
from kbcurate.sheets.row import Row
from kbcurate.sheets.store import load_rows

ROUNDING = 0.5  # Counts that were worked out from rates have decimals.
CELL_WIDTH = 60
TOTALS = ("n", "total", "totaln", "ntotal", "samplesize")
Sum = tuple[str, Sequence[str]]  # The keys of a total's column and of its parts'.


def check_sheets(transaction: Transaction, review_id: int | None) -> Iterator[Problem]:
    context = Context.of(transaction)
    for sheet in context.sheets:
        stored = load_rows(transaction, sheet.id)
        rows = [
            Row(r.number, r.cells) for r in stored if r.number and review_id in (None, r.review_id)
        ]
        read_rows(sheet.layout, rows, context.passages, context.vocabulary)
        for row, rule, message in _check_rows(sheet.layout, rows):
            yield Problem(rule, message, str(sheet), row.number, pmid=row.identity.pmid)


def _check_rows(layout: Layout, rows: Sequence[Row]) -> Iterator[tuple[Row, str, str]]:
    sums = list(_sums(layout))
    first: dict[frozenset[tuple[str, str]], Row] = {}
    for row in rows:
        for rule, message, cell in row.flags:
            if rule != "no entry":
                yield row, rule, f"{message}: {cell[:CELL_WIDTH]!r}" if cell else message
        for total, parts in sums:
            if wrong := _wrong_sum(layout, row.cells, total, parts):
                yield row, "counts", wrong
        original = first.setdefault(frozenset(content(row.cells).items()), row)
        if original is not row and row.findings:
            yield row, "duplicate", f"it repeats row {original.number}, cell for cell"


def _sums(layout: Layout) -> Iterator[Sum]:
    """Columns named like Carriers, CarriersDisease and CarriersNoDisease; and a 2×2 table's N."""
    keys = {squeezed(header): key for key, header in layout.headers.items() if header}
    for total in keys:
        for part in (name.removeprefix(total) for name in keys if name.startswith(total)):
            opposites = [f"no{part}", f"non{part}", f"un{part}", part.replace("with", "without")]
            for opposite in opposites:
                if part and opposite != part and total + opposite in keys:
                    yield keys[total], (keys[total + part], keys[total + opposite])
    if all(map(layout.has, COUNTS)):
        cells = [layout.columns[count][0] for count in COUNTS]
        yield from ((keys[name], cells) for name in TOTALS if name in keys)


def _wrong_sum(layout: Layout, cells: Cells, total: str, parts: Sequence[str]) -> str | None:
    keys = total, *parts
    with suppress(UnreadableError):
        mark = layout.notation.decimal_mark
        counts = [read_number(cells.get(key, ""), mark, whole=True) for key in keys]
        known = [count for count in counts if count is not None]
        if known == counts and abs(known[0] - sum(known[1:])) > ROUNDING:
            named = zip(keys, known, strict=True)
            whole, *terms = (f"{layout.headers[key]} {number(count)}" for key, count in named)
            return f"{' + '.join(terms)} do not add up to {whole}"
    return None
