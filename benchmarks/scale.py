"""Time and memory as a database grows: python -m benchmarks.scale ENGINE [PAPERS...]

Builds a database of invented full texts at each size, and accepts every third entry.
"""

import argparse
import itertools
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

import httpx

from benchmarks.invented import FIRST_PMID, write_full_texts
from benchmarks.timing import (
    KBCURATE,
    duration,
    kbcurate,
    medians,
    print_header,
    print_row,
    watched,
)
from kbcurate import KnowledgeBase
from tests.support.postgresql import PostgresServer

PAGES = ("/", "/papers/20", "/risks?gene=ATM&cancer=breast", "/reviews/grid?review=penetrance")
FRESH_PAPERS = 11  # Stored but not yet suggested, one for each timing of `suggest --pmid`.
ACCEPT = """
    INSERT INTO kb_decision (entry_id, verdict, curator)
    SELECT id, 'accept', 'ann' FROM kb_entry WHERE id % 3 = 0 ORDER BY id
"""


def build(location: str, papers: int, scratch: Path) -> dict[str, str]:
    folder = write_full_texts(scratch / f"papers{papers}", papers + FRESH_PAPERS)
    fresh = scratch / f"fresh{papers}"
    fresh.mkdir()
    for path in sorted(folder.iterdir())[papers:]:
        path.rename(fresh / path.name)

    runs = {
        "`ingest`": watched(location, "ingest", folder),
        "`suggest --all`": watched(location, "suggest", "--all", "--json"),
    }
    with KnowledgeBase(location) as kb, kb.database.write() as transaction:
        transaction.run(ACCEPT)
        transaction.analyze("kb_entry", "kb_decision")
        entries = transaction.value("SELECT count(*) FROM kb_entry")
        size = transaction.value(
            "SELECT pg_database_size(current_database())"
            if transaction.is_postgresql
            else "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
        )
    runs["`export`"] = watched(location, "export", scratch / f"{papers}.jsonl", "--pending")
    kbcurate(location, "ingest", fresh)
    return {
        "Entries": f"{entries:,}",
        "Stored, a paper": f"{size / papers / 1000:.0f} kB",
        **{
            f"{name}, a paper": f"{duration(run.seconds / papers)}, {run.peak_megabytes:.0f} MB"
            for name, run in runs.items()
        },
    }


@contextmanager
def browser(location: str) -> Iterator[httpx.Client]:
    serve = [*KBCURATE, "--db", location, "serve", "--port", "0", "--by", "ann", "--no-browser"]
    with subprocess.Popen(serve, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            link = httpx.URL(server.stdout.readline().decode().strip())
            with httpx.Client(base_url=link.copy_with(query=None), follow_redirects=True) as client:
                client.get(link).raise_for_status()
                yield client
        finally:
            server.terminate()


def quick_work(location: str, papers: int, client: httpx.Client) -> dict[str, Callable[[], object]]:
    pmids, pending_ids = itertools.count(FIRST_PMID + papers), itertools.count(1, 3)
    return {
        "`suggest --pmid`": lambda: kbcurate(location, "suggest", "--pmid", next(pmids)),
        "`pending`": partial(kbcurate, location, "pending"),
        "`approve`": lambda: kbcurate(location, "approve", next(pending_ids), "--by", "ann"),
        **{
            f"Page `{page.partition('?')[0]}`": lambda p=page: client.get(p).raise_for_status()
            for page in PAGES
        },
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine", choices=("sqlite", "postgresql"))
    parser.add_argument("papers", type=int, nargs="*", default=[200, 2000, 20000])
    arguments = parser.parse_args()

    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        locations = {papers: str(scratch / f"{papers}.db") for papers in arguments.papers}
        if arguments.engine == "postgresql":
            server = stack.enter_context(PostgresServer(durable=True))
            for papers in locations:
                server.execute(f"CREATE DATABASE papers{papers}")
                locations[papers] = server.url(f"papers{papers}")

        built = [build(location, papers, scratch) for papers, location in locations.items()]
        print_header(arguments.engine, *(f"{papers:,} papers" for papers in locations))
        for name in built[0]:
            print_row([name, *(column[name] for column in built)])
        works = [
            quick_work(location, papers, stack.enter_context(browser(location)))
            for papers, location in locations.items()
        ]
        for name in works[0]:
            times = medians(*(work[name] for work in works), repeats=FRESH_PAPERS)
            print_row([name, *map(duration, times)])


if __name__ == "__main__":
    main()
