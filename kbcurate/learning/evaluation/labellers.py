"""How labellers compare with each other, and with the distant labels."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import permutations

from kbcurate.extract.published.method import relevant_sentences
from kbcurate.learning.direct import KNOWLEDGE_BASE
from kbcurate.learning.evaluation.datasets import DISTANT, Dataset
from kbcurate.learning.evaluation.marking import mark_choice, mark_ranking
from kbcurate.learning.evaluation.results import Agreement, Result
from kbcurate.learning.evaluation.splits import Case
from kbcurate.learning.evaluation.trials import result_of


def other_labellers(dataset: Dataset, truth: str, seed: int) -> Iterator[Result]:
    """Each other labeller's choice as a ranking, on the papers that both have read."""
    if truth not in dataset.marked:
        return
    for name, cases in dataset.marked.items():
        marked = []
        for case, chosen in _shared(dataset.marked[truth], cases):
            sentences = range(len(case.lesson.article.sentences))
            marks = mark_ranking([float(n in chosen) for n in sentences], case.lesson)
            if dataset.task.passage:
                marks = replace(marks, tally=marks.tally | mark_choice(chosen, case.lesson))
            marked.append((case, marks))
        if marked and name != truth:
            yield result_of(dataset.task, f"labeller {name}", dataset.describe(truth), marked, seed)


def agreements(dataset: Dataset) -> Iterator[Agreement]:
    sources = [(DISTANT, dataset.training(DISTANT, KNOWLEDGE_BASE)), *dataset.marked.items()]
    for (labeller, cases), (truth, true_cases) in permutations(sources, 2):
        shared = [
            (relevant_sentences(c.lesson), chosen) for c, chosen in _shared(true_cases, cases)
        ]
        if relevant := sum(len(true) for true, _ in shared):
            recall = sum(len(true & chosen) for true, chosen in shared) / relevant
            yield Agreement(dataset.task.name, labeller, truth, len(shared), recall)


def _shared(truth: Sequence[Case], other: Sequence[Case]) -> Iterator[tuple[Case, set[int]]]:
    """Each true case that the other has labelled too, with the sentences that the other chose."""
    chosen = {case.lesson.article.sentences: relevant_sentences(case.lesson) for case in other}
    for case in truth:
        if case.lesson.article.sentences in chosen:
            yield case, chosen[case.lesson.article.sentences]
