"""A sentence as lists of measures and runs of figures, without the numbers that are no rate."""

import re

from kbcurate.extract.accuracy.figures import Figure, scan
from kbcurate.extract.accuracy.measures import RATES, find_measures
from kbcurate.vocab.mentions import Mention

Names = list[Mention]
Run = list[Figure]

_LOOK_BACK = 90  # Characters, enough to pass over a blanked interval.

_BRACKETED = re.compile(r"[(\[][^()\[\]]{0,80}[)\]]")
_NAME_SEPARATOR = re.compile(
    r"(?:[,;] (?:and )?|[/&] |(?:rates? |values? )?(?:and|as well as) |$)"
    r"(?!(?:but|while|whereas|with|although|because|which|when|as|\w{1,9}ing) )"
    r"(?:[a-z-]{1,14} ){0,2}"
)
_FIGURE_SEPARATOR = re.compile(
    r"(?:[,;:/&] ){0,2}(?:(?:and|or|vs\.?|versus|v|compared (?:with|to)|against) )?"
    r"(?:(?<= )[(\[] )?"  # As in "45/50 (90%) and 36/50 (72%)", once the fractions are blanked.
)
_DIRECT_LINK = re.compile(r"(?:(?:rates?|values?) )?(?:(?:was|were|is|are|of|[:=(\[]) ?){0,2}")
_LINK = re.compile(
    r"(?:[,:;=(\[/&]|\b(?:was|were|is|are|be|being|of|and|or|to|at|vs\.?|versus|respectively|only"
    r"|with|had|has|showed|a|an|reached|remained|about|approximately|both|all|lower|higher"
    r"|improved|increased|decreased|rose|fell))\s*+$"
)
_CUT_OFF = r"cut-? ?offs?|thresholds?|stenos[ie]s"
_SETTING = re.compile(
    rf"(?i)(?:(?:{_CUT_OFF})(?: values?)?(?: of| at)?|\bby|additional|further) \(?$"
)
_BARE_SETTING = re.compile(
    rf"(?i)(?:{_CUT_OFF}|points?|levels?|scores?|index|tit(?:er|re)s?)(?: values?)? (?:of|at|=) $"
    r"|[a-z]\($|[a-z)%][.,]$"  # A part of a name, or a citation that lost its superscript.
)
_UNIT = re.compile(
    r"(?:\s|\)(?=[A-Z]))?(?!(?:and|or|for|in|with|respective\w{0,2}|vs|versus|at|when|while|whereas|to|but|by"
    r"|compared|using|on|among|if|as|against|was|were|after|before|from)\b)-?[^\W\d]"
)
_NOT_A_RATE = re.compile(
    r"\)?\s?(?:or (?:more|greater|higher|less)|(?:\w{1,12} )?(?:stenos|narrow|diameter|reduction)"
    r"|higher|lower|greater|increase|decrease|patients|of (?:the )?(?:patients|cases|all|\d))"
)


class Lists:
    def __init__(self, text: str) -> None:
        figures, self._plain = scan(text)
        self._measures = find_measures(self._plain)
        rates = filter(self._could_be_rate, figures)
        groups: list[tuple[Names, Run]] = [([], [])]  # Each is one or the other.
        items: list[Mention | Figure] = [*self._measures, *rates]
        for item in sorted(items, key=lambda item: item.start):
            names, run = groups[-1]
            if isinstance(item, Mention):
                if not (names and _NAME_SEPARATOR.fullmatch(self.gap(names[-1], item))):
                    groups.append((names := [], []))
                while item.name in RATES and item.name in (name.name for name in names):
                    del names[0]  # It ended the clause before.
                names.append(item)
            else:
                if not (run and _FIGURE_SEPARATOR.fullmatch(self.gap(run[-1], item))):
                    groups.append(([], run := []))
                run.append(item)
        self.groups = [(names, run) for names, run in groups if names or self._are_rates(run)]

    def gap(self, first: Mention | Figure, second: Mention | Figure) -> str:
        """The words between two things, without asides, each followed by one space."""
        words = _BRACKETED.sub(" ", self._plain[first.end : second.start]).strip(" )]").split()
        return "".join(f"{word} " for word in words)

    def is_direct(self, name: Mention, figure: Figure) -> bool:
        """As in "sensitivity was 90%", with nothing else between them."""
        return bool(_DIRECT_LINK.fullmatch(self.gap(name, figure)))

    def _are_rates(self, run: Run) -> bool:
        return any(f.percent or f.decimals or self._follows_name(f) for f in run)

    def _follows_name(self, figure: Figure) -> bool:
        near = (name for name in self._measures if 0 <= figure.start - name.end < _LOOK_BACK)
        return any(self.is_direct(name, figure) for name in near)

    def _could_be_rate(self, figure: Figure) -> bool:
        plain, before = self._plain, (max(figure.start - 30, 0), figure.start)
        if _NOT_A_RATE.match(plain, figure.end) or _SETTING.search(plain, *before):
            return False
        if figure.percent and figure.exact:
            return True
        named = any(name.start == figure.end + 1 for name in self._measures)
        if not named and _UNIT.match(plain, figure.end):
            return False
        if self._follows_name(figure):
            return True
        is_count = figure.value > 100 and not figure.decimals
        if is_count or _BARE_SETTING.search(plain, *before):
            return False
        return bool(_LINK.search(plain, max(figure.start - _LOOK_BACK, 0), figure.start))
