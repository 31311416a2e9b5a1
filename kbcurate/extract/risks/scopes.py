"""Which of a table's genes, variants and cancers reach which of its cells."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from kbcurate.article import Table
from kbcurate.extract.risks.candidates import SLOTS, SUBJECTS, Options, lists, offer
from kbcurate.extract.risks.cues import cues_in
from kbcurate.extract.risks.labels import GENE_HEADER, GENOTYPE, NAMED_SLOTS, without_marks
from kbcurate.extract.risks.layout import Row, is_value
from kbcurate.extract.risks.paper import Paper
from kbcurate.extract.risks.roles import role_of
from kbcurate.vocab.cancers import ANY
from kbcurate.vocab.mentions import Mention

_SITE_HEADER = re.compile(r"cancer|site|tumou?r|organ|malignan", re.IGNORECASE)
_TOTAL = re.compile(r"(?:[Aa]ll|[Aa]ny|[Tt]otal|[Oo]verall)\b")
_EXCEPT = re.compile(r"\b(?:non|except|exclu|other than|but)")
_PLAIN_WORDS = re.compile(r"[A-Z][a-z ,/-]{2,40}")
_OTHER_GENES = re.compile(rf"\bgenes?\b|^{_TOTAL.pattern}")
# A row can give the variant that was tested, and beside it one that it merely stands for.
_SECONDARY = re.compile(r"(?i:publish|reported|previous|prior|known|proxy|correlated|other)|\bLD\b")
_MOST_NAMES = 20  # A note that names more than this says nothing about any one cell.


class _Source(NamedTuple):
    """A text that names a slot, and the clue that its place gives."""

    text: str
    mentions: tuple[Mention, ...]
    clue: str

    @property
    def sure(self) -> bool:
        return any(mention.sure for mention in self.mentions)


class Scopes:
    """Follows the rows down a table, remembering what those above have named."""

    def __init__(self, paper: Paper, table: Table, rows: Sequence[Row]) -> None:
        self._paper, self._table = paper, table
        self._repeats = Counter(cell.text for cell in table.cells)
        self._lists_sites = cache(self._is_column_of_sites)
        self._shared_options = cache(self._find_options)
        self._own = {row: {slot: self._in_row(slot, row) for slot in NAMED_SLOTS} for row in rows}
        self.listed = {  # The slots that the rows are about.
            slot for own in self._own.values() for slot in own if any(s.sure for s in own[slot])
        }
        self._headings = {row for row in rows if row.heading}
        self._parents = {row for row, below in pairwise(rows) if row.heading and below.heading}
        self.heading = ""  # Of the current group of rows.
        self._indents: bool | None = False  # Whether that group's first row is indented.
        self._above: dict[str, tuple[Row, _Source]] = {}  # The last row to name each slot.
        self._reaching: dict[str, tuple[_Source, ...]] = {}

    def enter(self, row: Row) -> None:
        """Move on to the next row."""
        self._forget(row)
        for slot, own in self._own[row].items():
            if source := next((source for source in own if source.sure), None):
                self._above[slot] = row, source
        self._reaching = {
            slot: (*own, *self._inherited(slot, row)) for slot, own in self._own[row].items()
        }

    def options(self, slot: str, row: Row, column: int) -> Options:
        """For a cell of the row last entered."""
        headers, stub = tuple(row.headers[column]), row.header(0)
        shared = self._shared_options(slot, self._reaching[slot], headers, stub)
        return Options(set, {name: set(clues) for name, clues in shared.items()})

    def _forget(self, row: Row) -> None:
        if row.heading:
            self.heading, self._indents = row.heading, None
            kept = self._parents if self._starts_afresh(row) else self._headings
            self._above = {slot: seen for slot, seen in self._above.items() if seen[0] in kept}
        elif self._indents is None:
            self._indents = row.indented
        elif self._indents and not row.indented:
            self.heading, self._indents, self._above = "", False, {}
        elif not row.indented:
            self._above = {slot: seen for slot, seen in self._above.items() if not seen[0].indented}

    def _starts_afresh(self, row: Row) -> bool:
        """After a gene's rows, "Women" divides that gene further, but "Smoking" does not."""
        names = any(self._paper.mentions(slot, row.heading) for slot in SLOTS)
        return not (names or row.indented or role_of(row.heading))

    def _inherited(self, slot: str, row: Row) -> list[_Source]:
        if slot not in self._above or self._above[slot][0] is row:
            return []
        origin, source = self._above[slot]
        labels = row.labels.values()
        if slot == "variant" and self._above.get("gene", (origin,))[0].index > origin.index:
            return []
        if origin.heading:
            clue = "group" if origin.heading == self.heading else "outer_group"
        elif row.indented and not origin.indented:
            clue = "group"
        elif slot == "gene" and any(map(_OTHER_GENES.search, labels)):
            return []
        else:
            clue = "block" if all(map(self._recurs, labels)) else "above"
        return [source._replace(clue=clue)] if slot in SUBJECTS or clue != "above" else []

    def _recurs(self, label: str) -> bool:
        """Whether every block of rows has such a label, as with "Combined" or "AG"."""
        return self._repeats[label] > 1 or is_value(label) or bool(GENOTYPE.match(label))

    def _in_row(self, slot: str, row: Row) -> list[_Source]:
        sources: list[_Source] = []
        labels = row.labels or {row.columns.start: row.heading}
        for column in sorted(labels, key=lambda c: bool(_SECONDARY.search(row.header(c)))):
            text = labels[column]
            mentions = () if text.isdigit() else self._in_label(slot, text, row.header(column))
            if slot == "cancer" and not mentions and self._is_unknown_site(row, column):
                mentions = (Mention(without_marks(text).lower(), 0, len(text)),)
            if mentions:
                clue = "row_later" if any(source.sure for source in sources) else "row"
                sources.append(_Source(text, mentions, clue))
        return sources

    def _in_label(self, slot: str, text: str, header: str = "") -> tuple[Mention, ...]:
        """Under "Gene" any symbol is a gene, and in a label any site is a cancer."""
        mentions = self._paper.mentions(slot, text)
        if slot == "gene" and GENE_HEADER.search(header):
            return tuple(mention._replace(sure=True) for mention in mentions)
        if slot != "cancer" or not self._paper.is_about_cancer:
            return tuple(mentions)
        total = _TOTAL.match(text) and (not mentions or _EXCEPT.search(text))
        if total and _SITE_HEADER.search(header):
            return (Mention(ANY, 0, len(text)),)
        return tuple(m._replace(sure=m.sure or m.name != ANY) for m in mentions)

    def _is_unknown_site(self, row: Row, column: int) -> bool:
        """Plain words in a column of sites name a site too, and must not inherit the one above."""
        text = row.labels.get(column, "")
        if row.indented or self._recurs(text) or not _PLAIN_WORDS.fullmatch(without_marks(text)):
            return False
        narrows = any(self._paper.mentions(slot, text) for slot in SLOTS) or cues_in("near", text)
        return not narrows and self._lists_sites(column)

    def _is_column_of_sites(self, column: int) -> bool:
        texts = [texts[column] for texts in self._table.rows if texts[column]]
        sites = sum(bool(self._in_label("cancer", text)) for text in texts)
        headed = _SITE_HEADER.search(" ".join(self._table.header_path(column)))
        return sites > 2 and (bool(headed) or 2 * sites > len(texts))

    def _find_options(
        self, slot: str, in_row: tuple[_Source, ...], headers: tuple[str, ...], stub: str
    ) -> Options:
        options = Options(set)
        if slot in self.listed and not in_row:
            options[""].add("named_in_other_rows")
        sources = [*in_row, *(_Source(h, self._in_label(slot, h), "header") for h in headers)]
        outer = {"caption": (self._table.caption, stub), "footnote": (self._table.footnotes,)}
        prefix = ""
        for clue, texts in outer.items():
            # What lies further out is only a tie-break where something nearer names the slot.
            if any(source.sure and source.clue != "above" for source in sources):
                prefix = "also_"
            for text in texts:
                sources.append(
                    _Source(text, tuple(self._paper.mentions(slot, text)), prefix + clue)
                )
        for text, mentions, clue in sources:
            for listed in lists(text, mentions) if len(mentions) <= _MOST_NAMES else ():
                offer(options, slot, text, listed, clue)
        self._paper.offer_topics(options, slot, prefix)
        return options
