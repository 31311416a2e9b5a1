import pytest

from kbcurate import KnowledgeBase
from kbcurate.errors import DatabaseError


def test_reading_creates_nothing(tmp_path):
    with pytest.raises(DatabaseError, match="kbcurate ingest"):
        KnowledgeBase(tmp_path / "typo.db").status()
    assert not (tmp_path / "typo.db").exists()


@pytest.mark.parametrize(
    ("revision", "step"), [("0000", "db upgrade"), ("9999", "Upgrade kbcurate")]
)
def test_opening_never_migrates(kb, location, fixtures, revision, step):
    with kb.database.write() as transaction:
        transaction.run("UPDATE kb_alembic_version SET version_num = :old", old=revision)

    with KnowledgeBase(location) as reopened, pytest.raises(DatabaseError, match=step):
        reopened.ingest(fixtures / "demo/pancreas.nxml")


def test_a_teams_own_tables_and_alembic_history_are_left_alone(new_location, fixtures):
    with KnowledgeBase(new_location(bare=True)) as kb:
        with kb.database.unchecked(writing=True) as transaction:
            transaction.run("CREATE TABLE alembic_version (version_num TEXT)")
            transaction.run("INSERT INTO alembic_version VALUES ('theirs')")

        kb.ingest(fixtures / "demo/pancreas.nxml")

        assert kb.upgrade() == "0001"
        with kb.database.read() as transaction:
            assert transaction.column("SELECT * FROM alembic_version") == ["theirs"]


def test_a_file_that_is_no_database_is_named_and_untouched(tmp_path):
    path = tmp_path / "notes.db"
    path.write_bytes(b"Not a database at all. " * 20)

    with pytest.raises(DatabaseError, match=r"notes\.db.*not a database"):
        KnowledgeBase(path).upgrade()
    assert path.read_bytes().startswith(b"Not a database")


def test_a_password_never_shows_in_an_error(postgres_server):
    url = postgres_server.url("missing", user="postgres:hunter2")

    with pytest.raises(DatabaseError, match="does not exist") as raised:
        KnowledgeBase(url).status()
    assert "hunter2" not in str(raised.value)
