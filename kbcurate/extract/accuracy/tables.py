"""Accuracy results in tables. One that lists the measures down its side is turned first."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from kbcurate.article import Article, Cell, Table
from kbcurate.extract.accuracy.figures import Figure, as_percentages, scan
from kbcurate.extract.accuracy.labels import RowLabels, is_data, tidy
from kbcurate.extract.accuracy.measures import OTHER, RATES, SENSITIVITY, SPECIFICITY, find_measures
from kbcurate.extract.accuracy.sources import table_cues
from kbcurate.extract.accuracy.statements import Statement
from kbcurate.findings import Evidence

Grid = list[list[Cell | None]]

BOTH = "both"  # A column such as "Sensitivity/specificity".
THRESHOLD = "threshold"
COUNTS = ("tp", "fp", "fn", "tn")
LONGEST_HEADER = 80

_RATE = re.compile(r"ensi[tb]|pecifi|\b(?:[Ss]ens?|S[enpENP]|SEN|SPE|TPR)|rue.positive")
_ROLES = {
    THRESHOLD: re.compile(
        r"(?i)\b(?:cut[- ‐]?(?:offs?|points?)|thresholds?|criterion)\b(?! basis)"
    ),
    "tp": re.compile(r"\bTPs?\b|(?i:\btrue[- ]?(?:pos|\+))"),
    "fp": re.compile(r"\bFPs?\b|(?i:\bfalse[- ]?(?:pos|\+))"),
    "fn": re.compile(r"\bFNs?\b|(?i:\bfalse[- ]?(?:neg|[-−–]))"),
    "tn": re.compile(r"\bTNs?\b|(?i:\btrue[- ]?(?:neg|[-−–]))"),
    OTHER: re.compile(
        r"(?i)^\W{0,2}(?:n|nos?|number|total|p|z|se|sd)\b|\bp[- ‐]?val|\bC\.?I\b|confidence|"
        r"\b(?:lower|upper|scale|basis|difference)\b"
    ),
}
_NOT_THE_RATE = re.compile(
    r"(?i)^\W{0,2}(?:(?:9\d ?% ?)?(?:C\.?I|confidence)|lower|upper|p\b|p-?val|diff|n$|no\.?$|number)"
)
_COUNT_FIRST = re.compile(r"(?i)\b(?:n|no\.?|number)\s?[(\[,]\s?%")


@dataclass
class _Column:
    """The positions under one measure's header."""

    role: str
    places: list[int] = field(default_factory=list)


class _Rate(NamedTuple):
    figure: Figure
    cell: Cell
    place: int


def table_statements(article: Article) -> Iterator[Statement]:
    for position, table in enumerate(article.tables):
        if any(_RATE.search(cell.text) for cell in table.cells):
            upright = list(_Reader(article, position, table.grid).statements())
            turned = [list(column) for column in zip(*table.grid, strict=True)]
            yield from upright or _Reader(article, position, turned, turned=True).statements()


def _text(cell: Cell | None) -> str:
    return cell.text if cell else ""


def _role(text: str) -> str | None:
    if not text or len(text) > LONGEST_HEADER or is_data(text):
        return None
    names = [measure.name for measure in find_measures(re.sub(r"(?<=icity|ivity)\B", " ", text))]
    if names and names[0] in RATES:
        if set(names) >= set(RATES):
            return BOTH if names[0] == SENSITIVITY and not re.search(r"\+|[Ss]um", text) else OTHER
        return names[0]
    role = next((role for role, sign in _ROLES.items() if sign.search(text)), None)
    is_rate = names and (role not in COUNTS or re.search(r"rate|%|fraction", text))
    return OTHER if is_rate and not _ROLES[THRESHOLD].match(text) else role


class _Reader:
    def __init__(self, article: Article, position: int, grid: Grid, turned: bool = False) -> None:
        self.article, self.position, self.grid, self.turned = article, position, grid, turned
        self.table: Table = article.tables[position]

    def statements(self) -> Iterator[Statement]:
        """A table can repeat or change its header part of the way down."""
        starts = [index for index, row in enumerate(self.grid) if self._names_rates(row)]
        for start, end in zip(starts, [*starts[1:], len(self.grid)], strict=False):
            first = next((i for i in range(start + 1, end) if self._holds_data(start, i)), end)
            above = start if start != starts[0] else 0
            below = [row for row in self.grid[start + 1 : first] if not RowLabels.is_heading(row)]
            headers = self.grid[above:start], self.grid[start], below
            yield from _Block(self, *headers, self.grid[start + 1 : end]).statements()

    def _names_rates(self, row: list[Cell | None]) -> bool:
        roles = {_role(cell.text) for cell in row if cell and _RATE.search(cell.text)}
        spans_all = len({cell for cell in row if cell}) == 1
        return (BOTH in roles and not spans_all) or roles >= set(RATES)

    def _holds_data(self, header: int, index: int) -> bool:
        first = next(
            p for p, c in enumerate(self.grid[header]) if _role(_text(c)) in (*RATES, BOTH)
        )
        return any(is_data(_text(cell)) for cell in self.grid[index][first:])


class _Block:
    """A header that names both rates, with the rows below it."""

    def __init__(
        self, reader: _Reader, above: Grid, header: list[Cell | None], below: Grid, body: Grid
    ) -> None:
        self.reader, self.above, self.header, self.below = reader, above, header, below
        self.body = [row for row in body if row not in below]
        self.columns = self._find_columns()

    def statements(self) -> Iterator[Statement]:
        both = self._with_role(BOTH)
        pairs = list(zip(self._with_role(SENSITIVITY), self._with_role(SPECIFICITY), strict=False))
        pairs = pairs or list(zip(both, both, strict=True))
        labels = RowLabels(self._label_places())
        last_cells = set()
        for row in self.body:
            labels.read(row)
            for group, (first, second) in enumerate(pairs):
                for rates in self._rate_pairs(row, first, second):
                    cells = (rates[0].cell, rates[1].cell)
                    percentages = as_percentages(rates[0].figure, rates[1].figure)
                    if percentages and cells not in last_cells:
                        last_cells.add(cells)
                        others = self._others(row, group, len(pairs))
                        yield self._statement(percentages, rates, labels, others, len(pairs) > 1)

    def _with_role(self, role: str) -> list[_Column]:
        return [column for column in self.columns if column.role == role]

    def _find_columns(self) -> list[_Column]:
        columns: list[_Column] = []
        heading = False  # Whether the last measure heads lines of its own, having no figures.
        for place, cell in enumerate(self.header):
            role = _role(_text(cell))
            filled = any(is_data(_text(row[place])) and row[place] is not cell for row in self.body)
            if role is None and not (columns and columns[-1].role in RATES):
                others = (_role(_text(row[place])) for row in (*self.below, *self.above))
                role = next((found for found in others if found and found not in RATES), None)
            spanned = place and cell is not None and cell is self.header[place - 1]
            if role and not spanned:
                columns.append(_Column(role, [place]))
                heading = not filled
            elif columns and columns[-1].places[-1] == place - 1:
                unnamed = not _text(cell) and columns[-1].role in RATES
                if spanned or unnamed or (heading and self.reader.turned):
                    columns[-1].places.append(place)
        return columns

    def _label_places(self) -> list[int]:
        first = min(c.places[0] for c in self.columns if c.role in (*RATES, BOTH))
        taken = {place for column in self.columns for place in column.places}
        return [place for place in range(first) if place not in taken]

    def _rate_pairs(
        self, row: list[Cell | None], first: _Column, second: _Column
    ) -> Iterator[tuple[_Rate, _Rate]]:
        if first is second:
            for place in first.places:
                if cell := row[place]:
                    figures = [f for f in scan(cell.text.replace("/", ";"))[0] if f.exact]
                    if len(figures) == 2:
                        yield _Rate(figures[0], cell, place), _Rate(figures[1], cell, place)
            return
        ones, others = self._rates(row, first), self._rates(row, second)
        if len(ones) == len(others):
            yield from zip(ones, others, strict=True)
            return
        by_offset = {rate.place - second.places[0]: rate for rate in others}
        for rate in ones:
            if partner := by_offset.get(rate.place - first.places[0]):
                yield rate, partner

    def _rates(self, row: list[Cell | None], column: _Column) -> list[_Rate]:
        cells = {cell: place for place in reversed(column.places) if (cell := row[place])}
        whole = {f[:2]: f.count for f in scan(" ".join(cell.text for cell in cells))[0]}
        rates = []
        for cell, place in reversed(cells.items()):
            subheaders = [_text(line[place]) for line in (self.header, *self.below)]
            if len(column.places) > 1 and any(map(_NOT_THE_RATE.match, subheaders)):
                continue
            if is_data(cell.text) and (figure := _cell_rate(cell.text, " ".join(subheaders))):
                rates.append(_Rate(figure._replace(count=whole.get(figure[:2])), cell, place))
        return rates

    def _others(self, row: list[Cell | None], group: int, groups: int) -> dict[str, str]:
        """The threshold and counts that go with one pair of rate columns."""
        others = {}
        for role in (THRESHOLD, *COUNTS):
            columns = self._with_role(role)
            if len(columns) == groups or (len(columns) == 1 and role == THRESHOLD):
                others[role] = _text(row[columns[group % len(columns)].places[0]])
        return others

    def _statement(
        self,
        percentages: tuple[Figure, Figure],
        rates: tuple[_Rate, _Rate],
        labels: RowLabels,
        others: dict[str, str],
        grouped: bool,
    ) -> Statement:
        reader = self.reader
        test, threshold = labels.describe(self._column_labels(rates[0].place, grouped))
        printed = tidy(others.pop(THRESHOLD, ""))
        cells = dict.fromkeys(rate.cell for rate in rates)
        evidence = (Evidence.of_cell(reader.article, reader.position, *c[:2]) for c in cells)
        features = {"table", *table_cues(reader.table.caption, labels.raw)}
        if self.header[0] and re.match(
            r"(?i)\W?(?:stud|author|first|1st|ref)", self.header[0].text
        ):
            features.add("column of studies")
        return Statement(
            *percentages,
            tuple(evidence),
            features,
            test,
            printed if re.search(r"[^\W_]", printed) else threshold,
            _consistent_counts(others, *percentages),
        )

    def _column_labels(self, place: int, grouped: bool) -> list[str]:
        texts = [_text(row[place]) for row in (self.header, *self.below)]
        if grouped:
            # Where spans were lost, a group's name stands only over its first column.
            texts += (next(filter(None, map(_text, row[place:0:-1])), "") for row in self.above)
            if self.reader.turned:
                texts.append(self._heading_before(place))
        return [text for text in texts if not _role(text) and re.search(r"[^\W_]{2}", text)]

    def _heading_before(self, place: int) -> str:
        for earlier in range(place - 1, -1, -1):
            if not any(is_data(_text(row[earlier])) for row in self.body):
                return _text(self.header[earlier])
        return ""


def _cell_rate(text: str, header: str) -> Figure | None:
    figures = scan(text)[0]
    marked = [figure for figure in figures if figure.percent]
    if len(figures) > 1 and not marked and (figures[0].value > 100 or _COUNT_FIRST.search(header)):
        marked = figures[1:]
    figure = next(iter(marked or figures), None)
    return figure if figure and figure.exact else None


def _consistent_counts(
    cells: dict[str, str], sensitivity: Figure, specificity: Figure
) -> dict[str, int]:
    """Counts that do not give the printed rate were most likely read from the wrong column."""
    numbers = {
        name: re.match(r"\d{1,7}(?![\d.%/])", t.replace(",", "")) for name, t in cells.items()
    }
    counts = {name: int(number[0]) for name, number in numbers.items() if number}
    for right, wrong, rate in (("tp", "fn", sensitivity), ("tn", "fp", specificity)):
        total = counts.get(right, 0) + counts.get(wrong, 0)
        if right in counts and wrong in counts and total:
            if abs(100 * counts[right] / total - rate.value) > 1:
                return {}
    return counts
