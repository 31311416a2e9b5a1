"""The scorers of one field, and those that it starts with."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from kbcurate.extract.extractor import Task
from kbcurate.extract.fields.words import content_words
from kbcurate.models.linear import LinearScorer

STARTERS = Path(__file__).with_name("starter")
BUILT_IN = {
    "index_test": False,
    "target_condition": False,
    "reference_standard": False,
    "ascertainment": True,
}  # Whether each is a passage.


@dataclass(frozen=True)
class Weights:
    wording: LinearScorer  # A sentence by itself.
    context: LinearScorer  # A sentence among its neighbours and the likely values.
    phrases: LinearScorer = field(default_factory=LinearScorer)  # A phrase by itself.
    choice: LinearScorer = field(default_factory=LinearScorer)  # A phrase among its rivals.
    codes: dict[str, LinearScorer] = field(default_factory=dict)  # A passage, for each code.

    def save(self) -> bytes:
        return json.dumps(self, default=vars, sort_keys=True, separators=(",", ":")).encode()

    @classmethod
    def load(cls, saved: bytes) -> Self:
        stored = json.loads(saved)
        codes = {code: LinearScorer(**scorer) for code, scorer in dict(stored.pop("codes")).items()}
        return cls(**{name: LinearScorer(**stored[name]) for name in stored}, codes=codes)


def has_starter(task: Task) -> bool:
    return BUILT_IN.get(task.name) == task.passage


def starter_path(task: Task) -> Path:
    return STARTERS / f"{task.name}.json"


def starter_weights(task: Task) -> Weights:
    if has_starter(task):
        return Weights.load(starter_path(task).read_bytes())
    return described_weights(task)


def described_weights(task: Task) -> Weights:
    """With no examples, the field's own words are the only lead."""
    words = sorted(content_words(f"{task.name.replace('_', ' ')} {task.description}"))
    wording = {f"word:{word}": 4.0 for word in words} | {f"heading:{word}": 2.0 for word in words}
    phrases = {f"near:{word}": 1.0 for word in words}
    return Weights(
        wording=LinearScorer(wording, -4.0, 10),
        context=LinearScorer({"wording": 1.0, "names surely": 3.0}),
        phrases=LinearScorer(phrases, -6.0, 3),
        choice=LinearScorer({"phrase": 1.0}),
    )
