"""Which figures of a sentence belong to which measure."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from kbcurate.extract.accuracy.figures import Figure, scan
from kbcurate.extract.accuracy.measures import RATES, find_measures
from kbcurate.vocab.mentions import Mention

_BRACKETED = re.compile(r"[(\[][^()\[\]]{0,80}[)\]]")
_NAME_SEPARATOR = re.compile(
    r"(?:[,;] ?(?:and )?| ?[/&] ?|(?:rates? |values? )?(?:and|as well as) |$)"
    r"(?!(?:but|while|whereas|with|although|because|which|when|as) )(?:[a-z-]{1,14} ){0,2}"
)
_VERSUS = r"(?:vs\.?|versus|v|compared (?:with|to)|against)"
_FIGURE_SEPARATOR = re.compile(rf"(?:[,;/&] ?){{0,2}}(?:(?:and|or|{_VERSUS}) )?")
_CONTRAST = re.compile(_VERSUS)
_BEFORE_NAME = re.compile(r"(?:(?:overall|diagnostic|clinical|of|for|in|-{2}) )?")
_LINK = re.compile(
    r"(?:[,:;=(\[/&]|\b(?:was|were|is|are|be|being|of|and|or|to|at|vs\.?|versus|respectively|only|"
    r"with|had|has|showed|a|an|reached|remained|about|approximately|both|all))\s{0,80}$"
)
_DIRECT_LINK = re.compile(r"(?:(?:rates?|values?) )?(?:(?:was|were|is|are|of|at|[:=(\[]) ?){0,2}")
_SETTING = re.compile(
    r"(?:cut-? ?offs?|thresholds?|points?|levels?|scores?|index|tit(?:er|re)s?|stenos[ie]s|by)"
    r"(?: (?:values?|points?))?(?: (?:of|was|at|=))? \(?$",
    re.IGNORECASE,
)
_UNIT = re.compile(
    r"\s?(?!(?:and|or|for|in|with|respective\w*|vs|versus|at|when|while|whereas|to|but|by|compared|"
    r"using|on|among|if|as|against|was|were|after|before|from)\b)-?[^\W\d]"
)
_NOT_A_RATE = re.compile(
    r"\)?\s?(?:or (?:more|greater|higher|less)|(?:\w{1,12} )?(?:stenos|narrowing|diameter|reduction)"
    r"|higher|lower|greater|increase|decrease|of (?:the )?(?:patients|cases|all|\d))"
)
_LOOK_BACK = 90


class Series(NamedTuple):
    """One measure's figures, in the order of the tests or groups they are for."""

    measure: Mention
    figures: list[Figure]
    form: str  # The construction that tied them together.


class Parsed(NamedTuple):
    series: list[Series]
    pattern: list[Mention]  # The measures that further figures would follow.


def parse(text: str, pattern: Sequence[Mention] = ()) -> Parsed:
    """`pattern` lets "The values for CT were 80% and 90%" follow the sentence before."""
    figures, plain = scan(text)
    measures = find_measures(plain)
    return _Binder(plain, measures, figures, pattern).bind()


def _gap(plain: str, start: int, end: int) -> str:
    """The words between two things, without asides, each followed by one space."""
    words = _BRACKETED.sub(" ", plain[start:end]).strip(" )]").split()
    return "".join(f"{word} " for word in words)


class _Binder:
    def __init__(
        self, plain: str, names: list[Mention], figures: list[Figure], pattern: Sequence[Mention]
    ) -> None:
        self.plain = plain
        self.items: list[Mention | Figure] = sorted([*names, *figures], key=lambda i: i.start)
        self.series: list[Series] = []
        self.pattern = list(pattern)
        self.waiting: list[Mention] = []  # Named, with no figures yet.
        self.carried = bool(pattern)

    def bind(self) -> Parsed:
        groups = list(self._groups())
        for index, (names, run) in enumerate(groups):
            if names:
                self.waiting, self.carried = names, False
            elif run:
                later = groups[index + 1 : index + 3]
                before_name = self._take_names_after(run, *later) if later else []
                if rest := run[: len(run) - len(before_name)]:
                    self._follow(rest)
                if before_name:
                    names = later[0][0]
                    taken = 1 if len(before_name) < len(names) else len(names)
                    self._assign(names[:taken], before_name, "before its name")
                    del names[:taken]
                    self.waiting = []
        return Parsed(self.series, self.pattern)

    def _groups(self) -> Iterator[tuple[list[Mention], list[Figure]]]:
        """Lists of measures and runs of figures, in order."""
        names: list[Mention] = []
        run: list[Figure] = []
        name_ends = {item.end for item in self.items if isinstance(item, Mention)}
        name_starts = {item.start for item in self.items if isinstance(item, Mention)}
        for item in self.items:
            if isinstance(item, Mention):
                joined = names and _NAME_SEPARATOR.fullmatch(self._between(names[-1], item))
            elif self._could_be_rate(item, name_ends, name_starts):
                joined = run and _FIGURE_SEPARATOR.fullmatch(self._between(run[-1], item))
            else:
                continue
            if not joined:
                yield from self._kept(names, run, name_ends)
                names, run = [], []
            names.append(item) if isinstance(item, Mention) else run.append(item)
        yield from self._kept(names, run, name_ends)

    def _kept(
        self, names: list[Mention], run: list[Figure], name_ends: set[int]
    ) -> Iterator[tuple[list[Mention], list[Figure]]]:
        marked = any(f.percent or f.decimals for f in run)
        if names or marked or (run and self._follows_name(run[0], name_ends)):
            yield names, run

    def _follows_name(self, figure: Figure, name_ends: set[int]) -> bool:
        ends = (end for end in range(figure.start - 12, figure.start + 1) if end in name_ends)
        return any(_DIRECT_LINK.fullmatch(_gap(self.plain, end, figure.start)) for end in ends)

    def _could_be_rate(self, figure: Figure, name_ends: set[int], name_starts: set[int]) -> bool:
        if _NOT_A_RATE.match(self.plain, figure.end):
            return False
        if self._follows_name(figure, name_ends) and figure.percent:
            return True
        before = max(figure.start - _LOOK_BACK, 0), figure.start
        if _SETTING.search(self.plain, max(figure.start - 30, 0), figure.start):
            return False
        if figure.percent and figure.exact:
            return True
        linked = _LINK.search(self.plain, *before) or self._follows_name(figure, name_ends)
        named = figure.end + 1 in name_starts
        return bool(linked) and (named or not _UNIT.match(self.plain, figure.end))

    def _between(self, first: Mention | Figure, second: Mention | Figure) -> str:
        return _gap(self.plain, first.end, second.start)

    def _take_names_after(
        self, run: list[Figure], *later: tuple[list[Mention], list[Figure]]
    ) -> list[Figure]:
        """The end of a run that stands before its measure, as in "and 90% specificity"."""
        names = later[0][0]
        if not names or not _BEFORE_NAME.fullmatch(self._between(run[-1], names[0])):
            return []
        next_run = later[1][1] if len(later) > 1 else []
        has_own = next_run and _DIRECT_LINK.fullmatch(self._between(names[-1], next_run[0]))
        if self.waiting and self._between(self.waiting[-1], run[0]).count(" ") <= 2:
            if has_own and len(names) == 1:
                return []
            if len(run) > len(self.waiting):
                return run[len(self.waiting) :]
            if _DIRECT_LINK.fullmatch(self._between(self.waiting[-1], run[0])):
                return []
        self.waiting = []
        return run

    def _follow(self, run: list[Figure]) -> None:
        if self.waiting:
            self._assign(self.waiting, run, "after its name")
            self.waiting = []
        elif len(self.pattern) > 1 and len(run) % len(self.pattern) == 0:
            self._deal(self.pattern, run, "carried over" if self.carried else "repeated")
        elif self.series and self.series[-1].form.endswith("its name"):
            self.series[-1].figures.extend(run)

    def _assign(self, names: list[Mention], run: list[Figure], form: str) -> None:
        if len(names) == 1:
            self._extend_pattern(names[0], len(run))
            self.series.append(Series(names[0], list(run), form))
            return
        self.pattern = list(names)
        if len(run) % len(names) == 0:
            self._deal(names, run, "list")
        elif len(run) == 1:
            self._share(names, run[0])
        else:
            # The list holds a measure that is not known here, most likely after those that are.
            self.series += (Series(n, [f], "misfit") for n, f in zip(names, run, strict=False))

    def _extend_pattern(self, name: Mention, figures: int) -> None:
        last = self.series[-1] if self.series else None
        going_on = last and last.form.endswith("its name") and len(last.figures) == figures == 1
        repeats = name.name in RATES and name.name in (known.name for known in self.pattern)
        self.pattern = [*self.pattern, name] if going_on and not repeats else [name]

    def _share(self, names: list[Mention], figure: Figure) -> None:
        """One figure after several names: "specificity and PPV of 100%"."""
        qualified = self._between(names[-2], names[-1]).replace(",", "").split()[1:]
        sharers = names[-1:] if set(qualified) - {"a", "the"} else names
        self.series += (Series(name, [figure], "shared") for name in sharers)

    def _deal(self, names: list[Mention], run: list[Figure], form: str) -> None:
        rounds = len(run) // len(names)
        by_measure = rounds > 1 and self._is_by_measure(run, rounds)
        form = "by measure" if by_measure else form if rounds == 1 else "several rounds"
        for place, name in enumerate(names):
            own = (
                run[place * rounds : (place + 1) * rounds]
                if by_measure
                else run[place :: len(names)]
            )
            self.series.append(Series(name, own, form))

    def _is_by_measure(self, run: list[Figure], rounds: int) -> bool:
        """Whether all of one measure come first, as in "90% vs 83% and 18% vs 63%"."""
        gaps = [self._between(first, second) for first, second in pairwise(run)]
        width = len(run) // rounds
        if width == rounds:
            return bool(_CONTRAST.search(gaps[0]))
        strength = [";" in gap or ("and" in gap) + ("," in gap) * 0.5 for gap in gaps]
        strength = [2 if ";" in gap else value for gap, value in zip(gaps, strength, strict=True)]
        return min(strength[rounds - 1 :: rounds]) > min(strength[width - 1 :: width])
