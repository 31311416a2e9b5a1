"""The risk objects and accuracy results that a row states."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from kbcurate.findings import Accuracy, Risk
from kbcurate.sheets.cells import Cell, is_no_answer, tidy
from kbcurate.sheets.formtext import plain_text
from kbcurate.sheets.headers import COUNTS, NUMBERS, RATES, RISK, measure_named
from kbcurate.sheets.identities import Row, first_answer
from kbcurate.sheets.mapping import Layout
from kbcurate.sheets.numbers import UnreadableError, read_count, read_interval, read_number
from kbcurate.vocab.genes import canonical_gene
from kbcurate.vocab.variants import find_variants
from kbcurate.vocab.vocabulary import Vocabulary

Read = TypeVar("Read")

SEXES = {
    **dict.fromkeys(("f", "female", "females", "women", "woman"), "female"),
    **dict.fromkeys(("m", "male", "males", "men", "man"), "male"),
    **dict.fromkeys(("both", "all", "mixed", "m/f", "f/m"), "both"),
}
YES = ("1", "yes", "y", "true", "x")
_ZYGOSITY = re.compile(r"(\w+)[- (]+((?:mono|bi)-?allelic|(?:homo|hetero)zygo\w+)\)?", re.I)
_WITH_INTERVAL = re.compile(r"([^(\[]{1,30})([(\[].{1,60})")
# The GWAS Catalog marks a beta only by the unit and direction after its interval.
_BETA = re.compile(r"increase|decrease|higher|lower|older|younger|taller|shorter|\bunits?\b", re.I)


def proportion_columns(layout: Layout, rows: Sequence[Row]) -> list[str]:
    """The columns of sensitivity or specificity that run from 0 to 1."""

    def is_proportion(cell: Cell) -> bool:
        try:
            number = _read_estimate(layout.decimal_mark, False, cell)[0]
        except UnreadableError:
            return "%" not in tidy(cell)
        return number is None or number <= 1

    columns = {
        rate: [c for row in rows for c in layout.cells_of(row.cells, [rate])] for rate in RATES
    }
    return [rate for rate, cells in columns.items() if cells and all(map(is_proportion, cells))]


class ResultReader:
    """Reads one row. A cell that cannot be read is flagged there, and its value left empty."""

    def __init__(self, layout: Layout, row: Row) -> None:
        self.layout, self.row = layout, row

    def risks(self, vocabulary: Vocabulary) -> Iterator[Risk]:
        layout = self.layout
        if not self._states_a_risk():
            return
        subject = self._subject(vocabulary)
        risks = [
            replace(subject, measure=measure, **self._numbers(measure, f"{measure}_"))
            for measure in layout.measures
            if self._is_reported(measure)
        ]
        if self._text("or_or_beta"):
            risks += self._catalogued(subject)
        elif self._text("estimate") or not risks:
            measure = self._read("measure", _read_measure)
            if layout.has("estimate", "measure") and (measure or not self._text("measure")):
                subject = replace(subject, measure=measure, **self._numbers(measure))
            risks.append(subject)
        yield from risks

    def accuracy(self) -> Iterator[Accuracy]:
        if not any(map(self._text, (*COUNTS, *RATES))):
            return
        numbers: dict[str, Any] = {count: self._count(count) for count in COUNTS}
        for rate in RATES:
            value = self._read(rate, partial(_read_rate, self.layout.decimal_mark))
            numbers[rate] = (
                round(value * 100, 10) if value and rate in self.layout.proportions else value
            )
        names = (tidy(plain_text(tidy(cell))) for cell in self._cells("test", "index_test"))
        test = next((n for n in names if n.casefold() != "other" and not is_no_answer(n)), None)
        threshold = self._text("threshold")
        if threshold and self.layout.decimal_mark == ",":
            threshold = re.sub(r"^(\d+),(?=\d+$)", r"\1.", threshold)
        yield Accuracy(test, threshold, **numbers)

    def _states_a_risk(self) -> bool:
        """Even with no measure or estimate, unless it holds nothing but a study's other values."""
        targets = {self.layout.mapping.get(key) for key in self.row.cells}
        is_mixed = self.layout.has("value") or "accuracy" in self.layout.results
        return not targets.isdisjoint(RISK) or (None in targets and not is_mixed)

    def _subject(self, vocabulary: Vocabulary) -> Risk:
        gene, variant, subgroup = map(self._text, ("gene", "variant", "subgroup"))
        if gene and (zygosity := _ZYGOSITY.fullmatch(gene)):
            gene, subgroup = zygosity[1], ", ".join(filter(None, (zygosity[2].lower(), subgroup)))
        elif gene and not variant and " " in gene:
            symbol, rest = gene.split(" ", 1)
            if canonical_gene(symbol, vocabulary) and find_variants(rest):
                gene, variant = symbol, rest
        return Risk(
            _symbols(gene or "", vocabulary),
            variant,
            self._text("cancer"),
            subgroup=subgroup,
            sex=self._read("sex", _read_sex),
            race=self._text("race"),
            carriers=self._count("carriers"),
        )

    def _is_reported(self, measure: str) -> bool:
        says_yes = (self._text(f"{measure}_reported") or "").casefold() in YES
        return says_yes or any(self._text(f"{measure}_{part}") for part in NUMBERS[:4])

    def _numbers(self, measure: str | None, prefix: str = "") -> dict[str, Any]:
        percent = measure == "CR"
        estimate, lower, upper, interval, age = (
            prefix + part if self.layout.has(prefix + part) else part for part in NUMBERS
        )
        mark = self.layout.decimal_mark
        value, *bounds = self._read(estimate, partial(_read_estimate, mark, percent)) or [None] * 3
        if self._text(interval):
            read = partial(read_interval, mark=mark, percent=percent)
            bounds = list(self._read(interval, read) or (None, None))
        elif self._text(lower) or self._text(upper):
            bounds = [self._number(bound, percent=percent) for bound in (lower, upper)]
        if percent and not self.layout.has(age):
            age = "CR_age"
        numbers = value, *bounds, self._number(age)
        return dict(zip(("estimate", "ci_lower", "ci_upper", "age"), numbers, strict=True))

    def _catalogued(self, subject: Risk) -> list[Risk]:
        note = self._text("ci") or ""
        if _BETA.search(note):
            self.row.flag("the effect is a beta, not an odds ratio, and is left empty")
            return [subject]
        mark = self.layout.decimal_mark

        def read_bounds(cell: Cell) -> tuple[float | None, float | None]:
            return read_interval(re.split(r"(?<=\S) ?\(", tidy(cell))[0], mark)

        lower, upper = self._read("ci", read_bounds) or (None, None)
        estimate = self._number("or_or_beta")
        return [replace(subject, measure="OR", estimate=estimate, ci_lower=lower, ci_upper=upper)]

    def _cells(self, *targets: str) -> list[Cell]:
        return self.layout.cells_of(self.row.cells, targets)

    def _text(self, target: str) -> str | None:
        return first_answer(self.layout, self.row.cells, target)

    def _number(self, target: str, *, percent: bool = False) -> float | None:
        mark = self.layout.decimal_mark
        return self._read(target, partial(read_number, mark=mark, percent=percent))

    def _count(self, target: str) -> int | None:
        return self._read(target, partial(read_count, mark=self.layout.decimal_mark))

    def _read(self, target: str, read: Callable[[Cell], Read]) -> Read | None:
        for key in self.layout.columns.get(target, ()):
            text = tidy(self.row.cells.get(key, ""))
            if text and not is_no_answer(text):
                try:
                    return read(self.row.cells[key])
                except UnreadableError as error:
                    column = self.layout.headers[key][:40]
                    self.row.flag(f"{column} {error}, so it is kept as text only", text)
                    return None
        return None


def _read_estimate(mark: str | None, percent: bool, cell: Cell) -> list[float | None]:
    """An estimate, with the bounds that may follow it in brackets."""
    if both := _WITH_INTERVAL.fullmatch(tidy(cell)):
        estimate = read_number(both[1], mark, percent=percent)
        return [estimate, *read_interval(both[2], mark, percent=percent)]
    return [read_number(cell, mark, percent=percent), None, None]


def _read_rate(mark: str | None, cell: Cell) -> float | None:
    rate = _read_estimate(mark, True, cell)[0]
    if rate is not None and not 0 <= rate <= 100:
        raise UnreadableError("is not between 0 and 100")
    return rate


def _read_measure(cell: Cell) -> str:
    if measure := measure_named(tidy(cell)):
        return measure
    raise UnreadableError("is none of OR, HR, RR, SIR and CR")


def _read_sex(cell: Cell) -> str:
    if sex := SEXES.get(tidy(cell).casefold().rstrip(".")):
        return sex
    raise UnreadableError("is none of female, male and both")


def _symbols(text: str, vocabulary: Vocabulary) -> str | None:
    """Official symbols for the names that are known. The others stay as typed, for `check`."""
    names: list[str] = []
    for name in map(str.strip, [text] if text[:1].isdigit() else re.split(r"[,;/]", text)):
        if names and len(name) == 1 and canonical_gene(names[-1][:-1] + name, vocabulary):
            name = names[-1][:-1] + name  # As in BRCA1/2.
        if name and not is_no_answer(name) and name.casefold() != "intergenic":
            names.append(canonical_gene(name, vocabulary) or name)
    return ",".join(dict.fromkeys(names)) or None
