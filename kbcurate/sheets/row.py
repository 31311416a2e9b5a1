"""One row of a sheet, and what reading it has found."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from kbcurate.db.studies import Identity
from kbcurate.findings import Finding
from kbcurate.sheets.cells import Cells

# The first three are also rules of `check`. What is "not applied" awaits the user's next step.
Rule = Literal["unread", "stand-in", "dragged", "no entry", "not applied"]


class RowFlag(NamedTuple):
    rule: Rule
    message: str
    cell: str


@dataclass
class Row:
    number: int
    cells: Cells
    identity: Identity = field(default_factory=Identity)
    review: str | None = None
    findings: list[Finding] = field(default_factory=list)
    flags: list[RowFlag] = field(default_factory=list)

    def flag(self, rule: Rule, message: str, cell: str = "") -> None:
        if (flag := RowFlag(rule, message, cell)) not in self.flags:
            self.flags.append(flag)

    @property
    def names_a_study(self) -> bool:
        return any(vars(self.identity).values())
