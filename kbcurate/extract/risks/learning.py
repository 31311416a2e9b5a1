"""Turning a knowledge base's rows and its curators' decisions into examples for the scorers."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from kbcurate.extract.extractor import Label, Lesson
from kbcurate.extract.risks.batch import Batch
from kbcurate.extract.risks.judging import judge_features
from kbcurate.extract.risks.linking import link_features
from kbcurate.extract.risks.matching import Match, agrees, match_labels, stated
from kbcurate.extract.risks.paper import Paper
from kbcurate.extract.risks.preference import preference_features
from kbcurate.extract.risks.statements import Statement, find_statements
from kbcurate.models.linear import LinearScorer

DIRECT_WEIGHT = 2.0
DISTANT_WEIGHT = 0.3
ANCHOR_WEIGHT = 1.0
_TAUGHT_SLOTS = ("variant", "gene", "cancer", "age")


@dataclass
class Examples:
    """Papers are read with the scorers as they are now, one at a time."""

    linker: LinearScorer
    judge: LinearScorer
    links: Batch = field(default_factory=Batch)
    verdicts: Batch = field(default_factory=Batch)
    choices: Batch = field(default_factory=Batch)

    def add(self, lesson: Lesson) -> None:
        if not lesson.labels:
            return
        paper = Paper(lesson.article, lesson.hints.vocabulary)
        statements = find_statements(paper, self.linker)
        if not (matches := match_labels(lesson, statements)):
            return
        for match in matches:
            if match.label.right:
                self._add_links(match, _weight(match.label, len(matches)))
        self._add_verdicts(paper, statements, matches)
        if kept := {match.statement for match in matches if match.label.right}:
            choices = zip(statements, preference_features(paper, statements), strict=True)
            for statement, features in choices:
                self.choices.add(features, statement in kept, 1 / math.sqrt(len(kept)))

    def _add_links(self, match: Match, weight: float) -> None:
        candidates = match.statement.candidates
        for slot in _TAUGHT_SLOTS:
            wanted = stated(match.risk, slot)
            # A spreadsheet's blank says nothing, but a curator has seen that a part is empty.
            for candidate in candidates if wanted or match.label.direct else ():
                self._add_contrasts(slot, candidate.options[slot], wanted, weight / len(candidates))

    def _add_contrasts(
        self, slot: str, options: Mapping[str, set[str]], wanted: str, weight: float
    ) -> None:
        """The right option should outscore each wrong one, so their differences are examples."""
        right = next((name for name in options if agrees(slot, name, wanted)), None)
        if right is None:
            return
        for name, clues in options.items():
            if not agrees(slot, name, wanted):
                gap = Counter(link_features(slot, options[right]))
                gap.subtract(link_features(slot, clues))
                self.links.add(gap, True, weight)

    def _add_verdicts(
        self, paper: Paper, statements: list[Statement], matches: list[Match]
    ) -> None:
        # An edit rejects a row and accepts its correction: the estimate itself was worth finding.
        in_order = sorted(matches, key=lambda match: (match.label.direct, match.label.right))
        labels = {match.statement: match.label for match in in_order}
        anchor = ANCHOR_WEIGHT / math.sqrt(len(statements))
        for statement in statements:
            features = judge_features(paper, statement, self.judge)
            if label := labels.get(statement):
                self.verdicts.add(features, label.right, _weight(label, len(matches)))
            else:
                # No verdict is not a "no". Holding to the old opinion keeps a few labels from
                # swaying everything else.
                [chance] = self.judge.score([features])
                self.verdicts.add(features, True, anchor * chance)
                self.verdicts.add(features, False, anchor * (1 - chance))


def _weight(label: Label, in_paper: int) -> float:
    """The rows of one paper are alike, so a hundred of them count as ten."""
    return (DIRECT_WEIGHT if label.direct else DISTANT_WEIGHT) / math.sqrt(in_paper)
