"""Finds a table's columns from the white space between its phrases."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from operator import attrgetter

from kbcurate.readers.pdf.lines import make_line
from kbcurate.readers.pdf.page import Line, Span, Wall, Word, centre, overlap, span_of, width

Row = list[Line]

PHRASE_GAP = 0.63  # In font sizes: just over a typewriter's space.
NUMBER_GAP = 0.4
MAX_CROSSING = 0.34  # The share of a column's phrases that may reach into the next.
_COMPLETES = re.compile(r"[(\[±–/-]|to\b")


def split_into_phrases(lines: Sequence[Line], walls: Sequence[Wall] = ()) -> Row:
    phrases: Row = []
    for line in lines:
        words = line.words
        level = [
            w.x
            for w in walls
            if line.left < w.x < line.right and w.top < line.top + line.size / 2 < w.bottom
        ]
        cuts = [i for i, pair in enumerate(pairwise(words), 1) if _parted(*pair, line.size, level)]
        pieces = (words[a:b] for a, b in pairwise([0, *cuts, len(words)]))
        phrases += map(make_line, pieces) if cuts else [line]
    return phrases


def _parted(a: Word, b: Word, size: float, walls: list[float]) -> bool:
    if any(a.right - 1 < x < b.left + 1 for x in walls):
        return True
    gap = (b.left - a.right) / size
    return gap > PHRASE_GAP or (gap > NUMBER_GAP and a.text[-1].isdigit() and b.text[0].isdigit())


def find_columns(header: Sequence[Row], body: Sequence[Row]) -> list[Span]:
    rows = [row for row in body if len(row) > 1] or [*header, *body]
    phrases = [phrase for row in rows for phrase in row]
    cuts = list(_valleys(phrases))
    members: list[list[Line]] = [[] for _ in range(len(cuts) + 1)]
    for phrase in phrases:
        if (column := bisect(cuts, phrase.left)) == bisect(cuts, phrase.right):
            members[column].append(phrase)
    columns: list[list[Line]] = []
    for member in filter(None, members):
        if columns and _are_one(columns[-1], member, header):
            columns[-1] += member
        else:
            columns.append(member)
    spans = [span_of(column) for column in columns or [phrases]]
    # Labels that are centred beside their rows may each have a line to itself.
    outer = [row[0] for row in body if len(row) == 1 and row[0].left < spans[0].left - row[0].size]
    if outer and span_of(outer).right < spans[0].left:
        spans.insert(0, span_of(outer))
    return spans


def _valleys(phrases: Sequence[Line]) -> Iterator[float]:
    """The places that few phrases cover, compared with those on both sides."""
    changes: Counter[float] = Counter(phrase.left for phrase in phrases)
    changes.subtract(phrase.right for phrase in phrases)
    count = peak = valley = 0
    place = 0.0
    for x, following in pairwise(sorted(changes)):
        count += changes[x]
        if peak and count > valley <= MAX_CROSSING * min(peak, count):
            yield place
            peak = valley = count
        elif count >= peak:
            peak = valley = count
        elif count < valley:
            valley, place = count, (x + following) / 2


def _are_one(first: list[Line], second: list[Line], header: Sequence[Row]) -> bool:
    """Whether two stacks of phrases are one column that its alignment has pulled apart."""
    spans = [span_of(first), span_of(second)]
    own = [
        [x for row in header for x in row if overlap(x, span) > 0 >= overlap(x, other)]
        for span, other in (spans, spans[::-1])
    ]
    if all(own):
        return False
    if sum(bool(_COMPLETES.match(phrase.text)) for phrase in second) > 0.7 * len(second):
        return True
    taken = {y for phrase in first for y in range(round(phrase.top), round(phrase.baseline))}
    shared = any(not taken.isdisjoint((round(x.top + 1), round(x.baseline - 1))) for x in second)
    touching = spans[1].left - spans[0].right < first[0].size and len(second) < len(first) / 3
    return not shared or touching


def columns_under(phrase: Line, columns: Sequence[Span]) -> range:
    """The columns that a phrase reaches well into, else the nearest one."""
    first = bisect(columns, phrase.left, key=attrgetter("right"))
    stop = bisect(columns, phrase.right, key=attrgetter("left"))
    reached = [
        index
        for index in range(first, stop)
        if overlap(phrase, columns[index]) > 0.25 * min(width(phrase), width(columns[index]))
    ]
    if not reached:
        reached = [max(range(len(columns)), key=lambda index: overlap(phrase, columns[index]))]
    return range(reached[0], reached[-1] + 1)


def split_at_columns(phrase: Line, columns: Sequence[Span]) -> list[Line]:
    """Part the values of columns that are set no further apart than words."""
    reached = columns_under(phrase, columns)
    if len(reached) == 1:
        return [phrase]
    cuts = [(columns[index].right + columns[index + 1].left) / 2 for index in reached[:-1]]
    groups: dict[int, list[Word]] = {}
    for word in phrase.words:
        groups.setdefault(bisect(cuts, centre(word)), []).append(word)
    parts = [make_line(words) for words in groups.values()]
    apart = all(b.left - a.right > 0.2 * phrase.size for a, b in pairwise(parts))
    values = all(re.fullmatch(r"[<>−–-]?[\d.][^a-z]*", part.text) for part in parts[1:])
    inside = all(len(columns_under(part, columns)) == 1 for part in parts)
    return parts if apart and values and inside else [phrase]
