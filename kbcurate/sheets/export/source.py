"""An imported sheet as it came in, with curators' changes made and new entries appended."""

from collections.abc import Iterator
from itertools import batched, chain, groupby
from pathlib import PurePath

from kbcurate.db.entries import Entry, load_entries
from kbcurate.db.transaction import Transaction
from kbcurate.sheets.cells import Cells
from kbcurate.sheets.export.files import Table
from kbcurate.sheets.export.rewriting import Stated, new_rows, rewrite_row
from kbcurate.sheets.export.selection import Selection, load_studies
from kbcurate.sheets.headers import IDENTITY
from kbcurate.sheets.layout import Layout
from kbcurate.sheets.placing import as_held, fits
from kbcurate.sheets.store import StoredSheet, load_links, load_rows, stated_values

ROWS_PER_BATCH = 200


class SourceExport:
    def __init__(self, transaction: Transaction, selection: Selection) -> None:
        self.transaction, self.selection = transaction, selection
        self._written: set[int] = set()
        self._left_out: set[int] = set()
        self._cut_short: set[int] = set()

    def covers(self, sheet: StoredSheet) -> bool:
        layout = sheet.layout
        kinds = [*layout.results, *["field"] * bool(layout.fields or layout.has("value"))]
        review_id, kind = self.selection.review_id, self.selection.kind
        return kind in (None, *kinds) and review_id in (None, *self._reviews(sheet))

    def table(self, sheet: StoredSheet) -> Table:
        layout = sheet.layout
        cells = chain(self._imported(sheet), self._appended(sheet))
        rows = ([row.get(key) for key in layout.headers] for row in cells)
        name = sheet.worksheet or PurePath(sheet.name).stem
        return Table(name, layout.heading, rows, layout.notation.decimal_mark)

    def count_incomplete(self) -> int:
        return len(self._cut_short | (self._left_out - self._written))

    def _reviews(self, sheet: StoredSheet) -> list[int]:
        return self.transaction.column(
            "SELECT DISTINCT review_id FROM kb_sheet_row WHERE sheet_id = :sheet", sheet=sheet.id
        )

    def _imported(self, sheet: StoredSheet) -> Iterator[Cells]:
        review_id = self.selection.review_id
        rows = (
            r for r in load_rows(self.transaction, sheet.id) if review_id in (None, r.review_id)
        )
        for batch in batched(rows, ROWS_PER_BATCH):
            links = load_links(self.transaction, [row.id for row in batch])
            loaded = load_entries(self.transaction, {id_ for ids in links.values() for id_ in ids})
            entries = {e.id: e for e in loaded if e.status in self.selection.statuses}
            for row in batch:
                linked = links[row.id]
                stated = [
                    Stated(stated_values(said), entries[id_].values if id_ in entries else None)
                    for id_, said in linked.items()
                ]
                if rewritten := rewrite_row(sheet.layout, row.cells, stated):
                    for id_, (then, now) in zip(linked, stated, strict=True):
                        if now == then:
                            self._written.add(id_)
                        elif now:
                            self._note(sheet.layout, entries[id_])
                yield from rewritten

    def _appended(self, sheet: StoredSheet) -> Iterator[Cells]:
        """Entries of the sheet's reviews that no other sheet holds, and that no row above shows."""
        layout = sheet.layout
        batches = self.selection.batches(
            self.transaction,
            """e.review_id IN :reviews AND NOT EXISTS (
                SELECT 1 FROM kb_sheet_entry l JOIN kb_sheet_row r ON r.id = l.row_id
                WHERE l.entry_id = e.id AND r.sheet_id <> :sheet)""",
            reviews=self._reviews(sheet) or [0],
            sheet=sheet.id,
        )
        for batch in batches:
            entries = [entry for entry in batch if entry.id not in self._written]
            studies = load_studies(self.transaction, entries)
            for key, group in groupby(entries, lambda entry: (entry.review, entry.study_id)):
                study = _study_cells(layout, key[0], studies[key])
                placed = [entry for entry in group if self._note(layout, entry, study)]
                yield from new_rows(layout, study, [entry.values for entry in placed])

    def _note(self, layout: Layout, entry: Entry, study: Cells | None = None) -> bool:
        """Record whether the sheet can hold an entry, and how much. A new row needs a `study`."""
        # A sheet without a column for the gene is about one gene, which may be another.
        is_foreign = getattr(entry.values, "gene", None) and not layout.has("gene", "variant")
        if not fits(layout, entry.values) or (study is not None and (is_foreign or not study)):
            self._left_out.add(entry.id)
            return False
        self._written.add(entry.id)
        if as_held(layout, entry.values) != entry.values:
            self._cut_short.add(entry.id)
        return True


def _study_cells(layout: Layout, review: str, study: dict[str, str | None]) -> Cells:
    """The cells that name a study, or none if the sheet has no column for what is known of it."""
    known = [f"{name.upper()}: {study[name]}" for name in ("doi", "pmid") if study[name]]
    values = study | {"identifiers": " ".join(known), "review": review}
    values["label"] = study["label"] or study["title"]
    cells: Cells = {
        key: float(value) if target == "pmid" else value
        for key, target in layout.mapping.items()
        if (value := values.get(target))
    }
    return cells if layout.cells_of(cells, IDENTITY) else {}
