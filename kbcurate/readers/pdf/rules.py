"""The horizontal lines that frame a table and underline its headers."""

from collections.abc import Iterable, Sequence
from operator import attrgetter

from kbcurate.readers.pdf.page import Extent, Line, Rule, overlap, width

SAME_HEIGHT = 1.0
JOINT = 1.5  # Word processors draw a border a cell at a time.
FULL = 0.8  # Of a table's width.


def join_rules(pieces: Iterable[Rule]) -> list[Rule]:
    """Whole rules from their pieces, from the top down."""
    levels: list[list[Rule]] = []
    for piece in sorted(set(pieces)):
        if not levels or piece.y - levels[-1][0].y > SAME_HEIGHT:
            levels.append([])
        levels[-1].append(piece)
    rules: list[Rule] = []
    for level in levels:
        y = level[0].y
        for _, left, right, drawn in sorted(level, key=attrgetter("drawn", "left")):
            last = rules[-1] if rules else None
            if last and (last.y, last.drawn) == (y, drawn) and left <= last.right + JOINT:
                rules[-1] = last._replace(right=max(right, last.right))
            else:
                rules.append(Rule(y, left, right, drawn))
    return rules


def between(rules: Sequence[Rule], above: Line, below: Line) -> list[Rule]:
    """The rules between two lines, except what underlines the words of the upper one."""
    return [rule for rule in rules if above.bottom <= rule.y <= below.baseline - below.size / 2]


def cross(rules: Sequence[Rule], extent: Extent) -> bool:
    """Whether some rule, whole or in pieces, runs across most of an extent."""
    covered: dict[tuple[float, bool], float] = {}
    for rule in rules:
        level = rule.y, rule.drawn
        covered[level] = covered.get(level, 0) + max(0, overlap(rule, extent))
    return max(covered.values(), default=0) > FULL * width(extent)
