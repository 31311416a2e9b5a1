"""One printed estimate, with every gene, cancer and so on that it might be about."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from kbcurate.article import Article
from kbcurate.findings import Evidence
from kbcurate.vocab.mentions import Mention

# The parts of a risk that are linked to its estimate, named as in `Risk`.
SUBJECTS = ("variant", "gene", "cancer")
SLOTS = (*SUBJECTS, "age", "sex", "race", "subgroup", "carriers")
_POOL_SEPARATORS = {"gene": ",", "cancer": ", "}

_LIST_GAP = re.compile(
    r"(?: (?:years?|cancers?|genes?|mutations?|carriers))?[-\s]?(?:\([A-Za-z][\w.>-]{1,20}\))?"
    r"\s?[,/&+–-]?\s?(?:(?:and/or|and|or) )?(?:(?:the|for|in|of) ){0,2}(?:[a-z]{1,6}_)?"
)
_COMPARATOR = re.compile(
    r"(?:\b(?:vs\.?|versus|than(?: that| those)?|compared (?:with|to)|relative to|exclu\w+|except|"
    r"without|adjust\w+ for|(?<!\) )(?<!\), )but not|history of|after|following|since)"
    r"(?: (?:the|in|for|of|with|a|among)){0,3} "
    r"|\bnon[- ]?)$",
    re.IGNORECASE,
)
_OPENING_PHRASE = re.compile(r"(?:Compared|Relative|Unlike|Among|In|After) [^,]{1,80}, (?:the )?")
_RISK_OF = re.compile(r"(?:risks?|incidence|ratios?|[OHR]Rs?|SIRs?) (?:of|for) (?:developing )?$")
_LOOK_BACK = 40

# The clues that speak for each name. The empty name is the option to leave the slot empty.
Options = defaultdict[str, set[str]]


class InSentence(NamedTuple):
    sentence: int
    start: int
    end: int

    def evidence(self, article: Article) -> Evidence:
        return Evidence.of_sentence(article, *self)


class InCell(NamedTuple):
    table: int
    row: int
    column: int

    def evidence(self, article: Article) -> Evidence:
        return Evidence.of_cell(article, *self)


class Link(NamedTuple):
    """The likeliest option for a slot."""

    name: str
    chances: Mapping[str, float]  # Of every option.
    near: bool  # Whether the name stands beside the estimate, rather than being inherited.

    @property
    def chance(self) -> float:
        return self.chances[self.name]


_UNLINKED = Link("", {"": 1.0}, near=False)


@dataclass(eq=False)
class Candidate:
    place: InSentence | InCell
    measure: str | None
    estimate: float
    lower: float | None
    upper: float | None
    cues: set[str]  # What speaks for or against its being a risk that the paper found.
    wording: str  # The words nearest to it, from which a team's preferences are learned.
    p_value: float | None = None
    options: defaultdict[str, Options] = field(
        default_factory=lambda: defaultdict(lambda: defaultdict(set))
    )
    links: dict[str, Link] = field(default_factory=dict)

    def link(self, slot: str) -> Link:
        return self.links.get(slot, _UNLINKED)


def preceded_by(pattern: re.Pattern[str], text: str, position: int) -> bool:
    """Whether a pattern that ends in "$" matches just before the position."""
    return bool(pattern.search(text, max(position - _LOOK_BACK, 0), position))


def lists(text: str, mentions: Sequence[Mention]) -> list[list[Mention]]:
    """The mentions, with those that are coordinated ("A, B and C") kept together."""
    found: list[list[Mention]] = []
    for mention in mentions:
        last = found[-1][-1] if found else None
        if last and (
            last.start == mention.start or _LIST_GAP.fullmatch(text, last.end, mention.start)
        ):
            found[-1].append(mention)
        else:
            found.append([mention])
    if found and len(pair := found[0]) == 2 and _OPENING_PHRASE.fullmatch(text, 0, pair[1].start):
        found[:1] = pair[:1], pair[1:]  # "Compared with MLH1 carriers, MSH2 carriers had".
    return found


def distinct(mentions: Iterable[Mention]) -> list[str]:
    return list(dict.fromkeys(mention.name for mention in mentions))


def pooled(slot: str, names: Iterable[str]) -> str:
    return _POOL_SEPARATORS[slot].join(sorted(names))


def offer(options: Options, slot: str, text: str, listed: Sequence[Mention], *clues: str) -> None:
    """Add each name of a list as an option, and all of them pooled as another."""
    start = listed[0].start
    extra: tuple[str, ...] = ()
    if "head_of_second_risk" not in clues and preceded_by(_COMPARATOR, text, start):
        clues = ("also_comparator" if clues[0].startswith("also_") else "comparator",)
    elif not any(mention.sure for mention in listed):
        clues = tuple(f"unsure_{clue}" for clue in clues[:1])
    elif slot == "cancer" and _is_outcome(text, listed):
        extra = ("at_risk",)
    names = distinct(mention for mention in listed if mention.sure) or distinct(listed)
    if len(names) > 1 and slot in _POOL_SEPARATORS:
        options[pooled(slot, names)].update(clues, extra, ("pool",))
    if len(names) > 1:
        clues = tuple(f"listed_{clue}" for clue in clues[:1])
    for name in names:
        options[name].update(clues, extra)


def _is_outcome(text: str, listed: Sequence[Mention]) -> bool:
    start, end = listed[0].start, listed[-1].end
    return text.startswith(" risk", end) or preceded_by(_RISK_OF, text, start)
