"""A paper's entries as the curator meets them: grouped by source, each with where it stands."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from kbcurate.api import KnowledgeBase
from kbcurate.article import Article
from kbcurate.curation.display import LIKELY, SURE
from kbcurate.curation.overview import StandingVerdict
from kbcurate.db.decisions import IMPORT
from kbcurate.db.entries import Entry
from kbcurate.findings import FieldValue, Risk
from kbcurate.web.forest import has_impossible_interval
from kbcurate.web.reading import Piece, cut, marked_spans

FORM, TEXT, TABLE, ELSEWHERE = range(4)
HEADINGS = {FORM: "About the study", TEXT: "From the text", ELSEWHERE: "Entered or imported"}


@dataclass(frozen=True)
class Card:
    entry: Entry
    verdicts: Sequence[StandingVerdict]
    approvals: int

    @property
    def own_verdict(self) -> str:
        return next((verdict.verdict for verdict in self.verdicts if verdict.is_own), "")

    @property
    def is_open(self) -> bool:
        return self.entry.status in ("pending", "conflict")

    @property
    def is_mine_to_decide(self) -> bool:
        return self.is_open and (not self.own_verdict or self._needs_mine_again)

    @property
    def _needs_mine_again(self) -> bool:
        """An author's approval of their own values counts only once another's follows it."""
        return self.entry.status == "pending" and any(v.is_own for v in self.verdicts[:-1])

    @property
    def signatures(self) -> list[StandingVerdict]:
        """While an entry is pending, a curator is to judge without knowing the others' verdicts."""
        is_blind = self.entry.status == "pending"
        return [v for v in self.verdicts if v.curator != IMPORT and (v.is_own or not is_blind)]

    @property
    def certainty(self) -> str:
        """The score in a word. It says nothing of values that were edited since."""
        score = self.entry.score
        if score is None or self.entry.revision > 1:
            return ""
        return "likely" if score >= SURE else "unsure" if score >= LIKELY else "doubtful"

    @property
    def waits_for(self) -> str:
        if self.entry.status == "conflict":
            return "Curators disagree. A third decides, or one changes their verdict."
        if self._needs_mine_again:
            return "The values’ author signed last, so accept them once more."
        if self.entry.status == "pending" and self.verdicts:
            whose = "your" if self.is_mine_to_decide else "another curator’s"
            return f"Waiting for {whose} verdict."
        return ""

    @property
    def warning(self) -> str:
        values = self.entry.values
        if isinstance(values, Risk) and has_impossible_interval(values):
            return "The interval is reversed or leaves out its estimate. Check the paper."
        return ""

    @property
    def quotes(self) -> list[list[Piece]]:
        """The evidence, but for sentences that the value itself repeats."""
        values = self.entry.values
        return [
            cut(evidence.text, {self.entry.id: marked_spans(self.entry, evidence)})
            for evidence in self.entry.evidence
            if not (isinstance(values, FieldValue) and evidence.text in values.value)
        ]


class Group(NamedTuple):
    review: str
    heading: str
    is_table: bool
    cards: list[Card]


def load_cards(kb: KnowledgeBase, entries: Sequence[Entry], curator: str) -> list[Card]:
    verdicts = kb.verdicts([entry.id for entry in entries], viewer=curator)
    approvals = {review.name: review.approvals for review in kb.reviews()}
    return [Card(entry, verdicts.get(entry.id, ()), approvals[entry.review]) for entry in entries]


def group_cards(cards: Sequence[Card], articles: Mapping[int, Article]) -> list[Group]:
    """In the order of the paper, so that a table's entries follow its rows."""
    in_order = sorted(cards, key=lambda card: (_source(card.entry), _place(card.entry)))
    groups = []
    for (review, source, document, table), of_source in groupby(
        in_order, lambda card: _source(card.entry)
    ):
        heading = HEADINGS.get(source) or articles[document].tables[table].caption
        groups.append(
            Group(review, heading or f"Table {table + 1}", source == TABLE, list(of_source))
        )
    return groups


def _source(entry: Entry) -> tuple[str, int, int, int]:
    if isinstance(entry.values, FieldValue):
        return entry.review, FORM, 0, 0
    if entry.document_id is None or not entry.evidence:
        return entry.review, ELSEWHERE, 0, 0
    if (table := entry.evidence[0].table) is None:
        return entry.review, TEXT, 0, 0
    return entry.review, TABLE, entry.document_id, table


def _place(entry: Entry) -> tuple[object, ...]:
    if isinstance(entry.values, FieldValue):
        return entry.values.field, -(entry.score or 0)
    if not entry.evidence:
        return ()
    first = entry.evidence[0]
    return first.sentence or 0, first.row or 0, first.column or 0, first.start or 0
