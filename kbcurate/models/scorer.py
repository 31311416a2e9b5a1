"""The protocol that every trainable model follows."""

from collections.abc import Sequence
from typing import Protocol, Self


class Scorer[Example](Protocol):
    """Gives each example, such as a sentence or a set of features, its chance of being right."""

    def fit(
        self, examples: Sequence[Example], labels: Sequence[bool], weights: Sequence[float]
    ) -> Self:
        """A new scorer that starts from this one and has learned from the examples."""

    def score(self, examples: Sequence[Example]) -> list[float]: ...

    def save(self) -> bytes:
        """Plain data, since loading a pickle would run whatever the database held."""

    @classmethod
    def load(cls, saved: bytes) -> Self: ...
