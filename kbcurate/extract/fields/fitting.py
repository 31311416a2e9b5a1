"""Learning a field from a team's lessons, starting from the weights that it has."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain, zip_longest

from kbcurate.extract.extractor import Lesson, Task
from kbcurate.extract.fields.examples import Example, phrase_examples, sentence_examples
from kbcurate.extract.fields.paper import analyse
from kbcurate.extract.fields.passages import code_features
from kbcurate.extract.fields.reading import Reading
from kbcurate.extract.fields.weights import Weights
from kbcurate.findings import FieldValue
from kbcurate.models.linear import LinearScorer

MOST_SENTENCES = 3500  # Of matched papers. More take longer and teach next to nothing.
FEWEST_MATCHED = 60  # Papers, however long.
FEWEST_CODED = 20  # Passages. With fewer, a code's words cannot be told from chance.
BLANK_CODE = LinearScorer(inverse_penalty=10)
# For a user's field once it has values. Rounded from fits to the built-in fields, with each
# learned from 6 to 20 studies as if a user had defined it.
OWN_CONTEXT = LinearScorer({"wording": 0.5, "names": 2.1, "names first in part": 0.7}, -2.3)
OWN_CHOICE = LinearScorer({"phrase": 0.6, "first": 0.4, "place": -0.3, "best sentence": -0.2}, 0.4)


def refit(task: Task, weights: Weights, lessons: Sequence[Lesson]) -> Weights:
    """Learns wording, phrases and codes. Context and choice need every sentence judged."""
    sentences: list[Example] = []
    phrases: list[Example] = []
    for lesson in _affordable(lessons):
        reading = Reading(analyse(lesson.article), weights)
        labels = lesson.labels
        if not task.passage:
            phrases += phrase_examples(reading, labels)
            if weights.pretrained:  # Matching finds every mention, a far cruder sign of relevance.
                labels = tuple(label for label in labels if label.direct)
        if labels:
            sentences += sentence_examples(reading, labels, passage=task.passage)
    if not weights.pretrained and any(example.right for example in phrases):
        weights = replace(weights, context=OWN_CONTEXT, choice=OWN_CHOICE)
    accepted = (label.values for lesson in lessons for label in lesson.labels if label.right)
    return replace(
        weights,
        wording=fitted(weights.wording, sentences),
        phrases=fitted(weights.phrases, phrases),
        codes=fitted_codes(weights.codes, (v for v in accepted if isinstance(v, FieldValue))),
    )


def fitted(scorer: LinearScorer, examples: Iterable[Example], rarest: int = 2) -> LinearScorer:
    """New features in fewer than `rarest` examples are left out: they only bloat the model."""
    kept = list(examples)
    counts = Counter(chain.from_iterable(example.features for example in kept))
    known = {name for name, count in counts.items() if count >= rarest} | set(scorer.coefficients)
    return scorer.fit(
        [{name: x for name, x in example.features.items() if name in known} for example in kept],
        [example.right for example in kept],
        [example.weight for example in kept],
    )


def fitted_codes(
    scorers: Mapping[str, LinearScorer], passages: Iterable[FieldValue]
) -> dict[str, LinearScorer]:
    coded = [(code_features(passage.value), passage.code) for passage in passages if passage.code]
    codes = {code for _, code in coded}
    if len(coded) < FEWEST_CODED or len(codes) < 2:
        return dict(scorers)
    return {
        code: fitted(
            scorers.get(code, BLANK_CODE),
            (Example(features, given == code, 1) for features, given in coded),
        )
        for code in sorted(codes)
    }


def spread(lessons: Iterable[Lesson]) -> list[Lesson]:
    """From each group in turn, so that a large review does not fill the front of the list."""
    groups: dict[str, list[Lesson]] = {}
    for lesson in lessons:
        groups.setdefault(lesson.group, []).append(lesson)
    return list(filter(None, chain.from_iterable(zip_longest(*groups.values()))))


def _affordable(lessons: Sequence[Lesson]) -> list[Lesson]:
    """Every paper that a curator judged, and a sample of the others."""
    kept = [lesson for lesson in lessons if _is_judged(lesson)]
    sentences = 0
    for papers, lesson in enumerate(spread(x for x in lessons if not _is_judged(x))):
        sentences += len(lesson.article.sentences)
        if sentences > MOST_SENTENCES and papers >= FEWEST_MATCHED:
            break
        kept.append(lesson)
    return kept


def _is_judged(lesson: Lesson) -> bool:
    return any(label.direct for label in lesson.labels)
