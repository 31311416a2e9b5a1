"""The protocol that every trainable model follows."""

from collections.abc import Sequence
from typing import Protocol, Self, TypeVar

Example_contra = TypeVar("Example_contra", contravariant=True)


class Scorer(Protocol[Example_contra]):
    """Gives each example, such as a sentence or a set of features, its chance of being right."""

    def fit(
        self, examples: Sequence[Example_contra], labels: Sequence[bool], weights: Sequence[float]
    ) -> Self:
        """A new scorer that starts from this one and has learned from the examples."""

    def score(self, examples: Sequence[Example_contra]) -> list[float]: ...

    def save(self) -> bytes:
        """Plain data, since loading a pickle would run whatever the database held."""

    @classmethod
    def load(cls, saved: bytes) -> Self: ...
