"""Accuracy results in tables."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from kbcurate.article import Article, Cell
from kbcurate.extract.accuracy.counts import counts_in_row, fit_rates
from kbcurate.extract.accuracy.figures import Figure, as_percentages, scan
from kbcurate.extract.accuracy.labels import RowLabels, tidy
from kbcurate.extract.accuracy.layout import (
    BOTH,
    THRESHOLD,
    Block,
    Column,
    Row,
    find_blocks,
    is_data,
    role_of,
    text_of,
)
from kbcurate.extract.accuracy.measures import MAY_NAME_RATE, RATES, SENSITIVITY, SPECIFICITY
from kbcurate.extract.accuracy.phrases import Phrases
from kbcurate.extract.accuracy.sources import is_quoted_row, table_cues
from kbcurate.extract.accuracy.statements import Statement
from kbcurate.findings import Evidence

LONGEST_CELL = 200

# Searched in labels or headers that are joined by " | ".
_NOT_A_RATE = re.compile(
    r"(?i)(?:^|\| )\W{0,2}(?:p[- ‐]?val|diff(?:erence)?s?\b|δ|χ|(?:lower|upper) (?:9|lim|bou|CI)"
    r"|(?:(?:9\d ?% ?)?(?:C\.?I|confidence interval)|p|s\.?[ed]|n|no\.|number|lower|upper)"
    r"\W{0,2}(?:$|\|))"
)
_BARE_INTERVAL = re.compile(r"\d{1,3}(\.\d{1,4})?(%?)[,;] \d{1,3}(?(1)(?:\.\d{1,4})?)\2")
_COUNT_FIRST = re.compile(r"(?i)\b(?:n|no\.?|number)\s?[(\[,]\s?%")


class _Rate(NamedTuple):
    figure: Figure
    cell: Cell
    place: int


def table_statements(article: Article, phrases: Phrases) -> Iterator[Statement]:
    for position, table in enumerate(article.tables):
        if any(MAY_NAME_RATE.search(cell.text) for cell in table.cells):
            for block in find_blocks(table, RATES, [BOTH]):
                yield from _Reader(article, position, block, phrases).statements()


@dataclass
class _Reader:
    article: Article
    position: int
    block: Block
    phrases: Phrases

    def __post_init__(self) -> None:
        block = self.block
        rates = zip(block.with_role(SENSITIVITY), block.with_role(SPECIFICITY), strict=False)
        self.groups = list(rates) or [(column, column) for column in block.with_role(BOTH)]
        self.caption = self.article.tables[self.position].caption
        self.labels = RowLabels(block, self.phrases, self.caption)
        self.thresholds = block.with_role(THRESHOLD)

    def statements(self) -> Iterator[Statement]:
        seen = set()  # A cell that spans several rows is one result.
        for row in self.block.body:
            self.labels.read(row)
            label = " | ".join(self.labels.own)
            stub = text_of(self.block.header[0])
            if _NOT_A_RATE.search(label) or is_quoted_row(self.caption, stub, label):
                continue
            for group, columns in enumerate(self.groups):
                for first, second in self._rate_pairs(row, *columns):
                    rates = as_percentages(first.figure, second.figure)
                    if rates and (first.cell, second.cell) not in seen:
                        seen.add((first.cell, second.cell))
                        yield self._statement(row, group, rates, first, second)

    def _rate_pairs(self, row: Row, first: Column, second: Column) -> list[tuple[_Rate, _Rate]]:
        if first is second:
            place = first.places[0]
            cell = row[place]
            figures = scan(text_of(cell)[:LONGEST_CELL].replace("/", ";"))[0]
            if not cell or len(figures) != 2 or not all(figure.exact for figure in figures):
                return []
            return [(_Rate(figures[0], cell, place), _Rate(figures[1], cell, place))]
        ones, others = self._rates(row, first), self._rates(row, second)
        if len(ones) == len(others) == 1:
            return [(ones[0], others[0])]
        by_offset = {rate.place - second.places[0]: rate for rate in others}
        partners = ((rate, by_offset.get(rate.place - first.places[0])) for rate in ones)
        return [(rate, partner) for rate, partner in partners if partner]

    def _rates(self, row: Row, column: Column) -> list[_Rate]:
        rates = []
        for place in column.places:
            cell = row[place]
            if not cell or (place > column.places[0] and cell is row[place - 1]):
                continue
            headers = " | ".join(self._headers(place))
            is_rate = len(column.places) == 1 or not _NOT_A_RATE.search(headers)
            if is_rate and (figure := _cell_rate(cell.text, headers)):
                rates.append(_Rate(figure, cell, place))
        if len(rates) == 1 and len(column.places) > 1:  # Its fraction may have a column of its own.
            beside = " ".join(text_of(row[place])[:LONGEST_CELL] for place in column.places)
            counts = {figure.value: figure.numerator for figure in scan(beside)[0]}
            figure = rates[0].figure
            rates = [rates[0]._replace(figure=figure._replace(numerator=counts.get(figure.value)))]
        return rates

    def _statement(
        self, row: Row, group: int, rates: tuple[Figure, Figure], first: _Rate, second: _Rate
    ) -> Statement:
        test, qualifier, threshold = self.labels.describe(self._column_labels(first.place))
        if len(self.thresholds) in (1, len(self.groups)):
            column = self.thresholds[group % len(self.thresholds)]
            printed = tidy(text_of(row[column.places[0]]))
            threshold = printed if re.search(r"\d|[a-z]{3}", printed) else threshold
        counts = counts_in_row(self.block, row, group, len(self.groups))
        cells = dict.fromkeys((first.cell, second.cell))
        return Statement(
            *rates,
            tuple(Evidence.of_cell(self.article, self.position, c.row, c.column) for c in cells),
            {"table", *table_cues(" | ".join(self.labels.own))},
            test,
            qualifier,
            threshold,
            # Counts that do not give the printed rates may have come from the wrong columns.
            counts if fit_rates(counts, *rates) else {},
        )

    def _headers(self, place: int) -> list[str]:
        return [text_of(row[place]) for row in (self.block.header, *self.block.below)]

    def _column_labels(self, place: int) -> list[str]:
        block, texts = self.block, self._headers(place)
        if len(self.groups) > 1:
            # Where spans were lost, a group's name stands only over its first column.
            texts += (next(filter(None, map(text_of, row[place::-1])), "") for row in block.above)
        if block.turned:
            headings = filter(block.heads, range(place - 1, -1, -1))
            texts.append(text_of(block.header[next(headings, place)]))
        return [text for text in texts if not role_of(text) and re.search(r"[^\W_]{2}", text)]


def _cell_rate(text: str, headers: str) -> Figure | None:
    # An interval on a row of its own starts with a bracket, or is just its two bounds.
    if _BARE_INTERVAL.fullmatch(text):
        return None
    if len(text) > LONGEST_CELL or text.startswith(("(", "[")) or not is_data(text):
        return None
    figures = scan(text)[0]
    if len(figures) > 1 and not figures[0].percent:
        count_first = (figures[1].percent and figures[1].exact) or _COUNT_FIRST.search(headers)
        if not figures[0].decimals and (count_first or figures[0].value > 100):
            figures = figures[1:]
    return figures[0] if figures and figures[0].exact else None
