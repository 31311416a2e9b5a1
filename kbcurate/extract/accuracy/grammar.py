"""Which figures of a sentence belong to which measure."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from kbcurate.extract.accuracy.figures import Figure
from kbcurate.extract.accuracy.lists import Lists, Names, Run
from kbcurate.extract.accuracy.measures import OTHER, RATES
from kbcurate.vocab.mentions import Mention

NAMED = "named"  # "sensitivity was 90%", or "90% sensitivity".
LISTED = "listed"  # "sensitivity and specificity were 90% and 80%".
REPEATED = "repeated"  # "..., and 70% and 60% for CT".
CARRIED = "carried over"  # The same, in a later sentence.
SHARED = "shared"  # "sensitivity and specificity were 100%".
ROUNDS = "several rounds"  # "were 90% and 80%, 70% and 60%".
AMBIGUOUS = "ambiguous rounds"
MISFIT = "misfit"  # More or fewer figures than measures.

_BEFORE_NAME = re.compile(r"(?:(?:overall|diagnostic|clinical|rate of|of|for|in|--) )?")
_CONTRAST = re.compile(r"v|compared|against")


class Series(NamedTuple):
    """One measure's figures, in the order of the tests or groups they are for."""

    measure: Mention
    figures: list[Figure]
    form: str  # The construction that tied them together.
    run_end: int  # Where the figures listed with its first one end.


class Parsed(NamedTuple):
    series: list[Series]
    pattern: list[Mention]  # The measures that further figures would follow.


def parse(text: str, pattern: Sequence[Mention] = ()) -> Parsed:
    """`pattern` lets "The values for CT were 80% and 90%" follow the sentence before."""
    return _Binder(Lists(text), pattern).bind()


class _Binder:
    def __init__(self, lists: Lists, pattern: Sequence[Mention]) -> None:
        self.lists = lists
        self.series: list[Series] = []
        self.pattern = list(pattern)
        self.waiting: Names = []  # Named, with no figures yet.
        self.carried = bool(pattern)

    def bind(self) -> Parsed:
        groups = [*self.lists.groups, ([], []), ([], [])]
        for (names, run), (next_names, _), (_, next_run) in zip(
            groups, groups[1:], groups[2:], strict=False
        ):
            if names:
                self.waiting, self.carried = names, False
            elif run:
                ahead = self._figures_before(next_names, run, next_run)
                if rest := run[: len(run) - len(ahead)]:
                    self._follow(rest)
                if ahead:
                    taken = 1 if len(ahead) < len(next_names) else len(next_names)
                    self._assign(next_names[:taken], ahead)
                    del next_names[:taken]
                    self.waiting = []
        return Parsed(self.series, self.pattern)

    def _figures_before(self, names: Names, run: Run, next_run: Run) -> Run:
        """The end of a run that stands before its measure, as in "and 90% specificity"."""
        if not names or not _BEFORE_NAME.fullmatch(self.lists.gap(run[-1], names[0])):
            return []
        if self.waiting and self.lists.is_direct(self.waiting[-1], run[0]):
            has_own = len(names) == 1 and next_run and self.lists.is_direct(names[0], next_run[0])
            return [] if has_own else run[len(self.waiting) :]
        return run

    def _follow(self, run: Run) -> None:
        if names := self.waiting:
            self.waiting = []
            # "... 90% and specificity 80%, compared with 70% and 60%" ends with a second round.
            ends_round = len(names) == 1 and len(run) == len(self.pattern) + 2 > 2
            if (
                ends_round
                and self._after_one_figure()
                and _CONTRAST.search(self.lists.gap(*run[:2]))
            ):
                self._assign(names, run[:1])
                self._follow(run[1:])
            else:
                self._assign(names, run)
        elif len(self.pattern) > 1 and len(run) % len(self.pattern) == 0:
            if not self.carried:
                self._deal(self.pattern, run, REPEATED)
            elif any(figure.percent or figure.is_proportion for figure in run):
                here = [name._replace(start=run[0].start) for name in self.pattern]
                self._deal(here, run, CARRIED)
        elif self.series and self.series[-1].form == NAMED:
            self.series[-1].figures.extend(run)

    def _assign(self, names: Names, run: Run) -> None:
        if len(names) == 1:
            self._extend_pattern(names[0], len(run))
            self.series.append(Series(names[0], list(run), NAMED, run[-1].end))
            return
        self.pattern = list(names)
        if len(run) % len(names) == 0:
            self._deal(names, run, LISTED)
        elif len(run) == 1:
            # In "high sensitivity and low specificity (40%)" the figure is the last one's alone.
            words = set(re.findall(r"\w+", self.lists.gap(names[-2], names[-1])))
            sharers = names if words <= {"and", "a", "the"} else names[-1:]
            self.series += (Series(name, list(run), SHARED, run[0].end) for name in sharers)
        else:
            # The list holds a measure that is not known here, most likely after those that are.
            self.pattern += [names[-1]._replace(name=OTHER)] * (len(run) - len(names))
            pairs = zip(names, run, strict=False)
            self.series += (Series(name, [figure], MISFIT, run[-1].end) for name, figure in pairs)

    def _extend_pattern(self, name: Mention, figures: int) -> None:
        """Measures named one by one set a pattern too, but an aside does not end a list's."""
        if figures == 1 and self._after_one_figure():
            is_new = name.name not in RATES or all(name.name != n.name for n in self.pattern)
            if is_new and self.pattern[-1:] == [self.series[-1].measure]:
                self.pattern.append(name)
                return
        if name.name in RATES or len(self.pattern) < 2:
            self.pattern = [name]

    def _after_one_figure(self) -> bool:
        return any(last.form == NAMED and len(last.figures) == 1 for last in self.series[-1:])

    def _deal(self, names: Names, run: Run, form: str) -> None:
        """Figures come a round of measures at a time, unless their separators say otherwise."""
        width, rounds = len(names), len(run) // len(names)
        gaps = [self.lists.gap(first, second) for first, second in pairwise(run)]
        by_measure = False
        if rounds == width:
            by_measure = bool(_CONTRAST.match(gaps[0]))
            form = ROUNDS if _CONTRAST.match(gaps[0]) or _CONTRAST.match(gaps[1]) else AMBIGUOUS
        elif rounds > 1:
            size = min((size for size in (rounds, width) if _splits(gaps, size)), default=None)
            by_measure, form = size == rounds, ROUNDS if size else AMBIGUOUS
        for place, name in enumerate(names):
            own = run[place * rounds : (place + 1) * rounds] if by_measure else run[place::width]
            self.series.append(Series(name, own, form, run[-1].end))


def _splits(gaps: list[str], size: int) -> bool:
    """Whether a run falls into like groups of a size, set apart by another separator."""
    groups = {tuple(gaps[start : start + size - 1]) for start in range(0, len(gaps), size)}
    return len(groups) == 1 and gaps[0] not in gaps[size - 1 :: size]
