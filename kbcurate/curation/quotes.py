"""Finding an outside tool's quotations and numbers in the stored paper."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate, islice
from typing import NamedTuple

from kbcurate.article import Article
from kbcurate.curation.display import number, result_numbers
from kbcurate.db.entries import as_dict
from kbcurate.errors import InputError
from kbcurate.findings import Evidence, Risk, Values
from kbcurate.numerals import find_numerals

MOST_PLACES = 200  # That are tried for a quotation so short that it occurs everywhere.
_CONFIDENCE_LEVEL = re.compile(r"(?<![\d.])9[059] ?% ?(?:CI|confidence)", re.IGNORECASE)
_UNLIKE_IN_COPIES = re.compile(r"[^\w.]|_|\.(?!\d)")


class Place(NamedTuple):
    evidence: tuple[Evidence, ...]
    numbers: set[float]  # Those of the whole sentences, or of the whole row.


def squeezed(text: str) -> str:
    """Letters, digits and decimal points: copies differ in spacing, dashes and quotation marks."""
    folded = unicodedata.normalize("NFKD", text.replace("·", ".")).casefold()
    return _UNLIKE_IN_COPIES.sub("", folded)


def numbers_in(*texts: str) -> set[float]:
    """Without the 95 of "95% CI", which would bear out any sensitivity of 95."""
    return {n.value for text in texts for n in find_numerals(_CONFIDENCE_LEVEL.sub(" ", text))}


class Quotable:
    """An article prepared for looking up many quotations."""

    def __init__(self, article: Article) -> None:
        self.article = article
        sentences = [squeezed(sentence.text) for sentence in article.sentences]
        self._prose = "".join(sentences)
        self._ends = list(accumulate(map(len, sentences)))

    def evidence_for(self, values: Values, quotes: Sequence[str]) -> tuple[Evidence, ...]:
        """The paper's own text for the quotations, which must hold the result's numbers."""
        wanted = result_numbers(values)
        evidence: list[Evidence] = []
        quoted: set[float] = set()
        for quote in quotes:
            places = list(islice(self._places(squeezed(quote), wanted), MOST_PLACES))
            if not places:
                raise InputError(f"The quotation {quote[:80]!r} is not in the stored paper.")
            best = max(places, key=lambda place: len(place.numbers.intersection(wanted)))
            evidence += best.evidence
            quoted |= best.numbers
        is_ratio = isinstance(values, Risk) and values.measure != "CR"
        for value in wanted:
            # Papers print a percentage as a proportion too.
            if value not in quoted and (is_ratio or round(value / 100, 12) not in quoted):
                raise InputError(f"{number(value)} is not in the sentence or row that was quoted.")
        for name, given in as_dict(values).items():
            if name != "code" and (missing := _numbers_of(given) - {*wanted} - self._numbers):
                raise InputError(f"{number(min(missing))} ({name}) is not in the stored paper.")
        return tuple(dict.fromkeys(evidence))

    def _places(self, quote: str, wanted: Sequence[float]) -> Iterator[Place]:
        if quote:
            yield from self._in_tables(quote, wanted)
            yield from self._in_prose(quote)

    def _in_prose(self, quote: str) -> Iterator[Place]:
        for match in re.finditer(re.escape(quote), self._prose):
            first, last = (bisect_right(self._ends, at) for at in (match.start(), match.end() - 1))
            evidence = [Evidence.of_sentence(self.article, n) for n in range(first, last + 1)]
            yield Place(tuple(evidence), numbers_in(*(item.text for item in evidence)))

    def _in_tables(self, quote: str, wanted: Sequence[float]) -> Iterator[Place]:
        for table, row, texts, joined in self._rows:
            columns = [n for n, text in enumerate(texts) if text]
            if quote not in joined:
                # It may be a cell as kbcurate itself quotes it, after its caption and headers.
                columns = [n for n in columns if quote.endswith(squeezed(texts[n]))]
                columns = [n for n in columns if quote == squeezed(self._cell(table, row, n).text)]
            if columns:
                column = max(columns, key=lambda n: _fit(texts[n], quote, wanted))
                yield Place((self._cell(table, row, column),), numbers_in(*texts))
        for table in range(len(self.article.tables)):
            for text in self._notes(table):
                if quote in squeezed(text):
                    yield Place((Evidence(text),), numbers_in(text))

    def _cell(self, table: int, row: int, column: int) -> Evidence:
        return Evidence.of_cell(self.article, table, row, column)

    def _notes(self, table: int) -> tuple[str, str]:
        return self.article.tables[table].caption, self.article.tables[table].footnotes

    @cached_property
    def _rows(self) -> list[tuple[int, int, list[str], str]]:
        return [
            (position, row, texts, squeezed(" ".join(texts)))
            for position, table in enumerate(self.article.tables)
            for row, texts in enumerate(table.rows)
        ]

    @cached_property
    def _numbers(self) -> set[float]:
        return numbers_in(
            *(sentence.text for sentence in self.article.sentences),
            *(cell.text for table in self.article.tables for cell in table.cells),
            *(text for table in range(len(self.article.tables)) for text in self._notes(table)),
        )


def _numbers_of(value: object) -> set[float]:
    return {value} if isinstance(value, int | float) else numbers_in(str(value or ""))


def _fit(cell: str, quote: str, wanted: Sequence[float]) -> tuple[bool, int, bool]:
    """How well a cell of the quoted row serves as the evidence: above all, it has the estimate."""
    numbers = numbers_in(cell)
    return bool(numbers & {*wanted[:1]}), len(numbers & {*wanted}), quote in squeezed(cell)
