"""A name as it occurs in a text."""

from typing import NamedTuple


class Mention(NamedTuple):
    name: str  # Normalised.
    start: int
    end: int
    sure: bool = True  # False where only its shape, or an everyday word, suggests it.
