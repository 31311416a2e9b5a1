"""Saved web pages: PubMed Central's, old and new, and publishers'."""

import re
from collections.abc import Iterator
from typing import BinaryIO, cast

from lxml import etree

from kbcurate.article import Article, Part
from kbcurate.errors import InputError
from kbcurate.readers.builder import ArticleBuilder
from kbcurate.readers.cleaning import as_doi, clean, study_label, surname
from kbcurate.readers.decoding import decode
from kbcurate.readers.markup import Element, text_of
from kbcurate.readers.pages import read_page
from kbcurate.readers.reader import Head, Reader, read_whole
from kbcurate.readers.tidying import parse_html, tidy

_ROOTS = {"html", "head", "body", "meta", "title"}
_DOCTYPE = re.compile(r"\s*<!doctype html", re.IGNORECASE)
_PMCID = re.compile(r"/articles/(PMC\d+)")
# Where pages keep the article, the most exact first.
_CONTAINERS = [
    etree.XPath(path)
    for path in (
        "//div[@class='jig-ncbiinpagenav']",
        "//section[contains(@class, 'main-article-body')]",
        "//*[@itemprop='articleBody']/..",
        "//article",
        "//main | //*[@role='main']",
    )
]


def _recognises(head: Head) -> bool:
    fragment = bool(head.root) and head.suffix in (".html", ".htm") and "<front" not in head.ascii
    return head.root.lower() in _ROOTS or bool(_DOCTYPE.match(head.ascii)) or fragment


def _read(stream: BinaryIO) -> Iterator[Article]:
    root = parse_html(decode(read_whole(stream)))
    meta = _metadata(root)
    content = _container(root)
    window_title = text_of(root.find(".//title"))
    tidy(content)
    heading = clean(text_of(content.find(".//h1")))
    title = meta.get("citation_title") or meta.get("dc.title") or heading
    builder = ArticleBuilder(title or window_title)
    read_page(builder, content)
    pmcid = _PMCID.search(meta.get("ncbi_pcid", "") + meta.get("citation_fulltext_html_url", ""))
    authors = meta.get("citation_author") or meta.get("citation_authors", "").split(",")[0]
    article = builder.build(
        pmid=meta.get("citation_pmid"),
        doi=as_doi(meta.get("citation_doi")) or meta.get("dc.identifier"),
        pmcid=pmcid[1] if pmcid else None,
        label=study_label(
            surname(authors), meta.get("citation_publication_date") or meta.get("citation_date")
        ),
    )
    if not article.tables and all(s.part is Part.TITLE for s in article.sentences):
        raise InputError("The page holds no text. Open the article in a browser and save it again.")
    yield article


def _metadata(root: Element) -> dict[str, str]:
    """The first value of each `meta` name."""
    tags = reversed(list(root.iter("meta")))
    return {tag.get("name", "").lower(): tag.get("content", "") for tag in tags}


def _container(root: Element) -> Element:
    for path in _CONTAINERS:
        if found := cast(list[Element], path(root)):
            return max(found, key=lambda element: len(text_of(element)))
    return root


reader = Reader("html", _recognises, _read)
