"""Preparing a zipped workbook for calamine, which holds a whole worksheet in memory."""

import io
import re
from zipfile import ZipFile

from kbcurate.errors import InputError

MAX_UNPACKED_BYTES = 2**29
MAX_CELLS = 50_000_000
_FILLED_CELL = re.compile(rb'<c r="([A-Z]{1,3})(\d{1,9})"[^<>]{0,200}(?<!/)>')


def unpack_workbook(name: str, content: bytes) -> bytes:
    """The same workbook, known to be of a size that fits, and marked so as to keep its spaces."""
    source, unpacked = ZipFile(io.BytesIO(content)), io.BytesIO()
    if sum(part.file_size for part in source.infolist()) > MAX_UNPACKED_BYTES:
        raise InputError(f"{name} unpacks to over {MAX_UNPACKED_BYTES >> 20} MB. Save it as CSV.")
    with ZipFile(unpacked, "w") as archive:
        for part in dict.fromkeys(source.namelist()):
            data = source.read(part)
            if part.startswith("xl/") and part.endswith(".xml"):
                _refuse_far_cells(name, data)
                # calamine trims text that lacks this mark, which not every program writes.
                data = data.replace(b"<t>", b'<t xml:space="preserve">')
            archive.writestr(part, data)
    return unpacked.getvalue()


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
