"""RIS, as reference managers and the big databases export it."""

import html
import re
from collections.abc import Iterator
from typing import BinaryIO

from kbcurate.article import Article
from kbcurate.errors import InputError
from kbcurate.readers.builder import ArticleBuilder
from kbcurate.readers.cleaning import as_doi, as_pmid, clean, study_label, surname
from kbcurate.readers.reader import Head, Reader
from kbcurate.readers.tagged import Record, read_tagged

_TAGGED = re.compile(r"([A-Z][A-Z0-9])(?:  -|(?<=ER)\s*-?\s*$)")
# Only for a file typed that way throughout: elsewhere "OR - 1.5" is a wrapped line.
_LOOSELY_TAGGED = re.compile(r"\s*([A-Z][A-Z0-9])\s+-")
_SIGNATURE = re.compile(r"^[ \t]*TY[ \t]+-", re.MULTILINE)
_STATED_PMID = re.compile(
    r"(?:\bPMID:? ?|\bPUBMED:? ?|pubmed\.ncbi\.nlm\.nih\.gov/|nih\.gov/pubmed/|pmid/)(\d{1,9})\b",
    re.IGNORECASE,
)
_STATED_PMCID = re.compile(r"\bPMC\d{1,9}\b")
# Embase comes first: its records may name MEDLINE too, and their AN is Embase's own number.
_PMID_TAGS = {
    "embase": ("C5",),
    "scopus": ("C2",),
    "ovid medline": ("ID", "AN"),
    "pubmed": ("AN",),
    "medline": ("AN",),
    "nlm": ("AN",),
}
_MARKUP = re.compile(r"<(/?(?:[ibpu]|em|strong|su[bp]|inf|br|h\d)) ?/?>", re.IGNORECASE)
_ENTITY = re.compile(r"&#?\w{1,8};")
_MARKUP_TEXT = {"sup": "^", "br": " ", "p": " ", "/p": " ", "h4": " ", "/h4": ": "}


def _recognises(head: Head) -> bool:
    return not head.root and _SIGNATURE.search(head.ascii) is not None


def _read(stream: BinaryIO) -> Iterator[Article | InputError]:
    tagged = _TAGGED if "TY  -" in Head.of(stream).ascii else _LOOSELY_TAGGED
    return read_tagged(stream, tagged, lambda tag, record: tag == "TY", _article)


def _article(record: Record) -> Article:
    builder = ArticleBuilder(_without_markup(record.first("TI", "T1", "CT", "BT")))
    for paragraph in record.all("AB") or record.all("N2"):
        builder.abstract(_without_markup(paragraph))
    pmcid = _STATED_PMCID.search(" ".join(record.all("C2", "AN", "UR", "L2")))
    links = [link for link in record.all("UR", "L3") if "doi.org/" in link]
    study_name = clean(record.first("NS"))  # Cochrane's own name for it, such as "Smith 1997a".
    author, dates = surname(record.first("AU", "A1")), " ".join(record.all("PY", "Y1", "DA"))
    return builder.build(
        full_text=False,
        pmid=_pmid(record),
        doi=next(filter(as_doi, record.all("DO", "DI", "M3") + links), None),
        pmcid=pmcid[0] if pmcid else None,
        label=study_name or study_label(author, dates),
    )


def _without_markup(text: str) -> str:
    """Some databases leave HTML in titles and abstracts."""
    text = _MARKUP.sub(lambda tag: _MARKUP_TEXT.get(tag[1].lower(), ""), text)
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def _pmid(record: Record) -> str | None:
    """A bare number is a PMID only in the field where the record's database keeps it."""
    source = " ".join(record.all("DB", "DP")).lower()
    tags = next((tags for database, tags in _PMID_TAGS.items() if database in source), ())
    if pmid := next(filter(None, map(as_pmid, record.all("PM", *tags))), None):
        return pmid
    stated = _STATED_PMID.search(" ".join(record.all("AN", "UR", "L2", "C2", "M2")))
    return stated[1] if stated else None


reader = Reader("ris", _recognises, _read)
