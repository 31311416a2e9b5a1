"""Keeping imported sheets in the database, cell for cell."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from kbcurate.db.entries import as_tuple, id_batches
from kbcurate.db.transaction import Transaction
from kbcurate.findings import KINDS, Values
from kbcurate.sheets.cells import Cells, from_json, to_json
from kbcurate.sheets.grid import Grid, source_name
from kbcurate.sheets.layout import Layout, Notation


@dataclass(frozen=True)
class StoredSheet:
    id: int
    name: str
    worksheet: str
    review: str | None
    layout: Layout
    chosen: dict[str, str]

    def __str__(self) -> str:
        return source_name(self.name, self.worksheet)


@dataclass(frozen=True)
class StoredRow:
    id: int
    number: int | None
    review_id: int
    study_id: int | None
    cells: Cells


class Source(NamedTuple):
    sheet: str
    row: int | None

    def __str__(self) -> str:
        return (
            f"{self.sheet}, row {self.row}" if self.row else f"{self.sheet}, in an earlier version"
        )


def gist(text: str) -> str:
    return text.lower().replace(" ", "")


@lru_cache(maxsize=4096)
def statement(values: Values) -> str:
    return to_json([values.kind, *as_tuple(values)])


@lru_cache(maxsize=4096)
def stated_values(stated: str) -> Values:
    kind, *parts = from_json(stated)
    return KINDS[kind](*parts)


def load_sheets(transaction: Transaction) -> list[StoredSheet]:
    return [
        StoredSheet(
            row.id,
            row.name,
            row.worksheet,
            row.review,
            Layout(
                from_json(row.heading), from_json(row.mapping), Notation(**from_json(row.notation))
            ),
            from_json(row.chosen),
        )
        for row in transaction.rows(
            "SELECT id, name, worksheet, review, heading, mapping, chosen, notation "
            "FROM kb_sheet ORDER BY id"
        )
    ]


def load_rows(transaction: Transaction, sheet_id: int) -> Iterable[StoredRow]:
    """In the sheet's order; those that have left it come last."""
    for *place, cells in transaction.stream(
        """
        SELECT r.id, r.number, r.review_id, coalesce(s.merged_into, s.id), r.cells
        FROM kb_sheet_row r LEFT JOIN kb_study s ON s.id = r.study_id
        WHERE r.sheet_id = :sheet ORDER BY r.number NULLS LAST, r.id
        """,
        sheet=sheet_id,
    ):
        yield StoredRow(*(*place, from_json(cells)))


def load_versions(transaction: Transaction, row_id: int) -> list[tuple[str, Cells]]:
    """A row's earlier cells, oldest first, each with the file that replaced them."""
    sql = "SELECT replaced_by, cells FROM kb_sheet_row_version WHERE row_id = :row ORDER BY id"
    return [(file, from_json(cells)) for file, cells in transaction.rows(sql, row=row_id)]


def load_links(transaction: Transaction, row_ids: Sequence[int]) -> dict[int, dict[int, str]]:
    """Of each row, its entries and what it stated for them."""
    links: dict[int, dict[int, str]] = defaultdict(dict)
    for ids in id_batches(row_ids):
        for row_id, entry_id, stated in transaction.rows(
            "SELECT row_id, entry_id, stated FROM kb_sheet_entry WHERE row_id IN :ids "
            "ORDER BY row_id, entry_id",
            ids=ids,
        ):
            links[row_id][entry_id] = stated
    return links


def load_sources(transaction: Transaction, entry_ids: Sequence[int]) -> dict[int, Source | None]:
    """Of each entry, the first row that states it."""
    sources: dict[int, Source | None] = dict.fromkeys(entry_ids)
    for ids in id_batches(sources):
        for entry_id, name, worksheet, number in transaction.rows(
            """
            SELECT l.entry_id, s.name, s.worksheet, r.number FROM kb_sheet_entry l
            JOIN kb_sheet_row r ON r.id = l.row_id JOIN kb_sheet s ON s.id = r.sheet_id
            WHERE l.entry_id IN :ids ORDER BY s.id DESC, r.number DESC NULLS FIRST
            """,
            ids=ids,
        ):
            sources[entry_id] = Source(source_name(name, worksheet), number)
    return sources


def save_sheet(
    transaction: Transaction,
    known: StoredSheet | None,
    grid: Grid,
    layout: Layout,
    *,
    review: str | None,
    chosen: Mapping[str, str],
) -> int:
    values = {
        "name": grid.name,
        "worksheet": grid.worksheet,
        "review": review,
        "heading": to_json(layout.heading),
        "mapping": to_json(layout.mapping),
        "chosen": to_json(chosen),
        "notation": to_json(vars(layout.notation)),
    }
    if known is None:
        return transaction.insert("kb_sheet", **values)
    assignments = ", ".join(f"{name} = :{name}" for name in values)
    transaction.run(f"UPDATE kb_sheet SET {assignments} WHERE id = :id", **values, id=known.id)
    return known.id


def add_rows(
    transaction: Transaction, sheet_id: int, rows: Sequence[tuple[int, int, int | None, Cells]]
) -> list[int]:
    """Store (number, review, study, cells), and return the ids in the same order."""
    last = transaction.value("SELECT coalesce(max(id), 0) FROM kb_sheet_row")
    transaction.insert_many(
        "kb_sheet_row",
        ("sheet_id", "number", "review_id", "study_id", "cells"),
        [(sheet_id, *place, to_json(cells)) for *place, cells in rows],
    )
    return transaction.column(
        "SELECT id FROM kb_sheet_row WHERE sheet_id = :sheet AND id > :last ORDER BY id",
        sheet=sheet_id,
        last=last,
    )


def replace_row(transaction: Transaction, row: StoredRow, source: str) -> None:
    """Give a row its new cells, and keep the old ones as an earlier version."""
    transaction.run(
        "INSERT INTO kb_sheet_row_version (row_id, cells, replaced_by) "
        "SELECT id, cells, :source FROM kb_sheet_row WHERE id = :id",
        source=source,
        id=row.id,
    )
    transaction.run(
        "UPDATE kb_sheet_row SET review_id = :review, study_id = :study, cells = :cells "
        "WHERE id = :id",
        review=row.review_id,
        study=row.study_id,
        cells=to_json(row.cells),
        id=row.id,
    )


def renumber_row(transaction: Transaction, row_id: int, number: int | None) -> None:
    transaction.run("UPDATE kb_sheet_row SET number = :n WHERE id = :id", n=number, id=row_id)


def replace_links(transaction: Transaction, links: Mapping[int, Mapping[int, str]]) -> None:
    for ids in id_batches(links):
        transaction.run("DELETE FROM kb_sheet_entry WHERE row_id IN :ids", ids=ids)
    transaction.insert_many(
        "kb_sheet_entry",
        ("row_id", "entry_id", "stated"),
        [(row_id, *link) for row_id, of_row in links.items() for link in of_row.items()],
    )
