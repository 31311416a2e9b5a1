"""A batch of files and PMIDs. Each article is one transaction, and a failure stops only itself."""

import logging
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from kbcurate.article import Article
from kbcurate.db.database import Database
from kbcurate.db.reviews import check_new_name, ensure_review
from kbcurate.errors import InputError, KbcurateError
from kbcurate.ingest.filing import file_article
from kbcurate.ingest.identity import with_given_pmid, with_pmid_from_name
from kbcurate.ingest.reading import Outcome, format_of, list_files, read_files
from kbcurate.parallel import Workers
from kbcurate.progress import track
from kbcurate.sheets.options import SheetOptions
from kbcurate.sheets.report import SheetReport
lazy from kbcurate.remote import fetch_articles
lazy from kbcurate.sheets import import_sheet, import_table, is_sheet

logger = logging.getLogger(__name__)

CITATION_FORMATS = ("ris", "medline")  # Lists of papers, whose file names identify none of them.


@dataclass
class Ingested:
    full_texts: int = 0
    abstracts: int = 0
    bare_titles: int = 0  # Of the abstracts, the records that turned out to have none.
    unchanged: int = 0
    pmids_from_names: list[tuple[Path, str]] = field(default_factory=list)
    study_ids: list[int] = field(default_factory=list, repr=False)
    sheets: list[SheetReport] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)


class Batch:
    def __init__(self, database: Database, options: SheetOptions) -> None:
        self.database, self.options = database, options
        self.report = Ingested()
        if options.review and database.exists():
            with database.read() as transaction:
                check_new_name(transaction, options.review)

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
            self._add_article(outcome, _as_text(path), path)

    def add_table(self, name: str) -> None:
        self.report.sheets.append(import_table(self.database, name, self.options))

    def fetch(self, pmids: Sequence[str]) -> None:
        for pmid, outcome in track(fetch_articles(pmids), "Fetching", len(pmids)):
            self._add_article(outcome, f"PMID {pmid}")

    def _add_as(self, pmid: str, outcomes: Iterator[Outcome]) -> None:
        path, outcome = next(outcomes)
        if next(outcomes, None):
            raise InputError("--pmid names one paper, so give it a file with one, or no file.")
        self._add_article(outcome, _as_text(path), path, pmid)

    def _add_sheet(self, path: Path) -> bool:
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
                review = self.options.review
                review_id = None if review is None else ensure_review(transaction, review).id
                study_id, is_new = file_article(transaction, named, Path(source), review_id)
        except InputError as error:
            self.report.failures.append(f"{source}: {error}")
            return
        self.report.study_ids.append(study_id)
        if not is_new:
            self.report.unchanged += 1
            return
        self.report.full_texts += article.full_text
        self.report.abstracts += not article.full_text
        self.report.bare_titles += article.extent == "title only"
        if path and named.pmid and not (pmid or article.pmid):
            self.report.pmids_from_names.append((path, named.pmid))


def _as_text(path: Path) -> str:
    """A name from an old archive may be in an encoding that a database would refuse."""
    return os.fsencode(path).decode(errors="replace")
