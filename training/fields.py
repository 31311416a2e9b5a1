"""The starter weights of the four built-in fields."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from kbcurate.extract.extractor import Lesson, Task
from kbcurate.extract.fields import FieldExtractor
from kbcurate.extract.fields.fitting import Example, fitted, phrase_examples, spread
from kbcurate.extract.fields.paper import analyse
from kbcurate.extract.fields.reading import Reading
from kbcurate.extract.fields.sentence_features import wording_features
from kbcurate.extract.fields.values import choice_features, distinct
from kbcurate.extract.fields.weights import BUILT_IN, Weights, starter_path
from kbcurate.findings import FieldValue
from kbcurate.learning.agreement import agree
from kbcurate.models.linear import Features, LinearScorer
from training.corpus import FOLDS, SET_ASIDE, Paper, fold_of, labelled_papers
from training.fields_sources import Marked, marked_papers, more_marked_papers, screened_lessons

SCREENED_ABSTRACTS = 600
BLANK = Weights(
    wording=LinearScorer(inverse_penalty=1.0),
    context=LinearScorer(inverse_penalty=1.0),
    phrases=LinearScorer(inverse_penalty=0.5),
)


def fit_starter(
    data: Path, leave_out: Sequence[Paper] = (), *, include_set_aside: bool = False
) -> dict[Task, FieldExtractor]:
    groups = {paper.group for paper in leave_out}
    pmids = {paper.pmid for paper in leave_out} | (set() if include_set_aside else SET_ASIDE)
    extractors = {}
    for name, passage in BUILT_IN.items():
        suite = "penetrance" if passage else "dta"
        papers = labelled_papers(data, suite)
        if include_set_aside:
            papers = papers + labelled_papers(data, suite, set_aside=True)
        marked = marked_papers(papers, name) + more_marked_papers(data, name)
        marked = [m for m in marked if m.group not in groups and m.article.pmid not in pmids]
        screened = [] if passage else screened_lessons(data, name)
        screened = [s for s in screened if s.group not in groups and s.article.pmid not in pmids]
        task = Task("field", name, passage)
        extractors[task] = FieldExtractor(task, fit_field(task, marked, screened))
    return extractors


def save_starter(extractors: Mapping[Task, FieldExtractor]) -> None:
    for task, extractor in extractors.items():
        starter_path(task).write_bytes(extractor.save())


def fit_field(task: Task, marked: Sequence[Marked], screened: Sequence[Lesson]) -> Weights:
    """Each later scorer learns from what the earlier ones say about papers they have not seen."""
    wording = [(m.group, list(_examples(wording_features(analyse(m.article)), m))) for m in marked]
    weights = replace(BLANK, wording=_fit_without(BLANK.wording, wording))
    unseen = [replace(BLANK, wording=_fit_without(BLANK.wording, wording, f)) for f in range(FOLDS)]
    if not task.passage:
        lessons = [m.lesson(task.name) for m in marked] + spread(screened, SCREENED_ABSTRACTS)
        # The first round finds which wrong phrases are hard, and which matched values are meant.
        for some in (lessons[::3], lessons):
            phrases = [(lesson.group, list(phrase_examples(lesson, weights))) for lesson in some]
            weights = replace(weights, phrases=_fit_without(BLANK.phrases, phrases))
        unseen = [
            replace(w, phrases=_fit_without(BLANK.phrases, phrases, f))
            for f, w in enumerate(unseen)
        ]
    readings = [(m, Reading(analyse(m.article), unseen[fold_of(m.group)])) for m in marked]
    context = fitted(BLANK.context, (e for m, r in readings for e in _examples(r.context, m)))
    choice = fitted(BLANK.choice, (e for m, r in readings for e in _choices(r, context, m)))
    return replace(weights, context=context, choice=choice)


def _fit_without(
    blank: LinearScorer, papers: Sequence[tuple[str, list[Example]]], fold: int | None = None
) -> LinearScorer:
    return fitted(blank, (e for group, own in papers if fold_of(group) != fold for e in own), 3)


def _examples(features: Sequence[Features], marked: Marked) -> Iterator[Example]:
    for example, mark in zip(features, marked.sentences, strict=True):
        if mark is not None:
            yield Example(example, mark, 1)


def _choices(reading: Reading, context: LinearScorer, marked: Marked) -> Iterator[Example]:
    candidates = distinct(reading.paper, reading.candidates)
    features = choice_features(candidates, context.score(reading.context))
    for example, (phrase, _) in zip(features, candidates, strict=True):
        printed = reading.paper.printed(phrase.mentions[0])
        yield Example(example, any(_same_value(printed, value) for value in marked.values), 1)


def _same_value(first: str, second: str) -> bool:
    return agree(FieldValue("", first), FieldValue("", second))
