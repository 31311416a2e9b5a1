"""The geometry of a forest plot. Positions are percentages of the axis."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from kbcurate.db.entries import Entry
from kbcurate.findings import Risk

RATIOS = {
    "OR": "Odds ratio",
    "HR": "Hazard ratio",
    "RR": "Relative risk",
    "SIR": "Standardised incidence ratio",
}
# An interval may reach this many times beyond the estimates before it is cut off by an arrow.
REACH = 10
LARGEST_RATIO = 1e6
MOST_TICKS = 9


@dataclass(frozen=True)
class Axis:
    ticks: Sequence[float]
    is_logarithmic: bool

    def position(self, value: float) -> float:
        low, high = self.ticks[0], self.ticks[-1]
        value = min(max(value, low), high)
        if self.is_logarithmic:
            return round(100 * math.log(value / low) / math.log(high / low), 2)
        return round(100 * (value - low) / (high - low), 2)


class Line(NamedTuple):
    entry: Entry
    estimate: float
    start: float
    end: float
    starts_outside: bool
    ends_outside: bool
    remark: str  # What is amiss with the interval.


class Panel(NamedTuple):
    title: str
    axis: Axis
    lines: list[Line]


class Forest(NamedTuple):
    panels: list[Panel]
    unplotted: list[Entry]


PERCENTAGES = Axis(range(0, 101, 20), is_logarithmic=False)


def has_impossible_interval(risk: Risk) -> bool:
    numbers = [n for n in (risk.ci_lower, risk.estimate, risk.ci_upper) if n is not None]
    return numbers != sorted(numbers)


def plot(entries: Sequence[Entry]) -> Forest:
    """A panel for each measure. The ratios share a log axis; cumulative risks have their own."""
    risks = [(e, e.values) for e in entries if isinstance(e.values, Risk) and _fits(e.values)]
    risks.sort(key=lambda pair: (pair[0].study_id, pair[1].sex or "", pair[1].age or 0))
    ratios = _log_axis([risk for _, risk in risks if risk.measure in RATIOS])
    panels = []
    for measure, title in (RATIOS | {"CR": "Cumulative risk (%)"}).items():
        axis = ratios if measure in RATIOS else PERCENTAGES
        if lines := [_line(entry, risk, axis) for entry, risk in risks if risk.measure == measure]:
            panels.append(Panel(title, axis, lines))
    plotted = {entry.id for entry, _ in risks}
    return Forest(panels, [entry for entry in entries if entry.id not in plotted])


def _fits(risk: Risk) -> bool:
    if risk.estimate is None:
        return False
    if risk.measure == "CR":
        return 0 <= risk.estimate <= 100
    return risk.measure in RATIOS and 1 / LARGEST_RATIO <= risk.estimate <= LARGEST_RATIO


def _log_axis(risks: Sequence[Risk]) -> Axis:
    estimates = [1, *(risk.estimate for risk in risks if risk.estimate)]
    shown = [0.5, 2, *estimates, *(bound for risk in risks for bound in _bounds(risk))]
    low, high = max(min(shown), min(estimates) / REACH), min(max(shown), max(estimates) * REACH)
    scales = [_ticks(low, high, digits) for digits in ((1, 2, 5), (1, 3), (1,))]
    ticks = next((scale for scale in scales if len(scale) <= MOST_TICKS), scales[-1])
    return Axis(ticks, is_logarithmic=True)


def _bounds(risk: Risk) -> Iterator[float]:
    if not has_impossible_interval(risk):
        yield from (bound for bound in (risk.ci_lower, risk.ci_upper) if bound and bound > 0)


def _ticks(low: float, high: float, digits: Sequence[int]) -> list[float]:
    rounded = [float(f"{digit}e{power}") for power in range(-8, 9) for digit in digits]
    first = max(tick for tick in rounded if tick <= low)
    last = min(tick for tick in rounded if tick >= high)
    return [tick for tick in rounded if first <= tick <= last]


def _line(entry: Entry, risk: Risk, axis: Axis) -> Line:
    estimate, lower, upper, remark = risk.estimate or 0, risk.ci_lower, risk.ci_upper, ""
    if has_impossible_interval(risk):
        lower, upper, remark = None, None, "impossible interval"
    elif lower is not None and lower == upper:
        remark = "no width"
    elif lower is None or upper is None:
        remark = "no interval" if lower == upper else "one limit only"
    start, end = (estimate if bound is None else bound for bound in (lower, upper))
    positions = axis.position(estimate), axis.position(start), axis.position(end)
    return Line(entry, *positions, start < axis.ticks[0], end > axis.ticks[-1], remark)
