"""Whether a new model beats the current one on papers that it did not learn from."""

import math
import statistics
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace

from kbcurate.extract.extractor import Extractor, Hints, Lesson
from kbcurate.learning.agreement import judge
from kbcurate.learning.lessons import paper_group

HELD_BACK_EVERY = 4
LEAST_REVIEWS_TO_SPLIT = 8
LEAST_HELD_BACK = 5
STANDARD_ERRORS_OF_GAIN = 1.3  # Chance alone gets that far about one time in ten.


@dataclass(frozen=True)
class Trial:
    """Each held-back paper's average precision under the two models."""

    current: Sequence[float]
    new: Sequence[float]

    @property
    def papers(self) -> int:
        return len(self.new)

    @property
    def is_large_enough(self) -> bool:
        return self.papers >= LEAST_HELD_BACK

    @property
    def is_clear_gain(self) -> bool:
        if not self.is_large_enough:
            return False
        gains = [new - current for new, current in zip(self.new, self.current, strict=True)]
        error = statistics.stdev(gains) / math.sqrt(self.papers)
        return statistics.fmean(gains) > STANDARD_ERRORS_OF_GAIN * error


def split(lessons: Sequence[Lesson]) -> tuple[list[Lesson], list[Lesson]]:
    """Lessons to learn from, and lessons held back: whole reviews, if there are enough of them.

    The side follows from a hash, so no earlier model has seen the held-back ones either.
    """
    reviews = {lesson.group for lesson in lessons if lesson.group.startswith("review ")}
    by_review = len(reviews) >= LEAST_REVIEWS_TO_SPLIT
    study_groups: dict[int, str] = {}
    learned, held_back = [], []
    for lesson in lessons:
        own = lesson.group if by_review else paper_group(lesson.article)
        if zlib.crc32(study_groups.setdefault(lesson.study, own).encode()) % HELD_BACK_EVERY:
            learned.append(lesson)
        elif by_review:
            # It stands for a new review, whose tests and conditions are not known yet.
            held_back.append(replace(lesson, hints=Hints({}, lesson.hints.vocabulary)))
        else:
            held_back.append(lesson)
    return learned, held_back


def compare(current: Extractor, new: Extractor, held_back: Sequence[Lesson]) -> Trial:
    answerable = [
        lesson
        for lesson in held_back
        if any(label.right and label.places for label in lesson.labels)
    ]
    return Trial(*([_merit(model, lesson) for lesson in answerable] for model in (current, new)))


def _merit(extractor: Extractor, lesson: Lesson) -> float:
    """Average precision of the values found, against the accepted values.

    Values are compared, not sentences, so that a model gains nothing by copying the labels' noise.
    """
    known = [label for label in lesson.labels if label.right]
    findings = extractor.extract(lesson.article, lesson.hints)
    verdicts = judge((finding.values for finding in findings), [label.values for label in known])
    ranks = [rank for rank, right in enumerate(verdicts, 1) if right]
    findable = max(len(ranks), sum(bool(label.places) for label in known))
    return sum(hits / rank for hits, rank in enumerate(ranks, 1)) / findable
