"""Candidates from tables: each estimate, with the names in its row, column and caption."""

import re
from collections.abc import Iterator
from functools import cache, partial

from kbcurate.extract.risks.candidates import Candidate, InCell
from kbcurate.extract.risks.cells import PERCENT, CellReader, Reading
from kbcurate.extract.risks.cues import cues_in, without_comparisons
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
from kbcurate.extract.risks.roles import role_of
from kbcurate.extract.risks.scopes import Scopes

_SOURCE_HEADER = re.compile(r"author|^ref(?:erence)?s?\b|\byear$|^stud(?:y|ies)$", re.IGNORECASE)
_CITED = re.compile(
    r"et al|\[\d{1,3}[\],]|^(?!Born|Before|After)[A-Z][\w-]{2,20},? \(?(?:19|20)\d\d\b"
)
_AGE_OR_PERCENT = re.compile(r"\d\d|%")
_LONGEST_MARK = 2  # As in "12^a".


def find_in_tables(paper: Paper) -> Iterator[Candidate]:
    for index in range(len(paper.article.tables)):
        yield from _TableReader(paper, index).candidates()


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
            for reading in found:
                if not (proportions and reading.measure == CUMULATIVE):
                    yield self._candidate(row, reading, scopes)

    def _readings(self) -> dict[Row, list[Reading]]:
        reader = CellReader(self.table)
        statistic = ""
        readings = {}
        for row in read_rows(self.table):
            statistic = row.heading if role_of(row.heading) else statistic
            found = () if row.heading else reader.read(row, statistic)
            readings[row] = [reading for reading in found if self._is_plausible(row, reading)]
        return readings

    def _is_plausible(self, row: Row, reading: Reading) -> bool:
        """Under a caption that promises risks, a bare whole number is as likely a count."""
        number = reading.number
        if reading.how not in ("caption", "footnote") or number.lower is not None:
            return True
        if len(self.table.rows[row.index][reading.column]) > number.end + _LONGEST_MARK:
            return False
        header = row.header(reading.column)
        named = any(self.paper.mentions(slot, header) for slot in NAMED_SLOTS)
        return bool(number.unit or number.decimal or named or _AGE_OR_PERCENT.search(header))

    def _has_proportions(self, readings: list[Reading]) -> bool:
        """Risks printed as proportions are left out, since 0.57 would be shown as 0.57%."""
        risks = [reading.number.value for reading in readings if reading.measure == CUMULATIVE]
        texts = (self.table.caption, *(cell.text for cell in self.table.cells))
        return 0 < max(risks, default=0) <= 1 and not any(map(PERCENT.search, texts))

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
        yield from cues_in("near", "; ".join(map(without_comparisons, words)))
        yield from cues_in("header", "; ".join(map(without_comparisons, headers)))
        yield from cues_in("caption", self.table.caption)
        if any(map(GENOTYPE.match, (*words, *headers))):
            yield "near:genetic"
        if number.lower is None and not number.decimal and reading.measure != CUMULATIVE:
            yield "whole_number"
        if any(self._cites(row, position) for position in row.labels if position < reading.column):
            yield "cites"

    def _cites(self, row: Row, column: int) -> bool:
        """A citation after a variant is of its discovery, not of this estimate."""
        text = row.labels[column]
        names_source = column == 0 or _SOURCE_HEADER.search(row.header(column))
        return bool(names_source and _CITED.search(text)) and not self.paper.is_genetic(text)
