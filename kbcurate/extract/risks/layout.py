"""How a table is laid out: what each column holds, and which labels govern each row."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from kbcurate.article import Cell, Table
from kbcurate.extract.risks.estimates import CONFIDENCE, OTHER_STATISTIC, find_measures

# What a header can announce, apart from a measure.
INTERVAL, LOWER, UPPER, P, COUNT, RISK = "interval", "lower", "upper", "p", "count", "risk"

_P_HEADER = re.compile(
    r"^\W?(?:P|p)(?:[\s\^*†‡§_(-]|$|[A-Z]{2}|value|val\b|het|trend|comb|meta|adj|int)|\b[PpQq][- ]?[Vv]al|\b[Pp]\W{0,2}$"
)
_BOUND_HEADER = re.compile(
    r"\b(?:(?P<lower>lower|low$|L ?95|L\.?C[IL]|LL\b|CI[-_ ]?L)|(?P<upper>upper|high$|U ?95|U\.?C[IL]|UL\b|CI[-_ ]?U))",
    re.IGNORECASE,
)
_INTERVAL_HEADER = re.compile(CONFIDENCE)
_COUNT_HEADER = re.compile(
    r"^(?:[Nn]o?\b(?![- ][a-z]{4})|Number|Total$|#)|^(?i:obs|exp(?:ected|\b)|events|at risk)"
)
_OTHER_HEADER = re.compile(
    r"\b(?:[A-Z]AF|SE|s\.e|SD|[rRI]\^?2|χ|(?i:freq|power|person[- ]?y|per 1[0, ]{1,7}|rates?\b|"
    r"position|weight|attributable|range\b|alleles?$|log\b|ln\b|survival$))"
)
_RISK_HEADER = re.compile(r"(?i:\brisks?\b(?! (?:allele|factor|group|geno|varia|loc))|probabilit)")
_VALUE = re.compile(r"[\s(\[<>≤≥~∼=+−–-]{0,3}\.?\d")
_BLANK = re.compile(
    r"[\W_]{0,3}(?:(?i:n\.?/?[ade]\.?|n\.?[scr]\.?|ref\w{0,6}\.?|inf))?[\W_]{0,3}(?:\^\w)?"
)
_LABEL_LIKE = re.compile(r"\d(?:[pq]\d|\s?(?:del|ins|dup|[ACGT]\s?[>/→]|years?|yr?s?\b))")
_DECIMAL = re.compile(r"\d[.·,]\d")
_MOST_HEADER_ROWS = 5


@dataclass(frozen=True, slots=True)
class Row:
    index: int
    headers: list[list[str]]  # For each column, outermost first.
    labels: dict[int, str]  # By column; a blank one is carried down from the rows above.
    group: str = ""  # The text of a row that has no values and heads those below it.
    indented: bool = False


def is_value(text: str) -> bool:
    return bool(_VALUE.match(text)) and not _LABEL_LIKE.search(text, 0, 16)


@lru_cache(maxsize=512)
def role_of(header: str) -> str:
    """The measure that a header or row label announces, another of the roles above, or ""."""
    measures = [measure.name for measure in find_measures(header)]
    ratios = [name for name in measures if name != OTHER_STATISTIC]
    if _P_HEADER.search(header) and not (ratios and measures[0] in header[:12]):
        return P
    if (bound := _BOUND_HEADER.search(header)) and (
        len(header) < 13 or re.search(r"95|CI|limit|bound", header)
    ):
        return str(bound.lastgroup)
    if ratios and not re.search(r"\b(?:log|ln|SE)\b", header):
        return ratios[0]
    if measures or _OTHER_HEADER.search(header):
        return OTHER_STATISTIC
    if _COUNT_HEADER.search(header):
        return COUNT
    if _RISK_HEADER.search(header):
        return RISK
    return INTERVAL if _INTERVAL_HEADER.match(header.lstrip("([ ")) else ""


def read_rows(table: Table) -> Iterator[Row]:
    """The rows below the header. A row of headers further down replaces the innermost ones."""
    grid = table.grid
    height = _header_height(table)
    headers = _header_paths(grid[:height], len(grid[0]) if grid else 0)
    outer = [path[:-1] for path in headers]
    carried: dict[int, str] = {}
    for index, cells in enumerate(grid[height:], start=height):
        own = _own_cells(cells, index)
        texts = [cell.text for cell in own]
        if not texts:
            continue
        if _is_header(texts):
            inner = _header_paths([cells], len(cells))
            headers = [a + b for a, b in zip(outer, inner, strict=True)]
            continue
        if _heads_group(own):
            carried = {}
            yield Row(index, headers, {}, " ".join(texts), own[0].indented)
            continue
        labels = _labels(cells, carried)
        carried = labels
        yield Row(index, headers, labels, indented=own[0].indented)


def _own_cells(cells: list[Cell | None], row: int) -> list[Cell]:
    return [
        c for column, c in enumerate(cells) if c and c.text and (c.row, c.column) == (row, column)
    ]


def _header_height(table: Table) -> int:
    """Files often mark only the first of several header rows as such."""
    height = table.header_rows
    while height < min(len(table.grid), _MOST_HEADER_ROWS):
        texts = [cell.text for cell in _own_cells(table.grid[height], height)]
        if len(texts) == 1 or any(is_value(text) and not role_of(text) for text in texts):
            break
        if any(map(_DECIMAL.search, texts)) or (
            texts and not any(map(role_of, texts)) and table.rows[height][0]
        ):
            break
        height += 1
    return height


def _is_header(texts: list[str]) -> bool:
    roles = list(map(role_of, texts))
    values = any(is_value(text) and not role for text, role in zip(texts, roles, strict=True))
    return not values and sum(map(bool, roles)) > 1 and not any(map(_DECIMAL.search, texts))


def _heads_group(own: list[Cell]) -> bool:
    """A label, with at most its p-value or a few words beside it."""
    first = own[0]
    if len(own) == 1:
        return not is_value(first.text) or (first.column == 0 and not _DECIMAL.search(first.text))
    return first.column == 0 and not any(
        _VALUE.match(c.text) or _DECIMAL.search(c.text) or _BLANK.fullmatch(c.text) for c in own[1:]
    )


def _header_paths(rows: list[list[Cell | None]], width: int) -> list[list[str]]:
    paths: list[list[str]] = [[] for _ in range(width)]
    for depth, cells in enumerate(rows):
        # Many files leave a wide header in its first column, with blanks beside it.
        wide = ""
        for column, cell in enumerate(cells):
            below = any(c and c.text for c in (row[column] for row in rows[depth + 1 :]))
            if cell and cell.text:
                wide = (
                    cell.text if below and column and cell.column_span == cell.row_span == 1 else ""
                )
                text = cell.text
            else:
                text = wide if below else ""
            if text and text not in paths[column]:
                paths[column].append(text)
    return paths


def _labels(cells: list[Cell | None], above: dict[int, str]) -> dict[int, str]:
    labels: dict[int, str] = {}
    renamed = False  # A new label ends the ones that were carried down to its right.
    for column, cell in enumerate(cells):
        if not (cell and cell.text):
            if column in above and not renamed:
                labels[column] = above[column]
        elif cell.column == column and (
            column == 0 or not is_value(cell.text) or _is_whole(cell.text)
        ):
            if not _BLANK.fullmatch(cell.text):
                labels[column] = cell.text
                renamed = renamed or cell.text != above.get(column)
    return labels


def _is_whole(text: str) -> bool:
    """An age or a count can label a row too."""
    return not _DECIMAL.search(text) and "(" not in text
