"""Bringing the entries into line with a sheet's rows, without overriding any curator."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from kbcurate.db.decisions import accept_imported, withdraw_imported
from kbcurate.db.entries import Entry, NewEntry, add_entries, id_batches, load_entries
from kbcurate.db.transaction import Transaction
from kbcurate.findings import FieldValue, Finding, Risk, Values
from kbcurate.sheets.layout import Layout
from kbcurate.sheets.placing import as_held
from kbcurate.sheets.row import Row
from kbcurate.sheets.store import gist, replace_links, stated_values, statement

# A condition on `kb_entry e`: a person has made it, edited it or decided on it.
IS_CURATED = "NOT (SELECT s.as_imported FROM kb_entry_state s WHERE s.id = e.id)"

Key = tuple[int, int | None, str]  # A review, a study and the gist of a statement.


@dataclass
class Revision:
    """A row that states something other than it did, or that is new."""

    row: Row
    row_id: int
    review_id: int
    study_id: int | None
    added: list[Finding]
    links: dict[int, str] = field(default_factory=dict)  # Entries that stay, and their statements.
    dropped: dict[int, str] = field(default_factory=dict)

    @property
    def is_restated(self) -> bool:
        return bool(self.added or self.dropped)

    def key(self, stated: str) -> Key:
        return self.review_id, self.study_id, gist(stated)


def revise_entries(
    transaction: Transaction,
    layout: Layout,
    revisions: Sequence[Revision],
    claimed: set[int],
    source: str,
) -> tuple[int, int]:
    """Count the entries added and retired. `claimed` holds those that the sheet's rows keep."""
    dropped = {entry_id for revision in revisions for entry_id in revision.dropped}
    curated = {
        e.id: e for e in load_entries(transaction, _select(transaction, dropped, IS_CURATED))
    }
    for revision in revisions:
        for entry_id in sorted(revision.dropped.keys() & curated.keys()):
            _defer_to_curator(layout, revision, curated[entry_id])
        claimed.update(revision.links)

    existing = _existing(transaction, layout, revisions)
    new: list[NewEntry] = []
    shared: dict[Key, int] = {}
    waiting: list[tuple[Revision, str, int]] = []
    for revision in revisions:
        for finding in revision.added:
            stated = statement(finding.values)
            key, is_field = revision.key(stated), isinstance(finding.values, FieldValue)
            free = [id_ for id_ in existing.get(key, ()) if is_field or id_ not in claimed]
            if free:
                revision.links[free[0]] = stated
                claimed.add(free[0])
                continue
            position = shared.setdefault(key, len(new)) if is_field else len(new)
            waiting.append((revision, stated, position))
            if position == len(new) and revision.study_id is not None:
                new.append(NewEntry(finding, revision.review_id, revision.study_id))

    ids = add_entries(transaction, new, origin="import", author=source)
    accept_imported(transaction, ids, source)
    for revision, stated, position in waiting:
        revision.links[ids[position]] = stated
    replace_links(transaction, {revision.row_id: revision.links for revision in revisions})
    return len(ids), _retire(transaction, revisions, dropped - curated.keys(), source)


def _defer_to_curator(layout: Layout, revision: Revision, entry: Entry) -> None:
    """Keep a curated entry as it is, in place of what its row now states."""
    now = gist(statement(as_held(layout, entry.values)))
    was = stated_values(revision.dropped[entry.id])
    same = [finding for finding in revision.added if gist(statement(finding.values)) == now]
    rivals = [f for f in revision.added if _is_rival(f.values, was)]
    rivals.sort(key=lambda rival: _measure(rival.values) != _measure(was))
    if successor := next(iter(same or rivals), None):
        revision.added.remove(successor)
        revision.links[entry.id] = statement(successor.values)
    if (not same or entry.study_id != revision.study_id) and (
        successor or entry.status != "rejected"
    ):
        revision.row.flag(
            "not applied",
            f"a curator has worked on entry {entry.id} ({entry.status}), so the change to this "
            f"row is not applied to it. See `kbcurate show {entry.id}`",
        )


def _is_rival(new: Values, old: Values) -> bool:
    if isinstance(new, FieldValue) and isinstance(old, FieldValue):
        return new.field == old.field
    return new.kind == old.kind


def _measure(values: Values) -> str | None:
    return values.measure if isinstance(values, Risk) else None


def _existing(
    transaction: Transaction, layout: Layout, revisions: Sequence[Revision]
) -> dict[Key, list[int]]:
    """Entries that need not be made again, by what they say now and by what a sheet once said."""
    studies = {r.study_id for r in revisions if r.added and r.study_id is not None}
    rows = [
        row
        for ids in id_batches(studies)
        for row in transaction.rows(
            f"""
            SELECT e.id, e.review_id, e.study_id, l.stated
            FROM kb_entry e LEFT JOIN kb_sheet_entry l ON l.entry_id = e.id
            WHERE e.study_id IN :ids
                AND (e.status = 'accepted' OR e.origin = 'import' AND {IS_CURATED})
            ORDER BY e.id
            """,
            ids=ids,
        )
    ]
    entries = {entry.id: entry for entry in load_entries(transaction, {row.id for row in rows})}
    existing = defaultdict(list)
    for entry_id, review_id, study_id, stated in rows:
        now = statement(as_held(layout, entries[entry_id].values))
        for said in {gist(now), gist(stated or now)}:
            existing[review_id, study_id, said].append(entry_id)
    return existing


def _retire(
    transaction: Transaction, revisions: Sequence[Revision], dropped: Iterable[int], source: str
) -> int:
    unlinked = "NOT EXISTS (SELECT 1 FROM kb_sheet_entry l WHERE l.entry_id = e.id)"
    retiring = set(_select(transaction, dropped, unlinked))
    count = len(retiring)
    for revision in revisions:
        if entry_ids := sorted(retiring & revision.dropped.keys()):
            note = f"{source}, row {revision.row.number} now gives entries {sorted(revision.links)}"
            withdraw_imported(transaction, entry_ids, note)
            retiring.difference_update(entry_ids)
    return count


def _select(transaction: Transaction, entry_ids: Iterable[int], condition: str) -> list[int]:
    sql = f"SELECT e.id FROM kb_entry e WHERE e.id IN :ids AND {condition}"
    return [id_ for ids in id_batches(entry_ids) for id_ in transaction.column(sql, ids=ids)]
