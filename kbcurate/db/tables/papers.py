"""Studies, and what was read from their reports."""

from datetime import datetime

from sqlalchemy import ForeignKeyConstraint, UniqueConstraint
from sqlmodel import Field

from kbcurate.db.tables.base import Base, timestamp


class Study(Base, table=True):
    __tablename__ = "kb_study"

    id: int | None = Field(default=None, primary_key=True)
    pmid: str | None = Field(unique=True)
    doi: str | None = Field(unique=True)
    pmcid: str | None = Field(unique=True)
    label: str | None = Field(index=True)
    title: str | None
    title_key: str | None = Field(index=True)
    # A report that was linked to a study keeps its row, so that its identifiers still lead there.
    merged_into: int | None = Field(foreign_key="kb_study.id", index=True)


class Document(Base, table=True):
    __tablename__ = "kb_document"
    __table_args__ = (UniqueConstraint("report_id", "content_hash"),)

    id: int | None = Field(default=None, primary_key=True)
    study_id: int = Field(foreign_key="kb_study.id", index=True)
    report_id: int = Field(foreign_key="kb_study.id")  # Its study before any linking.
    content_hash: str = Field(index=True)
    source: str
    format: str
    title: str
    full_text: bool
    preference: int  # Of a report's documents, the one with the highest is read.
    created_at: datetime = timestamp()


class Sentence(Base, table=True):
    __tablename__ = "kb_sentence"

    document_id: int = Field(primary_key=True, foreign_key="kb_document.id")
    position: int = Field(primary_key=True)
    text: str
    section: str
    part: str
    paragraph: int
    page: int | None


class Table(Base, table=True):
    __tablename__ = "kb_table"

    document_id: int = Field(primary_key=True, foreign_key="kb_document.id")
    position: int = Field(primary_key=True)
    header_rows: int
    caption: str
    footnotes: str
    page: int | None


class Cell(Base, table=True):
    __tablename__ = "kb_cell"
    __table_args__ = (
        ForeignKeyConstraint(
            ["document_id", "table_position"], ["kb_table.document_id", "kb_table.position"]
        ),
        {"sqlite_with_rowid": False},
    )

    document_id: int = Field(primary_key=True)
    table_position: int = Field(primary_key=True)
    row_position: int = Field(primary_key=True)
    column_position: int = Field(primary_key=True)
    text: str
    row_span: int
    column_span: int
    indented: bool
