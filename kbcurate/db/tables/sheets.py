"""Imported sheets, cell for cell, and the entries that each row stated."""

from datetime import datetime

from sqlmodel import Field

from kbcurate.db.tables.base import Base, timestamp


class Sheet(Base, table=True):
    __tablename__ = "kb_sheet"

    id: int | None = Field(default=None, primary_key=True)
    name: str  # Of the file or table that last changed it.
    worksheet: str
    review: str | None  # As named with --review.
    heading: str  # JSON: the rows down to the header, which is the last.
    mapping: str  # JSON: column key to field.
    chosen: str  # JSON: the part of the mapping that the user gave.
    notation: str  # JSON: the decimal mark, and how columns write percentages and intervals.
    imported_at: datetime = timestamp()


class SheetRow(Base, table=True):
    __tablename__ = "kb_sheet_row"

    id: int | None = Field(default=None, primary_key=True)
    sheet_id: int = Field(foreign_key="kb_sheet.id", index=True)
    number: int | None  # As a spreadsheet shows it; empty once the row has left the sheet.
    review_id: int = Field(foreign_key="kb_review.id")
    study_id: int | None = Field(foreign_key="kb_study.id")
    cells: str  # JSON: column key to cell, without the empty ones.


class SheetRowVersion(Base, table=True):
    """The cells that a row had before an import changed it."""

    __tablename__ = "kb_sheet_row_version"

    id: int | None = Field(default=None, primary_key=True)
    row_id: int = Field(foreign_key="kb_sheet_row.id", index=True)
    cells: str
    replaced_by: str
    replaced_at: datetime = timestamp()


class Export(Base, table=True):
    """An exported file, which `ingest` passes over for as long as it is unchanged."""

    __tablename__ = "kb_export"

    sha256: str = Field(primary_key=True)


class SheetEntry(Base, table=True):
    """Rows that repeat a study's field value share one entry."""

    __tablename__ = "kb_sheet_entry"
    __table_args__ = ({"sqlite_with_rowid": False},)

    row_id: int = Field(primary_key=True, foreign_key="kb_sheet_row.id")
    entry_id: int = Field(primary_key=True, foreign_key="kb_entry.id", index=True)
    stated: str  # JSON: the values as the row gave them, whatever curators did since.
