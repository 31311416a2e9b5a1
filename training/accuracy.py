"""The starter weights for accuracy results."""

from collections.abc import Sequence
from pathlib import Path

from kbcurate.extract.accuracy.extractor import (
    STARTER,
    AccuracyExtractor,
    features_of,
    find_statements,
    states,
)
from kbcurate.extract.extractor import ACCURACY, Extractor, Hints, Label, Lesson, Task
from kbcurate.findings import Accuracy
from kbcurate.models.linear import LinearScorer
from training.corpus import Paper, labelled_papers

COLUMNS = ("test", "sensitivity", "specificity", "tp", "fp", "fn", "tn")


def load_lessons(papers: Sequence[Paper]) -> list[Lesson]:
    """The papers whose results were all labelled, those with none included."""
    return [
        Lesson(
            paper.article,
            tuple(Label(Accuracy(**{name: row.get(name) for name in COLUMNS})) for row in rows),
            paper.group,
        )
        for paper in papers
        if (rows := paper.labels["accuracy"]) is not None
    ]


def fit_starter(
    data: Path, leave_out: Sequence[Paper], include_set_aside: bool = False
) -> dict[Task, Extractor]:
    papers = labelled_papers(data, "dta")
    if include_set_aside:
        papers = [*papers, *labelled_papers(data, "dta", set_aside=True)]
    groups = {paper.group for paper in leave_out}
    # Unlike a team's rows these labels are complete, so whatever they lack is wrong.
    judged = [
        (statement, any(states(statement, label.values) for label in lesson.labels))
        for lesson in load_lessons([paper for paper in papers if paper.group not in groups])
        for group in find_statements(lesson.article, Hints())
        for statement in group
    ]
    examples = [features_of(statement) for statement, _ in judged]
    scorer = LinearScorer().fit(examples, [right for _, right in judged], [1.0] * len(judged))
    return {ACCURACY: AccuracyExtractor(scorer)}


def save_starter(extractors: dict[Task, Extractor]) -> None:
    STARTER.write_bytes(extractors[ACCURACY].save())
