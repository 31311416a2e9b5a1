"""What a sentence says and where it stands, and then how it relates to the rest of its paper."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache

from kbcurate.article import Part, Sentence
from kbcurate.extract.fields.lexicon import BREAKS
from kbcurate.extract.fields.paper import Paper, Phrase
from kbcurate.extract.fields.words import NUMBER, content_words
from kbcurate.models.linear import Features, sigmoid

# A small value makes a feature dear to the penalty: single words must earn their weight.
WORD = 0.35
CUE = 0.6
CITATION = re.compile(r"\[\d|\bet al\b|\b(?:19|20)\d\d[a-z]?[;)]")
COUNTED_PEOPLE_WINDOW = 5


@lru_cache(maxsize=2)
def wording_features(paper: Paper) -> list[Features]:
    """The same for every field, so they are worked out once."""
    sentences = paper.article.sentences
    places = [place(paper, sentence) for sentence in sentences]
    sizes, seen = Counter(places), Counter[str]()
    central = _centrality(paper)
    examples: list[Features] = []
    for position, sentence in enumerate(sentences):
        where, words = places[position], paper.words[position]
        features = dict.fromkeys(map("word:".__add__, words), WORD)
        for name in filter(None, paper.classes[position]):
            features[f"cue:{name}"] = features[f"{where} cue:{name}"] = CUE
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
            "counts people": _counts_people(words, paper.classes[position]),
            "central": central[position],
            f"{where} central": central[position],
        }
        examples.append(features)
    return examples


def place(paper: Paper, sentence: Sentence) -> str:
    """An abstract with no paper behind it has to say everything, so it is a place of its own."""
    return sentence.part if paper.article.full_text else f"lone {sentence.part}"


@lru_cache(maxsize=256)
def _heading_features(section: str) -> Features:
    return {f"heading:{word}": CUE for word in sorted(content_words(section.rpartition(" > ")[2]))}


def _counts_people(words: Sequence[str], classes: Sequence[str]) -> bool:
    return "people" in classes and any(
        word == NUMBER
        and words[n + 1 : n + 2] != ["%"]
        and "people" in classes[n : n + COUNTED_PEOPLE_WINDOW]
        for n, word in enumerate(words)
    )


def _centrality(paper: Paper) -> list[float]:
    """How much each sentence uses the words that the whole paper keeps returning to."""
    bags = [
        [w for w in dict.fromkeys(words) if len(w) > 1 and w not in BREAKS] for words in paper.words
    ]
    counts = Counter(word for bag in bags for word in bag)
    sums = [sum(map(counts.__getitem__, bag)) / math.sqrt(len(bag) + 1) for bag in bags]
    most = max(sums, default=0) or 1
    return [2 * total / most for total in sums]


def context_features(
    paper: Paper, margins: Sequence[float], values: Sequence[tuple[Phrase, float]]
) -> list[Features]:
    """From the sentences' first scores, and the likeliest values with their chances."""
    sentences = paper.article.sentences
    chances = list(map(sigmoid, margins))
    paragraphs = defaultdict(list)
    for sentence, chance in zip(sentences, chances, strict=True):
        paragraphs[sentence.paragraph].append(chance)
    totals = {paragraph: sum(scores) for paragraph, scores in paragraphs.items()}
    best = max(margins, default=0)
    mentions = _mention_features(paper, values)
    padded = [0, *chances, 0]
    examples: list[Features] = []
    for position, sentence in enumerate(sentences):
        where = place(paper, sentence)
        named = mentions.get(position, {})
        examples.append(
            {
                where: 1,
                "wording": margins[position],
                "behind the best": best - margins[position],
                "previous": padded[position],
                "next": padded[position + 2],
                "paragraph": (totals[sentence.paragraph] - chances[position])
                / len(paragraphs[sentence.paragraph]),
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
        relative = math.sqrt(chance / values[0][1])
        positions = sorted({mention.sentence for mention in phrase.mentions})
        parts = set()
        for position in positions:
            part = paper.article.sentences[position].part
            named = features.setdefault(position, {})
            for name, value in (
                ("names", relative),
                ("names surely", chance),
                ("names rarely", relative / math.sqrt(len(positions))),
                ("names first in part", relative * (part not in parts)),
                ("names first in methods", relative * (part not in parts and part == Part.METHODS)),
            ):
                named[name] = max(named.get(name, 0), value)
            parts.add(part)
    return features
