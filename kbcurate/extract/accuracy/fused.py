"""Accuracy results in a table that a converter ran into the text, with nothing between its cells.

Only cells whose ends can still be told are read: those closed by a percent sign or a bracket, and
rows of plain decimals that are all printed alike.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from statistics import mode
from typing import NamedTuple

from kbcurate.article import Article
from kbcurate.extract.accuracy.figures import Figure, as_percentages
from kbcurate.extract.accuracy.labels import tidy
from kbcurate.extract.accuracy.sources import is_quoted_row
from kbcurate.extract.accuracy.statements import GUESSED, Statement
from kbcurate.extract.intervals import TO
from kbcurate.findings import Evidence

FUSED = "fused table"
LONGEST_LABEL = 60
LONGEST_HEAD = 500  # Characters of caption and headers.

_CAPTION = re.compile(r"Table\s\d{1,2}[A-Z][a-z]{2}")
_RATE = r"S(?:ensitiv|pecific)ity"
_NOTE = r"(?:,? ?(?:%|n/N|[(\[][^()\[\]]{1,20}[)\]])){0,3}"
_RATE_ROW = re.compile(rf"({_RATE}){_NOTE}[a-e*†]?(?=\d)")
_RATE_COLUMNS = re.compile(rf"({_RATE}){_NOTE}[a-e*†]?(?:[A-Z][\w-]{{1,15}} )?(?!\1){_RATE}")
_STATISTIC = re.compile(r"(?:AU(?:RO)?C|Accuracy|Prevalence|[PN]PV)(?!s? [a-z])")
_ANY_MEASURE = re.compile(rf"{_RATE}|PV|LR|AU|DOR|(?i:accura|likelih|predict|youden|kappa|preval)")
_BARE_COLUMN = re.compile(r"[Cc]ut-?[Oo]ff|Threshold|TP|(?<=[a-z])[Nn]$")

_VALUE = r"\d{1,3}(?:\.\d{1,4})?"
_BOUNDS = rf"(?P<low>{_VALUE})%?(?:{TO}|[,;] ?)(?P<high>{_VALUE})%?"
_CELL = re.compile(
    rf"(?<![\d./])(?:\d{{1,7}}/\d{{1,7}} ?\((?P<inner>{_VALUE})%?(?:[,;][^()]{{1,30}})?\)"
    r"|(?P<digits>\d[\d.]{0,20})(?P<percent> ?%(?! ?CI))?"
    rf"(?P<aside> ?[(\[](?:{_BOUNDS}|\d{{1,7}}/\d{{1,7}})[)\]])?"
    r"(?(percent)|(?(aside)|(?!))))[*†‡]{0,3}"
)
_WHOLE_RATE = re.compile(r"(?:100(?:\.0+)?|[1-9]?\d(?:\.\d+)?)$")
_DIGITS = re.compile(r"(?<![\d.])\d[\d.]{5,200}")
_ALIKE = (
    *(re.compile(rf"100(?:\.0{{{n}}})?|[1-9]\d\.\d{{{n}}}") for n in (1, 2)),
    *(re.compile(rf"0\.\d{{{n}}}|1\.0{{{n}}}") for n in (2, 3)),
)


class _Cell(NamedTuple):
    figure: Figure
    start: int
    end: int
    guessed: bool = False  # Where it starts is a guess, and no interval confirms it.
    plain: bool = False


_Result = tuple[str, _Cell, _Cell]  # A label, a sensitivity and a specificity.


def is_fused(text: str) -> bool:
    return "Specificity" in text and any(
        sign.search(text) for sign in (_CAPTION, _RATE_ROW, _RATE_COLUMNS)
    )


def fused_statements(article: Article) -> Iterator[Statement]:
    for position, sentence in enumerate(article.sentences):
        if not is_fused(text := sentence.text) or not (runs := _runs(text)):
            continue
        head = text[: runs[0][0].start][-LONGEST_HEAD:]
        for label, *cells in list(_measures_down(text, runs)) or _measures_across(text, runs):
            rates = as_percentages(*(cell.figure for cell in cells))
            if rates and all(r.exact for r in rates) and not is_quoted_row(head, "", label):
                span = min(rate.start for rate in rates), max(rate.end for rate in rates)
                features = {FUSED, *(GUESSED for cell in cells if cell.guessed)}
                evidence = Evidence.of_sentence(article, position, *span)
                yield Statement(*rates, (evidence,), features, qualifier=label)


def _measures_down(text: str, runs: list[list[_Cell]]) -> Iterator[_Result]:
    """A row of sensitivities and a row of specificities. Their headers cannot be told apart."""
    starting = {run[0].start: run for run in runs}
    rows = [(row[1], starting.get(row.end(), [])) for row in _RATE_ROW.finditer(text)]
    for pair in map(dict, zip(rows[::2], rows[1::2], strict=False)):
        ones, others = pair.get("Sensitivity", []), pair.get("Specificity", [])
        if len(ones) == len(others):
            yield from (("", one, other) for one, other in zip(ones, others, strict=True))


def _measures_across(text: str, runs: list[list[_Cell]]) -> Iterator[_Result]:
    header = _RATE_COLUMNS.search(text)
    if not header or not (runs := [r for r in runs if r[0].start >= header.end() and len(r) > 1]):
        return
    before = text[: header.start()]
    statistics = _STATISTIC.findall(before)
    after_bare_column = bool(statistics or _BARE_COLUMN.search(before))
    width = mode(map(len, runs))  # A row of another width has lost or gained a cell somewhere.
    if width > len(statistics) + len(_ANY_MEASURE.findall(text, header.start(), runs[0][0].start)):
        return  # A measure has several columns, such as one for each test.
    for previous, run in pairwise([[], *runs]):
        if len(run) != width or (run[0].plain and after_bare_column):
            continue
        cells = _from_first_rate(run, statistics)
        if len(cells) > 1:
            one, other = cells[:2] if header[1] == "Sensitivity" else cells[1::-1]
            start = previous[-1].end if previous else header.end()
            yield _label(text[start : run[0].start], first=not previous), one, other


def _from_first_rate(run: list[_Cell], statistics: list[str]) -> list[_Cell]:
    """Past the statistics that stand before the rates, or nothing if that is in doubt."""
    if len(statistics) == 1 and statistics[0].startswith("AU") and not run[1].figure.is_proportion:
        return run[1:] if run[0].figure.is_proportion else run
    has_fused_neighbour = any(cell.figure.start > cell.start for cell in run[: len(statistics)])
    return [] if has_fused_neighbour else run[len(statistics) :]


def _label(text: str, first: bool) -> str:
    """The first row's label runs on from the last header, unless a bracket closes that."""
    if first:
        text = text.rpartition("CI)")[2] if "CI)" in text else ""
    label = tidy(text.lstrip("0123456789.,<%*† "))
    # A name such as "FIB-4" has lost its digit to the next cell.
    return label if len(label) <= LONGEST_LABEL and not label.endswith("-") else ""


def _runs(text: str) -> list[list[_Cell]]:
    """Cells that follow each other directly."""
    runs: list[list[_Cell]] = []
    for cell in map(_closed_cell, _CELL.finditer(text)):
        if runs and not text[runs[-1][-1].end : cell.start].strip(",0123456789"):
            runs[-1].append(cell)
        else:
            runs.append([cell])
    runs += filter(None, map(_plain_cells, _DIGITS.finditer(text)))
    return sorted(runs, key=lambda run: run[0].start)


def _closed_cell(match: re.Match[str]) -> _Cell:
    if match["inner"]:
        return _Cell(_figure(match["inner"], match.start("inner"), True), *match.span())
    digits, percent = match["digits"], bool(match["percent"])
    # Digits from the cell before may come first, so the rate is the longest ending that fits.
    for cut in range(len(digits)):
        if _WHOLE_RATE.match(digits, cut):
            figure = _figure(digits[cut:], match.start() + cut, percent)
            if percent and figure.decimals > 2:  # "1.590%" is 1.5 and 90%.
                continue
            if not match["low"]:
                return _Cell(figure, *match.span(), guessed=cut > 0)
            if figure.value <= float(match["high"]):
                return _Cell(figure, *match.span(), guessed=figure.value < float(match["low"]))
    # It is no rate, but it holds its place in the row.
    return _Cell(Figure(0, 0, *match.span(), exact=False), *match.span())


def _plain_cells(match: re.Match[str]) -> list[_Cell]:
    for alike in _ALIKE:
        found = list(alike.finditer(match.string, *match.span()))
        if len(found) > 1 and "".join(cell[0] for cell in found) == match[0]:
            return [_Cell(_figure(c[0], c.start(), False), *c.span(), plain=True) for c in found]
    return []


def _figure(printed: str, start: int, percent: bool) -> Figure:
    decimals = len(printed.partition(".")[2])
    return Figure(float(printed), decimals, start, start + len(printed), percent)
