"""From a paper's phrases to the few values that are worth proposing."""

import heapq
import math
from collections.abc import Sequence
from typing import NamedTuple

from kbcurate.extract.fields.lexicon import VAGUE
from kbcurate.extract.fields.paper import Mention, Paper, Phrase
from kbcurate.extract.fields.phrase_features import phrase_features
from kbcurate.findings import Evidence
from kbcurate.models.linear import Features, LinearScorer

SEARCHED_SENTENCES = 20
RECURRING = 4  # A phrase with this many mentions is looked at wherever it stands.
KNOWN_IN_REVIEW = 1.5  # Added to the log-odds of a value that other studies of the review have.
LIKELIEST = 30
MOST_VALUES = 8
MOST_EVIDENCE = 3


class Candidate(NamedTuple):
    phrase: Phrase
    margin: float


def shortlist(paper: Paper, scores: Sequence[float]) -> list[Phrase]:
    """The phrases of the best sentences, and those that recur."""
    best = set(heapq.nlargest(SEARCHED_SENTENCES, range(len(scores)), key=scores.__getitem__))
    return [
        phrase
        for phrase in dict.fromkeys(paper.phrases.values())
        if (len(phrase.mentions) >= RECURRING or any(m.sentence in best for m in phrase.mentions))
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
    for candidate in candidates:
        if not any(overlap(candidate.phrase, other.phrase) for other in kept):
            kept.append(candidate)
    return kept[:MOST_VALUES]


def overlap(first: Phrase, second: Phrase) -> bool:
    """Whether the two are somewhere printed in the same words."""
    return any(
        a.sentence == b.sentence and a.start < b.end and b.start < a.end
        for a in first.mentions
        for b in second.mentions
    )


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


def best_mentions(phrase: Phrase, scores: Sequence[float]) -> list[Mention]:
    """One mention in each of the best sentences."""
    by_sentence = {mention.sentence: mention for mention in reversed(phrase.mentions)}
    order = sorted(by_sentence, key=lambda position: (-scores[position], position))
    return [by_sentence[position] for position in order[:MOST_EVIDENCE]]


def evidence_for(paper: Paper, phrase: Phrase, scores: Sequence[float]) -> tuple[Evidence, ...]:
    return tuple(
        Evidence.of_sentence(paper.article, mention.sentence, *paper.span(mention))
        for mention in best_mentions(phrase, scores)
    )


def spelling(paper: Paper, phrase: Phrase) -> str:
    """As printed, spelled out, and if possible without the capitals of a title or an opening."""
    spellings = [paper.printed(mention) for mention in phrase.mentions]
    spelled_out = [
        text
        for text in spellings
        if not phrase.short_form or len(text) > len(phrase.short_form) + 1
    ]
    return min(
        spelled_out or spellings, key=lambda text: (text[0].isupper(), -spellings.count(text))
    )
