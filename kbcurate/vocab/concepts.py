"""Medical concepts in a sentence, and their semantic types."""

import re
from collections.abc import Mapping

LONGEST_TERM = 6  # Words.
LONGEST_ACRONYM = 5  # Letters.

_WORD = re.compile(r"\w+")


def concept_key(term: str) -> str:
    """A term's words in lower case. An acronym keeps its capitals, so that ALL is not "all"."""
    key = " ".join(_WORD.findall(term))
    return key if is_acronym(key) else key.lower()


def is_acronym(term: str) -> bool:
    return len(term) <= LONGEST_ACRONYM and term.isupper()


def replace_concepts(sentence: str, concepts: Mapping[str, str]) -> str:
    """Put each concept's type in its place, longest first: "DISEASE_OR_SYNDROME is common"."""
    words = list(_WORD.finditer(sentence))
    lowered = [word[0].lower() for word in words]
    pieces, copied, first = [], 0, 0
    while first < len(words):
        for end in range(min(first + LONGEST_TERM, len(words)), first, -1):
            semantic_type = concepts.get(" ".join(lowered[first:end]))
            if end == first + 1:
                semantic_type = concepts.get(words[first][0], semantic_type)
            if semantic_type:
                name = "_".join(_WORD.findall(semantic_type)).upper()
                pieces += [sentence[copied : words[first].start()], name]
                copied = words[end - 1].end()
                break
        first = end
    return "".join(pieces) + sentence[copied:]
