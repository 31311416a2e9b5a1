"""What tells the risks that a team records from the rest that a paper prints."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from kbcurate.extract.risks.candidates import InCell
from kbcurate.extract.risks.paper import Paper
from kbcurate.extract.risks.statements import Statement
from kbcurate.models.linear import Features

_WORD = re.compile(r"[a-z]{3,}")
_P_POWERS = (2, 4, 5, 6, 7.3, 10)


def preference_features(paper: Paper, statements: Sequence[Statement]) -> list[Features]:
    """Whether a team records a statement, given the others on the same variant or gene."""
    rivals: defaultdict[str, list[Statement]] = defaultdict(list)
    for statement in statements:
        rivals[_subject(statement)].append(statement)
    standing = {s: names for group in rivals.values() for s, names in _standing(group)}
    headline = {
        name
        for sentence in paper.article.sentences
        if sentence.part in ("title", "abstract")
        for slot in ("variant", "gene")
        for name in paper.names(slot, sentence.text)
    }
    return [
        dict.fromkeys(sorted({*standing[s], *_prominence(s, headline), *_wording(s)}), 1.0)
        for s in statements
    ]


def _subject(statement: Statement) -> str:
    return statement.names["variant"] or statement.names["gene"]


def _significance(statement: Statement) -> float:
    """The estimate's distance from no effect, in standard errors."""
    risk = statement.risk
    if risk.estimate and risk.ci_lower and risk.ci_upper and risk.ci_upper > risk.ci_lower:
        return abs(math.log(risk.estimate)) / (math.log(risk.ci_upper / risk.ci_lower) / 3.92)
    return math.sqrt(max(4.2 * _p_power(statement) - 1.5, 0))


def _p_power(statement: Statement) -> float:
    return max((-math.log10(c.p_value) for c in statement.candidates if c.p_value), default=0.0)


def _standing(group: list[Statement]) -> Iterator[tuple[Statement, set[str]]]:
    """How each statement compares with the others on the same subject."""
    strengths = {statement: _significance(statement) for statement in group}
    ranked = sorted(group, key=strengths.__getitem__, reverse=True)
    least_p = max(map(_p_power, group))
    repeats = max(len(statement.candidates) for statement in group)
    summarised = any(map(_is_summary, group))
    last = {c.place.table: s for s in group for c in s.candidates if isinstance(c.place, InCell)}
    for rank, statement in enumerate(ranked):
        power = _p_power(statement)
        names = {f"strength_rank:{min(rank, 3)}", f"rivals:{min(len(group), 16).bit_length()}"}
        names |= {f"p<1e-{n}" for n in _P_POWERS if power > n}
        names |= {f"subject_p<1e-{n}" for n in _P_POWERS if least_p > n}
        names |= {f"z>{n}" for n in (2, 3, 4, 4.5, 5.5) if strengths[statement] > n}
        flags = {
            "no_p": not power,
            "least_p": power == least_p > 0,
            "most_repeated": len(statement.candidates) == repeats > 1,
            "last_of_subject": statement in last.values(),
            "summary": _is_summary(statement),
            "summary_elsewhere": summarised and not _is_summary(statement),
        }
        yield statement, names | {name for name, holds in flags.items() if holds}


def _is_summary(statement: Statement) -> bool:
    return any(c.cues & {"near:summary", "header:summary"} for c in statement.candidates)


def _prominence(statement: Statement, headline: set[str]) -> Iterator[str]:
    risk = statement.risk
    yield f"measure:{risk.measure}"
    yield f"places:{min(len(statement.candidates), 3)}"
    yield "interval" if risk.ci_lower is not None else "no_interval"
    if risk.estimate and risk.estimate < 1:
        yield "protective"
    if risk.age:
        yield f"age:{risk.age:g}"
    for slot, name in statement.names.items():
        if name:
            yield f"{slot}:in_abstract" if name in headline else f"has:{slot}"
    for candidate in statement.candidates:
        yield from candidate.cues
        if isinstance(candidate.place, InCell):
            yield f"table:{min(candidate.place.table, 3)}"


def _wording(statement: Statement) -> Iterator[str]:
    for candidate in statement.candidates:
        yield from (f"word:{word}" for word in _WORD.findall(candidate.wording.lower()))
