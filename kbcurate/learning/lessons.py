"""Lessons for a task, from the distant labels and the curators' decisions."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, partial

from kbcurate.article import Article
from kbcurate.db.documents import IS_PREFERRED, load_articles
from kbcurate.db.entries import Entry, id_batches, load_entries, proposed_values
from kbcurate.db.hints import ReviewValues
from kbcurate.db.transaction import Row, Transaction
from kbcurate.db.vocabularies import load_vocabulary
from kbcurate.extract.extractor import Hints, Label, Lesson, Task
from kbcurate.findings import Evidence, Values

DECIDED = """
    FROM kb_entry e LEFT JOIN kb_field_value v ON v.entry_id = e.id
    WHERE e.status IN ('accepted', 'rejected') AND coalesce(v.field, e.kind) = :task
"""
PAPERS = f"""
    SELECT d.id, d.study_id, d.content_hash, s.judged, r.id AS review_id,
        CASE WHEN r.name = r.form THEN NULL ELSE r.name END AS review
    FROM (
        SELECT e.study_id, max(e.review_id) AS review_id,
            max(CASE WHEN e.origin = 'import' THEN 0 ELSE 1 END) AS judged
        {DECIDED} GROUP BY e.study_id
    ) s
    JOIN kb_document d ON d.study_id = s.study_id JOIN kb_review r ON r.id = s.review_id
    WHERE {IS_PREFERRED}
"""
PLACES = """
    SELECT document_id, entry_id, sentence_position, table_position, row_position, column_position
    FROM kb_distant_label WHERE task = :task AND document_id IN :documents
    ORDER BY score DESC, 3, 4, 5, 6
"""


def load_lessons(
    transaction: Transaction, task: Task, *, most: int | None = None, concepts: bool = False
) -> list[Lesson]:
    """One lesson for each paper with decided entries; a study without any is unknown, not negative.

    Beyond `most` papers, those that curators judged come first, and then a fixed sample.
    """
    papers = sorted(
        transaction.rows(PAPERS, task=task.name),
        key=lambda paper: (not paper.judged, paper.content_hash, paper.id),
    )[:most]
    vocabulary = load_vocabulary(transaction, concepts=concepts)
    review_values = cache(partial(ReviewValues, transaction))
    lessons = []
    for paper, article, labels in _labelled(transaction, task, papers):
        values = review_values(paper.review_id).apart_from(paper.study_id) if paper.review else {}
        group = f"review {paper.review}" if paper.review else paper_group(article)
        lessons.append(Lesson(article, labels, group, Hints(values, vocabulary), paper.study_id))
    return lessons


def paper_group(article: Article) -> str:
    """A name that does not depend on the order in which papers were stored."""
    return f"paper {article.pmid or article.doi or article.label or article.title}"


def digest(lessons: Sequence[Lesson], *settings: object) -> str:
    """Changes whenever anything that a model would learn from does."""
    content = hashlib.sha256(repr(settings).encode())
    for lesson in lessons:
        content.update(repr((lesson.group, len(lesson.article.sentences), lesson.labels)).encode())
    return content.hexdigest()


def _labelled(
    transaction: Transaction, task: Task, papers: Sequence[Row]
) -> Iterator[tuple[Row, Article, tuple[Label, ...]]]:
    by_id = {paper.id: paper for paper in papers}
    for documents in id_batches(by_id):
        articles = load_articles(transaction, documents)
        entry_ids = transaction.column(
            f"SELECT e.id {DECIDED} AND e.study_id IN :studies ORDER BY e.id",
            task=task.name,
            studies={by_id[document].study_id for document in documents},
        )
        entries = defaultdict(list)
        for entry in load_entries(transaction, entry_ids):
            entries[entry.study_id].append(entry)
        corrected = proposed_values(transaction, entry_ids)
        places = defaultdict(list)
        for document, entry_id, *place in transaction.rows(
            PLACES, task=task.name, documents=documents
        ):
            places[document, entry_id].append(_evidence(articles[document], *place))

        for document in documents:
            labels = tuple(
                label
                for entry in entries[by_id[document].study_id]
                for label in _labels(
                    entry, document, places[document, entry.id], corrected.get(entry.id)
                )
            )
            if labels:
                yield by_id[document], articles[document], labels


def _labels(
    entry: Entry, document_id: int, matched: Sequence[Evidence], corrected: Values | None
) -> Iterator[Label]:
    accepted = entry.status == "accepted"
    judged_here = entry.origin != "import" and entry.document_id == document_id
    if judged_here:
        yield Label(entry.values, entry.evidence, right=accepted, direct=True)
        if corrected:
            yield Label(corrected, entry.evidence, right=False, direct=True)
    elif accepted:
        yield Label(entry.values, tuple(matched))


def _evidence(
    article: Article, sentence: int | None, table: int, row: int, column: int
) -> Evidence:
    if sentence is not None:
        return Evidence.of_sentence(article, sentence)
    return Evidence.of_cell(article, table, row, column)
