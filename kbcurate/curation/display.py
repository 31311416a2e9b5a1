"""An entry in words, and where its values stand in the evidence: for the terminal and the page."""

import re

from kbcurate.findings import Accuracy, Evidence, FieldValue, Risk, Values
from kbcurate.numerals import find_numerals

Span = tuple[int, int]

SURE, LIKELY = 0.8, 0.5  # The scores from which a suggestion is shown as such.


def number(value: float | None) -> str:
    return "?" if value is None else f"{value:.12g}"


def summary(values: Values) -> str:
    """Every value that the entry holds, so that a curator never signs one unseen."""
    if isinstance(values, FieldValue):
        code = "" if values.code is None else f" (code {values.code})"
        return f"{values.field}{code}: {values.value}"
    parts = _risk_parts(values) if isinstance(values, Risk) else _accuracy_parts(values)
    return " · ".join(filter(None, parts))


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
        pattern = rf"(?<!\w){re.escape(name.strip())}(?!\w)"
        spans += [match.span() for match in re.finditer(pattern, text, re.IGNORECASE)]

    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        elif start < end:
            merged.append((start, end))
    return merged


def _names(values: Values) -> list[str | None]:
    if isinstance(values, Risk):
        return [*(values.gene or "").split(","), values.variant, values.cancer]
    return [values.value if isinstance(values, FieldValue) else values.test]


def _risk_parts(risk: Risk) -> list[str | None]:
    unit = "%" if risk.measure == "CR" else ""
    result = [risk.measure, None if risk.estimate is None else number(risk.estimate) + unit]
    if risk.ci_lower is not None or risk.ci_upper is not None:
        result.append(f"({number(risk.ci_lower)}–{number(risk.ci_upper)})")
    if risk.age is not None:
        result.append(f"{'by' if risk.measure == 'CR' else 'at'} age {number(risk.age)}")
    return [
        " ".join(filter(None, (risk.gene, risk.variant))) or "(no gene)",
        risk.cancer or "(no cancer)",
        " ".join(filter(None, result)),
        *(risk.subgroup, risk.sex, risk.race),
        None if risk.carriers is None else f"{risk.carriers} carriers",
    ]


def _accuracy_parts(result: Accuracy) -> list[str | None]:
    rates = {"sensitivity": result.sensitivity, "specificity": result.specificity}
    counts = {"TP": result.tp, "FP": result.fp, "FN": result.fn, "TN": result.tn}
    return [
        result.test or "(no test)",
        result.threshold,
        *(f"{name} {number(rate)}%" for name, rate in rates.items() if rate is not None),
        ", ".join(f"{name} {count}" for name, count in counts.items() if count is not None),
    ]
