"""Reading the worksheets of xlsx, xls and ods files."""

import io
import zlib
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    CellError,
    MergedCellsNotSupported,
    SheetVisibleEnum,
)

from kbcurate.errors import InputError, NotFoundError
from kbcurate.sheets.cells import Cell, Percent, as_cell
from kbcurate.sheets.formatting import (
    PERCENT_MARK,
    Formatting,
    marked_xlsx,
    ods_formatting,
    xls_formatting,
)

MAX_UNPACKED_BYTES = 2**29
ZIP_SIGNATURE, OLE_SIGNATURE = SIGNATURES = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
# What calamine, lxml and zipfile raise for a broken or encrypted file.
DAMAGE = CalamineError, BadZipFile, zlib.error, SyntaxError, ValueError, EOFError, RuntimeError


def opens_as_workbook(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            CalamineWorkbook.from_filelike(file)
    except CalamineError:
        return False
    return True


def read_worksheets(content: bytes, wanted: str | None) -> dict[str, list[list[Cell]]]:
    """The rows of the named worksheet, or else of every visible one, by title."""
    try:
        content, formatting = _prepared(content)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        return {
            title: _rows(workbook, title, formatting.get(title, Formatting()))
            for title in _titles(workbook, wanted)
        }
    except DAMAGE as error:
        raise InputError(
            f"It cannot be read as a workbook ({error}). Save it again as xlsx, without a password."
        ) from error


def _prepared(content: bytes) -> tuple[bytes, dict[str, Formatting]]:
    if content.startswith(OLE_SIGNATURE):
        return content, xls_formatting(content)
    archive = ZipFile(io.BytesIO(content))
    if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise InputError(f"It unpacks to over {MAX_UNPACKED_BYTES >> 20} MB. Save it as CSV.")
    if "xl/workbook.bin" in archive.namelist():
        raise InputError("In xlsb, 47% cannot be told from 0.47. Save it as xlsx.")
    if "content.xml" in archive.namelist():
        return content, ods_formatting(archive)
    return marked_xlsx(archive), {}


def _titles(workbook: CalamineWorkbook, wanted: str | None) -> list[str]:
    if wanted is None:
        shown = SheetVisibleEnum.Visible
        titles = [sheet.name for sheet in workbook.sheets_metadata if sheet.visible == shown]
    else:
        titles = [title for title in workbook.sheet_names if title.casefold() == wanted.casefold()]
    if not titles:
        choices = ", ".join(workbook.sheet_names)
        raise NotFoundError(f"There is no worksheet {wanted!r}. Choose one of: {choices}.")
    return titles


def _rows(workbook: CalamineWorkbook, title: str, formatting: Formatting) -> list[list[Cell]]:
    try:
        sheet = workbook.get_sheet_by_name(title, load_merged_cells=True)
        merged = sheet.merged_cell_ranges
    except MergedCellsNotSupported:  # As in ods.
        sheet = workbook.get_sheet_by_name(title, load_merged_cells=False)
        merged = formatting.merged
    values = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    rows = [[value if value == "" else _cell(value) for value in row] for row in values]
    width = len(rows[0]) if rows else 0
    for row, column in formatting.percentages:
        if row < len(rows) and column < width and isinstance(value := rows[row][column], float):
            rows[row][column] = Percent(value)
    # A cell that is merged downwards, such as a paper's PMID, speaks for each of its rows.
    for (top, column), (bottom, _) in merged:
        for covered in rows[top + 1 : bottom + 1] if column < width else ():
            covered[column] = rows[top][column]
    return rows


def _cell(value: object) -> Cell:
    if isinstance(value, str) and value.startswith(PERCENT_MARK):
        return Percent(float(value.removeprefix(PERCENT_MARK)))
    return value.value if isinstance(value, CellError) else as_cell(value)
