"""One field's weights applied to one paper."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from kbcurate.extract.fields.paper import Paper
from kbcurate.extract.fields.sentence_features import context_features, wording_features
from kbcurate.extract.fields.values import Candidate, find_candidates
from kbcurate.extract.fields.weights import Weights
from kbcurate.models.linear import Features, sigmoid


@dataclass
class Reading:
    """Sentences are scored by their wording, the best of them yield values, and sentences are
    then scored again, by their neighbours and the values that they name."""

    paper: Paper
    weights: Weights
    known: Sequence[str] = ()  # The values of the review's other studies.

    @cached_property
    def margins(self) -> list[float]:
        return list(map(self.weights.wording.margin, wording_features(self.paper)))

    @cached_property
    def candidates(self) -> list[Candidate]:
        if not self.weights.phrases.coefficients:
            return []
        return find_candidates(self.paper, self.margins, self.weights.phrases, self.known)

    @cached_property
    def context(self) -> list[Features]:
        values = [(phrase, sigmoid(margin)) for phrase, margin in self.candidates]
        return context_features(self.paper, self.margins, values)

    @cached_property
    def scores(self) -> list[float]:
        return self.weights.context.score(self.context)
