"""What every part of the API shares: the open database."""

import os
from typing import Self

from kbcurate.db.database import Database


class Connected:
    def __init__(self, database: str | os.PathLike[str] | None = None) -> None:
        """Open a SQLite file or a PostgreSQL URL; by default KBCURATE_DB, else `kbcurate.db`."""
        self.database = Database(database or os.environ.get("KBCURATE_DB") or "kbcurate.db")

    def close(self) -> None:
        self.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()
