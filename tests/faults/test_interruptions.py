"""Each fault leaves a database from which a rerun reaches the undisturbed result."""

import os
import random
import signal
import time

import psutil
import pytest

from kbcurate import KnowledgeBase
from kbcurate.db import database
from kbcurate.errors import DatabaseError
from tests.support.faults import contents, finish, run, start, wait_for_rows, write_corpus
from tests.support.postgresql import PostgresServer

# For each of three commands. FAULT_KILLS=18 gives the full trial; the default keeps CI quick.
KILLS = int(os.environ.get("FAULT_KILLS", 2))
PAPERS = 200
SUGGEST = ("suggest", "--all", "--workers", 1)
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and limits")


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return write_corpus(tmp_path_factory.mktemp("corpus"), PAPERS)


@pytest.fixture(scope="module")
def undisturbed(corpus, tmp_path_factory):
    location = str(tmp_path_factory.mktemp("undisturbed") / "kb.db")
    with KnowledgeBase(location) as kb:
        kb.ingest(corpus, workers=1)
        kb.suggest(all_studies=True, workers=1)
    return contents(location)


def complete(location, corpus):
    with KnowledgeBase(location) as kb:
        assert kb.ingest(corpus, workers=1).failures == []
        assert kb.suggest(all_studies=True, workers=1).failures == []
    return contents(location)


def test_sigkill_at_random_moments(new_location, corpus):
    steps = [("ingest", corpus, "--workers", 1), ("train",), SUGGEST]
    calm, seconds, rng = new_location(bare=True), [], random.Random(0)
    for step in steps:
        began = time.perf_counter()
        run(calm, *step)
        seconds.append(time.perf_counter() - began)

    # A new database for every few kills, or later ones would find nothing left to interrupt.
    for done in range(0, KILLS, 2):
        disturbed = new_location(bare=True)
        for step, duration in zip(steps, seconds, strict=True):
            for _ in range(min(2, KILLS - done)):
                process = start(disturbed, *step)
                time.sleep(rng.uniform(0.2, 1) * duration)
                process.kill()
                finish(process)
            run(disturbed, *step)
        assert contents(disturbed) == contents(calm)


@posix_only
def test_ctrl_c_with_workers(location, corpus, undisturbed):
    run(location, "ingest", corpus, "--workers", 1)

    def as_in_a_terminal():
        os.setsid()
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # A shell's background jobs ignore it.

    process = start(location, "suggest", "--all", "--workers", 2, preexec_fn=as_in_a_terminal)
    wait_for_rows(process, location, "kb_evidence", least=100)  # By then both workers are up.

    os.killpg(process.pid, signal.SIGINT)

    assert finish(process) == (130, "Interrupted. Finished work is kept; run the command again.\n")
    assert complete(location, corpus) == undisturbed


@posix_only
def test_a_full_disk(tmp_path, corpus, undisturbed):
    import resource

    location = str(tmp_path / "kb.db")
    run(location, "db", "upgrade")

    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (600_000, 600_000))

    code, errors = finish(
        start(location, "ingest", corpus, "--workers", 1, preexec_fn=limit_file_size)
    )

    assert (code, "free disk space" in errors) == (1, True)
    assert complete(location, corpus) == undisturbed


@pytest.mark.usefixtures("postgres_server")
def test_a_postgresql_restart(corpus, undisturbed):
    with PostgresServer() as server:
        location = server.url("postgres")
        run(location, "db", "upgrade")
        process = start(location, "ingest", corpus, "--workers", 1)
        wait_for_rows(process, location, "kb_document")

        psutil.Process(process.pid).suspend()  # Or it might finish while the server shuts down.
        server.control("stop")
        psutil.Process(process.pid).resume()
        code, errors = finish(process)
        server.control("start")

        assert (code, "again" in errors) == (1, True)
        assert complete(location, corpus) == undisturbed


def test_two_runs_at_once(new_location, corpus, undisturbed):
    location = new_location(bare=True)

    for step in (("ingest", corpus, "--workers", 1), SUGGEST):
        processes = [start(location, *step) for _ in range(2)]
        outcomes = [finish(process) for process in processes]
        assert [code for code, _ in outcomes] == [0, 0], outcomes

    assert contents(location) == undisturbed


def test_a_curator_who_holds_the_write_lock(location, corpus, undisturbed, monkeypatch):
    monkeypatch.setattr(database, "LOCK_WAIT_SECONDS", 1)
    with KnowledgeBase(location) as kb, KnowledgeBase(location) as curator:
        kb.ingest(corpus, workers=1)
        with curator.database.write() as held:
            if held.is_postgresql:
                held.run("LOCK TABLE kb_entry IN EXCLUSIVE MODE")

            assert kb.status().full_texts == PAPERS
            with pytest.raises(DatabaseError, match="Someone else is writing"):
                kb.suggest(all_studies=True, workers=1)

    assert complete(location, corpus) == undisturbed
