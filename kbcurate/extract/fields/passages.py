"""Which sentences make up a passage, and which code it has."""

import heapq
import math
from collections.abc import Mapping, Sequence

from kbcurate.extract.fields.lexicon import word_class
from kbcurate.extract.fields.words import generalised, stems
from kbcurate.models.linear import Features, LinearScorer, sigmoid

WORTH_QUOTING = 0.4
LONGEST_PASSAGE = 12
SURE_CODE = 0.8


def passage_sentences(scores: Sequence[float]) -> list[int]:
    best = heapq.nlargest(LONGEST_PASSAGE, range(len(scores)), key=scores.__getitem__)
    return sorted(position for position in best if scores[position] >= WORTH_QUOTING)


def code_features(passage: str) -> Features:
    words = list(map(generalised, stems(passage)))
    names = [f"word:{word}" for word in words]
    names += (f"cue:{name}" for name in map(word_class, words) if name)
    return dict.fromkeys(names, 1 / math.sqrt(len(set(names)) or 1))


def choose_code(scorers: Mapping[str, LinearScorer], passage: str) -> str | None:
    features = code_features(passage)
    chances = {code: sigmoid(scorer.margin(features)) for code, scorer in scorers.items()}
    return next(
        (
            code
            for code, chance in chances.items()
            if chance >= SURE_CODE * max(1, sum(chances.values()))
        ),
        None,
    )
