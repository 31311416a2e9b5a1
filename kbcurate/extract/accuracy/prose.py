"""Accuracy results in running text."""

import re
from bisect import bisect
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from kbcurate.article import Article, Part
from kbcurate.extract.accuracy.figures import Figure, as_percentages
from kbcurate.extract.accuracy.fused import is_fused
from kbcurate.extract.accuracy.grammar import LISTED, NAMED, Series, parse
from kbcurate.extract.accuracy.measures import MAY_NAME_RATE, RATES, SENSITIVITY
from kbcurate.extract.accuracy.names import Place, SentenceNames
from kbcurate.extract.accuracy.phrases import Phrases
from kbcurate.extract.accuracy.sources import source_cues
from kbcurate.extract.accuracy.statements import GUESSED, Statement
from kbcurate.extract.fields.words import content_words, stem
from kbcurate.findings import Evidence
from kbcurate.vocab.mentions import Mention

LONGEST_SENTENCE = 2000  # Characters. Anything longer is a table that ran into the text.
REACH = 3  # Sentences between a sensitivity and its specificity.

_MAY_HOLD_RATE = re.compile(r"%|cent\b|\d[.·,]?\d")
_FOR_ALL = re.compile(r"\b(?:both|all|each|every|same|either|identical)\b")
_REFERS_BACK = re.compile(
    r"(?i)corresponding (?:\w+ )?(?:rate|result|number|estimate|percentage|proportion)s"
    r"|respective (?!ly)|those|\b(?:values|figures|indices)\b"
)
_NEW_CLAUSE = re.compile(r";|\b(?:whereas|while|whilst)\b")
_PARTS = {Part.CAPTION: Part.RESULTS, Part.TITLE: Part.ABSTRACT, Part.BACK: Part.OTHER}


class _Half(NamedTuple):
    """The figures of one of the two rates."""

    sentence: int
    series: Series

    @property
    def rate(self) -> str:
        return self.series.measure.name


_Pair = tuple[_Half, _Half]


def prose_statements(article: Article, phrases: Phrases) -> Iterator[Statement]:
    waiting: _Half | None = None
    for position, halves in _read_sentences(article):
        pairs, spare = _pair_within(article.sentences[position].text, halves)
        if spare and waiting and _can_pair(article, waiting, spare):
            yield from _statements(article, phrases, waiting.sentence, [(waiting, spare)])
            spare = None
        waiting = spare
        yield from _statements(article, phrases, position, pairs)


def _read_sentences(article: Article) -> Iterator[tuple[int, list[_Half]]]:
    pattern: list[Mention] = []
    last = 0
    for position, sentence in enumerate(article.sentences):
        if position - last > REACH or sentence.paragraph != article.sentences[last].paragraph:
            pattern = []
        text = sentence.text
        if not (pattern or MAY_NAME_RATE.search(text)):
            continue
        if len(text) > LONGEST_SENTENCE or is_fused(text):
            continue
        # Any two percentages would fit the pattern "sensitivity and specificity".
        carried = pattern if len(pattern) > len(RATES) or _REFERS_BACK.search(text) else []
        worth_parsing = _MAY_HOLD_RATE.search(text) and (carried or MAY_NAME_RATE.search(text))
        parsed = parse(text, carried) if worth_parsing else None
        if parsed and (
            halves := [_Half(position, s) for s in parsed.series if s.measure.name in RATES]
        ):
            whole = {name.name for name in parsed.pattern} >= set(RATES)
            pattern, last = parsed.pattern if whole else [], position
            yield position, halves


def _pair_within(text: str, halves: list[_Half]) -> tuple[list[_Pair], _Half | None]:
    """A sentence's pairs, and what it has of one rate if it has nothing of the other."""
    first = [half for half in halves if half.rate == halves[0].rate]
    second = [half for half in halves if half.rate != halves[0].rate]
    if len(first) == len(second):
        return list(zip(first, second, strict=True)), None
    # In "A had 80% specificity, whereas B had 90% sensitivity and 70% specificity", A has no pair.
    breaks = [found.start() for found in _NEW_CLAUSE.finditer(text)]
    clauses = [
        list(clause)
        for _, clause in groupby(halves, lambda half: bisect(breaks, half.series.figures[0].start))
    ]
    whole = [(one, other) for one, other in (c for c in clauses if len(c) == 2)]
    if whole and all(len(c) < 3 for c in clauses) and all(a.rate != b.rate for a, b in whole):
        return whole, None
    joined = [_join(list(group)) for _, group in groupby(halves, lambda half: half.rate)]
    pairs = list(zip(joined[::2], joined[1::2], strict=False))
    return pairs, None if pairs else joined[0]


def _join(halves: list[_Half]) -> _Half:
    figures = [figure for half in halves for figure in half.series.figures]
    return halves[0]._replace(series=halves[0].series._replace(figures=figures))


def _can_pair(article: Article, first: _Half, second: _Half) -> bool:
    paragraphs = {article.sentences[half.sentence].paragraph for half in (first, second)}
    near = second.sentence - first.sentence <= REACH and len(paragraphs) == 1
    return near and first.rate != second.rate


def _statements(
    article: Article, phrases: Phrases, position: int, pairs: list[_Pair]
) -> Iterator[Statement]:
    found: list[tuple[Place, Statement | None]] = []
    for first, second in pairs:
        figures, fit = _pair_figures(article, first, second)
        features = _features(article, phrases, first, second, fit)
        if first.sentence != second.sentence and len(figures) > 1 and fit == "even":
            ones, others = _shared_names(article, phrases, first, second)
            if ones != others:
                continue  # The two sentences take their tests in different orders.
            if len(ones) < len(figures) and figures[-1][1].end > second.series.run_end:
                features.add(GUESSED)
        for index, (one, other) in enumerate(figures):
            if first.sentence == second.sentence:
                spans = [(position, min(one.start, other.start), max(one.end, other.end))]
            else:
                spans = [(position, one.start, one.end), (second.sentence, other.start, other.end)]
            end = max(spans[0][2], first.series.run_end, second.series.run_end * (len(spans) == 1))
            ends = one.end, spans[0][2], end
            place = Place(first.series.measure.start, one.start, *ends, index, len(figures))
            ordered = (one, other) if first.rate == SENSITIVITY else (other, one)
            statement = None
            if one.exact and other.exact and (rates := as_percentages(*ordered)):
                evidence = tuple(Evidence.of_sentence(article, *span) for span in spans)
                cues = source_cues(article, position, one.start)
                statement = Statement(*rates, evidence, features | cues)
            found.append((place, statement))
    if any(statement for _, statement in found):
        names = SentenceNames(article.sentences[position].text, phrases).name([p for p, _ in found])
        for (_, statement), name in zip(found, names, strict=True):
            if statement:
                statement.test, statement.qualifier, statement.threshold = name
                yield statement


def _features(
    article: Article, phrases: Phrases, first: _Half, second: _Half, fit: str
) -> set[str]:
    sentence, later = (article.sentences[half.sentence] for half in (first, second))
    features = {f"part:{_PARTS.get(sentence.part, sentence.part)}", fit}
    features |= {half.series.form for half in (first, second)}
    if not any(f.percent or f.is_proportion for h in (first, second) for f in h.series.figures):
        features |= set() if "%" in sentence.text else {"no unit"}
    if first.sentence != second.sentence:
        features.add("next sentence" if second.sentence == first.sentence + 1 else "later sentence")
        features.add(f"two sentences, {fit}")
        ones, others = (_test_words(phrases, s.text) for s in (sentence, later))
        if ones and others and not ones & others:
            features.add("two tests")
    return features - {"even", NAMED, LISTED}  # The plain case is the scorer's baseline.


def _shared_names(article: Article, phrases: Phrases, *halves: _Half) -> list[list[str]]:
    """The names that both sentences have, by their first words, in the order of each."""
    found = (phrases.of(article.sentences[half.sentence].text) for half in halves)
    ones, others = (
        dict.fromkeys(stem(p.text.split()[0]) for p in each if p.is_test or p.text[0].isupper())
        for each in found
    )
    return [[name for name in names if name in ones and name in others] for names in (ones, others)]


def _test_words(phrases: Phrases, text: str) -> frozenset[str]:
    return content_words(" ".join(phrase.text for phrase in phrases.of(text) if phrase.may_be_test))


def _pair_figures(article: Article, *halves: _Half) -> tuple[list[tuple[Figure, Figure]], str]:
    first, second = (half.series.figures for half in halves)
    if len(first) == len(second):
        return list(zip(first, second, strict=True)), "even"

    listed = [figure for figure in second if figure.end <= halves[1].series.run_end]
    if len(listed) == len(first) > 1:
        return list(zip(first, listed, strict=True)), "even"

    texts = [article.sentences[half.sentence].text for half in halves]
    first, second = map(_outermost, texts, (first, second), strict=True)
    if len(first) == len(second):
        return list(zip(first, second, strict=True)), "even"
    for text, half, figures in zip(texts, halves, (first, second), strict=True):
        around = min(half.series.measure.start, figures[0].start), figures[0].end + 30
        if len(figures) == 1 and _FOR_ALL.search(text, *around):
            return [(one, other) for one in first for other in second], "one for all"
    return [(first[0], second[0])], "uneven"


def _outermost(text: str, figures: list[Figure]) -> list[Figure]:
    """Without the details in "95% (92% in men, 97% in women)"."""
    depths = [text.count("(", 0, f.start) - text.count(")", 0, f.start) for f in figures]
    return [figure for figure, depth in zip(figures, depths, strict=True) if depth <= depths[0]]
