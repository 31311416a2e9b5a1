"""Storing entries with their values and evidence, editing them, and loading them."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from itertools import batched
from operator import attrgetter
from typing import NamedTuple

from kbcurate.db.transaction import Transaction
from kbcurate.errors import NotFoundError, RuleError
from kbcurate.findings import KINDS, Evidence, Finding, Values

VALUE_TABLES = {"risk": "kb_risk_object", "field": "kb_field_value", "accuracy": "kb_accuracy"}
ENTRY_COLUMNS = (
    *("id", "review_id", "study_id", "report_id", "kind"),
    *("score", "origin", "author", "fingerprint"),
)
EVIDENCE_COLUMNS = (
    *("text", "sentence_position", "table_position", "row_position", "column_position"),
    *("span_start", "span_end"),
)
IDS_PER_STATEMENT = 2000
LARGEST_ID = 2**31 - 1

# `dataclasses.astuple` copies deeply, which takes twenty times as long.
_NAMES = {cls: [field.name for field in fields(cls)] for cls in (*KINDS.values(), Evidence)}
_GETTERS = {cls: attrgetter(*names) for cls, names in _NAMES.items()}


@dataclass(frozen=True)
class Entry:
    id: int
    review: str
    study_id: int
    pmid: str | None
    title: str | None
    status: str
    score: float | None
    origin: str
    author: str
    revision: int
    values: Values
    evidence: tuple[Evidence, ...]
    document_id: int | None  # The document that the evidence points into.
    fingerprint: str = ""
    created_at: str = ""
    editor: str | None = None  # Who made the latest edit, if it was named.
    report: str | None = None  # The paper it was read in, unless that is the study's main report.

    @property
    def kind(self) -> str:
        return self.values.kind

    def as_json(self) -> dict[str, object]:
        about = {name: value for name, value in vars(self).items() if name != "values"}
        evidence = [as_dict(item) for item in self.evidence]
        return about | {"kind": self.kind} | as_dict(self.values) | {"evidence": evidence}


class NewEntry(NamedTuple):
    finding: Finding
    review_id: int
    study_id: int
    document_id: int | None = None
    report_id: int | None = None  # By default the document's, or else the study's main report.


def value_columns(kind: str) -> list[str]:
    return list(_NAMES[KINDS[kind]])


def as_tuple(value: Values | Evidence) -> tuple[object, ...]:
    parts: tuple[object, ...] = _GETTERS[type(value)](value)
    return parts


def as_dict(value: Values | Evidence) -> dict[str, object]:
    return dict(zip(_NAMES[type(value)], as_tuple(value), strict=True))


def fingerprint(values: Values) -> str:
    """The same for the same statement, whatever its letter case."""
    parts = [
        float(part) if isinstance(part, int) else part.casefold() if isinstance(part, str) else part
        for part in as_tuple(values)
    ]
    return hashlib.sha256(json.dumps([values.kind, *parts]).encode()).hexdigest()[:32]


def id_batches(ids: Iterable[int]) -> Iterator[tuple[int, ...]]:
    """As many ids at a time as one statement can bind."""
    return batched(ids, IDS_PER_STATEMENT)


def add_entry(
    transaction: Transaction,
    finding: Finding,
    *,
    review_id: int,
    study_id: int,
    origin: str,
    author: str,
    document_id: int | None = None,
    report_id: int | None = None,
) -> int:
    """Store a finding as a pending entry."""
    entry = NewEntry(finding, review_id, study_id, document_id, report_id)
    return add_entries(transaction, [entry], origin=origin, author=author)[0]


def add_entries(
    transaction: Transaction, entries: Sequence[NewEntry], *, origin: str, author: str
) -> list[int]:
    """Store findings as pending entries, and return their ids in the same order."""
    if not entries:
        return []
    ids = _reserve_ids(transaction, len(entries))
    reports = _reports_of(transaction, {e.document_id for e in entries if e.document_id})
    rows: list[tuple[object, ...]] = []
    evidence: list[tuple[object, ...]] = []
    values: dict[str, list[tuple[object, ...]]] = defaultdict(list)
    for id_, (finding, review, study, document, report) in zip(ids, entries, strict=True):
        kind, report = finding.values.kind, report or reports.get(document, study)
        source = finding.score, origin, author, fingerprint(finding.values)
        rows.append((id_, review, study, report, kind, *source))
        values[kind].append((id_, *as_tuple(finding.values)))
        evidence += [(id_, n, document, *as_tuple(e)) for n, e in enumerate(finding.evidence)]

    transaction.insert_many("kb_entry", ENTRY_COLUMNS, rows)
    for kind, of_kind in values.items():
        transaction.insert_many(VALUE_TABLES[kind], ("entry_id", *value_columns(kind)), of_kind)
    columns = ("entry_id", "position", "document_id", *EVIDENCE_COLUMNS)
    transaction.insert_many("kb_evidence", columns, evidence)
    return ids


def edit_entry(transaction: Transaction, entry_id: int, values: Values, *, editor: str) -> None:
    changes = as_dict(values)
    assignments = ", ".join(f"{name} = :{name}" for name in changes)
    transaction.run(
        f"UPDATE {VALUE_TABLES[values.kind]} SET {assignments}, edited_by = :editor "
        "WHERE entry_id = :id",
        **changes,
        editor=editor,
        id=entry_id,
    )


def lock_entries(transaction: Transaction, shown: Mapping[int, int | None]) -> None:
    """Hold entries until the commit, and check that each has the revision it was shown with."""
    # In the order of their ids, so that two curators never wait for each other.
    lock = "ORDER BY id FOR NO KEY UPDATE" if transaction.is_postgresql else ""
    current: dict[int, int] = {}
    for ids in id_batches(sorted(id_ for id_ in shown if 0 < id_ <= LARGEST_ID)):
        rows = transaction.rows(
            f"SELECT id, revision FROM kb_entry WHERE id IN :ids {lock}", ids=ids
        )
        current.update((row.id, row.revision) for row in rows)
    for entry_id, revision in shown.items():
        if entry_id not in current:
            raise _no_such_entry(entry_id)
        if revision not in (None, current[entry_id]):
            raise RuleError(
                f"Entry {entry_id} was edited after it was shown, so nothing was recorded. "
                f"Look at it again first: kbcurate show {entry_id}"
            )


def supersede(transaction: Transaction, entry_ids: Iterable[int]) -> int:
    """Retire those of the entries that a model suggested and nobody touched, and count them."""
    retired = 0
    for ids in id_batches(entry_ids):
        # Locking first lets the update see a decision that is being made at this moment.
        lock_entries(transaction, dict.fromkeys(ids))
        retired += transaction.run(
            """
            UPDATE kb_entry SET status = 'superseded', superseded_at = CURRENT_TIMESTAMP
            WHERE id IN :ids AND origin = 'model' AND status = 'pending' AND revision = 1
                AND NOT EXISTS (SELECT 1 FROM kb_decision d WHERE d.entry_id = kb_entry.id)
            """,
            ids=ids,
        )
    return retired


def proposed_values(transaction: Transaction, entry_ids: Iterable[int]) -> dict[int, Values]:
    """The values first proposed, for those of the entries that now say something else."""
    proposed = {}
    for ids in id_batches(entry_ids):
        for entry_id, kind, first, latest in transaction.rows(
            """
            SELECT e.id, e.kind, earliest.old_values, latest.new_values FROM kb_entry e
            JOIN kb_edit earliest ON earliest.entry_id = e.id AND earliest.revision = 2
            JOIN kb_edit latest ON latest.entry_id = e.id AND latest.revision = e.revision
            WHERE e.id IN :ids
            """,
            ids=ids,
        ):
            before, now = (KINDS[kind](**json.loads(values)) for values in (first, latest))
            if fingerprint(before) != fingerprint(now):
                proposed[entry_id] = before
    return proposed


def get_entry(transaction: Transaction, entry_id: int) -> Entry:
    return get_entries(transaction, [entry_id])[0]


def get_entries(transaction: Transaction, entry_ids: Iterable[int]) -> list[Entry]:
    """Like `load_entries`, for ids that a user gave."""
    ids = list(entry_ids)
    entries = load_entries(transaction, [id_ for id_ in ids if 0 < id_ <= LARGEST_ID])
    if missing := set(ids) - {entry.id for entry in entries}:
        raise _no_such_entry(min(missing))
    return entries


def load_entries(transaction: Transaction, entry_ids: Iterable[int]) -> list[Entry]:
    """The entries that exist, in the order asked for."""
    return [entry for ids in id_batches(entry_ids) for entry in _load_batch(transaction, ids)]


def _load_batch(transaction: Transaction, ids: Sequence[int]) -> list[Entry]:
    # The revision is read before the values: an edit in between then reads as a stale revision.
    rows = transaction.rows(
        """
        SELECT e.id, r.name, e.study_id, s.pmid, coalesce(s.title, s.label), e.status, e.score,
            e.origin, e.author, e.revision, e.kind, e.fingerprint, e.created_at, x.editor,
            coalesce('PMID ' || other.pmid, other.doi, other.label, other.title)
        FROM kb_entry e JOIN kb_review r ON r.id = e.review_id JOIN kb_study s ON s.id = e.study_id
        LEFT JOIN kb_study other ON other.id = e.report_id AND other.id <> s.id
        LEFT JOIN kb_edit x ON x.entry_id = e.id AND x.revision = e.revision
        WHERE e.id IN :ids
        """,
        ids=ids,
    )
    values = {
        entry_id: KINDS[kind](*parts)
        for kind in {row.kind for row in rows}
        for entry_id, *parts in transaction.rows(
            f"SELECT entry_id, {', '.join(value_columns(kind))} FROM {VALUE_TABLES[kind]} "
            "WHERE entry_id IN :ids",
            ids=ids,
        )
    }
    evidence, documents = defaultdict(list), {}
    for entry_id, document_id, *place in transaction.rows(
        f"SELECT entry_id, document_id, {', '.join(EVIDENCE_COLUMNS)} FROM kb_evidence "
        "WHERE entry_id IN :ids ORDER BY entry_id, position",
        ids=ids,
    ):
        evidence[entry_id].append(Evidence(*place))
        documents[entry_id] = document_id
    entries = {}
    for id_, *about, _kind, first_fingerprint, created_at, editor, report in rows:
        if id_ in values:
            about += values[id_], tuple(evidence[id_]), documents.get(id_)
            about += first_fingerprint, str(created_at), editor, report
            entries[id_] = Entry(id_, *about)
    return [entries[entry_id] for entry_id in ids if entry_id in entries]


def _reserve_ids(transaction: Transaction, count: int) -> list[int]:
    if transaction.is_postgresql:
        return transaction.column(
            "SELECT nextval('kb_entry_id_seq') FROM generate_series(1, :count)", count=count
        )
    # A SQLite writer is alone, and entries are never deleted.
    first = transaction.value("SELECT coalesce(max(id), 0) + 1 FROM kb_entry")
    return list(range(first, first + count))


def _reports_of(transaction: Transaction, document_ids: Iterable[int]) -> dict[int | None, int]:
    sql = "SELECT id, report_id FROM kb_document WHERE id IN :ids"
    return {
        row.id: row.report_id
        for ids in id_batches(document_ids)
        for row in transaction.rows(sql, ids=ids)
    }


def _no_such_entry(entry_id: int) -> NotFoundError:
    return NotFoundError(f"There is no entry {entry_id}. `kbcurate pending` lists the open ones.")
