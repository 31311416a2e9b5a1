"""Finds the abstract, with or without its label, among the first passages."""

import re
from collections.abc import Sequence
from itertools import dropwhile, islice, takewhile

from kbcurate.article import Part
from kbcurate.readers.pdf.body import Body
from kbcurate.readers.pdf.captions import heading_text, names_section
from kbcurate.readers.pdf.outline import MAIN_PARTS
from kbcurate.readers.pdf.passages import Kind, Passage
from kbcurate.readers.pdf.small_print import (
    is_notice,
    is_prose,
)

MIN_LENGTH = 200
MAX_LENGTH = 4500
MAX_GAP = 6  # In font sizes.
FRONT_PAGES = 3  # A manuscript's authors may fill two.
_LABEL = re.compile(r"(?:Abstract|ABSTRACT|Summary|SUMMARY)\b[ .:|—–-]*(?=[A-Z]|$)")
_RUN_IN_LABEL = re.compile(r"[A-Z][A-Za-z/& ]{2,30} ?:")
_AIM = re.compile(r"(?:aim|objective|purpose|importance|context)s?:?", re.I)
_KEYWORDS = re.compile(r"k ?e ?y ?w ?o ?r ?d", re.I)


def without_label(text: str) -> str:
    label = _LABEL.match(heading_text(text))
    return heading_text(text)[label.end() :] if label else text


def split_abstract(passages: list[Passage], body: Body) -> tuple[list[Passage], list[Passage]]:
    """The abstract and the rest of the paper. Authors and addresses before it are dropped."""
    front = [p for p in passages if p.page < passages[0].page + FRONT_PAGES]
    early = takewhile(lambda p: p.part not in (Part.METHODS, Part.RESULTS), front)
    labelled = next((p for p in early if _LABEL.match(heading_text(p.text))), None)
    start = labelled or next((p for p in front if _opens_text(p)), None)
    if start is None:
        return [], passages
    before, rest = passages[: passages.index(start)], passages[passages.index(start) :]
    abstract = _take(rest, body)
    if not (labelled or _passes_for_abstract(abstract, rest, body)):
        return [], rest
    # The first column may begin the paper under a side bar, with the abstract to its right.
    begun = list(dropwhile(lambda p: not _begins_paper(p, body), before))
    return abstract, [passage for passage in begun + rest if passage not in abstract]


def _opens_text(passage: Passage) -> bool:
    text = passage.text
    if passage.kind is Kind.HEADING:
        return passage.part in MAIN_PARTS or _AIM.fullmatch(text) is not None
    long = len(text) > (MIN_LENGTH / 3 if _RUN_IN_LABEL.match(text) else MIN_LENGTH)
    return long and is_prose(text) and not is_notice(text[:MIN_LENGTH])


def _begins_paper(passage: Passage, body: Body) -> bool:
    running = passage.blocks[0].style == body.style and not is_notice(passage.text)
    return _opens_text(passage) and (running or passage.kind is Kind.HEADING)


def _passes_for_abstract(taken: list[Passage], passages: list[Passage], body: Body) -> bool:
    if passages[0].kind is Kind.HEADING:
        return _is_structured(passages)
    if any(passage.blocks[0].style != body.style for passage in taken):
        return True
    headings = (p for p in passages if p.kind is Kind.HEADING)
    return any(heading.part is Part.INTRODUCTION for heading in islice(headings, 2))


def _is_structured(passages: Sequence[Passage]) -> bool:
    """Whether the headings go from background to conclusion within the length of an abstract."""
    length = 0
    for passage in passages:
        if (length := length + len(passage.text)) > MAX_LENGTH:
            break
        if passage.kind is Kind.HEADING and passage.text.lower().startswith("conclusion"):
            return len(passages) > 3 * passages.index(passage)
    return False


def _take(passages: Sequence[Passage], body: Body) -> list[Passage]:
    """Passages in the print of the first, as far as the keywords or the first section."""
    structured = _is_structured(passages)
    taken: list[Passage] = []
    first: Passage | None = None
    for passage in passages:
        text, heading = passage.text, passage.kind is Kind.HEADING
        alike = first is None or _in_same_print(first, passage)
        if first and (
            _is_over(taken, passage) or ((alike or heading) and _is_far(taken[-1], passage))
        ):
            break
        if heading:
            if first and not structured and names_section(text):
                break
            if structured or not taken:
                taken.append(passage)
            structured &= not text.lower().startswith("conclusion")
        elif passage.kind is Kind.TEXT and is_prose(text) and not is_notice(text[:60]):
            if alike:
                taken.append(passage)
                first = first or passage
            elif body.has_size(passage.size):
                break
    return taken


def _in_same_print(a: Passage, b: Passage) -> bool:
    return abs(a.size - b.size) < 0.3 and a.blocks[0].style.bold == b.blocks[0].style.bold


def _is_over(taken: list[Passage], passage: Passage) -> bool:
    return bool(_KEYWORDS.match(passage.text)) or sum(len(p.text) for p in taken) > MAX_LENGTH


def _is_far(above: Passage, below: Passage) -> bool:
    last = above.blocks[-1].lines[-1]
    gap = below.blocks[0].lines[0].baseline - last.baseline
    return below.page == above.blocks[-1].page and gap > MAX_GAP * last.size
