"""Deciding on entries and editing them, by the same statements that a SQL shell would use."""

from collections.abc import Iterable, Iterator, Mapping

from kbcurate.db.decisions import IMPORT, Shown, decide, name_key
from kbcurate.db.entries import Entry, edit_entry, get_entry, id_batches, load_entries, lock_entries
from kbcurate.db.transaction import Row, Transaction
from kbcurate.errors import InputError, RuleError
lazy from kbcurate.curation.typed import warn_if_odd, with_changes


def curator_name(transaction: Transaction, name: str) -> str:
    key = name_key(transaction, name)
    if not key or not name.strip().isprintable():
        raise InputError("A curator needs a name. Give yours with --by.")
    if key == IMPORT:
        raise InputError(f"The name {name!r} is kept for imports. Give yours with --by.")
    return " ".join(name.split())


def sign(
    transaction: Transaction, entries: Shown, verdict: str, by: str, note: str | None
) -> list[Entry]:
    """Record the verdict, except where it only repeats one that has settled the entry."""
    curator = curator_name(transaction, by)
    shown = entries if isinstance(entries, Mapping) else dict.fromkeys(entries)
    lock_entries(transaction, shown)
    wanted = []
    for entry_id, status, own_verdict in _standing(transaction, shown, curator):
        if status == "superseded":
            raise RuleError(f"Entry {entry_id} was superseded. See `kbcurate pending`.")
        if verdict == "withdraw" and own_verdict is None:
            raise RuleError(f"Entry {entry_id} has no verdict of yours. You can reopen it.")
        if note or (own_verdict, status) != (verdict, f"{verdict}ed"):
            wanted.append(entry_id)
    decide(transaction, wanted, verdict, curator, note or None)
    return load_entries(transaction, shown)


def edit(
    transaction: Transaction,
    entry_id: int,
    changes: Mapping[str, object],
    by: str,
    revision: int | None,
) -> Entry:
    editor = curator_name(transaction, by)
    lock_entries(transaction, {entry_id: revision})
    entry = get_entry(transaction, entry_id)
    if entry.status in ("accepted", "rejected"):
        raise RuleError(
            f"Entry {entry_id} is {entry.status}, so its values cannot change. "
            f"First run: kbcurate reopen {entry_id} --by NAME"
        )
    values = with_changes(transaction, entry.values, changes)
    warn_if_odd(values)
    edit_entry(transaction, entry_id, values, editor=editor)
    return get_entry(transaction, entry_id)


def _standing(transaction: Transaction, entry_ids: Iterable[int], curator: str) -> Iterator[Row]:
    sql = """
        SELECT e.id, e.status,
            (SELECT verdict FROM kb_verdicts WHERE entry_id = e.id AND curator_key = :key)
        FROM kb_entry e WHERE e.id IN :ids
    """
    key = name_key(transaction, curator)
    for ids in id_batches(entry_ids):
        yield from transaction.rows(sql, key=key, ids=ids)
