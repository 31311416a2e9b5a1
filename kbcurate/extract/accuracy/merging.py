"""Gathering the statements of one result."""

from collections import defaultdict
from collections.abc import Iterable

from kbcurate.extract.accuracy.statements import Statement
from kbcurate.extract.fields.words import content_words


def gather(statements: Iterable[Statement]) -> list[list[Statement]]:
    """Groups that state the same result. Give tables first, since they tell results apart best."""
    groups: list[list[Statement]] = []
    by_sensitivity = defaultdict(list)
    for statement in statements:
        whole = int(statement.sensitivity.value)
        near = (group for key in (whole, whole - 1, whole + 1) for group in by_sensitivity[key])
        fitting = [group for group in near if _fits(statement, group)]
        if fitting:
            max(fitting, key=lambda group: _likeness(statement, group[0])).append(statement)
        else:
            groups.append([statement])
            by_sensitivity[whole].append(groups[-1])
    return groups


def _fits(statement: Statement, group: list[Statement]) -> bool:
    if not statement.has_rates_of(group[0]):
        return False
    if statement.table is not None:
        # Equal rows of one table are different tests. Another table may repeat a row.
        same_table = any(other.table == statement.table for other in group)
        return not same_table and _likeness(statement, group[0]) >= (True, 0.5)
    return all(other.evidence[0].sentence != statement.evidence[0].sentence for other in group)


def _likeness(first: Statement, second: Statement) -> tuple[bool, float]:
    same_digits = all(
        getattr(first, rate).value == getattr(second, rate).value
        for rate in ("sensitivity", "specificity")
    )
    names = [content_words(statement.test or "") for statement in (first, second)]
    return same_digits, len(names[0] & names[1]) / (min(map(len, names)) or 1)
