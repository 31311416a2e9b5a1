"""Weighted examples, and the least change to a scorer that fits them."""

from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.feature_extraction import DictVectorizer

from kbcurate.models.linear import NEGLIGIBLE_WEIGHT, Features, LinearScorer

Vector = NDArray[np.float64]


@dataclass
class Batch:
    features: list[Features] = field(default_factory=list)
    signs: list[int] = field(default_factory=list)
    weights: list[float] = field(default_factory=list)

    def add(self, features: Features, right: bool, weight: float) -> None:
        self.features.append(features)
        self.signs.append(1 if right else -1)
        self.weights.append(weight)

    def teach(self, scorer: LinearScorer) -> LinearScorer:
        """Logistic regression whose penalty pulls each weight towards its present value.

        `LinearScorer.fit` would rescale all the present weights together, and so wear down what
        is known about clues that these examples never show.
        """
        if not any(self.features):
            return scorer
        vectorizer = DictVectorizer()
        matrix = vectorizer.fit_transform(self.features)
        offsets = np.array([scorer.margin(features) for features in self.features])
        signs = np.array(self.signs)
        weights = scorer.inverse_penalty * np.array(self.weights)

        def loss(changes: Vector) -> tuple[float, Vector]:
            margins = signs * (offsets + matrix @ changes)
            value = weights @ np.logaddexp(0, -margins) + changes @ changes / 2
            return value, changes - matrix.T @ (weights * signs * expit(-margins))

        changes = minimize(loss, np.zeros(matrix.shape[1]), jac=True, method="L-BFGS-B").x
        learned = dict(scorer.coefficients)
        for name, change in zip(vectorizer.feature_names_, changes.tolist(), strict=True):
            learned[name] = learned.get(name, 0.0) + change
        kept = {name: round(w, 3) for name, w in learned.items() if abs(w) >= NEGLIGIBLE_WEIGHT}
        return replace(scorer, coefficients=kept)
