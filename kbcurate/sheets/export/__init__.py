"""Entries to files: tidy, or in the columns of the sheet that they came from."""

from dataclasses import dataclass
from pathlib import Path

from kbcurate.db.reviews import get_review
from kbcurate.db.transaction import Transaction
from kbcurate.errors import InputError, NotFoundError
from kbcurate.findings import KINDS
from kbcurate.sheets.export.files import WRITERS, write_file
from kbcurate.sheets.export.selection import Selection
from kbcurate.sheets.export.source import SourceExport
from kbcurate.sheets.export.tidy import tidy_table
from kbcurate.sheets.store import StoredSheet, load_sheets


@dataclass(frozen=True)
class ExportReport:
    rows: int
    incomplete: int = 0  # Entries of which the source layout has no column for some part.


def export(
    transaction: Transaction,
    path: Path,
    *,
    layout: str,
    review: str | None,
    kind: str | None,
    sheet: str | None,
    pending: bool,
    force: bool,
) -> ExportReport:
    if path.suffix.lower() not in WRITERS:
        raise InputError(f"{path.name} names no format. End it in one of: {', '.join(WRITERS)}.")
    if kind not in (None, *KINDS):
        raise InputError(f"There is no kind {kind!r}. Choose one of: {', '.join(KINDS)}.")
    sheets = load_sheets(transaction)
    if path.exists() and not force and path.name in [stored.name for stored in sheets]:
        raise InputError(
            f"{path} was imported, and its formulas, formatting and later edits would be lost. "
            "Choose another name, or add --force."
        )
    selection = Selection(get_review(transaction, review).id if review else None, kind, pending)
    if layout == "tidy":
        return ExportReport(write_file(path, [tidy_table(transaction, selection)]))
    if layout != "source":
        raise InputError(f"There is no layout {layout!r}. Choose tidy or source.")
    if pending:
        raise InputError(
            "In a sheet's own columns, pending entries would look signed. Export them tidy."
        )

    source = SourceExport(transaction, selection)
    chosen = _choose([stored for stored in sheets if source.covers(stored)], sheet, path)
    rows = write_file(path, [source.table(stored) for stored in chosen])
    return ExportReport(rows, source.count_incomplete())


def _choose(sheets: list[StoredSheet], name: str | None, path: Path) -> list[StoredSheet]:
    if not sheets:
        raise NotFoundError("No imported sheet holds such entries. Leave out --layout source.")
    chosen = [s for s in sheets if name in (None, s.name, s.worksheet, str(s), f"#{s.id}")]
    choices = "; ".join(f"#{sheet.id} ({sheet})" for sheet in sheets)
    if not chosen:
        raise NotFoundError(f"No sheet is known as {name!r}. Name one of: {choices}.")
    if len(chosen) > 1 and path.suffix.lower() != ".xlsx":
        raise InputError(f"Only xlsx holds several sheets. Choose one with --sheet: {choices}.")
    return chosen
