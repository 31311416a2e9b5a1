"""The words of a page, from PDFium.

PDFium answers one character a call, so those calls are made in `map`, without ctypes' argument
checks, and the characters are grouped into words with numpy.
"""

import ctypes
import re
from collections.abc import Callable
from contextlib import closing
from functools import lru_cache, partial
from itertools import compress, repeat
from typing import Any, NamedTuple

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw
from numpy.typing import NDArray

from kbcurate.errors import InputError
from kbcurate.readers.pdf.page import Style, Word
from kbcurate.readers.pdf.symbols import Ink, is_dash, is_text_font, printed_character

Array = NDArray[Any]

LEFT_OUT = -1
MAX_CHARACTERS = 100_000  # On a page. A dense table has 15,000.
WORD_GAP = 0.17  # Of the font size.
MIN_SPACE = 0.04  # Some PDFs draw a space and then back over it.
MAX_TILT = 0.05  # Of a quarter turn. Text tilted further is a watermark or a figure's label.
MAX_COORDINATE = 1e6
PIXELS_AN_EM = 48
MAX_PIXELS = 500_000
_BOLD = re.compile(r"bold|black|heavy|demi|[-.+](?:b|bi|bd\w*|sb\w*|medi\w*)(?:\+\w+)?$", re.I)
_ITALIC = re.compile(r"ital|obli|[-.+]b?it?$", re.I)
_IS_SPACE = np.zeros(1 << 16, bool)
_IS_SPACE[[9, 10, 13, 32, 0xA0, *range(0x2000, 0x200C), 0x202F, 0x3000, 0xFEFF]] = True


def _unchecked(function: Any, result: Any) -> Callable[..., Any]:
    """The same function, called with no conversion of arguments and no release of the GIL."""
    plain = ctypes.PYFUNCTYPE(result)(ctypes.cast(function, ctypes.c_void_p).value or 0)
    plain.argtypes = None  # type: ignore[assignment]
    return plain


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


def read_words(page: pdfium.PdfPage) -> dict[int, list[Word]]:
    """The page's words in the order they are drawn, by the direction they run in."""
    with closing(page.get_textpage()) as text_page:
        if text_page.count_chars() > MAX_CHARACTERS:
            raise InputError(
                f"A page is over the limit of {MAX_CHARACTERS:,} characters. "
                "Save the PDF without it."
            )
        return _Characters(text_page).words()


class _Characters:
    """The characters of a page, apart from its spaces."""

    def __init__(self, text_page: pdfium.PdfTextPage) -> None:
        self.handle, self.page = text_page.raw, text_page.page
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
                map(text.__getitem__, map(slice, starts.tolist(), ends.tolist(), strict=True)),
                lefts[starts].tolist(),
                rights[ends - 1].tolist(),
                runs.baselines[run_of[starts]].tolist(),
                map(runs.styles.__getitem__, run_of[starts].tolist()),
                spaced[starts].tolist(),
                strict=True,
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
        handles = np.fromiter(map(_font_of, map(ctypes.c_void_p, addresses.tolist())), np.uint64)
        _, examples, fonts = np.unique(handles, return_index=True, return_inverse=True)
        names = [self._font_name(index) for index in firsts[examples].tolist()]
        styles = list(
            map(_style, map(names.__getitem__, fonts.tolist()), sizes.tolist(), strict=True)
        )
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
        digit = (self.codes >= ord("0")) & (self.codes <= ord("9"))
        leads = np.roll(digit | (self.codes == ord(".")), -1) & (
            np.diff(glyphs >> 32, append=-1) != 0
        )
        operators = ~trusted & ((np.bincount(glyph_of, leads) > 0) | (codes > 127))
        inks = self._inks(firsts[doubtful], runs, run_of).tolist()
        for glyph, ink in zip(np.flatnonzero(doubtful).tolist(), inks, strict=True):
            look = partial(self._picture, int(firsts[glyph]), runs, run_of)
            codes[glyph] = ord(
                printed_character(int(codes[glyph]), Ink(*ink), bool(operators[glyph]), look)
            )
        codes = codes[glyph_of]
        # A font may give its dash the code of a digit that it also draws.
        digits = np.flatnonzero(digit & (codes == self.codes))
        codes[digits[is_dash(Ink(*self._inks(digits, runs, run_of).T))]] = ord("−")
        return str(codes.astype("<u4").tobytes(), "utf-32-le")

    def _picture(self, position: int, runs: _Runs, run_of: Array) -> Array:
        """Which pixels a glyph inks, upright. It is cut from a rendering of its run alone."""
        index, run = int(self.indices[position]), run_of[position]
        item = pdfium.PdfObject(raw.FPDFText_GetTextObject(self.handle, index), page=self.page)
        x, foot, end, y = item.get_bounds()
        scale = PIXELS_AN_EM / runs.sizes[run]
        nothing = np.zeros((0, 0), bool)
        if (end - x) * (y - foot) * scale**2 > MAX_PIXELS:
            return nothing
        bitmap = raw.FPDFTextObj_GetRenderedBitmap(self.page.pdf, self.page, item, scale)
        if not bitmap:
            return nothing
        picture = pdfium.PdfBitmap.from_raw(bitmap)
        inked: Array = picture.to_numpy()[:, :, 3] > 100
        if np.count_nonzero(run_of == run) > 1:
            box = self._fill(_ink_at, np.array([index]), np.float64, 4, 4)[0]
            left, right, bottom, top = np.maximum((box - (x, x, y, y)) * (1, 1, -1, -1) * scale, 0)
            inked = inked[int(top) : int(bottom) + 2, int(left) : int(right) + 2]
        return np.rot90(inked, -runs.turns[run])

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
