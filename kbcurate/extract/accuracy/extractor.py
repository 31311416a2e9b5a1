"""The default extractor of accuracy results."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from kbcurate.article import Article
from kbcurate.errors import InputError
from kbcurate.extract.accuracy.merging import gather
from kbcurate.extract.accuracy.prose import prose_statements
from kbcurate.extract.accuracy.statements import Statement
from kbcurate.extract.accuracy.tables import table_statements
from kbcurate.extract.extractor import Hints, Label, Lesson, Task
from kbcurate.findings import Accuracy, Finding
from kbcurate.models.linear import Features, LinearScorer

STARTER = Path(__file__).with_name("starter.json")
WORTH_PROPOSING = 0.4
ROUNDING = 0.51  # Percentage points.

DECIDED_WEIGHT = 3.0
MATCHED_WEIGHT = 1.0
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
        examples, labels, weights = [], [], []
        for lesson in lessons:
            groups = find_statements(lesson.article, lesson.hints)
            for statement, right, weight in _judge(groups, lesson.labels):
                examples.append(features_of(statement))
                labels.append(right)
                weights.append(weight)
        return replace(self, scorer=self.scorer.fit(examples, labels, weights))

    def extract(self, article: Article, hints: Hints) -> list[Finding]:
        findings = []
        for group in find_statements(article, hints):
            scores = self.scorer.score([features_of(statement) for statement in group])
            kept = [s for s, score in zip(group, scores, strict=True) if score >= WORTH_PROPOSING]
            if kept:
                evidence = tuple(place for statement in kept for place in statement.evidence)
                findings.append(Finding(_merged(kept), max(scores), evidence))
        return sorted(findings, key=lambda finding: -(finding.score or 0))

    def save(self) -> bytes:
        return self.scorer.save()

    @classmethod
    def load(cls, task: Task, saved: bytes) -> Self:
        return cls(LinearScorer.load(saved))


def find_statements(article: Article, hints: Hints) -> list[list[Statement]]:
    """Every statement of two rates, quoted ones too, grouped by the result that it states."""
    groups = gather([*table_statements(article), *prose_statements(article, hints)])
    tabulated = any(group[0].table is not None for group in groups)
    for group in groups:
        for statement in group:
            if len(group) > 1:
                statement.features.add("repeated")
            if statement.counts:
                statement.features.add("counts")
            if statement.sensitivity.value + statement.specificity.value < 100:
                statement.features.add("worse than chance")
            if tabulated and group[0].table is None:
                statement.features.add("not in the tables")
    return groups


def features_of(statement: Statement) -> Features:
    return dict.fromkeys(sorted(statement.features), 1.0)


def _merged(group: list[Statement]) -> Accuracy:
    precise = max(group, key=lambda s: s.sensitivity.decimals + s.specificity.decimals)
    return Accuracy(
        next((s.test for s in group if s.test), None),
        next((s.threshold for s in group if s.threshold), None),
        precise.sensitivity.value,
        precise.specificity.value,
        **max((statement.counts for statement in group), key=len),
    )


def _judge(
    groups: list[list[Statement]], labels: Sequence[Label]
) -> list[tuple[Statement, bool, float]]:
    judged, unlisted = [], []
    for statement in (statement for group in groups for statement in group):
        matches = [label for label in labels if states(statement, label.values)]
        if matches:
            # An edit that kept the rates leaves a wrong label and a right one.
            label = max(matches, key=lambda label: (label.right, label.direct))
            judged.append(
                (statement, label.right, DECIDED_WEIGHT if label.direct else MATCHED_WEIGHT)
            )
        else:
            unlisted.append((statement, False, UNLISTED_WEIGHT))
    # Silence says something only where the team's rows were found, and were not just accepted.
    informative = any(weight == MATCHED_WEIGHT and right for _, right, weight in judged)
    return judged + unlisted if informative else judged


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
    if printed is not None or right is None or wrong is None or right + wrong == 0:
        return printed
    return 100 * right / (right + wrong)
