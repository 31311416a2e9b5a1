"""The risk objects and accuracy results that a row states."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from kbcurate.findings import Accuracy, Risk
from kbcurate.sheets.cells import Cell, is_no_answer, tidy
from kbcurate.sheets.formtext import plain_text
from kbcurate.sheets.headers import COUNTS, INTERVAL, NUMBERS, RATES, RISK, measure_named
from kbcurate.sheets.layout import Layout
from kbcurate.sheets.notation import as_percentage
from kbcurate.sheets.numbers import (
    Estimate,
    UnreadableError,
    read_count,
    read_estimate,
    read_interval,
    read_number,
)
from kbcurate.sheets.row import Row
from kbcurate.vocab.genes import canonical_gene
from kbcurate.vocab.variants import find_variants
from kbcurate.vocab.vocabulary import Vocabulary

Bounds = tuple[float | None, float | None]

SEXES = {
    **dict.fromkeys(("f", "female", "females", "women", "woman"), "female"),
    **dict.fromkeys(("m", "male", "males", "men", "man"), "male"),
    **dict.fromkeys(("both", "all", "mixed", "m/f", "f/m"), "both"),
}
YES = ("1", "yes", "y", "true", "x")
_ZYGOSITY = re.compile(r"(\w+)[- (]+((?:mono|bi)-?allelic|(?:homo|hetero)zygo\w+)\)?", re.I)
# The GWAS Catalog marks a beta only by the unit and direction after its interval.
_BETA = re.compile(r"increase|decrease|higher|lower|older|younger|taller|shorter|\bunits?\b", re.I)


class ResultReader:
    """Reads one row. A cell that cannot be read is flagged there, and its value left empty."""

    def __init__(self, layout: Layout, row: Row) -> None:
        self.layout, self.row, self.cells = layout, row, row.cells
        self.notation, self.mark = layout.notation, layout.notation.decimal_mark

    def risks(self, vocabulary: Vocabulary) -> Iterator[Risk]:
        layout = self.layout
        if not self._states_a_risk():
            return
        subject = self._subject(vocabulary)
        measures = self._reported_measures()
        self._drop_shared_interval(measures)
        risks = [replace(subject, measure=m, **self._numbers(m, f"{m}_")) for m in measures]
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
        numbers |= {rate: self._read(rate, partial(self._rate, rate)) for rate in RATES}
        names = (tidy(plain_text(tidy(cell))) for cell in self._cells("test", "index_test"))
        test = next((n for n in names if n.casefold() != "other" and not is_no_answer(n)), None)
        threshold = self._text("threshold")
        if threshold and self.mark == ",":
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

    def _reported_measures(self) -> list[str]:
        """Of those with columns of their own, unless the row's Measure column names another."""
        measures = list(filter(self._is_reported, self.layout.measures))
        named = measure_named(self._text("measure") or "")
        if named and measures and named not in measures and not self._text("estimate"):
            self.row.flag("unread", f"its measure is {named}, yet it has figures of {measures[0]}")
            return []
        return measures

    def _is_reported(self, measure: str) -> bool:
        says_yes = (self._text(f"{measure}_reported") or "").casefold() in YES
        return says_yes or any(self._text(f"{measure}_{p}") for p in ("estimate", *INTERVAL))

    def _drop_shared_interval(self, measures: list[str]) -> None:
        sharing = [m for m in measures if not self.layout.has(*(f"{m}_{p}" for p in INTERVAL))]
        if len(sharing) > 1 and (text := next(filter(None, map(self._text, INTERVAL)), None)):
            self.row.flag(
                "unread", f"the interval could be that of {' or of '.join(sharing)}", text
            )
            mapping = self.layout.mapping
            self.cells = {k: c for k, c in self.cells.items() if mapping.get(k) not in INTERVAL}

    def _numbers(self, measure: str | None, prefix: str = "") -> dict[str, Any]:
        percent = measure == "CR"
        target = {p: prefix + p if self.layout.has(prefix + p) else p for p in NUMBERS}
        if percent and not self.layout.has(target["age"]):
            target["age"] = "CR_age"
        read = self._read(target["estimate"], partial(self._estimate, target["estimate"], percent))
        value, lower, upper = read or Estimate()
        # Bounds share the scale of their estimate, and so any doubt about it.
        if read or not (percent and target["estimate"] in self.notation.unclear_scales):
            lower, upper = self._bounds(target, percent) or (lower, upper)
        if percent and value and upper and upper <= 1 < value:
            self.row.flag("unread", "the interval is not on its estimate's scale", f"{upper:g}")
            lower = upper = None
        age = self._number(target["age"])
        return {"estimate": value, "ci_lower": lower, "ci_upper": upper, "age": age}

    def _estimate(self, target: str, percent: bool, cell: Cell) -> Estimate:
        read = read_estimate(cell, self.mark, percent=percent)
        if percent:
            return read._replace(value=as_percentage(self.notation, target, tidy(cell), read.value))
        return read

    def _bounds(self, target: dict[str, str], percent: bool) -> Bounds | None:
        """Those that have columns of their own."""
        if self._text(target["ci"]):
            return self._read(target["ci"], partial(read_interval, mark=self.mark, percent=percent))
        lower, upper = (self._number(target[b], percent=percent) for b in ("ci_lower", "ci_upper"))
        return None if lower is None and upper is None else (lower, upper)

    def _rate(self, target: str, cell: Cell) -> float | None:
        rate = self._estimate(target, True, cell).value
        if rate is not None and not 0 <= rate <= 100:
            raise UnreadableError("is not between 0 and 100")
        return rate

    def _catalogued(self, subject: Risk) -> list[Risk]:
        note = self._text("ci") or ""
        if _BETA.search(note):
            self.row.flag("no entry", "the effect is a beta, not an odds ratio, and is left empty")
            return [subject]

        def read_bounds(cell: Cell) -> Bounds:
            return read_interval(re.split(r"(?<=\S) ?\(", tidy(cell))[0], self.mark)

        lower, upper = self._read("ci", read_bounds) or (None, None)
        estimate = self._number("or_or_beta")
        if not note and estimate is not None and estimate < 1:
            self.row.flag("unread", "without an interval, this may be a beta", f"{estimate:g}")
            return [subject]
        return [replace(subject, measure="OR", estimate=estimate, ci_lower=lower, ci_upper=upper)]

    def _cells(self, *targets: str) -> list[Cell]:
        return self.layout.cells_of(self.cells, targets)

    def _text(self, target: str) -> str | None:
        return self.layout.answer(self.cells, target)

    def _number(self, target: str, *, percent: bool = False) -> float | None:
        return self._read(target, partial(read_number, mark=self.mark, percent=percent))

    def _count(self, target: str) -> int | None:
        return self._read(target, partial(read_count, mark=self.mark))

    def _read[Read](self, target: str, read: Callable[[Cell], Read]) -> Read | None:
        for key in self.layout.columns.get(target, ()):
            text = tidy(self.cells.get(key, ""))
            if text and not is_no_answer(text):
                try:
                    return read(self.cells[key])
                except UnreadableError as error:
                    column = self.layout.headers[key][:40]
                    self.row.flag("unread", f"{column} {error}, so it is kept as text only", text)
                    return None
        return None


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
