"""Takes the captioned tables off the pages, and joins those that continue."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from kbcurate.article import Table
from kbcurate.readers.grids import RawCell, lay_out
from kbcurate.readers.pdf.body import Body
from kbcurate.readers.pdf.captions import CONTINUED, table_label
from kbcurate.readers.pdf.columns import Row, find_columns, split_into_phrases
from kbcurate.readers.pdf.header import count_header_lines, find_header
from kbcurate.readers.pdf.hyphens import Joiner
from kbcurate.readers.pdf.page import Line, Page, Rule, Span, Wall, overlap, span_of
from kbcurate.readers.pdf.regions import Region, caption_starts, find_continuation, find_region
from kbcurate.readers.pdf.rows import Box, Boxes, find_rows, is_value
from kbcurate.readers.pdf.rules import join_rules

INDENT = 0.4  # In font sizes.
SAME_MARGIN = 20  # In points.
_LINK_OR_POINTER = re.compile(rf"https?://\S+|doi:\S+|.{{0,12}}{CONTINUED.pattern}.{{0,20}}", re.I)


class _Part(NamedTuple):
    """As much of a table as is in one place."""

    table: Table
    columns: list[Span]
    extent: Span


def take_tables(
    pages: Sequence[Page],
    body: Body,
    joiner: Joiner,
    read_rules: Callable[[Page], tuple[list[Rule], list[Wall]]],
) -> list[Table]:
    tables: list[list[Table]] = []  # Each in its parts.
    cut_off: dict[tuple[int, int], _Part] = {}  # By the page and direction it would go on in.
    for page in pages:
        earlier = cut_off.get((page.number, page.turns))
        starts = caption_starts(page, body)
        if not (starts or earlier):
            continue
        pieces, page.walls = read_rules(page)
        page.rules = join_rules(pieces)
        for region in _regions(starts, earlier, page, body):
            part = _build(region, page, joiner, earlier)
            if not (region.caption or _may_continue(part, earlier)):
                continue
            page.remove(region.lines)
            page.tables.append(Rule(region.lines[0].baseline, *part.extent, drawn=False))
            _append(tables, part.table)
            if _ends_page(region, page):
                headless = earlier and not part.table.header_rows
                cut_off[page.number + 1, page.turns] = earlier if earlier and headless else part
    return list(map(_joined, tables))


def _regions(starts: list[Line], earlier: _Part | None, page: Page, body: Body) -> Iterator[Region]:
    """Lazily, since each is looked for among the lines that those before it leave."""
    if earlier and (region := find_continuation(earlier.extent, page, body)).rows:
        yield region
    for start in starts:
        if start in page.lines:
            region = find_region(start, page, body)
            if region.rows or _ends_page(region, page):
                yield region


def _may_continue(part: _Part, earlier: _Part | None) -> bool:
    """With no caption to say so, the columns must be as many as those of the earlier part."""
    return earlier is not None and len(earlier.columns) in (0, len(part.columns))


def _ends_page(region: Region, page: Page) -> bool:
    if any(not _LINK_OR_POINTER.fullmatch(line.text) for line in region.notes):
        return False
    extent, bottom = span_of(region.lines), max(line.bottom for line in region.lines)
    below = (line for line in page.lines if line.top > bottom and overlap(line, extent) > 0)
    return all(_LINK_OR_POINTER.fullmatch(line.text) for line in below)


def _build(region: Region, page: Page, joiner: Joiner, earlier: _Part | None) -> _Part:
    caption = joiner.join(line.text for line in region.caption)
    extent = span_of(region.lines)
    if not region.rows:
        return _Part(Table((), caption=caption, page=page.number), [], extent)
    top, bottom = region.rows[0][0].top, region.rows[-1][0].bottom
    rules = [rule for rule in page.rules if top < rule.y < bottom and overlap(rule, extent) > 0]
    walls = [
        w
        for w in page.walls
        if w.top < bottom and w.bottom > top and extent.left < w.x < extent.right
    ]
    lines = [split_into_phrases(row, walls) for row in region.rows]
    if earlier and _continues(earlier.table, caption) and _lacks_header(lines, earlier.table):
        count, columns = 0, find_columns([], lines)
        if (
            len(columns) < len(earlier.columns)
            and abs(extent.left - earlier.extent.left) < SAME_MARGIN
        ):
            columns = earlier.columns  # Some are empty on this page.
    else:
        count = count_header_lines(lines, rules)
        columns = find_columns(lines[:count], lines[count:])
    header = find_header(lines[:count], columns, rules, walls)
    rows = find_rows(lines[count:], columns, rules)
    margin = _label_margin(rows)
    cells = [_cells(row, joiner, None) for row in header]
    cells += [_cells(row, joiner, margin) for row in rows]
    notes = (line.text for line in region.notes if not _LINK_OR_POINTER.fullmatch(line.text))
    table = lay_out(cells, len(header), caption, joiner.join(notes))
    return _Part(replace(table, header_rows=len(header), page=page.number), columns, extent)


def _lacks_header(lines: Sequence[Row], earlier: Table) -> bool:
    """Whether a continuation opens with values, not with the same header or further columns'."""
    first = next((row for row in lines if len(row) > 1), lines[0])
    header = (cell.text for cell in earlier.cells if cell.row < earlier.header_rows)
    words = set(" ".join(header).split())
    repeated = sum(words.issuperset(phrase.text.split()) for phrase in first)
    valued = any(is_value(phrase.text) for phrase in first)
    worded = not any(is_value(cell.text) for cell in earlier.cells)
    return bool(earlier.cells) and 2 * repeated <= len(first) and (valued or worded)


def _label_margin(rows: Sequence[Boxes]) -> float | None:
    """Where labels start when not indented. Centred labels have no such place."""
    lefts = [row[0].lines[0].left for row in rows if 0 in row]
    ragged = len({round(left / 2) for left in lefts}) > max(3, len(lefts) / 3)
    return None if ragged else min(lefts, default=None)


def _cells(row: Boxes, joiner: Joiner, margin: float | None) -> list[RawCell]:
    starts = sorted(row)
    return [
        RawCell(
            joiner.join(line.text for line in row[start].lines),
            row[start].row_span,
            min(row[start].columns.stop, following) - start,
            start == 0 and _is_indented(row[start], margin),
            start,
        )
        for start, following in zip(
            starts, [*starts[1:], row[starts[-1]].columns.stop], strict=True
        )
    ]


def _is_indented(box: Box, margin: float | None) -> bool:
    first = box.lines[0]
    return margin is not None and first.left - margin > INDENT * first.size


def _append(tables: list[list[Table]], table: Table) -> None:
    """The table before the last may be the one that continues, where two share a page."""
    parts = next((p for p in tables[:-3:-1] if _continues(p[0], table.caption)), None)
    if parts is None:
        tables.append([table])
    elif not parts[0].cells:
        parts[0] = replace(table, caption=parts[0].caption)
    elif _same_columns(parts[0], table):
        parts.append(table)
    elif table.cells:
        tables.append([replace(table, caption=parts[0].caption)])


def _continues(earlier: Table, caption: str) -> bool:
    label, earlier_label = table_label(caption), table_label(earlier.caption)
    if not (label and earlier_label):
        return not caption
    repeats = not earlier.cells or earlier.caption.startswith(caption) or CONTINUED.search(caption)
    return label[0].lower() == earlier_label[0].lower() and bool(repeats)


def _same_columns(first: Table, rest: Table) -> bool:
    if not rest.cells or len(first.rows[0]) != len(rest.rows[0]):
        return False
    columns = range(len(first.rows[0]) if rest.header_rows else 0)
    return all(first.header_path(c)[-1:] == rest.header_path(c)[-1:] for c in columns)


def _joined(parts: list[Table]) -> Table:
    cells, height = list(parts[0].cells), len(parts[0].rows)
    for part in parts[1:]:
        shift = height - part.header_rows
        cells += (c._replace(row=c.row + shift) for c in part.cells if c.row >= part.header_rows)
        height = shift + len(part.rows)
    footnotes = " ".join(dict.fromkeys(part.footnotes for part in parts))
    return replace(parts[0], cells=tuple(cells), footnotes=footnotes)
