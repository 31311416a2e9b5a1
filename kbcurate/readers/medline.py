"""MEDLINE text, which PubMed and PMC save as .nbib."""

import re
from collections.abc import Iterator
from typing import BinaryIO

from kbcurate.article import Article
from kbcurate.errors import InputError
from kbcurate.readers.builder import ArticleBuilder
from kbcurate.readers.cleaning import study_label, surname
from kbcurate.readers.reader import Head, Reader
from kbcurate.readers.tagged import Record, read_tagged

_TAGGED = re.compile(r"(?=.{4}-)([A-Z]{2,4}) *-")
_SIGNATURE = re.compile(r"^(?:PMID- *\d|PMC - PMC\d)", re.MULTILINE)


def _recognises(head: Head) -> bool:
    return not head.root and "TY  -" not in head.ascii and bool(_SIGNATURE.search(head.ascii))


def _read(stream: BinaryIO) -> Iterator[Article | InputError]:
    return read_tagged(stream, _TAGGED, _starts_record, _article)


def _starts_record(tag: str, record: Record) -> bool:
    """PubMed's records open with PMID and PMC's with PMC; both close with SO."""
    return tag in ("PMID", "PMC") and (tag in record.fields or "SO" in record.fields)


def _article(record: Record) -> Article:
    builder = ArticleBuilder(record.first("TI", "BTI", "TT"))
    for paragraph in record.all("AB") or record.all("OAB"):
        builder.abstract(paragraph)
    author = surname(record.first("FAU", "AU")) or record.first("CN")
    return builder.build(
        full_text=False,
        pmid=record.first("PMID"),
        doi=next((value for value in record.all("AID", "LID") if value.endswith("[doi]")), None),
        pmcid=record.first("PMC"),
        label=study_label(author, record.first("DP")),
    )


reader = Reader("medline", _recognises, _read)
