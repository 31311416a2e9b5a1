"""PDFs with a text layer, read with no server."""

from collections.abc import Iterator
from typing import BinaryIO

from kbcurate.article import Article
from kbcurate.readers.limits import MAX_ARTICLE_BYTES
from kbcurate.readers.reader import Head, Reader, read_whole

# Every reader is loaded to recognise a file, and only this one needs PDFium and numpy.
lazy from kbcurate.readers.pdf.document import read_pdf

_SIGNATURE = b"%PDF-"
_SIGNATURE_WITHIN = 1024  # Bytes. Viewers allow this much before it.


def _recognises(head: Head) -> bool:
    return head.data.startswith(_SIGNATURE) or (
        head.suffix == ".pdf" and _SIGNATURE in head.data[:_SIGNATURE_WITHIN]
    )


def _read(stream: BinaryIO) -> Iterator[Article]:
    yield read_pdf(read_whole(stream, MAX_ARTICLE_BYTES))


reader = Reader("pdf", _recognises, _read)
