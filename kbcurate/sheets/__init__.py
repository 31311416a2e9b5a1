"""Importing and exporting spreadsheets."""

lazy from kbcurate.sheets.grid import is_sheet
lazy from kbcurate.sheets.importing import import_sheet, import_table

__all__ = ["import_sheet", "import_table", "is_sheet"]
