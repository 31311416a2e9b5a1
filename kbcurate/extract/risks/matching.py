"""Which of a paper's statements a row of the knowledge base stands for."""

import re
from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

from kbcurate.extract.extractor import Label, Lesson
from kbcurate.extract.risks.candidates import SUBJECTS, InCell, InSentence
from kbcurate.extract.risks.statements import Statement
from kbcurate.findings import Risk
from kbcurate.vocab.cancers import canonical_cancer
from kbcurate.vocab.genes import canonical_gene
from kbcurate.vocab.variants import find_variants, variant_key
from kbcurate.vocab.vocabulary import Vocabulary


class Match(NamedTuple):
    statement: Statement
    label: Label
    risk: Risk  # The label's values, under the names that this package uses.


def stated(risk: Risk, slot: str) -> str:
    value = getattr(risk, slot)
    return f"{value:g}" if isinstance(value, int | float) else value or ""


def agrees(slot: str, name: str, wanted: str) -> bool:
    if not (name and wanted):
        return name == wanted
    if slot == "variant":
        return bool(_variant_keys(name) & _variant_keys(wanted))
    return set(re.split(", ?", name)) == set(re.split(", ?", wanted))


def match_labels(lesson: Lesson, statements: list[Statement]) -> list[Match]:
    """Each label with the statement that fits it best. A label that fits none is left out."""
    by_value = defaultdict(list)
    for statement in statements:
        by_value[statement.risk.estimate].append(statement)
    matches = []
    for label in lesson.labels:
        if isinstance(label.values, Risk) and label.values.estimate:
            risk = _normalised(label.values, lesson.hints.vocabulary)
            fits = {s: _fit(s, label, risk) for s in by_value[risk.estimate]}
            if fits and fits[best := max(fits, key=fits.__getitem__)] > 0:
                matches.append(Match(best, label, risk))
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


def _fit(statement: Statement, label: Label, risk: Risk) -> float:
    """A value can be printed many times over, so something else has to agree too."""
    found = statement.risk
    fit = 0.0
    if risk.ci_lower is not None and found.ci_lower is not None:
        fit += 3 if (risk.ci_lower, risk.ci_upper) == (found.ci_lower, found.ci_upper) else -1.5
    for slot in (*SUBJECTS, "age"):
        if wanted := stated(risk, slot):
            chance = sum(
                p for name, p in statement.links[slot].chances.items() if agrees(slot, name, wanted)
            )
            fit += (2 if slot == "variant" else 1) * chance
    places = {
        InCell(e.table, e.row, e.column) if e.table is not None else e.sentence
        for e in label.places
    }
    if any(
        (c.place.sentence if isinstance(c.place, InSentence) else c.place) in places
        for c in statement.candidates
    ):
        fit += 2 if label.direct else 0.5
    return fit - 0.6
