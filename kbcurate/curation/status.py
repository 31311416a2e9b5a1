"""What a knowledge base holds."""

from collections import Counter
from dataclasses import dataclass

from kbcurate.db.reviews import all_tasks
from kbcurate.db.transaction import Transaction


@dataclass(frozen=True)
class ReviewStatus:
    name: str
    form: str | None
    approvals: int
    studies: int
    entries: dict[str, int]  # By status.


@dataclass(frozen=True)
class Status:
    studies: int
    full_texts: int
    abstracts: int
    distant_labels: int
    reviews: list[ReviewStatus]
    models: dict[str, str]  # By task.


def status(transaction: Transaction) -> Status:
    with_papers = Counter(
        transaction.column(
            "SELECT max(CASE WHEN full_text THEN 1 ELSE 0 END) FROM kb_document GROUP BY study_id"
        )
    )
    trained = {
        task: f"model {id_} ({method}, {papers} papers)"
        for id_, task, method, papers in transaction.rows(
            "SELECT id, task, method, papers FROM kb_model WHERE active"
        )
    }
    return Status(
        studies=transaction.value("SELECT count(*) FROM kb_study WHERE merged_into IS NULL"),
        full_texts=with_papers[1],
        abstracts=with_papers[0],
        distant_labels=transaction.value("SELECT count(*) FROM kb_distant_label"),
        reviews=_reviews(transaction),
        models={task: trained.get(task, "starter") for task in all_tasks(transaction)},
    )


def _reviews(transaction: Transaction) -> list[ReviewStatus]:
    reviews = {
        id_: ReviewStatus(name, form, approvals, studies, {})
        for id_, name, form, approvals, studies in transaction.rows(
            """
            SELECT id, name, form, approvals,
                (SELECT count(*) FROM kb_review_study WHERE review_id = r.id)
            FROM kb_review r ORDER BY name
            """
        )
    }
    for review_id, state, count in transaction.rows(
        "SELECT review_id, status, count(*) FROM kb_entry GROUP BY review_id, status"
    ):
        reviews[review_id].entries[state] = count
    return list(reviews.values())
