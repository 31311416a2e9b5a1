"""Folds in which no paper, and no review, is on both sides."""

import random
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from kbcurate.extract.extractor import Lesson


class Case(NamedTuple):
    """A lesson and where it belongs."""

    lesson: Lesson
    reviews: frozenset[str] = frozenset()  # Those to keep apart; none for a split by paper.

    @property
    def unit(self) -> str:
        """Cases of one unit are alike, so they are tested, and resampled, together."""
        return f"review {min(self.reviews)}" if self.reviews else f"study {self.lesson.study}"


class Fold(NamedTuple):
    training: list[Case]
    test: list[Case]


def split(
    training: Sequence[Case], test: Sequence[Case], folds: int | None, seed: int
) -> list[Fold]:
    """Deal the test cases into folds, or one paper to a fold if their number is None."""
    if folds is None:
        by_study = defaultdict(list)
        for case in test:
            by_study[case.lesson.study].append(case)
        hands = list(by_study.values())
    else:
        hands = _deal(test, folds, seed)
    return [Fold(_unrelated(training, hand), hand) for hand in hands]


def _deal(cases: Sequence[Case], folds: int, seed: int) -> list[list[Case]]:
    by_unit = defaultdict(list)
    for case in cases:
        by_unit[case.unit].append(case)
    units = random.Random(seed).sample(list(by_unit.values()), len(by_unit))
    hands: list[list[Case]] = [[] for _ in range(min(folds, len(units)))]
    for unit in sorted(units, key=len, reverse=True):
        min(hands, key=len).extend(unit)
    return hands


def _unrelated(training: Sequence[Case], test: Sequence[Case]) -> list[Case]:
    """A test paper that is in two reviews keeps both out of the training."""
    studies = {case.lesson.study for case in test}
    reviews = {review for case in test for review in case.reviews}
    return [c for c in training if c.lesson.study not in studies and c.reviews.isdisjoint(reviews)]
