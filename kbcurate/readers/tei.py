"""TEI, as GROBID makes it from a PDF."""

import re
from collections.abc import Iterator
from typing import BinaryIO

from lxml import etree

from kbcurate.article import Article, Part
from kbcurate.errors import InputError
from kbcurate.readers.builder import ArticleBuilder
from kbcurate.readers.cleaning import clean, study_label
from kbcurate.readers.grids import RawCell, lay_out, span
from kbcurate.readers.markup import Element, separate, text_of
from kbcurate.readers.reader import Reader
from kbcurate.readers.superscripts import mark_superscripts
from kbcurate.readers.xml import read_records

_PAGE = re.compile(r"([0-9]{1,5}),")
_TABLE_LABEL = re.compile(r"Table [\dIVX]{1,4}\b", re.IGNORECASE)
_MIN_PROSE_WORDS = 12


def _read(stream: BinaryIO) -> Iterator[Article | InputError]:
    return read_records(stream, ("TEI",), _article)


def _article(root: Element) -> Article:
    etree.strip_elements(root, "listBibl", with_tail=False)
    for raised in root.iterfind(".//hi[@rend='superscript']"):
        raised.tag = "sup"
    mark_superscripts(root, "ref", lambda link: link.get("type") == "bibr")
    separate(root, "s", "p", "lb")
    builder = ArticleBuilder(text_of(root.find(".//titleStmt/title")), flat_headings=True)
    for paragraph in root.iterfind("teiHeader//abstract//p"):
        above = paragraph.getprevious()
        label = text_of(above) if above is not None and above.tag == "head" else ""
        builder.abstract(text_of(paragraph), label, _page(paragraph))
    for division in root.iterfind("text/*"):
        if division.tag == "back":
            builder.heading("", 0, Part.BACK)
        _content(builder, division)
    source = "teiHeader/fileDesc/sourceDesc/"
    ids = {tag.get("type", "").lower(): tag.text for tag in root.iterfind(f"{source}/idno")}
    dates = (date.get("when", "") for date in root.iterfind(f"{source}/imprint/date"))
    article = builder.build(
        pmid=ids.get("pmid"),
        doi=ids.get("doi"),
        pmcid=ids.get("pmcid"),
        label=study_label(root.findtext(f"{source}/author//surname"), next(dates, "")),
    )
    if not article.sentences and not article.tables:
        raise InputError("GROBID found no text in the PDF. If that is a scan, run OCR on it.")
    return article


def _content(builder: ArticleBuilder, division: Element) -> None:
    for item in division:
        if item.tag == "div":
            _content(builder, item)
        elif item.tag == "head":
            builder.heading(text_of(item), item.get("n", "").strip(".").count(".") + 1)
        elif item.tag == "figure":
            builder.close()
            _figure(builder, item)
        elif item.tag != "note":  # GROBID's foot notes are mostly running heads.
            builder.paragraph(text_of(item), _page(item))


def _figure(builder: ArticleBuilder, figure: Element) -> None:
    head, description = (clean(text_of(figure.find(tag))) for tag in ("head", "figDesc"))
    caption = description if description.startswith(head) else f"{head} {description}"
    notes = " ".join(map(text_of, figure.iterfind("note")))
    rows = [_cells(row) for row in figure.iterfind("table/row")]
    if not rows:  # A figure, or a table from an early GROBID, which did not find cells.
        notes = f"{text_of(figure.find('table'))} {notes}"
    tables = list(_split(rows, caption))
    for number, (title, part) in enumerate(tables, start=1):
        end = len(part)
        while end and _is_note(part[end - 1]):
            end -= 1
        below = [cell.text for row in part[end:] for cell in row]
        footnotes = " ".join([*below, notes if number == len(tables) else ""])
        if not end:
            builder.caption(f"{title} {footnotes}", _page(figure))
            continue
        builder.table(lay_out(part[:end], 0, title, footnotes, _page(figure)))


def _cells(row: Element) -> list[RawCell]:
    cells = row.iterfind("cell")
    return [RawCell(text_of(c), span(c.get("rows")), span(c.get("cols"))) for c in cells]


def _split(rows: list[list[RawCell]], caption: str) -> Iterator[tuple[str, list[list[RawCell]]]]:
    """GROBID may run two tables together, with the second one's caption as a row."""
    start = 0
    for number, row in enumerate(rows):
        if _TABLE_LABEL.match(text := _only_text(row)):
            if number > start:
                yield caption, rows[start:number]
            caption, start = text, number + 1
    yield caption, rows[start:]


def _is_note(row: list[RawCell]) -> bool:
    """A line of prose under a table, which GROBID gives as a row of one cell."""
    text = _only_text(row)
    wide = any(cell.column_span > 1 and cell.text.strip() for cell in row)
    return bool(text) and (wide or len(text.split()) >= _MIN_PROSE_WORDS or text.endswith("."))


def _only_text(row: list[RawCell]) -> str:
    texts = [text for cell in row if (text := clean(cell.text))]
    return texts[0] if len(texts) == 1 else ""


def _page(element: Element) -> int | None:
    """Known if GROBID was asked for coordinates, which start with the page."""
    placed = element if element.get("coords") else element.find("*[@coords]")
    match = _PAGE.match(placed.get("coords", "")) if placed is not None else None
    return int(match[1]) if match else None


reader = Reader("tei", lambda head: head.root in ("TEI", "teiCorpus"), _read)
