"""A curator's own entries, and the review to which an added entry belongs."""

import logging
from collections.abc import Mapping

from kbcurate.curation.signing import curator_name
from kbcurate.curation.typed import kind_with, new_values, warn_if_odd
from kbcurate.db.entries import Entry, add_entry, get_entry, load_entries
from kbcurate.db.reviews import ensure_review, form_tasks, get_review, reviews_of_study
from kbcurate.db.studies import add_to_review, get_report
from kbcurate.db.transaction import Transaction
from kbcurate.errors import InputError
from kbcurate.findings import Evidence, FieldValue, Finding, Values
from kbcurate.readers.cleaning import clean

logger = logging.getLogger(__name__)


def add_manual(
    transaction: Transaction,
    study: str,
    given: Mapping[str, object],
    by: str,
    review: str | None,
    evidence: str | None,
) -> Entry:
    """Add a curator's entry, or return the one that says the same and is not rejected."""
    author, report = curator_name(transaction, by), get_report(transaction, study)
    study_id = report.merged_into or report.id
    values = new_values(transaction, kind_with(given), given)
    warn_if_odd(values)
    review_id = enrol(transaction, study_id, values, review)
    for entry in entries_of(transaction, study_id, review_id):
        if entry.values == values and entry.status != "rejected":
            logger.info("Entry %d says this already, so nothing was added.", entry.id)
            return entry
    source = clean(evidence or "")
    entry_id = add_entry(
        transaction,
        Finding(values, None, (Evidence(source),) if source else ()),
        review_id=review_id,
        study_id=study_id,
        report_id=report.id,
        origin="person",
        author=author,
    )
    return get_entry(transaction, entry_id)


def entries_of(transaction: Transaction, study_id: int, review_id: int) -> list[Entry]:
    ids = transaction.column(
        "SELECT id FROM kb_entry WHERE study_id = :study AND review_id = :review "
        "AND status <> 'superseded' ORDER BY id",
        study=study_id,
        review=review_id,
    )
    return load_entries(transaction, ids)


def enrol(transaction: Transaction, study_id: int, values: Values, name: str | None) -> int:
    """Put the study in the review that the entry belongs to, and return that review's id."""
    if name is None:
        names = _fitting_reviews(transaction, study_id, values)
        if len(names) != 1:
            choices = f": {', '.join(names)}" if names else ""
            raise InputError(f"Say which review this is for, with --review{choices}.")
        name = names[0]
    review = get_review(transaction, name)
    add_to_review(transaction, review.id, study_id)
    return review.id


def _fitting_reviews(transaction: Transaction, study_id: int, values: Values) -> list[str]:
    """The study's named reviews that collect such values, else the default ones that do."""
    task = values.field if isinstance(values, FieldValue) else values.kind
    forms = [
        form
        for form in transaction.column("SELECT name FROM kb_form ORDER BY name")
        if task in [each.name for each in form_tasks(transaction, form)]
    ]
    own = [each for each in reviews_of_study(transaction, study_id) if each.form in (None, *forms)]
    named = [each for each in own if not each.is_default]
    reviews = named or own or [ensure_review(transaction, form, form) for form in forms]
    return sorted(review.name for review in reviews)
