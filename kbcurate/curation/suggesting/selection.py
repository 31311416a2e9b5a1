"""The studies that a command was asked about."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

from kbcurate.db.database import Database
from kbcurate.db.documents import load_article, preferred_documents
from kbcurate.db.reviews import ensure_review, form_tasks, get_review
from kbcurate.db.studies import get_study_id
from kbcurate.db.transaction import Transaction
from kbcurate.errors import InputError
from kbcurate.extract.forms import fitting_form
lazy from kbcurate.curation.lookalikes import joining_lookalikes
lazy from kbcurate.ingest.batch import Batch
lazy from kbcurate.sheets.options import SheetOptions

logger = logging.getLogger(__name__)

PAPERS_TO_JUDGE_FORM = 20

REVIEW_STUDIES = """
    SELECT DISTINCT coalesce(s.merged_into, s.id) FROM kb_review_study r
    JOIN kb_study s ON s.id = r.study_id WHERE r.review_id = :review ORDER BY 1
"""
HAS_PAPER = "SELECT 1 FROM kb_study s JOIN kb_document d ON d.report_id = s.id WHERE s.pmid = :pmid"


@dataclass(frozen=True)
class Selection:
    pmids: Sequence[str] = ()
    study: str | None = None
    review: str | None = None
    everything: bool = False

    def __post_init__(self) -> None:
        if not (self.pmids or self.study or self.review or self.everything):
            raise InputError("Say which papers: --pmid N, --study KEY, --review NAME or --all.")

    def study_ids(self, transaction: Transaction) -> list[int]:
        """The studies named; else all of the review's; else all that have a paper."""
        if keys := [*self.pmids, *filter(None, [self.study])]:
            return list(dict.fromkeys(get_study_id(transaction, key) for key in keys))
        if self.review:
            review_id = get_review(transaction, self.review).id
            return transaction.column(REVIEW_STUDIES, review=review_id)
        return transaction.column("SELECT DISTINCT study_id FROM kb_document ORDER BY 1")


def fetch_missing(database: Database, selection: Selection) -> tuple[list[str], list[str]]:
    """Fetch the PMIDs that have no paper yet. Returns those that now have one, and the failures."""
    stored = _with_paper(database, selection)
    if len(stored) == len(selection.pmids):
        return stored, []

    batch = Batch(database, SheetOptions(selection.review))
    with joining_lookalikes(database, batch.report.study_ids):
        batch.fetch([pmid for pmid in selection.pmids if pmid not in stored])
    return _with_paper(database, selection), batch.report.failures


def _with_paper(database: Database, selection: Selection) -> list[str]:
    if not (selection.pmids and database.exists()):
        return []
    with database.read() as transaction:
        return [pmid for pmid in selection.pmids if transaction.first(HAS_PAPER, pmid=pmid)]


def settle_form(
    transaction: Transaction, review: str, form: str | None, study_ids: Sequence[int]
) -> None:
    """Give a review that has no form yet the one asked for, or else the one its papers fit."""
    if get_review(transaction, review).form:
        return
    if form:
        form_tasks(transaction, form)  # Refuses an unknown form by name.
    articles = [
        load_article(transaction, document_id)
        for study_id in study_ids[:PAPERS_TO_JUDGE_FORM]
        for document_id in preferred_documents(transaction, study_id)
    ]
    if form or articles:
        settled = ensure_review(transaction, review, form or fitting_form(*articles))
        logger.info("Review %s now uses the form %s.", review, settled.form)
