"""What the labels of a cell's row and column say about age, subgroup and carriers."""

import re

from kbcurate.article import Table
from kbcurate.extract.risks.candidates import SUBJECTS
from kbcurate.extract.risks.layout import Row, is_value
from kbcurate.extract.risks.paper import Paper
from kbcurate.extract.risks.roles import COUNT, role_of

NAMED_SLOTS = (*SUBJECTS, "sex", "race")
GENE_HEADER = re.compile(r"gene(?!t|r)|locus|loci|symbol", re.IGNORECASE)

_AGE_LABEL = re.compile(
    r"(?:(?:by|to|at|up|age|aged|of|[<≤])\s?){0,4}(?:\d\d?\s?(?:[-–]|to)\s?)?(\d\d|100)"
    r"(?:[- ]?(?:years?|yrs?|y)\.?)?(?: of age)?(?:,? ?\(?%\)?)?(?: ?\(95% ?CI\))?\W?(?:\^\w)?",
    re.IGNORECASE,
)
_AGE_WORD = re.compile(r"\bage|year", re.IGNORECASE)
_DURATION = re.compile(r"since|after|follow|\btime\b|\d[- ]y(?:ea)?r? (?:cumulative|risk)", re.I)
_CARRIERS_HEADER = re.compile(
    r"(?:no\.? of |number of |total )?(?:mutation )?carriers\W{0,3}(?:no?\W{0,2})?", re.IGNORECASE
)
_DESCRIBES_VARIANT = re.compile(
    r"(?i:chr|position|allele|region|band|function|location|direction)|^[A-Z]{1,2}A$"
)
_MARKS = re.compile(r"\^\S{1,4}|[*†‡§¶]|,?\s?[(\[](?:[Nn] ?=|9\d ?%)[^()]{0,30}[)\]]")
_FILLER = re.compile(
    r"\b(?:carriers?|mutations?|variants?|pathogenic|estimated?|risk|and|or|of|by|to|age|years?|"
    r"CI|P\w?|value)\b",
    re.IGNORECASE,
)
_INFORMATIVE = re.compile(r"[^\W\d]{2}|\d[-–]\d|[<>≤≥]")
_LONGEST_LABEL = 80


def age_of(paper: Paper, table: Table, row: Row, column: int, heading: str) -> str | None:
    """The age by which a cumulative risk is reached."""
    places = [(header, row.header(column)) for header in reversed(row.headers[column])]
    for position, label in reversed(row.labels.items()):
        around = f"{row.header(position)} {label}"
        unheaded = not row.headers[position] and position == row.columns.start
        if position < column and row.role(position) != COUNT:
            places += [(label, around)] * (unheaded or bool(_AGE_WORD.search(around)))
    for text, around in (*places, (heading, heading), (table.caption, ""), (table.footnotes, "")):
        if _DURATION.search(around):
            return None
        if bare := _AGE_LABEL.fullmatch(text):
            return bare[1]
        if len(ages := paper.names("age", text)) == 1:
            return ages[0]
    return None


def carriers_of(row: Row) -> str | None:
    counts = [
        text.replace(",", "")
        for column, text in row.labels.items()
        if _CARRIERS_HEADER.fullmatch(row.header(column))
    ]
    return counts[0] if len(counts) == 1 and counts[0].isdecimal() and len(counts[0]) < 8 else None


def group_labels(row: Row, column: int, aged: bool) -> list[str]:
    """The labels to a cell's left that can name a group of people."""
    return [
        text
        for position, text in row.labels.items()
        if position < column
        and not (is_value(text) and (aged or position > row.columns.start))
        and not _DESCRIBES_VARIANT.search(row.header(position))
        and not GENE_HEADER.search(row.header(position))
    ]


def subgroup_part(paper: Paper, label: str) -> str:
    """A label without its footnote marks, or nothing if other parts of the risk say as much."""
    if len(label) > _LONGEST_LABEL or role_of(label) == COUNT:
        return ""
    rest = label = _MARKS.sub("", label).strip()
    for kind in (*NAMED_SLOTS, "measure"):
        for name in paper.mentions(kind, label):
            if name.sure or kind == "cancer":
                rest = rest[: name.start] + " " * (name.end - name.start) + rest[name.end :]
    return label if _INFORMATIVE.search(_FILLER.sub("", rest)) else ""
