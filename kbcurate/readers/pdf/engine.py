"""Words and rules from PDFium.

PDFium answers one character a call, so those calls are made in `map`, without ctypes' argument
checks, and the characters are grouped into words with numpy.
"""

import ctypes
import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import compress, repeat
from typing import Any, NamedTuple

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw
from numpy.typing import NDArray

from kbcurate.readers.pdf.page import Rule, Style, Wall, Word
from kbcurate.readers.pdf.symbols import Ink, is_dash, is_text_font, printed_character

Array = NDArray[Any]
Box = tuple[float, float, float, float]

LEFT_OUT = -1
WORD_GAP = 0.17  # Of the font size.
MIN_SPACE = 0.04  # Some PDFs draw a space and then back over it.
MAX_TILT = 0.05  # Of a quarter turn. Text tilted further is a watermark or a figure's label.
MAX_COORDINATE = 1e6
MAX_RULE_THICKNESS = 3
MIN_RULE_LENGTH = 4
MAX_FORM_DEPTH = 4
_BOLD = re.compile(r"bold|black|heavy|demi|[-.+](?:b|bi|bd\w*|sb\w*|medi\w*)(?:\+\w+)?$", re.I)
_ITALIC = re.compile(r"ital|obli|[-.+]b?it?$", re.I)
_DRAWINGS = (raw.FPDF_PAGEOBJ_PATH, raw.FPDF_PAGEOBJ_IMAGE)  # Some rules are thin pictures.
_IS_SPACE = np.zeros(1 << 16, bool)
_IS_SPACE[[9, 10, 13, 32, 0xA0, *range(0x2000, 0x200C), 0x202F, 0x3000, 0xFEFF]] = True


def _unchecked(function: Any, result: Any) -> Callable[..., Any]:
    plain = type(function)(ctypes.cast(function, ctypes.c_void_p).value)
    plain.restype = result
    return plain  # type: ignore[no-any-return]


_code_at = _unchecked(raw.FPDFText_GetUnicode, ctypes.c_uint)
_run_at = _unchecked(raw.FPDFText_GetTextObject, ctypes.c_size_t)
_box_at = _unchecked(raw.FPDFText_GetLooseCharBox, ctypes.c_int)
_ink_at = _unchecked(raw.FPDFText_GetCharBox, ctypes.c_int)
_matrix_at = _unchecked(raw.FPDFText_GetMatrix, ctypes.c_int)
_origin_at = _unchecked(raw.FPDFText_GetCharOrigin, ctypes.c_int)
_size_at = _unchecked(raw.FPDFText_GetFontSize, ctypes.c_double)
_font_of = _unchecked(raw.FPDFTextObj_GetFont, ctypes.c_size_t)


class _Runs(NamedTuple):
    """An entry for each run of characters that the PDF draws in one operation."""

    styles: list[Style]
    fonts: Array
    sizes: Array
    turns: Array  # LEFT_OUT for text that is tilted, or too small or large to be read.
    baselines: Array
    slanted: Array


def upright(box: Box, turns: int) -> Box:
    """A box of the page as left, top, right and bottom, for a reader of turned text."""
    left, bottom, right, top = box
    return (
        (left, -top, right, -bottom),
        (bottom, left, top, right),
        (-right, bottom, -left, top),
        (-top, -right, -bottom, -left),
    )[turns]


def read_words(page: pdfium.PdfPage) -> dict[int, list[Word]]:
    """The page's words in the order they are drawn, by the direction they run in."""
    text_page = page.get_textpage()
    try:
        return _Characters(text_page).words() if text_page.count_chars() else {}
    finally:
        text_page.close()


class _Characters:
    """The characters of a page, apart from its spaces."""

    def __init__(self, text_page: pdfium.PdfTextPage) -> None:
        self.handle = text_page.raw
        self.reference = ctypes.byref(self.handle.contents)
        count = text_page.count_chars()
        codes = np.fromiter(map(_code_at, repeat(self.reference), range(count)), np.int64, count)
        # A character beyond 16 bits comes as two halves.
        high = np.flatnonzero((codes[:-1] >> 10 == 0x36) & (codes[1:] >> 10 == 0x37))
        codes[high] = 0x10000 + (codes[high] % 1024 << 10) + codes[high + 1] % 1024
        spaces = _IS_SPACE[np.minimum(codes, 0xFFFF)]
        wanted = ~spaces
        wanted[high + 1] = False
        self.indices = np.flatnonzero(wanted)
        self.codes = codes[self.indices]
        self.spaced = np.append(True, spaces)[self.indices]

    def words(self) -> dict[int, list[Word]]:
        if not len(self.indices):
            return {}
        addresses = self._each(_run_at, self.indices, np.uint64)
        changes = np.append(True, addresses[1:] != addresses[:-1])
        runs, run_of = self._runs(self.indices[changes], addresses[changes]), np.cumsum(changes) - 1
        turns = runs.turns[run_of]
        left, top, right, bottom = self._fill(_box_at, self.indices, np.float32, 4).T
        lefts = np.choose(turns % 4, (left, bottom, -right, -top))
        rights = np.choose(turns % 4, (right, top, -left, -bottom))
        gaps = np.append(0, lefts[1:] - rights[:-1]) / runs.sizes[run_of]
        slanted = runs.slanted[run_of]  # The boxes of such letters reach over a space.
        spaced = self.spaced & ((abs(gaps) > MIN_SPACE) | slanted | np.roll(slanted, 1))
        looks = np.array([runs.fonts, runs.sizes, runs.turns, runs.baselines.round(1)])
        restyled = np.append(True, np.diff(looks).any(axis=0))[run_of] & changes
        starts = np.flatnonzero(restyled | spaced | (gaps > WORD_GAP) | (gaps < -1))
        ends = np.append(starts[1:], len(gaps))
        text = self._text(runs, run_of)
        words = list(
            map(
                Word,
                map(text.__getitem__, map(slice, starts.tolist(), ends.tolist())),
                lefts[starts].tolist(),
                rights[ends - 1].tolist(),
                runs.baselines[run_of[starts]].tolist(),
                map(runs.styles.__getitem__, run_of[starts].tolist()),
                spaced[starts].tolist(),
            )
        )
        return {
            turn: list(compress(words, (turns[starts] == turn).tolist()))
            for turn in sorted(set(runs.turns.tolist()) - {LEFT_OUT})
        }

    def _each(self, function: Callable[..., Any], indices: Array, kind: type) -> Array:
        """What a function returns for each character."""
        return np.fromiter(map(function, repeat(self.reference), indices.tolist()), kind)

    def _fill(
        self,
        function: Callable[..., int],
        indices: Array,
        kind: type,
        count: int,
        pointers: int = 1,
    ) -> Array:
        """The `count` numbers that a function writes for each character, through its pointers."""
        size = np.dtype(kind).itemsize
        buffer = ctypes.create_string_buffer(len(indices) * count * size)
        slots = (
            map(ctypes.byref, repeat(buffer), range(pointer * size, len(buffer), count * size))
            for pointer in range(pointers)
        )
        sum(map(function, repeat(self.reference), indices.tolist(), *slots))
        numbers: Array = np.frombuffer(buffer.raw, kind).reshape(-1, count)
        return np.where(abs(numbers) < MAX_COORDINATE, numbers, 0).astype(float)

    def _runs(self, firsts: Array, addresses: Array) -> _Runs:
        matrices = self._fill(_matrix_at, firsts, np.float32, 6)
        a, b, c, d = matrices.T[:4] * np.nan_to_num(self._each(_size_at, firsts, np.float32))
        angles = np.arctan2(b, a) / (np.pi / 2)
        sizes, shears = abs(np.where(abs(a) > abs(b), (d, c), (c, d)))
        legible = (sizes > 1) & (sizes < 200) & (abs(angles - angles.round()) < MAX_TILT)
        turns = np.where(legible, angles.round().astype(int) % 4, LEFT_OUT)
        sizes = np.where(legible, sizes.round(1), 1)
        x, y = self._fill(_origin_at, firsts, np.float64, 2, 2).T
        fonts = np.fromiter(map(_font_of, map(ctypes.c_void_p, addresses.tolist())), np.uint64)
        _, examples, fonts = np.unique(fonts, return_index=True, return_inverse=True)
        names = [self._font_name(index) for index in firsts[examples].tolist()]
        styles = list(map(_style, map(names.__getitem__, fonts.tolist()), sizes.tolist()))
        slanted = np.array([bool(_ITALIC.search(name)) for name in names])[fonts] | (shears > 0.1)
        return _Runs(styles, fonts, sizes, turns, np.choose(turns % 4, (-y, x, y, -x)), slanted)

    def _font_name(self, index: int) -> str:
        buffer = ctypes.create_string_buffer(256)
        raw.FPDFText_GetFontInfo(self.handle, index, buffer, len(buffer), None)
        # Subsets of one font differ by a prefix, and its extra glyphs sit in a font with a suffix.
        return re.sub(r"^[A-Z]{6}\+|\+\w\w$", "", buffer.value.decode("latin-1"))

    def _text(self, runs: _Runs, run_of: Array) -> str:
        """The characters, after a look at each glyph that may not be what its font claims."""
        glyphs = runs.fonts[run_of] << 32 | self.codes
        distinct, firsts, glyph_of = np.unique(glyphs, return_index=True, return_inverse=True)
        fonts, codes = distinct >> 32, self.codes[firsts]
        text_fonts = [is_text_font(codes[fonts == font].tolist()) for font in range(fonts[-1] + 1)]
        trusted = np.array(text_fonts)[fonts]
        doubtful = ~(trusted & _is_letter(codes))
        inks = map(Ink._make, self._inks(firsts[doubtful], runs, run_of).tolist())
        printed = map(printed_character, codes[doubtful].tolist(), inks, trusted[doubtful].tolist())
        codes[doubtful] = list(map(ord, printed))
        codes = codes[glyph_of]
        # A font may give its dash the code of a digit that it also draws.
        digits = np.flatnonzero((codes >= ord("0")) & (codes <= ord("9")))
        codes[digits[is_dash(Ink(*self._inks(digits, runs, run_of).T))]] = ord("−")
        return str(codes.astype("<u4").tobytes(), "utf-32-le")

    def _inks(self, positions: Array, runs: _Runs, run_of: Array) -> Array:
        left, right, bottom, top = self._fill(_ink_at, self.indices[positions], np.float64, 4, 4).T
        run = run_of[positions]
        turns = runs.turns[run] % 4
        extents = np.where(turns % 2, (top - bottom, right - left), (right - left, top - bottom))
        lifts = runs.baselines[run] - np.choose(turns, (-bottom, right, top, -left))
        inks: Array = np.vstack((extents, lifts)) / runs.sizes[run]
        return inks.T


def _is_letter(codes: Array) -> Array:
    return (codes | 32 >= ord("a")) & (codes | 32 <= ord("z"))


@lru_cache(maxsize=1024)
def _style(font: str, size: float) -> Style:
    return Style(font, size, bool(_BOLD.search(font)))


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


def _path_boxes(holder: Any, matrix: pdfium.PdfMatrix, depth: int) -> Iterator[Box]:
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
