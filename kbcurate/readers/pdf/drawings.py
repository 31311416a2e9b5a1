"""The lines and shaded boxes of a page, from PDFium."""

import ctypes
from collections.abc import Iterator
from itertools import repeat
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from kbcurate.readers.pdf.page import Rectangle, Rule, Wall, upright

MAX_RULE_THICKNESS = 3
MIN_RULE_LENGTH = 4
MAX_FORM_DEPTH = 4
_DRAWINGS = (raw.FPDF_PAGEOBJ_PATH, raw.FPDF_PAGEOBJ_IMAGE)  # Some rules are thin pictures.


def read_rules(page: pdfium.PdfPage, turns: int) -> tuple[list[Rule], list[Wall]]:
    """The pieces of line, and edges of boxes, that run along the text and across it."""
    rules, walls = [], []
    for box in _path_boxes(page.raw, pdfium.PdfMatrix(), 0):
        left, top, right, bottom = upright(box, turns)
        if bottom - top <= MAX_RULE_THICKNESS:
            rules.append(Rule((top + bottom) / 2, left, right, drawn=True))
        elif right - left <= MAX_RULE_THICKNESS:
            walls.append(Wall((left + right) / 2, top, bottom))
        else:
            rules += [Rule(y, left, right, drawn=False) for y in (top, bottom)]
    return [rule for rule in rules if rule.right - rule.left >= MIN_RULE_LENGTH], walls


def _path_boxes(holder: Any, matrix: pdfium.PdfMatrix, depth: int) -> Iterator[Rectangle]:
    count, object_at = (
        (raw.FPDFFormObj_CountObjects, raw.FPDFFormObj_GetObject)
        if depth
        else (raw.FPDFPage_CountObjects, raw.FPDFPage_GetObject)
    )
    edges = [ctypes.c_float() for _ in range(4)]
    for item in map(object_at, repeat(holder), range(count(holder))):
        kind = raw.FPDFPageObj_GetType(item)
        if kind in _DRAWINGS and raw.FPDFPageObj_GetBounds(item, *edges):
            left, bottom, right, top = (edge.value for edge in edges)
            yield matrix.on_rect(left, bottom, right, top) if depth else (left, bottom, right, top)
        elif kind == raw.FPDF_PAGEOBJ_FORM and depth < MAX_FORM_DEPTH:
            inner = raw.FS_MATRIX()
            raw.FPDFPageObj_GetMatrix(item, inner)
            yield from _path_boxes(
                item, pdfium.PdfMatrix.from_raw(inner).multiply(matrix), depth + 1
            )
