"""What the published methods share: settings, a scorer, and how both are trained and saved."""

import math
import random
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, NamedTuple, Self

from kbcurate.errors import InputError
from kbcurate.extract.extractor import Lesson, Task
from kbcurate.models.archive import pack, unpack
from kbcurate.models.scorer import Scorer

Settings = Mapping[str, Any]

BIOBERT = "dmis-lab/biobert-v1.1"
SCIBERT = "allenai/scibert_scivocab_uncased"
CHOICES = {
    "loss": ("pairwise", "pointwise"),
    "text": ("raw", "concepts"),
    "vectors": ("mean", "weighted", "cls"),
}
# `sentences` caps the training sentences, by a random sample; 0 takes them all.
COMMON = {"seed": 0, "sentences": 0}
LARGEST_NUMBER = 2**31


class Labelled[Example](NamedTuple):
    """The examples that one sentence gives."""

    examples: Sequence[Example]
    labels: Sequence[bool]


@dataclass
class Method[Example]:
    DEFAULTS: ClassVar[Settings]
    SCORER: ClassVar[type[Scorer[Any]]]

    task: Task
    settings: Settings
    scorer: Scorer[Example]

    @classmethod
    def new_scorer(cls, settings: Settings) -> Scorer[Example]:
        raise NotImplementedError

    def labelled_sentences(self, lesson: Lesson) -> Iterable[Labelled[Example]]:
        raise NotImplementedError

    @classmethod
    def start(cls, task: Task, **settings: str) -> Self:
        defaults = {**cls.DEFAULTS, **COMMON}
        chosen = defaults | {name: _read(name, text, defaults) for name, text in settings.items()}
        return cls(task, chosen, cls.new_scorer(chosen))

    def fit(self, lessons: Sequence[Lesson]) -> Self:
        sentences = [sentence for lesson in lessons for sentence in self.labelled_sentences(lesson)]
        if 0 < self.settings["sentences"] < len(sentences):
            generator = random.Random(self.settings["seed"])
            kept = generator.sample(range(len(sentences)), self.settings["sentences"])
            sentences = [sentences[n] for n in sorted(kept)]
        examples = [example for sentence in sentences for example in sentence.examples]
        labels = [label for sentence in sentences for label in sentence.labels]
        if len(set(labels)) < 2:
            raise InputError(
                f"This method has no starter weights, and the labels hold no sentences that show "
                f"{self.task.name} beside others that do not. Add papers with their rows, "
                "or use the default method."
            )
        return replace(self, scorer=self.scorer.fit(examples, labels, [1.0] * len(labels)))

    def save(self) -> bytes:
        return pack(settings=self.settings, scorer=self.scorer.save())

    @classmethod
    def load(cls, task: Task, saved: bytes) -> Self:
        parts = unpack(saved)
        return cls(task, parts["settings"], cls.SCORER.load(parts["scorer"]))


def relevant_sentences(lesson: Lesson, *, right: bool = True) -> set[int]:
    places = (place for label in lesson.labels if label.right == right for place in label.places)
    return {place.sentence for place in places if place.sentence is not None}


def judged_sentences(lesson: Lesson) -> Sequence[int]:
    """Where no sentence was matched, the rest are unknown rather than negative."""
    if relevant_sentences(lesson):
        return range(len(lesson.article.sentences))
    return sorted(relevant_sentences(lesson, right=False))


def _read(name: str, text: str, defaults: Settings) -> object:
    if name not in defaults:
        raise InputError(
            f"This method has no setting {name!r}. Choose from: {', '.join(defaults)}."
        )
    if name in CHOICES and text not in CHOICES[name]:
        raise InputError(f"{name} cannot be {text!r}. Choose one of: {', '.join(CHOICES[name])}.")
    kind = type(defaults[name])
    if kind is str:
        return text
    try:
        number = kind(text)
    except ValueError:
        number = math.nan
    if not (0 < number < LARGEST_NUMBER or (number == 0 and name in COMMON)):
        wanted = "a positive whole number" if kind is int else "a positive number"
        raise InputError(
            f"{name} cannot be {text!r}. Give {wanted}, such as {defaults[name] or 1}."
        )
    return number
