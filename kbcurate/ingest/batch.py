"""A batch of files and PMIDs. Each article is one transaction, and a failure stops only itself."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from kbcurate.article import Article
from kbcurate.db.database import Database
from kbcurate.db.documents import content_hash, store_document
from kbcurate.db.reviews import ensure_review
from kbcurate.db.studies import Identity, find_report, report_with_text, save_report
from kbcurate.db.transaction import Transaction
from kbcurate.errors import InputError, KbcurateError
from kbcurate.ingest.identity import bare_name, is_about, with_given_pmid, with_pmid_from_name
from kbcurate.ingest.reading import Outcome, format_of, list_files, read_files
from kbcurate.parallel import Workers
from kbcurate.progress import track
from kbcurate.sheets.options import SheetOptions

if TYPE_CHECKING:
    from kbcurate.sheets import SheetReport

logger = logging.getLogger(__name__)

CITATION_FORMATS = ("ris", "medline")  # Lists of papers, whose file names identify none of them.


@dataclass
class Ingested:
    full_texts: int = 0
    abstracts: int = 0
    unchanged: int = 0
    pmids_from_names: list[tuple[Path, str]] = field(default_factory=list)
    study_ids: list[int] = field(default_factory=list, repr=False)
    sheets: list["SheetReport"] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)


class Batch:
    def __init__(self, database: Database, options: SheetOptions) -> None:
        self.database, self.options = database, options
        self.report = Ingested()

    def add_files(
        self, paths: Sequence[Path], workers: Workers, grobid: str | None, pmid: str | None = None
    ) -> None:
        formats = {path: format_of(path) for path in list_files(paths)}
        if not formats:
            raise InputError(f"{paths[0]} holds no files. Name a folder of papers or sheets.")
        if pmid:
            self._add_as(pmid, read_files(formats, workers, grobid))
            return
        # Sheets go first, because the studies that they name confirm the names of files.
        sheets = [
            path for path, format_ in formats.items() if not format_ and self._add_sheet(path)
        ]
        for path in sheets:
            del formats[path]
        one_paper_each = not set(formats.values()) & {*CITATION_FORMATS, "pubmed"}
        total = len(formats) if one_paper_each else None
        for path, outcome in track(read_files(formats, workers, grobid), "Reading papers", total):
            self._add_article(outcome, str(path), path)

    def add_table(self, name: str) -> None:
        from kbcurate.sheets import import_table

        self.report.sheets.append(import_table(self.database, name, self.options))

    def fetch(self, pmids: Sequence[str]) -> None:
        from kbcurate.remote import fetch_articles

        for pmid, outcome in track(fetch_articles(pmids), "Fetching", len(pmids)):
            self._add_article(outcome, f"PMID {pmid}")

    def _add_as(self, pmid: str, outcomes: Iterator[Outcome]) -> None:
        path, outcome = next(outcomes)
        if next(outcomes, None):
            raise InputError("--pmid names one paper, so give it a file with one, or no file.")
        self._add_article(outcome, str(path), path, pmid)

    def _add_sheet(self, path: Path) -> bool:
        from kbcurate.sheets import import_sheet, is_sheet

        try:
            if not (path.is_file() and is_sheet(path)):
                return False
            self.report.sheets.append(import_sheet(self.database, path, self.options))
        except InputError as error:
            self.report.failures.append(str(error))
        return True

    def _add_article(
        self,
        article: Article | KbcurateError,
        source: str,
        path: Path | None = None,
        pmid: str | None = None,
    ) -> None:
        if isinstance(article, KbcurateError):
            self.report.failures.append(str(article))
            return
        if self.options.dry_run:
            logger.info("%s: would store %r.", source, article.title)
            return
        try:
            with self.database.write(create=True) as transaction:
                transaction.lock("studies")
                named = article
                if pmid:
                    named = with_given_pmid(article, pmid)
                elif path and article.format not in CITATION_FORMATS:
                    named = with_pmid_from_name(transaction, article, path)
                study_id, is_new = self._store(transaction, named, Path(source))
        except InputError as error:
            self.report.failures.append(f"{source}: {error}")
            return
        self.report.study_ids.append(study_id)
        if not is_new:
            self.report.unchanged += 1
            return
        self.report.full_texts += article.full_text
        self.report.abstracts += not article.full_text
        if path and named.pmid and not (pmid or article.pmid):
            self.report.pmids_from_names.append((path, named.pmid))

    def _store(self, transaction: Transaction, article: Article, source: Path) -> tuple[int, bool]:
        name = self.options.review
        review_id = None if name is None else ensure_review(transaction, name).id
        identity = Identity.of(article)
        known = find_report(transaction, identity, review_id) or report_with_text(
            transaction, identity, content_hash(article)
        )
        if known is None and not (identity.title or identity.pmid or identity.label):
            identity = replace(identity, label=bare_name(source))
        report_id, study_id = save_report(transaction, known, identity, review_id)
        is_new = store_document(transaction, article, source.name, report_id, study_id)
        if is_new and known and not is_about(article, known.title):
            logger.warning(
                "%s: its identifier is that of study #%s, whose title is another: %r. "
                "If the study is wrong, correct it with `kbcurate study set`.",
                *(source, known.id, known.title),
            )
        return study_id, is_new
