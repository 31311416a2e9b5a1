"""The default extractor of a form's fields."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from kbcurate.article import Article
from kbcurate.errors import InputError
from kbcurate.extract.extractor import Hints, Lesson, Task
from kbcurate.extract.fields.paper import analyse
from kbcurate.extract.fields.passages import choose_code, passage_sentences
from kbcurate.extract.fields.reading import Reading
from kbcurate.extract.fields.values import (
    Candidate,
    choice_features,
    distinct,
    evidence_for,
    find_candidates,
    spelling,
)
from kbcurate.extract.fields.weights import Weights, described_weights, starter_weights
from kbcurate.findings import Evidence, FieldValue, Finding
lazy from kbcurate.extract.fields.fitting import refit

# A field nearly always has one value, so the first needs less support than any further one.
WORTH_PROPOSING_FIRST = 0.25
WORTH_PROPOSING = 0.45


@dataclass(frozen=True)
class FieldExtractor:
    task: Task
    weights: Weights

    @classmethod
    def start(cls, task: Task, **settings: str) -> Self:
        """With `starter="no"`, a built-in field starts as one that a user defined would."""
        if settings not in ({}, {"starter": "no"}):
            raise InputError(f"The default method for {task.name} has one setting: starter=no.")
        return cls(task, described_weights(task) if settings else starter_weights(task))

    def fit(self, lessons: Sequence[Lesson]) -> Self:
        return replace(self, weights=refit(self.task, self.weights, lessons))

    def rank(self, article: Article, hints: Hints) -> list[float]:
        return self._read(article, hints).scores

    def extract(self, article: Article, hints: Hints) -> list[Finding]:
        reading = self._read(article, hints)
        if self.task.passage:
            return self._passage(article, reading.scores)
        return self._values(article, reading.scores, reading.candidates)

    def propose(self, article: Article, hints: Hints, scores: Sequence[float]) -> list[Finding]:
        """As `extract`, but from another ranker's chances for the sentences."""
        if self.task.passage:
            return self._passage(article, scores)
        known = hints.review_values.get(self.task.name, ())
        candidates = find_candidates(analyse(article), scores, self.weights.phrases, known)
        return self._values(article, scores, candidates)

    def save(self) -> bytes:
        return self.weights.save()

    @classmethod
    def load(cls, task: Task, saved: bytes) -> Self:
        return cls(task, Weights.load(saved))

    def _read(self, article: Article, hints: Hints) -> Reading:
        return Reading(analyse(article), self.weights, hints.review_values.get(self.task.name, ()))

    def _values(
        self, article: Article, scores: Sequence[float], candidates: Sequence[Candidate]
    ) -> list[Finding]:
        paper = analyse(article)
        candidates = distinct(candidates)
        chances = self.weights.choice.score(choice_features(candidates, scores))
        ranked = sorted(zip(chances, candidates, strict=True), key=lambda pair: -pair[0])
        return [
            Finding(
                FieldValue(self.task.name, spelling(paper, phrase)),
                chance,
                evidence_for(paper, phrase, scores),
            )
            for place, (chance, (phrase, _)) in enumerate(ranked)
            if chance >= (WORTH_PROPOSING if place else WORTH_PROPOSING_FIRST)
        ]

    def _passage(self, article: Article, scores: Sequence[float]) -> list[Finding]:
        positions = passage_sentences(scores)
        if not positions:
            return []
        evidence = tuple(Evidence.of_sentence(article, position) for position in positions)
        text = " ".join(item.text for item in evidence)
        values = FieldValue(self.task.name, text, choose_code(self.weights.codes, text))
        share_right = sum(scores[position] for position in positions) / len(positions)
        return [Finding(values, share_right, evidence)]
