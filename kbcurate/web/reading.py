"""A paper laid out for reading, cut into pieces wherever an entry's evidence starts or ends."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from typing import NamedTuple

from kbcurate.article import Article, Cell, Part, Table
from kbcurate.curation.display import Span, highlights
from kbcurate.db.entries import Entry
from kbcurate.findings import Evidence, FieldValue


class Piece(NamedTuple):
    text: str
    entries: Sequence[int] = ()  # Those whose values this text gives.


class MarkedSentence(NamedTuple):
    pieces: list[Piece]
    entries: Sequence[int]  # Those that cite it.


class MarkedCell(NamedTuple):
    cell: Cell
    entries: Sequence[int]


class Paragraph(NamedTuple):
    headings: list[tuple[int, str]]  # Those that open above it, each with its depth.
    part: Part
    sentences: list[MarkedSentence]


class MarkedTable(NamedTuple):
    table: Table
    head: list[list[MarkedCell]]
    body: list[list[MarkedCell]]


class Reading(NamedTuple):
    article: Article
    paragraphs: list[Paragraph]
    tables: list[MarkedTable]


@dataclass
class _Citations:
    """The entries that cite each place, and in a sentence the spans that they mark."""

    sentences: dict[int, dict[int, list[Span]]] = field(default_factory=lambda: defaultdict(dict))
    cells: dict[tuple[int, int, int], list[int]] = field(default_factory=lambda: defaultdict(list))


def extent(articles: Collection[Article]) -> str:
    """The most that was read of a study."""
    best = max(articles, key=lambda a: (a.full_text, len(a.sentences)), default=None)
    return best.extent if best else "no text"


def cut(text: str, spans: Mapping[int, Sequence[Span]]) -> list[Piece]:
    """The whole text in pieces, each with the entries whose spans cover it."""
    edges = {min(edge, len(text)) for marked in spans.values() for span in marked for edge in span}
    return [
        Piece(
            text[start:end],
            [id_ for id_, marked in spans.items() if any(a <= start < b for a, b in marked)],
        )
        for start, end in pairwise(sorted({0, len(text), *edges}))
    ]


def marked_spans(entry: Entry, evidence: Evidence) -> list[Span]:
    """Nothing for a sentence of a passage, which would be marked from end to end."""
    spans = highlights(entry.values, evidence)
    is_whole = isinstance(entry.values, FieldValue) and spans == [(0, len(evidence.text))]
    return [] if is_whole else spans


def lay_out(document_id: int, article: Article, entries: Iterable[Entry]) -> Reading:
    cited = _citations(article, (entry for entry in entries if entry.document_id == document_id))
    tables = [_table(table, position, cited) for position, table in enumerate(article.tables)]
    return Reading(article, list(_paragraphs(article, cited)), tables)


def _citations(article: Article, entries: Iterable[Entry]) -> _Citations:
    cited = _Citations()
    for entry in entries:
        for evidence in entry.evidence:
            table, row, column = evidence.table, evidence.row, evidence.column
            if evidence.sentence is not None:
                # A quotation may be only a part of its sentence.
                offset = article.sentences[evidence.sentence].text.find(evidence.text)
                spans = marked_spans(entry, evidence) if offset >= 0 else []
                marks = cited.sentences[evidence.sentence].setdefault(entry.id, [])
                marks += [(start + offset, end + offset) for start, end in spans]
            elif table is not None and row is not None and column is not None:
                cell = article.tables[table].grid[row][column] or Cell(row, column, "")
                cited.cells[table, cell.row, cell.column].append(entry.id)
    return cited


def _paragraphs(article: Article, cited: _Citations) -> Iterator[Paragraph]:
    above: list[str] = []
    runs = groupby(
        enumerate(article.sentences), lambda s: (s[1].section, s[1].part, s[1].paragraph)
    )
    for (section, part, _), sentences in runs:
        path = section.split(" > ") if section else []
        opened = [(n, name) for n, name in enumerate(path) if path[: n + 1] != above[: n + 1]]
        above = path
        marked = [
            MarkedSentence(cut(sentence.text, spans := cited.sentences.get(n, {})), list(spans))
            for n, sentence in sentences
        ]
        yield Paragraph(opened, part, marked)


def _table(table: Table, position: int, cited: _Citations) -> MarkedTable:
    rows: list[list[MarkedCell]] = [[] for _ in table.grid]
    for row, covering in enumerate(table.grid):
        for column, cell in enumerate(covering):
            if cell is None or (cell.row, cell.column) == (row, column):
                entries = cited.cells.get((position, row, column), ())
                rows[row].append(MarkedCell(cell or Cell(row, column, ""), entries))
    # A browser ends a cell with its <thead>, which would shift the rows that the cell reaches.
    head = table.header_rows
    if any(cell.row < head < cell.row + cell.row_span for cell in table.cells):
        head = 0
    return MarkedTable(table, rows[:head], rows[head:])
