import re
from pathlib import Path

from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import CheckConstraint, inspect

from kbcurate.db.database import VERSION_TABLE
from kbcurate.db.tables import metadata
from tests.support.sql import query

SQLITE_OBJECTS = r"SELECT name FROM sqlite_master WHERE name NOT LIKE 'sqlite\_%' ESCAPE '\'"
POSTGRESQL_OBJECTS = """
    SELECT relname FROM pg_class WHERE relnamespace = CAST('public' AS regnamespace)
    UNION SELECT proname FROM pg_proc WHERE pronamespace = CAST('public' AS regnamespace)
    UNION SELECT conname FROM pg_constraint WHERE connamespace = CAST('public' AS regnamespace)
    UNION SELECT tgname FROM pg_trigger WHERE NOT tgisinternal
"""


def test_the_migrations_and_the_models_agree(kb):
    with kb.database.read() as transaction:
        options = {"version_table": VERSION_TABLE}
        context = MigrationContext.configure(transaction.connection, opts=options)
        assert compare_metadata(context, metadata) == []

        # Alembic compares no CHECK constraints.
        for table in metadata.tables.values():
            stored = inspect(transaction.connection).get_check_constraints(table.name)
            declared = [c.name for c in table.constraints if isinstance(c, CheckConstraint)]
            assert sorted(check["name"] for check in stored) == sorted(declared)


def test_every_object_has_the_prefix(kb):
    names = query(kb, SQLITE_OBJECTS if kb.database.is_sqlite else POSTGRESQL_OBJECTS)

    assert len(names) > len(metadata.tables)
    assert [name for (name,) in names if not name.startswith("kb_")] == []


def test_the_docs_name_every_table_and_view(sqlite_kb):
    page = (Path(__file__).parents[2] / "docs" / "schema.md").read_text(encoding="utf-8")
    stored = query(sqlite_kb, f"{SQLITE_OBJECTS} AND type IN ('table', 'view')")

    assert set(re.findall(r"\bkb_\w+", page)) == {name for (name,) in stored}
