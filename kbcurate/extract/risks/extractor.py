"""Risk objects: a small grammar finds the estimates, and trained scorers link and judge them."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from kbcurate.article import Article
from kbcurate.errors import InputError
from kbcurate.extract.extractor import Hints, Lesson, Task
from kbcurate.extract.risks import learning
from kbcurate.extract.risks.features import judge_features, preference_features
from kbcurate.extract.risks.paper import Paper
from kbcurate.extract.risks.statements import Statement, find_statements
from kbcurate.findings import Finding
from kbcurate.models.linear import LinearScorer, sigmoid

STARTER = Path(__file__).with_name("starter.json")
WORTH_SHOWING = 0.35
PREFERENCE_POWER = 0.5


@dataclass(frozen=True)
class RiskExtractor:
    linker: LinearScorer  # Which gene, variant or cancer an estimate is about.
    judge: LinearScorer  # Whether it is a genetic risk that the paper itself found.
    preference: LinearScorer  # Whether this team records risks like it. It only orders them.

    @classmethod
    def start(cls, task: Task, **settings: str) -> Self:
        """With `starter="no"`, it knows only what the clues mean and has seen no paper."""
        starter = settings.pop("starter", "yes")
        if settings or starter not in ("yes", "no"):
            raise InputError("The only setting for risks is starter=yes or starter=no.")
        if starter == "yes":
            return cls.load(task, STARTER.read_bytes())
        from kbcurate.extract.risks import priors

        return cls(priors.LINKER, priors.JUDGE, priors.PREFERENCE)

    def fit(self, lessons: Sequence[Lesson]) -> Self:
        studied = [learning.study(lesson, self.linker) for lesson in lessons]
        return type(self)(
            learning.fit_linker(self.linker, studied),
            learning.fit_judge(self.judge, studied),
            learning.fit_preference(self.preference, studied),
        )

    def extract(self, article: Article, hints: Hints) -> list[Finding]:
        paper = Paper(article, hints.vocabulary)
        statements = find_statements(paper, self.linker)
        findings = [
            Finding(
                statement.risk,
                round(genuine * statement.certainty * wanted, 4),
                statement.evidence(article),
            )
            for statement, wanted in zip(statements, self._wanted(paper, statements), strict=True)
            if (genuine := self._genuine(paper, statement)) >= WORTH_SHOWING
        ]
        return sorted(findings, key=lambda finding: -(finding.score or 0))

    def _genuine(self, paper: Paper, statement: Statement) -> float:
        return sigmoid(self.judge.margin(judge_features(paper, statement, self.judge)))

    def _wanted(self, paper: Paper, statements: list[Statement]) -> list[float]:
        """1 for the paper's most wanted statement and less for the rest, so no score is raised."""
        if not (self.preference.coefficients and statements):
            return [1.0] * len(statements)
        chances = self.preference.score(preference_features(paper, statements))
        return [(chance / max(chances)) ** PREFERENCE_POWER for chance in chances]

    def save(self) -> bytes:
        scorers = {name: json.loads(scorer.save()) for name, scorer in vars(self).items()}
        return json.dumps(scorers, indent=0).encode() + b"\n"

    @classmethod
    def load(cls, task: Task, saved: bytes) -> Self:
        return cls(**{name: LinearScorer(**values) for name, values in json.loads(saved).items()})
