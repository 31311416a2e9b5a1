"""Which words of a sentence go with which of its estimates."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from kbcurate.article import Part
from kbcurate.extract.risks.candidates import (
    SLOTS,
    SUBJECTS,
    Candidate,
    distinct,
    lists,
    offer,
    pooled,
    preceded_by,
)
from kbcurate.extract.risks.cues import cues_in, without_comparisons
from kbcurate.extract.risks.estimates import P_VALUE, PREPOSITION, Number
from kbcurate.extract.risks.measures import CUMULATIVE
from kbcurate.extract.risks.paper import Paper
from kbcurate.extract.risks.qualifiers import DURATION
from kbcurate.vocab.mentions import Mention

_COORDINATED = re.compile(
    rf"(?:[\s,;:=()\[\]]|{P_VALUE}|and|or|vs\.?|versus|"
    r"[A-Za-z]?(?:OR|HR|RR|SIR)s?|odds ratio){1,24}+"
)
_BREAK = re.compile(
    rf"{P_VALUE}|, respectively|(?P<open>[(\[])|(?P<close>[)\]])|"
    r"(?P<stop>[;,](?! ?(?:[Pp]\b|\d\d ?% ?C))|"
    r"\b(?:and|but|whereas|while|or|than|compared|versus|vs)\b)"
)
_P_VALUE = re.compile(P_VALUE)
_OF_A_PERCENTAGE = re.compile(r"\d% for $")  # A range, say, that is not itself an estimate.
_TOUCHING = 22  # Characters between a name and its estimate, as in "ATM (odds ratio [OR], 2".
_WORDING = 90
_SENTENCES_BACK = 6


@dataclass(frozen=True, slots=True)
class Clause:
    """A run of coordinated estimates, the head that leads to it and the tail that completes it."""

    start: int
    run_start: int
    run_end: int
    end: int
    limit: int  # Where the next run starts.
    position: int  # Of one estimate in the run.
    length: int
    overall: tuple[int, int]  # Its position among all of the sentence's estimates, and their count.

    def wording(self, text: str) -> str:
        head = without_comparisons(text[self.start : self.run_start])
        tail = without_comparisons(text[self.run_end : self.end])
        return f"{head[-_WORDING:]}; {tail[:_WORDING]}"


def split_clauses(text: str, numbers: Sequence[Number]) -> list[Clause]:
    """The clause of each number."""
    runs = [[numbers[0]]]
    for previous, number in pairwise(numbers):
        alike = (previous.unit == "percent") == (number.unit == "percent")
        if alike and _COORDINATED.fullmatch(text, previous.stop, number.start):
            runs[-1].append(number)
        else:
            runs.append([number])
    limits = [*(run[0].start for run in runs[1:]), len(text)]
    clauses: list[Clause] = []
    start = 0
    for run, limit in zip(runs, limits, strict=True):
        end = _first_break(text, run[-1].end, run[-1].stop, limit)
        for position in range(len(run)):
            overall = len(clauses), len(numbers)
            span = start, run[0].start, run[-1].stop, limit if end is None else end
            clauses.append(Clause(*span, limit, position, len(run), overall))
        start = run[-1].stop if end is None else end
    return clauses


def _first_break(text: str, start: int, interval_end: int, limit: int) -> int | None:
    """The first comma or conjunction that is least deep in brackets."""
    depth = 0
    breaks = []
    for match in _BREAK.finditer(text, start, limit):
        depth += (match.lastgroup == "open") - (match.lastgroup == "close")
        if match.lastgroup == "stop" and match.start() >= interval_end and depth <= 0:
            breaks.append((depth, match.start()))
    if limit == len(text):
        breaks.append((depth, limit))
    return min(breaks)[1] if breaks else None


def offer_local(paper: Paper, index: int, clause: Clause, candidate: Candidate) -> None:
    """Offer the names in the estimate's own sentence."""
    text = paper.article.sentences[index].text
    over_years = DURATION.search(text, clause.start, clause.run_start)
    for slot in SLOTS:
        if slot == "age" and (candidate.measure != CUMULATIVE or over_years):
            continue
        if not (mentions := paper.mentions(slot, text)):
            continue
        options = candidate.options[slot]
        listings = lists(text, mentions)
        for listed, clues in _placed(text, listings, clause):
            # In "30%, lower than in MLH1 carriers (53%)" the comparator has a risk of its own.
            if candidate.measure == CUMULATIVE and clause.start and "head_touching" in clues:
                clues.append("head_of_second_risk")
            offer(options, slot, text, listed, *clues)
        if name := _respective(text, listings, clause):
            options[name].add("respectively" if "respectively" in text else "in_order")
            for pool in (given for given in options.values() if "pool" in given):
                pool.add("pool_of_respective")


def _placed(
    text: str, listings: list[list[Mention]], clause: Clause
) -> Iterator[tuple[list[Mention], list[str]]]:
    before = [listed for listed in listings if listed[0].start < clause.run_start][::-1]
    after = listings[len(before) :]
    for side, place in ((before, _place_before), (after, _place_after)):
        hidden = False
        for listed in side:
            where, *details = place(text, listed, clause)
            yield listed, [f"far_{where}"] if hidden else [where, *details]
            hidden = hidden or (any(mention.sure for mention in listed) and where != "aside")


def _place_before(text: str, listed: list[Mention], clause: Clause) -> list[str]:
    if listed[0].start < clause.start or preceded_by(_OF_A_PERCENTAGE, text, listed[0].start):
        return ["earlier"]
    gap = text[listed[-1].end : clause.run_start]
    if gap.count(")") > gap.count("(") + gap.startswith(")") * (len(listed) == 1):
        return ["aside"]
    if len(_P_VALUE.sub("", gap)) <= _TOUCHING:
        return ["head", "head_touching"]
    return ["head", "head_opening"] if clause.start == 0 else ["head"]


def _place_after(text: str, listed: list[Mention], clause: Clause) -> list[str]:
    if listed[0].start >= clause.end:
        return ["later"]
    gap = text[clause.run_end : listed[0].start]
    clues = ["tail"]
    if PREPOSITION.search(gap):
        clues.append("tail_introduced")
    if len(gap) <= _TOUCHING:
        clues.append("tail_touching")
    return clues


def _respective(text: str, listings: list[list[Mention]], clause: Clause) -> str | None:
    """The name in the same position as the estimate, in the nearest list that is as long."""
    mentions = [mention for listed in listings for mention in listed if mention.sure]
    nearest = sorted(listings, key=lambda listed: abs(listed[0].start - clause.run_start))
    series = [
        *([mention.name for mention in listed] for listed in nearest),
        *map(distinct, nearest),
    ]
    if "respectively" in text[clause.run_end : clause.limit]:
        series.append(distinct(m for m in mentions if clause.start <= m.start < clause.run_start))
        series.append(distinct(m for m in mentions if clause.run_end <= m.start < clause.limit))
    alignments = [(clause.position, clause.length)]
    if "respectively" in text and clause.length == 1:
        alignments, series = [clause.overall], series[: len(nearest)]
    for position, length in alignments:
        for names in series:
            if len(names) == length and len(set(names)) > 1:
                return names[position]
    return None


def offer_context(paper: Paper, index: int, clause: Clause, candidate: Candidate) -> None:
    """Offer the names that the sentence may inherit from its paragraph, heading or paper."""
    sentences = paper.article.sentences
    sentence = sentences[index]
    earlier = [
        other.text
        for other in reversed(sentences[max(index - _SENTENCES_BACK, 0) : index])
        if other.paragraph == sentence.paragraph or other.part == sentence.part == Part.ABSTRACT
    ]
    by_age = candidate.measure == CUMULATIVE and not DURATION.search(sentence.text)
    for slot in (*SUBJECTS, "age") if by_age else SUBJECTS:
        options = candidate.options[slot]
        # Context is only a tie-break where the sentence names its own.
        prefix = "also_" if paper.names(slot, sentence.text) else ""
        for distance, text in enumerate(earlier):
            if names := paper.names(slot, text):
                if slot == "cancer" and "sentence:hearsay" in cues_in("sentence", text):
                    continue  # What others found at another site does not change the subject.
                clue = ("paragraph" if distance else "previous") + "_among" * (len(names) > 1)
                for name in names:
                    options[name].add(prefix + clue)
                if (
                    slot == "gene"
                    and len(names) == 2
                    and not (prefix or paper.is_aside(slot, names))
                ):
                    options[pooled(slot, names)].add("previous_pool")
                if not prefix and len(names) == clause.length > 1:
                    options[names[clause.position]].add("in_previous_order")
                elif len(names) > 1:
                    options[names[-1]].add(prefix + "previous_last")
                break
        for name in (names := paper.names(slot, sentence.section)):
            options[name].add(prefix + "heading" + "_among" * (len(names) > 1))
        paper.offer_topics(options, slot, prefix)
