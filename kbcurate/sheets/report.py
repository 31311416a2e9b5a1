"""What an import did, or would do."""

from dataclasses import dataclass, field
from typing import NamedTuple

FLAGS_SHOWN = 20
ROWS_SHOWN = 4
CELL_WIDTH = 30


class Flag(NamedTuple):
    sheet: str
    row: int
    message: str
    cell: str = ""


@dataclass
class SheetReport:
    name: str
    dry_run: bool = False
    is_own_export: bool = False
    mapping: dict[str, str] = field(default_factory=dict)  # Their column to our field.
    new_rows: int = 0
    changed_rows: int = 0
    unchanged_rows: int = 0
    ambiguous_rows: int = 0
    outdated_rows: int = 0
    missing_rows: int = 0
    entries_added: int = 0
    entries_retired: int = 0
    flags: list[Flag] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)

    def lines(self) -> list[str]:
        if self.is_own_export:
            return [
                f"{self.name}: skipped, since it is an export of this knowledge base.",
                *self.notices,
            ]
        rows = f"{self.new_rows:,} new, {self.changed_rows:,} changed, "
        rows += f"{self.unchanged_rows:,} unchanged"
        left_alone = {
            "ambiguous": self.ambiguous_rows,
            "outdated": self.outdated_rows,
            "missing": self.missing_rows,
        }
        rows += "".join(f", {count:,} {state}" for state, count in left_alone.items() if count)
        entries = f"{self.entries_added:,} added, {self.entries_retired:,} superseded"
        lines = [f"{self.name}: rows {rows}; entries {entries}."]
        if self.dry_run:
            lines += ["Dry run: nothing was written. The mapping is:"]
            lines += [f"  {column}={target}" for column, target in self.mapping.items()]
        flags = self._flag_lines()
        if len(flags) > FLAGS_SHOWN and not self.dry_run:
            flags[FLAGS_SHOWN:] = [f"  and {len(flags) - FLAGS_SHOWN} more, which --dry-run lists."]
        return [*lines, *self.notices, *flags]

    def _flag_lines(self) -> list[str]:
        several = len({flag.sheet for flag in self.flags}) > 1
        places: dict[tuple[str, str], list[str]] = {}
        for sheet, row, message, cell in self.flags:
            quoted = f" ({cell[:CELL_WIDTH]!r})" if cell else ""
            places.setdefault((sheet, message), []).append(f"{row}{quoted}")
        lines = []
        for (sheet, message), rows in places.items():
            shown = rows if self.dry_run else rows[:ROWS_SHOWN]
            more = f" and {len(rows) - len(shown)} more" if shown != rows else ""
            where = f"row{'s' * (len(rows) > 1)} {', '.join(shown)}{more}"
            lines.append(f"  {f'{sheet}, ' * several}{where}: {message}.")
        return lines
