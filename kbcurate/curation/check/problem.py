"""What a check finds."""

from dataclasses import dataclass
from typing import NamedTuple

from kbcurate.db.entries import Entry


class Fault(NamedTuple):
    entry: Entry
    rule: str
    message: str


@dataclass(frozen=True)
class Problem:
    rule: str
    message: str
    sheet: str | None = None
    row: int | None = None  # As a spreadsheet numbers it.
    entry_id: int | None = None
    pmid: str | None = None

    def __str__(self) -> str:
        parts = (
            self.sheet,
            self.row and f"row {self.row}",
            self.entry_id and f"entry {self.entry_id}",
        )
        return f"{self.rule}: {', '.join(str(part) for part in parts if part)}: {self.message}"
