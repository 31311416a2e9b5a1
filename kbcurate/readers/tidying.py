"""Parses HTML, and rewrites it so that the plain text of any element is fit to read."""

import re

from lxml import etree

from kbcurate.article import Part
from kbcurate.readers.cleaning import clean
from kbcurate.readers.headings import part_named
from kbcurate.readers.markup import (
    MAX_MARKER_LENGTH,
    Element,
    check_nesting,
    is_raised,
    separate,
    text_of,
    too_deep,
)
from kbcurate.readers.superscripts import mark_superscripts

HEADINGS = {f"h{level}": level for level in range(1, 7)}

# The parser lets control characters in, but lxml then refuses to store text that has them.
_NOT_XML = re.compile(
    rb"[\x00-\x08\x0b\x0c\x0e-\x1f]|\xef\xbf[\xbe\xbf]"
    rb"|&#0{0,9}(?:[12]?\d|3[01]|6553[45])(?!\d|[xX]);?"
    rb"|&#[xX]0{0,9}(?i:1?[\da-f]|fff[ef])(?![\da-fA-F]);?"
)
_UNREAD = "unread"
_UNREAD_TAGS = (
    *(_UNREAD, "head", "script", "style", "noscript", "template", "nav", "button", "select"),
    *("textarea", "svg", "iframe", "del", "annotation", "annotation-xml"),
)
_FURNITURE_CLASSES = {
    *("fm-sec", "goto", "largeobj-link", "sup-box", "associated-data", "callout"),
    *("ref-list", "ref-list-sec", "ref-cit-blk", "references", "bibliography"),
    *("kwd-group", "kwd-text", "kwd-title", "keywords"),
    *("sr-only", "usa-sr-only", "visually-hidden", "u-visually-hidden", "offscreen_noflow"),
}
_RAISED = re.compile(r"vertical-align: ?super|(?<![\w-])sup(?:er(?:script)?)?(?![\w-])")
_HIDDEN = re.compile(r"display: ?none")
_FOOTNOTE_LINK = re.compile(r"#[\w.-]{0,60}?(?:fn|note)", re.IGNORECASE)
_FLOAT_CLASSES = {"table-wrap", "tw", "table", "fig", "figure"}
_LINK_TEXT = re.compile(r"Open in a (?:new|separate) \w+$|Full size \w+$|Click here|[⇓⇑↵]$")
_CITATION_LINK = re.compile(
    r"bibr|citation|#(?:[\w.-]{0,60}[_-])?(?:r|b|cr|ref|bib|cit)-?\d", re.IGNORECASE
)
# "Table 2 shows" opens a sentence, not a caption.
_CAPTION = re.compile(r"(?i:(?:Supplementary |e)?Table) ?[A-Z]?[\dIVX]{1,4}[a-z]?\b(?! [a-z]{2})")
_FOOTNOTE = re.compile(
    r"[*†‡§¶#^]|(?:Foot)?[Nn]otes?\b|NOTE|Abbreviations?\b|(?:Data|Values) are\b"
    r"|[A-Z][\w+-]{1,8} ?[:=] ?[A-Za-z]|[A-Z]{2,6}, [^;.]{3,60};"
)


def parse_html(text: str) -> Element:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    root = etree.fromstring(b"<html>" + _NOT_XML.sub(b" ", text.encode(errors="ignore")), parser)
    if any("depth" in error.message for error in parser.error_log):
        raise too_deep()
    check_nesting(root)
    return root


def tidy(content: Element) -> None:
    """Remove the page's furniture, and put each table with its caption into a `figure`."""
    for element in content.iterfind(".//*[@class]"):
        classes = element.get("class", "").split()
        if not _FURNITURE_CLASSES.isdisjoint(classes):
            element.tag = _UNREAD
        elif element.tag in ("div", "section") and not _FLOAT_CLASSES.isdisjoint(classes):
            # Some sites lay out the whole page with a class named "table".
            element.tag = "figure" if len(element.findall(".//h2")) < 2 else "div"
    for element in content.iter("span", "a"):
        _mark_if_styled(element)
    for link in content.iter("a"):
        _mark_if_furniture(link)
    etree.strip_elements(content, *_UNREAD_TAGS, with_tail=False)
    mark_superscripts(content, "a", _is_citation)
    separate(content, "br", "hr", "p", "div", "li", "figcaption", *HEADINGS)
    among_tables = False
    for element in list(content.iter("table", *HEADINGS)):
        if next(element.iterancestors("figure"), None) is not None:
            continue
        if element.tag == "table":
            _frame(element, among_tables)
        elif not _is_caption(heading := clean(text_of(element))):
            among_tables = part_named(heading) is Part.CAPTION


def _mark_if_styled(element: Element) -> None:
    """Text that only a style raises or hides would fuse with the number before it."""
    look = f"{element.get('class', '')} {element.get('style', '')}"
    if _HIDDEN.search(look) or element.get("hidden") is not None:
        if element.find(".//table") is None:
            element.tag = _UNREAD
    elif not is_raised(element) and not _is_citation(element):
        is_note = _FOOTNOTE_LINK.search(element.get("href", ""))
        if _RAISED.search(look) or (is_note and len(text_of(element)) <= MAX_MARKER_LENGTH):
            element.tag = "sup"


def _mark_if_furniture(link: Element) -> None:
    """A paragraph or list item that is nothing but a link belongs to a menu."""
    parent = link.getparent()
    if parent is None:
        return
    if _LINK_TEXT.match(text_of(link).strip()):
        link.tag = _UNREAD
    elif parent.tag in ("li", "p") and link.getprevious() is None and link.getnext() is None:
        alone = not f"{parent.text or ''}{link.tail or ''}".strip()
        if alone and next(parent.iterancestors("table", "figure"), None) is None:
            parent.tag = _UNREAD


def _is_citation(link: Element) -> bool:
    return _CITATION_LINK.search(f"{link.get('class')} {link.get('href')}") is not None


def _frame(table: Element, among_tables: bool) -> None:
    """Find the caption and footnotes of a table that stands among ordinary paragraphs."""
    if _is_layout(table):
        table.tag = "div"
        return
    block = table
    while (parent := block.getparent()) is not None and _is_wrapper(parent, block):
        block = parent
    members = [*_caption_of(block), block, *_footnotes_of(block, among_tables)]
    figure = table.makeelement("figure")
    members[0].addprevious(figure)
    figure.tail, members[-1].tail = members[-1].tail, None
    figure.extend(members)


def _is_layout(table: Element) -> bool:
    if table.find("caption") is not None or table.find("thead") is not None:
        return False
    single_row = len(table.findall("tr")) + len(table.findall("*/tr")) < 2
    return single_row or next(table.iterdescendants("table", "h1", "h2"), None) is not None


def _is_wrapper(parent: Element, child: Element) -> bool:
    if parent.tag != "div" or child.getprevious() is not None or child.getnext() is not None:
        return False
    return not f"{parent.text or ''}{child.tail or ''}".strip()


def _is_caption(text: str) -> bool:
    return _CAPTION.match(text) is not None


def _caption_of(block: Element) -> list[Element]:
    """One paragraph that starts with the table's label, or the label and then a paragraph."""
    above: list[Element] = []
    for sibling in block.itersiblings(preceding=True):
        if len(above) == 2 or sibling.tag not in ("p", "div", *HEADINGS):
            break
        above.insert(0, sibling)
        if _is_caption(clean(text_of(sibling))):
            return above
    return []


def _footnotes_of(block: Element, among_tables: bool) -> list[Element]:
    """In a section of tables, whatever follows one; elsewhere, what reads as a footnote."""
    below: list[Element] = []
    for sibling in block.itersiblings():
        text = clean(text_of(sibling)) if sibling.tag == "p" else ""
        if not text or _is_caption(text):
            break
        if not (among_tables or _FOOTNOTE.match(text)):
            break
        below.append(sibling)
    return below
