"""Plain SQL, written once for both engines, with values always bound as parameters."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from functools import lru_cache
from typing import Any

import sqlalchemy
from sqlalchemy import BindParameter, Connection, CursorResult, bindparam, text
from sqlalchemy.exc import DBAPIError
lazy import psycopg

Row = sqlalchemy.Row[*tuple[Any, ...]]

STREAM_BATCH = 1000
ROWS_WORTH_COPY = 8

_statement = lru_cache(maxsize=256)(text)


class Transaction:
    """A parameter that is a list, tuple or set is expanded, as in `WHERE id IN :ids`."""

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.is_postgresql = connection.dialect.name == "postgresql"

    def run(self, sql: str, /, **parameters: object) -> int:
        """Run a statement and count the rows it changed."""
        return self._execute(sql, parameters).rowcount

    def rows(self, sql: str, /, **parameters: object) -> Sequence[Row]:
        return self._execute(sql, parameters).all()

    def first(self, sql: str, /, **parameters: object) -> Row | None:
        return self._execute(sql, parameters).first()

    def value(self, sql: str, /, **parameters: object) -> Any:
        return self._execute(sql, parameters).scalar()

    def column(self, sql: str, /, **parameters: object) -> list[Any]:
        return list(self._execute(sql, parameters).scalars())

    def stream(self, sql: str, /, **parameters: object) -> Iterator[Row]:
        """Rows in flat memory, however many there are."""
        with self._execute(sql, parameters, yield_per=STREAM_BATCH) as result:
            yield from result

    def insert(self, table: str, /, **values: object) -> int:
        """Insert a row into a table that has an `id`, and return that."""
        columns, marks = ", ".join(values), ", ".join(f":{name}" for name in values)
        return int(
            self.value(f"INSERT INTO {table} ({columns}) VALUES ({marks}) RETURNING id", **values)
        )

    def insert_many(
        self, table: str, columns: Sequence[str], rows: Sequence[tuple[object, ...]]
    ) -> None:
        target = f"{table} ({', '.join(columns)})"
        if self.is_postgresql and len(rows) >= ROWS_WORTH_COPY:
            self._copy(target, rows)
        elif rows:
            marks = ", ".join(["%s" if self.is_postgresql else "?"] * len(columns))
            self.connection.exec_driver_sql(f"INSERT INTO {target} VALUES ({marks})", list(rows))

    def lock(self, name: str) -> None:
        """Wait for other writers that took this lock. On SQLite, writers always take turns."""
        if self.is_postgresql:
            self.run("SELECT pg_advisory_xact_lock(hashtext(:name))", name=f"kbcurate {name}")

    def analyze(self, *tables: str) -> None:
        """Tell PostgreSQL's planner about tables that were just filled."""
        if self.is_postgresql:
            self.run(f"ANALYZE {', '.join(tables)}")

    def savepoint(self) -> AbstractContextManager[object]:
        return self.connection.begin_nested()

    def _copy(self, target: str, rows: Sequence[tuple[object, ...]]) -> None:
        statement = f"COPY {target} FROM STDIN"
        try:
            with self.connection.connection.cursor().copy(statement) as copy:
                for row in rows:
                    copy.write_row(row)
        except psycopg.Error as error:
            raise DBAPIError(statement, None, error) from error

    def _execute(
        self, sql: str, parameters: dict[str, object], **options: object
    ) -> CursorResult[*tuple[Any, ...]]:
        # Typed by their values, which PostgreSQL needs when it compares them.
        lists: list[BindParameter[Any]] = [
            bindparam(name, list(value), expanding=True)
            for name, value in parameters.items()
            if isinstance(value, list | tuple | set)
        ]
        scalars = {
            name: v for name, v in parameters.items() if not isinstance(v, list | tuple | set)
        }
        statement = _statement(sql).bindparams(*lists) if lists else _statement(sql)
        return self.connection.execute(statement, scalars, execution_options=options)
