"""What the labels of a cell's row and column say about age, subgroup and carriers."""

import re
from collections.abc import Iterator

from kbcurate.article import Table
from kbcurate.extract.intervals import CONFIDENCE
from kbcurate.extract.risks.candidates import SUBJECTS
from kbcurate.extract.risks.layout import Row, is_value
from kbcurate.extract.risks.paper import Paper
from kbcurate.extract.risks.roles import COUNT, role_of

NAMED_SLOTS = (*SUBJECTS, "sex", "race")
GENE_HEADER = re.compile(r"gene(?!t|r)|locus|loci|symbol", re.IGNORECASE)
GENOTYPE = re.compile(
    r"[ACGT]{1,2}(?:\s?[/+]\s?[ACGT]{1,2}){0,3}\b|[A-Z][a-z]{2}/[A-Z][a-z]{2}\b|"
    r"Dominant|Recessive|Additive|Per.allele"
)

_AGE_LABEL = re.compile(
    r"(?:(?:by|to|at|up|age|aged|of|[<≤])\s?){0,4}(?:\d\d?\s?(?:[-–]|to)\s?)?(\d\d|100)"
    r"(?:[- ]?(?:years?|yrs?|y)\.?)?(?: of age)?(?:,? ?\(?%\)?)?(?: ?\(95% ?CI\))?\W?(?:\^\w)?",
    re.IGNORECASE,
)
_AGE_WORD = re.compile(r"\bage|year", re.IGNORECASE)
_AGE_HEADER = re.compile(r"[Aa]ge\b")
_DURATION = re.compile(r"since|after|follow|\btime\b|\d[- ]y(?:ea)?r? (?:cumulative|risk)", re.I)
_CARRIERS_HEADER = re.compile(
    r"(?:no\.? of |number of |total )?(?:mutation )?carriers\W{0,3}(?:no?\W{0,2})?", re.IGNORECASE
)
_DESCRIBES_VARIANT = re.compile(
    r"(?i:chr|position|allele|region|band|function|location|direction|annotat|context)|^[A-Z]{1,2}A$"
)
_MARKS = re.compile(
    rf"\^\S{{1,4}}|[*†‡§¶]|[(\[](?:[Nn] ?=|\d[\d,]{{0,9}} ?(?:/|[a-z]{4})|%)[^()]{{0,50}}[)\]]|"
    rf"[(\[]?{CONFIDENCE}[)\]]?"
)
_FILLER = re.compile(
    r"\b(?:carriers?|mutations?|variants?|pathogenic|estimated?|risk|and|or|of|by|to|at|"
    r"specific|age|years?|ethnicity|race|sex|gender|types?|sites?|CI|"
    r"P(?-i:[a-z\d])?|value|yes|no|ref\w{0,6})\b",
    re.IGNORECASE,
)
_NO_GROUP_OF_PEOPLE = re.compile(r"\bNo\.|\b[Pp].?[Vv]alue|\b[Gg]enes\b")
_DANGLING = re.compile(r"^(?:of|for|in|among) ")  # Left by "OR of cases".
_INFORMATIVE = re.compile(r"[^\W\d]{2}|\d[-–]\d|[ACGT]-[ACGT]|[<>≤≥]")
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
        if _DURATION.search(around) and not around.lower().startswith("age"):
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


def group_labels(row: Row, column: int, heading: str, aged: bool) -> Iterator[str]:
    """The texts around a cell that can name a group of people. If `aged`, an age is no group."""
    yield heading
    for position, text in row.labels.items():
        header = row.header(position)
        if position > column or _DESCRIBES_VARIANT.search(header) or GENE_HEADER.search(header):
            continue
        if not is_value(text):
            yield text
        elif not aged and (
            _AGE_HEADER.match(header) or (_AGE_HEADER.match(heading) and not position)
        ):
            yield f"age {text}"
    yield from row.headers[column]


def subgroup_part(paper: Paper, label: str) -> str:
    """What a label adds to the other parts of the risk, without its marks and counts."""
    if len(label) > _LONGEST_LABEL or role_of(label) == COUNT or _NO_GROUP_OF_PEOPLE.search(label):
        return ""
    known = ", ".join(paper.names("subgroup", label))
    if paper.names("gene", label) or paper.names("variant", label):
        return known
    label = _without(paper, ("measure",), without_marks(label))
    rest = _FILLER.sub("", _without(paper, ("cancer", "sex", "race"), label))
    tidied = _DANGLING.sub("", " ".join(label.split()).strip(" ,:;"))
    return tidied if _INFORMATIVE.search(rest) else known


def without_marks(label: str) -> str:
    return _MARKS.sub("", label).strip()


def _without(paper: Paper, kinds: tuple[str, ...], text: str) -> str:
    spans = [
        (mention.start, mention.end) for kind in kinds for mention in paper.mentions(kind, text)
    ]
    for start, end in spans:
        text = text[:start] + " " * (end - start) + text[end:]
    return text
