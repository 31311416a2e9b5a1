"""The knowledge base at a glance: risks by gene and cancer, and a review's form by study.

Everything here is read a page at a time through an index, and nothing counts a whole table.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from kbcurate.db.decisions import name_key
from kbcurate.db.entries import Entry, id_batches, load_entries
from kbcurate.db.forms import Form, get_form
from kbcurate.db.reviews import Review, get_review
from kbcurate.db.transaction import Transaction

RISKS_PROBED = 200
MOST_CANCERS = 500


class StandingVerdict(NamedTuple):
    curator: str
    verdict: str
    note: str | None
    is_own: bool


@dataclass
class Answer:
    """What a review holds for one study and one field, or for its results."""

    values: list[str] = field(default_factory=list)  # A field's accepted values.
    accepted: int = 0
    pending: int = 0
    conflicts: int = 0


class GridRow(NamedTuple):
    study_id: int
    pmid: str | None
    label: str | None
    title: str | None
    answers: dict[str, Answer]  # By field, or kind of result. A missing one is not yet done.


@dataclass(frozen=True)
class Grid:
    review: Review
    form: Form | None
    rows: list[GridRow]


def list_reviews(transaction: Transaction) -> list[Review]:
    rows = transaction.rows("SELECT id, name, form, approvals FROM kb_review ORDER BY name")
    return [Review(*row) for row in rows]


def standing_verdicts(
    transaction: Transaction, entry_ids: Iterable[int], viewer: str
) -> dict[int, list[StandingVerdict]]:
    key, verdicts = name_key(transaction, viewer), defaultdict(list)
    for ids in id_batches(entry_ids):
        for row in transaction.rows(
            "SELECT entry_id, curator, verdict, note, curator_key FROM kb_verdicts "
            "WHERE entry_id IN :ids ORDER BY id",
            ids=ids,
        ):
            verdict = StandingVerdict(row.curator, row.verdict, row.note, row.curator_key == key)
            verdicts[row.entry_id].append(verdict)
    return dict(verdicts)


def risk_genes(transaction: Transaction, after: str, limit: int) -> list[str]:
    return _distinct(transaction, "gene", "1 = 1", after, limit)


def cancer_key(name: str) -> str:
    """Only spellings are one. Matching sites would file "all except breast" under breast."""
    return name.lower().removesuffix(" cancer")


def risk_cancers(transaction: Transaction, gene: str) -> list[str]:
    """A gene's cancers, and "" for risks that name none."""
    names = {cancer_key(name) for name in _cancers_as_typed(transaction, gene)}
    unnamed = _may_be_accepted("r.gene = :gene AND r.cancer IS NULL")
    return sorted(names) + [""] * bool(transaction.value(f"SELECT {unnamed}", gene=gene))


def accepted_risks(
    transaction: Transaction, gene: str, cancer: str, after: int, limit: int
) -> list[Entry]:
    typed = _cancers_as_typed(transaction, gene)
    spellings = [name for name in typed if cancer_key(name) == cancer_key(cancer)]
    ids = []
    # One spelling at a time, since only then does the index give the entries in order.
    for spelling in spellings if cancer else [None]:
        ids += transaction.column(
            f"""
            SELECT r.entry_id FROM kb_risk_object r
            WHERE r.gene = :gene AND r.cancer {"= :cancer" if spelling else "IS NULL"}
                AND r.entry_id > :after
                AND (SELECT status FROM kb_entry WHERE id = r.entry_id) = 'accepted'
            ORDER BY r.gene, r.cancer, r.entry_id LIMIT :limit
            """,
            gene=gene,
            cancer=spelling,
            after=after,
            limit=limit,
        )
    entries = load_entries(transaction, sorted(ids)[:limit])
    return [entry for entry in entries if entry.status == "accepted"]


def load_grid(transaction: Transaction, name: str, after: int, limit: int) -> Grid:
    review = get_review(transaction, name)
    studies = transaction.rows(
        """
        SELECT s.id, s.pmid, coalesce(m.label, s.label), s.title
        FROM kb_review_study m JOIN kb_study s ON s.id = m.study_id
        WHERE m.review_id = :review AND m.study_id > :after AND s.id > :after
            AND s.merged_into IS NULL
        ORDER BY m.study_id LIMIT :limit
        """,
        review=review.id,
        after=after,
        limit=limit,
    )
    answers = _answers(transaction, review.id, [study.id for study in studies])
    rows = [GridRow._make((*study, answers[study.id])) for study in studies]
    return Grid(review, get_form(transaction, review.form) if review.form else None, rows)


def _answers(
    transaction: Transaction, review_id: int, study_ids: list[int]
) -> dict[int, dict[str, Answer]]:
    answers: dict[int, dict[str, Answer]] = defaultdict(dict)
    for study_id, column, status, value in transaction.rows(
        """
        SELECT e.study_id, coalesce(f.field, e.kind), e.status, f.value
        FROM kb_entry e LEFT JOIN kb_field_value f ON f.entry_id = e.id
        WHERE e.study_id IN :studies AND e.review_id = :review
            AND e.status NOT IN ('rejected', 'superseded')
        ORDER BY e.study_id, e.id
        """,
        studies=study_ids or [0],
        review=review_id,
    ):
        answer = answers[study_id].setdefault(column, Answer())
        answer.accepted += status == "accepted"
        answer.pending += status == "pending"
        answer.conflicts += status == "conflict"
        if status == "accepted" and value is not None:
            answer.values.append(value)
    return answers


def _cancers_as_typed(transaction: Transaction, gene: str) -> list[str]:
    return _distinct(transaction, "cancer", "r.gene = :gene", "", MOST_CANCERS, gene=gene)


def _distinct(
    transaction: Transaction, column: str, scope: str, after: str, limit: int, **parameters: str
) -> list[str]:
    """A column's values among accepted risks, found by hopping along the index."""
    following = f"SELECT min(r.{column}) FROM kb_risk_object r WHERE {scope} AND r.{column} >"
    # Without the cast, SQLite sorts all the risks of each name before it looks at the first.
    named = f"{scope} AND r.{column} = CAST(hop.name AS TEXT)"
    return transaction.column(
        f"""
        WITH RECURSIVE hop (name) AS (
            SELECT ({following} :after)
            UNION ALL SELECT ({following} hop.name) FROM hop WHERE hop.name IS NOT NULL
        )
        SELECT name FROM hop WHERE {_may_be_accepted(named)}
        LIMIT :limit
        """,
        after=after,
        limit=limit,
        **parameters,
    )


def _may_be_accepted(condition: str) -> str:
    """True if such a risk is accepted, and also if there are too many to look through."""
    risks = f"FROM kb_risk_object r WHERE {condition} ORDER BY r.gene, r.cancer, r.entry_id"
    return f"""(
        EXISTS (
            SELECT 1 FROM (SELECT r.entry_id {risks} LIMIT {RISKS_PROBED}) probed
            WHERE (SELECT status FROM kb_entry WHERE id = probed.entry_id) = 'accepted'
        ) OR EXISTS (SELECT 1 {risks} LIMIT 1 OFFSET {RISKS_PROBED})
    )"""
