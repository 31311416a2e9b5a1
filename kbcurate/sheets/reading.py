"""From a sheet's cells to what each row states. Nothing here knows the database."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from kbcurate.errors import InputError
from kbcurate.findings import Finding
from kbcurate.sheets.answers import read_answers
from kbcurate.sheets.cells import column_keys, tidy
from kbcurate.sheets.grid import Grid
from kbcurate.sheets.headers import IDENTITY, count_known
from kbcurate.sheets.identities import identify
from kbcurate.sheets.layout import Layout
from kbcurate.sheets.results import ResultReader
from kbcurate.sheets.row import Row
from kbcurate.vocab.vocabulary import Vocabulary

UNSIGNED = ("pending", "rejected", "conflict", "superseded", "excluded")


def split_rows(grid: Grid, layout: Layout) -> list[Row]:
    """The rows under the header, without empty ones and repeats of the header."""
    keys = list(layout.headers)
    rows = []
    for number, cells in enumerate(grid.rows[len(layout.heading) :], len(layout.heading) + 1):
        if any(map(tidy, cells[len(keys) :])):
            raise InputError(
                f"{grid}, row {number} has {len(cells)} cells under {len(keys)} headers, so its "
                "values may have shifted. Put quotation marks around cells that hold the separator."
            )
        filled = {key: cell for key, cell in zip(keys, cells, strict=False) if cell != ""}
        if count_known(layout.cells_of(filled, IDENTITY)) and count_known(cells) > 1:
            if column_keys(cells) != keys:
                raise InputError(
                    f"{grid}, row {number} starts a table with other columns. "
                    "Move that table to a sheet of its own."
                )
        elif any(map(tidy, cells)):
            rows.append(Row(number, filled))
    return rows


def read_rows(
    layout: Layout, rows: Sequence[Row], passages: Collection[str], vocabulary: Vocabulary
) -> None:
    """Give each row its study, its review, its findings and its flags."""
    identify(layout, rows)
    reviews = defaultdict(list)
    for row in rows:
        row.review = layout.answer(row.cells, "review")
    for row in _final(layout, rows):
        reviews[row.review].append(row)
        reader = ResultReader(layout, row)
        if "risk" in layout.results:
            row.findings += map(Finding, reader.risks(vocabulary))
        if "accuracy" in layout.results:
            row.findings += map(Finding, reader.accuracy())
    for review_rows in reviews.values():
        read_answers(layout, review_rows, passages)
    for row in rows:
        if row.findings and not row.names_a_study:
            row.findings = []
            row.flag("no entry", "it names no study, so it gives no entry of its own")


def _final(layout: Layout, rows: Sequence[Row]) -> list[Row]:
    """Without entries that nobody has signed, or single extractions that a consensus settled."""

    def says(row: Row, target: str) -> str:
        return (layout.answer(row.cells, target) or "").casefold()

    settled = {row.identity for row in rows if says(row, "reviewer") == "consensus"}
    final = []
    for row in rows:
        if says(row, "status") in UNSIGNED:
            row.flag("no entry", f"its status is {says(row, 'status')}, so it gives no entry")
        elif row.identity not in settled or says(row, "reviewer") == "consensus":
            final.append(row)
    return final
