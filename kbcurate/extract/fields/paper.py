"""A paper as words and phrases. Every field shares one such analysis."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import islice
from typing import NamedTuple

from kbcurate.article import Article
from kbcurate.extract.fields.words import TOKEN, describe, keys
from kbcurate.vocab.abbreviations import find_abbreviations

LONGEST_PHRASE = 5  # In words; a name that is defined or known may be longer.
# Names that go on across a break: "University of Cape Town" and "histologically confirmed".
CAPITALISED = r"(?:[A-Z][\w/-]{1,30} ){0,4}[A-Z][\w/-]{1,30}"
ACROSS_BREAKS = re.compile(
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
    alone: int = 0  # The mentions that are not part of a longer run of words.
    short_form: str = ""

    @property
    def tokens(self) -> set[tuple[int, int]]:
        """Two phrases that share one are spellings of one thing, or parts of one name."""
        return {(sentence, n) for sentence, start, end in self.mentions for n in range(start, end)}


class Paper:
    def __init__(self, article: Article) -> None:
        self.article = article
        self.tokens = [TOKEN.findall(sentence.text) for sentence in article.sentences]
        described = [
            list(zip(*map(describe, tokens), strict=True)) or [()] * 4 for tokens in self.tokens
        ]
        self.words: list[Sequence[str]] = [columns[0] for columns in described]
        self.classes: list[Sequence[str]] = [columns[1] for columns in described]
        self.keys: list[Sequence[str]] = [columns[2] for columns in described]
        self.breaks: list[Sequence[bool]] = [columns[3] for columns in described]

    @cached_property
    def phrases(self) -> dict[str, Phrase]:
        """Whatever could be a value, by key. An abbreviation's key leads to its long form."""
        phrases = dict(self._unbroken)
        for sentence in self.article.sentences[bool(self.article.title) :]:
            for name in ACROSS_BREAKS.findall(sentence.text):
                if (key := _key(name)) not in phrases and (phrase := self._search(name)):
                    phrases[key] = phrase
        for short, long in find_abbreviations(self.article).items():
            short_key, long_key = _key(short), _key(long)
            abbreviated = phrases.get(short_key)
            phrase = phrases.get(long_key) or self._search(long)
            if phrase and abbreviated and abbreviated is not phrase and not abbreviated.short_form:
                mentions = phrase.mentions + abbreviated.mentions
                whole = Phrase(mentions, phrase.alone + abbreviated.alone, short)
                phrases[short_key] = phrases[long_key] = whole
                if phrase.short_form:  # The paper abbreviates it in two ways.
                    phrases[_key(phrase.short_form)] = whole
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
    def _unbroken(self) -> dict[str, Phrase]:
        """Every short run of words with no break in it."""
        phrases: dict[str, Phrase] = defaultdict(Phrase)
        for sentence, words in enumerate(self.keys):
            for first, last in _runs(self.breaks[sentence]):
                for start in range(first, last):
                    key = ""
                    for end in range(start + 1, min(last, start + LONGEST_PHRASE) + 1):
                        key += words[end - 1]
                        phrases[key].mentions.append(Mention(sentence, start, end))
                if last - first <= LONGEST_PHRASE:
                    phrases["".join(words[first:last])].alone += 1
        return dict(phrases)

    def _search(self, name: str) -> Phrase | None:
        """Looks only where the name's rarest word stands."""
        wanted = keys(name)
        anchors = [
            (n, self._unbroken[key]) for n, key in enumerate(wanted) if key in self._unbroken
        ]
        if not anchors:
            return None
        offset, anchor = min(anchors, key=lambda pair: len(pair[1].mentions))
        mentions = [
            Mention(sentence, start, start + len(wanted))
            for sentence, position, _ in anchor.mentions
            if (start := position - offset) >= 0
            and self.keys[sentence][start : start + len(wanted)] == wanted
        ]
        return Phrase(mentions, len(mentions)) if mentions else None


@lru_cache(maxsize=2)
def analyse(article: Article) -> Paper:
    return Paper(article)


def _key(name: str) -> str:
    return "".join(keys(name))


def _runs(breaks: Sequence[bool]) -> Iterator[tuple[int, int]]:
    start = 0
    for position, broken in enumerate((*breaks, True)):
        if broken:
            if position > start:
                yield start, position
            start = position + 1
