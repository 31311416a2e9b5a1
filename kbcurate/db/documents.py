"""Storing articles, and loading them as they were read."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence

from kbcurate.article import Article, Cell, Part, Sentence, Table
from kbcurate.db.transaction import Row, Transaction

SENTENCE_COLUMNS = ("document_id", "position", *Sentence._fields)
TABLE_COLUMNS = ("document_id", "position", "header_rows", "caption", "footnotes", "page")
CELL_COLUMNS = (
    *("document_id", "table_position", "row_position", "column_position"),
    *("text", "row_span", "column_span", "indented"),
)
# A publisher's markup keeps tables whole; these formats have to be reconstructed.
RECONSTRUCTED_FORMATS = ("pdf", "tei", "text")
PARTS = {part.value: part for part in Part}

# A condition on `kb_document d`: of each report, the document to read. A merged duplicate keeps
# its copy of a text that the main report has too, and that copy is not read.
IS_PREFERRED = """
    d.id = (SELECT best.id FROM kb_document best WHERE best.report_id = d.report_id
            ORDER BY best.preference DESC, best.id DESC LIMIT 1)
    AND (d.report_id = d.study_id OR NOT EXISTS (
        SELECT 1 FROM kb_document main
        WHERE main.report_id = d.study_id AND main.content_hash = d.content_hash))
"""


def content_hash(article: Article) -> str:
    texts = [sentence.text for sentence in article.sentences]
    for table in article.tables:
        texts += [table.caption, table.footnotes, *(cell.text for cell in table.cells)]
    return hashlib.sha256("\n".join(texts).encode()).hexdigest()


def store_document(
    transaction: Transaction, article: Article, source: str, report_id: int, study_id: int
) -> bool:
    """Store the article unless the report has it already, and say whether it was new."""
    document_id = transaction.value(
        """
        INSERT INTO kb_document
            (study_id, report_id, content_hash, source, format, title, full_text, preference)
        VALUES (:study, :report, :hash, :source, :format, :title, :full_text, :preference)
        ON CONFLICT DO NOTHING RETURNING id
        """,
        study=study_id,
        report=report_id,
        hash=content_hash(article),
        source=source,
        format=article.format,
        title=article.title,
        full_text=article.full_text,
        preference=_preference(article),
    )
    if document_id is None:
        return False
    sentences = [
        (document_id, position, text, section, part.value, paragraph, page)
        for position, (text, section, part, paragraph, page) in enumerate(article.sentences)
    ]
    tables = [
        (document_id, position, table.header_rows, table.caption, table.footnotes, table.page)
        for position, table in enumerate(article.tables)
    ]
    cells = [
        (document_id, position, *cell)
        for position, table in enumerate(article.tables)
        for cell in table.cells
    ]
    transaction.insert_many("kb_sentence", SENTENCE_COLUMNS, sentences)
    transaction.insert_many("kb_table", TABLE_COLUMNS, tables)
    transaction.insert_many("kb_cell", CELL_COLUMNS, cells)
    return True


def preferred_documents(transaction: Transaction, study_id: int) -> list[int]:
    """The best document of each of a study's reports, the main report first."""
    return transaction.column(
        f"""
        SELECT d.id FROM kb_document d WHERE d.study_id = :study AND {IS_PREFERRED}
        ORDER BY d.report_id <> d.study_id, d.id
        """,
        study=study_id,
    )


def study_reports(transaction: Transaction, study_id: int) -> dict[int, Row]:
    """The `kb_study` rows of a study's reports, by their best document."""
    rows = transaction.rows(
        f"""
        SELECT s.*, d.id AS document FROM kb_document d JOIN kb_study s ON s.id = d.report_id
        WHERE d.study_id = :study AND {IS_PREFERRED} ORDER BY d.id
        """,
        study=study_id,
    )
    return {row.document: row for row in rows}


def load_article(transaction: Transaction, document_id: int) -> Article:
    return load_articles(transaction, [document_id])[document_id]


def load_articles(transaction: Transaction, document_ids: Sequence[int]) -> dict[int, Article]:
    def select(table: str, columns: Sequence[str], order: str) -> Sequence[Row]:
        return transaction.rows(
            f"SELECT {', '.join(columns)} FROM {table} WHERE document_id IN :ids ORDER BY {order}",
            ids=list(document_ids),
        )

    sentences, cells, tables = defaultdict(list), defaultdict(list), defaultdict(list)
    for document, _, text, section, part, *place in select("kb_sentence", SENTENCE_COLUMNS, "1, 2"):
        sentences[document].append(Sentence(text, section, PARTS[part], *place))
    for document, table, *cell, indented in select("kb_cell", CELL_COLUMNS, "1, 2, 3, 4"):
        cells[document, table].append(Cell._make((*cell, bool(indented))))
    for document, table, *details in select("kb_table", TABLE_COLUMNS, "1, 2"):
        tables[document].append(Table(tuple(cells[document, table]), *details))

    documents = transaction.rows(
        """
        SELECT d.id, d.title, d.full_text, d.format, s.pmid, s.doi, s.pmcid, s.label
        FROM kb_document d JOIN kb_study s ON s.id = d.report_id WHERE d.id IN :ids
        """,
        ids=list(document_ids),
    )
    return {
        id_: Article(title, tuple(sentences[id_]), tuple(tables[id_]), bool(full_text), *rest)
        for id_, title, full_text, *rest in documents
    }


def _preference(article: Article) -> int:
    """Full text before abstract before bare title; then with tables; then from markup."""
    return (
        8 * article.full_text
        + 4 * (len(article.sentences) > 1)
        + 2 * bool(article.tables)
        + (article.format not in RECONSTRUCTED_FORMATS)
    )
