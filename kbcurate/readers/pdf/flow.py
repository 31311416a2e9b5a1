"""Turns blocks into the abstract, headings, paragraphs and captions of an article."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import dropwhile

from kbcurate.article import Part
from kbcurate.readers.builder import ArticleBuilder
from kbcurate.readers.headings import is_references, part_named
from kbcurate.readers.pdf.blocks import Block, ends_sentence
from kbcurate.readers.pdf.body import Body
from kbcurate.readers.pdf.captions import heading_text, is_caption, names_section
from kbcurate.readers.pdf.hyphens import Joiner
from kbcurate.readers.pdf.outline import heading_levels, is_heading
from kbcurate.readers.pdf.page import width
from kbcurate.readers.pdf.small_print import (
    is_affiliation,
    is_notice,
    is_prose,
    is_reference,
    may_be_reference,
)

MIN_ABSTRACT_LENGTH = 200
MAX_ABSTRACT_LENGTH = 4500
MAX_ABSTRACT_GAP = 6  # In font sizes.
_ABSTRACT_LABEL = re.compile(r"(?:Abstract|ABSTRACT|Summary|SUMMARY)\b[ .:|—–-]*(?=[A-Z]|$)")
_RUN_IN_LABEL = re.compile(r"[A-Z][A-Za-z/& ]{2,30} ?:")
_KEYWORDS = re.compile(r"k ?e ?y ?w ?o ?r ?d", re.I)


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


def is_text(block: Block, body: Body) -> bool:
    """False for the labels of a figure, and other scraps that would upset the reading order."""
    text = block.text
    if body.has_size(block.style.size) and block.style.font == body.style.font:
        return True
    if is_caption(text) or is_heading(block, body):
        return True
    wordy = is_prose(text) or len(text) > 60 or text.endswith(".")
    return wordy and block.style.size > 0.6 * body.style.size


def add_text(builder: ArticleBuilder, blocks: Sequence[Block], body: Body, joiner: Joiner) -> None:
    """`blocks` are those after the title, in reading order."""
    passages = _stitch(blocks, body)
    abstract, passages = _split_abstract(passages, body)
    label = ""
    for passage in abstract:
        text = joiner.join(line.text for block in passage.blocks for line in block.lines)
        if match := _ABSTRACT_LABEL.match(heading_text(text)):
            text = heading_text(text)[match.end() :]
        if passage.kind is Kind.HEADING:
            label = text
        else:
            builder.abstract(text, label, passage.page)
    _add_sections(builder, passages, body, joiner)


def _stitch(blocks: Sequence[Block], body: Body) -> list[Passage]:
    """Join the blocks of a paragraph across columns, pages and whatever floats between them."""
    passages: list[Passage] = []
    latest: dict[int, Passage] = {}  # By font size.
    heading = -1
    for block in blocks:
        size = 0 if body.has_size(block.style.size) else round(2 * block.style.size)
        earlier = latest.get(size)
        if not (earlier and earlier.blocks[-1].page >= block.page - 3):
            earlier = None
        after_heading = earlier is not None and earlier not in passages[heading + 1 :]
        if is_caption(block.text):
            passages.append(Passage(Kind.CAPTION, [block]))
        elif passages and _extends_caption(passages[-1], block, body):
            passages[-1].blocks.append(block)
        elif is_heading(block, body):
            heading = len(passages)
            passages.append(Passage(Kind.HEADING, [block]))
        elif earlier and _runs_on(earlier.blocks[-1], block, body, after_heading):
            earlier.blocks.append(block)
        else:
            passages.append(Passage(Kind.TEXT, [block]))
            if not _is_aside(block, body):
                latest[size] = passages[-1]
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


def _split_abstract(passages: list[Passage], body: Body) -> tuple[list[Passage], list[Passage]]:
    """The abstract and what follows it. Authors and addresses before it are dropped."""
    front = [p for p in passages if p.page <= passages[0].page + 1]
    labelled = next((p for p in front if _ABSTRACT_LABEL.match(heading_text(p.text))), None)
    start = labelled or next((p for p in front if _opens_text(p)), None)
    if start is None:
        return [], passages
    rest = passages[passages.index(start) :]
    # The first column may begin the paper under a side bar, with the abstract to its right.
    early = list(dropwhile(lambda p: not _is_introduction(p), passages[: passages.index(start)]))
    if not labelled and start.kind is Kind.HEADING and not _is_structured(rest):
        return [], rest
    abstract = _take_abstract(rest, body)
    if not labelled and all(p.blocks[0].style == body.style for p in abstract):
        following = [p for p in rest if p not in abstract and p.kind is Kind.HEADING]
        if not (following and names_section(following[0].text)):
            return [], rest
    return abstract, [passage for passage in early + rest if passage not in abstract]


def _opens_text(passage: Passage) -> bool:
    text = passage.text
    if passage.kind is Kind.HEADING:
        return _is_introduction(passage)
    labelled = _RUN_IN_LABEL.match(text) and len(text) > MIN_ABSTRACT_LENGTH / 3
    long = len(text) > MIN_ABSTRACT_LENGTH or bool(labelled)
    return long and is_prose(text) and not is_notice(text[:MIN_ABSTRACT_LENGTH])


def _is_introduction(passage: Passage) -> bool:
    named = part_named(heading_text(passage.text))
    return passage.kind is Kind.HEADING and named is Part.INTRODUCTION


def _is_structured(passages: Sequence[Passage]) -> bool:
    """Whether the headings go from background to conclusion within the length of an abstract."""
    length = 0
    for passage in passages:
        if (length := length + len(passage.text)) > MAX_ABSTRACT_LENGTH:
            break
        if passage.kind is Kind.HEADING and passage.text.lower().startswith("conclusion"):
            return len(passages) > 3 * passages.index(passage)
    return False


def _take_abstract(passages: Sequence[Passage], body: Body) -> list[Passage]:
    structured = _is_structured(passages)
    taken: list[Passage] = []
    size = None
    for passage in passages:
        text = passage.text
        if size and (
            _KEYWORDS.match(text) or sum(len(p.text) for p in taken) > MAX_ABSTRACT_LENGTH
        ):
            break
        if size and passage.page == taken[-1].page and _gap(taken[-1], passage) > MAX_ABSTRACT_GAP:
            break
        if passage.kind is Kind.HEADING:
            if size and not structured and names_section(text):
                break
            if structured or not taken:
                taken.append(passage)
            structured &= not text.lower().startswith("conclusion")
        elif passage.kind is Kind.TEXT and is_prose(text) and not is_notice(text[:60]):
            size = size or passage.size
            if abs(passage.size - size) < 0.3:
                taken.append(passage)
            elif body.has_size(passage.size):
                break
    return taken


def _gap(above: Passage, below: Passage) -> float:
    last = above.blocks[-1].lines[-1]
    return (below.blocks[0].lines[0].baseline - last.baseline) / last.size


def _add_sections(
    builder: ArticleBuilder, passages: list[Passage], body: Body, joiner: Joiner
) -> None:
    first_page = passages[0].page if passages else 1
    passages = _without_references(passages, body)
    passages = [p for p in passages if not _is_small_print(p, body, first_page)]
    headings = [
        passage.blocks[0]
        for index, passage in enumerate(passages)
        if passage.kind is Kind.HEADING and _heads_text(passage, passages[index + 1 : index + 4])
    ]
    levels = heading_levels(headings)
    in_references = False
    for passage in passages:
        text = joiner.join(line.text for block in passage.blocks for line in block.lines)
        if passage.kind is Kind.CAPTION:
            builder.caption(text, passage.page)
        elif passage.kind is Kind.TEXT:
            builder.paragraph(text, passage.page)
        elif (level := levels.get(passage.blocks[0])) and (
            names_section(text) or not in_references
        ):
            builder.heading(heading_text(text), 1 if in_references else level)
            in_references = is_references(heading_text(text))


def _without_references(passages: list[Passage], body: Body) -> list[Passage]:
    """Closing sections often stand between the columns of the list, so its print is the guide."""
    for heading, *following in (passages[i : i + 4] for i in range(len(passages) - 1)):
        if heading.kind is Kind.HEADING and is_references(heading_text(heading.text)):
            size = max(following, key=lambda passage: len(passage.text)).size
            return [
                passage
                for passage in passages
                if passage.page < heading.page
                or passage.kind is not Kind.TEXT
                or passage.size != size
                or body.has_size(size)
                or not may_be_reference(passage.text)
            ]
    return passages


def _heads_text(heading: Passage, following: Sequence[Passage]) -> bool:
    """A bold label in a figure has no paragraph under it."""
    block = heading.blocks[0]
    for passage in following:
        if passage.kind is Kind.TEXT:
            below = passage.blocks[0].lines[0].baseline - block.lines[-1].baseline
            if passage.page == block.page and 0 < below < 8 * heading.size:
                return True
    return names_section(block.text)


def _is_small_print(passage: Passage, body: Body, first_page: int) -> bool:
    if passage.kind is not Kind.TEXT:
        return False
    text, in_body_size = passage.text, body.has_size(passage.size)
    if in_body_size and (passage.page > first_page or len(text) > 2 * MIN_ABSTRACT_LENGTH):
        return is_reference(text) or text.startswith(("©", "Copyright"))
    if passage.page <= first_page and passage.size < body.style.size and not in_body_size:
        return True
    return is_notice(text) or is_affiliation(text) or is_reference(text)
