"""An entry in words, and where its values stand in the evidence: for the terminal and the page."""

import math
import re
from collections.abc import Callable, Iterable

from kbcurate.findings import Accuracy, Evidence, FieldValue, Risk, Values
from kbcurate.numerals import find_numerals

Span = tuple[int, int]
Printer = Callable[[float | None], str]

SURE, LIKELY = 0.8, 0.5  # The scores from which a suggestion is shown as such.


def number(value: float | None) -> str:
    return "?" if value is None else f"{value:.12g}"


def score_text(score: float) -> str:
    """Rounded down, and never 1.00, so that a suggestion looks no surer than it is."""
    return f"{min(math.floor(round(score * 100, 6)), 99) / 100:.2f}"


def summary(values: Values, evidence: Iterable[Evidence] = ()) -> str:
    """Every value that the entry holds, so that a curator never signs one unseen."""
    if isinstance(values, FieldValue):
        code = "" if values.code is None else f" (code {values.code})"
        return f"{values.field}{code}: {values.value}"
    printed = _as_printed(evidence)
    if isinstance(values, Risk):
        return " · ".join(filter(None, _risk_parts(values, printed)))
    return " · ".join(filter(None, _accuracy_parts(values, printed)))


def result_numbers(values: Values) -> list[float]:
    """The numbers that are the result itself, rather than its context."""
    if isinstance(values, Risk):
        numbers = [values.estimate, values.ci_lower, values.ci_upper]
    elif isinstance(values, Accuracy):
        numbers = [values.sensitivity, values.specificity]
    else:
        numbers = []
    return [value for value in numbers if value is not None]


def highlights(values: Values, evidence: Evidence) -> list[Span]:
    """The spans of the evidence's text to mark, in order and apart from each other."""
    text, numbers = evidence.text, result_numbers(values)
    spans = []
    if evidence.start is not None and evidence.end is not None:
        spans.append((evidence.start, evidence.end))
        # The same number may stand elsewhere in the sentence for another result.
        marked = find_numerals(text[evidence.start : evidence.end])
        numbers = list(set(numbers) - {numeral.value for numeral in marked})
    spans += [(n.start, n.end) for n in find_numerals(text) if n.value in numbers]
    for name in filter(None, _names(values)):
        spans += _mentions(name, text)

    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        elif start < end:
            merged.append((start, end))
    return merged


def unquoted_names(values: Values, evidence: Iterable[Evidence]) -> list[str]:
    """The genes, cancer, test or answer that an entry names and its evidence does not."""
    text = " ".join(item.text for item in evidence)
    return [name for name in _names(values) if name and not _mentions(name, text)]


def _mentions(name: str, text: str) -> list[Span]:
    pattern = rf"(?<!\w){re.escape(name.strip())}(?!\w)"
    return [match.span() for match in re.finditer(pattern, text, re.IGNORECASE)]


def _names(values: Values) -> list[str | None]:
    if isinstance(values, Risk):
        return [*(values.gene or "").split(","), values.variant, values.cancer]
    return [values.value if isinstance(values, FieldValue) else values.test]


def _as_printed(evidence: Iterable[Evidence]) -> Printer:
    """Writes a number with the decimals that the evidence gives it: 3.30 says more than 3.3."""
    decimals: dict[float | None, int] = {}
    for item in evidence:
        for text in (item.text[item.start : item.end], item.text):
            for value, start, end in find_numerals(text):
                decimals.setdefault(value, len(text[start:end].replace("·", ".").partition(".")[2]))
    return lambda value: f"{value:.{decimals[value]}f}" if value in decimals else number(value)


def _risk_parts(risk: Risk, printed: Printer) -> list[str | None]:
    unit = "%" if risk.measure == "CR" else ""
    result = [risk.measure, None if risk.estimate is None else printed(risk.estimate) + unit]
    if risk.ci_lower is not None or risk.ci_upper is not None:
        result.append(f"({printed(risk.ci_lower)}–{printed(risk.ci_upper)})")
    if risk.age is not None:
        result.append(f"{'by' if risk.measure == 'CR' else 'at'} age {number(risk.age)}")
    return [
        " ".join(filter(None, (risk.gene, risk.variant))) or "(no gene)",
        risk.cancer or "(no cancer)",
        " ".join(filter(None, result)),
        *(risk.subgroup, risk.sex, risk.race),
        None if risk.carriers is None else f"{risk.carriers} carriers",
    ]


def _accuracy_parts(result: Accuracy, printed: Printer) -> list[str | None]:
    rates = {"sensitivity": result.sensitivity, "specificity": result.specificity}
    counts = {"TP": result.tp, "FP": result.fp, "FN": result.fn, "TN": result.tn}
    return [
        result.test or "(no test)",
        result.threshold,
        *(f"{name} {printed(rate)}%" for name, rate in rates.items() if rate is not None),
        ", ".join(f"{name} {count}" for name, count in counts.items() if count is not None),
    ]
