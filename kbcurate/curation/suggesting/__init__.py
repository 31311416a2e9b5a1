"""Suggestions: choose the studies, extract from their papers, and write pending entries."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import batched

from kbcurate.curation.suggesting.jobs import Job, Planner, extract_batch
from kbcurate.curation.suggesting.proposals import propose
from kbcurate.curation.suggesting.selection import Selection, fetch_missing, settle_form
from kbcurate.db.database import Database
from kbcurate.db.entries import Entry, load_entries
from kbcurate.errors import ServiceError
from kbcurate.findings import Finding
from kbcurate.parallel import WorkerDiedError, Workers
from kbcurate.progress import track

logger = logging.getLogger(__name__)

STUDIES_PER_BATCH = 4
STUDIES_WORTH_PROCESSES = 40
STUDIES_WORTH_NAMING = 10


@dataclass
class Suggestions:
    """What a run did. Iterating gives the studies' pending entries, best first in each study."""

    database: Database = field(repr=False)
    study_ids: Sequence[int] = field(repr=False)
    review: str | None = None
    added: int = 0
    superseded: int = 0
    read: Counter[str] = field(default_factory=Counter)  # "full text", "abstract only" and so on.
    failures: list[str] = field(default_factory=list)

    def __iter__(self) -> Iterator[Entry]:
        for studies in batched(self.study_ids, 100):
            with self.database.read() as transaction:
                ids = transaction.column(
                    """
                    SELECT id FROM kb_entry WHERE study_id IN :studies AND status || '' = 'pending'
                    ORDER BY study_id, score IS NULL, score DESC, id
                    """,
                    studies=studies,
                )
                entries = load_entries(transaction, ids)
            yield from (entry for entry in entries if self.review in (None, entry.review))


def suggest(
    database: Database, selection: Selection, form: str | None, workers: Workers
) -> Suggestions:
    pmids, failures = fetch_missing(database, selection)
    if selection.pmids and not (pmids or selection.study):
        raise ServiceError("\n".join(failures))
    with database.read() as transaction:
        study_ids = replace(selection, pmids=pmids).study_ids(transaction)
    if selection.review:
        with database.write() as transaction:
            settle_form(transaction, selection.review, form, study_ids)
    run = Suggestions(database, study_ids, selection.review, failures=failures)
    planner = Planner(database, selection.review, form)

    def batches() -> Iterator[list[Job]]:
        for studies in batched(track(study_ids, "Suggesting"), STUDIES_PER_BATCH):
            jobs = planner.plan(studies)
            run.read["no paper"] += len(studies) - len({job.study_id for job in jobs})
            yield jobs

    workers = workers.for_job(large=len(study_ids) >= STUDIES_WORTH_PROCESSES)
    for jobs, results in workers.map(extract_batch, batches()):
        for index, job in enumerate(jobs):
            result = "its process died" if isinstance(results, WorkerDiedError) else results[index]
            if isinstance(result, str):
                run.failures.append(
                    f"{job.name}: extraction failed ({result}). Run `kbcurate suggest` on it "
                    "again, and report it if it fails again."
                )
            else:
                _record(run, job, result)
    return run


def _record(run: Suggestions, job: Job, findings: Sequence[Sequence[Finding]]) -> None:
    with run.database.write() as transaction:
        added, superseded = propose(transaction, job, findings)
    run.added += added
    run.superseded += superseded
    run.read[job.article.extent] += 1
    if len(run.study_ids) <= STUDIES_WORTH_NAMING:
        missing = [
            model.task.name for model, found in zip(job.models, findings, strict=True) if not found
        ]
        not_found = f" Not found: {', '.join(missing)}." if missing else ""
        logger.info("%s: read the %s.%s", job.name, job.article.extent, not_found)
