"""Rates as papers print them, apart from the intervals and fractions that go with them."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from kbcurate.extract.intervals import CONFIDENCE, TO
from kbcurate.numerals import NUMBER, to_float

BLANK = " "
FRACTION_REACH = 60  # Characters between a rate and its fraction, with room for an interval.

_DECIMAL_COMMA = r"(?<![\w^.,·])(?:\d{1,3},\d\d?|0,\d{3})(?![,.]?\d)"
_NUMBER = rf"(?=[\d.])(?:{_DECIMAL_COMMA}|{NUMBER})"
_PERCENT = r"\s?(?:%|per ?cent\b)"
_BOUND = rf"\d{{0,3}}[.·,]?\d{{1,6}}(?:{_PERCENT})?"
_ASIDE = re.compile(
    rf"(?=[\d(\[CcIPpn±+^])(?:[,;]?{CONFIDENCE}(?:\s?[(\[]{CONFIDENCE}[)\]])?"
    rf"(?:(?:[\s,:;=(\[]|of|from){{0,6}}{_BOUND}(?:{TO}|\s?[,;]\s?|\sand\s){_BOUND})?"
    r"|(?:±|\+/-)\s?[\d.]{1,8}\s?%?"
    r"|(?<![A-Za-z])[Ppn]\s?[=<>≤]\s?[\d.,]{0,8}\d"
    r"|\^[\w,]{1,5}|\[\d{1,3}(?:[,–-] ?\d{1,3}){0,9}\])"
)
_INTERVAL = re.compile(
    rf"(?<=[\d%t])(?:\s{{0,40}}(?:[(\[][\s,;]{{0,20}}(?:range,? )?"
    rf"|[,;]\s{{1,20}}(?={_BOUND}{TO}))"
    rf"{_BOUND}(?:{TO}|\s?[,;]\s?){_BOUND}(?=\s?[)\];]|,\s\s))"
)
_FRACTION = re.compile(
    r"(?=\d)(?<![\w.,·/])(\d{1,3}(?:,\d{3})?|\d{4,7})[*†‡]?(?:\s?/\s?| (?:out )?of (?:the )?)"
    r"(\d{1,3}(?:,\d{3})?|\d{4,7})(?![\w/]|[.,·]\d|\s?%)"
)
_FIGURE = re.compile(
    r"(?=[\d.<>≥≤⩾⩽]|\b[oabltufe])"  # Rules out most positions at once.
    r"(?P<bound>(?:[<>≥≤⩾⩽](?:\s?or\s?)?=?"
    r"|\b(?:over|above|beyond|below|least|than|up to|from|exceed\w{0,3}))\s?)?"
    rf"(?P<between>between {_NUMBER}(?:{_PERCENT})? and )?"
    rf"(?<![A-Za-z][-‐‑])(?P<number>{_NUMBER})(?P<percent>{_PERCENT})?(?P<range>{TO}{_BOUND})?"
)
_RANGE = re.compile(r"(?:rang|vari|vary)(?:e[ds]?|ing) from \d")
_HAS_DECIMAL_COMMA = re.compile(_DECIMAL_COMMA)


class Figure(NamedTuple):
    value: float
    decimals: int
    start: int
    end: int
    percent: bool = False
    exact: bool = True  # False for a range or a bound, which holds a place in a list but no result.
    numerator: int | None = None  # Of the fraction printed with it.

    @property
    def is_proportion(self) -> bool:
        return not self.percent and self.value <= 1

    def as_percentage(self) -> Figure:
        decimals = max(self.decimals - 2, 0)
        return self._replace(value=round(100 * self.value, decimals), decimals=decimals)

    def agrees(self, percentage: float) -> bool:
        """Whether it is that percentage, rounded or cut short."""
        unit: float = 10**-self.decimals
        return -unit / 2 - 1e-9 <= percentage - self.value < unit - 1e-9


@lru_cache(maxsize=256)  # The grammar, the phrases and the names each ask about a sentence.
def scan(text: str) -> tuple[Sequence[Figure], str]:
    """The figures, and the text with intervals, fractions and citations blanked out."""
    fractions = list(_FRACTION.finditer(text))
    plain = _ASIDE.sub(_blank, text)
    plain = _INTERVAL.sub(_blank, _FRACTION.sub(_blank, plain))
    figures = [_figure(match) for match in _FIGURE.finditer(plain) if match["number"]]
    if _RANGE.search(plain):  # "ranged from 70% for CT to 90% for MRI".
        ends = {match.end() for match in re.finditer(r"\bto ", plain)}
        figures = [f._replace(exact=False) if f.start in ends else f for f in figures]
    return [_with_numerator(figure, fractions) for figure in figures], plain


def as_percentages(first: Figure, second: Figure) -> tuple[Figure, Figure] | None:
    """Two rates on the scale of 0 to 100, unless one cannot be a rate."""
    if first.is_proportion and second.is_proportion:
        return first.as_percentage(), second.as_percentage()
    # Beside a percentage, 0.9 and 1 could be on either scale.
    doubtful = any(figure.is_proportion and figure.value for figure in (first, second))
    return None if doubtful or max(first.value, second.value) > 100 else (first, second)


def _blank(match: re.Match[str]) -> str:
    return BLANK * len(match[0])


def _figure(match: re.Match[str]) -> Figure:
    printed = match["number"]
    if _HAS_DECIMAL_COMMA.fullmatch(printed):
        printed = printed.replace(",", ".")
    return Figure(
        to_float(printed),
        len(printed.replace("·", ".").partition(".")[2]),
        *match.span(),
        percent=bool(match["percent"]) or "%" in (match["range"] or ""),
        exact=not (match["bound"] or match["between"] or match["range"]),
    )


def _with_numerator(figure: Figure, fractions: list[re.Match[str]]) -> Figure:
    rate = figure.as_percentage() if figure.is_proportion else figure
    near = [
        (distance, int(to_float(fraction[1])))
        for fraction in fractions
        if (distance := abs(fraction.start() - figure.end)) <= FRACTION_REACH
        and (total := to_float(fraction[2]))
        and rate.agrees(100 * to_float(fraction[1]) / total)
    ]
    return figure._replace(numerator=min(near)[1]) if near else figure
