"""The default extractor of accuracy results."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import chain
from pathlib import Path
from typing import Self

from kbcurate.article import Article, Part
from kbcurate.errors import InputError
from kbcurate.extract.accuracy.counts import share, two_by_two_tables
from kbcurate.extract.accuracy.fused import FUSED, fused_statements
from kbcurate.extract.accuracy.merging import add_counts, gather
from kbcurate.extract.accuracy.phrases import INDEX_TEST, NOT_A_TEST, VAGUE, Phrases
from kbcurate.extract.accuracy.prose import prose_statements
from kbcurate.extract.accuracy.statements import GUESSED, Statement
from kbcurate.extract.accuracy.tables import table_statements
from kbcurate.extract.extractor import Hints, Lesson, Task
from kbcurate.extract.fields import FieldExtractor
from kbcurate.extract.fields.words import content_words
from kbcurate.findings import Accuracy, FieldValue, Finding
from kbcurate.models.linear import Features, LinearScorer

STARTER = Path(__file__).with_name("starter.json")
WORTH_PROPOSING = 0.4
SURE_INDEX_TEST = 0.5
SUREST_GUESS = 0.75  # Labels made by matching the same digits cannot confirm a guess.
RESULT_PLACES = {"table", FUSED, f"part:{Part.ABSTRACT}", f"part:{Part.RESULTS}"}
ROUNDING = 0.51  # Percentage points.

# Relative to a row that was matched to the paper.
DECIDED_WEIGHT = 3.0
# A team extracts only the tests that its review asks about, so a result it lacks may be right.
UNLISTED_WEIGHT = 0.3


@dataclass(frozen=True)
class AccuracyExtractor:
    scorer: LinearScorer

    @classmethod
    def start(cls, task: Task, **settings: str) -> Self:
        """With `starter="no"`, the weights are blank."""
        blank = settings.pop("starter", "yes") == "no"
        if settings:
            raise InputError(f"Accuracy results have no setting {min(settings)!r}. Leave it out.")
        return cls(LinearScorer()) if blank else cls.load(task, STARTER.read_bytes())

    def fit(self, lessons: Sequence[Lesson]) -> Self:
        judged = [
            (features_of(statement), right, weight)
            for lesson in lessons
            for statement, right, weight in _judge(lesson)
        ]
        if not judged:
            return self
        # What the weights say now counts as evidence too, or a few rows would erase all of it.
        known: list[Features] = [{name: 1.0} for name in self.scorer.coefficients]
        for features, chance in zip(known, self.scorer.score(known), strict=True):
            judged += [(features, True, chance), (features, False, 1 - chance)]
        examples, labels, weights = zip(*judged, strict=True)
        return replace(self, scorer=self.scorer.fit(examples, labels, weights))

    def extract(self, article: Article, hints: Hints) -> list[Finding]:
        index_test = cache(partial(_sole_index_test, article, hints))
        findings = []
        for group in find_statements(article, hints):
            scores = [self._score(statement) for statement in group]
            kept = [s for s, score in zip(group, scores, strict=True) if score >= WORTH_PROPOSING]
            if kept:
                evidence = tuple(place for statement in kept for place in statement.evidence)
                findings.append(Finding(_merged(kept, index_test), max(scores), evidence))
        return sorted(findings, key=lambda finding: -(finding.score or 0))

    def _score(self, statement: Statement) -> float:
        (score,) = self.scorer.score([features_of(statement)])
        return min(score, SUREST_GUESS) if GUESSED in statement.features else score

    def save(self) -> bytes:
        return self.scorer.save()

    @classmethod
    def load(cls, task: Task, saved: bytes) -> Self:
        return cls(LinearScorer.load(saved))


def find_statements(article: Article, hints: Hints) -> list[list[Statement]]:
    """Every statement of two rates, quoted ones too, grouped by the result that it states."""
    phrases = Phrases(article, hints)
    stated = table_statements(article, phrases), prose_statements(article, phrases)
    groups = gather(chain(*stated, fused_statements(article)))
    if groups:
        add_counts(groups, list(two_by_two_tables(article)))
    tabulated = any(group[0].table is not None for group in groups)
    for group in groups:
        among_results = any(statement.features & RESULT_PLACES for statement in group)
        for statement in group:
            if len(group) > 1:
                statement.features.add("stated twice")
            if not among_results:
                statement.features.add("never among the results")
            if statement.counts:
                statement.features.add("counts")
            if statement.sensitivity.value + statement.specificity.value < 100:
                statement.features.add("worse than chance")
            if tabulated and group[0].table is None:
                statement.features.add("not in the tables")
    return groups


def features_of(statement: Statement) -> Features:
    return dict.fromkeys(sorted(statement.features), 1.0)


def _merged(group: list[Statement], index_test: Callable[[], str]) -> Accuracy:
    precise = max(group, key=lambda s: s.sensitivity.decimals + s.specificity.decimals)
    first = group[0]
    test = next((statement.test for statement in group if statement.test), first.test)
    if test == "":
        test = index_test()
    is_row = first.table is not None or FUSED in first.features
    label = replace(first, test=test).label if test or is_row else ""
    return Accuracy(
        label or None,
        next((statement.threshold for statement in group if statement.threshold), None),
        precise.sensitivity.value,
        precise.specificity.value,
        **max((statement.counts for statement in group), key=len),
    )


def _sole_index_test(article: Article, hints: Hints) -> str:
    found = FieldExtractor.start(INDEX_TEST).extract(article, hints)
    if len(found) != 1 or (found[0].score or 0) < SURE_INDEX_TEST:
        return ""
    name = found[0].values.value if isinstance(found[0].values, FieldValue) else ""
    kinds = {phrase.kind for phrase in Phrases(article, hints).of(name)}
    # A test that the title does not name may be a mere laboratory step.
    titled = not article.title or content_words(name) & content_words(article.title)
    return name if titled and kinds - {NOT_A_TEST, VAGUE} else ""


def _judge(lesson: Lesson) -> list[tuple[Statement, bool, float]]:
    judged, unlisted = [], []
    for statement in chain.from_iterable(find_statements(lesson.article, lesson.hints)):
        if matches := [label for label in lesson.labels if states(statement, label.values)]:
            # An edit that kept the rates leaves a wrong label and a right one.
            label = max(matches, key=lambda label: (label.right, label.direct))
            judged.append((statement, label.right, DECIDED_WEIGHT if label.direct else 1.0))
        else:
            unlisted.append(statement)
    # Silence says something only where the team extracted the paper itself.
    if extracted := sum(right and weight < DECIDED_WEIGHT for _, right, weight in judged):
        weight = UNLISTED_WEIGHT * min(extracted / max(len(unlisted), 1), 1)
        judged += [(statement, False, weight) for statement in unlisted]
    return judged


def states(statement: Statement, values: object) -> bool:
    """Whether a statement gives the rates of a row, or the rates that its counts work out to."""
    if not isinstance(values, Accuracy):
        return False
    return all(
        known is not None and abs(printed.value - known) <= ROUNDING
        for printed, known in (
            (statement.sensitivity, _rate(values.sensitivity, values.tp, values.fn)),
            (statement.specificity, _rate(values.specificity, values.tn, values.fp)),
        )
    )


def _rate(printed: float | None, right: int | None, wrong: int | None) -> float | None:
    return share(right, wrong) if printed is None else printed
