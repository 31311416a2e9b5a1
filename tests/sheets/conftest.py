import csv

import pytest

from kbcurate.db.entries import load_entries
from kbcurate.sheets import import_sheet
from kbcurate.sheets.options import SheetOptions


class Desk:
    """Writes sheets into a test's folder, imports them, and reads back what is stored."""

    def __init__(self, kb, folder):
        self.kb, self.folder = kb, folder

    def load(self, text, name="sheet.csv", **options):
        path = self.folder / name
        path.write_text(text, encoding="utf-8")
        return self.load_file(path, **options)

    def load_file(self, path, **options):
        return import_sheet(self.kb.database, path, SheetOptions(**options))

    def query(self, sql):
        with self.kb.database.read() as transaction:
            return [tuple(row) for row in transaction.rows(sql)]

    def entries(self, kind=None, status="accepted"):
        with self.kb.database.read() as transaction:
            stored = load_entries(transaction, transaction.column("SELECT id FROM kb_entry"))
        wanted = [e for e in stored if e.status == status and kind in (None, e.kind)]
        return sorted(wanted, key=lambda entry: entry.id)

    def values(self, kind=None):
        return [entry.values for entry in self.entries(kind)]

    def answers(self, field):
        """By study, the values of one field."""
        found = {}
        for entry in self.entries("field"):
            if entry.values.field == field:
                found.setdefault(entry.title or entry.pmid, []).append(entry.values.value)
        return found

    def correct(self, entry, **changes):
        self.kb.reopen([entry.id], by="ann")
        self.kb.edit(entry.id, changes, by="ann")
        self.kb.approve([entry.id], by="ann")

    def reject(self, entry):
        self.kb.reopen([entry.id], by="ann")
        self.kb.reject([entry.id], by="ann")

    def exported(self, **options):
        path = self.folder / "out.csv"
        self.report = self.kb.export(path, force=True, **options)
        with path.open(encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))


@pytest.fixture
def desk(sqlite_kb, tmp_path):
    return Desk(sqlite_kb, tmp_path)


@pytest.fixture
def any_desk(kb, tmp_path):
    """On each engine in turn."""
    return Desk(kb, tmp_path)
