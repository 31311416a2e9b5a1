"""The starter weights for accuracy results."""

import csv
import hashlib
from collections.abc import Iterator, Sequence
from pathlib import Path

from kbcurate.article import Article
from kbcurate.db.studies import title_key
from kbcurate.extract.accuracy.extractor import (
    STARTER,
    AccuracyExtractor,
    features_of,
    find_statements,
    states,
)
from kbcurate.extract.accuracy.fused import FUSED
from kbcurate.extract.accuracy.statements import GUESSED, Statement
from kbcurate.extract.extractor import ACCURACY, Extractor, Hints, Label, Lesson, Task
from kbcurate.findings import Accuracy
from kbcurate.models.linear import LinearScorer
from training.corpus import Paper, labelled_papers, read_folder

# The labels hold few quoted, planned or fused figures, so those signs are weighted beforehand.
PRIOR = LinearScorer(
    {"attributed": -10, "other speaks": -3, "planned": -3, "never among the results": -3}
    | {FUSED: -1, GUESSED: -2},
    intercept=3,
    inverse_penalty=2,
)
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
    judged += _judged_abstracts(data, groups)
    examples = [features_of(statement) for statement, _ in judged]
    labels = [right for _, right in judged]
    scorer = PRIOR.fit(examples, labels, [1.0] * len(labels))
    return {ACCURACY: AccuracyExtractor(scorer)}


def save_starter(extractors: dict[Task, Extractor]) -> None:
    STARTER.write_bytes(extractors[ACCURACY].save())


def _judged_abstracts(data: Path, left_out: set[str]) -> Iterator[tuple[Statement, bool]]:
    """Model-labelled statements, sampled for the constructions that are rare and go wrong."""
    by_title = {_title_hash(article): article for article in read_folder(data / "dta/training")}
    with Path(__file__).with_name("accuracy_labels.csv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["review"] not in left_out]
    for row in rows:
        rates = Accuracy(None, None, float(row["sensitivity"]), float(row["specificity"]))
        for first, *_ in find_statements(by_title[row["title_hash"]], Hints()):
            if states(first, rates):
                yield first, row["right"] == "1"
                break


def _title_hash(article: Article) -> str:
    return hashlib.sha256(title_key(article.title).encode()).hexdigest()[:12]
