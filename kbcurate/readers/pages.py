"""Finds the headings, paragraphs, figures and tables in HTML."""

import re

from lxml import etree

from kbcurate.readers.builder import ArticleBuilder
from kbcurate.readers.cleaning import clean
from kbcurate.readers.markup import Element, flow, mark_superscripts, separate, text_of
from kbcurate.readers.tables import read_table

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = {
    *_HEADINGS,
    *("p", "div", "section", "article", "main", "header", "aside", "body", "blockquote", "pre"),
    *("ul", "ol", "li", "dl", "dt", "dd", "tr", "td", "th", "center"),
}
_FLOATS = {"table", "figure"}
_UNREAD = (
    *("head", "script", "style", "noscript", "template", "nav", "button", "select", "textarea"),
    *("svg", "iframe", "annotation", "annotation-xml", "unread"),
)
_FURNITURE = re.compile(
    r"(?<![^ ])(?:fm-sec|goto|largeobj-link|ref-list|ref-list-sec|references|ref-cit-blk|kwd-group"
    r"|kwd-text|kwd-title|sr-only|usa-sr-only|visually-hidden|offscreen_noflow|associated-data"
    r"|sup-box)(?![^ ])"
)
_FLOAT_CLASS = re.compile(r"(?<![^ ])(?:table-wrap|tw|fig|figure)(?![^ ])")
_FOOT_CLASS = re.compile(r"foot|(?<![a-z])fn(?![a-z])|notes?\b")
_CITATION_LINK = re.compile(r"bibr|citation|#(?:[\w.-]{0,60}[_-])?(?:r|b|cr|ref|bib|cit)-?\d", re.I)
_LINK_TEXTS = {"Open in a new tab", "Open in a separate window", "Full size table"}


def tidy(content: Element) -> None:
    """Rewrite the tree so that the plain text of any element is fit to read."""
    for element in content.iterdescendants():
        classes = element.get("class")
        if classes and _FURNITURE.search(classes):
            element.tag = "unread"
        elif classes and element.tag in ("div", "section") and _FLOAT_CLASS.search(classes):
            element.tag = "figure"
        elif element.tag == "a" and element.text in _LINK_TEXTS:
            element.tag = "unread"
    etree.strip_elements(content, *_UNREAD, with_tail=False)
    mark_superscripts(content, _is_citation, "a")
    separate(content, "br", "hr", "p", "div", "li", "figcaption", *_HEADINGS)


def _is_citation(link: Element) -> bool:
    return _CITATION_LINK.search(f"{link.get('class')} {link.get('href')}") is not None


class PageWalker:
    def __init__(self, builder: ArticleBuilder) -> None:
        self._builder = builder

    def walk(self, element: Element) -> None:
        for item in flow(element, _BLOCKS, _FLOATS):
            if isinstance(item, str):
                self._builder.paragraph(item)
            elif item.tag in _HEADINGS:
                if item.tag != "h1":
                    self._builder.heading(text_of(item), _HEADINGS[item.tag])
            elif item.tag in _FLOATS:
                self._float(item)
            else:
                self.walk(item)

    def _float(self, wrap: Element) -> None:
        tables = list(wrap.iter("table"))
        if not tables:
            self._builder.caption(text_of(wrap))
            return
        before, after = [], []
        seen = False
        for event, element in etree.iterwalk(wrap, events=("start", "end")):
            seen = seen or element.tag == "table"
            if not any(True for _ in element.iterancestors("table")) and element is not wrap:
                text = element.tail if event == "end" else element.tag != "table" and element.text
                (after if seen else before).append(text or "")
        for table in tables:
            caption = "".join(before) + text_of(table.find("caption"))
            self._builder.table(read_table(table, caption, "".join(after)))
