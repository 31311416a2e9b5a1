"""Entries, their values and evidence, and the decisions on them."""

from datetime import datetime

from sqlalchemy import CheckConstraint, DateTime, Index, text
from sqlmodel import Field

from kbcurate.db.tables.base import Base, default_in_sql, timestamp

SUGGESTED = text("origin IN ('model', 'tool') AND status <> 'superseded'")
OPEN = text("status IN ('pending', 'conflict')")
ANSWERED = text("status = 'accepted' AND kind = 'field'")


def numbers(*columns: str) -> list[CheckConstraint]:
    """SQLite sorts text, and PostgreSQL sorts NaN, above every number, so a range bars both."""
    return [
        CheckConstraint(f"{name} BETWEEN -1e308 AND 1e308", f"{name}_is_a_number")
        for name in columns
    ]


def percentages(*columns: str) -> list[CheckConstraint]:
    return [
        CheckConstraint(f"{name} BETWEEN 0 AND 100", f"{name}_is_a_percentage") for name in columns
    ]


def counts(*columns: str) -> list[CheckConstraint]:
    whole = "{0} BETWEEN 0 AND 2147483647 AND {0} = CAST({0} AS INTEGER)"
    return [CheckConstraint(whole.format(name), f"{name}_is_a_count") for name in columns]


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
            *("report_id", "review_id", "fingerprint"),
            unique=True,
            sqlite_where=SUGGESTED,
            postgresql_where=SUGGESTED,
        ),
        # The queue in the order that it is shown, so that a page never sorts or skips.
        Index("kb_entry_queue", "study_id", "id", sqlite_where=OPEN, postgresql_where=OPEN),
        Index(
            "kb_entry_review_queue",
            *("review_id", "study_id", "id"),
            sqlite_where=OPEN,
            postgresql_where=OPEN,
        ),
        # A review's latest answers, which are hints for reading its next paper.
        Index(
            "kb_entry_answers", "review_id", "id", sqlite_where=ANSWERED, postgresql_where=ANSWERED
        ),
        CheckConstraint("id > 0", "id"),
        *numbers("score"),
        {"sqlite_autoincrement": True},
    )

    id: int | None = Field(default=None, primary_key=True)
    review_id: int = Field(foreign_key="kb_review.id")
    study_id: int = Field(foreign_key="kb_study.id", index=True)
    report_id: int = Field(foreign_key="kb_study.id")  # The report it follows when unlinked.
    kind: str
    status: str = default_in_sql("'pending'")
    score: float | None
    origin: str
    author: str  # The model's version, the tool, the imported file or the person.
    revision: int = default_in_sql("1")
    fingerprint: str  # Of the values first proposed, so a corrected mistake does not come back.
    created_at: datetime = timestamp()
    superseded_at: datetime | None = Field(sa_type=DateTime(timezone=True))  # By a newer model.


class RiskObject(Base, table=True):
    __tablename__ = "kb_risk_object"
    __table_args__ = (
        CheckConstraint("measure IN ('OR', 'HR', 'RR', 'SIR', 'CR')", "measure"),
        *numbers("estimate", "ci_lower", "ci_upper", "age"),
        *counts("carriers"),
        Index("kb_risk_object_by_gene", "gene", "cancer", "entry_id"),  # For the forest plot.
    )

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
    edited_by: str | None  # An UPDATE names its editor here; a trigger moves that to `kb_edit`.


class FieldValue(Base, table=True):
    __tablename__ = "kb_field_value"

    entry_id: int = Field(primary_key=True, foreign_key="kb_entry.id")
    field: str
    value: str
    code: str | None
    edited_by: str | None


class Accuracy(Base, table=True):
    __tablename__ = "kb_accuracy"
    __table_args__ = (*percentages("sensitivity", "specificity"), *counts("tp", "fp", "fn", "tn"))

    entry_id: int = Field(primary_key=True, foreign_key="kb_entry.id")
    test: str | None
    threshold: str | None
    sensitivity: float | None
    specificity: float | None
    tp: int | None
    fp: int | None
    fn: int | None
    tn: int | None
    edited_by: str | None


class Evidence(Base, table=True):
    __tablename__ = "kb_evidence"
    __table_args__ = ({"sqlite_with_rowid": False},)  # Or REPLACE could reach a row by its rowid.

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
    __table_args__ = (
        CheckConstraint("verdict IN ('accept', 'reject', 'reopen', 'withdraw')", "verdict"),
        CheckConstraint("id > 0", "id"),
    )

    id: int | None = Field(default=None, primary_key=True)
    entry_id: int = Field(foreign_key="kb_entry.id", index=True)
    verdict: str
    curator: str
    note: str | None
    revision: int | None  # If given, the decision is refused unless the entry still has it.
    # Triggers fill in the rest, whatever a statement says.
    decided_at: datetime = timestamp()
    database_user: str | None
    curator_key: str | None  # The name without case, accents, spacing and punctuation.
    own_work: bool | None  # The curator wrote these values, so cannot be the second to approve.


class Edit(Base, table=True):
    __tablename__ = "kb_edit"
    __table_args__ = ({"sqlite_with_rowid": False},)

    entry_id: int = Field(primary_key=True, foreign_key="kb_entry.id")
    revision: int = Field(primary_key=True)  # The one that this edit began.
    editor: str | None
    old_values: str  # A JSON object with every value.
    new_values: str
    edited_at: datetime = timestamp()
    database_user: str | None


class Change(Base, table=True):
    """A change to a study or a review that alters what its signed entries mean."""

    __tablename__ = "kb_change"
    __table_args__ = (Index(None, "subject", "subject_id"), CheckConstraint("id > 0", "id"))

    id: int | None = Field(default=None, primary_key=True)
    subject: str  # "study" or "review".
    subject_id: int
    attribute: str
    old_value: str | None
    new_value: str | None
    changed_at: datetime = timestamp()
    database_user: str | None
