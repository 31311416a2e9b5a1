"""Finds the headings, paragraphs, figures and tables in tidied HTML."""

import re

from kbcurate.readers.builder import ArticleBuilder
from kbcurate.readers.cleaning import clean
from kbcurate.readers.headings import is_standard
from kbcurate.readers.markup import Element, flow, outermost, set_text, text_of
from kbcurate.readers.tables import read_table
from kbcurate.readers.tidying import HEADINGS

_BLOCKS = {
    *HEADINGS,
    *("p", "div", "section", "article", "main", "header", "aside", "body", "blockquote", "pre"),
    *("ul", "ol", "li", "dl", "dt", "dd", "tr", "td", "th", "center", "footer"),
}
_FLOATS = {"table", "figure"}
_SECTION_CLASS = re.compile(r"\b(?:sec|section|abstract)\b", re.IGNORECASE)
_TABLE_LABEL = re.compile(r"^(Table \w{1,4}) (?=[A-Z])")
_TABLE_WAS_HERE = "\ufdd0"  # Unicode reserves it for a program's own use.


def read_page(builder: ArticleBuilder, content: Element) -> None:
    _Page(builder).read(content)
    builder.drop_front_matter()


class _Page:
    def __init__(self, builder: ArticleBuilder) -> None:
        self._builder = builder
        self._h1_is_section = False

    def read(self, element: Element) -> None:
        own_levels: list[int] = []
        for item in flow(element, _BLOCKS, _FLOATS):
            if isinstance(item, str):
                self._builder.paragraph(item)
            elif item.tag in HEADINGS:
                self._heading(clean(text_of(item)), HEADINGS[item.tag])
                own_levels.append(HEADINGS[item.tag])
            elif item.tag in _FLOATS:
                self._float(item)
            else:
                self.read(item)
        if own_levels and len(element) > 1 and _is_section(element):
            self._builder.close(own_levels[0])

    def _heading(self, text: str, level: int) -> None:
        is_title = text.rstrip(".") == clean(self._builder.title).rstrip(".")
        self._h1_is_section |= level == 1 and not is_title and is_standard(text)
        if is_title or (level == 1 and not self._h1_is_section):
            self._builder.close()
        else:
            self._builder.heading(text, level)

    def _float(self, wrap: Element) -> None:
        """What is printed above a table is its caption, and what is below are its footnotes."""
        if wrap.tag == "table":
            tables, texts = [wrap], ["", ""]
        else:
            tables = [_lift(table) for table in outermost(wrap, "table")]
            texts = text_of(wrap).split(_TABLE_WAS_HERE)
        if not tables:
            self._builder.caption(texts[0])
            return
        above, *between, below = texts
        if not clean(above) and (legend := wrap.find("figcaption")) is not None:
            above, below = text_of(legend), below.replace(text_of(legend), "")
        for table, subtitle in zip(tables, ["", *between], strict=False):
            caption = clean(f"{above} {subtitle} {text_of(table.find('caption'))}")
            self._builder.table(read_table(table, _TABLE_LABEL.sub(r"\1. ", caption), below))


def _lift(table: Element) -> Element:
    """Move a table's content to an element of its own, and leave a mark where it stood."""
    lifted = table.makeelement("table")
    lifted.extend(list(table))
    set_text(table, _TABLE_WAS_HERE)
    return lifted


def _is_section(element: Element) -> bool:
    return element.tag == "section" or _SECTION_CLASS.search(element.get("class", "")) is not None
