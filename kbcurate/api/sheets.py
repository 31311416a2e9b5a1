"""Forms, checks and export."""

import os
from contextlib import suppress
from pathlib import Path

from kbcurate.api.base import Connected
from kbcurate.errors import DatabaseError
lazy from kbcurate.curation.check import CheckReport, check
lazy from kbcurate.db.forms import (
    Form,
    FormField,
    add_field,
    create_form,
    list_forms,
    remove_field,
    use_form,
)
lazy from kbcurate.db.reviews import Review
lazy from kbcurate.sheets.earlier import remember_export
lazy from kbcurate.sheets.export import ExportReport, export
lazy from kbcurate.sheets.headers import field_name, new_field_name


class Sheets(Connected):
    def forms(self) -> list[Form]:
        """Every form, with its fields and the reviews that use it."""
        with self.database.read() as transaction:
            return list_forms(transaction)

    def create_form(self, name: str, results: str | None = None) -> None:
        """Start a form. Besides its fields it may collect `risk` or `accuracy` results."""
        with self.database.write(create=True) as transaction:
            create_form(transaction, name, results)

    def add_field(
        self, form: str, name: str, *, passage: bool = False, description: str = ""
    ) -> str:
        """Add a field to a form, and return its stored name: "Sample type" is `sample_type`."""
        field = FormField(new_field_name(name), passage, description)
        with self.database.write(create=True) as transaction:
            add_field(transaction, form, field)
        return field.name

    def remove_field(self, form: str, name: str) -> None:
        """Take a field off a form. Its entries stay."""
        with self.database.write() as transaction:
            remove_field(transaction, form, field_name(name))

    def use_form(
        self, form: str, review: str | None = None, approvals: int | None = None
    ) -> Review:
        """Give a review, new or not, a form and the number of approvals that an entry needs."""
        with self.database.write(create=True) as transaction:
            return use_form(transaction, form, review or form, approvals)

    def check(self, review: str | None = None) -> CheckReport:
        """Audit the accepted entries and the imported rows, and change nothing."""
        with self.database.read() as transaction:
            return check(transaction, review)

    def export(
        self,
        path: str | os.PathLike[str],
        *,
        layout: str = "tidy",
        review: str | None = None,
        kind: str | None = None,
        sheet: str | None = None,
        pending: bool = False,
        force: bool = False,
    ) -> ExportReport:
        """Write the accepted entries to an .xlsx, .csv, .tsv or .jsonl file, in flat memory.

        `layout="source"` gives the imported sheets back, or the one that `sheet` names.
        `pending` adds the entries that await sign-off; `force` overwrites an imported file.
        """
        with self.database.read() as transaction:
            report = export(
                transaction,
                Path(path),
                layout=layout,
                review=review,
                kind=kind,
                sheet=sheet,
                pending=pending,
                force=force,
            )
        # Someone who may only read the database can still export it.
        with suppress(DatabaseError), self.database.write() as transaction:
            remember_export(transaction, Path(path))
        return report
