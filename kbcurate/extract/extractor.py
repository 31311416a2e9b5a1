"""The protocol of everything that finds values in a paper, and the lessons it learns from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol, Self, runtime_checkable

from kbcurate.article import Article
from kbcurate.findings import Evidence, Finding, Values
from kbcurate.vocab.vocabulary import Vocabulary


@dataclass(frozen=True)
class Task:
    """One thing to extract: risks, accuracy results, or one field of a form."""

    kind: str  # "risk", "accuracy" or "field".
    name: str  # The field's name, or else the kind.
    passage: bool = False  # Whether the field holds sentences rather than short values.
    description: str = ""  # All there is to go on for a field with no examples yet.


RISK = Task("risk", "risk")
ACCURACY = Task("accuracy", "accuracy")


@dataclass(frozen=True)
class Hints:
    """What the knowledge base knows apart from the paper at hand."""

    review_values: Mapping[str, Sequence[str]] = field(default_factory=dict)  # By field.
    vocabulary: Vocabulary = field(default_factory=Vocabulary)


@dataclass(frozen=True)
class Label:
    """A row of the knowledge base and the places in the paper that go with it."""

    values: Values
    places: tuple[Evidence, ...] = ()  # Best match first; none if the paper does not show it.
    right: bool = True  # False for a rejected suggestion, or one as it was before an edit.
    direct: bool = False  # A curator judged these very places; otherwise they were matched.


@dataclass(frozen=True)
class Lesson:
    """One paper with its labels for one task."""

    article: Article
    labels: tuple[Label, ...]
    group: str  # Lessons of one group, a review or else a paper, stay on one side of a split.
    hints: Hints = field(default_factory=Hints)
    study: int = 0  # The reports of one study stay together too.


class Extractor(Protocol):
    """A pure function of an article and its own weights, so that any process can run it."""

    @classmethod
    def start(cls, task: Task, **settings: str) -> Self:
        """The extractor before it has seen a team's data: with starter weights, if it has any."""

    def fit(self, lessons: Sequence[Lesson]) -> Self:
        """A new extractor that starts from this one and has learned from the lessons."""

    def extract(self, article: Article, hints: Hints) -> list[Finding]:
        """The findings worth a curator's time, best first."""

    def save(self) -> bytes: ...

    @classmethod
    def load(cls, task: Task, saved: bytes) -> Self: ...


@runtime_checkable
class Ranker(Protocol):
    """An extractor of a field, which also scores every sentence."""

    def rank(self, article: Article, hints: Hints) -> list[float]: ...
