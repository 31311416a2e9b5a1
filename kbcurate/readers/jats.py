"""JATS, the XML of PubMed Central, Europe PMC and most publishers."""

import re
from collections.abc import Iterator
from typing import BinaryIO

from lxml import etree

from kbcurate.article import Article, Part
from kbcurate.errors import InputError
from kbcurate.readers.builder import ArticleBuilder
from kbcurate.readers.cleaning import study_label
from kbcurate.readers.markup import (
    MAX_MARKER_LENGTH,
    Element,
    flow,
    is_raised,
    outermost,
    separate,
    text_of,
)
from kbcurate.readers.reader import Head, Reader
from kbcurate.readers.superscripts import mark_superscripts
from kbcurate.readers.tables import read_table
from kbcurate.readers.xml import drop_namespaces, read_records

_SECTIONS = {"sec", "ack", "app", "boxed-text", "notes", "glossary", "fn-group"}
_FLOATS = {"table-wrap", "fig", "array", "table", "supplementary-material", "boxed-text"}
_BLOCKS = {*_SECTIONS, "p", "list-item", "def-item", "title", "label", "fn", "disp-quote"}
_UNREAD = (
    *("ref-list", "sub-article", "response"),  # Peer reviews are sub-articles.
    *("{*}annotation", "object-id", "alt-text", "long-desc", "permissions", "kwd-group"),
    *("sec-meta", "aff", "author-notes"),
)
_SEPARATED = ("break", "hr", "p", "title", "label", "term", "disp-formula")
_SIDE_ABSTRACTS = {"graphical", "teaser", "toc", "short", "precis"}
_YEARS = (  # Reviewers cite the year of the issue, not that of early release online.
    "pub-date[@pub-type='ppub']/year",
    "pub-date[@pub-type='collection']/year",
    "pub-date[@date-type='collection']/year",
    "pub-date/year",
)
_WRAPPED = re.compile(r"<article[\s>]")


def _recognises(head: Head) -> bool:
    if head.root == "article":
        return "<front" in head.ascii or "<body" in head.ascii
    return head.root == "pmc-articleset" or (
        head.root == "OAI-PMH" and _WRAPPED.search(head.ascii) is not None
    )


def _read(stream: BinaryIO) -> Iterator[Article | InputError]:
    return read_records(stream, ("article",), _article)


def _article(root: Element) -> Article:
    prepare(root)
    meta = root.find("front/article-meta")
    meta = etree.Element("article-meta") if meta is None else meta
    titles = (text_of(meta.find(f"title-group/{tag}")) for tag in ("article-title", "subtitle"))
    builder = ArticleBuilder(": ".join(filter(str.strip, titles)))
    for abstract in meta.iterfind("abstract"):
        if abstract.get("abstract-type") not in _SIDE_ABSTRACTS:
            builder.heading("Abstract", 1, Part.ABSTRACT)
            _content(builder, abstract, 1)
    for division in root.iterchildren("body", "back", "floats-group", "floats-wrap"):
        builder.close()
        if division.tag == "back":
            builder.heading("", 0, Part.BACK)
        _content(builder, division, 0)
        builder.close(0)
    ids = {tag.get("pub-id-type"): tag.text for tag in meta.iterfind("article-id")}
    year = next(filter(None, map(meta.findtext, _YEARS)), None)
    article = builder.build(
        full_text=root.find("body//p") is not None,
        pmid=ids.get("pmid"),
        doi=ids.get("doi"),
        pmcid=ids.get("pmcid") or ids.get("pmc"),
        label=study_label(meta.findtext("contrib-group//surname"), year),
    )
    if not article.sentences and not article.tables:
        raise InputError("It holds no text. Download it again.")
    return article


def prepare(root: Element) -> None:
    """Rewrite a tree of JATS so that the plain text of any element is fit to read."""
    for tex in root.iter("tex-math"):
        _reduce_formula(tex)
    etree.strip_elements(root, *_UNREAD, with_tail=False)
    for group in root.iter("{*}tgroup"):
        drop_namespaces(group)
    for link in root.iter("xref"):
        if link.get("ref-type") in ("table-fn", "fn") and _is_bare_marker(link):
            link.tag = "sup"
    mark_superscripts(root, "xref", lambda link: link.get("ref-type") == "bibr")
    separate(root, *_SEPARATED)


def _reduce_formula(tex: Element) -> None:
    """Keep TeX, less its preamble, only where no MathML says the same."""
    parent = tex.getparent()
    repeated = (
        parent is not None and parent.tag == "alternatives" and parent.find("{*}math") is not None
    )
    formula = (tex.text or "").rpartition(r"\begin{document}")[2].partition(r"\end{document}")[0]
    tex.text = "" if repeated else formula.strip("$ \n")


def _is_bare_marker(link: Element) -> bool:
    """A link to a footnote is displayed raised, though nothing marks it so."""
    return not is_raised(link) and len(text_of(link)) <= MAX_MARKER_LENGTH


def _content(builder: ArticleBuilder, element: Element, level: int) -> None:
    for item in flow(element, _BLOCKS, _FLOATS):
        if isinstance(item, str):
            builder.paragraph(item)
        elif item.tag in _SECTIONS:
            builder.heading(text_of(item.find("title")), level + 1)
            _content(builder, item, level + 1)
            builder.close(level + 1)
        elif item.tag in ("table-wrap", "array", "table"):
            _tables(builder, item)
        elif item.tag in _FLOATS:
            builder.caption(_caption(item))
            for wrap in item.iter("table-wrap"):
                _tables(builder, wrap)
        elif item.tag not in ("title", "label"):
            _content(builder, item, level)


def _caption(wrap: Element) -> str:
    label, caption = text_of(wrap.find("label")).strip(), text_of(wrap.find("caption")).strip()
    return f"{label.rstrip('.:')}. {caption}" if label and caption else label or caption


def _tables(builder: ArticleBuilder, wrap: Element) -> None:
    caption = _caption(wrap)
    footnotes = " ".join(map(text_of, wrap.iterfind("table-wrap-foot")))
    grids = wrap.findall(".//tgroup") or outermost(wrap, "table")
    if not grids and wrap.find("tbody") is not None:
        grids = [wrap]  # An array holds its rows directly.
    for grid in grids:
        builder.table(read_table(grid, caption, footnotes))
    if not grids:
        builder.caption(caption)


reader = Reader("jats", _recognises, _read)
