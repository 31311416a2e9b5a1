"""A paper as words and phrases. Every field shares one such analysis."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import islice
from typing import NamedTuple

from kbcurate.article import Article
from kbcurate.extract.fields.lexicon import word_class
from kbcurate.extract.fields.words import TOKEN, generalised, is_break, squeezed, stem, stems
from kbcurate.vocab.abbreviations import find_abbreviations

LONGEST_PHRASE = 5  # In words; a name that is defined or known may be longer.
# Names that go on across a break: "University of Cape Town" and "histologically confirmed".
CAPITALISED = r"(?:[A-Z][\w/-]{1,30} ){0,4}[A-Z][\w/-]{1,30}"
UNBROKEN = re.compile(
    rf"(?<= )(?:{CAPITALISED}(?: (?:of|for|and|on) (?:the )?{CAPITALISED}){{1,4}}"
    r"|[a-z]{1,30}ically (?:confirmed|proven?d?|verified|diagnosed)|followed up)"
)


class Mention(NamedTuple):
    sentence: int
    start: int  # In tokens.
    end: int


@dataclass(eq=False, slots=True)
class Phrase:
    """A name with its mentions: first those that spell it out, then those of its abbreviation."""

    mentions: list[Mention] = field(default_factory=list)
    short_form: str = ""


class Paper:
    def __init__(self, article: Article) -> None:
        self.article = article
        self.tokens = [TOKEN.findall(sentence.text) for sentence in article.sentences]
        self.words = [list(map(generalised, map(stem, tokens))) for tokens in self.tokens]
        self.classes = [list(map(word_class, words)) for words in self.words]

    @cached_property
    def breaks(self) -> list[list[bool]]:
        return [list(map(is_break, tokens)) for tokens in self.tokens]

    @cached_property
    def phrases(self) -> dict[str, Phrase]:
        """Whatever could be a value, by key. An abbreviation's key leads to its long form."""
        found: dict[str, list[Mention]] = {}
        for sentence, keys in enumerate(self._keys):
            for first, last in _runs(self.breaks[sentence]):
                for start in range(first, last):
                    key = ""
                    for end in range(start + 1, min(last, start + LONGEST_PHRASE) + 1):
                        key += keys[end - 1]
                        found.setdefault(key, []).append(Mention(sentence, start, end))
        phrases = {key: Phrase(mentions) for key, mentions in found.items()}
        for prose in self.article.sentences[bool(self.article.title) :]:
            for name in UNBROKEN.findall(prose.text):
                if (key := _key(name)) not in phrases and (phrase := self._search(name)):
                    phrases[key] = phrase
        for short, long in find_abbreviations(self.article).items():
            short_key, long_key = _key(short), _key(long)
            phrase = phrases.get(long_key) or self._search(long)
            if phrase and short_key in found and short_key != long_key:
                phrase.mentions += found.pop(short_key)
                phrase.short_form = short
                phrases[short_key] = phrases[long_key] = phrase
        return phrases

    def find(self, name: str) -> Phrase | None:
        """The phrase that a name spells, whatever its case, number or hyphens."""
        return self.phrases.get(_key(name)) or self._search(name)

    def span(self, mention: Mention) -> tuple[int, int]:
        text = self.article.sentences[mention.sentence].text
        tokens = list(islice(TOKEN.finditer(text), mention.start, mention.end))
        return tokens[0].start(), tokens[-1].end()

    def printed(self, mention: Mention) -> str:
        start, end = self.span(mention)
        return self.article.sentences[mention.sentence].text[start:end]

    @cached_property
    def _keys(self) -> list[list[str]]:
        return [list(map(squeezed, map(stem, tokens))) for tokens in self.tokens]

    def _search(self, name: str) -> Phrase | None:
        wanted = list(map(squeezed, stems(name)))
        if not any(wanted):
            return None
        mentions = [
            Mention(sentence, start, start + len(wanted))
            for sentence, keys in enumerate(self._keys)
            if wanted[0] in keys and wanted[-1] in keys
            for start, key in enumerate(keys)
            if key == wanted[0] and keys[start : start + len(wanted)] == wanted
        ]
        return Phrase(mentions) if mentions else None


@lru_cache(maxsize=2)
def analyse(article: Article) -> Paper:
    return Paper(article)


def _key(name: str) -> str:
    return "".join(map(squeezed, stems(name)))


def _runs(breaks: Sequence[bool]) -> Iterator[tuple[int, int]]:
    start = 0
    for position, broken in enumerate((*breaks, True)):
        if broken:
            if position > start:
                yield start, position
            start = position + 1
