"""Distant labels: the sentences and cells that go with the accepted entries, matched in SQL.

Python only cuts text into words and numbers. The database weighs, joins and ranks them.
"""

from pkgutil import resolve_name
from typing import Protocol

from kbcurate.db.documents import IS_PREFERRED
from kbcurate.db.transaction import Transaction
from kbcurate.errors import NotFoundError
from kbcurate.learning.labelling.fields import label_fields
from kbcurate.learning.labelling.results import label_results
from kbcurate.learning.labelling.scratch import scratch_tables

DEFAULT_LABELLER = "tfidf"
PASSAGE_LABELLERS = {
    "mean": "kbcurate.learning.embedding:mean_labeller",
    "weighted": "kbcurate.learning.embedding:weighted_labeller",
    "cls": "kbcurate.learning.embedding:cls_labeller",
}


class Labeller(Protocol):
    """Writes `kb_distant_label` rows for the documents in the temporary table `kb_batch`."""

    def __call__(self, transaction: Transaction) -> None: ...


# Any entry that is accepted, edited or withdrawn changes its study's state.
STATES = f"""
    INSERT INTO kb_batch (document_id, study_id, entries_state)
    SELECT d.id, d.study_id, s.state
    FROM kb_document d JOIN (
        SELECT study_id, count(*) || ' ' || sum(id) || ' ' || sum(revision) AS state
        FROM kb_entry WHERE status = 'accepted' GROUP BY study_id
    ) s ON s.study_id = d.study_id
    WHERE {IS_PREFERRED}
"""
FORGET_CHANGED = """
    DELETE FROM kb_labelled_document WHERE :everything OR NOT EXISTS (
        SELECT 1 FROM kb_batch b WHERE b.document_id = kb_labelled_document.document_id
            AND b.entries_state = kb_labelled_document.entries_state)
"""
LABELLED = "SELECT document_id FROM kb_labelled_document"


def label(
    transaction: Transaction, *, full: bool = False, passage_labeller: Labeller | None = None
) -> int:
    """Label the documents that are new or whose entries changed, and count them.

    A full run also counts term frequencies afresh. It happens unasked when most is new.
    """
    transaction.lock("labelling")
    batch = "document_id INTEGER PRIMARY KEY, study_id INTEGER, entries_state TEXT"
    with scratch_tables(transaction, kb_batch=batch):
        wanted = transaction.run(STATES)
        transaction.run(FORGET_CHANGED, everything=False)
        unchanged = transaction.value("SELECT count(*) FROM kb_labelled_document")
        if full or passage_labeller or 2 * unchanged < wanted:
            transaction.run(FORGET_CHANGED, everything=True)
            transaction.run("DELETE FROM kb_term")
        transaction.run(f"DELETE FROM kb_distant_label WHERE document_id NOT IN ({LABELLED})")
        transaction.run(f"DELETE FROM kb_batch WHERE document_id IN ({LABELLED})")
        documents = transaction.run(
            "INSERT INTO kb_labelled_document (document_id, entries_state) "
            "SELECT document_id, entries_state FROM kb_batch"
        )
        if documents:
            transaction.analyze("kb_batch")
            label_fields(transaction, passages=passage_labeller is None)
            label_results(transaction)
            if passage_labeller:
                passage_labeller(transaction)
    return documents


def passage_labeller(name: str, encoder: str | None = None) -> Labeller | None:
    """One of the labellers that compare embeddings, or None for the built-in tf-idf rule."""
    if name == DEFAULT_LABELLER:
        return None
    if name not in PASSAGE_LABELLERS:
        choices = ", ".join([DEFAULT_LABELLER, *PASSAGE_LABELLERS])
        raise NotFoundError(f"There is no labeller {name!r}. Choose one of: {choices}.")
    labeller: Labeller = resolve_name(PASSAGE_LABELLERS[name])(encoder)
    return labeller
