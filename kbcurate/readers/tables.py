"""Reads the two table models of XML and HTML: rows of `td`, and CALS rows of `entry`."""

import re

from kbcurate.article import Table
from kbcurate.readers.grids import RawCell, lay_out, span
from kbcurate.readers.markup import Element, separate, text_of

_PADDING = re.compile(r"(?:padding-left|margin-left|text-indent): ?0*\.?0*[1-9]|(?<![\w-])indent")


def read_table(table: Element, caption: str = "", footnotes: str = "") -> Table:
    """The grid of a `table` or `tgroup`. Line breaks in its cells must be spaces already."""
    if table.find(".//table") is not None:
        separate(table, "td", "th")  # A table inside a cell is read as that cell's text.
    head = table.findall("thead/*")
    body = [*table.iterfind("tr"), *table.iterfind("tbody/*"), *table.iterfind("tfoot/*")]
    if table.tag == "tgroup":
        columns = _named_columns(table)
        rows = [[_entry(cell, columns) for cell in row.iterfind("entry")] for row in head + body]
    else:
        rows = [[_cell(cell) for cell in row.iterchildren("td", "th")] for row in head + body]
    # Padding that every label has is the table's style, and shows no grouping.
    if all(row[0].indented for row in rows[len(head) :] if row):
        rows = [[cell._replace(indented=False) for cell in row] for row in rows]
    header_rows = len(head) or _leading_header_rows(body)
    return lay_out(rows, header_rows if header_rows < len(rows) else 0, caption, footnotes)


def _cell(cell: Element) -> RawCell:
    style = cell.get("style", "") + cell.get("class", "")
    if len(cell):
        style += cell[0].get("style", "")
    indented = bool(style and _PADDING.search(style))
    return RawCell(text_of(cell), span(cell.get("rowspan")), span(cell.get("colspan")), indented)


def _leading_header_rows(rows: list[Element]) -> int:
    for count, row in enumerate(rows):
        if (count and len(row) < 2) or any(text_of(td).strip() for td in row.iterfind("td")):
            return count
    return 0


def _named_columns(group: Element) -> dict[str | None, int]:
    columns: dict[str | None, int] = {}
    number = 0
    for spec in group.iterfind("colspec"):
        number = span(spec.get("colnum")) if spec.get("colnum") else number + 1
        columns[spec.get("colname", "")] = number - 1
    return columns


def _entry(entry: Element, columns: dict[str | None, int]) -> RawCell:
    first = columns.get(entry.get("namest") or entry.get("colname"))
    last = columns.get(entry.get("nameend"))
    width = 1 if first is None or last is None else max(last - first + 1, 1)
    more_rows = entry.get("morerows", "")
    height = span(more_rows) + 1 if more_rows.strip("0 ").isdigit() else 1
    return RawCell(text_of(entry), height, width, column=first)
