"""The title, the DOI, and what else stands before the running text."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import dropwhile

from kbcurate.readers.cleaning import as_doi
from kbcurate.readers.pdf.blocks import Block
from kbcurate.readers.pdf.body import Body
from kbcurate.readers.pdf.captions import is_caption, names_section
from kbcurate.readers.pdf.hyphens import Joiner
from kbcurate.readers.pdf.page import Line, overlap
from kbcurate.readers.pdf.small_print import is_reference

MAX_TITLE_LENGTH = 400
_JOURNAL = re.compile(r"\bjournal\b|www\.|https?:|author manuscript|public access", re.I)
_KIND_OF_PAPER = re.compile(
    r"(?:(?:original|research|review|brief|short|case|regular|special|full|clinical|systematic"
    r"|open|access|accepted|manuscript|article|paper|report|communication|protocol|study"
    r"|investigation|contribution|letter)s?)+"
)
_MARKER = re.compile(r"(?:\^\S{1,5}| \[\d[\d,–-]*\]|[*†‡☆⋆ ]{1,5})$")
_DOI = re.compile(r"10\.\d{4,9}/ ?[^\s\"“”]{1,150}")
_ANOTHER_WORK = re.compile(
    r"\b(?:see |related|linked|compan|comment|correction to|erratum|reply|refers to|preprint"
    r"|data|deposit|repositor|supplement|original article can)",
    re.I,
)


def letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text.lower())


def find_title(blocks: Sequence[Block], body: Body, stated: str) -> list[Block]:
    """The blocks of the title: the largest phrase, unless the file's own title is another."""
    candidates = [
        title
        for title in _headlines(blocks, body)
        if len(text := " ".join(block.text for block in title)) <= MAX_TITLE_LENGTH
        and len(re.findall(r"[^\W\d]{2,}", text)) >= 2
        and not _KIND_OF_PAPER.fullmatch(letters(text))
        and not (is_caption(text) or _JOURNAL.search(text) or names_section(text))
    ]
    wanted = letters(stated)

    def merit(title: list[Block]) -> tuple[bool, float, bool]:
        text = " ".join(block.text for block in title)
        words, style = len(text.split()), title[0].style
        confirmed = len(wanted) > 25 and letters(text)[:25] == wanted[:25]
        # A journal's name is large but short.
        size = style.size * min(1, 0.15 + words / 6) * (1 if title[0].page == 1 else 0.8)
        return confirmed, size, style.bold

    return max(candidates, key=merit, default=[])


def _headlines(blocks: Sequence[Block], body: Body) -> list[list[Block]]:
    """Prominent blocks, with those that a change of font or a short line had parted."""
    headlines: list[list[Block]] = []
    for block in blocks:
        line = block.lines[0]
        if line.size < body.style.size or (body.has_size(line.size) and not block.style.bold):
            continue
        above = (h for h in headlines[-3:] if _runs_on(h[-1].lines[-1], line))
        if headline := next(above, None):
            headline.append(block)
        else:
            headlines.append([block])
    return headlines


def _runs_on(above: Line, line: Line) -> bool:
    alike = abs(above.size - line.size) < 0.3 and above.style.bold == line.style.bold
    step = (line.baseline - above.baseline) / line.size
    return alike and 0 <= step < 1.9 and overlap(above, line) > -2 * line.size


def is_above_title(block: Block, title: Sequence[Block], body: Body) -> bool:
    """A letter may start halfway down a page, under the end of another."""
    if not title or block.page != title[0].page or title[0].style.size < 1.3 * body.style.size:
        return False
    return block.lines[-1].bottom < title[0].lines[0].top and overlap(block, title[0]) > 0


def title_text(blocks: Sequence[Block], joiner: Joiner) -> str:
    lines = (line.text for block in blocks for line in block.lines)
    proper = dropwhile(lambda text: _KIND_OF_PAPER.fullmatch(letters(text)), lines)
    return _MARKER.sub("", joiner.join(proper))


def find_doi(
    blocks: Sequence[Block], running: Sequence[Line], stated: str, title: str, title_page: int
) -> str | None:
    """The paper's own DOI. Where it cannot be told from a cited one, there is none."""
    votes: Counter[str] = Counter()
    for text in (stated, *{line.text for line in running}):
        votes.update(dict.fromkeys(_dois([text]), 3))
    own = letters(title)[:40]
    for block in blocks:
        if "10." not in block.text:
            continue
        cites_itself = bool(own) and own in letters(block.text)
        for doi in _dois([line.text for line in block.lines]):
            context = block.text[: block.text.lower().find(doi[:7])][-90:]
            if _ANOTHER_WORK.search(context) and not cites_itself:
                continue
            if cites_itself and (block.page <= title_page or "cit" in block.text.lower()):
                votes[doi] += 2
            elif block.page <= title_page and not _cites_others(block):
                votes[doi] += 1
    # A DOI that a line break cut short, or that a figure's number extends, backs the right one.
    ranked = sorted(votes, key=lambda doi: (-votes[doi], -len(doi)))
    rivals = [d for d in ranked[1:] if votes[d] == votes[ranked[0]] and d not in ranked[0]]
    return ranked[0] if ranked and not rivals else None


def _cites_others(block: Block) -> bool:
    numbered = re.match(r"\[?\d{1,3}[.\]]", block.text) and is_reference(block.text)
    return bool(numbered) or (len(block.lines) > 2 and "et al" in block.text)


def _dois(lines: Sequence[str]) -> Iterator[str]:
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        rest = following.partition(" ")[0]
        broken = line.endswith(("/", "-", ".", "_")) and re.match(r"[a-zA-Z./-]*\d", rest)
        for match in _DOI.finditer(line + rest if broken else line):
            text = match[0].replace(" ", "").replace("–", "-").rstrip(".,;]")
            if text.count(")") > text.count("("):
                text = text.rpartition(")")[0]
            if (doi := as_doi(text)) and re.search(r"/.*\d", doi):
                yield doi
