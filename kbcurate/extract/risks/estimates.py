"""The grammar of an estimate: the name of its measure, its value and its interval."""

import re
from dataclasses import dataclass

from kbcurate.numerals import NUMBER, to_float
from kbcurate.vocab.mentions import Mention

RATIOS = ("OR", "HR", "RR", "SIR")
CUMULATIVE = "CR"
OTHER_STATISTIC = "other"

_SUBSCRIPT = r"(?:[ACGT]{1,2}|[A-Z]?[a-z]{1,12}|\d(?![\d.·]))?(?![A-Za-z])"
_MEASURE = re.compile(
    rf"(?P<OR>(?<![A-Z])A?OR{_SUBSCRIPT}|O\.R\.|\b(?i:odds?[- ]?ratios?|relative odds|odds$))"
    rf"|(?P<HR>(?<![A-Z])[AS]?HR{_SUBSCRIPT}|\b(?i:hazards?[- ]?ratios?|relative hazards?))"
    rf"|(?P<RR>(?<![A-Z])[AGI]?RR{_SUBSCRIPT}"
    r"|\b(?i:relative[- ](?:\w{1,12} ){0,2}?risks?|(?:risk|rate)[- ]ratios?))"
    rf"|(?P<SIR>\bSIR{_SUBSCRIPT}|\bO ?/ ?E\b|\b(?i:standard(?:i[sz]ed)? incidence (?:rat\w{{1,4}})))"
    r"|\b(?P<CR>(?i:(?:cumulative|life[- ]?time|absolute) (?:[\w-]{1,15} ){0,4}?"
    r"(?:risks?|incidences?|probabilit\w{1,3})|(?<!high[- ])(?<!low[- ])(?<!ate[- ])penetrances?(?! gene)))"
    r"|\b(?P<other>SMRs?\b|AUC|β|(?i:beta\b|mortality ratio|median|mean\b|sensitivity (?!anal)|"
    r"specificity|likelihood ratio|kappa|correlation|coefficient|prevalence|frequenc))"
)

CONFIDENCE = (
    r"(?:\d\d(?:\.\d)?\s?(?:%|percent)?;?[\s-]?)?"
    r"(?:(?<![A-Za-z])(?:C\.?\s?I|CL|CrI|FCI|c\.i|ci|Cl|IC)s?(?![A-Za-z])\.?|"
    r"(?i:(?:confidence|credible|credibility)[- ](?:intervals?|limits?|bounds?)))"
    r"(?:\s?\(?9\d\s?%\)?(?!\s?[-–]|\s?to))?"
)
_LOWER = NUMBER
# A bound may touch the word before it, as in "1.2to1.5".
_UPPER = r"(?:\d{1,3}(?:,\d{3}){1,2}|\d{1,9}|(?=\.\d))(?:[.·]\d{1,9})?(?!\d)"
_DASH = r"\s?%?\s?(?:[-‐‑‒–—−~]{1,2}(?: to)?|to)\s?"
_COMMA = r"\s?%?\s?[,;]\s?"
_UNBOUNDED = r"(?:∞|[Ii]nf\w{0,5})"
_EXPONENT = r"(?:\s?[×xX*]\s?10\s?[\^(]{0,2}\s?[-–−]?\s?\d{1,3}\)?|[eE]\s?[-–−]\s?\d{1,3})"
P_VALUE = (
    r"(?<![A-Za-z])[Pp](?:[-\s_]?(?:values?|val|trend|for \w{1,15})|[\w-]{1,15}|\s?\(\w{1,15}\))?"
    rf"\s?[=<>≤⩽]\s?(?:{_UPPER})?{_EXPONENT}?"
)
_TOKEN = re.compile(
    rf"(?=[\d.(\[PpCcFI])(?:{P_VALUE}"
    rf"|(?P<labelled>{CONFIDENCE}(?:\s?[(\[]{CONFIDENCE}[)\]])?)(?:[\s,:;=(\[\]]|of|from){{0,8}}"
    rf"(?P<a>{_UPPER})(?:{_DASH}|{_COMMA}|\s?%?\s(?:and\s)?)(?:(?P<b>{_UPPER})|{_UNBOUNDED})"
    rf"(?![.·]\d|{_DASH}\d)\s?%?"
    rf"|{CONFIDENCE}"
    rf"|[(\[]\s?(?P<c>{_LOWER}){_COMMA}(?P<d>{_UPPER})\s?%?\s?[)\]]"
    rf"|(?P<e>{_LOWER}){_DASH}(?:(?P<f>{_UPPER})|{_UNBOUNDED})(?:\s?%)?"
    rf"|(?P<value>{NUMBER})(?:(?P<exponent>{_EXPONENT})|(?P<percent>\s?%|\s?per ?cent)"
    r"|(?P<fold>[\s‐‑–-]{0,2}(?:fold|times)))?)"
)
_P_VALUE = re.compile(P_VALUE)
_SCIENTIFIC = re.compile(rf"({NUMBER})(?:\s?(?:[×xX*]\s?10|[eE])[\s^(–−-]{{1,5}}(\d{{1,3}}))?")
_SMALLEST_POWER = 300
_BESIDE = re.compile(r"(?:\^\w{1,3}|[a-z*†‡§]{1,3})?[\s,;:(\[]{1,5}")
PREPOSITION = re.compile(r"\b(?:for|in|among|with|by|at|to|of)\b")
_FARTHEST_INTERVAL = 110  # Characters from its estimate, when the words "95% CI" announce it.

_DECIMAL_COMMA = re.compile(r"(?<![\w,.\[])\d{1,3},(?:\d\d?|\d{4})(?![\d\]]|,\d)|\b0,\d")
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


@dataclass(frozen=True, slots=True)
class Interval:
    lower: float
    upper: float | None
    start: int
    end: int
    labelled: bool

    def holds(self, value: float) -> bool:
        return self.lower <= value and (self.upper is None or value <= self.upper)


def find_measures(text: str) -> list[Mention]:
    """Names of measures, and of the other statistics that can have an interval."""
    return [Mention(str(match.lastgroup), *match.span()) for match in _MEASURE.finditer(text)]


def find_p_value(text: str, bare: bool = False) -> float | None:
    """The first p-value. In a column of them it is `bare`, without its "P =" before it."""
    if not bare:
        text = stated[0] if (stated := _P_VALUE.search(text)) else ""
    if not (match := _SCIENTIFIC.search(text)):
        return None
    return to_float(match[1]) / 10.0 ** min(int(match[2] or 0), _SMALLEST_POWER)


def uses_decimal_commas(text: str) -> bool:
    return len(_DECIMAL_COMMA.findall(text)) > len(_DECIMAL_POINT.findall(text))


def scan(text: str, decimal_commas: bool = False) -> tuple[list[Number], list[Interval]]:
    """The numbers, without p-values or bounds, and the intervals that belong to none of them."""
    # Both repairs keep every position. Old abstracts break "0.4" over a line as "0. 4".
    text = re.sub(r"(?<![\w.,])(\d\d?)\. (?=\d)", r" \1.", text)
    if decimal_commas:
        text = re.sub(r"(?<![\d.])(\d{1,3}),(?=\d)", r"\1.", text)
    numbers: list[Number] = []
    spare: list[Interval] = []
    for token in _TOKEN.finditer(text):
        if printed := token["value"]:
            if not token["exponent"]:
                unit = "percent" if token["percent"] else "fold" if token["fold"] else ""
                decimal = "." in printed or "·" in printed
                number = Number(to_float(printed), *token.span(), unit, decimal, stop=token.end())
                numbers.append(number)
        elif (interval := _interval(token)) and not _attach(interval, numbers, text):
            spare.append(interval)
    return numbers, spare


def _interval(token: re.Match[str]) -> Interval | None:
    lower, upper = token["a"] or token["c"] or token["e"], token["b"] or token["d"] or token["f"]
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
        if number.lower is not None or interval.start - number.end > _FARTHEST_INTERVAL:
            break
        if _MEASURE.search(text, number.end, interval.start):
            break
        if interval.holds(number.value):
            return number
    # Papers do print intervals that exclude their estimate. The curator should see that.
    return last if beside else None
