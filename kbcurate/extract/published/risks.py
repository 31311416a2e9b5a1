"""Wadhwa et al. (2020), section 2.4: pairs of a mutation and a risk estimate, from sentences."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import ClassVar

from kbcurate.article import Article
from kbcurate.extract.extractor import Hints, Lesson
from kbcurate.extract.published.method import SCIBERT, Labelled, Method, Settings, judged_sentences
from kbcurate.extract.published.printed import Printed, read_sentences
from kbcurate.findings import Evidence, Finding, Risk
from kbcurate.models.encoder import Encoder
from kbcurate.models.entities import EntityScorer
from kbcurate.models.finetuning import Schedule
from kbcurate.models.pairs import Pair, Span
from kbcurate.models.relations import (
    DisjointScorer,
    JointNetwork,
    JointScorer,
    LinkerNetwork,
    TaggerNetwork,
)

PARTS = ("estimate", "gene", "variant", "cancer", "measure", "ci_lower", "ci_upper")


class PairMethod(Method[Pair]):
    def labelled_sentences(self, lesson: Lesson) -> Iterator[Labelled[Pair]]:
        risks = defaultdict(list)
        for label in lesson.labels:
            if label.right and isinstance(label.values, Risk):
                for place in label.places:
                    risks[place.sentence].append(label.values)
        printed = read_sentences(lesson.article, lesson.hints.vocabulary)
        for position in judged_sentences(lesson):
            if sentence := printed.get(position):
                true = {pair for risk in risks[position] for pair in sentence.pairs_of(risk)}
                # A risk whose mutation is named elsewhere makes its sentence no negative.
                if true or not risks[position]:
                    yield Labelled(sentence.pairs, [pair in true for pair in sentence.pairs])

    def extract(self, article: Article, hints: Hints) -> list[Finding]:
        printed = read_sentences(article, hints.vocabulary)
        pairs = [pair for sentence in printed.values() for pair in sentence.pairs]
        scores = dict(zip(pairs, self.scorer.score(pairs), strict=True))
        findings = [
            Finding(risk, score, (Evidence.of_sentence(article, position, *number),))
            for position, sentence in printed.items()
            for risk, score, number in _risks(sentence, scores)
        ]
        return _without_repeats(findings)


class Joint(PairMethod):
    DEFAULTS: ClassVar[Settings] = {
        "encoder": SCIBERT,
        "epochs": 8,
        "batch_size": 16,
        "learning_rate": 5e-5,
    }
    SCORER = JointScorer

    @classmethod
    def new_scorer(cls, settings: Settings) -> JointScorer:
        network = JointNetwork(Encoder.pretrained(settings["encoder"]))
        return JointScorer(network, Schedule.of(settings))


class Disjoint(PairMethod):
    DEFAULTS = Joint.DEFAULTS
    SCORER = DisjointScorer

    @classmethod
    def new_scorer(cls, settings: Settings) -> DisjointScorer:
        encoder = Encoder.pretrained(settings["encoder"])  # Each network trains its own copy.
        return DisjointScorer(TaggerNetwork(encoder), LinkerNetwork(encoder), Schedule.of(settings))


class EntitySvm(PairMethod):
    DEFAULTS: ClassVar[Settings] = {"encoder": SCIBERT}
    SCORER = EntityScorer

    @classmethod
    def new_scorer(cls, settings: Settings) -> EntityScorer:
        return EntityScorer(Encoder.pretrained(settings["encoder"]))


def _risks(sentence: Printed, scores: dict[Pair, float]) -> Iterator[tuple[Risk, float, Span]]:
    """One risk for each number that has a related mutation."""
    related = defaultdict(list)
    for pair in sorted(sentence.pairs, key=lambda pair: -scores[pair]):
        if scores[pair]:
            related[pair.number].append(pair)
    for number, pairs in related.items():
        yield sentence.risk(number, [pair.mutation for pair in pairs]), scores[pairs[0]], number


def _without_repeats(findings: Sequence[Finding]) -> list[Finding]:
    """A paper repeats its results. The surest statement stands, with the others as evidence."""
    kept: list[Finding] = []
    for finding in sorted(findings, key=lambda finding: -(finding.score or 0)):
        n = next((n for n, other in enumerate(kept) if _restates(finding, other)), None)
        if n is None:
            kept.append(finding)
        else:
            kept[n] = replace(kept[n], evidence=kept[n].evidence + finding.evidence)
    return kept


def _restates(first: Finding, second: Finding) -> bool:
    parts = ((getattr(first.values, p), getattr(second.values, p)) for p in PARTS)
    return all(a is None or b is None or a == b for a, b in parts)
