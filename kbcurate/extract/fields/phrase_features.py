"""What a phrase looks like, and the company that it keeps across its paper."""

import math
from collections import Counter
from functools import lru_cache
from itertools import chain

from kbcurate.extract.fields.paper import Mention, Paper, Phrase
from kbcurate.models.linear import Features

WORD = 0.5  # A small value makes a feature dear to the penalty.
WINDOW = 6
MOST_MENTIONS = 8  # The rest add time, but nothing new.
ARTICLES = frozenset(("a", "an", "the"))


@lru_cache(maxsize=4096)
def phrase_features(paper: Paper, phrase: Phrase) -> Features:
    """The same for every field, so they are worked out once."""
    mentions = phrase.mentions
    sample = mentions[:: 1 + len(mentions) // MOST_MENTIONS]
    contexts = Counter(chain.from_iterable(_context(paper, mention) for mention in sample))
    scale = len(sample) ** -0.7  # Nearly a share, but a context seen again counts for more.
    features = {name: count * scale for name, count in contexts.items()}
    sentences = paper.article.sentences
    positions = {mention.sentence for mention in mentions}
    size = "full" if paper.article.full_text else "short"
    features |= {"in:" + sentences[position].part: 1 for position in positions}
    features |= {
        "share": 3 * math.sqrt(len(positions) / len(sentences)),
        f"{size} count": math.log(len(mentions)),
        f"{size} text": 1,
        "alone": phrase.alone / len(mentions),
        "never alone": not phrase.alone,
        "alone twice": phrase.alone > 1,
        "once": len(positions) == 1,
        "first seen": min(positions) / len(sentences),
        "last seen": max(positions) / len(sentences),
        "with standard": any("standard" in paper.classes[position] for position in positions),
        "abbreviated": bool(phrase.short_form),
    }
    return features | _spelling(paper, mentions[0])


def _spelling(paper: Paper, mention: Mention) -> dict[str, float]:
    sentence, start, end = mention
    words, classes = paper.words[sentence][start:end], paper.classes[sentence][start:end]
    tokens = paper.tokens[sentence][start:end]
    features = {f"word:{word}": WORD for word in words}
    features |= {f"class:{name}": 1 for name in classes if name}
    return features | {
        f"first:{words[0]}": WORD,
        f"last:{words[-1]}": WORD,
        f"whole:{' '.join(words)}": WORD,
        f"ending:{words[-1][-2:]}": WORD,
        f"ending:{words[-1][-4:]}": WORD,
        f"first ending:{words[0][-2:]}": WORD,
        f"opening:{words[-1][:5]}": WORD,
        f"last class:{classes[-1]}": 1,
        f"classes:{' '.join(classes[-2:])}": WORD,
        f"length:{min(len(words), 5)}": 1,
        f"first shape:{_shape(tokens[0], start)}": 1,
        f"last shape:{_shape(tokens[-1], end - 1)}": 1,
    }


def _shape(token: str, position: int) -> str:
    if token.islower() or (position == 0 and token.istitle()):
        return "plain" if token.isalpha() else "compound"
    if token.istitle() and token.isalpha():
        return "name"
    if token.lower() == token:
        return "number"
    return "capitals" if token.isupper() else "mixed"


def _context(paper: Paper, mention: Mention) -> list[str]:
    sentence, start, end = mention
    words, classes = paper.words[sentence], paper.classes[sentence]
    while start and words[start - 1] in ARTICLES:
        start -= 1
    left = words[start - 1] if start else "^"
    right = words[end] if end < len(words) else "$"
    further_left = classes[start - 2] or words[start - 2] if start > 1 else "^"
    further_right = classes[end + 1] or words[end + 1] if end + 1 < len(words) else "$"
    names = [
        f"left:{left}",
        f"right:{right}",
        f"left:{further_left} {left}",
        f"right:{right} {further_right}",
    ]
    names += [f"lead:{word}" for word in words[max(0, start - 3) : start]]
    if start and not paper.breaks[sentence][start - 1]:
        names.append(f"continues:{classes[start - 1]}")
    if end < len(words) and not paper.breaks[sentence][end]:
        names.append(f"continued:{classes[end]}")
    earlier, later = classes[max(0, start - WINDOW) : start], classes[end : end + WINDOW]
    names += [f"after:{name}" for name in dict.fromkeys(earlier) if name]
    names += [f"before:{name}" for name in dict.fromkeys(later) if name]
    return names
