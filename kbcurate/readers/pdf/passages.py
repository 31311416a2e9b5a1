"""Joins blocks into whole paragraphs, headings and captions."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from kbcurate.article import Part
from kbcurate.readers.headings import part_named
from kbcurate.readers.pdf.blocks import Block, ends_sentence
from kbcurate.readers.pdf.body import Body
from kbcurate.readers.pdf.captions import heading_text, is_caption
from kbcurate.readers.pdf.outline import is_heading
from kbcurate.readers.pdf.page import width
from kbcurate.readers.pdf.small_print import (
    is_notice,
    is_prose,
)

MAX_PAGES_OF_FLOATS = 4


class Kind(Enum):
    HEADING = auto()
    TEXT = auto()
    CAPTION = auto()


@dataclass(eq=False)
class Passage:
    kind: Kind
    blocks: list[Block]

    @property
    def text(self) -> str:
        return " ".join(block.text for block in self.blocks)

    @property
    def size(self) -> float:
        return self.blocks[0].style.size

    @property
    def page(self) -> int:
        return self.blocks[0].page

    @property
    def lines(self) -> list[str]:
        return [line.text for block in self.blocks for line in block.lines]

    @property
    def part(self) -> Part | None:
        """The part that it names, if it is a heading."""
        return part_named(heading_text(self.text)) if self.kind is Kind.HEADING else None


def is_text(block: Block, body: Body) -> bool:
    """False for the labels of a figure, and other scraps that would upset the reading order."""
    text = block.text
    if body.has_size(block.style.size) and block.style.font == body.style.font:
        return True
    if is_caption(text) or is_heading(block, body):
        return True
    wordy = is_prose(text) or len(text) > 60 or text.endswith(".")
    return wordy and block.style.size > 0.6 * body.style.size


def stitch(blocks: Sequence[Block], body: Body) -> list[Passage]:
    """Join the blocks of a paragraph across columns, pages and whatever floats between them."""
    passages: list[Passage] = []
    latest: dict[int, Passage] = {}  # By font size.
    unheaded: set[Passage] = set()  # Those since the last heading.
    for block in blocks:
        size = 0 if body.has_size(block.style.size) else round(2 * block.style.size)
        earlier = latest.get(size)
        if earlier and earlier.blocks[-1].page < block.page - MAX_PAGES_OF_FLOATS:
            earlier = None
        if is_caption(block.text):
            passages.append(Passage(Kind.CAPTION, [block]))
        elif passages and _extends_caption(passages[-1], block, body):
            passages[-1].blocks.append(block)
        elif is_heading(block, body):
            unheaded.clear()
            passages.append(Passage(Kind.HEADING, [block]))
        elif earlier and _runs_on(earlier.blocks[-1], block, body, earlier not in unheaded):
            earlier.blocks.append(block)
        else:
            passages.append(Passage(Kind.TEXT, [block]))
            if not _is_aside(block, body):
                latest[size] = passages[-1]
                unheaded.add(passages[-1])
    return passages


def _is_aside(block: Block, body: Body) -> bool:
    """A formula or a notice, after which an unfinished sentence may go on."""
    short = len(block.lines) == 1 and width(block) < 0.7 * body.width
    return (short and not is_prose(block.text)) or (len(block.lines) < 4 and is_notice(block.text))


def _extends_caption(passage: Passage, block: Block, body: Body) -> bool:
    last, first = passage.blocks[-1].lines[-1], block.lines[0]
    if passage.kind is not Kind.CAPTION or passage.page != block.page:
        return False
    near = -last.size < first.baseline - last.baseline < 2 * last.size
    return near and block.style != body.style and not is_heading(block, body)


def _runs_on(earlier: Block, block: Block, body: Body, after_heading: bool) -> bool:
    last = earlier.lines[-1]
    if _is_aside(block, body) and not ends_sentence(block.text):
        return False
    if block.text[:1].islower():
        return not (after_heading and ends_sentence(last.text))
    full = width(last) > 0.8 * min(width(earlier), body.width) and len(last.text) > 25
    return full and not after_heading and not ends_sentence(last.text)
