"""Numbers that cannot all be right, and statements that are made twice."""

from collections.abc import Iterator, Sequence

from kbcurate.curation.check.problem import Fault
from kbcurate.curation.display import number
from kbcurate.db.entries import Entry, fingerprint
from kbcurate.db.transaction import Transaction
from kbcurate.findings import Accuracy, Risk
from kbcurate.sheets.store import load_sources

ROUNDING = 1.0  # In percentage points, since some papers cut decimals off instead of rounding.


def check_figures(entries: Sequence[Entry]) -> Iterator[Fault]:
    for entry in entries:
        if isinstance(entry.values, Risk):
            yield from (Fault(entry, *found) for found in _check_risk(entry.values))
        elif isinstance(entry.values, Accuracy):
            yield from (Fault(entry, "counts", found) for found in _check_accuracy(entry.values))


def check_duplicates(transaction: Transaction, entries: Sequence[Entry]) -> Iterator[Fault]:
    first: dict[tuple[str, str], Entry] = {}
    for entry in entries:
        # Rows without an estimate often differ only in columns that entries do not hold.
        if isinstance(entry.values, Risk) and entry.values.estimate is None:
            continue
        original = first.setdefault((entry.review, fingerprint(entry.values)), entry)
        if original is not entry:
            source = load_sources(transaction, [original.id])[original.id]
            where = f" ({source})" if source else ""
            yield Fault(entry, "duplicate", f"it states the same as entry {original.id}{where}")


def _check_risk(risk: Risk) -> Iterator[tuple[str, str]]:
    estimate, lower, upper = risk.estimate, risk.ci_lower, risk.ci_upper
    interval = f"{number(lower)} to {number(upper)}"
    stated = f"{risk.measure or 'estimate'} {number(estimate)}"
    if lower is not None and upper is not None and lower > upper:
        yield "interval", f"the interval of {stated} is reversed: {interval}"
    elif estimate is not None and (
        (lower is not None and estimate < lower) or (upper is not None and estimate > upper)
    ):
        yield "interval", f"the interval {interval} excludes its estimate, {stated}"
    figures = [figure for figure in (estimate, lower, upper) if figure is not None]
    if risk.measure == "CR" and not 0 <= (estimate or 0) <= 100:
        yield "range", f"{stated} is not a percentage from 0 to 100"
    elif risk.measure not in (None, "CR") and min(figures, default=0) < 0:
        yield "range", f"a ratio cannot be negative: {stated}, {interval}"


def _check_accuracy(result: Accuracy) -> Iterator[str]:
    for name, stated, right, wrong, counts in (
        ("sensitivity", result.sensitivity, result.tp, result.fn, ("TP", "FN")),
        ("specificity", result.specificity, result.tn, result.fp, ("TN", "FP")),
    ):
        if stated is None or right is None or wrong is None or not right + wrong:
            continue
        computed = 100 * right / (right + wrong)
        if abs(computed - stated) >= ROUNDING:
            yield (
                f"{counts[0]} {right} and {counts[1]} {wrong} give a {name} of {computed:.1f}%, "
                f"not {number(stated)}%"
            )
