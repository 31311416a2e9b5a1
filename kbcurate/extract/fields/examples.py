"""What a lesson teaches about a paper's phrases and sentences, once its noise is allowed for."""

import random
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

from kbcurate.extract.extractor import Label
from kbcurate.extract.fields.paper import Paper, Phrase
from kbcurate.extract.fields.phrase_features import phrase_features
from kbcurate.extract.fields.reading import Reading
from kbcurate.extract.fields.sentence_features import wording_features
from kbcurate.extract.fields.values import shortlist
from kbcurate.extract.fields.words import content_words, keys
from kbcurate.findings import NOT_REPORTED, FieldValue
from kbcurate.models.linear import Features, sigmoid

Labels = tuple[Label, ...]
Verdict = tuple[float, float]  # The chance that it is right, and how much that counts.

DISTANT = 0.3  # The weight of a matched label, where a curator's decision has 1.
NEAR_MISS = 0.1  # The weight of a phrase that overlaps a right one without being it.
# Nobody marks all that is right, so most of what the starter believed about the rest stands.
# Counted as wrong, the rest would teach it to distrust everything that it knew.
BELIEF_KEPT = 0.85
# Curators paste whole abstracts too, so being quoted only adds to the starter's log-odds.
QUOTED_EVIDENCE = 2
SLIGHTEST_CHANCE = 0.002
HARDEST = 15  # Of a paper's unmarked phrases or sentences, so many of the best are all kept,
SAMPLED = 15  # and so many more stand for the rest.
QUOTED = 0.6  # The share of a sentence's word pairs in a passage that quotes it,
PARAPHRASED = 0.3  # and of its words in one that may have been written from it.
SHORTEST_QUOTED = 5  # In words. Any passage may hold those of a shorter sentence by chance.


class Example(NamedTuple):
    features: Features
    right: bool
    weight: float


def value_of(label: Label) -> str:
    values = label.values
    return values.value if isinstance(values, FieldValue) and values.value != NOT_REPORTED else ""


def phrase_examples(reading: Reading, labels: Labels) -> Iterator[Example]:
    paper, pretrained = reading.paper, reading.weights.pretrained
    judged = _judged_phrases(paper, labels)
    right = [phrase for phrase, label in judged.items() if label.right]
    for phrase, label in judged.items():
        yield Example(phrase_features(paper, phrase), label.right, _weight(label))
    # With no right value in sight, the paper's own name for it may be any of its phrases.
    if not (judged if pretrained else right):
        return
    weight = max(map(_weight, judged.values()))
    margins = {
        phrase: reading.weights.phrases.margin(phrase_features(paper, phrase))
        for phrase in shortlist(paper, reading.margins)
        if phrase not in judged
    }
    named = {token for phrase in right for token in phrase.tokens}
    for phrase, stands_for in _thinned(margins):
        near = 1 if named.isdisjoint(phrase.tokens) else NEAR_MISS
        chance = BELIEF_KEPT * sigmoid(margins[phrase]) if pretrained else 0
        yield from _uncertain(phrase_features(paper, phrase), chance, weight * stands_for * near)


def sentence_examples(reading: Reading, labels: Labels, *, passage: bool) -> Iterator[Example]:
    verdicts = _quoted(reading, labels) if passage else _naming(reading, labels)
    pretrained = reading.weights.pretrained
    if any(chance or pretrained for chance, _ in verdicts.values()):
        weight = max(map(_weight, labels))
        margins = {n: margin for n, margin in enumerate(reading.margins) if n not in verdicts}
        for position, stands_for in _thinned(margins):
            chance = BELIEF_KEPT * sigmoid(margins[position]) if pretrained else 0
            verdicts[position] = (chance, weight * stands_for)
    features = wording_features(reading.paper)
    for position, verdict in verdicts.items():
        yield from _uncertain(features[position], *verdict)


def _uncertain(features: Features, chance: float, weight: float) -> Iterator[Example]:
    for right, share in ((True, chance), (False, 1 - chance)):
        if share >= SLIGHTEST_CHANCE:
            yield Example(features, right, weight * share)


def _weight(label: Label) -> float:
    return 1 if label.direct else DISTANT


def _in_order_of_say(labels: Labels) -> list[Label]:
    """Later labels overrule earlier ones: a curator's a matched one, an acceptance a rejection."""
    return sorted(labels, key=lambda label: (label.direct, label.right))


def _judged_phrases(paper: Paper, labels: Labels) -> dict[Phrase, Label]:
    found = ((paper.find(value_of(label)), label) for label in _in_order_of_say(labels))
    return {phrase: label for phrase, label in found if phrase}


def _positions(label: Label) -> list[int]:
    return [place.sentence for place in label.places if place.sentence is not None]


def _quoted(reading: Reading, labels: Labels) -> dict[int, Verdict]:
    verdicts: dict[int, Verdict] = {}
    for label in _in_order_of_say(labels):
        doubted = reading.weights.pretrained and not label.direct
        for position in _quoted_positions(reading.paper, label):
            chance = sigmoid(reading.margins[position] + QUOTED_EVIDENCE) if doubted else 1
            verdicts[position] = (chance if label.right else 0, _weight(label))
    return verdicts


def _quoted_positions(paper: Paper, label: Label) -> list[int]:
    """Goes by the passage's words, since matching picks as many sentences whatever it quotes."""
    passage = value_of(label)
    pairs = set(pairwise(keys(passage)))
    quoted = [
        position
        for position, words in enumerate(paper.keys)
        if sum(pair in pairs for pair in pairwise(words))
        >= QUOTED * max(len(words), SHORTEST_QUOTED)
    ]
    if quoted or not passage:
        return quoted
    if label.direct:
        return _positions(label)
    for best in _positions(label)[:1]:
        words = content_words(paper.article.sentences[best].text)
        if len(words & content_words(passage)) >= PARAPHRASED * max(len(words), SHORTEST_QUOTED):
            return [best]
    return []


def _naming(reading: Reading, labels: Labels) -> dict[int, Verdict]:
    """Of the many sentences that name a value, those that look the most relevant count most."""
    verdicts: dict[int, Verdict] = {}
    for phrase, label in _judged_phrases(reading.paper, labels).items():
        if label.right:
            chances = {m.sentence: sigmoid(reading.margins[m.sentence]) for m in phrase.mentions}
            total = sum(chances.values()) or 1
            verdicts |= {n: (1, _weight(label) * p / total) for n, p in chances.items()}
    for label in labels:
        # A rejected value does not make its sentence irrelevant, which may name the right one too.
        if label.direct and label.right:
            verdicts |= dict.fromkeys(_positions(label), (1, 1))
    return verdicts


def _thinned[Item](margins: Mapping[Item, float]) -> Iterator[tuple[Item, float]]:
    """A few of the items, each with the number that it stands for."""
    ranked = sorted(margins, key=lambda item: -margins[item])
    rest = ranked[HARDEST:]
    sampled = random.Random(0).sample(rest, min(SAMPLED, len(rest)))
    yield from ((item, 1) for item in ranked[:HARDEST])
    yield from ((item, len(rest) / len(sampled)) for item in sampled)
