"""Writing findings as pending entries, without repeating what a study's entries already say."""

from collections.abc import Sequence

from kbcurate.curation.suggesting.jobs import Job
from kbcurate.db.entries import (
    Entry,
    NewEntry,
    add_entries,
    fingerprint,
    load_entries,
    proposed_values,
    supersede,
)
from kbcurate.db.studies import add_to_review
from kbcurate.db.transaction import Transaction
from kbcurate.findings import Finding, Values
from kbcurate.learning.agreement import agree

# Besides the review's own entries, those accepted outside any named review count as held.
EXISTING = """
    SELECT e.id, coalesce(v.field, e.kind) AS task,
        e.origin = 'model' AND e.report_id = d.report_id AND s.untouched AS replaceable
    FROM kb_entry e
    JOIN kb_entry_state s ON s.id = e.id
    JOIN kb_review r ON r.id = e.review_id
    JOIN kb_document d ON d.id = :document
    LEFT JOIN kb_field_value v ON v.entry_id = e.id
    WHERE e.study_id = :study AND e.status <> 'superseded'
        AND (r.id = :review OR (r.name = r.form AND e.status = 'accepted' AND e.origin = 'import'))
"""


def propose(
    transaction: Transaction, job: Job, findings: Sequence[Sequence[Finding]]
) -> tuple[int, int]:
    """Bring a paper's pending entries in line with its findings; count the added and superseded."""
    transaction.lock(f"study {job.study_id}")
    add_to_review(transaction, job.review_id, job.study_id)
    rows = transaction.rows(
        EXISTING, study=job.study_id, review=job.review_id, document=job.document_id
    )
    entries = {entry.id: entry for entry in load_entries(transaction, [row.id for row in rows])}
    added = superseded = 0
    for model, found in zip(job.models, findings, strict=True):
        of_task = [row for row in rows if row.task == model.task.name and row.id in entries]
        standing = [entries[row.id] for row in of_task if not row.replaceable]
        wanted = _not_yet_said(transaction, found, standing)

        outdated = []
        for entry in (entries[row.id] for row in of_task if row.replaceable):
            is_current = (entry.author, entry.document_id) == (model.version, job.document_id)
            if is_current and entry.fingerprint in wanted:
                del wanted[entry.fingerprint]
            else:
                outdated.append(entry)
        retired = supersede(transaction, [entry.id for entry in outdated])
        if retired < len(outdated):  # A curator got to some of them first.
            for entry in load_entries(transaction, [entry.id for entry in outdated]):
                if entry.status != "superseded":
                    wanted.pop(entry.fingerprint, None)

        new = [NewEntry(f, job.review_id, job.study_id, job.document_id) for f in wanted.values()]
        added += len(add_entries(transaction, new, origin="model", author=model.version))
        superseded += retired
    return added, superseded


def _not_yet_said(
    transaction: Transaction, findings: Sequence[Finding], standing: Sequence[Entry]
) -> dict[str, Finding]:
    """The findings, by fingerprint, that no standing entry states or once stated."""
    fresh: dict[str, Finding] = {}
    for finding in findings:
        fresh.setdefault(fingerprint(finding.values), finding)
    # An entry that is exactly one of the findings says nothing about that finding's neighbours.
    accounted = {entry.id for entry in standing if entry.fingerprint in fresh}
    for entry in standing:
        fresh.pop(entry.fingerprint, None)
    said: list[Values] = [
        entry.values for entry in standing if entry.id not in accounted or entry.revision > 1
    ]
    corrected = [entry.id for entry in standing if entry.id not in accounted and entry.revision > 1]
    said += proposed_values(transaction, corrected).values()
    return {
        key: finding
        for key, finding in fresh.items()
        if not any(agree(finding.values, values) for values in said)
    }
