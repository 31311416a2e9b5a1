"""The examples of Wadhwa's entity and relation models: a mutation and a number in one sentence.

Each model is a Scorer of pairs. A pair scores zero unless the model takes its first span for a
mutation, its second for a risk estimate, and the two for related.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

Span = tuple[int, int]

MORE_LIKELY_THAN_NOT = 0.5


class Pair(NamedTuple):
    sentence: str
    mutation: Span
    number: Span


class Entities(NamedTuple):
    mutations: set[Span]
    estimates: set[Span]

    def holds(self, pair: Pair) -> bool:
        return pair.mutation in self.mutations and pair.number in self.estimates


def true_entities(pairs: Sequence[Pair], labels: Sequence[bool]) -> dict[str, Entities]:
    """By sentence, the spans that take part in a true relation."""
    entities = {pair.sentence: Entities(set(), set()) for pair in pairs}
    for pair, related in zip(pairs, labels, strict=True):
        if related:
            entities[pair.sentence].mutations.add(pair.mutation)
            entities[pair.sentence].estimates.add(pair.number)
    return entities


def by_sentence(pairs: Sequence[Pair]) -> dict[str, list[int]]:
    positions = defaultdict(list)
    for n, pair in enumerate(pairs):
        positions[pair.sentence].append(n)
    return positions


def all_of(*chances: float) -> float:
    """The chance that every decision is right, or zero if one of them is a no."""
    return math.prod(chances) if min(chances) >= MORE_LIKELY_THAN_NOT else 0.0


def gap(pair: Pair) -> tuple[bool, int]:
    """Orders a number's mutations: those before it, nearest first, then those after."""
    distance = pair.number[0] - pair.mutation[0]
    return distance < 0, abs(distance)
