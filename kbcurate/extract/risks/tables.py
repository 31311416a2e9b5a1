"""Candidates from tables: each estimate, with the names in its row, column and caption."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, cached_property, partial

from kbcurate.extract.risks.candidates import Candidate, InCell
from kbcurate.extract.risks.cells import CellReader, Reading
from kbcurate.extract.risks.cues import cues_in, without_comparisons
from kbcurate.extract.risks.estimates import PERCENT
from kbcurate.extract.risks.labels import (
    GENOTYPE,
    NAMED_SLOTS,
    age_of,
    carriers_of,
    group_labels,
    subgroup_part,
)
from kbcurate.extract.risks.layout import Row, is_value, read_rows
from kbcurate.extract.risks.measures import CUMULATIVE
from kbcurate.extract.risks.paper import Paper
from kbcurate.extract.risks.roles import RISK, role_of
from kbcurate.extract.risks.scopes import Scopes

_SOURCE_HEADER = re.compile(r"author|^ref(?:erence)?s?\b|\byear$|^stud(?:y|ies)$", re.IGNORECASE)
_CITED = re.compile(
    r"et al|\[\d{1,3}[\],]|^(?!Born|Before|After)[A-Z][\w-]{2,20},? \(?(?:19|20)\d\d\b"
)
_CARRIERS = re.compile(r"(?<!non.)(?<!non)carriers", re.IGNORECASE)
_NON_CARRIERS = re.compile(r"non.?carriers?|general population", re.IGNORECASE)
_GENE_HEADING = re.compile(r"(?:\w{1,12} )?genes?(?: mutated)?", re.IGNORECASE)
_OF_GETTING_ILL = re.compile(r"control|risk|suscept|stratif|subgroup|\bby\b", re.IGNORECASE)
_AGE_OR_PERCENT = re.compile(r"\d\d|%")
_STANDARD_ERROR = re.compile(r" ?(?:\([\d.·]{1,6}%?\)|± ?[\d.·]{1,6})")
_LONGEST_MARK = 2  # As in "12^a".


def find_in_tables(paper: Paper) -> Iterator[Candidate]:
    for index in range(len(paper.article.tables)):
        yield from _TableReader(paper, index).candidates()


def _of_carriers(row: Row, readings: list[Reading]) -> list[Reading]:
    """Beside the carriers' own estimates, those under "Non-carriers" are no gene's risks."""
    if len(readings) < 2 or not any(
        _CARRIERS.search(row.header(reading.column)) for reading in readings
    ):
        return readings
    return [r for r in readings if not any(map(_NON_CARRIERS.match, row.headers[r.column]))]


def _as_percentage(reading: Reading) -> Reading | None:
    """For a table of proportions. "Risk by age" may head ratios, and a 1 be their reference."""
    if reading.measure != CUMULATIVE:
        return reading
    if reading.how == "by_age" or reading.number.value == 1:
        return None
    return replace(reading, number=reading.number.as_percentage())


class _TableReader:
    def __init__(self, paper: Paper, index: int) -> None:
        self.paper, self.index, self.table = paper, index, paper.article.tables[index]
        self.subgroup_part = cache(partial(subgroup_part, paper))

    def candidates(self) -> Iterator[Candidate]:
        readings = self._readings()
        if not any(readings.values()):
            return
        proportions = self._has_proportions([r for found in readings.values() for r in found])
        scopes = Scopes(self.paper, self.table, list(readings))
        for row, found in readings.items():
            scopes.enter(row)
            for reading in _of_carriers(row, found):
                if printed := _as_percentage(reading) if proportions else reading:
                    yield self._candidate(row, printed, scopes)

    def _readings(self) -> dict[Row, list[Reading]]:
        reader = CellReader(self.table)
        statistic = ""
        readings = {}
        for row in read_rows(self.table):
            statistic = row.heading if role_of(row.heading) else statistic
            found = () if row.heading else reader.read(row, statistic)
            readings[row] = list(found)
        headed = {r.measure for found in readings.values() for r in found if r.how == "header"}
        return {
            row: [reading for reading in found if self._is_plausible(row, reading, headed)]
            for row, found in readings.items()
        }

    def _is_plausible(self, row: Row, reading: Reading, headed: set[str]) -> bool:
        """Under a caption that promises risks, a bare whole number is as likely a count."""
        number = reading.number
        if reading.how not in ("caption", "by_age", "footnote") or number.lower is not None:
            return True
        if reading.measure in headed:  # It has columns of its own, and this is not one.
            return False
        rest = self.table.rows[row.index][reading.column][number.end :]
        if len(rest) > _LONGEST_MARK and not (number.decimal and _STANDARD_ERROR.fullmatch(rest)):
            return False
        header = row.header(reading.column)
        named = any(self.paper.mentions(slot, header) for slot in NAMED_SLOTS)
        return bool(number.unit or number.decimal or named or _AGE_OR_PERCENT.search(header))

    def _has_proportions(self, readings: list[Reading]) -> bool:
        """Whether no cumulative risk exceeds 1, and nothing that governs one says "%"."""
        risks = [reading for reading in readings if reading.measure == CUMULATIVE]
        if not (risks and all(reading.number.may_be_proportion for reading in risks)):
            return False
        columns = {0, *(reading.column for reading in risks)}
        cells = (
            cell.text
            for row in self.table.grid
            for column, cell in enumerate(row)
            if cell and (column in columns or role_of(cell.text) in (CUMULATIVE, RISK))
        )
        return not any(map(PERCENT.search, (self.table.caption, self.table.footnotes, *cells)))

    def _candidate(self, row: Row, reading: Reading, scopes: Scopes) -> Candidate:
        number, column = reading.number, reading.column
        words = [scopes.heading, *(text for text in row.labels.values() if not is_value(text))]
        candidate = Candidate(
            InCell(self.index, row.index, column),
            reading.measure,
            number.value,
            number.lower,
            number.upper,
            {*self._cues(row, reading, words), *(f"lists:{slot}" for slot in scopes.listed)},
            " ".join((row.header(column), *words)),
            reading.p_value,
        )
        candidate.options.update((slot, scopes.options(slot, row, column)) for slot in NAMED_SLOTS)
        self._qualify(candidate, row, column, scopes.heading)
        return candidate

    def _qualify(self, candidate: Candidate, row: Row, column: int, heading: str) -> None:
        cumulative = candidate.measure == CUMULATIVE
        age = age_of(self.paper, self.table, row, column, heading) if cumulative else None
        parts = map(self.subgroup_part, group_labels(row, column, heading, aged=bool(age)))
        cancers = candidate.options["cancer"]
        subgroup = "; ".join(dict.fromkeys(p for p in parts if p and p.lower() not in cancers))
        for slot, name in (("age", age), ("subgroup", subgroup), ("carriers", carriers_of(row))):
            if name:
                candidate.options[slot][name].add("row")

    def _cues(self, row: Row, reading: Reading, words: list[str]) -> Iterator[str]:
        number, headers = reading.number, row.headers[reading.column]
        yield from ("table", f"read:{reading.how}")
        # Where indents are lost, "Smoking" may seem to stand under the heading "Gene".
        telling = (without_comparisons(text) for text in words if not _GENE_HEADING.fullmatch(text))
        yield from cues_in("near", "; ".join(telling))
        yield from cues_in("header", "; ".join(map(without_comparisons, headers)))
        yield from cues_in("caption", self.table.caption)
        if self._is_among_patients:
            yield "among_patients"
        if any(map(GENOTYPE.match, (*words, *headers))):
            yield "near:genetic"
        if number.lower is None and not number.decimal and reading.measure != CUMULATIVE:
            yield "whole_number"
        if any(self._cites(row, position) for position in row.labels if position < reading.column):
            yield "cites"

    @cached_property
    def _is_among_patients(self) -> bool:
        """Whether it relates a genotype to the features of patients, not to becoming one."""
        texts = (self.table.caption, *(cell.text for cell in self.table.cells))
        describes = "caption:features" in cues_in("caption", self.table.caption)
        return describes and not any(map(_OF_GETTING_ILL.search, texts))

    def _cites(self, row: Row, column: int) -> bool:
        """A citation after a variant is of its discovery, not of this estimate."""
        text = row.labels[column]
        names_source = column == 0 or _SOURCE_HEADER.search(row.header(column))
        return bool(names_source and _CITED.search(text)) and not self.paper.is_genetic(text)
