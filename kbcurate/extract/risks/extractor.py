"""Risk objects: a small grammar finds the estimates, and trained scorers link and judge them."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from kbcurate.article import Article
from kbcurate.errors import InputError
from kbcurate.extract.extractor import Hints, Lesson, Task
from kbcurate.extract.risks import priors
from kbcurate.extract.risks.judging import judge_features
from kbcurate.extract.risks.paper import Paper
from kbcurate.extract.risks.preference import preference_features
from kbcurate.extract.risks.statements import find_statements
from kbcurate.findings import Finding
from kbcurate.models.linear import LinearScorer
lazy from kbcurate.extract.risks.learning import Examples

STARTER = Path(__file__).with_name("starter.json")
WORTH_SHOWING = 0.35
_JUST_BELOW = 0.9995
_DIGITS = 6


@dataclass(frozen=True)
class RiskExtractor:
    linker: LinearScorer  # Which gene, variant or cancer an estimate is about.
    judge: LinearScorer  # Whether it is a genetic risk that the paper itself found.
    preference: LinearScorer  # Whether this team records risks like it. It only orders them.

    @classmethod
    def start(cls, task: Task, **settings: str) -> Self:
        """With `starter="no"` it has seen no paper, and knows only what the clues mean."""
        if settings == {"starter": "no"}:
            return cls(priors.LINKER, priors.JUDGE, priors.PREFERENCE)
        if settings not in ({}, {"starter": "yes"}):
            raise InputError("The only setting for risks is starter=yes or starter=no.")
        return cls.load(task, STARTER.read_bytes())

    def fit(self, lessons: Sequence[Lesson]) -> Self:
        examples = Examples(self.linker, self.judge)
        for lesson in lessons:
            examples.add(lesson)
        return type(self)(
            examples.links.teach(self.linker),
            examples.verdicts.teach(self.judge),
            examples.choices.teach(self.preference),
        )

    def extract(self, article: Article, hints: Hints) -> list[Finding]:
        paper = Paper(article, hints.vocabulary)
        statements = find_statements(paper, self.linker)
        genuine = self.judge.score([judge_features(paper, s, self.judge) for s in statements])
        findings = {
            index: Finding(s.risk, round(chance * s.certainty, _DIGITS), s.evidence(article))
            for index, (s, chance) in enumerate(zip(statements, genuine, strict=True))
            if chance >= WORTH_SHOWING
        }
        if not (findings and self.preference.coefficients):
            return sorted(findings.values(), key=_score, reverse=True)
        wanted = self.preference.score(preference_features(paper, statements))
        order = sorted(
            findings,
            key=lambda i: _score(findings[i]) * wanted[i],
            reverse=True,
        )
        return list(_scored_in_order([findings[index] for index in order]))

    def save(self) -> bytes:
        scorers = {name: json.loads(scorer.save()) for name, scorer in vars(self).items()}
        return json.dumps(scorers, indent=0).encode() + b"\n"

    @classmethod
    def load(cls, task: Task, saved: bytes) -> Self:
        return cls(**{name: LinearScorer(**values) for name, values in json.loads(saved).items()})


def _score(finding: Finding) -> float:
    return finding.score or 0.0


def _scored_in_order(findings: list[Finding]) -> Iterator[Finding]:
    """Lower each score just enough to keep this order. Being wanted never makes a row surer."""
    ceiling = 1.0
    for finding in findings:
        ceiling = min(_score(finding), ceiling * _JUST_BELOW)
        yield replace(finding, score=round(ceiling, _DIGITS))
