"""Words, and when two names are the same."""

import re
from functools import lru_cache

from kbcurate.extract.fields.lexicon import BREAKS, MODIFIERS, word_class

# "FIB-4", "MTB/RIF", "CIN2+", "1,915", "7.1" and the "M." of "M. bovis" are one token each.
TOKEN = re.compile(r"[A-Z]\.(?= [a-z])|\w+(?:(?:[-‐‑–/.'’]|(?<=\d),(?=\d))\w+)*\+?|[^\w\s®™]")
PLAIN_MARKS = str.maketrans("‐‑–’", "---'")
NOT_ALPHANUMERIC = re.compile(r"[^\w+]")
NUMBER = "0"
NAMING_ENDINGS = ("ically", "megaly")  # As in "clinically significant splenomegaly".


@lru_cache(maxsize=1 << 16)
def stem(token: str) -> str:
    """A token in lower case and in the singular, roughly."""
    word = token.lower().translate(PLAIN_MARKS).removesuffix("'s")
    if word in BREAKS or len(word) < 4 or word.endswith(("ss", "is", "us")):
        return word
    return word[:-3] + "y" if word.endswith("ies") else word.removesuffix("s")


@lru_cache(maxsize=1 << 16)
def describe(token: str) -> tuple[str, str, str, bool]:
    """A token's word, class and key, and whether it is a break.

    Which number was printed matters to a value but not to what a sentence is about, so only the
    key keeps it. Keys are equal for spellings that differ in case, number or hyphens.
    """
    word = stem(token)
    if word[0].isdigit() and word.upper() == word:
        return NUMBER, "", word.replace(",", ""), False
    return word, word_class(word), NOT_ALPHANUMERIC.sub("", word), is_break(token)


@lru_cache(maxsize=4096)  # A review's values are looked for in paper after paper.
def keys(text: str) -> tuple[str, ...]:
    return tuple(describe(token)[2] for token in TOKEN.findall(text))


@lru_cache(maxsize=1 << 16)
def is_break(token: str) -> bool:
    """Whether a token ends a name. Its case tells "US" and "IgA" from "us" and "a"."""
    if len(token) > 1 and token.isupper() and len(token) < 4:
        return False
    word = stem(token)
    inflected = word.isalpha() and word.endswith(("ed", "ly")) and not word.endswith(NAMING_ENDINGS)
    return word in BREAKS or not token[0].isalnum() or (inflected and word not in MODIFIERS)


def content_words(text: str) -> frozenset[str]:
    parts = (part for word in map(stem, TOKEN.findall(text)) for part in re.split("[-/]", word))
    return frozenset(part for part in parts if part[:1].isalnum() and part not in BREAKS)
