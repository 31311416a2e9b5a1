"""Which sentences make up a passage, and which code it has."""

import heapq
from collections.abc import Mapping, Sequence

from kbcurate.extract.fields.words import TOKEN, describe
from kbcurate.models.linear import Features, LinearScorer, sigmoid

WORTH_QUOTING = 0.35
LONGEST_PASSAGE = 12
SURE_CODE = 0.93  # Scores run high: this is where nine in ten of the workbook's codes are right.


def passage_sentences(scores: Sequence[float]) -> list[int]:
    best = heapq.nlargest(LONGEST_PASSAGE, range(len(scores)), key=scores.__getitem__)
    return sorted(position for position in best if scores[position] >= WORTH_QUOTING)


def code_features(passage: str) -> Features:
    words = sorted({describe(token)[0] for token in TOKEN.findall(passage)})
    return {word: len(words) ** -0.5 for word in words}


def choose_code(scorers: Mapping[str, LinearScorer], passage: str) -> str | None:
    """None unless one code is both likely and well ahead of the others."""
    features = code_features(passage)
    chances = {code: sigmoid(scorer.margin(features)) for code, scorer in scorers.items()}
    needed = SURE_CODE * max(1, sum(chances.values()))
    return next((code for code, chance in chances.items() if chance >= needed), None)
