"""Labels for form fields, by the tf-idf cosine between a study's values and its sentences.

Short values follow Norman et al. (2019) and passages Wadhwa et al. (2020). Words and weights are
those of scikit-learn's TfidfVectorizer, fitted on the sentences of studies that have values.
"""

import re
from collections import Counter, defaultdict
from functools import lru_cache
from itertools import batched

from rapidfuzz import fuzz, process

from kbcurate.db.transaction import Transaction
from kbcurate.findings import NOT_REPORTED
from kbcurate.learning.labelling.scratch import scratch_tables
from kbcurate.progress import track

WORD = re.compile(r"\w\w+")
SENTENCES_PER_VALUE = 20
SENTENCES_PER_PASSAGE = 3
LEAST_COSINE = 0.1
NEAR_SPELLING = 88
SHORTEST_NEAR_VALUE = 8  # One letter off in a shorter name makes another name.
DOCUMENTS_AT_ONCE = 200
ID_RANGE = 2**31

TABLES = {
    "kb_sought": "document_id INTEGER, task TEXT, entry_id INTEGER, value TEXT",
    "kb_word": "document_id INTEGER, position INTEGER, term TEXT, uses INTEGER",
    "kb_query_word": "document_id INTEGER, task TEXT, term TEXT, uses INTEGER, entry_id INTEGER",
}

SOUGHT = """
    INSERT INTO kb_sought
    SELECT b.document_id, v.field, e.id, v.value
    FROM kb_batch b
    JOIN kb_entry e ON e.study_id = b.study_id AND e.status = 'accepted'
    JOIN kb_field_value v ON v.entry_id = e.id
    WHERE v.value <> :not_reported
        AND (:passages OR v.field NOT IN (SELECT name FROM kb_field WHERE passage))
"""
COUNT_TERMS = """
    INSERT INTO kb_term (term, idf)
    SELECT term, 1 + ln((1 + :sentences) / CAST(1 + count(*) AS DOUBLE PRECISION))
    FROM kb_word GROUP BY term
"""
# Between full runs, a word never seen before counts as the rarest known.
ADD_NEW_TERMS = """
    INSERT INTO kb_term (term, idf)
    SELECT DISTINCT w.term, (SELECT max(idf) FROM kb_term) FROM kb_word w
    WHERE NOT EXISTS (SELECT 1 FROM kb_term t WHERE t.term = w.term)
"""
# A label names the entry whose word counted most. Its id rides in the low digits of that word's
# weight, so that one grouping finds both and the matches need not be sorted again.
MATCH = f"""
    INSERT INTO kb_distant_label (entry_id, document_id, task, sentence_position, method, score)
    WITH query AS MATERIALIZED (
        SELECT q.document_id, q.task, q.term, q.entry_id, t.idf * q.uses * t.idf
            / sqrt(sum(q.uses * t.idf * q.uses * t.idf) OVER (PARTITION BY q.document_id, q.task))
            AS weight
        FROM kb_query_word q JOIN kb_term t ON t.term = q.term
    ), sentence AS MATERIALIZED (
        SELECT w.document_id, w.position, sqrt(sum(w.uses * t.idf * w.uses * t.idf)) AS length
        FROM kb_word w JOIN kb_term t ON t.term = w.term
        GROUP BY w.document_id, w.position
    ), shared AS (
        SELECT q.document_id, q.task, w.position, sum(q.weight * w.uses) AS product,
            max(CAST(q.weight * w.uses * 1e6 AS BIGINT) * {ID_RANGE} + q.entry_id) AS strongest
        FROM kb_word w JOIN query q ON q.document_id = w.document_id AND q.term = w.term
        GROUP BY q.document_id, q.task, w.position
    ), ranked AS (
        SELECT p.*, p.product / s.length AS cosine, row_number() OVER (
            PARTITION BY p.document_id, p.task ORDER BY p.product / s.length DESC, p.position
        ) AS place
        FROM shared p JOIN sentence s ON s.document_id = p.document_id AND s.position = p.position
        WHERE p.product / s.length >= :least
    )
    SELECT strongest % {ID_RANGE}, document_id, task, position, 'tfidf', cosine FROM ranked
    WHERE place <= CASE WHEN task IN (SELECT name FROM kb_field WHERE passage)
        THEN :per_passage ELSE :per_value END
"""
UNMATCHED = """
    SELECT document_id, task, entry_id, value FROM kb_sought s
    WHERE length(value) >= :shortest AND NOT EXISTS (
        SELECT 1 FROM kb_distant_label l WHERE l.document_id = s.document_id AND l.task = s.task)
    ORDER BY document_id, entry_id
"""


def label_fields(transaction: Transaction, *, passages: bool) -> None:
    with scratch_tables(transaction, **TABLES):
        if not transaction.run(SOUGHT, not_reported=NOT_REPORTED, passages=passages):
            return
        sentences = _index_sentences(transaction)
        _index_values(transaction)
        if transaction.first("SELECT 1 FROM kb_term LIMIT 1"):
            transaction.run(ADD_NEW_TERMS)
        else:
            transaction.run(COUNT_TERMS, sentences=sentences)
        transaction.analyze(*TABLES, "kb_term")
        transaction.run(
            MATCH,
            least=LEAST_COSINE,
            per_value=SENTENCES_PER_VALUE,
            per_passage=SENTENCES_PER_PASSAGE,
        )
        transaction.analyze("kb_distant_label")
        _settle_near_matches(transaction)


def _index_sentences(transaction: Transaction) -> int:
    """Fill `kb_word`, and count the sentences."""
    documents = transaction.column("SELECT DISTINCT document_id FROM kb_sought ORDER BY 1")
    count = 0
    for batch in batched(track(documents, "Indexing words"), DOCUMENTS_AT_ONCE):
        sentences = transaction.rows(
            "SELECT document_id, position, text FROM kb_sentence WHERE document_id IN :batch",
            batch=batch,
        )
        words = [
            (document_id, position, term, uses)
            for document_id, position, text in sentences
            for term, uses in Counter(WORD.findall(text.lower())).items()
        ]
        transaction.insert_many("kb_word", ("document_id", "position", "term", "uses"), words)
        count += len(sentences)
    return count


def _index_values(transaction: Transaction) -> None:
    """Fill `kb_query_word`. A word that several values share is credited to the first."""
    uses: Counter[tuple[int, str, str]] = Counter()
    first_entry: dict[tuple[int, str, str], int] = {}
    for document_id, task, entry_id, value in transaction.rows(
        "SELECT * FROM kb_sought ORDER BY entry_id"
    ):
        for term in _words_of_value(value):
            uses[document_id, task, term] += 1
            first_entry.setdefault((document_id, task, term), entry_id)
    transaction.insert_many(
        "kb_query_word",
        ("document_id", "task", "term", "uses", "entry_id"),
        [(*key, count, first_entry[key]) for key, count in uses.items()],
    )


@lru_cache(maxsize=4096)
def _words_of_value(value: str) -> list[str]:
    return WORD.findall(value.lower())


def _settle_near_matches(transaction: Transaction) -> None:
    """Where no whole word was shared, look for another spelling: haemoglobin for hemoglobin."""
    unmatched = defaultdict(list)
    for document_id, *sought in transaction.rows(UNMATCHED, shortest=SHORTEST_NEAR_VALUE):
        unmatched[document_id].append(sought)
    labels = []
    for batch in batched(unmatched, DOCUMENTS_AT_ONCE):
        sentences: dict[int, dict[int, str]] = defaultdict(dict)
        for document_id, position, text in transaction.rows(
            "SELECT document_id, position, text FROM kb_sentence WHERE document_id IN :batch",
            batch=batch,
        ):
            sentences[document_id][position] = text.lower()
        for document_id in batch:
            for task, entry_id, value in unmatched[document_id]:
                if near := _nearest(value.lower(), sentences[document_id]):
                    labels.append((entry_id, document_id, task, *near, "near-spelling"))
    columns = ("entry_id", "document_id", "task", "sentence_position", "score", "method")
    transaction.insert_many("kb_distant_label", columns, labels)


def _nearest(value: str, sentences: dict[int, str]) -> tuple[int, float] | None:
    long_enough = {position: text for position, text in sentences.items() if len(text) > len(value)}
    best = process.extractOne(
        value, long_enough, scorer=fuzz.partial_ratio, score_cutoff=NEAR_SPELLING
    )
    return (best[2], best[1] / 100) if best else None
