"""What is printed on a page. Lengths are in points, with y growing down the text."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

Rectangle = tuple[float, float, float, float]

ASCENT = 0.75  # Of the font size, as is the descent.
DESCENT = 0.2


class Style(NamedTuple):
    font: str
    size: float
    bold: bool


@dataclass(slots=True)
class Word:
    """Characters with no space or change of style between them."""

    text: str
    left: float
    right: float
    baseline: float
    style: Style
    spaced: bool  # The PDF has a space before it.


@dataclass(slots=True, eq=False)
class Line:
    """Words on one baseline, with their subscripts and superscripts, up to a wide gap."""

    words: list[Word]
    text: str
    left: float
    right: float
    baseline: float
    style: Style  # The commonest.
    size: float
    top: float
    bottom: float


class Rule(NamedTuple):
    """A horizontal line, or the top or bottom edge of a shaded box."""

    y: float
    left: float
    right: float
    drawn: bool  # Not just the edge of a shade.


class Wall(NamedTuple):
    """A vertical line."""

    x: float
    top: float
    bottom: float


@dataclass
class Page:
    """The text of a page that runs in one direction, turned upright."""

    number: int
    top: float
    bottom: float
    turns: int  # Quarter turns anticlockwise.
    main: bool  # Most of the page's text runs this way.
    lines: list[Line]
    rules: list[Rule] = field(default_factory=list)
    walls: list[Wall] = field(default_factory=list)
    tables: list[Rule] = field(default_factory=list)  # Where each was taken from.

    def remove(self, lines: Iterable[Line]) -> None:
        unwanted = set(lines)
        self.lines = [line for line in self.lines if line not in unwanted]


class Extent(Protocol):
    @property
    def left(self) -> float: ...
    @property
    def right(self) -> float: ...


class Span(NamedTuple):
    left: float
    right: float


def upright(box: Rectangle, turns: int) -> Rectangle:
    """A box of the page as left, top, right and bottom, for a reader of turned text."""
    left, bottom, right, top = box
    return (
        (left, -top, right, -bottom),
        (bottom, left, top, right),
        (-right, bottom, -left, top),
        (-top, -right, -bottom, -left),
    )[turns]


def span_of(items: Iterable[Extent]) -> Span:
    lefts, rights = zip(*((item.left, item.right) for item in items), strict=True)
    return Span(min(lefts), max(rights))


def overlap(a: Extent, b: Extent) -> float:
    """The width that two things share; negative when there is a gap between them."""
    return min(a.right, b.right) - max(a.left, b.left)


def width(item: Extent) -> float:
    return item.right - item.left


def centre(item: Extent) -> float:
    return (item.left + item.right) / 2


def commonest_style(items: Iterable[Word | Line]) -> Style:
    lengths: Counter[Style] = Counter()
    for item in items:
        lengths[item.style] += len(item.text)
    return max(lengths, key=lengths.__getitem__)
