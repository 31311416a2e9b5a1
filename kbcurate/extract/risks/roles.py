"""What a table's header or row label announces: a measure, or another kind of number."""

import re
from functools import lru_cache

from kbcurate.extract.intervals import CONFIDENCE
from kbcurate.extract.risks.measures import OTHER_STATISTIC, find_measures

INTERVAL, LOWER, UPPER, P, COUNT = "interval", "lower", "upper", "p", "count"
RISK = "risk"  # Of no stated measure.

_P = re.compile(
    r"^\W?[Pp](?:[\s^*†‡§_(-]|$|val|het|trend|comb|meta|adj|int|overall|repl|GWA|GC\b|CMH)|"
    r"\b[PpQq][- ]?[Vv]al|\b[Pp]\W{0,2}$"
)
_BOUND = re.compile(
    r"(?:95|C[IL]|limit|bound|interval|[()%_\s-])*+"
    r"(?:(?P<lower>low(?:er)?|L(?=95)|L\.?C[IL]|LL)|(?P<upper>upper|high|U(?=95)|U\.?C[IL]|UL))"
    r"(?:95|C[IL]|OR|confidence|limit|bound|interval|of|for|[()%_\s-])*+",
    re.IGNORECASE,
)
_TRANSFORMED = re.compile(r"\b(?:log|ln|SE|s\.e|[Bb]eta|β|per 1[0, ]{2,6}0)\b")
_OTHER = re.compile(
    r"\b(?:[A-Z]AF\b|SD\b|[rRI]\^?2|χ|(?i:freq|power|person[- ]?y|per 1[0, ]{1,7}|rates?\b|"
    r"position|weight|attributable|range\b|survival$))"
)
_COUNT = re.compile(
    r"(?:[Nn]o?\b(?![- ](?!of|at)[a-z]{2})|Number|#|[OE]$|(?i:obs|exp(?:ected|\b)|events|at risk))"
)
_RISK = re.compile(r"\brisks?\b(?! (?:allele|factor|group|geno|varia|loc))|probabilit", re.I)
_INTERVAL = re.compile(rf"[(\[]?{CONFIDENCE}")


@lru_cache(maxsize=1024)
def role_of(header: str) -> str:
    """A measure, one of the roles above, `OTHER_STATISTIC`, or "" if it announces nothing."""
    named = find_measures(header)
    measures = [measure for measure in named if measure.name != OTHER_STATISTIC]
    if (p := _P.search(header)) and not (measures and measures[0].start < p.start()):
        return P
    if bound := _BOUND.fullmatch(header):
        return str(bound.lastgroup)
    if _TRANSFORMED.search(header):
        return OTHER_STATISTIC
    if measures:
        return measures[0].name
    if named or _OTHER.search(header):
        return OTHER_STATISTIC
    if _COUNT.match(header):
        return COUNT
    if _RISK.search(header):
        return RISK
    return INTERVAL if _INTERVAL.match(header) else ""
