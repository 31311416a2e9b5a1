"""A paper as read: its identifiers, sentences and tables.

In all text, a superscript citation is written ` [12]` and any other superscript follows a
caret (`1.52^a`, `10^−5`), so that a marker never fuses with a number.
"""

from dataclasses import dataclass, fields
from enum import StrEnum
from functools import cached_property, partial
from typing import Any, NamedTuple


class Part(StrEnum):
    """The role of a section, whatever its heading says."""

    TITLE = "title"
    ABSTRACT = "abstract"
    INTRODUCTION = "introduction"
    METHODS = "methods"
    RESULTS = "results"
    DISCUSSION = "discussion"
    CAPTION = "caption"
    BACK = "back"
    OTHER = "other"


class Sentence(NamedTuple):
    text: str
    section: str = ""  # The headings above it, outermost first, joined by " > ".
    part: Part = Part.OTHER
    paragraph: int = 0
    page: int | None = None


class Cell(NamedTuple):
    row: int
    column: int
    text: str
    row_span: int = 1
    column_span: int = 1
    indented: bool = False  # Tables show a row's group by indenting its label.


@dataclass(frozen=True)
class Table:
    cells: tuple[Cell, ...]  # In reading order; empty ones may be left out.
    header_rows: int = 1
    caption: str = ""  # With its label, as in "Table 2. Risks by gene".
    footnotes: str = ""
    page: int | None = None

    def __reduce__(self) -> tuple[object, ...]:
        return _pack(self, Cell, "cells")

    @cached_property
    def grid(self) -> list[list[Cell | None]]:
        """The cell that covers each position, so a spanning cell appears several times."""
        height = max((cell.row + cell.row_span for cell in self.cells), default=0)
        width = max((cell.column + cell.column_span for cell in self.cells), default=0)
        grid: list[list[Cell | None]] = [[None] * width for _ in range(height)]
        for cell in self.cells:
            for row in grid[cell.row : cell.row + cell.row_span]:
                row[cell.column : cell.column + cell.column_span] = [cell] * cell.column_span
        return grid

    @cached_property
    def rows(self) -> list[list[str]]:
        """The text at each position, with a spanning cell's in its first position only."""
        rows = [[""] * len(row) for row in self.grid]
        for cell in self.cells:
            rows[cell.row][cell.column] = cell.text
        return rows

    def header_path(self, column: int) -> list[str]:
        """The headers above a column, outermost first."""
        headers = (row[column] for row in self.grid[: self.header_rows])
        return list(dict.fromkeys(cell.text for cell in headers if cell and cell.text))


@dataclass(frozen=True)
class Article:
    title: str = ""
    sentences: tuple[Sentence, ...] = ()  # The title comes first; references are left out.
    tables: tuple[Table, ...] = ()
    full_text: bool = False
    format: str = ""  # The name of the reader.
    pmid: str | None = None
    doi: str | None = None  # Lower case, without a resolver's prefix.
    pmcid: str | None = None  # With its PMC prefix.
    label: str | None = None  # What reviewers call it, such as "Smith 1997".

    def __reduce__(self) -> tuple[object, ...]:
        return _pack(self, Sentence, "sentences")

    @property
    def extent(self) -> str:
        if self.full_text:
            return "full text"
        return "abstract only" if len(self.sentences) > 1 else "title only"

    def as_json(self) -> dict[str, object]:
        sentences = [sentence._asdict() for sentence in self.sentences]
        details = ("caption", "header_rows", "rows", "footnotes", "page")
        tables = [{name: getattr(table, name) for name in details} for table in self.tables]
        about = {field.name: getattr(self, field.name) for field in fields(self)}
        return about | {"sentences": sentences, "tables": tables}


def _pack(whole: Table | Article, row_class: type, name: str) -> tuple[object, ...]:
    """For sending to a worker: plain tuples pickle several times faster than named ones."""
    parts = {field.name: getattr(whole, field.name) for field in fields(whole)}
    return _unpack, (type(whole), row_class, name, list(map(tuple, parts.pop(name))), parts)


def _unpack(
    whole_class: type, row_class: Any, name: str, rows: list[object], parts: dict[str, object]
) -> object:
    return whole_class(**parts, **{name: tuple(map(partial(tuple.__new__, row_class), rows))})
