"""The abbreviations that a paper defines, after Schwartz and Hearst (2003)."""

import re
from collections.abc import Iterator
from functools import lru_cache

from kbcurate.article import Article

LONGEST_SHORT_FORM = 14
LONGEST_LONG_FORM = 120

# What stands first in brackets, as in "(CRC)", "[CRC]" or "(CRC; n = 12)".
BRACKETED = re.compile(rf"[(\[]([^()\[\];,]{{2,{LONGEST_LONG_FORM}}})[)\];,]")
CLAUSE_END = re.compile(r"[;:()\[\]]|\. ")
# Table footnotes list them as "CRC, colorectal cancer; EC = endometrial cancer".
LISTED = re.compile(
    rf"(?:^|[;:.,] )([\w-]{{2,{LONGEST_SHORT_FORM}}}) ?[,=:] ?([^;:.,=]{{4,{LONGEST_LONG_FORM}}})"
)
LINKING_WORDS = frozenset(
    ("a", "an", "and", "as", "by", "for", "in", "of", "or", "the", "to", "with")
)


@lru_cache(maxsize=4)  # Every extractor asks about the same article in turn.
def find_abbreviations(article: Article) -> dict[str, str]:
    """Long forms by short form, both as printed. The first definition wins.

    The result is shared between callers, so copy it before changing it.
    """
    found: dict[str, str] = {}
    texts = [sentence.text for sentence in article.sentences]
    texts += (table.caption for table in article.tables)
    for text in texts:
        for short, long in _defined_in_brackets(text):
            found.setdefault(short, long)
    for table in article.tables:
        for short, phrase in LISTED.findall(table.footnotes):
            if _is_short_form(short) and _long_form(short, phrase):
                found.setdefault(short, phrase.strip())
    return found


def _defined_in_brackets(text: str) -> Iterator[tuple[str, str]]:
    for match in BRACKETED.finditer(text):
        inside = match[1].strip()
        before = text[max(0, match.start() - LONGEST_LONG_FORM) : match.start()]
        before = CLAUSE_END.split(before)[-1].rstrip()
        if _is_short_form(inside):
            if long := _long_form(inside, before):
                yield inside, long
        elif _is_short_form(short := before.rpartition(" ")[2]) and (
            _long_form(short, inside) == inside
        ):
            yield short, inside


def _is_short_form(text: str) -> bool:
    capitals = sum(map(str.isupper, text))
    return (
        2 <= len(text) <= LONGEST_SHORT_FORM
        and text[0].isalnum()
        and text.count(" ") < min(2, capitals)
        and not any(sign in text for sign in "=<>%:")
        and (capitals > 1 or len(text) <= 4 or not text[0].isupper())
    )


def _long_form(short: str, before: str) -> str | None:
    """The words at the end of `before` that `short` stands for."""
    letters = [letter for letter in short.removesuffix("s").lower() if letter.isalnum()]
    words = before.split()[-min(len(letters) + 5, 2 * len(letters) + 1) :]
    long = _by_initials(letters, words) or _by_letters(letters, " ".join(words))
    if long and len(long) > len(short) and short not in long.split():
        return long
    return None


def _by_initials(letters: list[str], words: list[str]) -> str | None:
    """Tried first, since matching letters finds both Cs of "CC" in "cancer" alone."""
    last = words[-len(letters) :]
    return " ".join(last) if [word[0].lower() for word in last] == letters else None


def _by_letters(letters: list[str], phrase: str) -> str | None:
    """The shortest ending of the phrase that has the letters in order, the first as an initial."""
    # Lower-casing can lengthen a character, which would shift the positions.
    lowered = "".join(character.lower()[0] for character in phrase)
    position = len(phrase)
    for letter in reversed(letters[1:]):
        if (position := lowered.rfind(letter, 0, position)) < 0:
            return None
    while (position := lowered.rfind(letters[0], 0, position)) >= 0:
        long = phrase[phrase.rfind(" ", 0, position) + 1 :]
        initial = position == 0 or not phrase[position - 1].isalnum()
        if initial and long.partition(" ")[0].lower() not in LINKING_WORDS:
            return long
    return None
