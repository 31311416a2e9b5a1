"""From counts for each paper to figures with bootstrap intervals."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

RESAMPLES = 1000
INTERVAL = (2.5, 97.5)
LEAST_UNITS = 8  # Resampling fewer gives an interval that is far too narrow.

# Counts by what was judged and how it came out, such as ("relation", "tp"). They add up over
# papers. A mean is kept as its "sum" and "papers".
Tally = dict[tuple[str, str], float]
Samples = NDArray[np.float64]


class Figure(NamedTuple):
    value: float
    low: float | None  # The 95% interval; None if the papers are too few.
    high: float | None


def mean_of(name: str, value: float) -> Tally:
    return {(name, "sum"): value, (name, "papers"): 1}


def confusion(name: str, right: int, found: int, true: int, candidates: int | None = None) -> Tally:
    """With the number of candidates there are true negatives, and so MCC and accuracy."""
    counts = {"tp": right, "fp": found - right, "fn": true - right}
    if candidates is not None:
        counts["tn"] = max(candidates - sum(counts.values()), 0)
    return {(name, outcome): count for outcome, count in counts.items()}


def summarise(tallies: Sequence[tuple[str, Tally]], seed: int) -> dict[str, Figure]:
    """The figures of tallies, each given with its unit, which is what gets resampled."""
    keys = list(dict.fromkeys(key for _, tally in tallies for key in tally))
    by_unit: dict[str, Samples] = defaultdict(lambda: np.zeros(len(keys)))
    for unit, tally in tallies:
        by_unit[unit] += [tally.get(key, 0) for key in keys]
    counts, units = np.array(list(by_unit.values())), len(by_unit)
    draws = np.random.default_rng(seed).multinomial(units, np.full(units, 1 / units), RESAMPLES)
    totals = np.vstack([counts.sum(axis=0), draws @ counts])

    columns: dict[str, dict[str, Samples]] = defaultdict(dict)
    for (name, outcome), column in zip(keys, totals.T, strict=True):
        columns[name][outcome] = column
    return {
        figure: _with_interval(samples, units)
        for name, outcomes in columns.items()
        for figure, samples in _figures(name, outcomes)
    }


def _figures(name: str, counts: Mapping[str, Samples]) -> Iterator[tuple[str, Samples]]:
    if "sum" in counts:
        yield name, _ratio(counts["sum"], counts["papers"])
        return
    tp, fp, fn = counts["tp"], counts["fp"], counts["fn"]
    yield f"{name}_f1", _ratio(2 * tp, 2 * tp + fp + fn)
    yield f"{name}_precision", _ratio(tp, tp + fp)
    yield f"{name}_recall", _ratio(tp, tp + fn)
    if (tn := counts.get("tn")) is not None:
        spread = np.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))
        yield f"{name}_mcc", _ratio(tp * tn - fp * fn, spread)
        yield f"{name}_accuracy", _ratio(tp + tn, tp + fp + fn + tn)


def _ratio(part: Samples, whole: Samples) -> Samples:
    return np.divide(part, whole, out=np.zeros_like(part), where=whole > 0)


def _with_interval(samples: Samples, units: int) -> Figure:
    if units < LEAST_UNITS:
        return Figure(float(samples[0]), None, None)
    low, high = np.percentile(samples[1:], INTERVAL)
    return Figure(float(samples[0]), float(low), float(high))
