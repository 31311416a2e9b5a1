"""Learning from a knowledge base's rows and its curators' decisions."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from kbcurate.extract.extractor import Label, Lesson
from kbcurate.extract.risks.features import judge_features, preference_features
from kbcurate.extract.risks.linking import link_features
from kbcurate.extract.risks.matching import Match, agrees, match_labels, stated
from kbcurate.extract.risks.paper import Paper
from kbcurate.extract.risks.statements import Statement, find_statements
from kbcurate.models.linear import Features, LinearScorer

DIRECT_WEIGHT = 2.0
DISTANT_WEIGHT = 0.3
ANCHOR_WEIGHT = 1.0
_TAUGHT_SLOTS = ("variant", "gene", "cancer", "age")


class Example(NamedTuple):
    features: Features
    right: bool
    weight: float


@dataclass(frozen=True)
class Study:
    """A lesson's paper as read, with the labels that go with its statements."""

    paper: Paper
    statements: list[Statement]
    matches: list[Match]


def study(lesson: Lesson, linker: LinearScorer) -> Study:
    paper = Paper(lesson.article, lesson.hints.vocabulary)
    statements = find_statements(paper, linker)
    return Study(paper, statements, match_labels(lesson, statements))


def _refit(scorer: LinearScorer, examples: Iterable[Example]) -> LinearScorer:
    listed = list(examples)
    return scorer.fit(*zip(*listed, strict=True)) if listed else scorer


def fit_linker(linker: LinearScorer, studies: Sequence[Study]) -> LinearScorer:
    return _refit(linker, (example for studied in studies for example in _links(studied)))


def fit_judge(judge: LinearScorer, studies: Sequence[Study]) -> LinearScorer:
    return _refit(judge, (example for studied in studies for example in _verdicts(studied, judge)))


def _weight(label: Label, studied: Study) -> float:
    """The rows of one paper are alike, so a hundred of them count as ten."""
    return (DIRECT_WEIGHT if label.direct else DISTANT_WEIGHT) / math.sqrt(len(studied.matches))


def _links(studied: Study) -> Iterator[Example]:
    for statement, label, risk in studied.matches:
        for slot in _TAUGHT_SLOTS if label.right else ():
            wanted = stated(risk, slot)
            # A spreadsheet's blank says nothing, but a curator has seen that a part is empty.
            for candidate in statement.candidates if wanted or label.direct else ():
                weight = _weight(label, studied) / len(statement.candidates)
                yield from _contrasts(slot, candidate.options.get(slot, {}), wanted, weight)


def _contrasts(
    slot: str, options: Mapping[str, set[str]], wanted: str, weight: float
) -> Iterator[Example]:
    """The right option should outscore each wrong one, so their differences are the examples."""
    right = next((name for name in options if agrees(slot, name, wanted)), None)
    for name, clues in options.items():
        if right is not None and not agrees(slot, name, wanted):
            gap = Counter(link_features(slot, sorted(options[right])))
            gap.subtract(link_features(slot, sorted(clues)))
            yield Example(gap, True, weight)
            yield Example({clue: -value for clue, value in gap.items()}, False, weight)


def _verdicts(studied: Study, judge: LinearScorer) -> Iterator[Example]:
    # An edit rejects a row and accepts its correction; the estimate itself was worth finding.
    in_order = sorted(studied.matches, key=lambda match: (match.label.right, match.label.direct))
    labels = {match.statement: match.label for match in in_order}
    for statement in studied.statements:
        features = judge_features(studied.paper, statement, judge)
        if label := labels.get(statement):
            yield Example(features, label.right, _weight(label, studied))
        else:
            # No verdict is not a "no". Holding to the old opinion keeps a few labels from
            # swaying everything else.
            [chance] = judge.score([features])
            weight = ANCHOR_WEIGHT / math.sqrt(len(studied.statements))
            yield Example(features, True, weight * chance)
            yield Example(features, False, weight * (1 - chance))


def fit_preference(preference: LinearScorer, studies: Sequence[Study]) -> LinearScorer:
    examples = []
    for studied in studies:
        kept = {match.statement for match in studied.matches if match.label.right}
        if kept:
            features = preference_features(studied.paper, studied.statements)
            examples += [
                Example(f, s in kept, 1 / len(kept) ** 0.5)
                for s, f in zip(studied.statements, features, strict=True)
            ]
    return _refit(preference, examples)
