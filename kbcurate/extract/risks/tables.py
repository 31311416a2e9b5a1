"""Candidates from tables: each estimate, with the names in its row, column and caption."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from kbcurate.extract.risks.candidates import SUBJECTS, Candidate, InCell, lists, offer
from kbcurate.extract.risks.cells import CellReader, Reading
from kbcurate.extract.risks.cues import cues_in
from kbcurate.extract.risks.estimates import CUMULATIVE, find_measures
from kbcurate.extract.risks.layout import COUNT, Row, is_value, read_rows, role_of
from kbcurate.extract.risks.paper import Paper
from kbcurate.vocab.mentions import Mention

_NAMED = (*SUBJECTS, "sex", "race")
_GENE_HEADER = re.compile(r"gene(?!t|r)|locus|loci|symbol", re.IGNORECASE)
_SOURCE_HEADER = re.compile(r"^(?:first )?author|^ref(?:erence)?s?\b|\byear$|^stud(?:y|ies)$", re.I)
_CITED = re.compile(r"et al|\[\d{1,3}[\],]|\b(?:19|20)\d\d\b")
_AGE_LABEL = re.compile(
    r"(?i)(?:(?:by|to|at|up|age|aged|of|[<≤])\s?){0,4}(?:\d\d?\s?(?:[-–]|to)\s?)?(\d\d|100)"
    r"(?:[- ]?(?:years?|yrs?|y)\.?)?(?: of age)?(?:,? ?\(?%\)?)?(?: ?\(95% ?CI\))?\W?(?:\^\w)?"
)
_DURATION = re.compile(r"since|after|follow|\btime\b|\d[- ]y(?:ea)?r? (?:cumulative|risk)", re.I)
_CARRIERS_HEADER = re.compile(
    r"(?i)(?:no\.? of |number of |total )?(?:mutation )?carriers\W{0,3}(?:no?\W{0,2})?"
)
_DESCRIBES_VARIANT = re.compile(
    r"(?i)chr|position|allele|locus|region|band|function|location|^[A-Z]{1,2}A$|direction"
)
_GENOTYPE = re.compile(
    r"^[ACGT]{1,2}(?:\s?[/+]\s?[ACGT]{1,2}){0,3}\b|^[A-Z][a-z]{2}/[A-Z][a-z]{2}\b"
)
_LONGEST_SUBGROUP = 80


@dataclass
class _Walk:
    """One pass down a table, remembering what the rows so far have named."""

    paper: Paper
    index: int
    group: Row | None = None
    measure_group: str = ""
    above: dict[str, tuple[Row, str, list[Mention]]] = field(default_factory=dict)

    def candidates(self) -> Iterator[Candidate]:
        table = self.paper.article.tables[self.index]
        reader = CellReader(table)
        previous = None
        for row in read_rows(table):
            if previous and previous.indented and not row.indented and not row.group:
                self.group, self.above = None, {}
            if row.group:
                self.above = {slot: seen for slot, seen in self.above.items() if seen[0].group}
                self.group = row
                self.measure_group = row.group if role_of(row.group) else self.measure_group
                named = {
                    slot: [(row.group, self.paper.mentions(slot, row.group))] for slot in _NAMED
                }
            else:
                named = {slot: self._in_labels(slot, row) for slot in _NAMED}
                for reading in reader.read(row, self.measure_group):
                    yield self._candidate(row, reading, named)
            for slot, found in named.items():
                for text, mentions in reversed(found):
                    if any(mention.sure for mention in mentions):
                        self.above[slot] = row, text, mentions
            previous = row

    def _in_labels(self, slot: str, row: Row) -> list[tuple[str, list[Mention]]]:
        found = []
        for column, text in row.labels.items():
            if text.isdigit() or not (mentions := self.paper.mentions(slot, text)):
                continue
            if slot == "cancer" or (
                slot == "gene" and _GENE_HEADER.search(" ".join(row.headers[column]))
            ):
                mentions = [mention._replace(sure=True) for mention in mentions]
            found.append((text, mentions))
        return found

    def _candidate(
        self, row: Row, reading: Reading, named: dict[str, list[tuple[str, list[Mention]]]]
    ) -> Candidate:
        number, headers = reading.number, row.headers[reading.column]
        words = [text for text in row.labels.values() if not is_value(text)]
        candidate = Candidate(
            InCell(self.index, row.index, reading.column),
            reading.measure,
            number.value,
            number.lower,
            number.upper,
            self._cues(row, reading, words),
            " ".join((*headers, *words, self.group.group if self.group else "")),
            reading.p_value,
        )
        for slot in _NAMED:
            self._offer(candidate, slot, row, headers, named[slot])
        if reading.measure == CUMULATIVE and (age := self._age(row, reading.column)):
            candidate.options["age"][age].add("row")
        if subgroup := self._subgroup(row, reading):
            candidate.options["subgroup"][subgroup].add("row")
        if carriers := self._carriers(row):
            candidate.options["carriers"][carriers].add("row")
        return candidate

    def _cues(self, row: Row, reading: Reading, words: list[str]) -> set[str]:
        table = self.paper.article.tables[self.index]
        label = " ".join((self.group.group if self.group else "", *words))
        cues = {"table", f"read:{reading.how}"}
        cues |= cues_in("near", label) | cues_in("header", " ".join(row.headers[reading.column]))
        cues |= cues_in("caption", table.caption)
        if any(map(_GENOTYPE.match, words)):
            cues.add("near:genetic")
        if any(
            _CITED.search(text)
            and (not column or _SOURCE_HEADER.search(" ".join(row.headers[column])))
            for column, text in row.labels.items()
        ):
            cues.add("cites")
        return cues

    def _offer(
        self,
        candidate: Candidate,
        slot: str,
        row: Row,
        headers: list[str],
        in_row: list[tuple[str, list[Mention]]],
    ) -> None:
        table = self.paper.article.tables[self.index]
        options = candidate.options[slot]
        in_headers = [(header, self.paper.mentions(slot, header)) for header in headers]
        sources = [
            *((text, found, "row_later" if n else "row") for n, (text, found) in enumerate(in_row)),
            *(
                (
                    text,
                    [
                        m._replace(sure=m.sure or slot == "cancer" and m.name != "any")
                        for m in found
                    ],
                    "header",
                )
                for text, found in in_headers
            ),
        ]
        if slot in self.above and not any(m.sure for _, found in in_row for m in found):
            source, text, found = self.above[slot]
            nested = source is self.group or (row.indented and not source.indented)
            sources.append(
                (text, found, "group" if nested else "outer_group" if source.group else "above")
            )
        prefix = (
            "also_"
            if any(m.sure for _, found, clue in sources if clue != "above" for m in found)
            else ""
        )
        stub = " ".join(row.headers[0])
        for text, clue in (
            (table.caption, "caption"),
            (stub, "caption"),
            (table.footnotes, "footnote"),
        ):
            sources.append((text, self.paper.mentions(slot, text), prefix + clue))
        if self.paper.names(slot, table.caption):
            prefix = "also_"
        for text, found, clue in sources:
            for listed in lists(text, found):
                offer(options, slot, text, listed, clue)
        self.paper.offer_topics(options, slot, prefix)

    def _age(self, row: Row, column: int) -> str | None:
        caption = self.paper.article.tables[self.index].caption
        headers = row.headers[column]
        labels = [(text, " ".join(row.headers[c])) for c, text in row.labels.items() if c < column]
        places = [
            *((header, " ".join(headers)) for header in reversed(headers)),
            *(
                (text, above)
                for text, above in reversed(labels)
                if re.search(r"(?i)\bage|year", text + " " + above) and role_of(above) != COUNT
            ),
            (self.group.group if self.group else "", ""),
        ]
        for text, around in places:
            if _DURATION.search(around):
                return None
            if bare := _AGE_LABEL.fullmatch(text):
                return bare[1]
            if len(ages := self.paper.names("age", text)) == 1:
                return ages[0]
        for text in (caption, self.paper.article.tables[self.index].footnotes):
            if len(ages := self.paper.names("age", text)) == 1:
                return ages[0]
        return None

    def _subgroup(self, row: Row, reading: Reading) -> str:
        """What is left of the row's labels and the column's headers: "Combined", "Age 40–49"."""
        labels = [
            text
            for column, text in row.labels.items()
            if column < reading.column
            and not (is_value(text) and (column or reading.measure == CUMULATIVE or text.isdigit()))
            and not _DESCRIBES_VARIANT.search(" ".join(row.headers[column]))
            and not _GENE_HEADER.search(" ".join(row.headers[column]))
        ]
        texts = (self.group.group if self.group else "", *labels, *row.headers[reading.column])
        parts = [_unnamed_part(self.paper, text) for text in texts]
        return "; ".join(
            dict.fromkeys(part for part in parts if 0 < len(part) <= _LONGEST_SUBGROUP)
        )

    @staticmethod
    def _carriers(row: Row) -> str | None:
        counts = [
            text.replace(",", "")
            for column, text in row.labels.items()
            if _CARRIERS_HEADER.fullmatch(" ".join(row.headers[column]))
        ]
        return counts[0] if len(counts) == 1 and counts[0].isdecimal() else None


def _unnamed_part(paper: Paper, text: str) -> str:
    """A label without its footnote marks, or nothing if another part of the risk says as much."""
    text = re.sub(r"\^\S{1,4}|[*†‡§¶]|\s?\((?:[Nn] ?=|9\d ?%)[^()]{0,30}\)", "", text).strip()
    named = [m for slot in _NAMED for m in paper.mentions(slot, text) if m.sure or slot == "cancer"]
    rest = text
    for mention in (*named, *find_measures(text)):
        rest = rest[: mention.start] + " " * (mention.end - mention.start) + rest[mention.end :]
    rest = re.sub(
        r"(?i)\b(?:carriers?|mutations?|variants?|pathogenic|estimated?|and|or|of|by|to|age|years?|CI)\b",
        "",
        rest,
    )
    return text if re.search(r"[^\W\d]{2}|\d[-–]\d|[<>≤≥]", rest) else ""


def find_in_tables(paper: Paper) -> Iterator[Candidate]:
    for index in range(len(paper.article.tables)):
        yield from _Walk(paper, index).candidates()
