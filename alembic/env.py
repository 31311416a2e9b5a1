"""Runs migrations on the connection that kbcurate passes in, or else on KBCURATE_DB."""

import os

from alembic import context
from sqlalchemy import Connection

from kbcurate.db.database import VERSION_TABLE, Database


def is_ours(name: str | None, type_: str, _parents: object) -> bool:
    return type_ != "table" or str(name).startswith("kb_")


def run(connection: Connection, **options: object) -> None:
    context.configure(connection, version_table=VERSION_TABLE, include_name=is_ours, **options)
    context.run_migrations()


if connection := context.config.attributes.get("connection"):
    run(connection)
else:
    from kbcurate.db.tables import metadata

    database = Database(os.environ.get("KBCURATE_DB", "kbcurate.db"))
    with database.unchecked(writing=True) as transaction:
        run(transaction.connection, target_metadata=metadata)
