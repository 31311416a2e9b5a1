"""Takes the captioned tables off the pages, and joins those that continue."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from kbcurate.article import Table
from kbcurate.readers.grids import RawCell, lay_out
from kbcurate.readers.pdf.body import Body
from kbcurate.readers.pdf.captions import CONTINUED, table_label
from kbcurate.readers.pdf.columns import find_columns, split_into_phrases
from kbcurate.readers.pdf.header import count_header_lines, find_header
from kbcurate.readers.pdf.hyphens import Joiner
from kbcurate.readers.pdf.page import Page, Rule, Span, overlap, span_of
from kbcurate.readers.pdf.regions import Region, caption_starts, find_continuation, find_region
from kbcurate.readers.pdf.rows import Box, Boxes, find_rows, is_value
from kbcurate.readers.pdf.rules import join_rules

INDENT = 0.4  # In font sizes.
_LINK_OR_POINTER = re.compile(rf"https?://\S+|doi:\S+|.{{0,12}}{CONTINUED.pattern}.{{0,20}}", re.I)


def take_tables(
    pages: Sequence[Page], body: Body, joiner: Joiner, read_rules: Callable[[Page], list[Rule]]
) -> list[Table]:
    tables: list[Table] = []
    unfinished: dict[int, tuple[int, Span]] = {}  # By direction: the page, and the table's extent.
    for page in pages:
        number, extent = unfinished.pop(page.turns, (0, None))
        extent = extent if number == page.number - 1 else None
        starts = caption_starts(page, body)
        if starts or extent:
            page.rules = join_rules(read_rules(page))
        for region in _regions(page, body, extent):
            page.remove(region.lines)
            _append(tables, _build(region, page, joiner))
            if _ends_page(region, page):
                unfinished[page.turns] = page.number, span_of(region.lines)
    return tables


def _regions(page: Page, body: Body, unfinished: Span | None) -> Iterator[Region]:
    if unfinished and (region := find_continuation(unfinished, page, body)).rows:
        yield region
    for start in caption_starts(page, body) if page.lines else ():
        if start in page.lines:
            region = find_region(start, page, body)
            if region.rows or _ends_page(region, page):
                yield region


def _ends_page(region: Region, page: Page) -> bool:
    if any(not _LINK_OR_POINTER.fullmatch(line.text) for line in region.notes):
        return False
    extent, bottom = span_of(region.lines), max(line.bottom for line in region.lines)
    return not any(line.top > bottom and overlap(line, extent) > 0 for line in page.lines)


def _build(region: Region, page: Page, joiner: Joiner) -> Table:
    caption = joiner.join(line.text for line in region.caption)
    if not region.rows:
        return Table((), caption=caption, page=page.number)
    lines = [split_into_phrases(row) for row in region.rows]
    extent = span_of(phrase for row in lines for phrase in row)
    top, bottom = lines[0][0].top, lines[-1][0].bottom
    rules = [rule for rule in page.rules if top < rule.y < bottom and overlap(rule, extent) > 0]
    headless = not caption or CONTINUED.search(caption)
    headless = headless and sum(is_value(x.text) for row in lines[:1] for x in row) > 0
    count = 0 if headless else count_header_lines(lines, rules)
    columns = find_columns(lines[:count], lines[count:])
    header = find_header(lines[:count], columns, rules)
    rows = find_rows(lines[count:], columns, rules)
    margin = _label_margin(rows)
    cells = [_cells(row, joiner, None) for row in header]
    cells += [_cells(row, joiner, margin) for row in rows]
    notes = (line.text for line in region.notes if not _LINK_OR_POINTER.fullmatch(line.text))
    table = lay_out(cells, len(header), caption, joiner.join(notes))
    return replace(table, header_rows=len(header), page=page.number)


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
    earlier = next((t for t in tables[:-3:-1] if _continues(t, table)), None)
    if earlier is None:
        tables.append(table)
    elif whole := _joined(earlier, table):
        tables[tables.index(earlier)] = whole
    else:
        tables.append(replace(table, caption=earlier.caption))


def _continues(earlier: Table, table: Table) -> bool:
    label, earlier_label = table_label(table.caption), table_label(earlier.caption)
    if not (label and earlier_label):
        return not table.caption
    same = label[0].lower() == earlier_label[0].lower()
    return same and (not earlier.cells or table.caption == earlier.caption or bool(CONTINUED.search(table.caption)))


def _joined(first: Table, rest: Table) -> Table | None:
    """Both parts as one table, if their columns agree."""
    if not (first.cells and rest.cells):
        return replace(rest, caption=first.caption) if rest.cells else first
    paths = [[table.header_path(c) for c in range(len(table.rows[0]))] for table in (first, rest)]
    if len(paths[0]) != len(paths[1]) or (rest.header_rows and paths[0] != paths[1]):
        return None
    shift = len(first.rows) - rest.header_rows
    cells = (c._replace(row=c.row + shift) for c in rest.cells if c.row >= rest.header_rows)
    footnotes = " ".join(dict.fromkeys((first.footnotes, rest.footnotes)))
    return replace(first, cells=(*first.cells, *cells), footnotes=footnotes)
