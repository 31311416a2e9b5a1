"""Finds the headings among the blocks, and their levels."""

import re
from collections.abc import Sequence

from kbcurate.article import Part
from kbcurate.readers.headings import is_references, part_named
from kbcurate.readers.pdf.blocks import Block
from kbcurate.readers.pdf.body import Body
from kbcurate.readers.pdf.captions import heading_text, names_section
from kbcurate.readers.pdf.page import Style

MAX_HEADING_LENGTH = 200
MAIN_PARTS = (Part.INTRODUCTION, Part.METHODS, Part.RESULTS, Part.DISCUSSION)
_NUMBERED = re.compile(r"(\d{1,2}(?:\.\d{1,2}){0,3})\.?[ |]+[A-Z]")
_WORD = re.compile(r"[A-Za-z]{3}")


def is_heading(block: Block, body: Body) -> bool:
    text, style = heading_text(block.text), block.style
    if len(block.lines) > 3 or len(text) > MAX_HEADING_LENGTH or not _WORD.search(text):
        return False
    if names_section(text) and (style != body.style or not text.endswith(".")):
        return style.size > 0.7 * body.style.size
    if (
        style.size < 0.8 * body.style.size
        or "=" in text
        or text.endswith((",", ";"))
        or text[0] in "(["
    ):
        return False
    if text.split()[0].islower() and text.split()[0].isalpha():
        return False
    words = (word for line in block.lines for word in line.words if not word.text.isdigit())
    set_apart = all(word.style.font != body.style.font for word in words)
    larger = style.size > 1.1 * body.style.size
    if text.endswith(".") and not (style.bold and set_apart and len(block.lines) == 1):
        return False
    if style.size < 0.95 * body.style.size:
        return style.bold
    return set_apart or larger or (len(block.lines) == 1 and _looks_titled(text))


def _looks_titled(text: str) -> bool:
    return bool(_NUMBERED.match(text)) or (text.isupper() and text.replace(" ", "").isalpha())


def heading_levels(headings: Sequence[Block]) -> dict[Block, int]:
    """The style of the main sections is level 1. Others rank in the order they first appear."""
    named = [block for block in headings if part_named(heading_text(block.text)) in MAIN_PARTS]
    looks = [_look(block) for block in named]
    top = max(looks, key=lambda look: (looks.count(look) > 1, look[0].size, look[1]), default=None)
    levels = {}
    path: list[tuple[Style, bool]] = []
    for block in headings:
        text, look = heading_text(block.text), _look(block)
        numbered = _NUMBERED.match(text)
        if numbered and "." in numbered[1]:
            levels[block] = numbered[1].count(".") + 1
        elif look == top or top is None or is_references(text) or part_named(text) is Part.BACK:
            levels[block], path = 1, []
        else:
            path = [*path[: path.index(look) if look in path else 2], look]
            levels[block] = len(path) + 1
    return levels


def _look(block: Block) -> tuple[Style, bool]:
    return block.style, block.text.isupper()
