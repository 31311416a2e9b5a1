"""A risk as the paper states it: one estimate, wherever it is repeated."""

import math
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain

from kbcurate.article import Article
from kbcurate.extract.risks.candidates import SLOTS, SUBJECTS, Candidate, InCell
from kbcurate.extract.risks.linking import Chances, Linker, likeliest
from kbcurate.extract.risks.paper import Paper
from kbcurate.extract.risks.prose import find_in_prose
from kbcurate.extract.risks.tables import find_in_tables
from kbcurate.findings import Evidence, Risk
from kbcurate.models.linear import LinearScorer

_SURE = 0.8  # A link this likely tells two estimates of the same value apart.
_LEAST_CHANCE = {slot: 0.3 if slot in (*SUBJECTS, "age") else 0.7 for slot in SLOTS}
_UNOFFERED = 0.01
_TELLING = ("gene", "variant", "cancer", "age", "sex")


@dataclass(eq=False)
class Statement:
    candidates: list[Candidate] = field(default_factory=list)
    links: list[dict[str, Chances]] = field(default_factory=list)  # One for each candidate.

    @cached_property
    def chances(self) -> dict[str, Chances]:
        return {
            slot: _combine([link[slot] for link in self.links if slot in link]) for slot in SLOTS
        }

    @cached_property
    def names(self) -> dict[str, str]:
        """The likeliest name for each slot, or none where even that one is unlikely."""
        best = {slot: likeliest(chances) for slot, chances in self.chances.items()}
        return {
            slot: name if self.chances[slot][name] >= _LEAST_CHANCE[slot] else ""
            for slot, name in best.items()
        }

    def evidence(self, article: Article) -> tuple[Evidence, ...]:
        return tuple(candidate.place.evidence(article) for candidate in self.candidates)

    @property
    def certainty(self) -> float:
        """The chance that its links are right."""
        return math.prod(self.chances[slot][self.names[slot]] for slot in ("gene", "cancer", "age"))

    @cached_property
    def risk(self) -> Risk:
        fullest = max(self.candidates, key=lambda c: (c.lower is not None, _states_measure(c)))
        measure = max(self.candidates, key=_states_measure).measure
        names = self.names
        return Risk(
            gene=names["gene"] or None,
            variant=names["variant"] or None,
            cancer=names["cancer"] or None,
            measure=measure,
            estimate=fullest.estimate,
            ci_lower=fullest.lower,
            ci_upper=fullest.upper,
            age=float(names["age"]) if names["age"] else None,
            subgroup=names["subgroup"] or None,
            sex=names["sex"] or None,
            race=names["race"] or None,
            carriers=int(names["carriers"]) if names["carriers"] else None,
        )


def find_statements(paper: Paper, scorer: LinearScorer) -> list[Statement]:
    """Statements in the order in which they first occur, with cells taken before sentences."""
    by_value: defaultdict[float, list[Statement]] = defaultdict(list)
    statements = []
    linker = Linker(paper, scorer)
    for candidate in chain(find_in_tables(paper), find_in_prose(paper)):
        link = linker.link(candidate)
        fits = {s: fit for s in by_value[candidate.estimate] if (fit := _fit(s, candidate, link))}
        if fits:
            statement = max(fits, key=fits.__getitem__)
        else:
            statements.append(statement := Statement())
            by_value[candidate.estimate].append(statement)
        statement.candidates.append(candidate)
        statement.links.append(link)
    return statements


def _fit(statement: Statement, candidate: Candidate, link: dict[str, Chances]) -> float:
    """How well a candidate repeats a statement; 0 if it says something else."""
    fit = 1.0
    for other, other_link in zip(statement.candidates, statement.links, strict=True):
        if _differ_in_print(candidate, other):
            return 0
        # An estimate and both its bounds seldom recur by chance.
        same_bounds = candidate.lower is not None and other.lower is not None
        conflicts = [slot for slot in _TELLING if _conflict(link.get(slot), other_link.get(slot))]
        if conflicts and (not same_bounds or _side_by_side(candidate, other) or "age" in conflicts):
            return 0
        if _side_by_side(candidate, other) and _names(link) != _names(other_link):
            return 0
        overlap = sum(_overlap(link[slot], other_link[slot]) for slot in SUBJECTS)
        fit = max(fit, 1 + overlap + same_bounds)
    return fit


def _differ_in_print(a: Candidate, b: Candidate) -> bool:
    if a.measure != b.measure and (
        "CR" in (a.measure, b.measure)
        or (_states_measure(a) and _states_measure(b) and None in (a.lower, b.lower))
    ):
        return True
    return None not in (a.lower, b.lower) and (a.lower, a.upper) != (b.lower, b.upper)


def _side_by_side(a: Candidate, b: Candidate) -> bool:
    """One table or sentence has no reason to print an estimate twice."""
    return isinstance(a.place, InCell) == isinstance(b.place, InCell) and a.place[0] == b.place[0]


def _states_measure(candidate: Candidate) -> bool:
    return not candidate.cues & {"read:fold", "read:usual", "read:nearby"}


def _names(link: dict[str, Chances]) -> dict[str, str]:
    return {slot: likeliest(chances) for slot, chances in link.items()}


def _conflict(a: Chances | None, b: Chances | None) -> bool:
    if not (a and b):
        return False
    first, second = likeliest(a), likeliest(b)
    return bool(first and second) and first != second and _overlap(a, b) < 1 - _SURE


def _overlap(a: Chances, b: Chances) -> float:
    return sum(min(chance, b.get(name, 0.0)) for name, chance in a.items())


def _combine(opinions: list[Chances]) -> Chances:
    """Each place counts by how sure it is; one that names nothing defers to one that does."""
    if len(opinions) <= 1:
        return opinions[0] if opinions else {"": 1.0}
    combined: defaultdict[str, float] = defaultdict(float)
    for chances in opinions:
        name = likeliest(chances)
        weight = chances[name] / (1.001 - chances[name]) if name else _UNOFFERED
        for option, chance in chances.items():
            combined[option] += weight * chance
    total = math.fsum(combined.values())
    return {name: value / total for name, value in combined.items()}
