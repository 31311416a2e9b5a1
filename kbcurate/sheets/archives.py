"""Preparing a zipped workbook for calamine, which holds a whole worksheet in memory."""

import io
import re
from zipfile import ZipFile

from lxml import etree

from kbcurate.errors import InputError

MAX_UNPACKED_BYTES = 2**29
MAX_CELLS = 50_000_000
_FILLED_CELL = re.compile(rb'<c r="([A-Z]{1,3})(\d{1,9})"[^<>]{0,200}(?<!/)>')
_STYLED_NUMBER = re.compile(
    rb'<c (r="\w{2,10}") s="(\d{1,6})"(?: t="n")?>'
    rb"(?:<f[^<>]*/>|<f[^<>]*>[^<>]*</f>)?<v>([-\d.eE+]{1,30})</v>"
)
BUILT_IN_PERCENT_FORMATS = ("9", "10")
# calamine gives no number formats, so a percentage reaches it as text that starts with this.
PERCENT_MARK = "\ue000%"


def unpack_workbook(name: str, content: bytes) -> bytes:
    """The same workbook, known to be of a size that fits, and marked so as to keep its spaces."""
    source, unpacked = ZipFile(io.BytesIO(content)), io.BytesIO()
    if sum(part.file_size for part in source.infolist()) > MAX_UNPACKED_BYTES:
        raise InputError(f"{name} unpacks to over {MAX_UNPACKED_BYTES >> 20} MB. Save it as CSV.")
    percent_styles = _percent_styles(source)
    with ZipFile(unpacked, "w") as archive:
        for part in dict.fromkeys(source.namelist()):
            data = source.read(part)
            if part.startswith("xl/") and part.endswith(".xml"):
                _refuse_far_cells(name, data)
                # calamine trims text that lacks this mark, which not every program writes.
                data = data.replace(b"<t>", b'<t xml:space="preserve">')
                data = _mark_percentages(data, percent_styles) if percent_styles else data
            archive.writestr(part, data)
    return unpacked.getvalue()


def _percent_styles(workbook: ZipFile) -> set[int]:
    if "xl/styles.xml" not in workbook.namelist():
        return set()
    parser = etree.XMLParser(resolve_entities=False)
    styles = etree.fromstring(workbook.read("xl/styles.xml"), parser)
    formats = {*BUILT_IN_PERCENT_FORMATS} | {
        custom.get("numFmtId")
        for custom in styles.iterfind("{*}numFmts/{*}numFmt")
        if "%" in re.sub(r'"[^"]*"|\\.', "", custom.get("formatCode", ""))
    }
    cell_styles = enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
    return {index for index, style in cell_styles if style.get("numFmtId") in formats}


def _mark_percentages(worksheet: bytes, styles: set[int]) -> bytes:
    def mark(cell: re.Match[bytes]) -> bytes:
        if int(cell[2]) not in styles:
            return cell[0]
        return b'<c %s t="str"><v>%s%s</v>' % (cell[1], PERCENT_MARK.encode(), cell[3])

    return _STYLED_NUMBER.sub(mark, worksheet)


def _refuse_far_cells(name: str, worksheet: bytes) -> None:
    columns, last_row = set(), b"0"
    for cell in _FILLED_CELL.finditer(worksheet):
        columns.add(cell[1])
        last_row = cell[2]
    widths = (sum((c - 64) * 26**n for n, c in enumerate(reversed(column))) for column in columns)
    width, height = max(widths, default=0), int(last_row)
    if width * height > MAX_CELLS:
        raise InputError(
            f"{name} has values as far as row {height:,} and column {width:,}, which spans over "
            f"{MAX_CELLS:,} cells. Delete stray cells outside the table, or split it."
        )
