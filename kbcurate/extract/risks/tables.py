"""Candidates from tables: each estimate, with the names in its row, column and caption."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache, partial
from typing import NamedTuple

from kbcurate.extract.risks.candidates import SLOTS, Candidate, InCell, Options, lists, offer
from kbcurate.extract.risks.cells import PERCENT, CellReader, Reading
from kbcurate.extract.risks.cues import cues_in, without_comparisons
from kbcurate.extract.risks.labels import (
    GENE_HEADER,
    NAMED_SLOTS,
    age_of,
    carriers_of,
    group_labels,
    subgroup_part,
    without_marks,
)
from kbcurate.extract.risks.layout import Row, is_value, read_rows
from kbcurate.extract.risks.measures import CUMULATIVE
from kbcurate.extract.risks.paper import Paper
from kbcurate.extract.risks.roles import role_of
from kbcurate.vocab.cancers import ANY
from kbcurate.vocab.mentions import Mention

_SOURCE_HEADER = re.compile(r"author|^ref(?:erence)?s?\b|\byear$|^stud(?:y|ies)$", re.IGNORECASE)
_CITED = re.compile(r"et al|\[\d{1,3}[\],]|\b(?:19|20)\d\d\b")
_GENOTYPE = re.compile(
    r"[ACGT]{1,2}(?:\s?[/+]\s?[ACGT]{1,2}){0,3}\b|[A-Z][a-z]{2}/[A-Z][a-z]{2}\b|Dominant|Recessive|Additive|Per.allele"
)
_EVERY_SITE = re.compile(r"(?:all|any|total|overall)\b", re.IGNORECASE)
_BUT = re.compile(r"\b(?:non|except|exclu|other than|but)", re.IGNORECASE)
_PLAIN_WORDS = re.compile(r"[A-Z][a-z ,/-]{2,40}")
_OTHER_GENES = re.compile(r"\bgenes?\b|^(?:Any|All|Total)\b")
_SITE_HEADER = re.compile(r"cancer|site|tumou?r|organ|malignan", re.IGNORECASE)
_MOST_NAMES = 20  # A note that names more than this says nothing about any one cell.


class _Source(NamedTuple):
    """A text that names a slot, and the clue that its place gives."""

    text: str
    mentions: tuple[Mention, ...]
    clue: str

    @property
    def sure(self) -> bool:
        return any(mention.sure for mention in self.mentions)


def find_in_tables(paper: Paper) -> Iterator[Candidate]:
    for index, table in enumerate(paper.article.tables):
        found = list(_Walk(paper, index).candidates())
        # Risks printed as proportions are left out, since 0.57 would be read as 0.57%.
        proportions = all(c.estimate <= 1 for c in found if c.measure == CUMULATIVE) and not any(
            map(PERCENT.search, (table.caption, *(cell.text for cell in table.cells)))
        )
        yield from (c for c in found if not (proportions and c.measure == CUMULATIVE))


class _Walk:
    """One pass down a table, remembering what the rows so far have named."""

    def __init__(self, paper: Paper, index: int) -> None:
        self.paper, self.index, self.table = paper, index, paper.article.tables[index]
        self.heading = ""  # Of the current group of rows.
        self.indents: bool | None = False  # Whether that group's first row is indented.
        self.above: dict[str, tuple[Row, _Source]] = {}  # The last row to name each slot.
        self.repeats = Counter(cell.text for cell in self.table.cells)
        self.subgroup_part = cache(partial(subgroup_part, paper))
        self.options = cache(self._options)
        self.lists_sites = cache(self._lists_sites)

    def candidates(self) -> Iterator[Candidate]:
        reader = CellReader(self.table)
        rows = list(read_rows(self.table))
        statistic = ""
        readings = []
        for row in rows:
            statistic = row.heading if role_of(row.heading) else statistic
            readings.append([] if row.heading else list(reader.read(row, statistic)))
        if not any(readings):
            return
        in_rows = [{slot: self._in_row(slot, row) for slot in NAMED_SLOTS} for row in rows]
        lists_genes = any(source.sure for named in in_rows for source in named["gene"])
        for row, found, named in zip(rows, readings, in_rows, strict=True):
            self._enter(row)
            sources = {slot: named[slot] + self._inherited(slot, row, named) for slot in named}
            for reading in filter(partial(self._is_plausible, row), found):
                candidate = self._candidate(row, reading, sources)
                candidate.cues.update(["lists_genes"] * lists_genes)
                yield candidate
            for slot, own in named.items():
                if source := next((source for source in own if source.sure), None):
                    self.above[slot] = row, source

    def _enter(self, row: Row) -> None:
        """Forget the names whose reach ends at this row."""
        if row.heading:
            self.heading, self.indents = row.heading, None
            self.above = {slot: seen for slot, seen in self.above.items() if seen[0].heading}
        elif self.indents is None:
            self.indents = row.indented
        elif self.indents and not row.indented:
            self.heading, self.indents, self.above = "", False, {}
        elif not row.indented:
            self.above = {slot: seen for slot, seen in self.above.items() if not seen[0].indented}

    def _in_row(self, slot: str, row: Row) -> list[_Source]:
        sources: list[_Source] = []
        for column, text in (row.labels or {row.columns.start: row.heading}).items():
            mentions = () if text.isdigit() else self._label_names(slot, text, row.header(column))
            if slot == "cancer" and not mentions and self._is_unknown_site(row, column):
                mentions = (Mention(without_marks(text).lower(), 0, len(text)),)
            if mentions:
                clue = "row_later" if any(source.sure for source in sources) else "row"
                sources.append(_Source(text, mentions, clue))
        return sources

    def _label_names(self, slot: str, text: str, header: str) -> tuple[Mention, ...]:
        """Under "Gene" any symbol is a gene, and in a label any site is a cancer."""
        mentions = self.paper.mentions(slot, text)
        if slot == "gene" and GENE_HEADER.search(header):
            return tuple(mention._replace(sure=True) for mention in mentions)
        if slot != "cancer" or not self.paper.is_about_cancer:
            return tuple(mentions)
        if (
            _EVERY_SITE.match(text)
            and _SITE_HEADER.search(header)
            and (not mentions or _BUT.search(text))
        ):
            return (Mention(ANY, 0, len(text)),)
        return tuple(m._replace(sure=m.sure or m.name != ANY) for m in mentions)

    def _is_unknown_site(self, row: Row, column: int) -> bool:
        """Plain words in a column of sites name a site too, and must not inherit the one above."""
        text = row.labels.get(column, "")
        if (
            row.indented
            or self.repeats[text] > 1
            or not _PLAIN_WORDS.fullmatch(without_marks(text))
        ):
            return False
        narrows = any(self.paper.mentions(slot, text) for slot in SLOTS) or cues_in("near", text)
        return not narrows and self.lists_sites(column)

    def _lists_sites(self, column: int) -> bool:
        texts = [texts[column] for texts in self.table.rows if texts[column]]
        sites = sum(bool(self._label_names("cancer", text, "")) for text in texts)
        headed = _SITE_HEADER.search(" ".join(self.table.header_path(column)))
        return sites > 2 and (bool(headed) or 2 * sites > len(texts))

    def _inherited(self, slot: str, row: Row, named: dict[str, list[_Source]]) -> list[_Source]:
        if slot not in self.above or any(source.sure for source in named[slot]):
            return []
        origin, source = self.above[slot]
        if slot == "variant" and self.above.get("gene", (origin,))[0].index > origin.index:
            return []
        if origin.heading:
            clue = "group" if origin.heading == self.heading else "outer_group"
        elif row.indented and not origin.indented:
            clue = "group"
        elif slot == "gene" and any(map(_OTHER_GENES.search, row.labels.values())):
            return []
        else:
            clue = "block" if self._continues_block(row) else "above"
        return [source._replace(clue=clue)]

    def _continues_block(self, row: Row) -> bool:
        """Its labels, such as "Combined" or "AG", are those that every block of rows has."""
        labels = row.labels.values()
        return all(
            self.repeats[text] > 1 or is_value(text) or _GENOTYPE.match(text) for text in labels
        )

    def _is_plausible(self, row: Row, reading: Reading) -> bool:
        """Under a caption that promises risks, a bare whole number is as likely a count."""
        number = reading.number
        if reading.how not in ("caption", "footnote") or number.lower is not None:
            return True
        if len(self.table.rows[row.index][reading.column]) > number.end + 2:
            return False
        header = row.header(reading.column)
        named = any(self.paper.mentions(slot, header) for slot in NAMED_SLOTS)
        return bool(number.unit or number.decimal or named or re.search(r"\d\d|%", header))

    def _candidate(
        self, row: Row, reading: Reading, sources: dict[str, list[_Source]]
    ) -> Candidate:
        number, column = reading.number, reading.column
        words = [text for text in row.labels.values() if not is_value(text)]
        candidate = Candidate(
            InCell(self.index, row.index, column),
            reading.measure,
            number.value,
            number.lower,
            number.upper,
            {"table", f"read:{reading.how}", *self._cues(row, column, words)},
            " ".join((row.header(column), self.heading, *words)),
            reading.p_value,
        )
        for slot in NAMED_SLOTS:
            shared = self.options(
                slot, tuple(sources[slot]), *map(tuple, (row.headers[column], row.headers[0]))
            )
            candidate.options[slot].update((name, set(clues)) for name, clues in shared.items())
        if number.lower is None and not number.decimal and reading.measure != CUMULATIVE:
            candidate.cues.add("whole_number")
        cumulative = reading.measure == CUMULATIVE
        age = age_of(self.paper, self.table, row, column, self.heading) if cumulative else None
        parts = map(self.subgroup_part, group_labels(row, column, self.heading, bool(age)))
        cancers = candidate.options["cancer"]
        subgroup = "; ".join(dict.fromkeys(p for p in parts if p and p.lower() not in cancers))
        for slot, name in (("age", age), ("subgroup", subgroup), ("carriers", carriers_of(row))):
            if name:
                candidate.options[slot][name].add("row")
        return candidate

    def _cues(self, row: Row, column: int, words: list[str]) -> Iterator[str]:
        yield from cues_in("near", " ".join((self.heading, *words)))
        yield from cues_in("header", "; ".join(map(without_comparisons, row.headers[column])))
        yield from cues_in("caption", self.table.caption)
        if any(map(_GENOTYPE.match, (*words, *row.headers[column]))):
            yield "near:genetic"
        for position, text in row.labels.items():
            leads = position == 0 or (
                position < column and _SOURCE_HEADER.search(row.header(position))
            )
            if leads and _CITED.search(text):
                yield "cites"

    def _options(
        self,
        slot: str,
        in_row: tuple[_Source, ...],
        headers: tuple[str, ...],
        stub: tuple[str, ...],
    ) -> Options:
        options = Options(set)
        sources = [
            *in_row,
            *(_Source(h, self._label_names(slot, h, ""), "header") for h in headers),
        ]
        # Each source further out is only a tie-break where a nearer one names the slot.
        prefix = ""
        for texts, clue in (
            ((self.table.caption, *stub), "caption"),
            ((self.table.footnotes,), "footnote"),
        ):
            if any(source.sure and source.clue != "above" for source in sources):
                prefix = "also_"
            sources += (
                _Source(t, tuple(self.paper.mentions(slot, t)), prefix + clue) for t in texts
            )
        for text, mentions, clue in sources:
            for listed in lists(text, mentions) if len(mentions) <= _MOST_NAMES else ():
                offer(options, slot, text, listed, clue)
        self.paper.offer_topics(options, slot, prefix)
        return options
