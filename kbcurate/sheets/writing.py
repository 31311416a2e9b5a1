"""Storing one worksheet: its studies, its rows and their entries."""

from dataclasses import replace
from functools import cached_property

from kbcurate.db.forms import add_field, create_form, list_forms
from kbcurate.db.reviews import ensure_review
from kbcurate.db.studies import Identity, IdentityConflictError, ensure_study
from kbcurate.db.transaction import Transaction
from kbcurate.sheets import store
from kbcurate.sheets.earlier import find_earlier_import, outdated_by
from kbcurate.sheets.entries import Revision, revise_entries
from kbcurate.sheets.headers import IDENTITY
from kbcurate.sheets.matching import content
from kbcurate.sheets.plan import Plan
from kbcurate.sheets.report import Flag, SheetReport
from kbcurate.sheets.row import Row
from kbcurate.sheets.store import StoredRow, statement

COVIDENCE_FORM = "covidence"
UNREAD_SHOWN = 8
RIVALS_SHOWN = 5


class SheetWriter:
    def __init__(
        self, transaction: Transaction, plan: Plan, review: str | None, report: SheetReport
    ) -> None:
        self.transaction, self.plan, self.report = transaction, plan, report
        self.source = str(plan.grid)
        earlier = find_earlier_import(transaction, plan, review)
        self.known, self.old_rows, self.matches = earlier.sheet, earlier.rows, earlier.matches
        self.review = review or (self.known.review if self.known else None)
        self._reviews: dict[str, int] = {}
        self._studies: dict[tuple[Identity, int], int] = {}

    def write(self) -> None:
        transaction, plan = self.transaction, self.plan
        self._define_fields()
        links = store.load_links(transaction, [row.id for row in self.old_rows])
        revisions = self._revise_known_rows(links)
        new_rows = [row for n, row in enumerate(plan.rows) if not self.matches.covers(n)]
        if revisions or new_rows or self._is_remapped():
            sheet_id = store.save_sheet(
                transaction,
                self.known,
                plan.grid,
                plan.layout,
                review=self.review,
                chosen=plan.chosen,
            )
            self._renumber()
            revisions = [r for r in revisions if r.is_restated] + self._add(sheet_id, new_rows)
            claimed = {entry_id for of_row in links.values() for entry_id in of_row}
            added, retired = revise_entries(
                transaction, plan.layout, revisions, claimed, self.source
            )
            self.report.entries_added += added
            self.report.entries_retired += retired
        self._report_layout()
        self._report_rows()

    def _revise_known_rows(self, links: dict[int, dict[int, str]]) -> list[Revision]:
        """Those that changed. `links` is left with the entries that each row keeps."""
        revisions = []
        for position, earlier in sorted(self.matches.earlier.items()):
            row, old = self.plan.rows[position], self.old_rows[earlier]
            if newer := outdated_by(self.transaction, old, row.cells, self.source):
                self.report.outdated_rows += 1
                row.flag(
                    "not applied",
                    f"older than its version in {newer}, and left alone. Undo edits in that file",
                )
                continue
            revision = self._revise(old, row, links[old.id])
            links[old.id] = revision.links
            if self._keep_cells(old, revision) or revision.is_restated:
                revisions.append(revision)
            else:
                self.report.unchanged_rows += 1
        self.report.changed_rows += len(revisions)
        return revisions

    def _define_fields(self) -> None:
        if self.plan.new_fields:
            form = self.review or COVIDENCE_FORM
            forms = list_forms(self.transaction)
            form = next((f.name for f in forms if form in [r.name for r in f.reviews]), form)
            create_form(self.transaction, form)
            for field in self.plan.new_fields:
                add_field(self.transaction, form, field)
            self.report.notices.append(f"Its questions are now the fields of form {form!r}.")

    @cached_property
    def _form(self) -> str:
        """The form that holds most of the sheet, and the least besides."""
        held = {*self.plan.layout.fields, *self.plan.layout.results}
        asked = {
            form.name: {form.results, *(field.name for field in form.fields)}
            for form in list_forms(self.transaction)
        }
        built_in = ("dta", "penetrance")
        return max(asked, key=lambda form: (len(asked[form] & held), form in built_in))

    def _place(self, row: Row) -> tuple[int, int | None]:
        """The ids of a row's review and study."""
        name = row.review or self.review or self._form
        if name not in self._reviews:
            self._reviews[name] = ensure_review(self.transaction, name, self._form).id
        key = row.identity, self._reviews[name]
        if row.names_a_study and key not in self._studies:
            try:
                self._studies[key] = ensure_study(self.transaction, *key)
            except IdentityConflictError as error:
                raise IdentityConflictError(f"{self.source}, row {row.number}: {error}") from error
        return key[1], self._studies.get(key)

    def _revise(self, old: StoredRow, row: Row, links: dict[int, str]) -> Revision:
        layout = self.plan.layout
        keys = [key for key, target in layout.mapping.items() if target in (*IDENTITY, "review")]
        was, now = (content({k: c[k] for k in keys if k in c}) for c in (old.cells, row.cells))
        place = old.review_id, old.study_id
        if was != now or (old.study_id is None and row.names_a_study):
            place = self._place(row)
        stated = {statement(finding.values): finding for finding in row.findings}
        has_moved = place != (old.review_id, old.study_id)
        kept = {} if has_moved else {id_: said for id_, said in links.items() if said in stated}
        added = [finding for said, finding in stated.items() if said not in kept.values()]
        dropped = {id_: said for id_, said in links.items() if id_ not in kept}
        return Revision(row, old.id, *place, added, kept, dropped)

    def _keep_cells(self, old: StoredRow, revision: Revision) -> bool:
        """Store a row's new version, if it is one."""
        cells = revision.row.cells
        edited = cells != old.cells and (
            revision.is_restated or content(cells) != content(old.cells)
        )
        if edited or revision.study_id != old.study_id:
            new = replace(
                old, review_id=revision.review_id, study_id=revision.study_id, cells=cells
            )
            store.replace_row(self.transaction, new, self.source)
        return edited

    def _is_remapped(self) -> bool:
        return self.known is None or self.known.layout.mapping != self.plan.layout.mapping

    def _renumber(self) -> None:
        numbers = {old: self.plan.rows[new].number for new, old in self.matches.earlier.items()}
        for position, old in enumerate(self.old_rows):
            if numbers.get(position) != old.number:
                store.renumber_row(self.transaction, old.id, numbers.get(position))

    def _add(self, sheet_id: int, rows: list[Row]) -> list[Revision]:
        # Rows that give the most identifiers go first, so that the others find their study.
        for row in sorted(rows, key=lambda row: not (row.identity.pmid or row.identity.doi)):
            self._place(row)
        stored = [(row.number, *self._place(row), row.cells) for row in rows]
        ids = store.add_rows(self.transaction, sheet_id, stored)
        self.report.new_rows += len(rows)
        return [
            Revision(row, row_id, *self._place(row), row.findings)
            for row, row_id in zip(rows, ids, strict=True)
        ]

    def _report_layout(self) -> None:
        report, layout = self.report, self.plan.layout
        report.mapping |= {layout.headers[key]: target for key, target in layout.mapping.items()}
        if self.known and str(self.known) != self.source:
            report.notices.append(f"{self.source} is taken as a version of {self.known}.")
        filled = {key for row in self.plan.rows for key in row.cells}
        unread = [key for key in layout.headers if key in filled and key not in layout.mapping]
        listed = layout.listed(unread, len(unread) if report.dry_run else UNREAD_SHOWN)
        if listed and (report.dry_run or self._is_remapped()):
            report.notices.append(f"Columns that are kept, but not read without --map: {listed}.")

    def _report_rows(self) -> None:
        report, matches = self.report, self.matches
        for position, rivals in matches.ambiguous.items():
            numbers = (str(self.old_rows[rival].number or "?") for rival in rivals[:RIVALS_SHOWN])
            self.plan.rows[position].flag(
                "not applied",
                "ambiguous, and left alone: it could be an edit of earlier row "
                f"{' or '.join(numbers)}, as could another. Import such edits one at a time",
            )
        report.ambiguous_rows += len(matches.ambiguous)
        accounted = {*matches.earlier.values()}.union(*matches.ambiguous.values())
        for position, old in enumerate(self.old_rows):
            if position not in accounted and old.number is not None:
                report.missing_rows += 1
                message = f"in {self.known} as last imported, but missing now, and left alone"
                report.flags.append(Flag(self.source, old.number, message))
        flagged = [(row.number, flag) for row in self.plan.rows for flag in row.flags]
        flagged.sort(key=lambda item: item[1].rule != "not applied")
        report.flags += [Flag(self.source, row, flag.message, flag.cell) for row, flag in flagged]
