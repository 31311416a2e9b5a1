"""Collects headings, paragraphs and tables in reading order, and makes the Article."""

import re
from dataclasses import replace
from typing import NamedTuple

from kbcurate.article import Article, Part, Sentence, Table
from kbcurate.errors import InputError
from kbcurate.readers.cleaning import as_doi, as_pmcid, as_pmid, clean
from kbcurate.readers.headings import is_references, part_named, suggests_methods
from kbcurate.readers.limits import MAX_CAPTION_CHARACTERS, MAX_TABLE_POSITIONS
from kbcurate.readers.sentences import split_sentences
from kbcurate.readers.structured import split_abstract

_BODY = (Part.INTRODUCTION, Part.METHODS, Part.RESULTS, Part.DISCUSSION)
_RUNS_ON = (Part.METHODS, Part.RESULTS, Part.DISCUSSION)
_MAX_HEADING_LENGTH = 300
_MAX_PATH_LENGTH = 1000  # Every sentence is stored with its path.
_MIN_BODY_SENTENCES = 25
_KEY_POINTS = re.compile(r"key |highlights|significance|what (?:is|this)", re.IGNORECASE)
_HAS_WORD = re.compile(r"\w")


class _Section(NamedTuple):
    level: int
    path: str
    part: Part
    references: bool = False


class _Paragraph(NamedTuple):
    text: str
    section: str
    part: Part
    page: int | None


_NO_SECTION = _Section(0, "", Part.OTHER)


class ArticleBuilder:
    """Text may be handed over raw: white space and control characters are cleaned here."""

    def __init__(self, title: str = "", *, flat_headings: bool = False) -> None:
        """`flat_headings` is for formats that may put a subsection at its section's level."""
        self.title = title
        self._flat_headings = flat_headings
        self._open: list[_Section] = []
        self._last_part = Part.OTHER
        self._paragraphs: list[_Paragraph] = []
        self._tables: list[Table] = []
        self._table_positions = self._caption_characters = 0
        self._tables_above_abstract: int | None = None

    @property
    def part(self) -> Part:
        """The part that the next paragraph would belong to."""
        return self._section.part

    @property
    def _section(self) -> _Section:
        return self._open[-1] if self._open else _NO_SECTION

    def heading(self, text: str, level: int = 1, part: Part | None = None) -> None:
        """Open a section. `part` is for formats that state the role of a section."""
        text = clean(text)[:_MAX_HEADING_LENGTH].rstrip(":")
        if self._flat_headings and not part and not part_named(text) and not is_references(text):
            level += any(s.level == level and s.part in _RUNS_ON for s in self._open[:1])
        self.close(level)
        parent = self._section
        part = part or self._part_under(parent, text)
        path = " > ".join(filter(None, (parent.path, text)))[-_MAX_PATH_LENGTH:]
        self._open.append(_Section(level, path, part, parent.references or is_references(text)))
        self._last_part = part

    def close(self, level: int = 1) -> None:
        """End the open sections of this level and deeper."""
        while self._open and self._open[-1].level >= level:
            self._open.pop()

    def paragraph(self, text: str, page: int | None = None) -> None:
        section = self._section
        if section.part is Part.ABSTRACT:
            if self._tables_above_abstract is None:
                self._tables_above_abstract = len(self._tables)
            for label, passage in split_abstract(clean(text).lstrip(": ")):
                path = f"{section.path} > {label}" if label else section.path
                self._add(passage, path, Part.ABSTRACT, page)
        elif not section.references:
            self._add(clean(text), section.path, section.part, page)

    def abstract(self, text: str, label: str = "", page: int | None = None) -> None:
        """Add a paragraph of the abstract, under its label if it has one."""
        self.heading("Abstract", 1, Part.ABSTRACT)
        if label:
            self.heading(label.capitalize() if label.isupper() else label, 2)
        self.paragraph(text, page)
        self.close()

    def caption(self, text: str, page: int | None = None) -> None:
        """Add a figure's caption, or that of a table which is only a picture."""
        section = self._section
        self._add(clean(text), "" if section.references else section.path, Part.CAPTION, page)

    def table(self, table: Table) -> None:
        """Add a table whose cells are clean already, as those from `grids.lay_out` are."""
        height = max((cell.row + cell.row_span for cell in table.cells), default=0)
        width = max((cell.column + cell.column_span for cell in table.cells), default=0)
        self._table_positions += height * width
        self._caption_characters += len(table.caption) + len(table.footnotes)
        if (
            self._table_positions > MAX_TABLE_POSITIONS
            or self._caption_characters > MAX_CAPTION_CHARACTERS
        ):
            raise InputError(
                f"Its tables are over the limit of {MAX_TABLE_POSITIONS:,} cells or "
                f"{MAX_CAPTION_CHARACTERS:,} characters of captions. Remove the largest."
            )
        caption, footnotes = clean(table.caption), clean(table.footnotes)
        if table.cells:
            self._tables.append(replace(table, caption=caption, footnotes=footnotes))
        else:
            self.caption(caption, table.page)

    def drop_front_matter(self) -> None:
        """Forget the authors, addresses and menus that a page shows above its abstract."""
        parts = [paragraph.part for paragraph in self._paragraphs]
        start = parts.index(Part.ABSTRACT) if Part.ABSTRACT in parts else 0
        sizes = [len(paragraph.text) for paragraph in self._paragraphs]
        if not set(parts[:start]) & set(_BODY) and sum(sizes[:start]) < sum(sizes[start:]):
            above = self._paragraphs[:start]
            self._paragraphs[:start] = [p for p in above if _KEY_POINTS.search(p.section)]
            count = self._tables_above_abstract or 0
            self._tables[:count] = [table for table in self._tables[:count] if table.caption]

    def build(
        self,
        *,
        full_text: bool | None = None,
        pmid: str | None = None,
        doi: str | None = None,
        pmcid: str | None = None,
        label: str | None = None,
    ) -> Article:
        """Identifiers may be given as printed. `full_text` is judged if not given."""
        title = clean(self.title)
        sentences = [Sentence(title, "", Part.TITLE)] if title else []
        self._name_untitled_introduction()
        for number, (text, section, part, page) in enumerate(self._paragraphs, start=1):
            sentences += [Sentence(s, section, part, number, page) for s in split_sentences(text)]
        if full_text is None:
            full_text = bool(self._tables) or _has_body(sentences)
        return Article(
            title=title,
            sentences=tuple(sentences),
            tables=tuple(self._tables),
            full_text=full_text,
            pmid=as_pmid(pmid),
            doi=as_doi(doi),
            pmcid=as_pmcid(pmcid),
            label=label,
        )

    def _add(self, text: str, section: str, part: Part, page: int | None) -> None:
        if _HAS_WORD.search(text):
            self._paragraphs.append(_Paragraph(text, section, part, page))

    def _part_under(self, parent: _Section, heading: str) -> Part:
        if parent.part is not Part.OTHER:
            return parent.part
        named = part_named(heading)
        if named is Part.ABSTRACT and self._last_part in _BODY and "summary" in heading.lower():
            return Part.DISCUSSION
        if named:
            return named
        # Many formats lose the levels, so a heading that names no part continues the last one.
        if self._last_part in _RUNS_ON:
            return self._last_part
        if suggests_methods(heading):
            return Part.METHODS
        return Part.BACK if self._last_part is Part.BACK else Part.OTHER

    def _name_untitled_introduction(self) -> None:
        """Text under no heading is the introduction, unless it is a letter's whole main text."""
        if all(paragraph.part is not Part.RESULTS for paragraph in self._paragraphs):
            return
        first = next(i for i, p in enumerate(self._paragraphs) if p.part in _BODY)
        if self._paragraphs[first].part is Part.INTRODUCTION:
            return
        for index in reversed(range(first)):
            paragraph = self._paragraphs[index]
            if paragraph.part is Part.ABSTRACT:
                break
            if paragraph.part is Part.OTHER and not paragraph.section:
                self._paragraphs[index] = paragraph._replace(part=Part.INTRODUCTION)


def _has_body(sentences: list[Sentence]) -> bool:
    """Sections beside an abstract are a body. Without one, they may be the abstract's own."""
    parts = {sentence.part for sentence in sentences}
    if Part.ABSTRACT in parts and len(parts.intersection(_BODY)) > 1:
        return True
    return sum(s.part in _BODY or s.part is Part.OTHER for s in sentences) >= _MIN_BODY_SENTENCES
