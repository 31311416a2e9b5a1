"""Entries, their values and evidence, and the decisions on them."""

from datetime import datetime

from sqlalchemy import CheckConstraint, Index, text
from sqlmodel import Field

from kbcurate.db.tables.base import Base, default_in_sql, timestamp

SUGGESTED = text("origin IN ('model', 'tool') AND status <> 'superseded'")


class Entry(Base, table=True):
    __tablename__ = "kb_entry"
    __table_args__ = (
        CheckConstraint("kind IN ('risk', 'field', 'accuracy')", "kind"),
        CheckConstraint("origin IN ('model', 'tool', 'import', 'person')", "origin"),
        CheckConstraint(
            "status IN ('pending', 'accepted', 'rejected', 'conflict', 'superseded')", "status"
        ),
        # Stops two simultaneous runs of `suggest` from both proposing a finding.
        Index(
            "kb_entry_suggested_once",
            *("study_id", "review_id", "fingerprint"),
            unique=True,
            sqlite_where=SUGGESTED,
            postgresql_where=SUGGESTED,
        ),
        {"sqlite_autoincrement": True},
    )

    id: int | None = Field(default=None, primary_key=True)
    review_id: int = Field(foreign_key="kb_review.id")
    study_id: int = Field(foreign_key="kb_study.id", index=True)
    kind: str
    status: str = default_in_sql("'pending'")
    score: float | None
    origin: str
    author: str  # The model's version, the tool, the imported file or the person.
    revision: int = default_in_sql("1")
    fingerprint: str  # Of the values first proposed, so a corrected mistake does not come back.
    created_at: datetime = timestamp()


class RiskObject(Base, table=True):
    __tablename__ = "kb_risk_object"
    __table_args__ = (CheckConstraint("measure IN ('OR', 'HR', 'RR', 'SIR', 'CR')", "measure"),)

    entry_id: int = Field(primary_key=True, foreign_key="kb_entry.id")
    gene: str | None
    variant: str | None
    cancer: str | None
    measure: str | None
    estimate: float | None
    ci_lower: float | None
    ci_upper: float | None
    age: float | None
    subgroup: str | None
    sex: str | None
    race: str | None
    carriers: int | None


class FieldValue(Base, table=True):
    __tablename__ = "kb_field_value"

    entry_id: int = Field(primary_key=True, foreign_key="kb_entry.id")
    field: str
    value: str
    code: str | None


class Accuracy(Base, table=True):
    __tablename__ = "kb_accuracy"

    entry_id: int = Field(primary_key=True, foreign_key="kb_entry.id")
    test: str | None
    threshold: str | None
    sensitivity: float | None
    specificity: float | None
    tp: int | None
    fp: int | None
    fn: int | None
    tn: int | None


class Evidence(Base, table=True):
    __tablename__ = "kb_evidence"

    entry_id: int = Field(primary_key=True, foreign_key="kb_entry.id")
    position: int = Field(primary_key=True)
    document_id: int | None = Field(foreign_key="kb_document.id")
    text: str
    sentence_position: int | None
    table_position: int | None
    row_position: int | None
    column_position: int | None
    span_start: int | None
    span_end: int | None


class Decision(Base, table=True):
    __tablename__ = "kb_decision"
    __table_args__ = (CheckConstraint("verdict IN ('accept', 'reject', 'reopen')", "verdict"),)

    id: int | None = Field(default=None, primary_key=True)
    entry_id: int = Field(foreign_key="kb_entry.id", index=True)
    verdict: str
    curator: str
    note: str | None
    revision: int | None
    decided_at: datetime = timestamp()
