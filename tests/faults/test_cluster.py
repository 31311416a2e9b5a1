import subprocess
import sys

import pytest

from kbcurate import KnowledgeBase, parallel
from kbcurate.errors import ServiceError
from tests.support.faults import contents, finish, run, start, wait_for_rows, write_corpus
from tests.support.postgresql import free_port


@pytest.fixture
def cluster(tmp_path):
    """A real Dask scheduler and two worker processes, all on loopback."""
    from distributed import Client

    port = free_port()
    address = f"tcp://127.0.0.1:{port}"

    def dask(role, *options):
        command = [sys.executable, "-m", f"distributed.cli.dask_{role}", *options]
        local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        return subprocess.Popen([*command, *local], cwd=tmp_path, stderr=subprocess.DEVNULL)

    scheduler = dask("scheduler", "--port", str(port))
    workers = [dask("worker", address, "--nthreads", "1", "--no-nanny") for _ in range(2)]
    try:
        with Client(address, timeout=60) as client:
            client.wait_for_workers(2, timeout=60)
        yield address, workers
    finally:
        for process in (*workers, scheduler):
            process.kill()
            process.wait()


@pytest.mark.parametrize("new_location", ["postgresql"], indirect=True)
def test_a_cluster_gives_the_serial_result_even_if_a_worker_is_killed(
    new_location, cluster, tmp_path
):
    address, workers = cluster
    corpus, serial, clustered = write_corpus(tmp_path / "in", 150), new_location(), new_location()
    with KnowledgeBase(serial) as kb:
        kb.ingest(corpus, workers=1)
        kb.suggest(all_studies=True, workers=1)

    run(clustered, "ingest", corpus, "--cluster", address)
    process = start(clustered, "suggest", "--all", "--cluster", address)
    wait_for_rows(process, clustered, "kb_evidence")
    workers[0].kill()

    assert finish(process)[0] == 0
    assert contents(clustered) == contents(serial)


def test_an_unreachable_cluster_is_named(sqlite_kb, fixtures, monkeypatch):
    monkeypatch.setattr(parallel, "CLUSTER_WAIT_SECONDS", 1)

    with pytest.raises(ServiceError, match="out of reach"):
        sqlite_kb.ingest(fixtures / "demo", cluster=f"tcp://127.0.0.1:{free_port()}")
