"""Which of a paper's statements a row of the knowledge base stands for."""

import re
from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

from kbcurate.extract.extractor import Label, Lesson
from kbcurate.extract.risks.candidates import Candidate, InSentence
from kbcurate.extract.risks.statements import Statement
from kbcurate.findings import Evidence, Risk
from kbcurate.vocab.cancers import canonical_cancer
from kbcurate.vocab.genes import canonical_gene
from kbcurate.vocab.variants import find_variants, variant_key
from kbcurate.vocab.vocabulary import Vocabulary

# A paper can print one value many times over, so other things have to agree too.
_AGREEMENT = {"variant": 2.0, "gene": 1.0, "cancer": 1.0, "age": 1.0}
_SAME_INTERVAL, _OTHER_INTERVAL = 3.0, -1.5
_JUDGED_PLACE, _MATCHED_PLACE = 2.0, 0.5
_LEAST_FIT = 0.6


class Match(NamedTuple):
    statement: Statement
    label: Label
    risk: Risk  # The label's values, under the names that the vocabulary gives them.


def stated(risk: Risk, slot: str) -> str:
    value = getattr(risk, slot)
    return f"{value:g}" if isinstance(value, int | float) else value or ""


def agrees(slot: str, name: str, wanted: str) -> bool:
    if not (name and wanted):
        return name == wanted
    if slot == "variant":
        return not _variant_keys(name).isdisjoint(_variant_keys(wanted))
    return set(re.split(", ?", name)) == set(re.split(", ?", wanted))


def match_labels(lesson: Lesson, statements: list[Statement]) -> list[Match]:
    """Each label with the statement that fits it best. A label that fits none is left out."""
    by_value = defaultdict(list)
    for statement in statements:
        by_value[statement.risk.estimate].append(statement)
    matches = []
    for label in lesson.labels:
        if isinstance(label.values, Risk):
            risk = _normalised(label.values, lesson.hints.vocabulary)
            options = (Match(statement, label, risk) for statement in by_value[risk.estimate])
            if (best := max(options, key=_fit, default=None)) and _fit(best) > _LEAST_FIT:
                matches.append(best)
    return matches


def _normalised(risk: Risk, vocabulary: Vocabulary) -> Risk:
    genes = re.findall(r"[\w.-]+", risk.gene or "")
    return replace(
        risk,
        gene=",".join(canonical_gene(gene, vocabulary) or gene for gene in genes),
        cancer=risk.cancer and (canonical_cancer(risk.cancer, vocabulary) or risk.cancer),
    )


def _variant_keys(name: str) -> set[str]:
    return {variant_key(variant.name) for variant in find_variants(name)}


def _fit(match: Match) -> float:
    statement, label, risk = match
    found = statement.risk
    fit = sum(
        weight * chance
        for slot, weight in _AGREEMENT.items()
        if (wanted := stated(risk, slot))
        for name, chance in statement.links[slot].chances.items()
        if agrees(slot, name, wanted)
    )
    if risk.ci_lower is not None and found.ci_lower is not None:
        same = (risk.ci_lower, risk.ci_upper) == (found.ci_lower, found.ci_upper)
        fit += _SAME_INTERVAL if same else _OTHER_INTERVAL
    if any(_is_at(c, place) for c in statement.candidates for place in label.places):
        fit += _JUDGED_PLACE if label.direct else _MATCHED_PLACE
    return fit


def _is_at(candidate: Candidate, place: Evidence) -> bool:
    if isinstance(candidate.place, InSentence):
        return candidate.place.sentence == place.sentence
    return candidate.place == (place.table, place.row, place.column)
