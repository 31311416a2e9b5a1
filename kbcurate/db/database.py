"""Opening a database, and turning its failures into errors that say what to do."""

import math
import os
import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path

from sqlalchemy import URL, Connection, Engine, create_engine, event, inspect, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError

from kbcurate.db.transaction import Transaction
from kbcurate.errors import DatabaseError, KbcurateError, RuleError, needs_extra
lazy from kbcurate.db.migrations import migrate

REVISION = "0001"
VERSION_TABLE = "kb_alembic_version"
LOCK_WAIT_SECONDS = 30
RULE_PREFIX = "kbcurate: "  # Starts every message that the schema's triggers raise.


class Database:
    """Connects on first use. Reading never creates the schema, and nothing migrates it unasked."""

    def __init__(self, location: str | os.PathLike[str]) -> None:
        self.url = _parse_location(os.fspath(location))
        self.is_sqlite = self.url.get_backend_name() == "sqlite"
        self._engine = _sqlite_engine(self.url) if self.is_sqlite else _postgresql_engine(self.url)
        self._checked = False

    def __str__(self) -> str:
        if self.is_sqlite:
            return str(self.url.database)
        return self.url.set(drivername="postgresql", query={}).render_as_string(hide_password=True)

    def read(self) -> AbstractContextManager[Transaction]:
        self._check_schema(create=False)
        return self.unchecked(writing=False)

    def write(self, *, create: bool = False) -> AbstractContextManager[Transaction]:
        """A transaction that commits whole or not at all. `create` sets up a new database."""
        self._check_schema(create=create)
        return self.unchecked(writing=True)

    def exists(self) -> bool:
        """Whether there is a knowledge base here. Creates nothing."""
        return self._checked or self._stored_revision() is not None

    def upgrade(self) -> str | None:
        """Create the schema or bring it up to date, and return the revision it had."""
        if self._is_missing_file():
            self._create_file()
        with self.unchecked(writing=True) as transaction:
            return migrate(transaction)

    def close(self) -> None:
        self._engine.dispose()

    def _check_schema(self, *, create: bool) -> None:
        if self._checked:
            return
        revision = self._stored_revision()
        if revision is None and create:
            self.upgrade()
        elif revision is None:
            raise DatabaseError(
                f"There is no knowledge base in {self}. "
                "Start one with `kbcurate ingest FILE`, or name another with --db."
            )
        elif revision != REVISION:
            step = "Run `kbcurate db upgrade`." if revision < REVISION else "Upgrade kbcurate."
            raise DatabaseError(f"{self} has format {revision}; this is {REVISION}. {step}")
        self._checked = True

    def _stored_revision(self) -> str | None:
        if self._is_missing_file():
            return None
        with self.unchecked(writing=False) as transaction:
            if not inspect(transaction.connection).has_table(VERSION_TABLE):
                return None
            revision: str | None = transaction.value(f"SELECT version_num FROM {VERSION_TABLE}")
            return revision

    def _is_missing_file(self) -> bool:
        return self.is_sqlite and not Path(str(self)).exists()

    def _create_file(self) -> None:
        # The journal mode stays with a file, so only a file of our own making is given one.
        try:
            with closing(sqlite3.connect(str(self), timeout=LOCK_WAIT_SECONDS)) as connection:
                connection.execute("PRAGMA journal_mode = WAL")
        except sqlite3.Error as error:
            # Busy means that another command is creating the same file, and sets the mode.
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise self._explain(error) from error

    @contextmanager
    def unchecked(self, *, writing: bool) -> Iterator[Transaction]:
        """A transaction whatever the state of the schema, for migrations."""
        try:
            with self._engine.connect() as connection:
                connection.info["writing"] = writing
                with connection.begin():
                    yield Transaction(connection)
        except DBAPIError as error:
            raise self._explain(error.orig) from error

    def _explain(self, error: BaseException | None) -> KbcurateError:
        cause = str(error).strip().splitlines()[0]
        if RULE_PREFIX in cause:
            return RuleError(cause.partition(RULE_PREFIX)[2])
        step = next((step for sign, step in NEXT_STEPS.items() if sign in cause), CHECK_LOCATION)
        return DatabaseError(f"{self}: {cause.rstrip('.')}. {step}")


RERUN = "Finished work is kept, so run the command again"
CHECK_LOCATION = "Check --db, and that the database is there and open to you; then try again."
READ_ONLY = "Ask for the right to write to it and to its folder, or name another with --db."
NEXT_STEPS = {
    " lock": f"Someone else is writing. {RERUN} once they have committed.",
    "deadlock": f"{RERUN}.",
    "readonly": READ_ONLY,
    "read-only": READ_ONLY,
    "unable to open": "Check that its folder exists and that you may write there, or use --db.",
    "disk image": "The file is damaged. Go back to a backup of it.",
    "disk": f"{RERUN} once there is free disk space.",
    "No space left": f"{RERUN} once there is free disk space.",
    "terminating connection": f"{RERUN} once the server is back.",
    "closed the connection": f"{RERUN} once the server is back.",
    "constraint": "Nothing was changed; correct the value and try again.",
    "permission denied": "Ask the database's owner to run this, or for the grants in docs/sql.md.",
}


def _parse_location(location: str) -> URL:
    if "://" not in location:
        return URL.create("sqlite", database=str(Path(location).expanduser()))
    try:
        url = make_url(location)
    except ArgumentError, ValueError:
        url = URL.create("unreadable")
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() == "sqlite" and url.database:
        return url
    raise DatabaseError("Give --db a file name, or a URL like postgresql://user@host/database.")


def _postgresql_engine(url: URL) -> Engine:
    with needs_extra("postgres"):
        engine = create_engine(url, pool_pre_ping=True, connect_args={"connect_timeout": 10})

    @event.listens_for(engine, "begin")
    def configure(connection: Connection) -> None:
        # Compiling a query takes longer than any of ours saves by it.
        connection.exec_driver_sql(
            f"SET LOCAL lock_timeout = '{LOCK_WAIT_SECONDS}s'; SET LOCAL jit = off"
        )

    return engine


def _sqlite_engine(url: URL) -> Engine:
    engine = create_engine(url, connect_args={"timeout": LOCK_WAIT_SECONDS})

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _record: object) -> None:
        connection.isolation_level = None  # The driver's own BEGIN would leave DDL outside.
        connection.execute("PRAGMA foreign_keys = ON")
        if connection.execute("PRAGMA journal_mode").fetchone() == ("wal",):
            connection.execute("PRAGMA synchronous = NORMAL")
            # Each checkpoint waits for the disk, and by default one comes every 30 papers.
            connection.execute("PRAGMA wal_autocheckpoint = 10000")
        # Not every build of SQLite has these, and labelling needs them.
        connection.create_function("ln", 1, math.log, deterministic=True)
        connection.create_function("sqrt", 1, math.sqrt, deterministic=True)

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        # A writer that takes its lock late fails at once instead of waiting its turn.
        connection.exec_driver_sql("BEGIN IMMEDIATE" if connection.info["writing"] else "BEGIN")

    return engine
