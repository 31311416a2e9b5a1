"""Temporary tables that last for one step of labelling."""

from collections.abc import Iterator
from contextlib import contextmanager

from kbcurate.db.transaction import Transaction


@contextmanager
def scratch_tables(transaction: Transaction, **columns_by_table: str) -> Iterator[None]:
    for table, columns in columns_by_table.items():
        transaction.run(f"CREATE TEMPORARY TABLE {table} ({columns})")
    # After an error, the rollback removes them.
    yield
    for table in columns_by_table:
        transaction.run(f"DROP TABLE {table}")
