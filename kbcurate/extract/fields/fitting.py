"""Learning a field from a team's lessons."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, zip_longest
from typing import NamedTuple

from kbcurate.extract.extractor import Label, Lesson, Task
from kbcurate.extract.fields.paper import analyse
from kbcurate.extract.fields.phrase_features import phrase_features
from kbcurate.extract.fields.reading import Reading
from kbcurate.extract.fields.values import overlap, shortlist
from kbcurate.extract.fields.weights import Weights
from kbcurate.findings import NOT_REPORTED, FieldValue
from kbcurate.models.linear import Features, LinearScorer, sigmoid

MOST_LESSONS = 300
DISTANT = 0.3  # The weight of a matched label, where a curator's decision has 1.
HARDEST = 15  # Of a paper's wrong phrases, those that score best are all kept,
SAMPLED = 15  # and this many more stand for the rest.
NEAR_MISS = 0.2  # The weight of a phrase that overlaps a right one without being it.


class Example(NamedTuple):
    features: Features
    right: bool
    weight: float


def refit(task: Task, weights: Weights, lessons: Sequence[Lesson]) -> Weights:
    return weights


def fitted(scorer: LinearScorer, examples: Iterable[Example], rarest: int = 2) -> LinearScorer:
    """Features in fewer than `rarest` examples are left out: they only bloat the model."""
    kept = list(examples)
    counts = Counter(chain.from_iterable(example.features for example in kept))
    return scorer.fit(
        [{name: x for name, x in e.features.items() if counts[name] >= rarest} for e in kept],
        [example.right for example in kept],
        [example.weight for example in kept],
    )


def spread(lessons: Sequence[Lesson], most: int) -> list[Lesson]:
    """Lessons from each group in turn, so that a large review does not drown the others."""
    groups: dict[str, list[Lesson]] = {}
    for lesson in sorted(lessons, key=lambda lesson: not any(x.direct for x in lesson.labels)):
        groups.setdefault(lesson.group, []).append(lesson)
    return list(filter(None, chain.from_iterable(zip_longest(*groups.values()))))[:most]


def value_of(label: Label) -> str:
    values = label.values
    return values.value if isinstance(values, FieldValue) and values.value != NOT_REPORTED else ""


def phrase_examples(lesson: Lesson, weights: Weights) -> Iterator[Example]:
    paper = analyse(lesson.article)
    judged = {phrase: label for label in lesson.labels if (phrase := paper.find(value_of(label)))}
    right = [phrase for phrase, label in judged.items() if label.right]
    others = [p for p in shortlist(paper, Reading(paper, weights).margins) if p not in judged]
    chances = {
        phrase: sigmoid(weights.phrases.margin(phrase_features(paper, phrase)))
        for phrase in (*judged, *others)
    }
    for phrase, label in judged.items():
        if label.direct:
            yield Example(phrase_features(paper, phrase), label.right, 1)
        elif label.right:
            # A review's row lists what any of its studies may use, so not every name found is meant.
            plausible = chances[phrase] / max(map(chances.__getitem__, right))
            yield Example(phrase_features(paper, phrase), True, DISTANT * plausible**0.5)
    if not right:
        return
    weight = 1 if any(judged[phrase].direct for phrase in right) else DISTANT
    others.sort(key=lambda phrase: -chances[phrase])
    hardest, rest = others[:HARDEST], others[HARDEST:]
    sampled = random.Random(0).sample(rest, min(SAMPLED, len(rest)))
    for phrase in hardest + sampled:
        stands_for = 1 if phrase in hardest else len(rest) / len(sampled)
        near = NEAR_MISS if any(overlap(paper, phrase, other) for other in right) else 1
        yield Example(phrase_features(paper, phrase), False, weight * stands_for * near)
