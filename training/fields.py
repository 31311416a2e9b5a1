"""The starter weights of the four built-in fields.

Each later scorer learns from what the earlier ones say about papers that they have not seen, so
that its scores are calibrated on new papers.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from kbcurate.article import Article, Sentence
from kbcurate.extract.extractor import Lesson, Task
from kbcurate.extract.fields import FieldExtractor
from kbcurate.extract.fields.examples import Example, phrase_examples
from kbcurate.extract.fields.fitting import fitted, fitted_codes, spread
from kbcurate.extract.fields.paper import analyse
from kbcurate.extract.fields.reading import Reading
from kbcurate.extract.fields.sentence_features import word_features, wording_features
from kbcurate.extract.fields.values import choice_features, distinct, spelling
from kbcurate.extract.fields.weights import PASSAGE_FIELD, VALUE_FIELDS, Weights, starter_path
from kbcurate.findings import FieldValue
from kbcurate.learning.agreement import agree
from kbcurate.models.linear import LinearScorer
from training.corpus import FOLDS, SET_ASIDE, Paper, fold_of, labelled_papers
from training.fields_sources import Marked, marked_papers, quoted_passages, screened_lessons

Grouped = Sequence[tuple[str, Sequence[Example]]]
Folded = dict[int | None, LinearScorer]  # By the fold left out; None has seen every paper.

SCREENED_ABSTRACTS = 700
SCREENED = 0.5  # On top of the weight of a matched label: these are a review's, not a study's.
OTHER_FIELD = 0.4  # A sentence that states one of a study's three facts often states another.
BORDERLINE = 0.2  # The weight of a sentence that could count either way, taken as relevant.
WORKBOOK = 0.1  # And of one from the workbook, whose curators quote far more freely.
OFF_TOPIC_PAPERS = 40
RAREST_FEATURE = 4
SMALLEST_WEIGHT = 0.04


@dataclass(frozen=True)
class Sources:
    """The data folder, without the papers that a model must not see."""

    data: Path
    pmids: frozenset[str]
    groups: frozenset[str]

    def marked(self, suite: str, name: str) -> list[Marked]:
        papers = labelled_papers(self.data, suite)
        if not self.pmids >= SET_ASIDE:
            papers = papers + labelled_papers(self.data, suite, set_aside=True)
        return [paper for paper in marked_papers(self.data, papers, name) if self._allows(paper)]

    def screened(self, name: str) -> list[Lesson]:
        return spread(filter(self._allows, screened_lessons(self.data, name)))[:SCREENED_ABSTRACTS]

    def quoted(self) -> dict[str, FieldValue]:
        passages = quoted_passages(self.data)
        return {pmid: passage for pmid, passage in passages.items() if pmid not in self.pmids}

    def _allows(self, paper: Marked | Lesson) -> bool:
        return paper.group not in self.groups and paper.article.pmid not in self.pmids


def fit_starter(
    data: Path, leave_out: Sequence[Paper] = (), *, include_set_aside: bool = False
) -> dict[Task, FieldExtractor]:
    pmids = frozenset(paper.pmid for paper in leave_out)
    groups = frozenset(paper.group for paper in leave_out)
    sources = Sources(data, pmids if include_set_aside else pmids | SET_ASIDE, groups)
    weights = {Task("field", name): fit_values(sources, name) for name in VALUE_FIELDS}
    weights[Task("field", PASSAGE_FIELD, passage=True)] = fit_passage(sources)
    return {task: FieldExtractor(task, own) for task, own in weights.items()}


def save_starter(extractors: Mapping[Task, FieldExtractor]) -> None:
    for task, extractor in extractors.items():
        starter_path(task).write_bytes(extractor.save())


def fit_passage(sources: Sources) -> Weights:
    marked, quoted = sources.marked("penetrance", PASSAGE_FIELD), sources.quoted()
    sentences = [(paper.group, list(_sentences(paper))) for paper in marked]
    # The workbook's passages come without their papers, so only their words can be compared.
    for pmid, passage in quoted.items():
        article = Article(sentences=tuple(map(Sentence, passage.value.split(". "))))
        sentences.append((pmid, list(_bare_words(article, [True] * len(article.sentences)))))
    sentences += ((m.group, list(_bare_words(m.article, m.sentences))[::2]) for m in marked)
    wording = _folded(sentences)
    weights = _stacked(marked, wording, phrases=dict.fromkeys(wording, LinearScorer()))
    codes = fitted_codes({}, quoted.values())
    return replace(weights, codes={code: _pruned(scorer) for code, scorer in codes.items()})


def fit_values(sources: Sources, name: str) -> Weights:
    marked = sources.marked("dta", name)
    sentences = [(paper.group, list(_sentences(paper))) for paper in marked if paper.sentences]
    sentences += (
        (paper.group, [_of_other_field(example, other) for example in _sentences(paper)])
        for other in VALUE_FIELDS
        if other != name
        for paper in sources.marked("dta", other)
        if paper.sentences
    )
    wording = _folded(sentences)
    lessons = [(paper.lesson(name), 1.0) for paper in marked]
    # A first round finds out which wrong phrases are the hard ones.
    rough = Weights(wording[None], LinearScorer())
    rough = replace(rough, phrases=_folded(_phrases(lessons[::4], rough))[None])
    lessons += ((lesson, SCREENED) for lesson in sources.screened(name))
    if name != "target_condition":
        # Genetics papers have neither, which teaches that the best phrase may still be wrong.
        others = sources.marked("penetrance", PASSAGE_FIELD)[:OFF_TOPIC_PAPERS]
        marked += (Marked(paper.article, paper.group, ()) for paper in others)
    return _stacked(marked, wording, _folded(_phrases(lessons, rough)))


def _stacked(marked: Sequence[Marked], wording: Folded, phrases: Folded) -> Weights:
    blank = LinearScorer()
    unseen = {fold: Weights(wording[fold], blank, phrases[fold]) for fold in wording}
    readings = [(m, Reading(analyse(m.article), unseen[fold_of(m.group)])) for m in marked]
    context = fitted(
        blank,
        (
            Example(features, mark, 1)
            for paper, reading in readings
            for features, mark in zip(reading.context, paper.sentences, strict=False)
            if mark is not None
        ),
    )
    choice = fitted(blank, (e for m, reading in readings for e in _choices(m, reading, context)))
    return Weights(wording[None], context, phrases[None], choice, pretrained=True)


def _sentences(paper: Marked) -> Iterator[Example]:
    examples = wording_features(analyse(paper.article))
    for features, mark in zip(examples, paper.sentences, strict=True):
        yield Example(features, True, BORDERLINE) if mark is None else Example(features, mark, 1)


def _of_other_field(example: Example, field: str) -> Example:
    """Extra features take up what is particular to that field; no real sentence has them."""
    cues = {f"{field} {name}": x for name, x in example.features.items() if " + " not in name}
    return Example({**example.features, **cues}, example.right, OTHER_FIELD * example.weight)


def _bare_words(article: Article, marks: Sequence[bool | None]) -> Iterator[Example]:
    paper = analyse(article)
    for words, classes, mark in zip(paper.words, paper.classes, marks, strict=True):
        if mark is not None:
            yield Example(word_features(words, classes) | {"bare": 1}, mark, WORKBOOK)


def _phrases(lessons: Iterable[tuple[Lesson, float]], weights: Weights) -> Grouped:
    grouped = []
    for lesson, weight in lessons:
        examples = phrase_examples(Reading(analyse(lesson.article), weights), lesson.labels)
        grouped.append((lesson.group, [e._replace(weight=weight * e.weight) for e in examples]))
    return grouped


def _choices(paper: Marked, reading: Reading, context: LinearScorer) -> Iterator[Example]:
    candidates = distinct(reading.candidates)
    features = choice_features(candidates, context.score(reading.context))
    for example, (phrase, _) in zip(features, candidates, strict=True):
        found = FieldValue("", spelling(reading.paper, phrase))
        yield Example(example, any(agree(found, FieldValue("", v)) for v in paper.values), 1)


def _folded(papers: Grouped) -> Folded:
    """LinearScorer.fit would build the same matrix again for each fold, which takes far longer."""
    examples = [example for _, own in papers for example in own]
    folds = np.array([fold_of(group) for group, own in papers for _ in own])
    vectorizer = DictVectorizer(sort=False)
    matrix = csr_matrix(vectorizer.fit_transform(example.features for example in examples))
    common = np.flatnonzero(matrix.getnnz(axis=0) >= RAREST_FEATURE)
    matrix, names = matrix[:, common], vectorizer.get_feature_names_out()[common]
    _, right, weights = (np.array(column) for column in zip(*examples, strict=True))
    scorers = {}
    for fold in (None, *range(FOLDS)):
        seen = folds != fold
        model = LogisticRegression(solver="newton-cg", tol=1e-5)
        model.fit(matrix[seen], right[seen], sample_weight=weights[seen])
        coefficients = dict(zip(names, model.coef_[0].tolist(), strict=True))
        scorers[fold] = _pruned(LinearScorer(coefficients, float(model.intercept_[0])))
    return scorers


def _pruned(scorer: LinearScorer) -> LinearScorer:
    kept = {
        name: round(weight, 2)
        for name, weight in scorer.coefficients.items()
        if abs(weight) >= SMALLEST_WEIGHT and not name.startswith(VALUE_FIELDS)
    }
    return replace(scorer, coefficients=kept)
