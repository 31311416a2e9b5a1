"""What each column of a sheet holds, and how its numbers are written."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from kbcurate.errors import InputError
from kbcurate.findings import MEASURES
from kbcurate.sheets.cells import Cell, Cells, column_keys, is_no_answer, tidy
from kbcurate.sheets.headers import COUNTS, RATES, fields_of

COLUMNS_LISTED = 25
HEADER_WIDTH = 40


class UnknownLayoutError(InputError):
    """The headers are not understood well enough to store anything."""


@dataclass(frozen=True)
class Notation:
    decimal_mark: str | None = None
    # Each of these lists targets.
    proportions: list[str] = field(default_factory=list)  # Rates that run from 0 to 1.
    unclear_scales: list[str] = field(default_factory=list)  # 0.5 may mean 0.5% or 50%.
    with_intervals: list[str] = field(default_factory=list)  # Cells such as "2.3 (1.5-3.4)".


@dataclass(frozen=True)
class Layout:
    heading: list[list[Cell]]  # The rows down to the header, which is the last.
    mapping: dict[str, str]  # Column key to target. Of two for one target, the first is preferred.
    notation: Notation = field(default_factory=Notation)

    @cached_property
    def headers(self) -> dict[str, str]:
        """By column key. A header that is repeated is numbered, so that --map can name it."""
        named = zip(column_keys(self.heading[-1]), map(tidy, self.heading[-1]), strict=True)
        return {
            k: f"{name} ({k.split('~')[1]})" if name and "~" in k else name for k, name in named
        }

    @property
    def is_tidy_export(self) -> bool:
        return self.headers.keys() >= {"id", "study id", "kind", "approved by", "author"}

    @cached_property
    def columns(self) -> dict[str, list[str]]:
        columns: dict[str, list[str]] = {}
        for key, target in self.mapping.items():
            columns.setdefault(target, []).append(key)
        return columns

    @cached_property
    def fields(self) -> list[str]:
        return list(dict.fromkeys(f for target in self.columns for f in fields_of(target)))

    @cached_property
    def measures(self) -> list[str]:
        """Those that have columns of their own."""
        return [m for m in MEASURES if self.has(f"{m}_estimate", f"{m}_reported")]

    @cached_property
    def results(self) -> list[str]:
        risk = self.has("gene", "variant", "estimate", "or_or_beta") or bool(self.measures)
        return ["risk"] * risk + ["accuracy"] * self.has(*COUNTS, *RATES)

    def has(self, *targets: str) -> bool:
        return any(target in self.columns for target in targets)

    def cells_of(self, cells: Cells, targets: Iterable[str]) -> list[Cell]:
        return [cells[key] for t in targets for key in self.columns.get(t, ()) if key in cells]

    def answer(self, cells: Cells, target: str) -> str | None:
        """A row's text for a target, from the first of its columns that says something."""
        texts = map(tidy, self.cells_of(cells, [target]))
        return next((text for text in texts if text and not is_no_answer(text)), None)

    def listed(self, keys: Iterable[str], most: int = COLUMNS_LISTED) -> str:
        """The headers of these columns, for a message."""
        names = [repr(self.headers[key][:HEADER_WIDTH]) for key in keys if self.headers[key]]
        return ", ".join(names[:most]) + f" and {len(names) - most} more" * (len(names) > most)
