"""Whether two statements about one paper say the same thing."""

import math
import re
from collections.abc import Callable, Iterable, Sequence

from rapidfuzz import fuzz

from kbcurate.extract.fields.words import content_words
from kbcurate.findings import Accuracy, FieldValue, Risk, Values
from kbcurate.vocab.variants import find_variants, variant_key

FILLER = frozenset({"cancer", "carcinoma", "test", "assay"})
NEGATIONS = frozenset({"non", "negative"})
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
    if first.estimate is None or first.estimate != second.estimate:
        return False
    # Catalogues name the nearest gene and papers often another, so a shared variant settles it.
    variants = _variant_keys(first.variant), _variant_keys(second.variant)
    same_variant = not variants[0].isdisjoint(variants[1])
    return (
        all(
            _compatible(getattr(first, part), getattr(second, part), lambda a, b: bool(a == b))
            for part in ("measure", "ci_lower", "ci_upper", "age", "sex")
        )
        and (same_variant or not all(variants))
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
    ours, theirs = _words(first), _words(second)
    shared, fewest = len(ours & theirs), min(len(ours), len(theirs))
    if fewest >= PASSAGE_WORDS:
        return shared > fewest / 2
    if shared and shared == fewest:
        return len(ours ^ theirs) <= shared and _one_contains_other(first, second)
    same_digits = re.findall(r"\d+", first) == re.findall(r"\d+", second)
    return same_digits and fuzz.ratio(first.casefold(), second.casefold()) >= SAME_SPELLING


def _compatible[Part](
    first: Part | None, second: Part | None, same: Callable[[Part, Part], bool]
) -> bool:
    return first is None or second is None or same(first, second)


def _same_words(first: str, second: str) -> bool:
    return _words(first) == _words(second)


def _one_contains_other(first: str, second: str) -> bool:
    """As "hereditary breast" does "breast", but not as "non-Hodgkin" does "Hodgkin"."""
    ours, theirs = _words(first), _words(second)
    return not (ours - theirs and theirs - ours) and NEGATIONS.isdisjoint(ours ^ theirs)


def _words(text: str) -> frozenset[str]:
    return content_words(text) - FILLER


def _variant_keys(name: str | None) -> set[str]:
    """One for each name in a cell such as "Lys751Gln (rs13181)"."""
    return {variant_key(variant.name) for variant in find_variants(name or "")}
