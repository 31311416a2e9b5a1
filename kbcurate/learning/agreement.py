"""Whether two statements about one paper say the same thing."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from rapidfuzz import fuzz

from kbcurate.findings import Accuracy, FieldValue, Risk, Values

Part = TypeVar("Part")

FILLER = frozenset({"a", "an", "and", "of", "or", "the", "cancer", "carcinoma", "test", "assay"})
SAME_SPELLING = 90
PASSAGE_WORDS = 15
PERCENT_ROUNDING = 0.51


def agree(first: Values, second: Values) -> bool:
    """A part that either leaves empty is no disagreement, but an empty estimate matches nothing."""
    match first, second:
        case Risk(), Risk():
            return _same_risk(first, second)
        case FieldValue(), FieldValue():
            return first.field == second.field and _same_value(first.value, second.value)
        case Accuracy(), Accuracy():
            return _same_accuracy(first, second)
    return False


def judge(found: Iterable[Values], known: Sequence[Values]) -> list[bool]:
    """For each found statement, whether it agrees with a known one that is not yet taken."""
    remaining, verdicts = list(known), []
    for values in found:
        match = next((other for other in remaining if agree(values, other)), None)
        if match is not None:
            remaining.remove(match)
        verdicts.append(match is not None)
    return verdicts


def _same_risk(first: Risk, second: Risk) -> bool:
    # Catalogues name the nearest gene and papers often another, so a shared variant settles it.
    same_variant = bool(_positions(first.variant) & _positions(second.variant))
    return (
        first.estimate is not None
        and first.estimate == second.estimate
        and all(
            _compatible(getattr(first, part), getattr(second, part), lambda a, b: bool(a == b))
            for part in ("measure", "ci_lower", "ci_upper", "age", "sex")
        )
        and (same_variant or not (_positions(first.variant) and _positions(second.variant)))
        and (same_variant or _compatible(first.gene, second.gene, _same_words))
        and _compatible(first.cancer, second.cancer, _one_contains_other)
        and _compatible(first.subgroup, second.subgroup, _one_contains_other)
    )


def _same_accuracy(first: Accuracy, second: Accuracy) -> bool:
    rates = list(zip(_rates(first), _rates(second), strict=True))
    return (
        any(None not in pair for pair in rates)
        and all(_compatible(*pair, _same_percentage) for pair in rates)
        and _compatible(first.tp, second.tp, int.__eq__)
    )


def _rates(result: Accuracy) -> tuple[float | None, float | None]:
    def rate(printed: float | None, right: int | None, wrong: int | None) -> float | None:
        if printed is not None or right is None or wrong is None or right + wrong == 0:
            return printed
        return 100 * right / (right + wrong)

    return (
        rate(result.sensitivity, result.tp, result.fn),
        rate(result.specificity, result.tn, result.fp),
    )


def _same_percentage(first: float, second: float) -> bool:
    return math.isclose(first, second, abs_tol=PERCENT_ROUNDING)


def _same_value(first: str, second: str) -> bool:
    short, long = sorted((_words(first), _words(second)), key=len)
    if len(short) >= PASSAGE_WORDS:
        return 2 * len(short & long) > len(short)
    if short and short <= long:
        return 2 * len(short) >= len(long) and "non" not in long - short
    same_digits = re.findall(r"\d+", first) == re.findall(r"\d+", second)
    return same_digits and fuzz.ratio(first.casefold(), second.casefold()) >= SAME_SPELLING


def _compatible(
    first: Part | None, second: Part | None, same: Callable[[Part, Part], bool]
) -> bool:
    return first is None or second is None or same(first, second)


def _same_words(first: str, second: str) -> bool:
    return _words(first) == _words(second)


def _one_contains_other(first: str, second: str) -> bool:
    short, long = sorted((_words(first), _words(second)), key=len)
    return short <= long and "non" not in long - short


def _words(text: str) -> set[str]:
    words = re.findall(r"[^\W\d_]+|\d+", text.casefold())
    return {word.removesuffix("s") or word for word in words} - FILLER


def _positions(variant: str | None) -> set[str]:
    """The positions and rs numbers in a variant's name, which survive its many spellings."""
    return set(re.findall(r"\d{2,}", variant or ""))
