"""What a lesson teaches about a paper's phrases and sentences, once its noise is allowed for."""

import random
from collections.abc import Iterator, Mapping
from typing import NamedTuple, TypeVar

from kbcurate.extract.extractor import Label
from kbcurate.extract.fields.paper import Paper, Phrase
from kbcurate.extract.fields.phrase_features import phrase_features
from kbcurate.extract.fields.reading import Reading
from kbcurate.extract.fields.sentence_features import wording_features
from kbcurate.extract.fields.values import shortlist
from kbcurate.extract.fields.words import content_words
from kbcurate.findings import NOT_REPORTED, FieldValue
from kbcurate.models.linear import Features, sigmoid

Item = TypeVar("Item")
Labels = tuple[Label, ...]
Verdict = tuple[bool, float]  # Whether it is right, and how much that counts.

DISTANT = 0.3  # The weight of a matched label, where a curator's decision has 1.
NEAR_MISS = 0.1  # The weight of a phrase that overlaps a right one without being it.
HARDEST = 15  # Of a paper's wrong phrases or sentences, so many of the best scored are all kept,
SAMPLED = 15  # and so many more stand for the rest.
QUOTED = 0.7  # The share of its words that a passage holds of a sentence that it quotes,
PARAPHRASED = 0.3  # and of one that it may have been written from.
SHORTEST_QUOTED = 4  # In words. Any passage holds those of a shorter sentence by chance.


class Example(NamedTuple):
    features: Features
    right: bool
    weight: float


def value_of(label: Label) -> str:
    values = label.values
    return values.value if isinstance(values, FieldValue) and values.value != NOT_REPORTED else ""


def phrase_examples(reading: Reading, labels: Labels) -> Iterator[Example]:
    paper = reading.paper
    judged = _judged_phrases(paper, labels)
    right = [phrase for phrase, label in judged.items() if label.right]
    for phrase, label in judged.items():
        yield Example(phrase_features(paper, phrase), label.right, _weight(label))
    if not right:  # The paper's own name for the value may be any of its phrases.
        return
    weight = max(_weight(judged[phrase]) for phrase in right)
    margins = {
        phrase: reading.weights.phrases.margin(phrase_features(paper, phrase))
        for phrase in shortlist(paper, reading.margins)
        if phrase not in judged
    }
    named = {token for phrase in right for token in phrase.tokens}
    for phrase, stands_for in _thinned(margins):
        near = 1 if named.isdisjoint(phrase.tokens) else NEAR_MISS
        yield Example(phrase_features(paper, phrase), False, weight * stands_for * near)


def sentence_examples(reading: Reading, labels: Labels, *, passage: bool) -> Iterator[Example]:
    verdicts = _quoted(reading.paper, labels) if passage else _naming(reading, labels)
    features = wording_features(reading.paper)
    for position, (right, weight) in verdicts.items():
        yield Example(features[position], right, weight)
    if not any(right for right, _ in verdicts.values()):
        return
    weight = max(_weight(label) for label in labels if label.right)
    margins = {n: margin for n, margin in enumerate(reading.margins) if n not in verdicts}
    for position, stands_for in _thinned(margins):
        # Nobody marks every relevant sentence, so one that looks relevant is a weak negative.
        doubt = 1 - sigmoid(margins[position])
        yield Example(features[position], False, weight * stands_for * doubt)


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


def _quoted(paper: Paper, labels: Labels) -> dict[int, Verdict]:
    """Goes by the passage's words, since matching picks as many sentences whatever it quotes."""
    bags = [content_words(sentence.text) for sentence in paper.article.sentences]
    verdicts: dict[int, Verdict] = {}
    for label in _in_order_of_say(labels):
        words = content_words(value_of(label))
        shares = [len(bag & words) / max(len(bag), SHORTEST_QUOTED) for bag in bags]
        quoted = [position for position, share in enumerate(shares) if share >= QUOTED]
        if not quoted and words:
            matched = [n for n in _positions(label)[:1] if shares[n] >= PARAPHRASED]
            quoted = _positions(label) if label.direct else matched
        verdicts |= dict.fromkeys(quoted, (label.right, _weight(label)))
    return verdicts


def _naming(reading: Reading, labels: Labels) -> dict[int, Verdict]:
    """Of the many sentences that name a value, those that look the most relevant count most."""
    verdicts: dict[int, Verdict] = {}
    for phrase, label in _judged_phrases(reading.paper, labels).items():
        if label.right:
            chances = {m.sentence: sigmoid(reading.margins[m.sentence]) for m in phrase.mentions}
            total = sum(chances.values()) or 1
            verdicts |= {n: (True, _weight(label) * p / total) for n, p in chances.items()}
    for label in labels:
        # A rejected value does not make its sentence irrelevant, which may name the right one too.
        if label.direct and label.right:
            verdicts |= dict.fromkeys(_positions(label), (True, 1))
    return verdicts


def _thinned(margins: Mapping[Item, float]) -> Iterator[tuple[Item, float]]:
    """A few of the items, each with the number that it stands for."""
    ranked = sorted(margins, key=lambda item: -margins[item])
    rest = ranked[HARDEST:]
    sampled = random.Random(0).sample(rest, min(SAMPLED, len(rest)))
    yield from ((item, 1) for item in ranked[:HARDEST])
    yield from ((item, len(rest) / len(sampled)) for item in sampled)
