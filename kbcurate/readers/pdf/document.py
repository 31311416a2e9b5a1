"""Opens a PDF, refuses what cannot be read, and runs the steps from words to an Article."""

import logging
import threading
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from string import ascii_lowercase

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from kbcurate.article import Article
from kbcurate.errors import InputError
from kbcurate.readers.builder import ArticleBuilder
from kbcurate.readers.limits import MAX_PAGES
from kbcurate.readers.pdf.blocks import find_blocks, in_reading_order
from kbcurate.readers.pdf.body import measure_body
from kbcurate.readers.pdf.drawings import read_rules
from kbcurate.readers.pdf.engine import read_words
from kbcurate.readers.pdf.flow import add_text
from kbcurate.readers.pdf.front import find_doi, find_title, is_above_title, title_text
from kbcurate.readers.pdf.furniture import remove_furniture
from kbcurate.readers.pdf.hyphens import Joiner
from kbcurate.readers.pdf.lines import join_words
from kbcurate.readers.pdf.page import Line, Page, Rule, Wall, upright
from kbcurate.readers.pdf.passages import is_text
from kbcurate.readers.pdf.symbols import UNKNOWN
from kbcurate.readers.pdf.tables import take_tables

logger = logging.getLogger(__name__)

MAX_PAGES_NAMED = 10
TITLE_PAGES = 2  # A repository may put its cover before the paper.
MIN_CHARACTERS = 500  # A page, on average, for a PDF not to be suspected of being a scan.
MAX_STAMP_LINES = 4
MIN_VOWELS = 0.2  # Of the letters. Real languages have twice that.
MAX_UNKNOWN = 0.2
_DAMAGED = "The PDF is damaged or was cut short. Download it again."
_ENCRYPTED = "The PDF is encrypted. Open it with its password and save a copy without one."
_SCAN = "The PDF is a scan, with no text to read. Add a text layer with OCR, such as OCRmyPDF."
_BLANK = "The PDF holds no text. Download it again, or add a text layer with OCR."
_GARBLED = (
    "The PDF's fonts do not say which letters they draw. "
    "Get another copy, or replace its text with OCR, such as `ocrmypdf --force-ocr`."
)
_ONE_AT_A_TIME = threading.Lock()  # PDFium is not thread-safe, and a Dask worker has threads.


def read_pdf(data: bytes) -> Article:
    try:
        with _ONE_AT_A_TIME, closing(pdfium.PdfDocument(data)) as document:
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
    pages = [page for number in range(1, len(document) + 1) for page in _pages(document, number)]
    unread = sorted(set(range(1, len(document) + 1)) - {page.number for page in pages})
    running = remove_furniture(pages) if pages else []
    _check_legible(pages, document)
    article = _compose(pages, running, document)
    if unread:
        logger.warning(
            "No text on page %s of the PDF of '%s': a picture, a blank or a damaged page.",
            ", ".join(map(str, unread[:MAX_PAGES_NAMED])) + "..." * (len(unread) > MAX_PAGES_NAMED),
            article.title,
        )
    return article


def _compose(pages: list[Page], running: list[Line], document: pdfium.PdfDocument) -> Article:
    body, joiner = measure_body(pages), Joiner(line.text for page in pages for line in page.lines)
    tables = take_tables(pages, body, joiner, partial(_rules, document))

    by_page = [(page, find_blocks(page, body)) for page in pages if page.main]
    blocks = [block for _, found in by_page for block in found]
    front = [block for block in blocks if block.page <= TITLE_PAGES]
    title = find_title(front, body, _stated(document, "Title"))
    builder = ArticleBuilder(title_text(title, joiner))
    title_page = title[0].page if title else 1
    ordered = [
        block
        for page, found in by_page
        for block in in_reading_order([b for b in found if b in title or is_text(b, body)], page)
        if block not in title and not is_above_title(block, title, body)
    ]
    add_text(builder, ordered, body, joiner)
    for table in tables:
        builder.table(table)
    stated = _stated(document, "doi") or _stated(document, "Subject")
    return builder.build(doi=find_doi(blocks, running, stated, builder.title, title_page))


def _pages(document: pdfium.PdfDocument, number: int) -> Iterator[Page]:
    with closing(document[number - 1]) as sheet:
        words, edges = read_words(sheet), sheet.get_bbox()
    for turns, turned in words.items():
        x1, y1, x2, y2 = upright(edges, turns)
        visible = [word for word in turned if y1 <= word.baseline <= y2 and x1 <= word.left <= x2]
        main = turned is max(words.values(), key=len)
        yield Page(number, y1, y2, turns, main, join_words(visible))


def _rules(document: pdfium.PdfDocument, page: Page) -> tuple[list[Rule], list[Wall]]:
    with closing(document[page.number - 1]) as sheet:
        return read_rules(sheet, page.turns)


def _check_legible(pages: list[Page], document: pdfium.PdfDocument) -> None:
    """A scan may have some text, in a cover page or a library's stamp."""
    text = "".join(line.text for page in pages if page.main for line in page.lines)
    if len(text) < MIN_CHARACTERS * len(document):
        typed = {page.number - 1 for page in pages if len(page.lines) > MAX_STAMP_LINES}
        others = (document[index] for index in range(len(document)) if index not in typed)
        if 2 * sum(map(_has_picture, others)) >= len(document):
            raise InputError(_SCAN)
    if not text:
        raise InputError(_BLANK)
    if _is_garbled(text):
        raise InputError(_GARBLED)


def _is_garbled(text: str) -> bool:
    """A font with no map gives its glyphs' numbers, which come out as other characters."""
    lower = text.lower()
    latin, vowels = (sum(map(lower.count, letters)) for letters in (ascii_lowercase, "aeiou"))
    unspeakable = latin > MIN_CHARACTERS and vowels < MIN_VOWELS * latin and "table" not in lower
    return unspeakable or text.count(UNKNOWN) > MAX_UNKNOWN * len(text)


def _has_picture(sheet: pdfium.PdfPage) -> bool:
    with closing(sheet):
        return any(True for _ in sheet.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))


def _stated(document: pdfium.PdfDocument, key: str) -> str:
    """An entry of the file's properties."""
    try:
        return str(document.get_metadata_value(key))
    except UnicodeDecodeError:
        return ""
