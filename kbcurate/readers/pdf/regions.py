"""Finds which lines of a page are a table's caption, cells and footnotes."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from kbcurate.readers.pdf.body import Body
from kbcurate.readers.pdf.captions import CONTINUED, is_caption, table_label
from kbcurate.readers.pdf.columns import Row, split_into_phrases
from kbcurate.readers.pdf.lines import rows_of
from kbcurate.readers.pdf.page import Line, Page, Rule, Span, centre, overlap, span_of, width
from kbcurate.readers.pdf.rows import is_value
from kbcurate.readers.pdf.rules import between, cross

# In font sizes.
MAX_GAP_UNDER_CAPTION = 6
MAX_GAP_BETWEEN_ROWS = 5
MAX_GAP_ABOVE_NOTE = 3

MAX_ROWS_TO_MEASURE = 8
_NOTE = re.compile(
    r"\^|[*†‡§¶#]|(?:Notes?|NOTES?|Abbreviations?|Sources?|Legend|Key)\b ?[.:—]|https?:|doi:"
    r"|(?:Data|Values|Results|Numbers) (?:are|were)\b|\(?(?i:continue[ds])"
)
_EVERYWHERE = Span(float("-inf"), float("inf"))


@dataclass
class Region:
    caption: list[Line]
    extent: Span
    rows: list[list[Line]] = field(default_factory=list)
    notes: list[Line] = field(default_factory=list)

    @property
    def lines(self) -> list[Line]:
        return [*self.caption, *(line for row in self.rows for line in row), *self.notes]


def caption_starts(page: Page, body: Body) -> list[Line]:
    labelled = (line for line in page.lines if table_label(line.text))
    starts = [line for line in labelled if not _is_in_paragraph(line, page, body)]
    return sorted(starts, key=lambda line: line.baseline)


def _is_in_paragraph(line: Line, page: Page, body: Body) -> bool:
    return line.style == body.style and any(
        overlap(above, line) > 0
        and body.is_next_line(above, line)
        and body.is_prose(above)
        and not above.text.endswith(".")
        for above in page.lines
    )


def find_region(start: Line, page: Page, body: Body) -> Region:
    """The table under a caption, else beside or above it. It has no rows if it is a picture."""
    caption = _caption(start, page, body)
    extent = _extent(caption, page, body)
    region = _below(Region(caption, extent), caption[-1].bottom, page, body)
    if not region.rows and (rule := _rule_beside(caption, page)):
        region = _below(Region(caption, Span(rule.left, rule.right)), rule.y, page, body)
    return region if region.rows else _above(Region(caption, extent), page, body)


def find_continuation(extent: Span, page: Page, body: Body) -> Region:
    """The rest of a table, at the top of the next page with no caption."""
    top = min((line.top for line in page.lines), default=page.top)
    beside = [line for line in page.lines if line.top < top + 3 * body.style.size]
    return _below(Region([], _free_span(extent, beside, body)), top, page, body)


def _caption(start: Line, page: Page, body: Body) -> list[Line]:
    caption = [start]
    label = table_label(start.text)
    bare = label is not None and len(start.text) - label.end() < 3
    if bare:
        row = next(row for row in rows_of(page.lines) if start in row)
        title = [
            x for x in row if 0 < x.left - start.right < 4 * start.size and x.size == start.size
        ]
        caption += title[:1]
        bare = not title
    reach = span_of(caption)
    if bare:
        reach = Span(reach.left, reach.right + 3 * start.size)
    under = (x for x in page.lines if x.top > start.baseline and overlap(x, reach) > 0)
    for row in rows_of(under):
        last, line = caption[-1], row[0]
        ruled = any(
            rule.drawn and overlap(rule, line) > 0 and abs(width(rule) - width(last)) > last.size
            for rule in between(page.rules, last, line)
        )
        if len(row) > 1 or ruled or is_caption(line.text) or _is_tabular(split_into_phrases(row)):
            break
        near = (
            line.baseline - last.baseline
            < (2.6 if bare else max(1.6, body.spacing + 0.1)) * last.size
        )
        aligned = line.left < caption[0].right or abs(centre(line) - centre(last)) < 2 * last.size
        alike = abs(line.size - last.size) < 0.4 and width(line) < width(reach) + 8 * last.size
        if not (near and (bare or (aligned and alike))):
            break
        caption.append(line)
        bare, reach = False, span_of(caption)
    return caption


def _extent(caption: list[Line], page: Page, body: Body) -> Span:
    """The width of the table's top rule, else all the room that the text beside it leaves."""
    own, size = span_of(caption), caption[0].size
    top, bottom = caption[0].top, caption[-1].bottom
    beside = [x for x in page.lines if top - size < x.baseline < bottom + 7 * size]
    free = _free_span(own, beside, body)
    near = [rule for rule in page.rules if top < rule.y < bottom + MAX_GAP_UNDER_CAPTION * size]
    first = max((rule for rule in near if overlap(rule, own) > 0), key=width, default=None)
    if first is None or width(first) < 0.6 * width(own):
        return free
    return Span(min(first.left, own.left), max(first.right, own.right))


def _free_span(own: Span, beside: Sequence[Line], body: Body) -> Span:
    walls = [x for x in beside if overlap(x, own) < 0 and (body.is_prose(x) or is_caption(x.text))]
    return Span(
        max((x.right for x in walls if x.left < own.left), default=_EVERYWHERE.left),
        min((x.left for x in walls if x.left > own.left), default=_EVERYWHERE.right),
    )


def _rule_beside(caption: list[Line], page: Page) -> Rule | None:
    own, first = span_of(caption), caption[0]
    level = (rule for rule in page.rules if abs(rule.y - first.top) < 1.5 * first.size)
    beside = (rule for rule in level if -6 * first.size < overlap(rule, own) < 0)
    return max(beside, key=width, default=None)


def _below(region: Region, top: float, page: Page, body: Body) -> Region:
    lines = (x for x in page.lines if x.baseline > top and x not in region.caption)
    rows = rows_of(line for line in lines if overlap(line, region.extent) > 1)
    if not rows or rows[0][0].top - top > MAX_GAP_UNDER_CAPTION * rows[0][0].size:
        return region
    count = _count_rows(list(_candidates(rows, region.extent, page, body)))
    if count:
        region.rows = rows[:count]
        region.notes = list(_notes(rows[count - 1 :], body))
    return region


def _above(region: Region, page: Page, body: Body) -> Region:
    first = region.caption[0]
    lines = (x for x in page.lines if x.baseline < first.top and overlap(x, region.extent) > 1)
    rows: list[list[Line]] = []
    for row in reversed(rows_of(lines)):
        gap = (rows[0][0] if rows else first).baseline - row[0].baseline
        if gap > 4 * row[0].size or _is_foreign(row, region.extent, body):
            break
        rows.insert(0, row)
    while rows and len(rows[0]) == 1:
        del rows[0]
    if sum(len(row) > 1 for row in rows) > 2:
        region.rows = rows
    return region


class _Candidate(NamedTuple):
    """A row that may be the table's."""

    first: Line
    extent: Span
    tabular: bool
    rules: list[Rule]  # Those just under it.


def _candidates(rows: list[Row], extent: Span, page: Page, body: Body) -> Iterator[_Candidate]:
    for row, following in zip(rows, [*rows[1:], None], strict=True):
        if _is_foreign(row, extent, body):
            return
        first = row[0]
        reach = first.baseline + MAX_GAP_BETWEEN_ROWS * first.size
        end = min(reach, following[0].baseline - following[0].size / 2) if following else reach
        rules = [rule for rule in page.rules if first.bottom <= rule.y <= end]
        yield _Candidate(first, span_of(row), _is_tabular(split_into_phrases(row)), rules)
        if end == reach:
            return


def _count_rows(rows: list[_Candidate]) -> int:
    """How many of the rows below a caption are the table's: none, unless some have columns."""
    tabular = [index for index, row in enumerate(rows) if row.tabular]
    if not tabular:
        return 0
    printed = span_of(rows[index].extent for index in tabular[:MAX_ROWS_TO_MEASURE])
    ruled = [cross(row.rules, printed) for row in rows]
    later = range(tabular[0] + 2, len(rows))
    end = next((index for index in later if _is_after(index, rows, ruled, printed)), len(rows))
    count = max(index for index in tabular if index < end) + 1
    if any(ruled[count - 1 : end]):
        count = ruled.index(True, count - 1) + 1
    else:
        while count < end and _wraps(rows[count - 1].first, rows[count].first, printed):
            count += 1
    return count if count > 1 else 0


def _is_after(index: int, rows: list[_Candidate], ruled: list[bool], printed: Span) -> bool:
    """Whether a row is the first of the footnotes, or of something else below the table."""
    row, closed = rows[index], ruled[index - 1]
    adrift = closed and row.first.top - rows[index - 1].rules[-1].y > 1.8 * row.first.size
    if adrift and not any(ruled[index : index + 2]):
        return True
    if row.tabular or row.first.left > printed.left + 0.2 * width(printed):
        return False
    long = width(row.extent) > 0.5 * width(printed)
    last = (closed and not any(ruled[index:])) or not any(
        r.tabular for r in rows[index : index + 3]
    )
    return bool(_NOTE.match(row.first.text)) or (long and last)


def _is_foreign(row: Row, extent: Span, body: Body) -> bool:
    """Running text, a heading or another caption."""
    labels = len(row) > 2 or any(is_value(line.text) for line in row)
    return any(
        is_caption(line.text)
        or line.size > 1.25 * body.style.size
        or width(line) - overlap(line, extent) > 4 * line.size
        or (body.is_prose(line) and not labels and not _is_tabular(split_into_phrases([line])))
        for line in row
    )


def _is_tabular(phrases: Row) -> bool:
    if len(phrases) > 1 and len(phrases[0].text) < 3 and len(phrases[1].text) > 30:
        phrases = phrases[1:]  # A footnote's marker.
    return any(b.left - a.right > 0.9 * a.size for a, b in pairwise(phrases))


def _wraps(above: Line, line: Line, printed: Span) -> bool:
    near = line.baseline - above.baseline < 1.35 * line.size
    return near and line.size == above.size and width(line) < 0.4 * width(printed)


def _notes(rows: list[list[Line]], body: Body) -> Iterator[Line]:
    """`rows` start with the table's last."""
    size = max(line.size for line in rows[0])
    for index, (above, row) in enumerate(pairwise(rows)):
        line = max(row, key=width)
        marked = _NOTE.match(row[0].text) or CONTINUED.search(line.text[:20])
        step = (line.baseline - above[0].baseline) / line.size
        if step > (MAX_GAP_ABOVE_NOTE + 0.5 if index == 0 or marked else 2) or len(row) > 3:
            return
        if is_caption(row[0].text) or (index and line.size > max(x.size for x in above) + 0.4):
            return
        small = line.size < 0.96 * body.style.size and line.size <= size + 1
        limit = 1.4 if index or body.is_prose(line) else 2
        if not (small or marked or (len(row) == 1 and step < limit)):
            return
        yield from row
