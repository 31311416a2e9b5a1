"""Labels for risks and accuracy results, by joining their numbers to those in the paper.

A number alone is a weak match, since another paper's ratio often occurs by chance. So an estimate
counts only with its interval just after it, or with its gene or variant on the same line.
"""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from kbcurate.article import Article, Table
from kbcurate.db.documents import load_article
from kbcurate.db.transaction import Transaction
from kbcurate.db.vocabularies import load_vocabulary
from kbcurate.learning.labelling.scratch import scratch_tables
from kbcurate.numerals import Numeral, find_numerals
from kbcurate.progress import track
from kbcurate.vocab.genes import find_symbols
from kbcurate.vocab.variants import find_variants, variant_key
from kbcurate.vocab.vocabulary import Vocabulary

PLACE = "sentence_position, table_position, row_position, column_position"
NUMBER_COLUMNS = ("document_id", "line", "ordinal", "value", *PLACE.split(", "))
TABLES = {
    "kb_number": ", ".join(
        f"{column} {'DOUBLE PRECISION' if column == 'value' else 'INTEGER'}"
        for column in NUMBER_COLUMNS
    ),
    "kb_line_name": "document_id INTEGER, line INTEGER, name TEXT",
    "kb_entry_name": "entry_id INTEGER, name TEXT",
}
ACCEPTED = "kb_batch b JOIN kb_entry e ON e.study_id = b.study_id AND e.status = 'accepted'"


def _scaled(column: str) -> str:
    """A cumulative risk may be printed as a proportion. Rounding makes 57.3 / 100 equal 0.573."""
    return f"round(r.{column} / s.scale * 1e9) / 1e9 AS {column}"


# "95% CI" and a p-value may stand between an estimate and its lower bound.
MATCH_RISKS = f"""
    INSERT INTO kb_distant_label (entry_id, document_id, task, {PLACE}, method, score)
    WITH printed AS (
        SELECT b.document_id, r.entry_id, {_scaled("estimate")}, {_scaled("ci_lower")},
            {_scaled("ci_upper")}
        FROM {ACCEPTED} JOIN kb_risk_object r ON r.entry_id = e.id
        JOIN (SELECT 1 AS scale UNION ALL SELECT 100) s ON s.scale = 1 OR r.measure = 'CR'
    ), hit AS (
        SELECT r.entry_id, n.document_id, {PLACE}, n.value <> round(n.value) AS fractional,
            EXISTS (
                SELECT 1 FROM kb_number lower_bound JOIN kb_number upper_bound
                    ON upper_bound.document_id = n.document_id AND upper_bound.line = n.line
                    AND upper_bound.value = r.ci_upper
                    AND upper_bound.ordinal = lower_bound.ordinal + 1
                WHERE lower_bound.document_id = n.document_id AND lower_bound.line = n.line
                    AND lower_bound.value = r.ci_lower
                    AND lower_bound.ordinal - n.ordinal BETWEEN 1 AND 4
            ) AS with_interval,
            EXISTS (
                SELECT 1 FROM kb_entry_name own JOIN kb_line_name seen ON seen.name = own.name
                WHERE own.entry_id = r.entry_id
                    AND seen.document_id = n.document_id AND seen.line = n.line
            ) AS with_name
        FROM printed r JOIN kb_number n ON n.document_id = r.document_id AND n.value = r.estimate
    )
    SELECT DISTINCT entry_id, document_id, 'risk', {PLACE},
        CASE WHEN NOT with_name THEN 'estimate+interval' WHEN NOT with_interval THEN 'estimate+name'
            ELSE 'estimate+interval+name' END,
        CASE WHEN NOT with_name THEN 0.8 WHEN NOT with_interval THEN 0.6 ELSE 1.0 END
    FROM hit WHERE with_interval OR (with_name AND (fractional OR sentence_position IS NOT NULL))
"""
# Rates may be printed as percentages or proportions, and the knowledge base may hold only counts.
MATCH_ACCURACY = f"""
    INSERT INTO kb_distant_label (entry_id, document_id, task, {PLACE}, method, score)
    WITH rates AS (
        SELECT e.id AS entry_id, b.document_id,
            coalesce(a.sensitivity, 100.0 * a.tp / nullif(a.tp + a.fn, 0)) AS sensitivity,
            coalesce(a.specificity, 100.0 * a.tn / nullif(a.tn + a.fp, 0)) AS specificity
        FROM {ACCEPTED} JOIN kb_accuracy a ON a.entry_id = e.id
    )
    SELECT DISTINCT r.entry_id, r.document_id, 'accuracy', {PLACE}, 'sensitivity+specificity', 0.8
    FROM rates r JOIN kb_number n ON n.document_id = r.document_id
        AND (abs(n.value - r.sensitivity) <= 0.5 OR abs(100 * n.value - r.sensitivity) <= 0.5)
    WHERE EXISTS (
        SELECT 1 FROM kb_number m
        WHERE m.document_id = n.document_id AND m.line = n.line AND m.ordinal <> n.ordinal
            AND (abs(m.value - r.specificity) <= 0.5 OR abs(100 * m.value - r.specificity) <= 0.5))
"""


class Line(NamedTuple):
    """A sentence or a table row: its numbers with their places, and the text that names them."""

    numbers: list[tuple[Numeral, tuple[int | None, ...]]]
    context: str


def label_results(transaction: Transaction) -> None:
    documents = transaction.column(
        f"SELECT DISTINCT b.document_id FROM {ACCEPTED} WHERE e.kind <> 'field'"
    )
    if not documents:
        return
    vocabulary = load_vocabulary(transaction)
    with scratch_tables(transaction, **TABLES):
        for document_id in track(documents, "Indexing numbers"):
            _index_document(transaction, document_id, vocabulary)
        _index_entries(transaction, vocabulary)
        transaction.run("CREATE INDEX kb_number_idx ON kb_number (document_id, value, line)")
        transaction.run("CREATE INDEX kb_line_name_idx ON kb_line_name (document_id, line)")
        transaction.run("CREATE INDEX kb_entry_name_idx ON kb_entry_name (entry_id)")
        transaction.analyze(*TABLES)
        transaction.run(MATCH_RISKS)
        transaction.run(MATCH_ACCURACY)


def _index_document(transaction: Transaction, document_id: int, vocabulary: Vocabulary) -> None:
    lines = [line for line in _lines(load_article(transaction, document_id)) if line.numbers]
    numbers = [
        (document_id, index, ordinal, numeral.value, *place)
        for index, line in enumerate(lines)
        for ordinal, (numeral, place) in enumerate(line.numbers)
    ]
    names = [
        (document_id, index, name)
        for index, line in enumerate(lines)
        for name in _names(line.context, vocabulary)
    ]
    transaction.insert_many("kb_number", NUMBER_COLUMNS, numbers)
    transaction.insert_many("kb_line_name", ("document_id", "line", "name"), names)


def _index_entries(transaction: Transaction, vocabulary: Vocabulary) -> None:
    risks = transaction.rows(
        f"SELECT DISTINCT r.entry_id, r.gene, r.variant FROM {ACCEPTED} "
        "JOIN kb_risk_object r ON r.entry_id = e.id"
    )
    names = [
        (entry_id, name)
        for entry_id, gene, variant in risks
        for name in _names(f"{gene or ''} ; {variant or ''}", vocabulary)
    ]
    transaction.insert_many("kb_entry_name", ("entry_id", "name"), names)


def _names(text: str, vocabulary: Vocabulary) -> set[str]:
    genes = {gene.name for gene in find_symbols(text, vocabulary)}
    return genes | {variant_key(variant.name) for variant in find_variants(text)}


def _lines(article: Article) -> Iterator[Line]:
    for position, sentence in enumerate(article.sentences):
        place = (position, None, None, None)
        yield Line([(numeral, place) for numeral in find_numerals(sentence.text)], sentence.text)
    for position, table in enumerate(article.tables):
        yield from _table_lines(table, position)


def _table_lines(table: Table, position: int) -> Iterator[Line]:
    """A row is named by its own cells, and by the last label above it if it has none itself."""
    label = ""
    for row, in_row in groupby(table.cells, key=lambda cell: cell.row):
        cells = list(in_row)
        label = table.rows[row][0] or label
        numbers = [
            (numeral, (None, position, row, cell.column))
            for cell in cells
            for numeral in find_numerals(cell.text)
        ]
        yield Line(list(numbers), " ; ".join([label, *(cell.text for cell in cells)]))
