import os
import shutil
import subprocess
import sys
import uuid
from pathlib import Path

import pytest
from hypothesis import settings

from kbcurate import KnowledgeBase
from kbcurate.db.database import Database
from tests.support.postgresql import PostgresServer, find_binaries

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def isolated_environment(monkeypatch, tmp_path):
    """No test reaches the network or a developer's own database by accident."""
    for name in [name for name in os.environ if name.startswith("KBCURATE_")]:
        monkeypatch.delenv(name)
    for name in ("XDG_CONFIG_HOME", "APPDATA"):
        monkeypatch.setenv(name, str(tmp_path / "settings"))
    monkeypatch.setenv("KBCURATE_OFFLINE", "1")
    monkeypatch.setenv("KBCURATE_DB", str(tmp_path / "default.db"))


@pytest.fixture(scope="session")
def fixtures():
    return Path(__file__).parent.parent / "fixtures"


def migrated(location):
    database = Database(location)
    database.upgrade()
    database.close()
    return location


@pytest.fixture(scope="session")
def postgres_server():
    if find_binaries() is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("PostgreSQL is not installed")
    with PostgresServer() as server:
        server.execute("CREATE DATABASE template_kb")
        migrated(server.url("template_kb"))
        yield server


@pytest.fixture(scope="session")
def sqlite_template(tmp_path_factory):
    return migrated(tmp_path_factory.mktemp("template") / "kb.db")


@pytest.fixture(params=["sqlite", "postgresql"])
def new_location(request, tmp_path):
    """Makes databases on each engine in turn: empty knowledge bases, or `bare` ones."""

    def make(bare=False):
        name = f"kb_{uuid.uuid4().hex}"
        if request.param == "postgresql":
            server = request.getfixturevalue("postgres_server")
            template = "template0" if bare else "template_kb"
            server.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
            request.addfinalizer(lambda: server.execute(f"DROP DATABASE {name} WITH (FORCE)"))
            return server.url(name)
        path = tmp_path / f"{name}.db"
        if not bare:
            shutil.copy(request.getfixturevalue("sqlite_template"), path)
        return str(path)

    return make


@pytest.fixture
def location(new_location):
    return new_location()


@pytest.fixture
def kb(location):
    """An empty knowledge base, on each engine in turn."""
    with KnowledgeBase(location) as knowledge_base:
        yield knowledge_base


@pytest.fixture
def sqlite_kb(sqlite_template, tmp_path):
    """The default database of `cli`, for tests in which the engine plays no part."""
    with KnowledgeBase(shutil.copy(sqlite_template, tmp_path / "default.db")) as knowledge_base:
        yield knowledge_base


@pytest.fixture
def cli(tmp_path):
    """Runs the real command in the test's folder and checks its exit code."""

    def run(*arguments, exit_code=0, stdin=None):
        command = [sys.executable, "-m", "kbcurate", *map(str, arguments)]
        result = subprocess.run(
            command, cwd=tmp_path, input=stdin, capture_output=True, encoding="utf-8"
        )
        assert "Traceback" not in result.stderr, result.stderr
        assert result.returncode == exit_code, result.stderr
        return result

    return run
