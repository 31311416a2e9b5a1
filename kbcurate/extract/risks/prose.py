"""Candidates from running text."""

import re
from collections.abc import Iterator, Sequence

from kbcurate.article import Part, Sentence
from kbcurate.extract.risks.candidates import Candidate, InSentence, preceded_by
from kbcurate.extract.risks.clauses import offer_context, offer_local, split_clauses
from kbcurate.extract.risks.cues import cues_in
from kbcurate.extract.risks.estimates import Number, find_p_value
from kbcurate.extract.risks.measures import OTHER_STATISTIC
from kbcurate.extract.risks.paper import Paper
from kbcurate.extract.risks.readings import Reading, SentenceReader

# A quick test that spares most sentences the grammar.
_PROMISING = re.compile(
    r"[OHRCI]R|CI|isk|atios?\b|fold|times|enetran|nciden|robab|dds|orrespond|stimate|ge \d|"
    r"[\d%] ?[(\[]\d"
)
# A table that was run into the text has no gaps between its numbers, so none can be trusted.
_FUSED_CELLS = re.compile(r"\d\)\d\.\d")
_LONGEST_SENTENCE = 3000

_REFERENCES = r"\d{1,3}(?: ?[,–-] ?\d{1,3}){0,5}"
_CITATION = re.compile(
    r"\[\d{1,3}[\],–-]|\bet al(?![a-z])|\b(?:19|20)\d\d[a-z]?[);]|\(refs?\b|"
    rf"[a-z)][.,]{_REFERENCES}(?: |$)|\( ?{_REFERENCES} ?\)[.,]|[a-z)] \d{{1,3}} [.,]|"
    rf"(?:[a-z]{{4}}|\)){_REFERENCES}\.$"
)
_BARE_INTERVAL = re.compile(r" ?[(\[][\d ,–-]{3,12}[)\]]?")
_TURNS_TO_OTHERS = re.compile(
    r", (?:which (?:is|was|are|were) )?(?:\w{1,12} )?(?:(?:similar|comparable|close) to|"
    r"(?:consistent|in line|in agreement|in keeping) with|(?:low|high)er than|as) "
    r"(?=.{0,80}?(?:report|publish|previous|earlier|et al|stud))"
)
_BACKGROUND = re.compile("background|introduction|context", re.IGNORECASE)
_FINDINGS = re.compile("result|finding|conclusion", re.IGNORECASE)
_OPENING_SENTENCES = 2
_CARRIERS_AS_SUBJECT = re.compile(
    r"(?:arriers|utations?|ariants?|tumou?rs|llele|enotype) (?:were|was|are|is) (?:\w{1,15} )?"
    r"(?:more|less|associated with (?!(?:\w{1,15} ){0,3}(?:risk|cancer)))"
)
_DISPLAY = re.compile(r"\b(?:Table|Fig)")
_INEXACT = re.compile(r"(?:[<>≥≤]|\b(?:than|least|over|up to|above|below|between|from))\s?$")
_COMPARED = re.compile(r"(?:compared (?:with|to)|versus|vs\.?) (?:an? |only )?$")
_SHARE_OR_CHANGE = re.compile(
    r"\s?(?:of\b|(?:[a-z]{1,12} )?(?:[di][en]crease|higher|lower|reduc|greater|more|less|excess))"
)
_AFFECTED_BY = re.compile(r" of [\w /-]{0,30}carriers (?:\w{3,5} )?develop[\w ]{0,40} by ")
_SUBJECT_CUES = {"near:intervention", "near:covariate"}
_P_VALUE_REACH = 40  # Characters past the end of its clause.


def find_in_prose(paper: Paper) -> Iterator[Candidate]:
    carried: list[str] = []
    paragraph = None
    for index, sentence in enumerate(paper.article.sentences):
        text = sentence.text
        if sentence.paragraph != paragraph and sentence.part != Part.ABSTRACT:
            carried, paragraph = [], sentence.paragraph
        if len(text) > _LONGEST_SENTENCE or not _PROMISING.search(text):
            continue
        named = paper.mentions("measure", text)
        readings = SentenceReader(paper, text, named, carried).read()
        if readings and not _FUSED_CELLS.search(text):
            yield from _candidates(paper, index, readings)
        carried = [measure.name for measure in named if measure.name != OTHER_STATISTIC] or carried


def _candidates(paper: Paper, index: int, readings: list[Reading]) -> Iterator[Candidate]:
    text = paper.article.sentences[index].text
    turn = _TURNS_TO_OTHERS.search(text, readings[0].number.end)
    own_end = turn.start() if turn else len(text)
    words = _without_intervals(text, readings)
    own = set(_sentence_cues(paper, index, words[:own_end]))
    others = {*_sentence_cues(paper, index, words), "compared"} if turn else own
    clauses = split_clauses(text, [reading.number for reading in readings])
    opening = clauses[0].wording(text)
    for (number, measure, how), clause in zip(readings, clauses, strict=True):
        wording = clause.wording(text)
        # In "surgery halved the risk of X (HR 0.5) and Y (HR 0.4)" the subject is said once.
        subject = wording if paper.is_genetic(wording) else f"{opening} {wording}"
        near = cues_in("near", wording) | (cues_in("near", subject) & _SUBJECT_CUES)
        shared = own if number.start < own_end else others
        candidate = Candidate(
            InSentence(index, number.start, number.stop),
            measure,
            number.value,
            number.lower,
            number.upper,
            {f"read:{how}", *shared, *near, *_number_cues(text, number)},
            wording,
            find_p_value(text[number.end : clause.end + _P_VALUE_REACH]),
        )
        offer_local(paper, index, clause, candidate)
        offer_context(paper, index, clause, candidate)
        yield candidate


def _without_intervals(text: str, readings: list[Reading]) -> str:
    """The interval of "24% (15-36)." would pass for a citation. Positions are kept."""
    for number, *_ in readings:
        if _BARE_INTERVAL.fullmatch(text, number.end, number.stop):
            text = text[: number.end].ljust(number.stop) + text[number.stop :]
    return text


def _sentence_cues(paper: Paper, index: int, text: str) -> Iterator[str]:
    """`text` is the sentence, or the start of it."""
    sentence, previous = paper.article.sentences[index], paper.article.sentences[index - 1]
    yield from ("text", f"part:{sentence.part}", *cues_in("sentence", text))
    if sentence.part == Part.ABSTRACT and _is_background(paper.article.sentences, index):
        yield "opening"
    if _CITATION.search(text):
        yield "cites"
    elif index and previous.paragraph == sentence.paragraph and _CITATION.search(previous.text):
        yield "follows_citation"
    if not paper.is_genetic(sentence.text):
        yield "sentence_not_genetic"
    if _CARRIERS_AS_SUBJECT.search(text):
        yield "carriers_as_subject"
    if _DISPLAY.search(sentence.text):
        yield "names_display"


def _is_background(sentences: Sequence[Sentence], index: int) -> bool:
    """By its heading, or else by opening an abstract that goes on for some time."""
    label = f"{sentences[index].section} {sentences[index].text[:12]}"
    if _FINDINGS.search(label):
        return False
    following = sentences[index + 1 : index + 1 + _OPENING_SENTENCES]
    goes_on = sum(sentence.part == Part.ABSTRACT for sentence in following) == _OPENING_SENTENCES
    return bool(_BACKGROUND.search(label)) or (index <= _OPENING_SENTENCES and goes_on)


def _number_cues(text: str, number: Number) -> Iterator[str]:
    if number.lower is None and preceded_by(_INEXACT, text, number.start):
        yield "inexact"
    if preceded_by(_COMPARED, text, number.start):
        yield "compared"
    if number.unit == "percent":
        if _SHARE_OR_CHANGE.match(text, number.end) and not _AFFECTED_BY.match(text, number.end):
            yield "share"
    elif number.lower is None and not number.decimal:
        yield "whole_number"
