"""Marking one paper's rankings and findings against its labels."""

from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, replace

from sklearn.metrics import average_precision_score

from kbcurate.article import Article
from kbcurate.extract.extractor import Extractor, Lesson, Ranker, Task
from kbcurate.extract.published.method import relevant_sentences
from kbcurate.findings import FieldValue, Finding, Risk, Values
from kbcurate.learning.agreement import agree, judge
from kbcurate.learning.evaluation.figures import Tally, confusion, mean_of
from kbcurate.numerals import find_numerals
from kbcurate.vocab.genes import find_genes
from kbcurate.vocab.variants import find_variants, variant_key
from kbcurate.vocab.vocabulary import Vocabulary

MAP = "map"


@dataclass(frozen=True)
class Marks:
    tally: Tally
    scored: Sequence[tuple[float, bool]]  # Each sentence or finding, and whether it is right.
    relevant: int  # How many were there to be found.


def can_mark(task: Task, lesson: Lesson) -> bool:
    """A paper that shows none of its rows says nothing about a method."""
    return bool(relevant_sentences(lesson) if task.kind == "field" else _printed_rows(lesson))


def mark(task: Task, extractor: Extractor, lesson: Lesson) -> Marks:
    findings = extractor.extract(lesson.article, lesson.hints)
    if task.kind == "risk":
        return _mark_risks(findings, lesson)
    if task.kind == "accuracy":
        return _mark_rows("result", findings, _printed_rows(lesson))
    quoted = {e.sentence for f in findings for e in f.evidence if e.sentence is not None}
    scores = [float(n in quoted) for n in range(len(lesson.article.sentences))]
    if isinstance(extractor, Ranker):
        scores = extractor.rank(lesson.article, lesson.hints)
    marks = mark_ranking(scores, lesson)
    if task.passage:
        return replace(marks, tally=marks.tally | mark_choice(quoted, lesson))
    return replace(marks, tally=marks.tally | _mark_best_value(findings, lesson))


def mark_ranking(scores: Sequence[float], lesson: Lesson) -> Marks:
    """Tied sentences all count as found at the end of their tie, as in Norman's baseline."""
    relevant = relevant_sentences(lesson)
    truth = [position in relevant for position in range(len(scores))]
    precision = float(average_precision_score(truth, scores))
    return Marks(mean_of(MAP, precision), list(zip(scores, truth, strict=True)), len(relevant))


def mark_choice(chosen: Set[int], lesson: Lesson) -> Tally:
    relevant, sentences = relevant_sentences(lesson), len(lesson.article.sentences)
    return confusion("sentence", len(chosen & relevant), len(chosen), len(relevant), sentences)


def _mark_best_value(findings: Sequence[Finding], lesson: Lesson) -> Tally:
    known = [v for v in _right_rows(lesson) if isinstance(v, FieldValue) and v.value]
    if not known:
        return {}
    return mean_of("best_value", any(agree(f.values, v) for f in findings[:1] for v in known))


def _mark_rows(
    name: str, findings: Sequence[Finding], known: Sequence[Values], candidates: int | None = None
) -> Marks:
    verdicts = judge((finding.values for finding in findings), known)
    scored = [(f.score or 0.0, right) for f, right in zip(findings, verdicts, strict=True)]
    tally = confusion(name, sum(verdicts), len(findings), len(known), candidates)
    return Marks(tally, scored, len(known))


def _mark_risks(findings: Sequence[Finding], lesson: Lesson) -> Marks:
    """Wadhwa's two tasks, on a paper's distinct values, so that any extractor can be marked."""
    spans = [_printed(text, lesson.hints.vocabulary) for text in _spans(lesson.article)]
    printed = {entity for names, numbers in spans for entity in (*names, *numbers)}
    pairs = {(name, number) for names, numbers in spans for name in names for number in numbers}
    known = _printed_rows(lesson)
    true = _entities(known) & printed
    found = _entities([finding.values for finding in findings])
    entities = confusion("entity", len(true & found), len(found & printed), len(true), len(printed))
    found_pairs = [replace(finding, values=_pair(finding.values)) for finding in findings]
    marks = _mark_rows("relation", found_pairs, list(map(_pair, known)), len(pairs))
    return replace(marks, tally=entities | marks.tally)


def _pair(risk: Values) -> Risk:
    assert isinstance(risk, Risk)
    # Without a name it would agree with every mutation.
    gene = risk.gene or (None if risk.variant else "unnamed")
    return Risk(gene=gene, variant=risk.variant, estimate=risk.estimate)


def _entities(risks: Sequence[Values]) -> set[object]:
    entities: set[object] = set()
    for risk in map(_pair, risks):
        entities.update((risk.gene or "").replace(",", " ").split(), [risk.estimate])
        entities.update(variant_key(found.name) for found in find_variants(risk.variant or ""))
    return entities


def _spans(article: Article) -> Iterator[str]:
    yield from (sentence.text for sentence in article.sentences)
    yield from (" | ".join(row) for table in article.tables for row in table.rows)
    yield from (table.caption for table in article.tables)


def _printed(text: str, vocabulary: Vocabulary) -> tuple[set[str], set[float]]:
    names = {gene.name for gene in find_genes(text, vocabulary)}
    names.update(variant_key(variant.name) for variant in find_variants(text))
    return names, {numeral.value for numeral in find_numerals(text)}


def _right_rows(lesson: Lesson) -> list[Values]:
    return [label.values for label in lesson.labels if label.right]


def _printed_rows(lesson: Lesson) -> list[Values]:
    return [label.values for label in lesson.labels if label.right and label.places]
