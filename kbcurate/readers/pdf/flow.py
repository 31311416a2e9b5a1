"""Hands passages to the builder as sections, leaving out references and small print."""

from bisect import bisect
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby
from operator import itemgetter

from kbcurate.article import Part
from kbcurate.readers.builder import ArticleBuilder
from kbcurate.readers.headings import is_references
from kbcurate.readers.pdf.abstract import split_abstract, without_label
from kbcurate.readers.pdf.blocks import Block
from kbcurate.readers.pdf.body import Body
from kbcurate.readers.pdf.captions import heading_text, names_section
from kbcurate.readers.pdf.hyphens import Joiner
from kbcurate.readers.pdf.outline import heading_levels
from kbcurate.readers.pdf.passages import Kind, Passage, stitch
from kbcurate.readers.pdf.small_print import (
    is_affiliation,
    is_full_of_citations,
    is_notice,
    is_prose,
    is_reference,
)
from kbcurate.readers.sentences import split_sentences

SLACK = 4  # Characters that mended hyphens may have moved a sentence by.
MAX_NOTICE_LENGTH = 400


def add_text(builder: ArticleBuilder, blocks: Sequence[Block], body: Body, joiner: Joiner) -> None:
    """`blocks` are those after the title, in reading order."""
    abstract, passages = split_abstract(stitch(blocks, body), body)
    label = ""
    for passage in abstract:
        text = without_label(joiner.join(passage.lines))
        if passage.kind is Kind.HEADING:
            label = text
        else:
            builder.abstract(text, label, passage.page)
    passages = list(_without_false_headings(passages, body))
    passages = list(_without_small_print(_without_references(passages, body), body))
    _add_sections(builder, passages, joiner)


def _add_sections(builder: ArticleBuilder, passages: list[Passage], joiner: Joiner) -> None:
    levels = heading_levels([p.blocks[0] for p in passages if p.kind is Kind.HEADING])
    in_references = False
    for passage in passages:
        text = joiner.join(passage.lines)
        if passage.kind is Kind.CAPTION:
            builder.caption(text, passage.page)
        elif passage.kind is Kind.TEXT:
            for page, sentences in _by_page(passage, text, joiner):
                builder.paragraph(sentences, page)
        elif names_section(text) or not in_references:
            builder.heading(heading_text(text), 1 if in_references else levels[passage.blocks[0]])
            in_references = _heads_references(passage)


def _by_page(passage: Passage, text: str, joiner: Joiner) -> Iterator[tuple[int, str]]:
    """A paragraph's sentences, by the page that they start on."""
    if passage.blocks[-1].page == passage.page:
        yield passage.page, text
        return
    pages = [block.page for block in passage.blocks]
    lengths = (len(joiner.join(line.text for line in b.lines)) + 1 for b in passage.blocks)
    ends = list(accumulate(lengths))[:-1]
    sentences = split_sentences(text)
    starts = accumulate((len(sentence) + 1 for sentence in sentences), initial=SLACK)
    placed = zip((pages[bisect(ends, at)] for at in starts), sentences, strict=False)
    for page, group in groupby(placed, itemgetter(0)):
        yield page, " ".join(sentence for _, sentence in group)


def _heads_references(passage: Passage) -> bool:
    return passage.kind is Kind.HEADING and is_references(heading_text(passage.text))


def _without_false_headings(passages: list[Passage], body: Body) -> Iterator[Passage]:
    """One that heads no paragraph is a label in a figure, or else a line in an odd font."""
    for index, passage in enumerate(passages):
        if passage.kind is not Kind.HEADING or _heads_text(
            passage, passages[index + 1 : index + 4]
        ):
            yield passage
        elif body.has_size(passage.size) and is_prose(passage.text):
            yield Passage(Kind.TEXT, passage.blocks)


def _heads_text(passage: Passage, following: Sequence[Passage]) -> bool:
    if _heads_references(passage):
        return any(is_full_of_citations(p.text) for p in following)
    baseline = passage.blocks[0].lines[-1].baseline
    below = (p for p in following if p.kind is Kind.TEXT and p.page == passage.page)
    gaps = (p.blocks[0].lines[0].baseline - baseline for p in below)
    return names_section(passage.text) or any(0 < gap < 8 * passage.size for gap in gaps)


def _without_references(passages: list[Passage], body: Body) -> list[Passage]:
    """Closing sections often stand between the columns of the list, so its print is the guide."""
    start = next((i for i, p in enumerate(passages[:-1]) if _heads_references(p)), None)
    if start is None:
        return passages
    example = max(passages[start + 1 : start + 4], key=lambda passage: len(passage.text))

    def is_listed(passage: Passage) -> bool:
        alike = passage.kind is Kind.TEXT and passage.size == example.size
        cites = alike and (is_full_of_citations(passage.text) or not is_prose(passage.text))
        return cites and passage.page >= example.page

    return passages if body.has_size(example.size) else [p for p in passages if not is_listed(p)]


def _without_small_print(passages: list[Passage], body: Body) -> Iterator[Passage]:
    in_front = True
    for passage in passages:
        # Some journals set the methods as small as the footnotes of the first page.
        in_front &= passage.page <= passages[0].page and passage.part is not Part.METHODS
        if passage.kind is not Kind.TEXT or not _is_small_print(passage, body, in_front):
            yield passage


def _is_small_print(passage: Passage, body: Body, in_front: bool) -> bool:
    text = passage.text
    if is_reference(text) or text.startswith(("©", "Copyright")):
        return True
    if body.has_size(passage.size) and not in_front:
        return False
    if in_front and passage.size < body.style.size and not body.has_size(passage.size):
        return True
    short = len(text) < MAX_NOTICE_LENGTH
    return is_notice(text if short else text[:60]) or ((short or in_front) and is_affiliation(text))
