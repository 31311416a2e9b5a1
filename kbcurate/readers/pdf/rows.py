"""Joins the lines of a table's body into rows, so that a wrapped cell is one cell."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from kbcurate.readers.pdf.columns import Row, columns_under, split_at_columns
from kbcurate.readers.pdf.page import Line, Rule, Span, width
from kbcurate.readers.pdf.rules import between, cross

INTERLEAVED = 0.85  # In font sizes. Lines this close are in cells centred on each other.
TIGHTER = 0.9  # Lines within a row, as a share of the spacing between rows.
_VALUE = re.compile(
    r"[<>≤≥~=−–+-]? ?[.·]?\d(?:[^A-Za-z^]|to|[eEx]\b|[eE]\d)*(?:\^.*)?|[–—/-]|N[ASD]"
    r"|(?:1[.·0]* )?\(?[Rr]ef(?:eren(?:ce|t))?\.?\)?"
)
_UNFINISHED = re.compile(
    r"(?:\w ?[,;/±&(+×=]|[)%][,;/]|\w ?[–-]|\b(?:to|and|or|of|in|with|for|vs\.?))$"
)
_RUNS_ON = re.compile(r"[(\[±]|[a-z]+\b(?![.\d])|[a-z]+\.$")


@dataclass(eq=False)
class Box:
    """A cell in the making."""

    lines: list[Line]
    columns: range
    row_span: int = 1

    @property
    def y(self) -> float:
        return (self.lines[0].baseline + self.lines[-1].baseline) / 2


Boxes = dict[int, Box]  # By first column.


def is_value(text: str) -> bool:
    return _VALUE.fullmatch(text) is not None


def find_rows(lines: Sequence[Row], columns: Sequence[Span], rules: Sequence[Rule]) -> list[Boxes]:
    placed = [_place(row, columns) for row in lines]
    last = Span(columns[-1].left, columns[-1].right)
    ruled = [False, *(cross(between(rules, a[0], b[0]), last) for a, b in pairwise(lines))]
    spacing = _row_spacing(placed)
    rows: list[Boxes] = []
    for start, end in pairwise([0, *(i for i, has in enumerate(ruled) if has), len(lines)]):
        band = placed[start:end]
        boxed = sum(ruled) >= 2 and _is_one_row(band)
        rows.append(band[0])
        for index, boxes in enumerate(band[1:], start + 1):
            step = lines[index][0].baseline - lines[index - 1][0].baseline
            size = lines[index][0].size
            close = step < INTERLEAVED * size or step < min(TIGHTER * spacing, 1.45 * size)
            wraps = step < 1.6 * size and _wraps(rows[-1], boxes, columns)
            wraps |= step < 2.5 * size and _holds_intervals(rows[-1], boxes)
            if boxed or (not _clash(rows[-1], boxes) and (close or wraps)):
                _merge(rows[-1], boxes)
            else:
                rows.append(boxes)
    for column in range(len(columns)):
        rows = _span_centred_cells(rows, column)
    return rows


def _place(row: Row, columns: Sequence[Span]) -> Boxes:
    boxes: Boxes = {}
    for phrase in row:
        for part in split_at_columns(phrase, columns):
            reached = columns_under(part, columns)
            _merge(boxes, {reached.start: Box([part], reached)})
    return boxes


def _merge(row: Boxes, boxes: Boxes) -> None:
    for column, box in boxes.items():
        if column in row:
            row[column] = Box(row[column].lines + box.lines, row[column].columns)
        else:
            row[column] = box


def _is_unfinished(box: Box) -> bool:
    text = " ".join(line.text for line in box.lines[-3:])
    return text.count("(") > text.count(")") or _UNFINISHED.search(text[-8:]) is not None


def _clash(row: Boxes, boxes: Boxes) -> bool:
    """Whether both have a value in some column, so that they must be two rows."""
    labelled = 0 in row and 0 in boxes and not _RUNS_ON.match(boxes[0].lines[0].text)

    def counts(box: Box) -> bool:
        text = box.lines[0].text
        return is_value(text) or (labelled and text[0].isdigit())  # With its unit, perhaps.

    return any(
        counts(box) and counts(above) and not _is_unfinished(above)
        for column, box in boxes.items()
        if (above := row.get(column))
    )


def _is_one_row(band: Sequence[Boxes]) -> bool:
    row: Boxes = {}
    for boxes in band:
        if _clash(row, boxes) or _is_member(row, boxes):
            return False
        _merge(row, boxes)
    return True


def _is_member(row: Boxes, boxes: Boxes) -> bool:
    """Whether a line is the first of a group, indented under the group's heading."""
    if not (0 in row and 0 in boxes and len(boxes) > len(row)):
        return False
    label = boxes[0].lines[0]
    return label.left - row[0].lines[0].left > label.size / 2 and not _RUNS_ON.match(label.text)


def _row_spacing(placed: Sequence[Boxes]) -> float:
    """The usual step down to a line that surely starts a row."""
    steps = []
    seen: Boxes = {}
    for above, boxes in pairwise(placed):
        seen |= above
        if _clash(seen, boxes):
            steps.append(_baseline(boxes) - _baseline(above))
            seen = {}
    return median(steps) if steps else 0


def _baseline(boxes: Boxes) -> float:
    return next(iter(boxes.values())).lines[0].baseline


def _holds_intervals(row: Boxes, boxes: Boxes) -> bool:
    """Whether a line is the bracketed halves of the values above it."""
    pairs = [(row.get(column), box) for column, box in boxes.items() if column]
    return bool(pairs) and all(above and _completes(above, box.lines[0]) for above, box in pairs)


def _completes(above: Box, line: Line) -> bool:
    last = above.lines[-1].text
    if last.count("(") > last.count(")"):
        return True
    return line.text[0] in "([" and last[-1] not in ")]"


def _wraps(row: Boxes, boxes: Boxes, columns: Sequence[Span]) -> bool:
    """Whether the words alone show that a line carries on the row above."""
    if label := boxes.get(0):
        above = row.get(0)
        if not (above and (_is_unfinished(above) or _RUNS_ON.match(label.lines[0].text))):
            return False
        if len(row) == 1 < len(boxes):  # A group's heading is shorter than a label that wraps.
            return _is_full(above, label.lines[0], columns[0])
        if len(boxes) == 1 or any(_is_unfinished(row[c]) for c in boxes if c in row):
            return True
        return 2 * len(boxes) <= len(row) or label.lines[0].text[0] in "(["
    return all(
        column in row and _carries_on(row[column], box.lines[0], columns[column])
        for column, box in boxes.items()
    )


def _carries_on(above: Box, line: Line, column: Span) -> bool:
    if _is_unfinished(above) or line.text[0] in "([×±":
        return True
    worded = not (is_value(line.text) or is_value(above.lines[0].text))
    return worded and _is_full(above, line, column)


def _is_full(above: Box, line: Line, column: Span) -> bool:
    """Whether the next line's first word would not have fitted on this one."""
    return width(above.lines[-1]) + width(line.words[0]) + 1.5 * line.size > width(column)


def _are_level(boxes: list[Box], middles: list[float]) -> bool:
    heights = {round(middle) + slack for middle in middles for slack in (-1, 0, 1)}
    return all(round(line.baseline) in heights for box in boxes for line in box.lines)


def _whole_cells(boxes: list[Box]) -> list[Box]:
    """Join the lines of a label that wraps beside several rows."""
    cells: list[Box] = []
    for box in boxes:
        line = box.lines[0]
        near = cells and line.baseline - cells[-1].lines[-1].baseline < 1.35 * line.size
        if near and (_RUNS_ON.match(line.text) or _is_unfinished(cells[-1])):
            cells[-1] = Box(cells[-1].lines + box.lines, box.columns)
        else:
            cells.append(Box(box.lines, box.columns))
    return cells


def _group_starts(boxes: list[Box], middles: list[float]) -> list[int]:
    """The bounds of the runs of rows that the boxes are centred on, as far as they are."""
    starts = [0]
    for box in boxes:
        if starts[-1] == len(middles):
            break
        mirrored = 2 * box.y - middles[starts[-1]]
        end = min(range(starts[-1], len(middles)), key=lambda row: abs(middles[row] - mirrored))
        if abs(middles[end] - mirrored) > 0.7 * box.lines[0].size:
            break
        starts.append(end + 1)
    return starts


def _span_centred_cells(rows: list[Boxes], column: int) -> list[Boxes]:
    """Move cells that are set halfway down their rows to the first of them, with a span.

    This is done only when it accounts for every row exactly.
    """
    boxes = _whole_cells([row[column] for row in rows if column in row])
    widest = max(map(len, rows))
    full = [row for row in rows if 2 * len(row) > widest]
    if not 0 < len(boxes) < len(full):
        return rows
    middles = [median(box.y for box in row.values()) for row in full]
    # A value that is level with a row may be that row's alone.
    if any(is_value(box.lines[0].text) for box in boxes) and _are_level(boxes, middles):
        return rows
    starts = _group_starts(boxes, middles)
    if (len(starts), starts[-1]) != (len(boxes) + 1, len(full)):
        return rows
    for row in rows:
        row.pop(column, None)
    for box, start in zip(boxes, starts[:-1], strict=True):
        full[start][column] = box
    rows = [row for row in rows if row]
    position = {id(row): index for index, row in enumerate(rows)}
    for box, (start, end) in zip(boxes, pairwise(starts), strict=True):
        box.row_span = position[id(full[end - 1])] - position[id(full[start])] + 1
    return rows
