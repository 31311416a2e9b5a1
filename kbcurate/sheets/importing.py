"""Importing a sheet or a table, for the first time or again."""

import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from kbcurate.db.database import Database
from kbcurate.db.transaction import Transaction
from kbcurate.sheets.earlier import lists_own_entries, was_exported
from kbcurate.sheets.grid import Grid, read_file, read_table
from kbcurate.sheets.layout import UnknownLayoutError
from kbcurate.sheets.options import SheetOptions
from kbcurate.sheets.plan import Context, Plan, plan_import
from kbcurate.sheets.report import SheetReport
from kbcurate.sheets.writing import SheetWriter


def import_sheet(database: Database, path: Path, options: SheetOptions) -> SheetReport:
    """Import a workbook, CSV or TSV file in one transaction."""
    # An export would bring back what has since been corrected, or pass pending entries for signed.
    if database.exists() and os.access(path, os.R_OK):
        with database.read() as transaction:
            if was_exported(transaction, path):
                return SheetReport(path.name, is_own_export=True)
    return _import_grids(database, read_file(path, options.sheet), options)


def import_table(database: Database, name: str, options: SheetOptions) -> SheetReport:
    """Import a table or view that lives beside kbcurate's own. It is only read."""
    return _import_grids(database, [read_table(database, name)], options)


def _import_grids(database: Database, grids: Sequence[Grid], options: SheetOptions) -> SheetReport:
    report = SheetReport(grids[0].name, options.dry_run)
    context = Context()
    if database.exists():
        with database.read() as transaction:
            context = Context.of(transaction)
    plans = _plans(grids, options, context, report)
    with _rehearsal(database) if options.dry_run else database.write(create=True) as transaction:
        if transaction.is_postgresql:  # Two imports at once would each take the rows for new.
            transaction.run("LOCK TABLE kb_sheet IN EXCLUSIVE MODE")
        if any(lists_own_entries(transaction, plan) for plan in plans):
            advice = "To change entries, use `kbcurate edit`, or an export with --layout source."
            return SheetReport(report.name, is_own_export=True, notices=[advice])
        for plan in plans:
            SheetWriter(transaction, plan, options.review, report).write()
    return report


def _plans(
    grids: Sequence[Grid], options: SheetOptions, context: Context, report: SheetReport
) -> list[Plan]:
    """For the worksheets that are understood, of which there has to be one."""
    plans, errors = [], []
    for grid in [grid for grid in grids if grid.rows] or grids[:1]:
        try:
            plans.append(plan_import(grid, options, context))
        except UnknownLayoutError as error:
            errors.append(error)
            report.notices.append(
                f"Skipped {grid}, whose columns are not understood. "
                f'To see a proposed mapping, add --sheet "{grid.worksheet}".'
            )
    if not plans:
        others = ", ".join(repr(grid.worksheet) for grid in grids[1:])
        raise (
            UnknownLayoutError(f"{errors[0]}\nOr use --sheet with: {others}.")
            if others
            else errors[0]
        )
    return plans


@contextmanager
def _rehearsal(database: Database) -> Iterator[Transaction]:
    """A transaction that is undone, in a passing database if there is none yet."""
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(Database(Path(folder) / "rehearsal.db")) as stand_in,
        (database if database.exists() else stand_in).write(create=True) as transaction,
    ):
        yield transaction
        transaction.connection.rollback()
