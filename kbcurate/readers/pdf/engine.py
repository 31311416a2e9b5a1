"""Words and rules from PDFium.

PDFium answers one character a call, so those calls are made in `map`, without ctypes' argument
checks, and the characters are grouped into words with numpy.
"""

import ctypes
import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw
from numpy.typing import NDArray

from kbcurate.readers.pdf.page import Rule, Style, Word
from kbcurate.readers.pdf.symbols import Ink, printed_character

WORD_GAP = 0.17  # Of the font size.
MAX_TILT = 0.05  # Of a quarter turn. Text tilted further is a watermark or a figure's label.
MAX_RULE_THICKNESS = 3
MIN_RULE_LENGTH = 4
MAX_FORM_DEPTH = 4
_BOLD = re.compile(r"bold|black|heavy|demi|[-.+](?:b|bi|bd\w*|sb\w*|medi\w*)(?:\+\w+)?$", re.I)
_SPACES = [9, 10, 13, 32, 0xA0, *range(0x2000, 0x200C), 0x202F, 0x3000, 0xFEFF]


def _unchecked(function: Any, result: Any) -> Callable[..., Any]:
    plain = type(function)(ctypes.cast(function, ctypes.c_void_p).value)
    plain.restype = result
    return plain  # type: ignore[no-any-return]


_code_at = _unchecked(raw.FPDFText_GetUnicode, ctypes.c_uint)
_run_at = _unchecked(raw.FPDFText_GetTextObject, ctypes.c_size_t)
_box_at = _unchecked(raw.FPDFText_GetLooseCharBox, ctypes.c_int)
_font_of = _unchecked(raw.FPDFTextObj_GetFont, ctypes.c_size_t)


class _Run(NamedTuple):
    """Characters that the PDF draws in one operation."""

    style: Style
    font: int
    turns: int  # -1 for text that is to be left out.
    baseline: float


def upright(x: Any, y: Any, turns: int) -> tuple[Any, Any]:
    """A point of the page, as seen by a reader of text turned by `turns`."""
    return ((x, -y), (y, x), (-x, y), (-y, -x))[turns]


def read_words(page: pdfium.PdfPage) -> dict[int, list[Word]]:
    """The page's words in the order they are drawn, by the direction they run in."""
    text_page = page.get_textpage()
    try:
        return _Characters(text_page).words() if text_page.count_chars() else {}
    finally:
        text_page.close()


class _Characters:
    def __init__(self, text_page: pdfium.PdfTextPage) -> None:
        self.handle = text_page.raw
        self.reference = ctypes.byref(self.handle.contents)
        count = text_page.count_chars()
        codes = np.fromiter(map(_code_at, repeat(self.reference), range(count)), np.uint32, count)
        self.indices = np.flatnonzero(~np.isin(codes, _SPACES))
        self.codes = codes[self.indices]
        self.fonts: dict[int, tuple[str, bool]] = {}

    def words(self) -> dict[int, list[Word]]:
        if not len(self.indices):
            return {}
        runs, run_numbers = self._runs()
        turns = np.array([run.turns for run in runs])[run_numbers]
        sizes = np.array([run.style.size for run in runs])[run_numbers]
        lefts, rights = self._edges(turns)
        gaps = (lefts[1:] - rights[:-1]) / sizes[1:]
        spaced = np.append(True, np.diff(self.indices) > 1)
        breaks = spaced | np.append(True, (np.diff(run_numbers) != 0) | (gaps > WORD_GAP))
        starts = np.flatnonzero(breaks)
        ends = np.append(starts[1:], len(breaks))
        characters = self._characters(runs, run_numbers)
        words = defaultdict(list)
        for start, end, number, left, right, space in zip(
            starts.tolist(),
            ends.tolist(),
            run_numbers[starts].tolist(),
            lefts[starts].tolist(),
            rights[ends - 1].tolist(),
            spaced[starts].tolist(),
            strict=True,
        ):
            style, _, turn, baseline = runs[number]
            words[turn].append(Word(characters[start:end], left, right, baseline, style, space))
        words.pop(-1, None)
        return words

    def _runs(self) -> tuple[list[_Run], NDArray[np.intp]]:
        addresses = np.fromiter(
            map(_run_at, repeat(self.reference), self.indices.tolist()), np.uint64
        )
        changes = np.append(True, addresses[1:] != addresses[:-1])
        firsts = zip(self.indices[changes].tolist(), addresses[changes].tolist(), strict=True)
        return [self._run(index, address) for index, address in firsts], np.cumsum(changes) - 1

    def _run(self, index: int, address: int) -> _Run:
        matrix, x, y = raw.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()
        raw.FPDFText_GetMatrix(self.handle, index, matrix)
        raw.FPDFText_GetCharOrigin(self.handle, index, x, y)
        size = raw.FPDFText_GetFontSize(self.handle, index)
        angle = math.atan2(matrix.b * size, matrix.a * size) / (math.pi / 2)
        size = abs(size * (matrix.d if abs(matrix.a) > abs(matrix.b) else matrix.c))
        if not (address and 1 < size < 200 and abs(angle - round(angle)) < MAX_TILT):
            return _Run(Style("", 1, False), 0, -1, 0)
        font = _font_of(ctypes.c_void_p(address))
        if font not in self.fonts:
            self.fonts[font] = self._font(index)
        name, bold = self.fonts[font]
        turns = round(angle) % 4
        style = Style(name, round(size, 1), bold)
        return _Run(style, font, turns, upright(x.value, y.value, turns)[1])

    def _font(self, index: int) -> tuple[str, bool]:
        buffer = ctypes.create_string_buffer(256)
        raw.FPDFText_GetFontInfo(self.handle, index, buffer, len(buffer), None)
        # Subsets of one font differ by a prefix, and its extra glyphs sit in a font with a suffix.
        name = re.sub(r"^[A-Z]{6}\+|\+\w\w$", "", buffer.value.decode("latin-1"))
        return name, bool(_BOLD.search(name))

    def _edges(self, turns: NDArray[np.intp]) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """Where each character starts and ends along its line."""
        boxes = (raw.FS_RECTF * len(self.indices))()
        slots = map(ctypes.byref, repeat(boxes), range(0, ctypes.sizeof(boxes), 16))
        sum(map(_box_at, repeat(self.reference), self.indices.tolist(), slots))
        left, top, right, bottom = np.nan_to_num(np.frombuffer(boxes, np.float32)).reshape(-1, 4).T
        return (
            np.choose(turns % 4, (left, bottom, -right, -top)),
            np.choose(turns % 4, (right, top, -left, -bottom)),
        )

    def _characters(self, runs: list[_Run], run_numbers: NDArray[np.intp]) -> str:
        """The characters, after a look at the shape of each distinct glyph."""
        _, fonts = np.unique([run.font for run in runs], return_inverse=True)
        glyphs = fonts[run_numbers].astype(np.int64) << 32 | self.codes
        _, firsts, kinds = np.unique(glyphs, return_index=True, return_inverse=True)
        printed = [
            ord(printed_character(code, self._ink(index, runs[number])))
            for code, index, number in zip(
                self.codes[firsts].tolist(),
                self.indices[firsts].tolist(),
                run_numbers[firsts].tolist(),
                strict=True,
            )
        ]
        return np.array(printed, "<u4")[kinds].tobytes().decode("utf-32-le")

    def _ink(self, index: int, run: _Run) -> Ink:
        left, right, bottom, top = (ctypes.c_double() for _ in range(4))
        raw.FPDFText_GetCharBox(self.handle, index, left, right, bottom, top)
        x1, y1 = upright(left.value, bottom.value, run.turns)
        x2, y2 = upright(right.value, top.value, run.turns)
        size = run.style.size
        return Ink(abs(x2 - x1) / size, abs(y2 - y1) / size, (run.baseline - max(y1, y2)) / size)


def read_rules(page: pdfium.PdfPage, turns: int) -> list[Rule]:
    """The pieces of line, and edges of boxes, that run the same way as the text."""
    rules = []
    for left, bottom, right, top in _path_boxes(page.raw, pdfium.PdfMatrix(), 0):
        (x1, y1), (x2, y2) = upright(left, bottom, turns), upright(right, top, turns)
        if abs(x2 - x1) >= MIN_RULE_LENGTH:
            thin = abs(y2 - y1) <= MAX_RULE_THICKNESS
            edges = [(y1 + y2) / 2] if thin else [y1, y2]
            rules += [Rule(y, min(x1, x2), max(x1, x2), thin) for y in edges]
    return rules


def _path_boxes(
    holder: Any, matrix: pdfium.PdfMatrix, depth: int
) -> Iterator[tuple[float, float, float, float]]:
    count, object_at = (
        (raw.FPDFFormObj_CountObjects, raw.FPDFFormObj_GetObject)
        if depth
        else (raw.FPDFPage_CountObjects, raw.FPDFPage_GetObject)
    )
    edges = [ctypes.c_float() for _ in range(4)]
    for item in map(object_at, repeat(holder), range(count(holder))):
        kind = raw.FPDFPageObj_GetType(item)
        if kind == raw.FPDF_PAGEOBJ_PATH and raw.FPDFPageObj_GetBounds(item, *edges):
            left, bottom, right, top = (edge.value for edge in edges)
            yield matrix.on_rect(left, bottom, right, top) if depth else (left, bottom, right, top)
        elif kind == raw.FPDF_PAGEOBJ_FORM and depth < MAX_FORM_DEPTH:
            inner = raw.FS_MATRIX()
            raw.FPDFPageObj_GetMatrix(item, inner)
            yield from _path_boxes(item, pdfium.PdfMatrix.from_raw(inner).multiply(matrix), depth + 1)
