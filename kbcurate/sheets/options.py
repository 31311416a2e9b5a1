"""What a user can say about a sheet. Light to import, since the command line needs it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from kbcurate.errors import InputError
lazy from kbcurate.readers.decoding import decode


@dataclass(frozen=True)
class SheetOptions:
    review: str | None = None
    mapping: Mapping[str, str] = field(default_factory=dict)  # Their column to our field.
    sheet: str | None = None  # One worksheet of a workbook; by default, all that are understood.
    dry_run: bool = False


def parse_mapping(items: Sequence[str]) -> dict[str, str]:
    """Each item is "Their column=field", or a file with one such pair a line."""
    mapping = {}
    for item in items:
        for line in [item] if "=" in item else _saved_lines(Path(item)):
            column, _, target = line.rpartition("=")
            if not column.strip():
                raise InputError(f'{line!r} is no mapping. Write it as "Their column=field".')
            mapping[column.strip()] = target.strip()
    return mapping


def _saved_lines(path: Path) -> list[str]:
    try:
        lines = decode(path.read_bytes()).splitlines()
    except OSError as error:
        raise InputError(
            f'--map {path}: {error.strerror}. Give "Their column=field", or a file of such lines.'
        ) from error
    return [line for line in lines if line.strip() and not line.startswith("# ")]
