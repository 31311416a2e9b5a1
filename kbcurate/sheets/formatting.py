"""What calamine leaves out of a workbook: which cells show a percentage, and merges in ods."""

import io
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import product
from zipfile import ZipFile

from lxml import etree
lazy import xlrd

from kbcurate.errors import InputError

MAX_CELLS = 50_000_000  # calamine holds a whole worksheet in memory, empty cells included.
# A percentage in xlsx is turned into text that starts with this, before calamine reads it.
PERCENT_MARK = "\ue000%"
BUILT_IN_PERCENT_FORMATS = ("9", "10")
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"
_FILLED_CELL = re.compile(rb'<c r="([A-Z]{1,3})(\d{1,9})"[^<>]{0,200}(?<!/)>')
_STYLED_NUMBER = re.compile(
    rb'<c (r="\w{2,10}") s="(\d{1,6})"(?: t="n")?>'
    rb"(?:<f[^<>]*/>|<f[^<>]*>[^<>]*</f>)?<v>([-\d.eE+]{1,30})</v>"
)
_UNCALCULATED = re.compile(
    rb'<c (r="\w{2,10}")(?: s="\d{1,6}")?(?: t="n")?><f>([^<>]*)</f>(?:<v ?/>|<v></v>)?</c>'
)

Position = tuple[int, int]  # A row and a column, from 0.


@dataclass
class Formatting:
    percentages: list[Position] = field(default_factory=list)
    merged: list[tuple[Position, Position]] = field(default_factory=list)  # First and last cell.


def marked_xlsx(workbook: ZipFile) -> bytes:
    """The same workbook, with what calamine would drop turned into text that it keeps."""
    percent_styles = _percent_styles(workbook)

    def mark_percentage(cell: re.Match[bytes]) -> bytes:
        if int(cell[2]) not in percent_styles:
            return cell[0]
        return b'<c %s t="str"><v>%s%s</v>' % (cell[1], PERCENT_MARK.encode(), cell[3])

    marked = io.BytesIO()
    with ZipFile(marked, "w") as archive:
        for part in dict.fromkeys(workbook.namelist()):
            data = workbook.read(part)
            if part.startswith("xl/") and part.endswith(".xml"):
                _refuse_far_cell(*_xlsx_extent(data))
                # calamine trims text that lacks this mark, which not every program writes.
                data = data.replace(b"<t>", b'<t xml:space="preserve">')
                if percent_styles:
                    data = _STYLED_NUMBER.sub(mark_percentage, data)
                if b"<f>" in data:
                    data = _UNCALCULATED.sub(rb'<c \1 t="str"><v>=\2</v></c>', data)
            archive.writestr(part, data)
    return marked.getvalue()


def xls_formatting(content: bytes) -> dict[str, Formatting]:
    try:
        book = xlrd.open_workbook(
            file_contents=content, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
        )
        styles = [_is_percent(book.format_map[xf.format_key].format_str) for xf in book.xf_list]
        return {
            sheet.name: Formatting(
                [
                    (row, column)
                    for row in range(sheet.nrows)
                    for column in range(sheet.row_len(row))
                    if styles[sheet.cell_xf_index(row, column)]
                ]
            )
            for sheet in book.sheets()
        }
    except Exception as error:  # xlrd meets damage with errors of any type.
        raise ValueError(error) from error


def ods_formatting(workbook: ZipFile) -> dict[str, Formatting]:
    found: dict[str, Formatting] = defaultdict(Formatting)
    for table in _parse(workbook, "content.xml").iter(f"{_TABLE}table"):
        formatting, width = found[table.get(f"{_TABLE}name", "")], 0
        for cell, rows, columns in _filled_ods_cells(table):
            width = max(width, columns.stop)
            _refuse_far_cell(rows.stop, width)
            if cell.get(_VALUE_TYPE) == "percentage":
                formatting.percentages += product(rows, columns)
            if below := _number_of(cell, "rows-spanned") - 1:
                formatting.merged += [((rows[0], c), (rows[0] + below, c)) for c in columns]
    return found


def _filled_ods_cells(table: etree._Element) -> Iterator[tuple[etree._Element, range, range]]:
    """Each element that holds a value, with the rows and columns over which it is repeated."""
    rows = range(0)
    for row in table.iter(f"{_TABLE}table-row"):
        rows, columns = range(rows.stop, rows.stop + _number_of(row, "rows-repeated")), range(0)
        for cell in row.iterchildren(f"{_TABLE}table-cell", f"{_TABLE}covered-table-cell"):
            columns = range(columns.stop, columns.stop + _number_of(cell, "columns-repeated"))
            if cell.get(_VALUE_TYPE):
                yield cell, rows, columns


def _number_of(element: etree._Element, what: str) -> int:
    return max(int(element.get(f"{_TABLE}number-{what}", 1)), 1)


def _parse(workbook: ZipFile, part: str) -> etree._Element:
    return etree.fromstring(workbook.read(part), etree.XMLParser(resolve_entities=False))


def _is_percent(number_format: str | None) -> bool:
    """A percent sign that is quoted or escaped is only printed, and does not scale the number."""
    return "%" in re.sub(r'"[^"]*"|\\.', "", number_format or "")


def _percent_styles(workbook: ZipFile) -> set[int]:
    if "xl/styles.xml" not in workbook.namelist():
        return set()
    styles = _parse(workbook, "xl/styles.xml")
    formats = {*BUILT_IN_PERCENT_FORMATS} | {
        custom.get("numFmtId")
        for custom in styles.iterfind("{*}numFmts/{*}numFmt")
        if _is_percent(custom.get("formatCode"))
    }
    cell_styles = enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
    return {index for index, style in cell_styles if style.get("numFmtId") in formats}


def _xlsx_extent(worksheet: bytes) -> tuple[int, int]:
    columns, last_row = set(), b"0"
    for cell in _FILLED_CELL.finditer(worksheet):
        columns.add(cell[1])
        last_row = cell[2]
    widths = (sum((c - 64) * 26**n for n, c in enumerate(reversed(column))) for column in columns)
    return int(last_row), max(widths, default=0)


def _refuse_far_cell(height: int, width: int) -> None:
    if height * width > MAX_CELLS:
        raise InputError(
            f"It has values as far as row {height:,} and column {width:,}, which spans over "
            f"{MAX_CELLS:,} cells. Delete stray cells outside the table, or split it."
        )
