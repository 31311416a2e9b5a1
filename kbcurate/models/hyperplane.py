"""A linear model over a matrix, rescaled so that its scores are chances."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold

from kbcurate.models.archive import pack, unpack

Matrix = Any  # Dense or sparse, one row an example.
Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]

CALIBRATION_FOLDS = 3
# Calibration may flatten the scores of a model that learned nothing, but never reverse them.
LEAST_SLOPE = 1e-3


class Hyperplane(NamedTuple):
    coefficients: Floats
    intercept: float

    @classmethod
    def of(cls, fitted: Any) -> Hyperplane:
        """The plane of a fitted scikit-learn classifier."""
        return cls(fitted.coef_[0].astype(np.float32), float(np.ravel(fitted.intercept_)[0]))

    @property
    def is_trained(self) -> bool:
        return self.coefficients.size > 0

    def save(self) -> bytes:
        return pack(**self._asdict())

    @classmethod
    def load(cls, saved: bytes) -> Hyperplane:
        return cls(**unpack(saved))

    def margins(self, matrix: Matrix) -> Floats:
        return np.asarray(matrix @ self.coefficients, dtype=np.float64) + self.intercept

    def chances(self, matrix: Matrix) -> list[float]:
        return list(map(float, expit(self.margins(matrix))))


UNTRAINED = Hyperplane(np.zeros(0), 0.0)


def fit_calibrated(
    learn: Callable[[Matrix, Flags, Floats], Hyperplane],
    matrix: Matrix,
    labels: Sequence[bool],
    weights: Sequence[float],
) -> Hyperplane:
    """Learn a plane, then scale it on out-of-fold margins (Platt's method), keeping its ranking.

    An SVM, a pairwise loss and a class weight all give margins that are no log odds.
    """
    truth, importance = np.array(labels), np.array(weights, dtype=np.float64)
    if truth.all() or not truth.any():
        share = (truth.sum() + 1) / (len(truth) + 2)
        return Hyperplane(np.zeros(matrix.shape[1]), float(logit(share)))
    plane = learn(matrix, truth, importance)
    margins = plane.margins(matrix)
    if min(truth.sum(), (~truth).sum()) >= CALIBRATION_FOLDS:
        # Unshuffled, so that a paper's sentences mostly stay together.
        for seen, unseen in StratifiedKFold(CALIBRATION_FOLDS).split(margins, truth):
            part = learn(matrix[seen], truth[seen], importance[seen])
            margins[unseen] = part.margins(matrix[unseen])
    line = LogisticRegression().fit(margins[:, None], truth, sample_weight=importance)
    slope = max(float(line.coef_[0, 0]), LEAST_SLOPE)
    # Through the point where the fitted line meets the mean margin, whichever slope is used.
    middle = float(margins.mean())
    shift = float(line.decision_function([[middle]])[0]) - slope * middle
    return Hyperplane(slope * plane.coefficients, slope * plane.intercept + shift)
