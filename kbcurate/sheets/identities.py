"""Which paper each row is about."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from kbcurate.db.studies import IDENTIFIERS, Identity, titles_agree
from kbcurate.readers.cleaning import as_doi, as_pmcid, as_pmid
from kbcurate.sheets.cells import tidy
from kbcurate.sheets.layout import Layout
from kbcurate.sheets.row import Row

DRAGGED_END = 25
YEAR_COLUMNS = ("year", "publication year", "year of publication", "pub year")
_AROUND_A_PMID = re.compile(
    r"^http\S{0,40}(?:pubmed|ncbi)\S{0,40}/(?=\d)|(?:[.,]0{1,9}|/)$", re.IGNORECASE
)
_GROUPED_PMID = re.compile(r"\d\d?(?:[,. ']\d{3}){2}")
_SCIENTIFIC = re.compile(r"(\d)[.,](\d+)E\+?0?(\d)", re.IGNORECASE)
_AMONG_OTHERS = {
    "pmid": re.compile(r"(?:PMID:? ?|^)\d{6,9}\b(?![./-]\w)", re.IGNORECASE),
    "doi": re.compile(r"\b10\.\S+"),
    "pmcid": re.compile(r"\bPMC\d+", re.IGNORECASE),
}
_TOTALS = re.compile(r"(grand )?(totals?|sum|mean|average|pooled):?", re.IGNORECASE)
_FOOTNOTE = re.compile(r"\W|(notes?|sources?|abbreviations?)\b", re.IGNORECASE)
_STAND_IN = re.compile(r"0+|9{3,}|(\d)\1{6,}|123456789?")


def identify(layout: Layout, rows: Sequence[Row]) -> None:
    for row in rows:
        if not _is_remark(row):
            row.identity = _identity(layout, row)
    for name in IDENTIFIERS:
        _drop_contested(name, rows)
    for name in ("title", *IDENTIFIERS):
        _flag_dragged(name, rows)


def _is_remark(row: Row) -> bool:
    """A row of totals, or a footnote under the table."""
    first = tidy(next(iter(row.cells.values())))
    return bool(_TOTALS.fullmatch(first) or (len(row.cells) == 1 and _FOOTNOTE.match(first)))


def _identity(layout: Layout, row: Row) -> Identity:
    title, label = (layout.answer(row.cells, target) for target in ("title", "label"))
    year = next((tidy(row.cells[key]) for key in YEAR_COLUMNS if key in row.cells), "")
    if label and year.isdigit() and not any(map(str.isdigit, label)):
        label = f"{label} {year}"  # Or Smith's papers would all be one study.
    mixed = layout.answer(row.cells, "identifiers") or ""
    found, unusable = {}, None
    for name, parse in (("pmid", _as_pmid), ("doi", as_doi), ("pmcid", as_pmcid)):
        text = layout.answer(row.cells, name)
        among_others = _AMONG_OTHERS[name].search(mixed)
        value = parse(text or (among_others[0] if among_others else ""))
        if name == "pmid" and _STAND_IN.fullmatch(value or text or ""):
            row.flag(
                "stand-in", f"PMID {value or text} is a stand-in, so it does not identify the study"
            )
        elif value:
            found[name] = value
        elif text:
            row.flag("unread", f"this is not a {name.upper()}", text)
        # A ditto mark, or a number that Excel rounded, would make one study of many papers.
        if text and any(map(str.isalnum, text)) and not _SCIENTIFIC.fullmatch(text):
            unusable = unusable or text
    return Identity(**found, title=title, label=label or (None if found or title else unusable))


def _as_pmid(text: str | None) -> str | None:
    if text and _GROUPED_PMID.fullmatch(text):
        text = re.sub(r"\D", "", text)
    elif (short := _SCIENTIFIC.fullmatch(text or "")) and len(short[2]) == int(short[3]):
        text = short[1] + short[2]  # With fewer digits, it was rounded to another paper's PMID.
    return as_pmid(_AROUND_A_PMID.sub("", text or ""))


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
                    "stand-in",
                    f"{name.upper()} {value} is given to papers with different titles, "
                    "so it is taken as a stand-in",
                )


def _flag_dragged(name: str, rows: Sequence[Row]) -> None:
    """Dragging a cell down counts its last number up, which makes several studies of one."""
    runs: dict[tuple[str, Identity], dict[int, list[Row]]] = defaultdict(lambda: defaultdict(list))
    for row in rows:
        value = getattr(row.identity, name) or ""
        stem = value.rstrip("0123456789")
        # Numbers that follow each other prove nothing without a title that stays the same.
        if row.identity.title and 0 < len(value) - len(stem) < 16:
            rest = replace(row.identity, **{name: None})
            runs[stem, rest][int(value[len(stem) :])].append(row)
    for run in runs.values():
        for number, of_number in run.items():
            for row in of_number if number - 1 in run else ():
                message = f"the {name} counts up from another row's, as from a dragged cell"
                row.flag("dragged", message, getattr(row.identity, name)[-DRAGGED_END:])
