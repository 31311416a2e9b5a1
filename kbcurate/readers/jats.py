"""JATS, the XML of PubMed Central, Europe PMC and most publishers."""

import re
from collections.abc import Iterator
from typing import BinaryIO

from lxml import etree

from kbcurate.article import Article, Part
from kbcurate.errors import InputError
from kbcurate.readers.builder import ArticleBuilder
from kbcurate.readers.cleaning import study_label
from kbcurate.readers.markup import Element, flow, mark_superscripts, separate, text_of
from kbcurate.readers.reader import Head, Reader
from kbcurate.readers.tables import read_table
from kbcurate.readers.xml import read_records

_SECTIONS = {"sec", "ack", "app", "boxed-text", "notes", "glossary", "fn-group"}
_FLOATS = {"table-wrap", "fig", "array", "table", "supplementary-material", "boxed-text"}
_BLOCKS = {*_SECTIONS, "p", "list-item", "def-item", "title", "label", "fn", "disp-quote"}
# Peer reviews are sub-articles, and TeX repeats a formula with a preamble.
_UNREAD = (
    *("ref-list", "sub-article", "response", "tex-math", "{*}annotation", "object-id"),
    *("alt-text", "long-desc", "permissions", "kwd-group", "sec-meta"),
)
_SEPARATED = ("break", "hr", "p", "title", "label", "term", "disp-formula")
_SIDE_ABSTRACTS = {"graphical", "teaser", "toc", "short", "precis"}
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
    _prepare(root)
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
    years = [year.text or "" for year in meta.iterfind("pub-date/year")]
    return builder.build(
        full_text=root.find("body//p") is not None,
        pmid=ids.get("pmid"),
        doi=ids.get("doi"),
        pmcid=ids.get("pmcid") or ids.get("pmc"),
        label=study_label(meta.findtext("contrib-group//surname"), max(years, default="")),
    )


def _prepare(root: Element) -> None:
    """Rewrite the tree so that the plain text of any element is fit to read."""
    etree.strip_elements(root, *_UNREAD, with_tail=False)
    etree.strip_elements(root, "aff", "author-notes", with_tail=False)
    for link in root.iter("xref"):
        # A bare link to a footnote is displayed raised, though nothing marks it so.
        if link.get("ref-type") in ("table-fn", "fn") and _is_bare_marker(link):
            link.tag = "sup"
        elif link.get("ref-type") == "bibr" and _is_bare_marker(link) and _touches_word(link):
            etree.SubElement(link, "sup").text, link.text = link.text, None
    mark_superscripts(root, lambda link: link.get("ref-type") == "bibr", "xref")
    separate(root, *_SEPARATED)


def _is_bare_marker(link: Element) -> bool:
    parent = link.getparent()
    return len(link) == 0 and parent is not None and parent.tag != "sup"


def _touches_word(link: Element) -> bool:
    """Whether a citation's number stands outside brackets, as a superscript does."""
    if not (link.text or "").isdigit():
        return False
    previous, parent = link.getprevious(), link.getparent()
    if previous is None:
        before = parent.text if parent is not None else ""
    elif previous.tag == "xref" and len(previous.tail or "") <= 2:
        return previous.find("sup") is not None
    else:
        before = previous.tail or text_of(previous)
    return (
        (before or " ")[-1] not in " \xa0\n([,;–-"
        or (before or "")[-2:-1].isalpha()
        and (before or "")[-1] in ",;"
    )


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
    for cals in list(wrap.iter("{*}tgroup")):
        for element in cals.iter():
            element.tag = etree.QName(element).localname
    grids = [grid for grid in wrap.iter("table", "tgroup", "array") if _has_rows(grid)]
    for grid in grids:
        builder.table(read_table(grid, caption, footnotes))
    if not grids:
        builder.caption(caption)


def _has_rows(grid: Element) -> bool:
    return next(grid.iterchildren("tr", "tbody", "thead"), None) is not None


reader = Reader("jats", _recognises, _read)
