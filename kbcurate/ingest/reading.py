"""Reading many files, so that one which fails, crashes or hangs fails alone."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import batched
from pathlib import Path

from kbcurate.article import Article
from kbcurate.errors import InputError, KbcurateError
from kbcurate.parallel import WorkerDiedError, Workers
from kbcurate.readers import read_bytes, read_file, recognise
from kbcurate.readers.limits import MAX_ARTICLE_BYTES
from kbcurate.readers.reader import too_large
lazy from kbcurate.remote.grobid import read_pdfs

Outcome = tuple[Path, Article | KbcurateError]

# What lies in folders of papers without being one: hidden, lock and system files, and databases.
CLUTTER = re.compile(
    r"^(\.|~\$|(read[ _-]?me|licen[cs]e|desktop\.ini|__macosx)(\.|$))|\.(db|sqlite3?)(-\w+)?$",
    re.IGNORECASE,
)
PDF_SECONDS = 120
FILES_WORTH_PROCESSES = 100
PDFS_WORTH_PROCESSES = 6
FILES_PER_BATCH = 16
STREAMED_FROM_BYTES = 1 << 20


def list_files(paths: Iterable[Path]) -> list[Path]:
    """The files named and those in the folders named, without the folders' clutter."""
    files = []
    for path in paths:
        if not path.is_dir():
            files.append(path)
            continue
        files += [
            found
            # Without the suffix, "smith.pdf" comes before "smith-supplement.pdf".
            for found in sorted(path.rglob("*"), key=lambda p: (p.parent, p.stem, p.suffix))
            if found.is_file() and not any(map(CLUTTER.search, found.relative_to(path).parts))
        ]
    return list(dict.fromkeys(files))


def format_of(path: Path) -> str | None:
    try:
        return recognise(path)
    except InputError:
        return None  # Reading it will say why.


def read_files(
    formats: dict[Path, str | None], workers: Workers, grobid: str | None = None
) -> Iterator[Outcome]:
    """Every article or failure. PDFs come last, when the records that identify them are stored."""
    pdfs = [path for path, format_ in formats.items() if format_ == "pdf"]
    others = [path for path, format_ in formats.items() if format_ != "pdf"]
    streamed = {path for path in others if not formats[path] or _may_hold_many(path)}
    for path in others:
        if path in streamed:
            yield from _outcomes(path, read_file(path))

    small = [path for path in others if path not in streamed]
    large_job = len(small) >= FILES_WORTH_PROCESSES
    yield from _read_in_workers(small, workers.for_job(large=large_job), FILES_PER_BATCH)
    if pdfs and grobid:
        yield from read_pdfs(pdfs, grobid)
    else:
        large_job = len(pdfs) >= PDFS_WORTH_PROCESSES
        yield from _read_in_workers(pdfs, workers.for_job(large=large_job), 1, PDF_SECONDS)


def _may_hold_many(path: Path) -> bool:
    return path.suffix.lower() == ".gz" or path.stat().st_size >= STREAMED_FROM_BYTES


def _read_in_workers(
    paths: Sequence[Path], workers: Workers, batch_size: int, time_limit: float | None = None
) -> Iterator[Outcome]:
    if not paths:
        return
    # The bytes travel with the job, since a cluster's workers may not see these folders.
    batches = batched(((path, _contents(path)) for path in paths), batch_size)
    for batch, outcomes in workers.map(_read_batch, batches, time_limit=time_limit):
        if isinstance(outcomes, WorkerDiedError):
            problem = "Reading it crashed or hung. Download it again, or print it to a new PDF."
            yield from ((path, InputError(f"{path}: {problem}")) for path, _ in batch)
        else:
            yield from outcomes


def _contents(path: Path) -> bytes | InputError:
    try:
        if path.stat().st_size > MAX_ARTICLE_BYTES:
            raise too_large(MAX_ARTICLE_BYTES)
        return path.read_bytes()
    except (OSError, InputError) as error:
        return InputError(f"{path}: {error}")


def _read_batch(batch: Sequence[tuple[Path, bytes | InputError]]) -> list[Outcome]:
    outcomes: list[Outcome] = []
    for path, data in batch:
        if isinstance(data, bytes):
            outcomes += _outcomes(path, read_bytes(data, str(path)))
        else:
            outcomes.append((path, data))
    return outcomes


def _outcomes(path: Path, articles: Iterator[Article]) -> Iterator[Outcome]:
    try:
        for article in articles:
            yield path, article
    except KbcurateError as error:
        yield path, error
    except Exception as error:  # A fault in one reader must not stop a batch of thousands.
        problem = f"Reading it failed ({error!r}). Try it in another format, and report this."
        yield path, InputError(f"{path}: {problem}")
