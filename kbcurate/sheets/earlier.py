"""Whether the database has met a file before: as an earlier import, or as its own export."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from kbcurate.db.entries import id_batches
from kbcurate.db.transaction import Transaction
from kbcurate.sheets import store
from kbcurate.sheets.cells import Cells, tidy
from kbcurate.sheets.matching import Matches, content, match_rows
from kbcurate.sheets.plan import Plan
from kbcurate.sheets.store import StoredRow, StoredSheet

# Together these tell an entry of this database from one with the same id in another.
ENTRY_COLUMNS = ("id", "study id", "kind", "author")


@dataclass(frozen=True)
class EarlierImport:
    sheet: StoredSheet | None = None
    rows: Sequence[StoredRow] = ()
    matches: Matches = field(default_factory=Matches)


def find_earlier_import(transaction: Transaction, plan: Plan, review: str | None) -> EarlierImport:
    """The sheet that has most of these rows: a namesake, or another with some of them unchanged."""
    layout, cells = plan.layout, [row.cells for row in plan.rows]
    sheets = [sheet for sheet in store.load_sheets(transaction) if review in (None, sheet.review)]
    for sheet in sorted(sheets, key=lambda sheet: (str(sheet) != str(plan.grid), -sheet.id)):
        is_namesake = str(sheet) == str(plan.grid)
        is_sibling = sheet.name == plan.grid.name and not is_namesake
        lost = sheet.layout.mapping.keys() - layout.headers.keys()
        if is_sibling or len(lost) > (len(sheet.layout.mapping) // 4 if is_namesake else 0):
            continue
        rows = list(store.load_rows(transaction, sheet.id))
        matches = match_rows([row.cells for row in rows], cells, sheet.layout, layout)
        fewest = min(len(rows), len(cells))
        share = (len(matches.earlier) + len(matches.ambiguous)) / fewest if fewest else 1
        if (is_namesake and share > 1 / 2) or (matches.identical and share >= 1 / 2):
            return EarlierImport(sheet, rows, matches)
    return EarlierImport()


def outdated_by(transaction: Transaction, old: StoredRow, cells: Cells, source: str) -> str | None:
    """The file that replaced this version of a row. No other file may bring it back."""
    if cells == old.cells or (said := content(cells)) == content(old.cells):
        return None
    files = [file for file, was in store.load_versions(transaction, old.id) if content(was) == said]
    return files[-1] if files and source not in files else None


def remember_export(transaction: Transaction, path: Path) -> None:
    sql = "INSERT INTO kb_export (sha256) VALUES (:digest) ON CONFLICT DO NOTHING"
    transaction.run(sql, digest=_digest(path))


def was_exported(transaction: Transaction, path: Path) -> bool:
    sql = "SELECT 1 FROM kb_export WHERE sha256 = :digest"
    return transaction.first(sql, digest=_digest(path)) is not None


def lists_own_entries(transaction: Transaction, plan: Plan) -> bool:
    """Whether a sheet is this database's tidy export, even if it was edited or saved again."""
    if not plan.layout.is_tidy_export:
        return False
    listed = {tuple(tidy(row.cells.get(key, "")) for key in ENTRY_COLUMNS) for row in plan.rows}
    stored = {
        tuple(tidy(str(value)) for value in row)
        for ids in id_batches(int(id_) for id_, *_ in listed if id_.isdecimal() and len(id_) < 10)
        for row in transaction.rows(
            "SELECT id, study_id, kind, author FROM kb_entry WHERE id IN :ids", ids=ids
        )
    }
    return len(listed & stored) > len(listed) / 2


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
