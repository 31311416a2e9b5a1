"""A cell as the spreadsheet holds it, and the text that it stands for."""

import json
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any
from unicodedata import normalize

from kbcurate.readers.cleaning import clean


@dataclass(frozen=True)
class Percent:
    """A number that a workbook stores as 0.47 and shows as 47%."""

    fraction: float

    def __str__(self) -> str:
        return f"{self.fraction * 100:.12g}%"


Cell = str | float | bool | Percent | date | time | timedelta
Cells = dict[str, Cell]  # A row by column key, without its empty cells.

MOMENTS: dict[str, Any] = {"datetime": datetime, "date": date, "time": time}
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_NO_ANSWER = re.compile(
    r"#?n[/.]?[ard]\.?|nan|null|[-–—?.]+|unknown|(none|not) (reported|stated|specified|given"
    r"|described|available|applicable|provided)\.?",
    re.IGNORECASE,
)
_FULL_WIDTH = re.compile("[！-～]+")
_SIGNED = re.compile(r"[-+]\d{0,20}(?:[.,]\d{1,20})?")
_DECIMAL = re.compile(r"-?\d{1,15}[.,]\d{1,20}")


def as_cell(value: object) -> Cell:
    if isinstance(value, Cell):
        return value
    if isinstance(value, int | Decimal) and abs(float(value)) < 2**53:
        return float(value)
    return "" if value is None else str(value)


def cell_text(cell: Cell) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"  # Excel's precision.
    return str(cell).upper() if isinstance(cell, bool) else str(cell)


def tidy(cell: Cell) -> str:
    text = clean(cell_text(cell))
    if text.isascii():
        return text
    return normalize("NFC", _FULL_WIDTH.sub(lambda wide: normalize("NFKC", wide[0]), text))


def is_no_answer(text: str) -> bool:
    return _NO_ANSWER.fullmatch(text) is not None


def looks_like_formula(text: str) -> bool:
    return text.lstrip(" \n").startswith(FORMULA_STARTS) and not _SIGNED.fullmatch(text)


def comparable(cell: Cell) -> str:
    """The same for a cell whichever format and decimal mark its sheet was saved with."""
    text = tidy(cell)
    return cell_text(float(text.replace(",", "."))) if _DECIMAL.fullmatch(text) else text


def header_key(header: Cell) -> str:
    return " ".join(re.findall(r"[^\W_]+|[#%]", tidy(header).casefold()))


def column_keys(headers: Iterable[Cell]) -> list[str]:
    """A name for each column that outlasts reordering and changes of case and punctuation."""
    seen: Counter[str] = Counter()
    keys = []
    for key in map(header_key, headers):
        seen[key] += 1
        keys.append(key if seen[key] == 1 else f"{key}~{seen[key]}")
    return keys


def to_json(cells: object) -> str:
    return json.dumps(cells, default=_tagged, ensure_ascii=False, separators=(",", ":"))


def from_json(text: str) -> Any:
    return json.loads(text, object_hook=_untagged)


def _tagged(cell: Percent | date | time | timedelta) -> dict[str, object]:
    if isinstance(cell, Percent):
        return {"$": "percent", "value": cell.fraction}
    value = cell.total_seconds() if isinstance(cell, timedelta) else cell.isoformat()
    return {"$": type(cell).__name__, "value": value}


def _untagged(record: dict[str, Any]) -> object:
    if "$" not in record:
        return record
    if record["$"] == "percent":
        return Percent(record["value"])
    if record["$"] == "timedelta":
        return timedelta(seconds=record["value"])
    return MOMENTS[record["$"]].fromisoformat(record["value"])
