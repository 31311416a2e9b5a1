"""What a sentence says and where it stands, and then how it relates to the rest of its paper."""

import math
import re
import string
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, pairwise

from kbcurate.article import Part, Sentence
from kbcurate.extract.fields.lexicon import BREAKS, word_class
from kbcurate.extract.fields.paper import Paper, Phrase
from kbcurate.extract.fields.words import NUMBER, content_words
from kbcurate.models.linear import Features, sigmoid

# A small value makes a feature dear to the penalty, so that it must earn its weight.
WORD = 0.55
CUE = 0.6
PAIR = HEADING = 0.3
CITATION = re.compile(r"\[\d|\bet al\b|\b(?:19|20)\d\d[a-z]?[;)]")
UNINFORMATIVE = BREAKS | {NUMBER, *string.punctuation}
COUNTED_PEOPLE_WINDOW = 5
LONGEST_SENTENCE = 120  # In tokens. Anything longer is a table that has lost its shape.


@lru_cache(maxsize=2)
def wording_features(paper: Paper) -> list[Features]:
    """The same for every field, so they are worked out once."""
    sentences = paper.article.sentences
    places = [_place(paper, sentence) for sentence in sentences]
    sizes, seen = Counter(places), Counter[str]()
    central = _centrality(paper)
    examples: list[Features] = []
    for position, (sentence, where) in enumerate(zip(sentences, places, strict=True)):
        words, classes = paper.words[position], paper.classes[position]
        features = word_features(words[:LONGEST_SENTENCE], classes[:LONGEST_SENTENCE])
        features |= {f"{where} cue:{name}": CUE for name in filter(None, classes)}
        features |= _heading_features(sentence.section)
        before, after = seen[where], sizes[where] - seen[where] - 1
        seen[where] += 1
        opens = position == 0 or sentences[position - 1].paragraph != sentence.paragraph
        features |= {
            where: 1,
            f"{where} early": 2 / (2 + before),
            f"{where} late": 2 / (2 + after),
            f"{where} opens paragraph": opens,
            "opens paragraph": opens,
            "length": math.log(1 + min(len(words), 60)) - 3,
            "fragment": len(words) < 7,
            "numbers": math.log(1 + words.count(NUMBER)),
            "cites": bool(CITATION.search(sentence.text)),
            "counts people": _counts_people(words, classes),
            "central": central[position],
            f"{where} central": central[position],
        }
        examples.append(features)
    return examples


def word_features(words: Sequence[str], classes: Sequence[str]) -> dict[str, float]:
    """Pairs are of classes where words have them: "were recruited" stands for "were enrolled"."""
    features = dict.fromkeys(map("word:".__add__, words), WORD)
    features |= {f"cue:{name}": CUE for name in filter(None, classes)}
    general = ["^", *(name or word for word, name in zip(words, classes, strict=True))]
    return features | dict.fromkeys(map(" + ".join, pairwise(general)), PAIR)


def _place(paper: Paper, sentence: Sentence) -> str:
    """An abstract with no paper behind it has to say everything, so it is a place of its own."""
    return sentence.part.value if paper.article.full_text else f"lone {sentence.part}"


@lru_cache(maxsize=256)
def _heading_features(section: str) -> Features:
    words = sorted(content_words(section.rpartition(" > ")[2]))
    features = {f"heading:{word}": HEADING for word in words}
    return features | {f"heading cue:{name}": CUE for name in map(word_class, words) if name}


def _counts_people(words: Sequence[str], classes: Sequence[str]) -> bool:
    return "people" in classes and any(
        word == NUMBER
        and words[n + 1 : n + 2] != ("%",)
        and "people" in classes[n : n + COUNTED_PEOPLE_WINDOW]
        for n, word in enumerate(words)
    )


def _centrality(paper: Paper) -> list[float]:
    """How much each sentence uses the words that the whole paper keeps returning to."""
    bags = [set(words) - UNINFORMATIVE for words in paper.words]
    counts = Counter(chain.from_iterable(bags))
    sums = [sum(map(counts.__getitem__, bag)) / math.sqrt(len(bag) + 1) for bag in bags]
    most = max(sums, default=0) or 1
    return [2 * total / most for total in sums]


def context_features(
    paper: Paper, margins: Sequence[float], values: Sequence[tuple[Phrase, float]]
) -> list[Features]:
    """From the sentences' first scores, and the likeliest values with their chances."""
    sentences = paper.article.sentences
    chances = list(map(sigmoid, margins))
    sizes = Counter(sentence.paragraph for sentence in sentences)
    totals = defaultdict[int, float](float)
    for sentence, chance in zip(sentences, chances, strict=True):
        totals[sentence.paragraph] += chance
    best = max(margins, default=0)
    mentions = _mention_features(paper, values)
    padded = [0, *chances, 0]
    examples: list[Features] = []
    for position, sentence in enumerate(sentences):
        where = _place(paper, sentence)
        named = mentions.get(position, {})
        others = totals[sentence.paragraph] - chances[position]
        examples.append(
            {
                where: 1,
                "wording": margins[position],
                "behind the best": best - margins[position],
                "previous": padded[position],
                "next": padded[position + 2],
                "paragraph": others / sizes[sentence.paragraph],
                f"{where} names": named.get("names", 0),
                **named,
            }
        )
    return examples


def _mention_features(
    paper: Paper, values: Sequence[tuple[Phrase, float]]
) -> dict[int, dict[str, float]]:
    features: dict[int, dict[str, float]] = {}
    for phrase, chance in values:
        relative = math.sqrt(chance / values[0][1]) if chance else 0
        positions = sorted({mention.sentence for mention in phrase.mentions})
        rarely = relative / math.sqrt(len(positions))
        parts = set()
        for position in positions:
            part = paper.article.sentences[position].part
            first = part not in parts
            parts.add(part)
            # The values come best first, so the first to reach a feature gives its highest value.
            named = features.setdefault(position, {"names": relative, "names surely": chance})
            named["names rarely"] = max(named.get("names rarely", 0), rarely)
            if first:
                named.setdefault("names first in part", relative)
            if first and part == Part.METHODS:
                named.setdefault("names first in methods", relative)
    return features
