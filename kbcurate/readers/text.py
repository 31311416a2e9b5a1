"""Markdown and plain text."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import BinaryIO

from kbcurate.article import Article, Part
from kbcurate.errors import InputError
from kbcurate.readers.builder import ArticleBuilder
from kbcurate.readers.cleaning import as_pmid, clean
from kbcurate.readers.decoding import decode
from kbcurate.readers.grids import widen_headers
from kbcurate.readers.headings import is_standard, part_named
from kbcurate.readers.markdown import split_metadata, to_html
from kbcurate.readers.markup import Element, set_text, text_of
from kbcurate.readers.pages import read_page
from kbcurate.readers.reader import Head, Reader, read_whole
from kbcurate.readers.refusals import is_binary, is_delimited
from kbcurate.readers.tidying import HEADINGS, parse_html, tidy

_SUFFIXES = (".md", ".markdown", ".txt", ".text")
_BANNER = re.compile(
    r"front|(?:main|full)[ -]?text|(?:original |research )?(?:article|paper)", re.I
)
_FIRST_OF_MANY = re.compile(r"\s*\d+\. ")
_PMID_LINE = re.compile(r"^PMID: (\d+)", re.MULTILINE)
_PMIDS_SAMPLED = 20
_MAX_TITLE_LENGTH = 300
_MAX_ABSTRACT_LENGTH = 5000
_MIN_REPEAT_LENGTH = 80


def _recognises(head: Head) -> bool:
    return head.suffix in _SUFFIXES and not is_binary(head) and not is_delimited(head)


def _read(stream: BinaryIO) -> Iterator[Article]:
    whole = decode(read_whole(stream))
    _refuse_lists(whole)
    metadata, text = split_metadata(whole)
    body = parse_html(f"<body>{to_html(text)}")[0]
    tidy(body)
    builder = ArticleBuilder(metadata.get("title") or _take_title(body), flat_headings=True)
    _drop_repeats(body)
    _nest_abstract_headings(body)
    read_page(builder, body)
    article = builder.build(
        pmid=metadata.get("pmid"), doi=metadata.get("doi"), pmcid=metadata.get("pmcid")
    )
    if not article.sentences and not article.tables:
        raise InputError("It holds no text. Download or export it again.")
    yield replace(article, tables=tuple(map(widen_headers, article.tables)))


def _refuse_lists(text: str) -> None:
    """PubMed saves these as text too. Read as one paper, it would get the others' results."""
    words = text.split(maxsplit=_PMIDS_SAMPLED)[:_PMIDS_SAMPLED]
    if words and all(map(as_pmid, words)):
        raise InputError("It is a list of PMIDs. Give each to: kbcurate ingest --pmid N")
    if _FIRST_OF_MANY.match(text) and len(set(_PMID_LINE.findall(text))) > 1:
        raise InputError('It holds several abstracts. Save them again in the format "PubMed".')


def _take_title(body: Element) -> str:
    """Remove and return the first heading or short line, unless it opens a section."""
    for block in list(body):
        text = clean(text_of(block))
        if _BANNER.fullmatch(text):
            body.remove(block)
        elif text:
            short = block.tag == "p" and len(text) <= _MAX_TITLE_LENGTH and text[-1] != "."
            if is_standard(text) or not (short or block.tag in HEADINGS):
                break
            body.remove(block)
            return text
    return ""


def _drop_repeats(body: Element) -> None:
    """Some converters print a section whole, and then each of its subsections again."""
    later: set[str] = set()
    for block in reversed(body):
        if block.tag in HEADINGS and is_standard(clean(text_of(block))):
            later.clear()
        elif block.tag == "p" and len(text := clean(text_of(block))) >= _MIN_REPEAT_LENGTH:
            if text in later:
                set_text(block, "")
            later.add(text)


def _nest_abstract_headings(body: Element) -> None:
    """Background to Conclusions, straight after Abstract and at its level, belong to it."""
    headings = list(body.iterchildren(*HEADINGS))
    parts = [part_named(clean(text_of(heading))) for heading in headings]
    start = parts.index(Part.ABSTRACT) if Part.ABSTRACT in parts else len(parts)
    if Part.DISCUSSION not in parts[start:] or headings[start].getnext() is not headings[start + 1]:
        return
    end = parts.index(Part.DISCUSSION, start) + 1
    blocks = list(body)[body.index(headings[start]) : body.index(headings[end - 1])]
    if sum(len(text_of(block)) for block in blocks) > _MAX_ABSTRACT_LENGTH:
        return  # The abstract is missing, and these are the paper's sections.
    for heading in headings[start + 1 : end]:
        heading.tag = "h6"


reader = Reader("text", _recognises, _read, last_resort=True)
