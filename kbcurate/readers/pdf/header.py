"""Finds where a table's header ends, and which columns each of its cells spans."""

import re
from collections.abc import Sequence
from itertools import pairwise

from kbcurate.readers.pdf.columns import Row, columns_under
from kbcurate.readers.pdf.page import (
    Extent,
    Line,
    Rule,
    Span,
    Wall,
    centre,
    overlap,
    span_of,
    width,
)
from kbcurate.readers.pdf.rows import Box, Boxes, is_value
from kbcurate.readers.pdf.rules import between, cross

MAX_HEADER_LINES = 10
MAX_REACH = 12  # Columns that a header with no rule under it may span on each side.
MAX_LINE_SPACING = 1.4  # Within a cell, in font sizes.
_CONTINUES = re.compile(r"\(|[a-z]{2}")


def count_header_lines(rows: Sequence[Row], rules: Sequence[Rule]) -> int:
    extent = span_of(phrase for row in rows for phrase in row)
    stub = min((row[1].left for row in rows if len(row) > 1), default=extent.right)
    top = rows[: MAX_HEADER_LINES + 1]
    data = [_is_data(row) for row in top]
    labelled = [min(centre(row[0]), row[0].left + 3 * row[0].size) < stub for row in top]
    closing = [
        index
        for index, (above, below) in enumerate(pairwise(top), 1)
        if cross(between(rules, above[0], below[0]), extent)
    ]
    if closing and sum(data[: closing[0]]) < 2:
        count = _last_rule_of_header(top, closing, labelled)
    else:
        starts = (i for i in range(1, len(top)) if labelled[i] and (data[i] or _is_group(top, i)))
        count = next(starts, 1) if any(data) else 1
    only_title = all(len(row) == 1 for row in top[:count])
    if only_title and count < len(top) - 1 and len(top[count]) > 1 and not data[count]:
        count += count_header_lines(rows[count:], rules)
    while count < len(top) - 1 and not (labelled[count] or data[count]) and len(top[count]) > 1:
        count += 1
    return count


def _last_rule_of_header(rows: Sequence[Row], closing: list[int], labelled: list[bool]) -> int:
    """A boxed header has rules within it, above rows that divide it or have no label."""
    for start, end in pairwise(closing):
        widest = max(map(len, rows[start:end]))
        divides = widest > max(map(len, rows[:start])) and any(map(_is_data, rows[end:]))
        has_label = any(labelled[start:end])
        stub_is_done = start > 1 and any(labelled[:start])
        joins = divides and not stub_is_done if has_label else widest > 1
        numbers_allowed = int(divides and not has_label)  # Such as ages, under "Risk by age".
        if not joins or sum(map(_is_data, rows[start:end])) > numbers_allowed:
            return start
    return closing[-1]


def _is_data(row: Row) -> bool:
    return len(row) > 1 and 2 * sum(is_value(phrase.text) for phrase in row[1:]) >= len(row) - 1


def _is_group(rows: Sequence[Row], index: int) -> bool:
    alone = len(rows[index]) == 1 and not _CONTINUES.match(rows[index][0].text)
    return alone and any(map(_is_data, rows[index + 1 : index + 3]))


def find_header(
    lines: Sequence[Row], columns: Sequence[Span], rules: Sequence[Rule], walls: Sequence[Wall]
) -> list[Boxes]:
    """The header's cells, level by level."""
    placed = [_place(row, columns) for row in lines]
    for index in reversed(range(len(lines) - 1)):
        lower = [box for row in placed[index + 1 :] for box in row]
        for box in placed[index]:
            others = {c for other in placed[index] if other is not box for c in other.columns}
            wider = _walled(box.lines[0], columns, walls)
            wider = wider or _underlined(box, placed[index], lower, columns, rules)
            wider = wider or _grouped(box, others, lower, columns)
            if wider and others.isdisjoint(wider):
                box.columns = wider
    return _stack([box for row in placed for box in row], rules)


def _place(row: Row, columns: Sequence[Span]) -> list[Box]:
    reached = [columns_under(phrase, columns) for phrase in row]
    if len(row) == len(columns) and all(b.left - a.right > a.size for a, b in pairwise(row)):
        reached = [range(index, index + 1) for index in range(len(row))]
    boxes: list[Box] = []
    for phrase, under in zip(row, reached, strict=True):
        last = boxes[-1] if boxes else None
        if last is None or under.start >= last.columns.stop:
            boxes.append(Box([phrase], under))
        elif under.stop > last.columns.stop:
            boxes.append(Box([phrase], range(last.columns.stop, under.stop)))
        elif under.start > last.columns.start:
            last.columns = range(last.columns.start, under.start)
            boxes.append(Box([phrase], under))
        else:
            last.lines.append(phrase)
    return boxes


def _walled(line: Line, columns: Sequence[Span], walls: Sequence[Wall]) -> range | None:
    """The columns between the vertical lines on either side, in a table that is fully boxed."""
    level = [wall.x for wall in walls if wall.top < line.baseline - line.size / 3 < wall.bottom]
    if not level or len({round(wall.x / 3) for wall in walls}) < len(columns) - 1:
        return None
    left = max((x for x in level if x < centre(line)), default=columns[0].left)
    right = min((x for x in level if x > centre(line)), default=columns[-1].right)
    return _columns_within(Span(left, right), columns)


def _columns_within(extent: Extent, columns: Sequence[Span]) -> range | None:
    inside = [i for i, column in enumerate(columns) if extent.left < centre(column) < extent.right]
    return range(inside[0], inside[-1] + 1) if inside else None


def _underlined(
    box: Box, row: list[Box], lower: list[Box], columns: Sequence[Span], rules: Sequence[Rule]
) -> range | None:
    """The columns of the short rule that a phrase, or the rest of its cell, stands on."""
    line = box.lines[0]
    for rule in rules:
        if not (rule.drawn and line.bottom <= rule.y < lower[-1].y):
            continue
        if overlap(rule, line) < 0.8 * width(line):
            continue
        if sum(overlap(rule, other.lines[0]) > line.size for other in row) > 1:
            return None
        under = _columns_within(rule, columns)
        above = [b for b in lower if b.y < rule.y and overlap(rule, b.lines[0]) > 0]
        whole = under == range(len(columns)) or len({round(b.y) for b in above}) < len(above)
        return None if whole else under
    return None


def _grouped(box: Box, others: set[int], lower: list[Box], columns: Sequence[Span]) -> range | None:
    """The widest run of different subheadings that a phrase is centred over, or starts."""
    line = box.lines[0]
    labels = {column: b for b in reversed(lower) for column in b.columns}
    below = labels.get(box.columns.start)
    if below and len(below.columns) > 1 and set(box.columns) <= set(below.columns):
        others = others | (set(labels) - set(below.columns))
    names = [""] * len(columns)
    for b in lower:
        for column in b.columns:
            names[column] += b.lines[0].text
    free = {column for column in labels if column not in others}
    own = columns[box.columns.start]
    straddles = len(box.columns) > 1 or overlap(line, own) < 0.5 * min(width(line), width(own))
    runs = (
        range(start, stop)
        for start in _reach(box.columns.start, -1, free)
        for stop in (end + 1 for end in _reach(box.columns.stop - 1, 1, free))
    )
    step = (below.lines[0].baseline - line.baseline) / line.size if below else 0
    wraps = below is not None and not straddles and bool(_CONTINUES.match(below.lines[0].text))
    apart = step > MAX_LINE_SPACING

    def merit(run: range) -> tuple[bool, int, int]:
        group = names[run.start : run.stop]
        extent = span_of(
            [*(columns[c] for c in run), *(labels[c].lines[0] for c in run if c in labels)]
        )
        centred = abs(centre(extent) - centre(line)) < line.size + 0.08 * width(extent)
        aligned = centred or abs(extent.left - line.left) < line.size / 2
        repeats = sum(names[i : i + len(run)] == group for i in range(len(names))) - 1
        echoes = sum(names.count(name) > 1 for name in group) > 1
        likely = repeats > 0 or (aligned and straddles) or (centred and (echoes or apart))
        distinct = len(set(group)) == len(run) > 1
        # Beside another spanning header, a wide run may be centred by chance.
        reach = len(run) if repeats or not others else -len(run)
        return likely and distinct and not wraps, aligned + repeats, reach

    best = max(runs, key=merit, default=None)
    return best if best and merit(best)[0] else None


def _reach(start: int, step: int, free: set[int]) -> range:
    stop = start
    while stop in free and abs(stop - start) < MAX_REACH:
        stop += step
    return range(start, stop, step)


def _stack(boxes: list[Box], rules: Sequence[Rule]) -> list[Boxes]:
    """Join the lines of each cell, and put a cell one level below those above it."""
    levels: list[Boxes] = []
    lowest: dict[int, tuple[int, Box]] = {}  # By column.
    for box in boxes:
        above = [lowest[column] for column in box.columns if column in lowest]
        if above and (parent := above[0][1]).columns == box.columns:
            crossing = between(rules, parent.lines[-1], box.lines[0])
            if all(b is parent for _, b in above) and not cross(
                [rule for rule in crossing if rule.drawn], box.lines[0]
            ):
                parent.lines += box.lines
                continue
        level = max((level + 1 for level, _ in above), default=0)
        if level == len(levels):
            levels.append({})
        levels[level][box.columns.start] = box
        lowest |= dict.fromkeys(box.columns, (level, box))
    for level, box in lowest.values():
        if all(lowest[column][1] is box for column in box.columns):
            box.row_span = len(levels) - level
    return levels
