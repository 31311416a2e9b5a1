"""The entries that wait for a decision, a page at a time, so that their number never matters."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from kbcurate.article import Article
from kbcurate.db.database import Database
from kbcurate.db.decisions import name_key
from kbcurate.db.documents import load_articles, preferred_documents
from kbcurate.db.entries import Entry, load_entries
from kbcurate.db.reviews import get_review
from kbcurate.db.studies import get_study_id
from kbcurate.db.transaction import Transaction
from kbcurate.errors import InputError
from kbcurate.findings import KINDS

# Word for word the condition of the queue's partial indexes, or SQLite would not use them.
IS_OPEN = "e.status IN ('pending', 'conflict')"
PAGE_SIZE = 1000
MOST_LISTED = 1000


@dataclass(frozen=True)
class Selection:
    review: str | None = None
    study: str | None = None
    kind: str | None = None
    gene: str | None = None
    min_score: float | None = None
    undecided_by: str | None = None  # Leaves out pending entries that wait for another curator.


class QueuedPaper(NamedTuple):
    study_id: int
    pmid: str | None
    title: str | None
    waiting: int
    conflicts: int


@dataclass(frozen=True)
class Paper:
    study_id: int
    pmid: str | None
    title: str | None
    entries: list[Entry]
    articles: dict[int, Article]  # By document: the best of each report, then any other cited.


def stream_queue(database: Database, selection: Selection, limit: int | None) -> Iterator[Entry]:
    """Open entries by paper. No transaction stays open while the caller looks at one."""
    with database.read() as transaction:
        condition, parameters = _condition(transaction, selection)
    study_id = entry_id = count = 0
    while size := PAGE_SIZE if limit is None else min(PAGE_SIZE, limit - count):
        with database.read() as transaction:
            page = transaction.rows(
                f"""
                SELECT e.study_id, e.id FROM kb_entry e
                WHERE {condition} AND (e.study_id, e.id) > (:after_study, :after_entry)
                ORDER BY e.study_id, e.id LIMIT :size
                """,
                **parameters,
                after_study=study_id,
                after_entry=entry_id,
                size=size,
            )
            entries = load_entries(transaction, [row.id for row in page])
        yield from entries
        if len(page) < size:
            return
        study_id, entry_id = page[-1]
        count += size


def queued_papers(
    transaction: Transaction, selection: Selection, after: int, limit: int
) -> list[QueuedPaper]:
    condition, parameters = _condition(transaction, selection)
    rows = transaction.rows(
        f"""
        SELECT s.id, s.pmid, coalesce(s.title, s.label), page.waiting, page.conflicts
        FROM (
            SELECT e.study_id, count(*) AS waiting,
                count(*) FILTER (WHERE e.status = 'conflict') AS conflicts
            FROM kb_entry e WHERE {condition} AND e.study_id > :after
            GROUP BY e.study_id ORDER BY e.study_id LIMIT :limit
        ) page JOIN kb_study s ON s.id = page.study_id ORDER BY s.id
        """,
        **parameters,
        after=after,
        limit=limit,
    )
    return [QueuedPaper(*row) for row in rows]


def load_paper(transaction: Transaction, study: str, review: str | None) -> Paper:
    study_id = get_study_id(transaction, study)
    ids = transaction.column(
        """
        SELECT id FROM kb_entry
        WHERE study_id = :study AND status <> 'superseded'
            AND review_id = coalesce(:review, review_id)
        ORDER BY id
        """,
        study=study_id,
        review=None if review is None else get_review(transaction, review).id,
    )
    entries = load_entries(transaction, ids)
    documents = preferred_documents(transaction, study_id)
    documents += sorted({e.document_id for e in entries if e.document_id} - set(documents))
    sql = "SELECT pmid, coalesce(title, label) FROM kb_study WHERE id = :id"
    pmid, title = transaction.rows(sql, id=study_id)[0]
    return Paper(study_id, pmid, title, entries, _articles_in_order(transaction, documents))


def _articles_in_order(transaction: Transaction, documents: Sequence[int]) -> dict[int, Article]:
    articles = load_articles(transaction, documents) if documents else {}
    return {document: articles[document] for document in documents if document in articles}


def _condition(transaction: Transaction, selection: Selection) -> tuple[str, dict[str, object]]:
    terms = [IS_OPEN]
    parameters: dict[str, object] = {}
    if selection.review is not None:
        terms.append("e.review_id = :review")
        parameters["review"] = get_review(transaction, selection.review).id
    if selection.study is not None:
        terms.append("e.study_id = :study")
        parameters["study"] = get_study_id(transaction, selection.study)
    if selection.kind is not None:
        if selection.kind.lower() not in KINDS:
            raise InputError(
                f"There is no kind {selection.kind!r}. Choose from: {', '.join(KINDS)}."
            )
        terms.append("e.kind = :kind")
        parameters["kind"] = selection.kind.lower()
    if selection.min_score is not None:
        terms.append("e.score >= :score")
        parameters["score"] = selection.min_score
    if selection.gene is not None:
        term, parameters["matches"] = _gene_condition(transaction, selection.gene)
        terms.append(term)
    if selection.undecided_by is not None:
        # The latest verdict only: after an author's own approval, the other must confirm theirs.
        terms.append(
            """(e.status = 'conflict' OR :curator <> coalesce((
            SELECT curator_key FROM kb_verdicts WHERE entry_id = e.id ORDER BY id DESC LIMIT 1
            ), ''))"""
        )
        parameters["curator"] = name_key(transaction, selection.undecided_by)
    return " AND ".join(terms), parameters


def _gene_condition(transaction: Transaction, symbol: str) -> tuple[str, Sequence[object]]:
    """A rare gene's entries are listed, since a scan would cross the whole queue to fill a page."""
    genes = _genes_including(transaction, symbol)
    ids = transaction.column(
        f"""
        SELECT entry_id FROM kb_risk_object
        WHERE gene IN :genes AND (SELECT {IS_OPEN} FROM kb_entry e WHERE e.id = entry_id)
        LIMIT :most
        """,
        genes=genes,
        most=MOST_LISTED + 1,
    )
    if len(ids) <= MOST_LISTED:
        return "e.id IN :matches", ids or [0]
    return "(SELECT gene FROM kb_risk_object WHERE entry_id = e.id) IN :matches", genes


def _genes_including(transaction: Transaction, symbol: str) -> list[str]:
    """The symbol as entries have it, in any case, alone or pooled with others."""
    # Hops along the index from one value to the next, where DISTINCT would read all of it.
    stored = transaction.column(
        """
        WITH RECURSIVE found (gene) AS (
            SELECT min(gene) FROM kb_risk_object
            UNION ALL
            SELECT (SELECT min(r.gene) FROM kb_risk_object r WHERE r.gene > found.gene)
            FROM found WHERE gene IS NOT NULL
        )
        SELECT gene FROM found WHERE gene IS NOT NULL
        """
    )
    wanted = symbol.strip().upper()
    matches = [genes for genes in stored if wanted in genes.upper().replace(" ", "").split(",")]
    return matches or [symbol]
