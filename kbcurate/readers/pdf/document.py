"""Opens a PDF, refuses what cannot be read, and runs the steps from words to an Article."""

from collections.abc import Iterator
from contextlib import closing

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from kbcurate.article import Article
from kbcurate.errors import InputError
from kbcurate.readers.builder import ArticleBuilder
from kbcurate.readers.limits import MAX_PAGES
from kbcurate.readers.pdf.blocks import find_blocks, in_reading_order
from kbcurate.readers.pdf.body import measure_body
from kbcurate.readers.pdf.engine import read_rules, read_words, upright
from kbcurate.readers.pdf.flow import add_text, is_text
from kbcurate.readers.pdf.front import find_doi, find_title, without_marker
from kbcurate.readers.pdf.furniture import remove_furniture
from kbcurate.readers.pdf.hyphens import Joiner
from kbcurate.readers.pdf.lines import join_words
from kbcurate.readers.pdf.page import Page
from kbcurate.readers.pdf.symbols import UNKNOWN
from kbcurate.readers.pdf.tables import take_tables

TITLE_PAGES = 2  # A repository may put its cover before the paper.
MIN_CHARACTERS = 100  # A page, on average, for a PDF with pictures not to be a scan.
_DAMAGED = "The PDF is damaged or was cut short. Download it again."
_ENCRYPTED = "The PDF is encrypted. Open it with its password and save a copy without one."
_SCAN = "The PDF is a scan, with no text to read. Add a text layer with OCR, such as OCRmyPDF."
_BLANK = "The PDF holds no text. Download it again, or add a text layer with OCR."
_GARBLED = (
    "The PDF's fonts do not say which letters they draw. "
    "Get another copy, or replace its text with OCR, such as `ocrmypdf --force-ocr`."
)


def read_pdf(data: bytes) -> Article:
    try:
        with closing(pdfium.PdfDocument(data)) as document:
            return _read(document)
    except pdfium.PdfiumError as error:
        locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        raise InputError(_ENCRYPTED if locked else _DAMAGED) from error


def _read(document: pdfium.PdfDocument) -> Article:
    if len(document) > MAX_PAGES:
        raise InputError(
            f"Its {len(document):,} pages are over the limit of {MAX_PAGES:,}. "
            "Save the paper's own pages as a new PDF."
        )
    sheets = list(document)
    pages = [page for number, sheet in enumerate(sheets, 1) for page in _pages(sheet, number)]
    running = remove_furniture(pages) if pages else []
    lines = [line.text for page in pages for line in page.lines]
    _check_legible("".join(lines), sheets)
    body, joiner = measure_body(pages), Joiner(lines)
    tables = take_tables(pages, body, joiner, lambda p: read_rules(sheets[p.number - 1], p.turns))

    by_page = [(page, find_blocks(page, body)) for page in pages if page.main]
    blocks = [block for _, found in by_page for block in found]
    front = [block for block in blocks if block.page <= TITLE_PAGES]
    title = find_title(front, body, _stated(document, "Title"))
    builder = ArticleBuilder(without_marker(joiner.join(x.text for b in title for x in b.lines)))
    title_page = title[0].page if title else 1
    ordered = [
        block
        for page, found in by_page
        for block in in_reading_order([b for b in found if b in title or is_text(b, body)], page)
        if block not in title
    ]
    add_text(builder, ordered, body, joiner)
    for table in tables:
        builder.table(table)
    stated = _stated(document, "doi") or _stated(document, "Subject")
    return builder.build(doi=find_doi(blocks, running, stated, builder.title, title_page))


def _pages(sheet: pdfium.PdfPage, number: int) -> Iterator[Page]:
    words = read_words(sheet)
    for turns, turned in words.items():
        x1, y1, x2, y2 = upright(sheet.get_bbox(), turns)
        visible = [word for word in turned if y1 <= word.baseline <= y2 and x1 <= word.left <= x2]
        main = turned is max(words.values(), key=len)
        yield Page(number, y1, y2, turns, main, join_words(visible))


def _check_legible(text: str, sheets: list[pdfium.PdfPage]) -> None:
    if len(text) < MIN_CHARACTERS * len(sheets):
        pictures = (sheet.get_objects([raw.FPDF_PAGEOBJ_IMAGE]) for sheet in sheets)
        if 2 * sum(any(True for _ in found) for found in pictures) > len(sheets):
            raise InputError(_SCAN)
    if not text:
        raise InputError(_BLANK)
    if 5 * text.count(UNKNOWN) > len(text):
        raise InputError(_GARBLED)


def _stated(document: pdfium.PdfDocument, key: str) -> str:
    """An entry of the file's properties."""
    try:
        return str(document.get_metadata_value(key))
    except UnicodeDecodeError:
        return ""
