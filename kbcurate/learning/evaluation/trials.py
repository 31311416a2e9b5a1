"""Cross-validating one method."""

import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from kbcurate.extract.extractor import Extractor, Hints, Lesson, Task
from kbcurate.learning.evaluation.figures import LEAST_UNITS, summarise
from kbcurate.learning.evaluation.marking import MAP, Marks, mark
from kbcurate.learning.evaluation.perturbations import PERTURBATIONS
from kbcurate.learning.evaluation.results import Result
from kbcurate.learning.evaluation.splits import Case, Fold
from kbcurate.learning.lessons import paper_group


@dataclass(frozen=True)
class Entrant:
    name: str  # As the user wrote it, with its settings.
    untrained: Extractor
    has_starter: bool


def cross_validate(
    task: Task, entrant: Entrant, truth: str, folds: Sequence[Fold], *, perturb: bool, seed: int
) -> list[Result]:
    """The result on the test papers as they are, and then one for each perturbation."""
    tests = [None, *PERTURBATIONS] if perturb and task.kind == "risk" else [None]
    marked: dict[str | None, list[tuple[Case, Marks]]] = defaultdict(list)
    training_seconds, scoring_seconds = 0.0, dict.fromkeys(tests, 0.0)
    for fold in folds:
        started = time.perf_counter()
        extractor = entrant.untrained
        if fold.training:
            extractor = extractor.fit([case.lesson for case in fold.training])
        training_seconds += time.perf_counter() - started
        for test in tests:
            started = time.perf_counter()
            marked[test] += [
                (case, mark(task, extractor, _posed(case, test))) for case in fold.test
            ]
            scoring_seconds[test] += time.perf_counter() - started
    return [
        replace(
            result_of(task, entrant.name, truth, marked[test], seed),
            perturbation=test,
            folds=len(folds),
            training_papers=round(fmean(len(fold.training) for fold in folds for _ in fold.test)),
            starter_weights=entrant.has_starter,
            training_seconds=training_seconds,
            scoring_seconds=scoring_seconds[test],
        )
        for test in tests
    ]


def result_of(
    task: Task, method: str, truth: str, marked: Sequence[tuple[Case, Marks]], seed: int
) -> Result:
    # Whole reviews are resampled where there are enough of them, and papers otherwise.
    by_unit = len({case.unit for case, _ in marked}) >= LEAST_UNITS
    tallies = [(c.unit if by_unit else str(c.lesson.study), marks.tally) for c, marks in marked]
    precisions = {
        paper_group(case.lesson.article).removeprefix("paper "): marks.tally[MAP, "sum"]
        for case, marks in marked
        if (MAP, "sum") in marks.tally
    }
    return Result(
        task.name,
        method,
        truth,
        len(marked),
        summarise(tallies, seed),
        precisions,
        scored=[item for _, marks in marked for item in marks.scored],
        relevant=sum(marks.relevant for _, marks in marked),
    )


def _posed(case: Case, perturbation: str | None) -> Lesson:
    lesson = case.lesson
    if case.reviews:  # It stands for a new review, whose values are not known yet.
        lesson = replace(lesson, hints=Hints({}, lesson.hints.vocabulary))
    return PERTURBATIONS[perturbation](lesson) if perturbation else lesson
