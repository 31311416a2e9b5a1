"""Logistic regression over named features. Scoring needs neither NumPy nor scikit-learn."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import repeat
from typing import Self

lazy from sklearn.feature_extraction import DictVectorizer
lazy from sklearn.linear_model import LogisticRegression

Features = Mapping[str, float]

# The earlier model's opinion enters a refit as one feature. Scaling it up all but exempts it
# from the penalty, so that with little data the refit stays close to the earlier model.
PRIOR = "(prior)"
PRIOR_SCALE = 5.0
NEGLIGIBLE_WEIGHT = 1e-3


def sigmoid(margin: float) -> float:
    return 0.5 * (1 + math.tanh(margin / 2))


@dataclass(frozen=True)
class LinearScorer:
    coefficients: Mapping[str, float] = field(default_factory=dict)
    intercept: float = 0.0
    inverse_penalty: float = 1.0

    def margin(self, features: Features) -> float:
        coefficients = map(self.coefficients.get, features, repeat(0.0))
        return self.intercept + math.sumprod(coefficients, features.values())

    def score(self, examples: Sequence[Features]) -> list[float]:
        return [sigmoid(self.margin(features)) for features in examples]

    def fit(
        self, examples: Sequence[Features], labels: Sequence[bool], weights: Sequence[float]
    ) -> Self:
        if len(set(labels)) < 2:
            return self

        vectorizer = DictVectorizer()
        matrix = vectorizer.fit_transform(
            {**features, PRIOR: PRIOR_SCALE * self.margin(features)} for features in examples
        )
        fitted = LogisticRegression(alpha=1 / self.inverse_penalty, max_iter=1000)
        fitted.fit(matrix, labels, sample_weight=weights)

        learned = dict(zip(vectorizer.feature_names_, fitted.coef_[0].tolist(), strict=True))
        trust = PRIOR_SCALE * learned.pop(PRIOR)
        for name, coefficient in self.coefficients.items():
            learned[name] = learned.get(name, 0.0) + trust * coefficient
        kept = {name: round(w, 4) for name, w in learned.items() if abs(w) >= NEGLIGIBLE_WEIGHT}
        intercept = float(fitted.intercept_[0]) + trust * self.intercept
        return replace(self, coefficients=kept, intercept=intercept)

    def save(self) -> bytes:
        return json.dumps(vars(self), sort_keys=True, separators=(",", ":")).encode()

    @classmethod
    def load(cls, saved: bytes) -> Self:
        return cls(**json.loads(saved))
