"""The three tests in the appendix of Wadhwa et al. (2020), which alter a test paper's ratios.

A and B make the ratios and their intervals a thousand times larger and smaller. C turns every
second ratio into letters; an entry holds numbers only, so the right answer there is no finding.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import partial
from typing import Any

from kbcurate.extract.extractor import Label, Lesson
from kbcurate.extract.risks.measures import CUMULATIVE
from kbcurate.findings import Risk
from kbcurate.numerals import find_numerals

NUMBERS = ("estimate", "ci_lower", "ci_upper")
LETTERS = "XYZ"
_PERCENT = re.compile(r"\s?%")


def scaled(lesson: Lesson, power: int) -> Lesson:
    def moved(value: float) -> Decimal:
        return Decimal(repr(value)).scaleb(power).normalize()

    labels, changes = list(lesson.labels), []
    for n, risk in _ratios(lesson):
        numbers = {name: value for name in NUMBERS if (value := getattr(risk, name)) is not None}
        new: dict[str, Any] = {name: float(moved(value)) for name, value in numbers.items()}
        labels[n] = replace(labels[n], values=replace(risk, **new))
        changes.append((labels[n], {value: f"{moved(value):f}" for value in numbers.values()}))
    return _rewritten(replace(lesson, labels=tuple(labels)), changes)


def lettered(lesson: Lesson) -> Lesson:
    ratios = list(_ratios(lesson))
    chosen = list(dict.fromkeys(risk.estimate for _, risk in ratios))[::2]
    gone = {n: risk.estimate for n, risk in ratios if risk.estimate in chosen}
    changes = [
        (lesson.labels[n], {estimate: LETTERS})
        for n, estimate in gone.items()
        if estimate is not None
    ]
    labels = tuple(label for n, label in enumerate(lesson.labels) if n not in gone)
    return _rewritten(replace(lesson, labels=labels), changes)


PERTURBATIONS: dict[str, Callable[[Lesson], Lesson]] = {
    "A": partial(scaled, power=3),
    "B": partial(scaled, power=-3),
    "C": lettered,
}


def _ratios(lesson: Lesson) -> Iterator[tuple[int, Risk]]:
    for n, label in enumerate(lesson.labels):
        if label.right and isinstance(label.values, Risk) and label.values.measure != CUMULATIVE:
            yield n, label.values


def _rewritten(lesson: Lesson, changes: Sequence[tuple[Label, Mapping[float, str]]]) -> Lesson:
    """Rewrite numbers in each label's sentences and table rows."""
    in_sentence: dict[int, dict[float, str]] = defaultdict(dict)
    in_row: dict[tuple[int | None, int | None], dict[float, str]] = defaultdict(dict)
    for label, spellings in changes:
        for place in label.places:
            if place.sentence is None:
                in_row[place.table, place.row].update(spellings)
            else:
                in_sentence[place.sentence].update(spellings)
    sentences = tuple(
        sentence._replace(text=_respelled(sentence.text, in_sentence[n]))
        for n, sentence in enumerate(lesson.article.sentences)
    )
    tables = tuple(
        replace(
            table,
            cells=tuple(c._replace(text=_respelled(c.text, in_row[n, c.row])) for c in table.cells),
        )
        for n, table in enumerate(lesson.article.tables)
    )
    return replace(lesson, article=replace(lesson.article, sentences=sentences, tables=tables))


def _respelled(text: str, spellings: Mapping[float, str]) -> str:
    for value, start, end in reversed(list(find_numerals(text)) if spellings else []):
        if value in spellings and not _PERCENT.match(text, end):
            text = text[:start] + spellings[value] + text[end:]
    return text
