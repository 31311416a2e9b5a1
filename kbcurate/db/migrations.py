"""Running the Alembic migrations that ship with the package."""

import sqlite3
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.util import CommandError
from sqlalchemy import Connection

from kbcurate.db.database import VERSION_TABLE
from kbcurate.db.transaction import Transaction
from kbcurate.errors import DatabaseError
from kbcurate.resources import bundled


def migrate(transaction: Transaction) -> str | None:
    """Upgrade to the newest revision, and return the one that the database had."""
    transaction.lock("migration")
    connection = transaction.connection
    context = MigrationContext.configure(connection, opts={"version_table": VERSION_TABLE})
    before = context.get_current_revision()

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(bundled("alembic")).replace("%", "%%"))
    try:
        command.upgrade(config, "head")
    except CommandError as error:
        raise DatabaseError(f"Format {before} is newer than this one. Upgrade kbcurate.") from error
    return before


def run_script(connection: Connection, script: Path) -> None:
    """Run a file of SQL inside the open transaction, which `executescript` would commit."""
    sql = script.read_text(encoding="utf-8")
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql(sql.replace("%", "%%"))
        return
    statement = ""
    for line in sql.splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            connection.exec_driver_sql(statement)
            statement = ""
