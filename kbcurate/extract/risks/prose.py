"""Candidates from running text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from kbcurate.article import Part
from kbcurate.extract.risks.candidates import Candidate, InSentence
from kbcurate.extract.risks.clauses import Clause, offer_context, offer_local, split_clauses
from kbcurate.extract.risks.cues import cues_in
from kbcurate.extract.risks.estimates import (
    CONFIDENCE,
    CUMULATIVE,
    OTHER_STATISTIC,
    Number,
    find_p_value,
    scan,
    uses_decimal_commas,
)
from kbcurate.extract.risks.paper import Paper
from kbcurate.vocab.mentions import Mention

_PROMISING = re.compile(
    r"OR|HR|RR|CI|IR|[Rr]isk|atio|fold|times|enetran|nciden|robab|[Oo]dds|\d ?[(\[]\d"
)
_RISK_WORD = re.compile(r"risk|probabilit|inciden|likel|odds|develop|chance", re.IGNORECASE)
_CHANCE_BY_AGE = re.compile(
    r"(?<!high.)(?<!at.)\brisks?\b(?! (?:factor|gene|allele|women|famil))|probabilit|inciden|chance|"
    r"likelihood|\bdevelop(?:ed)?\b|had been diagnosed|were affected",
    re.IGNORECASE,
)
_JUST_NAMED = re.compile(
    rf"(?:[\s,:;=(\[)\]≈~∼<>≥≤–-]|{CONFIDENCE}|\^\w{{1,12}}|\(\w{{1,12}}\)|[A-Za-z]?(?:OR|HR|RR|SIR)s?|"
    r"of|was|were|is|are|being|estimates?d?|to be|values?|approximately|about|only|and){0,14}"
)
_LEADS_IN = re.compile(r"(?:\b(?:was|were|is|are|of|be|and|to|from|at|vs\.?|versus)|[,:;(])\s?$")
_OTHER_QUANTITY_BEFORE = re.compile(
    r"(?:\b(?:[Nn]|[rRI]\^?2|D['′]|[A-Z]AF|SE|SD|df|FDR|[QqZz]|[Pp](?:[- ]?values?)?|χ\^?2|"
    r"[Tt]ables?|Fig\w{0,4}\.?|[Aa]ge[ds]?|version|[Ss]tages?|exon|codon|power|α|alpha)"
    r"(?: of| was| were)?[\s=<>≥≤:]{0,3}|[/±×]\s?)$"
)
_OTHER_QUANTITY_AFTER = re.compile(
    r"[A-Za-z]{2}|[pq]\d|\s?[/±×]|\s?:\s?1\b|[\s-](?:years?|months?|days?|[kM]b|mg|cM|cases|controls|"
    r"patients|women|men|SNPs|studies|carriers|families|power)\b"
)
_NOT_A_RISK_AFTER = re.compile(
    r"\s?(?:of\b|(?:[a-z]{1,12} )?(?:increase|decrease|higher|lower|reduc|greater|more|less|excess))"
)
_CONTINUES = re.compile(r"\b(?:risks?|incidences?|estimates?|corresponding|figures?)\b", re.I)
_COUNT_AFTER = re.compile(r" ?\((?:n ?= ?)?\d[\d,]{0,8}(?: ?/ ?| of | out of )\d| per year")
_COUNT_BEFORE = re.compile(r"(?:\d/\d+|(?<!age )\b\d+(?: [a-z]+s)?(?<!years)) \($")
_CITATION = re.compile(
    r"\[\d{1,3}[\],–-]|\bet al(?![a-z])|\b(?:19|20)\d\d[a-z]?[);]|\(refs?\b|[a-z)][.,]\d{1,3}(?:[,–-]\d{1,3}){0,5}(?: |$)|\( ?\d{1,3}(?: ?[,–-] ?\d{1,3}){0,5} ?\)[.,]|[a-z)] \d{1,3} [.,]|(?:[a-z]{4}|\))\d{1,3}(?:[,–-]\d{1,3}){0,5}\.$"
)
_INEXACT = re.compile(
    r"(?:[<>≥≤~∼≈]|\b(?:than|least|over|up to|above|below|about|approximately|nearly|almost|around|between|from))\s?$"
)
_COMPARED = re.compile(r"(?:compared (?:with|to)|versus|vs\.?) (?:an? |only )?$")
_DISPLAY = re.compile(r"\b(?:Table|Fig)")
_FUSED_CELLS = re.compile(
    r"\d\)\d\.\d"
)  # Of a table run into the text, whose numbers cannot be trusted.
_LARGEST_RATIO = 1900  # Beyond this it is a year or a count.
_LONGEST_SENTENCE = 3000  # Anything longer is a table that was run into the text.


@dataclass(frozen=True, slots=True)
class _Reading:
    number: Number
    measure: str | None
    how: str  # How the measure is known.


def find_in_prose(paper: Paper) -> Iterator[Candidate]:
    carried: list[Mention] = []  # The measures last named in this paragraph.
    paragraph = None
    for index, sentence in enumerate(paper.article.sentences):
        text = sentence.text
        if sentence.paragraph != paragraph and sentence.part != Part.ABSTRACT:
            carried, paragraph = [], sentence.paragraph
        if (
            len(text) > _LONGEST_SENTENCE
            or not _PROMISING.search(text)
            or _FUSED_CELLS.search(text)
        ):
            continue
        named = paper.mentions("measure", text)
        numbers, _ = scan(text, uses_decimal_commas(text))
        readings = [r for number in numbers if (r := _read(paper, text, number, named, carried))]
        if readings:
            yield from _candidates(paper, index, _without_paraphrases(readings))
        carried = [m for m in named if m.name != OTHER_STATISTIC] or carried


def _read(
    paper: Paper, text: str, number: Number, named: list[Mention], carried: list[Mention]
) -> _Reading | None:
    if number.value == 0 or _OTHER_QUANTITY_BEFORE.search(
        text, max(number.start - 20, 0), number.start
    ):
        return None
    if number.unit == "percent":
        return _read_percentage(paper, text, number, named, carried)
    if not number.unit and _OTHER_QUANTITY_AFTER.match(text, number.end):
        return None
    before = [measure for measure in named if measure.end <= number.start]
    ratios = [m.name for m in before if m.name not in (CUMULATIVE, OTHER_STATISTIC)]
    if number.value > _LARGEST_RATIO:
        return None
    if before and _JUST_NAMED.fullmatch(text, before[-1].end, number.start):
        is_ratio = before[-1].name not in (CUMULATIVE, OTHER_STATISTIC)
        return _Reading(number, before[-1].name, "named") if is_ratio else None
    if number.unit == "fold":
        measure = ratios[-1] if ratios else paper.usual_ratio or "RR"
        return _Reading(number, measure, "fold") if _RISK_WORD.search(text) else None
    if number.lower is None:
        governed = ratios and before[-1].name == ratios[-1] and number.decimal
        led = _LEADS_IN.search(text, max(number.start - 10, 0), number.start)
        return _Reading(number, ratios[-1], "governed") if governed and led else None
    if ratios:
        return _Reading(number, ratios[-1], "earlier")
    if before:
        return None
    nearby = (m.name for m in (*named, *carried) if m.name not in (CUMULATIVE, OTHER_STATISTIC))
    if measure := next(nearby, ""):
        return _Reading(number, measure, "nearby")
    return _Reading(number, paper.usual_ratio, "usual") if _RISK_WORD.search(text) else None


def _read_percentage(
    paper: Paper, text: str, number: Number, named: list[Mention], carried: list[Mention]
) -> _Reading | None:
    if number.value > 100 or _COUNT_BEFORE.search(text, max(number.start - 25, 0), number.start):
        return None
    before = [measure.name for measure in named if measure.end <= number.start]
    if before[-1:] == [OTHER_STATISTIC] or _COUNT_AFTER.match(text, number.end):
        return None
    if any(measure.name == CUMULATIVE for measure in named):
        how = "cumulative"
    elif paper.mentions("age", text) and _CHANCE_BY_AGE.search(text):
        how = "by_age"
    elif any(measure.name == CUMULATIVE for measure in carried) and _CONTINUES.search(text):
        how = "cumulative_nearby"
    else:
        return None
    return _Reading(number, CUMULATIVE, how)


def _without_paraphrases(readings: list[_Reading]) -> list[_Reading]:
    """In "a 3-fold risk (OR 2.8)" only the odds ratio is an estimate."""
    exact = [reading.number.value for reading in readings if reading.how == "named"]
    return [
        reading
        for reading in readings
        if reading.how != "fold"
        or reading.number.lower is not None
        or not any(0.65 < value / reading.number.value < 1.5 for value in exact)
    ]


def _candidates(paper: Paper, index: int, readings: list[_Reading]) -> Iterator[Candidate]:
    text = paper.article.sentences[index].text
    shared = _sentence_cues(paper, index)
    clauses = split_clauses(text, [reading.number for reading in readings])
    for reading, clause in zip(readings, clauses, strict=True):
        number = reading.number
        wording = clause.wording(text)
        candidate = Candidate(
            InSentence(index, number.start, number.stop),
            reading.measure,
            number.value,
            number.lower,
            number.upper,
            {f"read:{reading.how}", *shared, *_clause_cues(text, number, clause)},
            wording,
            find_p_value(text[number.end : clause.end + 40]),
        )
        offer_local(paper, index, clause, candidate)
        offer_context(paper, index, candidate, clause)
        yield candidate


def _sentence_cues(paper: Paper, index: int) -> set[str]:
    sentences = paper.article.sentences
    sentence = sentences[index]
    cues = {"text", f"part:{sentence.part}", *cues_in("sentence", sentence.text)}
    if sentence.part == Part.ABSTRACT and (
        index <= 2 or re.search("background|introduction|context", sentence.section, re.I)
    ):
        cues.add("opening")
    if _CITATION.search(sentence.text):
        cues.add("cites")
    elif (
        index
        and sentences[index - 1].paragraph == sentence.paragraph
        and _CITATION.search(sentences[index - 1].text)
    ):
        cues.add("follows_citation")
    if not paper.is_genetic(sentence.text):
        cues.add("sentence_not_genetic")
    if _DISPLAY.search(sentence.text):
        cues.add("names_display")
    return cues


def _clause_cues(text: str, number: Number, clause: Clause) -> set[str]:
    cues = set(cues_in("near", clause.wording(text)))
    if _INEXACT.search(text, max(number.start - 15, 0), number.start):
        cues.add("inexact")
    if not number.decimal and number.unit != "percent" and number.lower is None:
        cues.add("whole_number")
    if _COMPARED.search(text, max(number.start - 20, 0), number.start):
        cues.add("compared")
    if number.unit == "percent" and _NOT_A_RISK_AFTER.match(text, number.end):
        cues.add("share")
    return cues
