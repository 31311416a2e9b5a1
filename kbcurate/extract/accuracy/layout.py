"""Where a table keeps its rates, thresholds and counts.

A table that lists its measures down the side is read turned, so "row" and "column" are as seen
after turning. Headers are found by their words, since files often mark the wrong rows as such.
"""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import lru_cache

from kbcurate.article import Cell, Table
from kbcurate.extract.accuracy.measures import OTHER, RATES, SENSITIVITY, find_measures

Row = list[Cell | None]

BOTH = "both"  # A column such as "Sensitivity/specificity".
THRESHOLD = "threshold"
COUNTS = ("tp", "fp", "fn", "tn")
LONGEST_HEADER = 80

_ROLES = {
    # With a figure, as in "Cut-off 1.5", it is a label instead.
    THRESHOLD: r"(?i)\b(?:cut[- ‐]?(?:off|point)|threshold|criterion)s?(?! basis|\W{1,4}\d)",
    "tp": r"\bTPs?\b|(?i:\btrue[- ]?(?:pos|\+))",
    "fp": r"\bFPs?\b|(?i:\bfalse[- ]?(?:pos|\+))",
    "fn": r"\bFNs?\b|(?i:\bfalse[- ]?(?:neg|[-−–]))",
    "tn": r"\bTNs?\b|(?i:\btrue[- ]?(?:neg|[-−–]))",
    OTHER: r"(?i)^\W{0,2}(?:n|nos?|number|total|p|z|sd|scale|95)\b(?!-(?!v))|\bp[- ‐]?val|\bC\.?I\b"
    r"|confidence|\b(?:basis|difference)\b",
}
_SLASHED = re.compile(r"[/,;]\s?[Ss]|and")
_FUSED_MARKER = re.compile(r"(?<=icity|ivity)\B")
_DATA = re.compile(r"[(\[<>≥≤~\s]{0,3}[\d.]")
_WORD = re.compile(r"[^\W\d_]{3}|^\(?9\d ?% ?C")
_ALLOWED_IN_DATA = re.compile(r"\b(?:and|out|range|CrI|percent)\b|\^\w{1,5}")


def text_of(cell: Cell | None) -> str:
    return cell.text if cell else ""


def is_data(text: str) -> bool:
    """Whether a cell holds figures rather than a name, such as "95% CI" or "18F-FDG"."""
    return bool(_DATA.match(text)) and not _WORD.search(_ALLOWED_IN_DATA.sub("", text))


def is_heading(row: Row) -> bool:
    return bool(row[0]) and {cell for cell in row if cell and cell.text} == {row[0]}


@lru_cache(maxsize=1024)
def role_of(header: str) -> str | None:
    if not header or len(header) > LONGEST_HEADER or is_data(header):
        return None
    names = [measure.name for measure in find_measures(_FUSED_MARKER.sub(" ", header))]
    if names and names[0] in RATES:
        if not set(names) >= set(RATES):
            return names[0]
        return BOTH if names[0] == SENSITIVITY and _SLASHED.search(header) else OTHER
    if names and not re.match(_ROLES[THRESHOLD], header):
        return OTHER
    return next((role for role, sign in _ROLES.items() if re.search(sign, header)), None)


@dataclass
class Column:
    """The positions under one measure's header."""

    role: str
    places: list[int]


@dataclass
class Block:
    """A header row with the further headers above and below it, and the rows that it heads."""

    above: list[Row]
    header: Row
    below: list[Row]
    body: list[Row]
    turned: bool

    def __post_init__(self) -> None:
        self.columns = self._find_columns()

    def with_role(self, role: str) -> list[Column]:
        columns = [column for column in self.columns if column.role == role]
        # Beside a header that spells out "Sensitivity", SE is the standard error.
        spelled = [c for c in columns if not re.match(r"SE\b", text_of(self.header[c.places[0]]))]
        return spelled or columns

    def label_places(self) -> list[int]:
        first = min(column.places[0] for column in self.columns if column.role in (*RATES, BOTH))
        taken = {place for column in self.columns for place in column.places}
        return [place for place in range(first) if place not in taken and not self.heads(place)]

    def heads(self, place: int) -> bool:
        """Whether this was a row that held nothing but a heading, before the table was turned."""
        return self.turned and all(row[place] in (None, self.header[place]) for row in self.body)

    def _find_columns(self) -> list[Column]:
        columns: list[Column] = []
        heads_lines = False  # As a row "Sensitivity" does that has a row for each test under it.
        for place, cell in enumerate(self.header):
            last = columns[-1] if columns and columns[-1].places[-1] == place - 1 else None
            role = role_of(text_of(cell))
            if last and cell and cell is self.header[place - 1]:
                last.places.append(place)
            elif role:
                columns.append(Column(role, [place]))
                heads_lines = self.heads(place)
            elif last and last.role in RATES and (heads_lines or not text_of(cell)):
                last.places.append(place)
            else:
                roles = (role_of(text_of(row[place])) for row in (*self.below, *self.above))
                if inherited := next((found for found in roles if found not in (None, *RATES)), ""):
                    columns.append(Column(inherited, [place]))
        return columns


def find_blocks(table: Table, *wanted: Collection[str]) -> list[Block]:
    """The blocks whose header has all of one of the `wanted` sets of roles."""
    turned = [list(column) for column in zip(*table.grid, strict=True)]
    return list(_blocks(table.grid, False, wanted)) or list(_blocks(turned, True, wanted))


def _blocks(grid: list[Row], turned: bool, wanted: tuple[Collection[str], ...]) -> Iterator[Block]:
    """A table can repeat or change its header part of the way down."""
    starts = [i for i, row in enumerate(grid) if _is_header(row, i, turned, wanted)]
    for start, end in zip(starts, [*starts[1:], len(grid)], strict=False):
        header, rows = grid[start], grid[start + 1 : end]
        first = next(place for place, cell in enumerate(header) if role_of(text_of(cell)))
        has_data = (any(is_data(text_of(cell)) for cell in row[first:]) for row in rows)
        depth = next((index for index, found in enumerate(has_data) if found), len(rows))
        below = [row for row in rows[:depth] if not is_heading(row)]
        body = [*filter(is_heading, grid[start - 1 : start] + rows[:depth]), *rows[depth:]]
        yield Block(grid[:start] if start == starts[0] else [], header, below, body, turned)


def _is_header(row: Row, index: int, turned: bool, wanted: tuple[Collection[str], ...]) -> bool:
    roles = {cell: role_of(cell.text) for cell in row if cell and cell.text}
    own = {role for cell, role in roles.items() if (cell.column if turned else cell.row) == index}
    return len(roles) > 1 and any(
        set(roles.values()).issuperset(needed) and own.intersection(needed) for needed in wanted
    )
