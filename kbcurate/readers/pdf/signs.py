"""Recognises a mathematical sign from a picture of it."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

MAX_DISTANCE = 0.085  # From ink to stroke, in widths of the sign.
MAX_POINTS = 120
POINTS_A_STROKE = 12
# Strokes as x1, y1, x2, y2, in a unit square with its origin at the top left.
_UNDERLINE = (0, 0.95, 1, 0.95)
_STROKES: list[tuple[str, list[tuple[float, float, float, float]]]] = [
    ("<", [(1, 0.05, 0, 0.5), (0, 0.5, 1, 0.95)]),
    (">", [(0, 0.05, 1, 0.5), (1, 0.5, 0, 0.95)]),
    ("≤", [(1, 0.04, 0, 0.37), (0, 0.37, 1, 0.72), _UNDERLINE]),
    ("≥", [(0, 0.04, 1, 0.37), (1, 0.37, 0, 0.72), _UNDERLINE]),
    ("≤", [(1, 0.04, 0, 0.37), (0, 0.37, 1, 0.7), (0, 0.63, 1, 0.96)]),
    ("≥", [(0, 0.04, 1, 0.37), (1, 0.37, 0, 0.7), (1, 0.63, 0, 0.96)]),
    ("+", [(0, 0.5, 1, 0.5), (0.5, 0, 0.5, 1)]),
    ("±", [(0, 0.38, 1, 0.38), (0.5, 0, 0.5, 0.8), _UNDERLINE]),
    ("±", [(0, 0.5, 1, 0.5), (0.5, 0, 0.5, 1), _UNDERLINE]),
    ("×", [(0, 0, 1, 1), (0, 1, 1, 0)]),
    ("=", [(0, 0.1, 1, 0.1), (0, 0.9, 1, 0.9)]),
    ("=", [(0, y, 1, y) for y in (0.07, 0.24, 0.76, 0.93)]),
    ("*", [(0.5, 0, 0.5, 1), (0, 0.25, 1, 0.75), (0, 0.75, 1, 0.25)]),
]


def recognise_sign(inked: NDArray[np.bool_]) -> str | None:
    """The sign whose strokes the ink follows closely, and covers."""
    points = np.argwhere(inked)[:, ::-1].astype(float)
    if len(points) < POINTS_A_STROKE:
        return None
    points -= points.min(axis=0)
    points = points / np.maximum(points.max(axis=0), 1)
    places = points[:: len(points) // MAX_POINTS + 1] @ (1, 1j)
    distance, sign = min((_distance(places, strokes), sign) for sign, strokes in _templates())
    return sign if distance < MAX_DISTANCE else None


def _distance(places: NDArray[np.complex128], strokes: NDArray[np.complex128]) -> float:
    apart = abs(places[:, None] - strokes)
    return float(max(np.sqrt((apart.min(axis=axis) ** 2).mean()) for axis in (0, 1)))


@cache
def _templates() -> list[tuple[str, NDArray[np.complex128]]]:
    def trace(x1: float, y1: float, x2: float, y2: float) -> NDArray[np.complex128]:
        return np.linspace(complex(x1, y1), complex(x2, y2), POINTS_A_STROKE, dtype=np.complex128)

    return [(sign, np.concatenate([trace(*s) for s in strokes])) for sign, strokes in _STROKES]
