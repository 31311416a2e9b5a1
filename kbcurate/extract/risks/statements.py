"""A risk as the paper states it: one estimate, wherever it is repeated."""

import math
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, product

from kbcurate.article import Article
from kbcurate.extract.risks.candidates import SLOTS, SUBJECTS, Candidate, InCell, Link
from kbcurate.extract.risks.linking import Linker
from kbcurate.extract.risks.measures import CUMULATIVE
from kbcurate.extract.risks.paper import Paper
from kbcurate.extract.risks.prose import find_in_prose
from kbcurate.extract.risks.tables import find_in_tables
from kbcurate.findings import Evidence, Risk
from kbcurate.models.linear import LinearScorer

# Below these chances a part is left empty.
_LEAST_CHANCE = dict.fromkeys(SLOTS, 0.7) | {"gene": 0.3, "cancer": 0.3, "age": 0.3, "variant": 0.5}
_DISTINGUISHING = ("gene", "variant", "cancer", "age", "sex")
_GUESSED_MEASURE = frozenset(("read:fold", "read:usual", "read:nearby"))
_GUESS_CHANCE = 0.8
_MISPRINT = 0.1  # How far bounds may differ where the text repeats them, over the width.
_LEAST_OVERLAP = 0.2
_MOST_COMPARED = 50  # Statements of one value, so that a huge table takes linear time.


@dataclass(eq=False)
class Statement:
    candidates: list[Candidate] = field(default_factory=list)

    @cached_property
    def links(self) -> dict[str, Link]:
        return {slot: _combine([c.link(slot) for c in self.candidates]) for slot in SLOTS}

    @cached_property
    def names(self) -> dict[str, str]:
        return {
            slot: link.name if link.chance >= _LEAST_CHANCE[slot] else ""
            for slot, link in self.links.items()
        }

    @property
    def certainty(self) -> float:
        """The chance that its parts are right. A row without a variant is still a true one."""
        slots = ("gene", "cancer", "age", *["variant"] * bool(self.names["variant"]))
        measure = 1 if any(map(_states_measure, self.candidates)) else _GUESS_CHANCE
        return measure * math.prod(self.links[slot].chances[self.names[slot]] for slot in slots)

    @cached_property
    def risk(self) -> Risk:
        printed = max(self.candidates, key=lambda candidate: candidate.lower is not None)
        names = self.names
        return Risk(
            gene=names["gene"] or None,
            variant=names["variant"] or None,
            cancer=names["cancer"] or None,
            measure=max(self.candidates, key=_states_measure).measure,
            estimate=printed.estimate,
            ci_lower=printed.lower,
            ci_upper=printed.upper,
            age=float(names["age"]) if names["age"] else None,
            subgroup=names["subgroup"] or None,
            sex=names["sex"] or None,
            race=names["race"] or None,
            carriers=int(names["carriers"]) if names["carriers"] else None,
        )

    def evidence(self, article: Article) -> tuple[Evidence, ...]:
        return tuple(candidate.place.evidence(article) for candidate in self.candidates)


def find_statements(paper: Paper, scorer: LinearScorer) -> list[Statement]:
    """In the order in which they first occur, taking cells before sentences."""
    by_value: defaultdict[float, list[Statement]] = defaultdict(list)
    statements = []
    linker = Linker(paper, scorer)
    for candidate in chain(find_in_tables(paper), find_in_prose(paper)):
        linker.link(candidate)
        alike = by_value[candidate.estimate]
        fits = {s: fit for s in alike[-_MOST_COMPARED:] if (fit := _fit(s, candidate))}
        statement = max(fits, key=fits.__getitem__, default=Statement())
        if not fits:
            statements.append(statement)
            alike.append(statement)
        statement.candidates.append(candidate)
    return _without_roundings(statements)


def _without_roundings(statements: list[Statement]) -> list[Statement]:
    """The text's "1.4 (1.1–1.8)" is evidence for a table's "1.42 (1.13–1.79)"."""
    exact: dict[tuple[float, ...], Statement] = {}
    for statement in statements:
        rounded = tuple(round(value, 1) for value in _printed(statement))
        if rounded != _printed(statement):
            exact.setdefault(rounded, statement)
    kept = []
    for statement in statements:
        finer = exact.get(_printed(statement))
        pairs = product(statement.candidates, finer.candidates[:1] if finer else ())
        if finer and not any(
            _is_cell(a) or _side_by_side(a, b) or _conflicts(a, b) for a, b in pairs
        ):
            finer.candidates += statement.candidates
        else:
            kept.append(statement)
    return kept


def _printed(statement: Statement) -> tuple[float, ...]:
    """Its estimate and both bounds, or nothing."""
    bounded = ((c.estimate, c.lower, c.upper) for c in statement.candidates if c.lower and c.upper)
    return next(bounded, ())


def _fit(statement: Statement, candidate: Candidate) -> float:
    """How well a candidate repeats a statement; 0 if it says something else."""
    others = statement.candidates[:_MOST_COMPARED]
    if any(_differ(candidate, other) for other in others):
        return 0
    return 1 + max(
        sum(_overlap(candidate.link(slot), other.link(slot)) for slot in SUBJECTS)
        + 2 * _same_interval(candidate, other)
        for other in others
    )


def _differ(a: Candidate, b: Candidate) -> bool:
    in_cells = _is_cell(a), _is_cell(b)
    if (a.measure == CUMULATIVE) != (b.measure == CUMULATIVE):
        return True
    if _side_by_side(a, b):
        printed = (a.measure, a.lower, a.upper) != (b.measure, b.lower, b.upper)
        return printed or any(a.link(slot).name != b.link(slot).name for slot in SLOTS)
    conflicts = _conflicts(a, b)
    if _same_interval(a, b):
        # An estimate and both its bounds seldom recur by chance, unless they are whole numbers.
        return conflicts and (all(in_cells) or a.measure == CUMULATIVE)
    exact = any(in_cells) or "part:abstract" in a.cues & b.cues  # Too short to misquote itself.
    if None not in (a.lower, b.lower) and (exact or not _nearly_same_interval(a, b)):
        return True
    if a.measure != b.measure and _states_measure(a) and _states_measure(b):
        return True
    return conflicts or (all(in_cells) and a.link("subgroup").name != b.link("subgroup").name)


def _is_cell(candidate: Candidate) -> bool:
    return isinstance(candidate.place, InCell)


def _side_by_side(a: Candidate, b: Candidate) -> bool:
    """One table or sentence has no reason to print an estimate twice."""
    return _is_cell(a) == _is_cell(b) and a.place[0] == b.place[0]


def _same_interval(a: Candidate, b: Candidate) -> bool:
    return a.lower is not None and (a.lower, a.upper) == (b.lower, b.upper)


def _nearly_same_interval(a: Candidate, b: Candidate) -> bool:
    """Off in the last digit, by little next to the interval's width."""
    if a.lower is None or a.upper is None or b.lower is None or b.upper is None:
        return False
    return abs(a.lower - b.lower) + abs(a.upper - b.upper) < _MISPRINT * (a.upper - a.lower)


def _states_measure(candidate: Candidate) -> bool:
    return _GUESSED_MEASURE.isdisjoint(candidate.cues)


def _conflicts(a: Candidate, b: Candidate) -> bool:
    """An inherited name is only a guess, so it tells no two estimates apart."""
    links = ((a.link(slot), b.link(slot)) for slot in _DISTINGUISHING)
    return any(x.near and y.near and _overlap(x, y) < _LEAST_OVERLAP for x, y in links)


def _overlap(a: Link, b: Link) -> float:
    return sum(min(chance, b.chances.get(name, 0.0)) for name, chance in a.chances.items())


def _combine(links: list[Link]) -> Link:
    """Places with a name beside the estimate outrank the rest. Each counts by how sure it is."""
    heard = [link for link in links if link.near] or [link for link in links if link.name] or links
    if len(heard) == 1:
        return heard[0]
    votes: defaultdict[str, float] = defaultdict(float)
    weights = [link.chance / (1.001 - link.chance) for link in heard]
    total = sum(weights)
    for link, weight in zip(heard, weights, strict=True):
        for name, chance in link.chances.items():
            votes[name] += chance * weight / total
    return Link(max(votes, key=votes.__getitem__), votes, heard[0].near)
