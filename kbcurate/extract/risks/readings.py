"""Which numbers of a sentence could be estimates, and of what measure."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from kbcurate.extract.intervals import CONFIDENCE
from kbcurate.extract.risks.candidates import preceded_by
from kbcurate.extract.risks.estimates import PERCENT, Number, scan, uses_decimal_commas
from kbcurate.extract.risks.measures import CUMULATIVE, OTHER_STATISTIC, RATIOS
from kbcurate.extract.risks.paper import Paper
from kbcurate.vocab.mentions import Mention

_RISK_WORD = re.compile(r"[Rr]isk|robabilit|nciden|likel|[Oo]dds|develop|chance")
_CHANCE_BY_AGE = re.compile(
    r"(?<!high.)(?<!at.)\b[Rr]isks?\b(?! (?:factor|gene|allele|women|famil))|robabilit|nciden|"
    r"chance|likelihood|\bdevelop(?:ed)?\b|had been diagnosed|were affected"
)
_CONTINUES = re.compile(
    r"\b(?:[Rr]isks?|[Ii]ncidences?|[Ee]stimates?|[Cc]orresponding|figures?|CR)\b"
)
_JUST_NAMED = re.compile(
    rf"(?:[\s,:;=(\[)\]≈~∼<>≥≤–-]|{CONFIDENCE}|\^\w{{1,12}}|\(\w{{1,12}}\)|"
    r"[A-Za-z]?(?:OR|HR|RR|SIR)s?|of|was|were|is|are|being|estimates?d?|to be|values?|"
    r"approximately|about|only|and){0,14}+"
)
_LEADS_IN = re.compile(r"(?:\b(?:was|were|is|are|of|be|and|to|from|at|vs\.?|versus)|[,:;(])\s?$")
_PER_THOUSAND = re.compile(r"\bper (?:1\d|1,0|thousand|hundred)|‰")
_STATED = re.compile(r"(?:\b(?:was|were|is|are|of|be|and)|\d,) $")
_OTHER_QUANTITY_BEFORE = re.compile(
    r"(?:\b(?:[Nn]|[rRI]\^?2|D['′]|[A-Z]AF|SE|SD|df|FDR|[QqZz]|[Pp](?:[- ]?values?)?|χ\^?2|"
    r"[Tt]ables?|Fig\w{0,4}\.?|[Aa]ge[ds]?|version|[Ss]tages?|exon|codon|power|α|alpha)"
    r"(?: of| was| were)?[\s=<>≥≤:]{0,3}|[/±×]\s?)$"
)
_OTHER_QUANTITY_AFTER = re.compile(
    r"[A-Za-z]{2}|[pq]\d|\s?[/±×]|\s?:\s?1\b|[\s-](?:years?|months?|days?|[kM]b|mg|cM|cases|"
    r"controls|patients|women|men|SNPs|studies|carriers|families|power)\b"
)
_COUNT_BEFORE = re.compile(r"(?:\d/\d+|(?<!age )\b\d+(?: [a-z]+s)?(?<!years)) \($")
_COUNT_AFTER = re.compile(r" ?\((?:n ?= ?)?\d[\d,]{0,8}(?: ?/ ?| of | out of )\d| per year")
_CITATION_NUMBER = re.compile(r"[(\[]\d{1,3}[)\]]")
_LARGEST_RATIO = 1900  # Beyond this it is a year or a count.
_ROUNDING = 1.5  # "3-fold" may paraphrase a ratio within this factor of 3.


class Reading(NamedTuple):
    number: Number
    measure: str | None
    how: str  # How the measure is known.


@dataclass(frozen=True)
class SentenceReader:
    paper: Paper
    text: str
    named: list[Mention]  # The measures that the sentence names.
    carried: list[str]  # Those last named in its paragraph.

    def read(self) -> list[Reading]:
        numbers, _ = scan(self.text, uses_decimal_commas(self.text))
        readings = [reading for number in numbers if (reading := self._read(number))]
        exact = [reading.number.value for reading in readings if reading.how == "named"]
        return [reading for reading in readings if not _paraphrases(reading, exact)]

    def _read(self, number: Number) -> Reading | None:
        if number.value == 0 or preceded_by(_OTHER_QUANTITY_BEFORE, self.text, number.start):
            return None
        before = [measure for measure in self.named if measure.end <= number.start]
        if number.unit == "percent":
            how = self._how_cumulative(number, before)
            return Reading(number, CUMULATIVE, how) if how else None
        if (
            number.value > _LARGEST_RATIO
            or _CITATION_NUMBER.match(self.text, number.start - 1)
            or (not number.unit and _OTHER_QUANTITY_AFTER.match(self.text, number.end))
        ):
            return None
        if self._is_proportion_affected(number, before):
            return Reading(number.as_percentage(), CUMULATIVE, "cumulative")
        if before and _JUST_NAMED.fullmatch(self.text, before[-1].end, number.start):
            return Reading(number, before[-1].name, "named") if before[-1].name in RATIOS else None
        return self._read_distant(number, [measure.name for measure in before])

    def _is_proportion_affected(self, number: Number, before: list[Mention]) -> bool:
        """As in "the penetrance by age 70 was 0.57"."""
        names = [measure.name for measure in before]
        if not (names[-1:] == [CUMULATIVE] and number.value < 1 and number.may_be_proportion):
            return False
        other_scale = PERCENT.search(self.text) or _PER_THOUSAND.search(self.text)
        if other_scale or any(measure.name in RATIOS for measure in self.named):
            return False
        # In brackets it may be a ratio of two risks.
        bounded = number.lower is not None and self.text[number.start - 1] not in "(["
        stated = bounded or preceded_by(_STATED, self.text, number.start)
        just_named = _JUST_NAMED.fullmatch(self.text, before[-1].end, number.start)
        return stated and bool(just_named or self.paper.mentions("age", self.text))

    def _read_distant(self, number: Number, before: list[str]) -> Reading | None:
        """A ratio whose measure is named further off, if at all."""
        ratio = next((name for name in reversed(before) if name in RATIOS), None)
        of_risk = _RISK_WORD.search(self.text)
        if number.unit == "fold":
            measure = ratio or self.paper.usual_ratio or "RR"
            return Reading(number, measure, "fold") if of_risk else None
        if number.lower is None:
            led = number.decimal and preceded_by(_LEADS_IN, self.text, number.start)
            return Reading(number, ratio, "governed") if led and before[-1:] == [ratio] else None
        if before:
            return Reading(number, ratio, "earlier") if ratio else None
        nearby = (*(measure.name for measure in self.named), *self.carried)
        if ratio := next((name for name in nearby if name in RATIOS), None):
            return Reading(number, ratio, "nearby")
        return Reading(number, self.paper.usual_ratio, "usual") if of_risk else None

    def _how_cumulative(self, number: Number, before: list[Mention]) -> str | None:
        text = self.text
        if (
            number.value > 100
            or (before and before[-1].name == OTHER_STATISTIC)
            or preceded_by(_COUNT_BEFORE, text, number.start)
            or _COUNT_AFTER.match(text, number.end)
        ):
            return None
        if any(measure.name == CUMULATIVE for measure in self.named):
            return "cumulative"
        if self.paper.mentions("age", text) and _CHANCE_BY_AGE.search(text):
            return "by_age"
        if CUMULATIVE in self.carried and _CONTINUES.search(text):
            return "cumulative_nearby"
        return None


def _paraphrases(reading: Reading, exact: list[float]) -> bool:
    """In "a 3-fold risk (OR 2.8)" only the odds ratio is an estimate."""
    value = reading.number.value
    if reading.how != "fold" or reading.number.lower is not None:
        return False
    return any(value / _ROUNDING < other < value * _ROUNDING for other in exact)
