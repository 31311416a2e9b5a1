"""Which paper each row is about."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from kbcurate.db.studies import IDENTIFIERS, Identity, titles_agree
from kbcurate.findings import Finding
from kbcurate.sheets.cells import Cells, is_no_answer, tidy
from kbcurate.sheets.mapping import Layout

_PATTERNS = {
    "pmid": re.compile(r"^(?:PMID:? ?|http\S*(?:pubmed|ncbi)\S*/)?0*(\d{1,9})(?:[.,]0+|/)?$", re.I),
    "doi": re.compile(r"\b(10\.\d{4,9}/\S*[^\s.,;])"),
    "pmcid": re.compile(r"\b(PMC\d{1,9})\b", re.I),
}
_PMID_AMONG_OTHERS = re.compile(r"(?:PMID:? ?|^)(\d{6,9})\b(?![./-]\w)", re.I)
_STAND_IN = re.compile(r"0|9{3,}|(\d)\1{6,}|123456789?")


@dataclass
class Row:
    number: int
    cells: Cells
    identity: Identity = field(default_factory=Identity)
    review: str | None = None
    findings: list[Finding] = field(default_factory=list)
    flags: dict[str, str] = field(default_factory=dict)  # Each message, and the cell it is about.

    def flag(self, message: str, cell: str = "") -> None:
        self.flags[message] = cell

    @property
    def names_a_study(self) -> bool:
        return any(vars(self.identity).values())


def first_answer(layout: Layout, cells: Cells, target: str) -> str | None:
    texts = map(tidy, layout.cells_of(cells, [target]))
    return next((text for text in texts if text and not is_no_answer(text)), None)


def identify(layout: Layout, rows: Sequence[Row]) -> None:
    for row in rows:
        row.identity = _identity(layout, row)
    for name in IDENTIFIERS:
        _drop_contested(name, rows)


def _identity(layout: Layout, row: Row) -> Identity:
    title, label = (first_answer(layout, row.cells, target) for target in ("title", "label"))
    mixed = first_answer(layout, row.cells, "identifiers") or ""
    found, unusable = {}, None
    for name, pattern in _PATTERNS.items():
        text = first_answer(layout, row.cells, name)
        among_others = _PMID_AMONG_OTHERS if name == "pmid" else pattern
        match = pattern.search(text) if text else among_others.search(mixed)
        if match and _STAND_IN.fullmatch(match[1]):
            row.flag(f"PMID {match[1]} is a stand-in, so it does not identify the study")
        elif match:
            found[name] = match[1].lower() if name == "doi" else match[1].upper()
        elif text:
            row.flag(f"this is not a {name.upper()}", text)
        unusable = unusable or text
    return Identity(**found, title=title, label=label or (None if found or title else unusable))


def _drop_contested(name: str, rows: Sequence[Row]) -> None:
    """Let their titles tell papers apart that were given one identifier."""
    sharing = defaultdict(list)
    for row in rows:
        if value := getattr(row.identity, name):
            sharing[value].append(row)
    for value, group in sharing.items():
        first, *others = sorted({row.identity.title or "" for row in group}, key=len, reverse=True)
        if all(titles_agree(first, other) for other in others):
            continue
        for row in group:
            if row.identity.title:
                row.identity = replace(row.identity, **{name: None})
                row.flag(
                    f"{name.upper()} {value} is given to papers with different titles, "
                    "so it is taken as a stand-in"
                )
