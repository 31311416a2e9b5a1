"""Gathering the statements of one result."""

from collections import defaultdict
from collections.abc import Iterable

from kbcurate.extract.accuracy.counts import Counted, share
from kbcurate.extract.accuracy.layout import COUNTS
from kbcurate.extract.accuracy.statements import Statement
from kbcurate.extract.fields.words import content_words

MOST_COMPARED = 100  # With one whole sensitivity. It keeps a huge table from taking quadratic time.


def gather(statements: Iterable[Statement]) -> list[list[Statement]]:
    """Groups that state the same result. Give tables first, since they tell results apart best."""
    groups: list[list[Statement]] = []
    by_sensitivity: dict[int, list[list[Statement]]] = defaultdict(list)
    for statement in statements:
        whole = int(statement.sensitivity.value)
        near = (
            group
            for key in (whole, whole - 1, whole + 1)
            for group in by_sensitivity[key][-MOST_COMPARED:]
        )
        fitting = [group for group in near if _fits(statement, group)]
        if fitting:
            max(fitting, key=lambda group: _likeness(statement, group[0])).append(statement)
        else:
            groups.append([statement])
            by_sensitivity[whole].append(groups[-1])
    return groups


def add_counts(groups: list[list[Statement]], tables: list[Counted]) -> None:
    """Give a result the four counts that are printed elsewhere, if just one set gives its rates."""
    by_sensitivity = defaultdict(list)
    for table in tables:
        by_sensitivity[int(share(table.counts["tp"], table.counts["fn"]) or 0)].append(table)
    for group in groups:
        if any(len(statement.counts) == len(COUNTS) for statement in group):
            continue
        first, whole = group[0], int(group[0].sensitivity.value)
        fitting = {
            tuple(table.counts[name] for name in COUNTS): table
            for key in (whole - 1, whole)
            for table in by_sensitivity[key][:MOST_COMPARED]
            if table.gives(first.sensitivity, first.specificity)
            and first.counts.items() <= table.counts.items()
        }
        if len(fitting) == 1:
            (table,) = fitting.values()
            first.counts, first.evidence = table.counts, (*first.evidence, table.evidence)


def _fits(statement: Statement, group: list[Statement]) -> bool:
    if len(group) >= MOST_COMPARED or not statement.has_rates_of(group[0]):
        return False
    if statement.table is not None:
        # Equal rows of one table are different tests. Another table may repeat a row.
        same_table = any(other.table == statement.table for other in group)
        same_digits, shared_words = _likeness(statement, group[0])
        # With decimals, equal rates are no coincidence, whatever the labels say.
        distinctive = statement.sensitivity.value % 1 or statement.specificity.value % 1
        return not same_table and same_digits and bool(distinctive or shared_words > 0.5)
    return all(other.evidence[0].sentence != statement.evidence[0].sentence for other in group)


def _likeness(first: Statement, second: Statement) -> tuple[bool, float]:
    same_digits = all(
        getattr(first, rate).value == getattr(second, rate).value
        for rate in ("sensitivity", "specificity")
    )
    names = [content_words(statement.label) for statement in (first, second)]
    return same_digits, len(names[0] & names[1]) / (min(map(len, names)) or 1)
