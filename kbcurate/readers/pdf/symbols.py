"""What a glyph really shows, where its font claims another character or none.

Typesetters' symbol fonts put signs on the codes of letters and digits, so that "1.1–2.3" is
copied as "1.1e2.3" and "−0.5" as "20.5". The shape of the ink gives them away.
"""

import unicodedata
from collections.abc import Callable, Collection
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kbcurate.readers.pdf.signs import recognise_sign

UNKNOWN = "\ufffd"
MIN_TEXT_FONT_GLYPHS = 15
LINE_END_HYPHEN = 2  # PDFium's code for a hyphen that ends a line.
_DASHES = "-‐‑‒–—―−\xad"
# The Symbol font's own codes, which word processors move into the private use area.
_SYMBOL_FONT_OFFSET = 0xF000
_SYMBOL_FONT = dict(
    zip(
        " %()*+,-./0123456789:;<=>[]abcdegklmpstDS\xa3\xb0\xb1\xb3\xb4\xb7\xb9\xbb\xd7",
        " %()*+,−./0123456789:;<=>[]αβχδεγκλμπστΔΣ≤°±≥×•≠≈·",
        strict=True,
    )
)
_LOOKALIKES = {"×": "xX", "+": "t÷", "≤": "Ss", "±": "i"}


class Ink(NamedTuple):
    """A glyph's box, in font sizes."""

    width: float
    height: float
    lift: float  # Of its bottom above the baseline.


def is_text_font(codes: Collection[int]) -> bool:
    """Judged by the distinct characters that a page takes from it."""
    return len(codes) >= MIN_TEXT_FONT_GLYPHS or any(ord(digit) in codes for digit in "0789")


def is_dash(ink: Ink) -> bool:
    """Written with `&` to work on arrays too."""
    flat = (ink.height > 0) & (ink.height < 0.13) & (ink.width > 2.5 * ink.height)
    return flat & (ink.width > 0.2) & (ink.lift > 0.1) & (ink.lift < 0.42)


def printed_character(
    code: int, ink: Ink, as_operator: bool, picture: Callable[[], NDArray[np.bool_]]
) -> str:
    """`as_operator`: it stands where a sign would, in a font that sets no running text."""
    claimed = _claimed_character(code)
    if claimed in _DASHES or unicodedata.combining(claimed):
        return claimed
    if is_dash(ink):
        return "−" if ink.width > 0.56 or claimed in ("2", UNKNOWN) else "–"
    if claimed == UNKNOWN and 0 < max(ink.width, ink.height) < 0.2 and 0.12 < ink.lift < 0.4:
        return "·"
    suspect = claimed == UNKNOWN or (as_operator and code < 256 and claimed not in "<>+±×=*")
    if suspect and ink.width > max(0.3, 0.7 * ink.height):
        sign = recognise_sign(picture())
        if sign and claimed not in _LOOKALIKES.get(sign, ""):
            return sign
    return claimed


def _claimed_character(code: int) -> str:
    if code == LINE_END_HYPHEN:
        return "-"
    if 0 <= code - _SYMBOL_FONT_OFFSET < 256:
        return _SYMBOL_FONT.get(chr(code - _SYMBOL_FONT_OFFSET), UNKNOWN)
    if code > 0x10FFFF or unicodedata.category(chr(code)) in ("Cc", "Cn", "Co", "Cs"):
        return UNKNOWN
    return chr(code)
