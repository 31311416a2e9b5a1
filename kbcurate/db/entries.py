"""Storing entries with their values and evidence, and loading them."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, astuple, dataclass, fields

from kbcurate.db.transaction import Transaction
from kbcurate.findings import KINDS, Evidence, Finding, Values

VALUE_TABLES = {"risk": "kb_risk_object", "field": "kb_field_value", "accuracy": "kb_accuracy"}
EVIDENCE_COLUMNS = (
    *("text", "sentence_position", "table_position", "row_position", "column_position"),
    *("span_start", "span_end"),
)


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

    @property
    def kind(self) -> str:
        return self.values.kind

    def as_json(self) -> dict[str, object]:
        about = {name: value for name, value in vars(self).items() if name != "values"}
        evidence = [asdict(item) for item in self.evidence]
        return about | {"kind": self.kind} | asdict(self.values) | {"evidence": evidence}


def value_columns(kind: str) -> list[str]:
    return [column.name for column in fields(KINDS[kind])]


def fingerprint(values: Values) -> str:
    """The same for the same statement, whatever its letter case."""
    parts = [
        float(part) if isinstance(part, int) else part.casefold() if isinstance(part, str) else part
        for part in astuple(values)
    ]
    return hashlib.sha256(json.dumps([values.kind, *parts]).encode()).hexdigest()[:32]


def add_entry(
    transaction: Transaction,
    finding: Finding,
    *,
    review_id: int,
    study_id: int,
    origin: str,
    author: str,
    document_id: int | None = None,
) -> int:
    """Store a finding as a pending entry."""
    values = finding.values
    entry_id = transaction.insert(
        "kb_entry",
        review_id=review_id,
        study_id=study_id,
        kind=values.kind,
        score=finding.score,
        origin=origin,
        author=author,
        fingerprint=fingerprint(values),
    )
    transaction.insert_many(
        VALUE_TABLES[values.kind],
        ("entry_id", *value_columns(values.kind)),
        [(entry_id, *astuple(values))],
    )
    transaction.insert_many(
        "kb_evidence",
        ("entry_id", "position", "document_id", *EVIDENCE_COLUMNS),
        [(entry_id, n, document_id, *astuple(item)) for n, item in enumerate(finding.evidence)],
    )
    return entry_id


def load_entries(transaction: Transaction, entry_ids: Sequence[int]) -> list[Entry]:
    """The entries that exist, in the order asked for. Ask for a few thousand at most."""
    if not entry_ids:
        return []
    ids = list(entry_ids)
    rows = transaction.rows(
        """
        SELECT e.kind, e.id, r.name, e.study_id, s.pmid, coalesce(s.title, s.label), e.status,
            e.score, e.origin, e.author, e.revision
        FROM kb_entry e JOIN kb_review r ON r.id = e.review_id JOIN kb_study s ON s.id = e.study_id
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
    entries = {
        row.id: Entry(*(*row[1:], values[row.id], tuple(evidence[row.id]), documents.get(row.id)))
        for row in rows
        if row.id in values
    }
    return [entries[entry_id] for entry_id in ids if entry_id in entries]
