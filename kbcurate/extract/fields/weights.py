"""The scorers of one field, and those that it starts with."""

import json
import re
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Self

from kbcurate.extract.extractor import Task
from kbcurate.extract.fields.words import TOKEN, content_words, describe
from kbcurate.models.linear import LinearScorer

STARTERS = Path(__file__).with_name("starter")
VALUE_FIELDS = ("index_test", "target_condition", "reference_standard")
PASSAGE_FIELD = "ascertainment"
EXAMPLES = re.compile(r"(?::|\bsuch as\b|\be\.g\.)(.*)")
SCORERS = ("wording", "context", "phrases", "choice")


@dataclass(frozen=True)
class Weights:
    wording: LinearScorer  # A sentence by itself.
    context: LinearScorer  # A sentence among its neighbours and the likely values.
    phrases: LinearScorer = field(default_factory=LinearScorer)  # A phrase by itself.
    choice: LinearScorer = field(default_factory=LinearScorer)  # A phrase among its rivals.
    codes: dict[str, LinearScorer] = field(default_factory=dict)  # A passage, for each code.
    pretrained: bool = False  # Whether they go back to papers in which every sentence was judged.

    def save(self) -> bytes:
        return json.dumps(self, default=vars, sort_keys=True, separators=(",", ":")).encode()

    @classmethod
    def load(cls, saved: bytes) -> Self:
        stored = json.loads(saved)
        return cls(
            **{name: LinearScorer(**stored[name]) for name in SCORERS},
            codes={code: LinearScorer(**scorer) for code, scorer in dict(stored["codes"]).items()},
            pretrained=stored["pretrained"],
        )


def has_starter(task: Task) -> bool:
    return task.name == PASSAGE_FIELD if task.passage else task.name in VALUE_FIELDS


def starter_path(task: Task) -> Path:
    return STARTERS / f"{task.name}.json"


@cache
def starter_weights(task: Task) -> Weights:
    if has_starter(task):
        return Weights.load(starter_path(task).read_bytes())
    return described_weights(task)


def described_weights(task: Task) -> Weights:
    """For a field with no examples, where its own words are the only lead.

    The whole name is just enough for a doubtful suggestion; the description's words add a little.
    So is an answer that the description gives as an example.
    """
    name = content_words(task.name.replace("_", " "))
    shares = dict.fromkeys(content_words(task.description), 0.25)
    shares |= {word: 1 / len(name) for word in name}
    leads = sorted(shares.items())
    words = {f"word:{word}": 6.5 * lead for word, lead in leads}
    headings = {f"heading:{word}": 5 * lead for word, lead in leads}
    wording = LinearScorer(words | headings, -4, inverse_penalty=10)
    if task.passage:
        return Weights(
            wording, LinearScorer({"wording": 1, "previous": 1, "next": 1, "paragraph": 1})
        )
    phrases = {f"lead:{word}": 4 * lead for word, lead in leads} | {"alone": 1, "never alone": -1}
    if examples := _examples(task.description):
        phrases |= {f"whole:{example}": 8 for example in examples}
        phrases |= {"full count": 0.5, "in:methods": 0.5, "in:title": 0.5}
    return Weights(
        wording,
        context=LinearScorer({"wording": 1}),
        phrases=LinearScorer(phrases, -6, inverse_penalty=3),
        choice=LinearScorer({"phrase": 0.3}, -0.7),
    )


def _examples(description: str) -> list[str]:
    """The words of each answer in "The specimen: blood, serum or dried spots"."""
    listed = EXAMPLES.search(description)
    answers = re.split(r"[,;()]|\bor\b|\.$", listed[1]) if listed else []
    words = ([describe(token)[0] for token in TOKEN.findall(answer)] for answer in answers)
    return [" ".join(answer) for answer in words if answer]
