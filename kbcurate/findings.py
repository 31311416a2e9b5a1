"""What a paper can be found to say, and where it says it."""

from dataclasses import dataclass
from typing import ClassVar, Self

from kbcurate.article import Article

MEASURES = ("OR", "HR", "RR", "SIR", "CR")
NOT_REPORTED = "not reported"  # An answer in a form, but never text to look for.


@dataclass(frozen=True, slots=True)
class Risk:
    kind: ClassVar[str] = "risk"

    gene: str | None = None  # HGNC symbols, comma-separated when pooled.
    variant: str | None = None
    cancer: str | None = None
    measure: str | None = None
    estimate: float | None = None  # A cumulative risk (CR) is a percentage.
    ci_lower: float | None = None
    ci_upper: float | None = None
    age: float | None = None
    subgroup: str | None = None
    sex: str | None = None  # "female", "male" or "both".
    race: str | None = None
    carriers: int | None = None


@dataclass(frozen=True, slots=True)
class FieldValue:
    kind: ClassVar[str] = "field"

    field: str
    value: str
    code: str | None = None  # A passage's category, such as ascertainment's "0", "1" or "2".


@dataclass(frozen=True, slots=True)
class Accuracy:
    kind: ClassVar[str] = "accuracy"

    test: str | None = None
    threshold: str | None = None
    sensitivity: float | None = None  # Percentages, from 0 to 100.
    specificity: float | None = None
    tp: int | None = None
    fp: int | None = None
    fn: int | None = None
    tn: int | None = None


Values = Risk | FieldValue | Accuracy
KINDS: dict[str, type[Values]] = {values.kind: values for values in (Risk, FieldValue, Accuracy)}


@dataclass(frozen=True, slots=True)
class Evidence:
    """A sentence or a table cell, by its position in the article, or else a bare quotation."""

    text: str
    sentence: int | None = None
    table: int | None = None
    row: int | None = None
    column: int | None = None
    start: int | None = None  # The span of `text` that holds the value.
    end: int | None = None

    @classmethod
    def of_sentence(
        cls, article: Article, sentence: int, start: int | None = None, end: int | None = None
    ) -> Self:
        return cls(article.sentences[sentence].text, sentence, start=start, end=end)

    @classmethod
    def of_cell(cls, article: Article, table: int, row: int, column: int) -> Self:
        """A cell, quoted with its caption, row label and headers so that it reads alone."""
        source = article.tables[table]
        cells = source.grid[row]
        label = next((cell.text for cell in cells[:column] if cell and cell.text), "")
        headers = " > ".join(source.header_path(column))
        context = " | ".join(filter(None, (source.caption, label, headers)))
        value = cell.text if (cell := cells[column]) else ""
        text = f"{context}: {value}" if context else value
        return cls(text, None, table, row, column, len(text) - len(value), len(text))


@dataclass(frozen=True, slots=True)
class Finding:
    values: Values
    score: float | None = None  # The chance that it is right; None unless a model found it.
    evidence: tuple[Evidence, ...] = ()
