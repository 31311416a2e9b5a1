"""Storing one worksheet: its studies, its rows and their entries."""

from dataclasses import replace
from functools import cached_property

from kbcurate.db.forms import add_field, create_form, list_forms
from kbcurate.db.reviews import ensure_review
from kbcurate.db.studies import Identity, IdentityConflictError, ensure_study
from kbcurate.db.transaction import Transaction
from kbcurate.sheets import store
from kbcurate.sheets.entries import Revision, revise_entries
from kbcurate.sheets.headers import IDENTITY
from kbcurate.sheets.identities import Row
from kbcurate.sheets.matching import Matches, content, match_rows
from kbcurate.sheets.plan import Plan
from kbcurate.sheets.report import Flag, SheetReport
from kbcurate.sheets.store import StoredRow, StoredSheet, statement

COVIDENCE_FORM = "covidence"


class SheetWriter:
    def __init__(
        self, transaction: Transaction, plan: Plan, review: str | None, report: SheetReport
    ) -> None:
        self.transaction, self.plan, self.report = transaction, plan, report
        self.source = str(plan.grid)
        self.known, self.old_rows, self.matches = _earlier_import(transaction, plan, review)
        self.review = review or (self.known.review if self.known else None)
        self._reviews: dict[str, int] = {}
        self._studies: dict[tuple[Identity, int], int] = {}

    def write(self) -> None:
        transaction, plan, report = self.transaction, self.plan, self.report
        self._define_fields()
        links = store.load_links(transaction, [row.id for row in self.old_rows])
        revisions, new_rows, edited = [], [], False
        for position, row in enumerate(plan.rows):
            if position in self.matches.earlier:
                old = self.old_rows[self.matches.earlier[position]]
                revision = self._revise(old, row, links.pop(old.id, {}))
                links[old.id] = revision.links
                revisions += [revision] if revision.added or revision.dropped else []
                edited |= self._keep_cells(old, revision)
            elif position in self.matches.ambiguous:
                self._report_ambiguous(row, self.matches.ambiguous[position])
            else:
                new_rows.append(row)

        if revisions or new_rows or edited or self._is_remapped():
            sheet_id = store.save_sheet(
                transaction,
                self.known,
                plan.grid,
                plan.layout,
                review=self.review,
                chosen=plan.chosen,
            )
            self._renumber()
            revisions += self._add(sheet_id, new_rows)
            claimed = {entry_id for of_row in links.values() for entry_id in of_row}
            added, retired = revise_entries(
                transaction, plan.layout, revisions, claimed, self.source
            )
            report.entries_added += added
            report.entries_retired += retired
        self._report_the_rest()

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
        restated = bool(revision.added or revision.dropped)
        edited = cells != old.cells and (restated or content(cells) != content(old.cells))
        if edited or revision.study_id != old.study_id:
            new = replace(
                old, review_id=revision.review_id, study_id=revision.study_id, cells=cells
            )
            store.replace_row(self.transaction, new, self.source)
        if edited or restated:
            self.report.changed_rows += 1
        else:
            self.report.unchanged_rows += 1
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

    def _report_ambiguous(self, row: Row, rivals: list[int]) -> None:
        numbers = " or ".join(str(self.old_rows[rival].number or "?") for rival in rivals[:5])
        self.report.ambiguous_rows += 1
        row.flag(
            f"ambiguous, and left alone: it could be an edit of earlier row {numbers}, as could "
            "another. Import such edits one at a time"
        )

    def _report_the_rest(self) -> None:
        report, layout = self.report, self.plan.layout
        report.mapping |= {layout.headers[key]: target for key, target in layout.mapping.items()}
        accounted = {*self.matches.earlier.values()}.union(*self.matches.ambiguous.values())
        for position, old in enumerate(self.old_rows):
            if position not in accounted and old.number is not None:
                report.missing_rows += 1
                message = f"in {self.known} as last imported, but missing now, and left alone"
                report.flags.append(Flag(self.source, old.number, message))
        flagged = sorted(self.plan.rows, key=lambda row: not any(map(_needs_action, row.flags)))
        report.flags += [
            Flag(self.source, row.number, *flag) for row in flagged for flag in row.flags.items()
        ]


def _needs_action(flag: str) -> bool:
    return flag.startswith(("ambiguous", "a curator"))


def _earlier_import(
    transaction: Transaction, plan: Plan, review: str | None
) -> tuple[StoredSheet | None, list[StoredRow], Matches]:
    """A sheet of the same name with some of these rows, or a renamed one with most of them."""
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
        recognised, fewest = (
            len(matches.earlier) + len(matches.ambiguous),
            min(len(rows), len(cells)),
        )
        if is_namesake and (recognised or not fewest):
            return sheet, rows, matches
        if matches.identical and 2 * recognised >= fewest:
            return sheet, rows, matches
    return None, [], Matches()
