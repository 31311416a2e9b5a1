"""Groups a page's lines into blocks, and puts those in reading order."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kbcurate.readers.pdf.body import Body
from kbcurate.readers.pdf.captions import is_caption, names_section
from kbcurate.readers.pdf.page import Line, Page, Style, commonest_style, overlap, width

MAX_BLOCKS_TO_ORDER = 300
_SENTENCE_END = re.compile(r"[.?!:][)\]”\"’]?(?: ?\[[\d,–−\- ]+\]|\^\S+)?$")


@dataclass(eq=False)
class Block:
    """A paragraph, or as much of one as is in one column. Its lines are of one size."""

    lines: list[Line]
    page: int
    left: float
    right: float

    @cached_property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)

    @cached_property
    def style(self) -> Style:
        return commonest_style(self.lines)


def ends_sentence(text: str) -> bool:
    return _SENTENCE_END.search(text[-40:]) is not None


def find_blocks(page: Page, body: Body) -> list[Block]:
    blocks: list[Block] = []
    recent: list[Block] = []
    for line in sorted(page.lines, key=lambda line: line.baseline):
        recent = [b for b in recent if line.baseline - b.lines[-1].baseline < 4 * line.size]
        above = [block for block in recent if overlap(block.lines[-1], line) > -line.size]
        block = max(above, key=lambda b: (b.lines[-1].baseline, overlap(b, line)), default=None)
        if block and _continues(block, line, body):
            block.lines.append(line)
            block.left, block.right = min(block.left, line.left), max(block.right, line.right)
        else:
            blocks.append(Block([line], page.number, line.left, line.right))
            recent.append(blocks[-1])
    return blocks


def _continues(block: Block, line: Line, body: Body) -> bool:
    last = block.lines[-1]
    if abs(last.size - line.size) > 0.06 * line.size or not body.is_next_line(last, line):
        return False
    restyled = last.style.font != line.style.font
    if line.text[:1].islower():
        return True
    if restyled and is_caption(line.text):
        return False
    if (
        len(block.lines) == 1
        and (last.style != body.style or last.text.isupper())
        and names_section(last.text)
    ):
        return False
    if line.style.bold and names_section(line.text) and len(line.text.split()) == 1:
        return False
    room = max(block.right, line.right) - last.right
    cut_short = room > width(line.words[0]) + 2 * line.size
    if ends_sentence(last.text):
        indented = line.left - last.left > 0.7 * line.size and len(block.lines) > 1
        return not (cut_short or indented or (restyled and _in_one_font(line)))
    if restyled:
        return not (cut_short or (last.style.bold and _in_one_font(last)))
    return not (cut_short and last.text.isupper() and not line.text.isupper())


def _in_one_font(line: Line) -> bool:
    return all(word.style.font == line.style.font for word in line.words)


def in_reading_order(blocks: Sequence[Block], page: Page) -> list[Block]:
    """Down each column and then across, except where a wider block runs between the two."""
    if not 1 < len(blocks) <= MAX_BLOCKS_TO_ORDER:
        return list(blocks)
    left, right = np.array([_column_of(block, blocks) for block in blocks]).T
    y = np.array([block.lines[0].baseline for block in blocks])
    stacked = (left[:, None] < right) & (right[:, None] > left)
    over = (stacked & (y[:, None] < y)).astype(np.float32)
    parted = over @ over > 0
    # Some papers read past a wide table and some above it first. The drawing order tells which.
    numbers = {line: number for number, line in enumerate(page.lines)}
    drawn = np.array([numbers[block.lines[0]] for block in blocks])
    for table in page.tables:
        beside = (left < table.right) & (right > table.left)
        parted |= np.outer(beside & (y < table.y), beside & (y > table.y)) & (
            drawn[:, None] < drawn
        )
    before = (over > 0) | ((right[:, None] <= left) & ~parted.T)
    np.fill_diagonal(before, False)
    waiting = before.sum(axis=0).astype(float)
    order = []
    for _ in blocks:
        first = int(waiting.argmin())
        order.append(blocks[first])
        waiting -= before[first]
        waiting[first] = np.inf
    return order


def _column_of(block: Block, blocks: Sequence[Block]) -> tuple[float, float]:
    """A centred heading or a short line takes the width of the paragraphs around it."""
    if len(block.lines) < 3:
        y = block.lines[0].baseline
        around = [b for b in blocks if len(b.lines) > 2 and overlap(b, block) > 0.9 * width(block)]
        around.sort(key=lambda other: other.lines[0].baseline)
        above = sum(other.lines[0].baseline < y for other in around)
        block = min(around[max(above - 1, 0) : above + 1], key=width, default=block)
    return block.left + 2, block.right - 2
