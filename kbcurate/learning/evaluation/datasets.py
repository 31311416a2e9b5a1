"""The labelled papers of one task: those to learn from, and those that serve as truth."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from kbcurate.db.transaction import Transaction
from kbcurate.extract.extractor import Lesson, Task
from kbcurate.learning.direct import CURATORS, KNOWLEDGE_BASE, direct_labellers, load_direct_lessons
from kbcurate.learning.evaluation.splits import Case
from kbcurate.learning.lessons import load_lessons

DISTANT, DIRECT = "distant", "direct"
SUPERVISIONS = (KNOWLEDGE_BASE, DISTANT, DIRECT)

# A form's default review only collects the papers that name none.
MEMBERSHIPS = """
    SELECT m.study_id, r.name FROM kb_review_study m JOIN kb_review r ON r.id = m.review_id
    WHERE r.form IS NULL OR r.name <> r.form
"""


@dataclass(frozen=True)
class Dataset:
    task: Task
    knowledge_base: Sequence[Case]  # What `train` learns from: matched rows, and decisions.
    marked: Mapping[str, Sequence[Case]]  # By labeller.
    matching: Sequence[str]  # The rules that made the distant labels.

    def truth(self, name: str) -> Sequence[Case]:
        if name == KNOWLEDGE_BASE:
            return self.knowledge_base
        if name == CURATORS:
            return _only(self.knowledge_base, direct=True)
        return self.marked.get(name, ())

    def training(self, supervision: str, truth: str) -> Sequence[Case]:
        """Direct labels come from whoever gave the truth, as in Norman's experiment."""
        if supervision == DIRECT:
            return self.truth(truth if truth in self.marked else CURATORS)
        if supervision == DISTANT:
            return _only(self.knowledge_base, direct=False)
        return self.knowledge_base

    def describe(self, truth: str) -> str:
        if truth == KNOWLEDGE_BASE:
            matched = f", matched by {', '.join(self.matching)}" if self.matching else ""
            return f"accepted entries{matched}"
        return "curators' decisions" if truth == CURATORS else f"sentences marked by {truth}"


def load_dataset(
    transaction: Transaction, task: Task, *, most: int | None, concepts: bool, tables: bool
) -> Dataset:
    reviews = defaultdict(set)
    for study, review in transaction.rows(MEMBERSHIPS):
        reviews[study].add(review)

    def cases(lessons: Iterable[Lesson]) -> list[Case]:
        kept = lessons if tables else map(_without_tables, lessons)
        return [Case(lesson, frozenset(reviews[lesson.study])) for lesson in kept]

    matching = transaction.column(
        "SELECT DISTINCT method FROM kb_distant_label WHERE task = :task", task=task.name
    )
    marked = {
        name: cases(load_direct_lessons(transaction, task, name, concepts=concepts))
        for name in direct_labellers(transaction, task)
    }
    lessons = load_lessons(transaction, task, most=most, concepts=concepts)
    return Dataset(task, cases(lessons), marked, sorted(matching))


def _only(cases: Sequence[Case], *, direct: bool) -> list[Case]:
    return [
        case._replace(lesson=replace(case.lesson, labels=labels))
        for case in cases
        if (labels := tuple(label for label in case.lesson.labels if label.direct == direct))
    ]


def _without_tables(lesson: Lesson) -> Lesson:
    labels = tuple(
        replace(label, places=tuple(place for place in label.places if place.table is None))
        for label in lesson.labels
    )
    return replace(lesson, article=replace(lesson.article, tables=()), labels=labels)
