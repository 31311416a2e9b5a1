"""Correcting which study a report belongs to, and what identifies it."""

import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from kbcurate.db.entries import supersede
from kbcurate.db.reviews import reviews_of_study
from kbcurate.db.studies import IDENTIFIERS, add_to_review, get_report, get_study_id, title_key
from kbcurate.db.transaction import Row, Transaction
from kbcurate.errors import InputError
from kbcurate.readers.cleaning import as_doi, as_pmcid, as_pmid, clean

PARSERS: dict[str, Callable[[str], str | None]] = {
    "pmid": as_pmid,
    "doi": as_doi,
    "pmcid": as_pmcid,
    "label": clean,
    "title": clean,
}
TWINS = """
    SELECT theirs.id, ours.id FROM kb_entry theirs JOIN kb_entry ours USING (review_id, fingerprint)
    WHERE theirs.report_id = :duplicate AND ours.report_id = :kept
        AND theirs.origin IN ('model', 'tool') AND theirs.status <> 'superseded'
        AND ours.origin IN ('model', 'tool') AND ours.status <> 'superseded'
"""
CITES_ANOTHER_REPORT = """
    SELECT 1 FROM kb_entry e
    JOIN kb_evidence q ON q.entry_id = e.id JOIN kb_document d ON d.id = q.document_id
    WHERE e.study_id = :study AND e.report_id = :report AND d.report_id <> e.report_id
"""

logger = logging.getLogger(__name__)


class Report(NamedTuple):
    id: int
    pmid: str | None
    doi: str | None
    pmcid: str | None
    label: str | None
    title: str | None
    documents: int


@dataclass(frozen=True)
class Study:
    id: int
    reports: list[Report]  # The main report first.
    reviews: list[str]
    entries: dict[str, int]  # By status.


def load_study(transaction: Transaction, key: str) -> Study:
    study_id = get_study_id(transaction, key)
    reports = transaction.rows(
        """
        SELECT id, pmid, doi, pmcid, label, title,
            (SELECT count(*) FROM kb_document d WHERE d.report_id = s.id)
        FROM kb_study s WHERE id = :id OR merged_into = :id ORDER BY id <> :id, id
        """,
        id=study_id,
    )
    reviews = sorted(review.name for review in reviews_of_study(transaction, study_id))
    entries = transaction.rows(
        "SELECT status, count(*) AS n FROM kb_entry WHERE study_id = :id GROUP BY 1 ORDER BY 1",
        id=study_id,
    )
    counts = {row.status: row.n for row in entries}
    return Study(study_id, [Report(*row) for row in reports], reviews, counts)


def set_identifiers(transaction: Transaction, key: str, given: Mapping[str, str]) -> Study:
    if not given or given.keys() - PARSERS:
        raise InputError(f"Say what to set, from: {', '.join(PARSERS)}.")
    report = get_report(transaction, key)
    for name, text in given.items():
        value = PARSERS[name](text) or None
        if value is None and text.strip():
            raise InputError(f"{text!r} is not a {name.upper()}. Check it, or give '' to clear it.")
        if name in IDENTIFIERS:
            sql = f"SELECT id FROM kb_study WHERE {name} = :value AND id <> :id"
            if holder := transaction.value(sql, value=value, id=report.id):
                raise InputError(
                    f"Study #{holder} has {name.upper()} {value}. If both are one paper, run: "
                    f"kbcurate study merge '#{report.id}' '#{holder}'"
                )
        if name == "label":
            sql = "UPDATE kb_review_study SET label = :new WHERE study_id = :id AND label = :old"
            transaction.run(sql, new=value, old=report.label, id=report.id)
        _update(transaction, report.id, name, value)
    return load_study(transaction, f"#{report.id}")


def link(transaction: Transaction, report_key: str, study_key: str) -> Study:
    """Make a paper a further report of a study. Both are read, and `unlink` undoes it."""
    report, study_id = get_report(transaction, report_key), get_study_id(transaction, study_key)
    if report.id == study_id:
        raise InputError(f"{report_key!r} is that study's main report. Name two different papers.")
    _join(transaction, report, study_id)
    return load_study(transaction, f"#{study_id}")


def merge(transaction: Transaction, duplicate_key: str, kept_key: str) -> Study:
    """Make two records of the same paper one, of which only the best document is read."""
    duplicate, kept = get_report(transaction, duplicate_key), get_report(transaction, kept_key)
    study_id = kept.merged_into or kept.id
    if duplicate.id in (kept.id, study_id):
        raise InputError("These are one study already. `kbcurate study show` lists its reports.")
    for name in IDENTIFIERS:
        ours, theirs = getattr(kept, name), getattr(duplicate, name)
        if ours and theirs:
            raise InputError(
                f"These have different {name.upper()}s, {theirs} and {ours}, so nothing was "
                "merged. Use `kbcurate study link` for two reports of one study, or correct one "
                "with `kbcurate study set`."
            )
    _join(transaction, duplicate, study_id)
    for name in PARSERS:
        if (value := getattr(duplicate, name)) and not getattr(kept, name):
            _update(transaction, duplicate.id, name, None)
            _update(transaction, kept.id, name, value)
    _hand_over(transaction, duplicate.id, kept.id)
    return load_study(transaction, f"#{study_id}")


def unlink(transaction: Transaction, report_key: str) -> Study:
    """Make a linked report a study of its own again, with the entries that came from it."""
    report = get_report(transaction, report_key)
    if report.merged_into is None:
        raise InputError(
            f"{report_key!r} is not linked to another study. "
            "`kbcurate study show` lists a study's reports; unlink one after the first."
        )
    if transaction.first(CITES_ANOTHER_REPORT, study=report.merged_into, report=report.id):
        raise InputError(
            f"{report_key!r} was merged, which cannot be undone. Reject the entries that are wrong."
        )
    _update(transaction, report.id, "merged_into", None)
    _copy_reviews(transaction, report.merged_into, report.id, with_labels=False)
    _follow_reports(transaction, report.merged_into)
    return load_study(transaction, f"#{report.id}")


def _join(transaction: Transaction, report: Row, study_id: int) -> None:
    if report.merged_into not in (None, study_id):
        raise InputError(
            f"#{report.id} is a report of study #{report.merged_into}. "
            f"First run: kbcurate study unlink '#{report.id}'"
        )
    transaction.run(
        "UPDATE kb_study SET merged_into = :study WHERE id = :id OR merged_into = :id",
        study=study_id,
        id=report.id,
    )
    _copy_reviews(transaction, report.id, study_id, with_labels=True)
    transaction.run("DELETE FROM kb_review_study WHERE study_id = :id", id=report.id)
    _follow_reports(transaction, report.id)


def _copy_reviews(transaction: Transaction, source: int, target: int, *, with_labels: bool) -> None:
    sql = "SELECT review_id, label FROM kb_review_study WHERE study_id = :id"
    for review_id, label in transaction.rows(sql, id=source):
        add_to_review(transaction, review_id, target, label if with_labels else None)


def _follow_reports(transaction: Transaction, former_study: int) -> None:
    for table in ("kb_document", "kb_entry"):
        transaction.run(
            f"""
            UPDATE {table} SET study_id =
                (SELECT coalesce(s.merged_into, s.id) FROM kb_study s WHERE s.id = report_id)
            WHERE study_id = :study
            """,
            study=former_study,
        )


def _drop_twins(transaction: Transaction, duplicate: int, kept: int) -> list[int]:
    """Supersede one of each suggestion made on both records. Returns the duplicate's that stay."""
    staying = []
    for theirs, ours in transaction.rows(TWINS, duplicate=duplicate, kept=kept):
        if not (supersede(transaction, [theirs]) or supersede(transaction, [ours])):
            logger.warning("Entries %d and %d began alike. If they are, reject one.", ours, theirs)
            staying.append(theirs)
    return staying


def _hand_over(transaction: Transaction, duplicate: int, kept: int) -> None:
    """What the kept report has already stays with the duplicate, as a unique index demands."""
    transaction.run(
        """
        UPDATE kb_document SET report_id = :kept WHERE report_id = :duplicate
            AND content_hash NOT IN (SELECT content_hash FROM kb_document WHERE report_id = :kept)
        """,
        kept=kept,
        duplicate=duplicate,
    )
    transaction.run(
        """
        UPDATE kb_entry SET report_id = :kept
        WHERE study_id = (SELECT merged_into FROM kb_study WHERE id = :duplicate)
            AND report_id = :duplicate AND status <> 'superseded' AND id NOT IN :staying
        """,
        kept=kept,
        duplicate=duplicate,
        staying=_drop_twins(transaction, duplicate, kept) or [0],
    )


def _update(transaction: Transaction, report_id: int, name: str, value: str | None) -> None:
    transaction.run(
        f"UPDATE kb_study SET {name} = :value WHERE id = :id", value=value, id=report_id
    )
    if name == "title":
        _update(transaction, report_id, "title_key", title_key(value) or None)
