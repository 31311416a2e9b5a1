"""Everything that is on record about an entry."""

import json
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import NamedTuple

from kbcurate.article import Article
from kbcurate.db.documents import load_articles
from kbcurate.db.entries import Entry, get_entry, value_columns
from kbcurate.db.transaction import Transaction
from kbcurate.sheets.store import load_sources

ADDED = {"model": "suggested", "tool": "suggested", "import": "imported", "person": "entered"}


class Event(NamedTuple):
    time: datetime
    action: str  # How it was added, a verdict, "edit", or "study" or "review" for their changes.
    who: str | None
    database_user: str | None = None
    revision: int | None = None
    note: str | None = None
    changes: dict[str, tuple[object, object]] | None = None  # Old and new, by name.


class Verdict(NamedTuple):
    curator: str
    verdict: str


@dataclass(frozen=True)
class Details:
    entry: Entry
    article: Article | None  # The one that its evidence points into.
    verdicts: list[Verdict]  # Those that count now.
    approvals_needed: int
    source: str | None  # The file and row that it was imported from.


def load_details(transaction: Transaction, entry_id: int) -> Details:
    entry = get_entry(transaction, entry_id)
    articles = load_articles(transaction, [entry.document_id]) if entry.document_id else {}
    verdicts = transaction.rows(
        "SELECT curator, verdict FROM kb_verdicts WHERE entry_id = :id ORDER BY id", id=entry_id
    )
    needed = transaction.value("SELECT approvals FROM kb_review WHERE name = :n", n=entry.review)
    source = load_sources(transaction, [entry_id])[entry_id]
    article = next(iter(articles.values()), None)
    standing = [Verdict(*row) for row in verdicts]
    return Details(entry, article, standing, needed, str(source) if source else None)


def load_history(transaction: Transaction, entry_id: int) -> list[Event]:
    entry = get_entry(transaction, entry_id)
    added = Event(_utc(entry.created_at), ADDED[entry.origin], entry.author, revision=1)
    # SQLite's clock counts whole seconds, so revisions and ids give the order where they can.
    own = [*_edits(transaction, entry), *_decisions(transaction, entry_id)]
    events = [added, *sorted(own, key=lambda event: event.revision or 0)]
    for change in _changes(transaction, entry_id):
        if change.time >= added.time:
            events.insert(sum(event.time <= change.time for event in events), change)
    return events


def _edits(transaction: Transaction, entry: Entry) -> list[Event]:
    events = []
    for time, *who, revision, old_values, new_values in transaction.rows(
        "SELECT edited_at, editor, database_user, revision, old_values, new_values FROM kb_edit "
        "WHERE entry_id = :id",
        id=entry.id,
    ):
        old, new = json.loads(old_values), json.loads(new_values)
        names = (name for name in value_columns(entry.kind) if old[name] != new[name])
        changes = {name: (old[name], new[name]) for name in names}
        events.append(Event(_utc(time), "edit", who[0], who[1], revision, None, changes))
    return events


def _decisions(transaction: Transaction, entry_id: int) -> list[Event]:
    rows = transaction.rows(
        "SELECT decided_at, verdict, curator, database_user, revision, note FROM kb_decision "
        "WHERE entry_id = :id ORDER BY id",
        id=entry_id,
    )
    return [Event(_utc(time), *rest) for time, *rest in rows]


def _changes(transaction: Transaction, entry_id: int) -> list[Event]:
    rows = transaction.rows(
        """
        SELECT c.changed_at, c.subject, c.database_user, c.attribute, c.old_value, c.new_value
        FROM kb_entry e JOIN kb_change c
            ON c.subject = 'study' AND c.subject_id IN (e.study_id, e.report_id)
            OR c.subject = 'review' AND c.subject_id = e.review_id
        WHERE e.id = :id ORDER BY c.id
        """,
        id=entry_id,
    )
    return [
        Event(_utc(time), subject, None, user, changes={attribute: (old, new)})
        for time, subject, user, attribute, old, new in rows
    ]


def _utc(stored: datetime | str) -> datetime:
    time = datetime.fromisoformat(str(stored))
    return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
