"""The grammar of numbers: values, their intervals and their p-values."""

import re
from dataclasses import dataclass, replace

from kbcurate.extract.intervals import CONFIDENCE, TO
from kbcurate.extract.risks.measures import find_measures
from kbcurate.numerals import NUMBER, to_float

# Unlike a `NUMBER`, it may touch the word before it, as in "1.2to1.5".
_BOUND = r"(?:\d{1,3}(?:,\d{3}){1,2}|\d{1,9}|(?=\.\d))(?:[.·]\d{1,9})?(?!\d)"
_DASH = rf"(?:\s?%)?{TO}"
_COMMA = r"\s?%?\s?[,;]\s?"
_UNBOUNDED = r"(?:∞|[Ii]nf\w{0,5})"
_EXPONENT = r"(?:\s?[×xX*]\s?10\s?[\^(]{0,2}\s?[-–−]?\s?\d{1,3}\)?|[eE]\s?[-–−]\s?\d{1,3})"
P_VALUE = (
    r"(?<![A-Za-z])[Pp](?:[-\s_]?(?:values?|val|trend|for \w{1,15})|[\w-]{1,15}|\s?\(\w{1,15}\))?"
    rf"\s?[=<>≤⩽]\s?(?:{_BOUND})?{_EXPONENT}?"
)
# Whatever an earlier alternative takes is no value: a p-value, "95% CI 1.1 to 2.0", a bare
# "95% CI", "(1.1, 2.0)" or "1.1–2.0".
_TOKEN = re.compile(
    rf"(?=[\d.(\[PpCcFI])(?:{P_VALUE}"
    rf"|(?P<labelled>{CONFIDENCE}(?:\s?[(\[]{CONFIDENCE}[)\]])?)(?:[\s,:;=(\[\]]|of|from){{0,8}}"
    rf"(?P<stated_lower>{_BOUND})(?:{_DASH}|{_COMMA}|\s?%?\s(?:and\s)?)"
    rf"(?:(?P<stated_upper>{_BOUND})|{_UNBOUNDED})"
    rf"(?![.·]\d|{_DASH}\d|\s?%\s?C)\s?%?"
    rf"|{CONFIDENCE}"
    rf"|[(\[]\s?(?P<listed_lower>{NUMBER}){_COMMA}(?P<listed_upper>{_BOUND})\s?%?\s?[)\]]"
    rf"|(?P<range_lower>{NUMBER}){_DASH}(?:(?P<range_upper>{_BOUND})|{_UNBOUNDED})(?:\s?%)?"
    rf"|(?P<value>{NUMBER})(?:(?P<exponent>{_EXPONENT})|(?P<percent>\s?%|\s?per ?cent)"
    r"|(?P<fold>[\s‐‑–-]{0,2}(?:fold|times)|[×x](?= (?:inc|high|great|more))))?)"
)
_P_VALUE = re.compile(P_VALUE)
PERCENT = re.compile(r"(?<!9[059])(?<!9[059] )(?:%|[Pp]er ?cent)")  # Other than a confidence level.
_SCIENTIFIC = re.compile(rf"({NUMBER})(?:\s?(?:[×xX*]\s?10|[eE])[\s^(–−-]{{1,5}}(\d{{1,3}}))?")
_SMALLEST_POWER = 300
_BESIDE = re.compile(r"(?:\^\w{1,3}|[a-z*†‡§]{1,3})?[\s,;:(\[]{1,5}")
PREPOSITION = re.compile(r"\b(?:for|in|among|with|by|at|to|of)\b")
_FARTHEST_INTERVAL = 110  # Characters from its estimate, when the words "95% CI" announce it.

_DECIMAL_COMMA = re.compile(r"(?<![\w,.])\d{1,3},(?:\d\d?|\d{4})(?!\d|,\d)|\b0,\d")
_NO_WITNESS = re.compile(rf"\[\d{{1,3}}(?:,\d{{1,3}}){{1,9}}\]|{P_VALUE}(?!,\d)")
_COMMA_IN_NUMBER = re.compile(r"(?<![\d.])(\d{1,3}),(?=\d)")
_BROKEN_DECIMAL = re.compile(r"(?<![\w.,])(\d\d?)\. (?=\d)")  # Old abstracts have "0. 4".
_COMMA_BETWEEN_DIGITS = re.compile(r"\d,\d")
_DECIMAL_POINT = re.compile(r"\d[.·]\d")


@dataclass(slots=True)
class Number:
    """A number that could be an estimate, with the interval printed for it."""

    value: float
    start: int
    end: int
    unit: str = ""  # "percent" or "fold".
    decimal: bool = False
    lower: float | None = None
    upper: float | None = None
    stop: int = 0  # Where it ends, with its interval unless words come between.

    @property
    def may_be_proportion(self) -> bool:
        return not self.unit and max(self.value, self.upper or 0) <= 1

    def as_percentage(self) -> Number:
        value, lower, upper = (
            x and round(x * 100, 8) for x in (self.value, self.lower, self.upper)
        )
        return replace(self, value=value or 0, lower=lower, upper=upper, unit="percent")


@dataclass(frozen=True, slots=True)
class Interval:
    lower: float
    upper: float | None
    start: int
    end: int
    labelled: bool

    def holds(self, value: float) -> bool:
        return self.lower <= value and (self.upper is None or value <= self.upper)


def find_p_value(text: str, bare: bool = False) -> float | None:
    """The first p-value. In a column of them it is `bare`, without its "P =" before it."""
    if not bare:
        text = stated[0] if (stated := _P_VALUE.search(text)) else ""
    if not (match := _SCIENTIFIC.search(text)):
        return None
    return to_float(match[1]) / 10.0 ** min(int(match[2] or 0), _SMALLEST_POWER)


def uses_decimal_commas(text: str) -> bool:
    if not _DECIMAL_COMMA.search(text):
        return False
    text = _NO_WITNESS.sub(" ", text)  # Citations, and p-values pasted from a program.
    return len(_DECIMAL_COMMA.findall(text)) > len(_DECIMAL_POINT.findall(text))


def scan(text: str, decimal_commas: bool = False) -> tuple[list[Number], list[Interval]]:
    """The numbers, without p-values or bounds, and the intervals that belong to none of them."""
    text = _BROKEN_DECIMAL.sub(r" \1.", text)  # Both repairs keep every position.
    if decimal_commas:
        text = _COMMA_IN_NUMBER.sub(r"\1.", text)
    numbers: list[Number] = []
    spare: list[Interval] = []
    for token in _TOKEN.finditer(text):
        if printed := token["value"]:
            decimal = "." in printed or "·" in printed
            if not token["exponent"] and (decimal or not _is_fragment(text, *token.span("value"))):
                unit = "percent" if token["percent"] else "fold" if token["fold"] else ""
                number = Number(to_float(printed), *token.span(), unit, decimal, stop=token.end())
                numbers.append(number)
        elif (interval := _interval(token)) and not _attach(interval, numbers, text):
            spare.append(interval)
    return numbers, spare


def _is_fragment(text: str, start: int, end: int) -> bool:
    """Either half of a stray "2,5" among decimal points would be a wrong value."""
    edges = text[max(start - 2, 0) : start + 1], text[end - 1 : end + 2]
    return any(map(_COMMA_BETWEEN_DIGITS.fullmatch, edges))


def _interval(token: re.Match[str]) -> Interval | None:
    lower = token["stated_lower"] or token["listed_lower"] or token["range_lower"]
    upper = token["stated_upper"] or token["listed_upper"] or token["range_upper"]
    if not lower:
        return None
    bounds = to_float(lower), to_float(upper) if upper else None
    return Interval(*bounds, *token.span(), labelled=bool(token["labelled"]))


def _attach(interval: Interval, numbers: list[Number], text: str) -> bool:
    owner = _owner(interval, numbers, text)
    if owner:
        owner.lower, owner.upper = interval.lower, interval.upper
        if not PREPOSITION.search(text, owner.end, interval.start):
            owner.stop = interval.end
    return owner is not None


def _owner(interval: Interval, numbers: list[Number], text: str) -> Number | None:
    if not numbers:
        return None
    last = numbers[-1]
    bracketed = text[interval.start] in "(["
    beside = last.lower is None and _BESIDE.fullmatch(text, last.end, interval.start + bracketed)
    if beside and interval.holds(last.value):
        return last
    if not interval.labelled:
        return None
    for number in reversed(numbers):
        between = text[number.end : interval.start]
        if number.lower is not None or len(between) > _FARTHEST_INTERVAL or find_measures(between):
            break
        if interval.holds(number.value):
            return number
    # Papers do print intervals that exclude their estimate. The curator should see that.
    return last if beside else None
