"""RIS, as reference managers and the big databases export it."""

import re
from collections.abc import Iterator
from typing import BinaryIO

from kbcurate.article import Article
from kbcurate.errors import InputError
from kbcurate.readers.builder import ArticleBuilder
from kbcurate.readers.cleaning import as_doi, as_pmid, study_label, surname
from kbcurate.readers.reader import Head, Reader
from kbcurate.readers.tagged import Record, read_tagged

_TAGGED = re.compile(r"([A-Z][A-Z0-9])(?:  -| -(?=\s|$))")
_SIGNATURE = re.compile(r"^TY {1,2}-", re.MULTILINE)
_STATED_PMID = re.compile(
    r"(?:\bPMID:? ?|\bPUBMED:? ?|pubmed\.ncbi\.nlm\.nih\.gov/|nih\.gov/pubmed/|pmid/)(\d{1,9})\b",
    re.IGNORECASE,
)
_STATED_PMCID = re.compile(r"\bPMC\d{1,9}\b")
_FROM_PUBMED = re.compile(r"pubmed|medline|\bnlm\b", re.IGNORECASE)


def _recognises(head: Head) -> bool:
    return not head.root and _SIGNATURE.search(head.ascii) is not None


def _read(stream: BinaryIO) -> Iterator[Article | InputError]:
    return read_tagged(stream, _TAGGED, "TY", _article)


def _article(record: Record) -> Article:
    builder = ArticleBuilder(record.first("TI", "T1", "CT", "BT"))
    for paragraph in record.all("AB") or record.all("N2"):
        builder.abstract(paragraph)
    pmcid = _STATED_PMCID.search(" ".join(record.all("C2", "AN", "UR", "L2")))
    links = [link for link in record.all("UR", "L3") if "doi.org/" in link]
    return builder.build(
        full_text=False,
        pmid=_pmid(record),
        doi=next(filter(as_doi, record.all("DO", "DI", "M3") + links), None),
        pmcid=pmcid[0] if pmcid else None,
        label=study_label(surname(record.first("AU", "A1")), record.first("PY", "Y1", "DA")),
    )


def _pmid(record: Record) -> str | None:
    """An accession number is a PMID only if the record says that it came from PubMed."""
    if pmid := as_pmid(record.first("PM")):
        return pmid
    source = " ".join(record.all("DB", "DP"))
    if _FROM_PUBMED.search(source) and (pmid := as_pmid(record.first("AN"))):
        return pmid
    stated = _STATED_PMID.search(" ".join(record.all("AN", "UR", "L2", "C2", "M2")))
    return stated[1] if stated else None


reader = Reader("ris", _recognises, _read)
