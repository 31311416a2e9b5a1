"""From a paper's phrases to the few values that are worth proposing."""

import heapq
import math
from collections import Counter
from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple

from kbcurate.extract.fields.lexicon import VAGUE
from kbcurate.extract.fields.paper import Mention, Paper, Phrase
from kbcurate.extract.fields.phrase_features import phrase_features
from kbcurate.findings import Evidence
from kbcurate.models.linear import Features, LinearScorer

SEARCHED_SENTENCES = 16  # For whole runs of words,
COMBED_SENTENCES = 6  # and for parts of runs too.
RECURRING = 4  # A phrase that stands alone this often is looked at wherever it stands.
SENTENCE = attrgetter("sentence")
KNOWN_IN_REVIEW = 1.5  # Added to the log-odds of a value that other studies of the review have.
LIKELIEST = 16
MOST_VALUES = 8
MOST_EVIDENCE = 3
SPELLINGS_COMPARED = 6


class Candidate(NamedTuple):
    phrase: Phrase
    margin: float


def shortlist(paper: Paper, scores: Sequence[float]) -> list[Phrase]:
    """The phrases worth scoring: the better a sentence, the more closely it is searched."""
    ranked = heapq.nlargest(SEARCHED_SENTENCES, range(len(scores)), key=scores.__getitem__)
    best, good = set(ranked[:COMBED_SENTENCES]), set(ranked)
    return [
        phrase
        for phrase in dict.fromkeys(paper.phrases.values())
        if (
            phrase.alone >= RECURRING
            or not (good if phrase.alone else best).isdisjoint(map(SENTENCE, phrase.mentions))
        )
        and not _is_vague(paper, phrase.mentions[0])
    ]


def _is_vague(paper: Paper, mention: Mention) -> bool:
    return VAGUE.issuperset(paper.words[mention.sentence][mention.start : mention.end])


def find_candidates(
    paper: Paper, scores: Sequence[float], scorer: LinearScorer, known: Sequence[str] = ()
) -> list[Candidate]:
    """The likeliest phrases, best first. They may overlap."""
    bonus = dict.fromkeys(shortlist(paper, scores), 0.0)
    bonus |= dict.fromkeys(filter(None, map(paper.find, known)), KNOWN_IN_REVIEW)
    candidates = (
        Candidate(phrase, scorer.margin(phrase_features(paper, phrase)) + added)
        for phrase, added in bonus.items()
    )
    return heapq.nlargest(LIKELIEST, candidates, key=lambda candidate: candidate.margin)


def distinct(candidates: Sequence[Candidate]) -> list[Candidate]:
    """The best spelling of each thing: "CT venography", but then not "venography"."""
    kept: list[Candidate] = []
    taken: set[tuple[int, int]] = set()
    for candidate in candidates:
        if taken.isdisjoint(tokens := candidate.phrase.tokens):
            kept.append(candidate)
            taken |= tokens
    return kept[:MOST_VALUES]


def choice_features(candidates: Sequence[Candidate], scores: Sequence[float]) -> list[Features]:
    """Sentences count by their rank, so that the scores of any ranker will do."""
    order = sorted(range(len(scores)), key=lambda position: -scores[position])
    ranks = {position: rank for rank, position in enumerate(order)}
    return [
        {
            "phrase": margin,
            "first": place == 0,
            "place": math.log(1 + place),
            "behind the best": candidates[0].margin - margin,
            "best sentence": math.log(1 + min(ranks[m.sentence] for m in phrase.mentions)),
        }
        for place, (phrase, margin) in enumerate(candidates)
    ]


def evidence_for(paper: Paper, phrase: Phrase, scores: Sequence[float]) -> tuple[Evidence, ...]:
    """The best sentences that name it, each with the span of one mention."""
    mentions = {mention.sentence: mention for mention in reversed(phrase.mentions)}
    best = sorted(mentions, key=lambda position: (-scores[position], position))[:MOST_EVIDENCE]
    return tuple(Evidence.of_sentence(paper.article, n, *paper.span(mentions[n])) for n in best)


def spelling(paper: Paper, phrase: Phrase) -> str:
    """Spelled out, as most often printed, and if possible without the capitals of a title."""
    counts = Counter(map(paper.printed, phrase.mentions[:SPELLINGS_COMPARED]))

    def preference(text: str) -> tuple[bool, int, int]:
        return len(text) > len(phrase.short_form) + 1, counts[text], -sum(map(str.isupper, text))

    return max(counts, key=preference)
