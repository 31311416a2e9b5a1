"""Adding papers and sheets, and looking at what is there."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from kbcurate.api.base import Connected
from kbcurate.errors import InputError
lazy from kbcurate.curation.lookalikes import joining_lookalikes
lazy from kbcurate.curation.status import Status, status
lazy from kbcurate.ingest.batch import Batch, Ingested
lazy from kbcurate.ingest.reading import Outcome, format_of, list_files, read_files
lazy from kbcurate.parallel import Workers
lazy from kbcurate.sheets.options import SheetOptions

Pmids = str | int | Iterable[str | int]


def as_pmids(given: Pmids) -> list[str]:
    """PMIDs as people type them: 123, "PMID: 123" or "123, 456"."""
    items = [given] if isinstance(given, str | int) else given
    words = re.sub(r"(?i)pmids?[:_]?|[,;]", " ", " ".join(map(str, items))).split()
    for word in words:
        if not re.fullmatch(r"[1-9][0-9]{0,8}", word):
            raise InputError(f"{word!r} is not a PMID. Give its digits, as in --pmid 33471991.")
    return list(dict.fromkeys(words))


def grobid_url(given: str | None) -> str | None:
    return given or os.environ.get("KBCURATE_GROBID_URL")


class Papers(Connected):
    def ingest(
        self,
        *paths: str | os.PathLike[str],
        pmid: Pmids = (),
        table: str | None = None,
        review: str | None = None,
        mapping: Mapping[str, str] | None = None,
        sheet: str | None = None,
        dry_run: bool = False,
        grobid: str | None = None,
        workers: int | None = None,
        cluster: str | None = None,
    ) -> Ingested:
        """Store papers, citation files, sheets, folders of them, or a table of this database.

        With a file, `pmid` says which paper it is; alone, it fetches papers. What fails is listed
        in the result's `failures`, and the rest is kept.
        """
        pmids = as_pmids(pmid)
        if not (paths or pmids or table):
            raise InputError("Say what to ingest: files or folders, --pmid N, or --table NAME.")
        if paths and len(pmids) > 1:
            raise InputError("A file has one PMID. Fetch other papers in a command of their own.")
        batch = Batch(self.database, SheetOptions(review, mapping or {}, sheet, dry_run))
        with joining_lookalikes(self.database, batch.report.study_ids):
            if table:
                batch.add_table(table)
            if paths:
                files = [Path(path) for path in paths]
                batch.add_files(files, Workers(workers, cluster), grobid_url(grobid), *pmids)
            elif pmids:
                batch.fetch(pmids)
        return batch.report

    @staticmethod
    def read(*paths: str | os.PathLike[str], grobid: str | None = None) -> Iterator[Outcome]:
        """Each file with an article read from it, or with the error. Nothing is stored."""
        formats = {path: format_of(path) for path in list_files(map(Path, paths))}
        return read_files(formats, Workers(), grobid_url(grobid))

    def status(self) -> Status:
        """Counts of studies, papers, labels and entries, and the models in use."""
        with self.database.read() as transaction:
            return status(transaction)

    def upgrade(self) -> str | None:
        """Create the tables or bring them up to date, and return the format they had."""
        return self.database.upgrade()
