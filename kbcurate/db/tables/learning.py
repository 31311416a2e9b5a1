"""Labels, and the models trained on them."""

from datetime import datetime

from sqlalchemy import Index, text
from sqlmodel import Field

from kbcurate.db.tables.base import Base, timestamp


class Term(Base, table=True):
    """Inverse document frequencies of the last full run, over studies that have field values."""

    __tablename__ = "kb_term"

    term: str = Field(primary_key=True)
    idf: float


class DistantLabel(Base, table=True):
    """A sentence or table cell that was matched to an accepted entry."""

    __tablename__ = "kb_distant_label"
    __table_args__ = (Index(None, "document_id", "task"),)

    id: int | None = Field(default=None, primary_key=True)
    entry_id: int = Field(foreign_key="kb_entry.id")
    document_id: int = Field(foreign_key="kb_document.id")
    task: str
    sentence_position: int | None
    table_position: int | None
    row_position: int | None
    column_position: int | None
    method: str
    score: float


class LabelledDocument(Base, table=True):
    """The state of a study's entries when a document was labelled; a rerun skips the unchanged."""

    __tablename__ = "kb_labelled_document"

    document_id: int = Field(primary_key=True, foreign_key="kb_document.id")
    entries_state: str


class DirectLabel(Base, table=True):
    """A sentence that a named labeller marked as relevant to a field, from an imported file."""

    __tablename__ = "kb_direct_label"

    document_id: int = Field(primary_key=True, foreign_key="kb_document.id")
    task: str = Field(primary_key=True)
    labeller: str = Field(primary_key=True)
    sentence_position: int = Field(primary_key=True)


class Model(Base, table=True):
    __tablename__ = "kb_model"
    __table_args__ = (
        Index(
            "kb_model_one_active",
            "task",
            unique=True,
            sqlite_where=text("active"),
            postgresql_where=text("active"),
        ),
    )

    id: int | None = Field(default=None, primary_key=True)
    task: str
    method: str
    data_hash: str  # Of what it learned from, so that training again on the same changes nothing.
    papers: int
    held_back_papers: int
    held_back_score: float | None
    previous_score: float | None
    active: bool
    created_at: datetime = timestamp()
    weights: bytes
