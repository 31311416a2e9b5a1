"""Accuracy results in running text."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from kbcurate.article import Article, Part
from kbcurate.extract.accuracy.figures import Figure, as_percentages
from kbcurate.extract.accuracy.grammar import Series, parse
from kbcurate.extract.accuracy.measures import RATES, SENSITIVITY
from kbcurate.extract.accuracy.names import Namer
from kbcurate.extract.accuracy.sources import source_cues
from kbcurate.extract.accuracy.statements import Statement
from kbcurate.extract.extractor import Hints
from kbcurate.findings import Evidence
from kbcurate.vocab.mentions import Mention

LONGEST_SENTENCE = 2000  # Characters. Anything longer is a table that ran into the text.
REACH = 3  # Sentences between a sensitivity and its specificity.

_RATE = re.compile(r"ensi[tb]|pecifi|\bS[enpENP]|true.positive|TPR")
_DIGIT = re.compile(r"\d")
_FOR_ALL = re.compile(r"\b(?:both|all|each|every|same|either|identical)\b")


class _Half(NamedTuple):
    """The figures of one of the two rates, waiting for those of the other."""

    sentence: int
    series: Series


def prose_statements(article: Article, hints: Hints) -> Iterator[Statement]:
    namer = Namer(article, hints)
    waiting: _Half | None = None
    for half in _halves(article):
        if not waiting or not _can_pair(article, waiting, half):
            waiting = _joined(article, waiting, half)
            continue
        yield from _statements(article, namer, waiting, half)
        waiting = None


def _halves(article: Article) -> Iterator[_Half]:
    pattern: list[Mention] = []
    last = 0
    for position, sentence in enumerate(article.sentences):
        if position - last > REACH or sentence.paragraph != article.sentences[last].paragraph:
            pattern = []
        text = sentence.text
        if len(text) > LONGEST_SENTENCE or not (pattern or _RATE.search(text)):
            continue
        parsed = parse(text, pattern) if _DIGIT.search(text) else None
        if parsed and parsed.series:
            whole = {name.name for name in parsed.pattern} >= set(RATES)
            pattern, last = parsed.pattern if whole else [], position
            yield from (_Half(position, s) for s in parsed.series if s.measure.name in RATES)


def _can_pair(article: Article, first: _Half, second: _Half) -> bool:
    paragraphs = {article.sentences[half.sentence].paragraph for half in (first, second)}
    return (
        first.series.measure.name != second.series.measure.name
        and second.sentence - first.sentence <= REACH
        and len(paragraphs) == 1
    )


def _joined(article: Article, waiting: _Half | None, half: _Half) -> _Half:
    """ "Sensitivity was 80% for CT and the sensitivity of MRI 90%" gives one series."""
    same = waiting and waiting.series.measure.name == half.series.measure.name
    if waiting and same and waiting.sentence == half.sentence:
        figures = waiting.series.figures + half.series.figures
        return waiting._replace(series=waiting.series._replace(figures=figures))
    return half


def _statements(article: Article, namer: Namer, first: _Half, second: _Half) -> Iterator[Statement]:
    pairs, fit = _pair_up(article, first, second)
    sentence = article.sentences[first.sentence]
    features = {
        "text",
        f"part:{Part.RESULTS if sentence.part == Part.CAPTION else sentence.part}",
        f"fit:{fit}",
        *(f"form:{half.series.form}" for half in (first, second)),
    }
    if first.sentence != second.sentence:
        features.add("next sentence" if second.sentence == first.sentence + 1 else "later sentence")
    for place, (one, other) in enumerate(pairs):
        ordered = (one, other) if first.series.measure.name == SENSITIVITY else (other, one)
        if not (one.exact and other.exact and (rates := as_percentages(*ordered))):
            continue
        if first.sentence == second.sentence:
            spans = [(first.sentence, min(one.start, other.start), max(one.end, other.end))]
        else:
            spans = [
                (first.sentence, one.start, one.end),
                (second.sentence, other.start, other.end),
            ]
        evidence = tuple(Evidence.of_sentence(article, *span) for span in spans)
        own = features | source_cues(article, first.sentence, one.start)
        if not any(f.percent or f.is_proportion for f in (one, other)):
            own.add("no unit")
        yield Statement(*rates, evidence, own, *namer.name(evidence[0], one, place, len(pairs)))


def _pair_up(article: Article, *halves: _Half) -> tuple[list[tuple[Figure, Figure]], str]:
    first, second = (half.series.figures for half in halves)
    if len(first) == len(second):
        return list(zip(first, second, strict=True)), "even"

    texts = [article.sentences[half.sentence].text for half in halves]
    outer = [
        _outermost(text, figures) for text, figures in zip(texts, (first, second), strict=True)
    ]
    if len(outer[0]) == len(outer[1]):
        return list(zip(*outer, strict=True)), "even"
    for text, half, figures in zip(texts, halves, (first, second), strict=True):
        around = max(min(half.series.measure.start, figures[0].start) - 10, 0), figures[0].end + 30
        if len(figures) == 1 and _FOR_ALL.search(text, *around):
            return [(one, other) for one in first for other in second], "one for all"
    return [(first[0], second[0])], "uneven"


def _outermost(text: str, figures: list[Figure]) -> list[Figure]:
    """Without the details in "95% (92% in men, 97% in women)"."""
    depths = [text.count("(", 0, f.start) - text.count(")", 0, f.start) for f in figures]
    return [figure for figure, depth in zip(figures, depths, strict=True) if depth <= depths[0]]
