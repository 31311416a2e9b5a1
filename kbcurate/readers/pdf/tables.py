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
from kbcurate.readers.pdf.rows import Box, Boxes, find_rows
from kbcurate.readers.pdf.rules import join_rules

INDENT = 0.4  # In font sizes.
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
    tables: list[Table] = []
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
    return tables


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
    if earlier and _continues(earlier.table, caption) and _lacks_header(lines[0], earlier.table):
        count, columns = 0, find_columns([], lines)
        if len(columns) < len(earlier.columns) and abs(extent.left - earlier.extent.left) < 20:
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


def _lacks_header(first_row: Row, earlier: Table) -> bool:
    header = " ".join(cell.text for cell in earlier.cells if cell.row < earlier.header_rows)
    repeated = sum(phrase.text.rstrip("-") in header for phrase in first_row)
    return bool(earlier.cells) and 2 * repeated <= len(first_row)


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
        for start, following in zip(starts, [*starts[1:], 1 << 30], strict=True)
    ]


def _is_indented(box: Box, margin: float | None) -> bool:
    first = box.lines[0]
    return margin is not None and first.left - margin > INDENT * first.size


def _append(tables: list[Table], table: Table) -> None:
    earlier = next((t for t in tables[:-3:-1] if _continues(t, table.caption)), None)
    if earlier is None:
        tables.append(table)
    elif whole := _joined(earlier, table):
        tables[tables.index(earlier)] = whole
    else:
        tables.append(replace(table, caption=earlier.caption))


def _continues(earlier: Table, caption: str) -> bool:
    label, earlier_label = table_label(caption), table_label(earlier.caption)
    if not (label and earlier_label):
        return not caption
    repeats = not earlier.cells or earlier.caption.startswith(caption) or CONTINUED.search(caption)
    return label[0].lower() == earlier_label[0].lower() and bool(repeats)


def _joined(first: Table, rest: Table) -> Table | None:
    """Both parts as one table, if their columns agree."""
    if not (first.cells and rest.cells):
        return replace(rest, caption=first.caption) if rest.cells else first
    paths = [[table.header_path(c) for c in range(len(table.rows[0]))] for table in (first, rest)]
    names = [[path[-1:] for path in table] for table in paths]
    if names[0] != names[1] if rest.header_rows else len(paths[0]) != len(paths[1]):
        return None
    shift = len(first.rows) - rest.header_rows
    cells = (c._replace(row=c.row + shift) for c in rest.cells if c.row >= rest.header_rows)
    footnotes = " ".join(dict.fromkeys((first.footnotes, rest.footnotes)))
    return replace(first, cells=(*first.cells, *cells), footnotes=footnotes)
