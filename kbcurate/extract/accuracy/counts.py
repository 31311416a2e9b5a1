"""The printed counts of a 2x2 table. They join a result only if they give its rates."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from kbcurate.article import Article, Cell, Table
from kbcurate.extract.accuracy.figures import Figure
from kbcurate.extract.accuracy.layout import COUNTS, Block, Row, find_blocks, text_of
from kbcurate.findings import Evidence

TOLERANCE = 1  # Percentage points.

_COUNT = re.compile(r"(?:[TF][PN] ?[=:] ?)?(\d{1,3}(?:,\d{3})?|\d{4,7})(?![\d%/]|[.,·]\d| %)")
_NAMES_COUNT = re.compile(r"\bFN|(?i:false)")
_POSITIVE = re.compile(r"(?i)\b(?:pos(?:itive)?|yes|present|abnormal|resistant|detected)\b|\+")
_NEGATIVE = re.compile(
    r"(?i)\b(?:neg(?:ative)?|no|not|absent|normal|susceptible|sensitive)\b|(?<!\w)[-−–](?!\w)"
)


class Counted(NamedTuple):
    counts: dict[str, int]
    evidence: Evidence

    def gives(self, sensitivity: Figure, specificity: Figure) -> bool:
        rates = _rates(self.counts)
        return all(
            rate is not None and printed.agrees(rate)
            for printed, rate in zip((sensitivity, specificity), rates, strict=True)
        )


def counts_in_row(block: Block, row: Row, group: int = 0, groups: int = 1) -> dict[str, int]:
    """The counts that go with one of a block's groups of columns."""
    columns = {name: block.with_role(name) for name in COUNTS}
    cells = {n: row[own[group].places[0]] for n, own in columns.items() if len(own) == groups}
    return {name: count for name, cell in cells.items() if (count := _count(cell)) is not None}


def fit_rates(counts: dict[str, int], sensitivity: Figure, specificity: Figure) -> bool:
    pairs = zip((sensitivity, specificity), _rates(counts), strict=True)
    return all(rate is None or abs(rate - printed.value) <= TOLERANCE for printed, rate in pairs)


def two_by_two_tables(article: Article) -> Iterator[Counted]:
    """Every set of four counts in the tables, each way up that it could be meant."""
    for position, table in enumerate(article.tables):
        for counts, cell in (*_named(table), *_crossed(table)):
            yield Counted(counts, Evidence.of_cell(article, position, cell.row, cell.column))


def _named(table: Table) -> Iterator[tuple[dict[str, int], Cell]]:
    if not any(_NAMES_COUNT.search(cell.text) for cell in table.cells):
        return
    for block in find_blocks(table, COUNTS):
        for row in block.body:
            counts = counts_in_row(block, row)
            if len(counts) == len(COUNTS) and (cell := row[block.with_role("tp")[0].places[0]]):
                yield counts, cell


def _crossed(table: Table) -> Iterator[tuple[dict[str, int], Cell]]:
    """A row of positives and a row of negatives, in either order."""
    signed = [(_is_positive(row), row) for row in table.grid]
    for (positive, upper), (other, lower) in pairwise(signed):
        if positive is None or other is None or positive == other:
            continue
        rows = (upper, lower) if positive else (lower, upper)
        for left, right in pairwise(zip(*rows, strict=True)):
            for cells in ((*left, *right), (*right, *left)):
                counts = [count for count in map(_count, cells) if count is not None]
                if len(counts) == len(set(cells)) == len(COUNTS) and cells[0]:
                    # The rows are the test's results, or else the reference standard's.
                    yield dict(zip(("tp", "fn", "fp", "tn"), counts, strict=True)), cells[0]
                    yield dict(zip(COUNTS, counts, strict=True)), cells[0]


def _is_positive(row: Row) -> bool | None:
    label = next((c.text for c in row[1::-1] if c and c.text and _count(c) is None), "")
    return False if _NEGATIVE.search(label) else True if _POSITIVE.search(label) else None


def _count(cell: Cell | None) -> int | None:
    printed = _COUNT.match(text_of(cell))
    return int(printed[1].replace(",", "")) if printed else None


def _rates(counts: dict[str, int]) -> list[float | None]:
    pairs = (
        (counts.get(right), counts.get(wrong)) for right, wrong in (("tp", "fn"), ("tn", "fp"))
    )
    return [share(right, wrong) for right, wrong in pairs]


def share(right: int | None, wrong: int | None) -> float | None:
    """The percentage that is right, as sensitivity is of true positives and false negatives."""
    if right is None or wrong is None or right + wrong == 0:
        return None
    return 100 * right / (right + wrong)
