"""One place where a paper states a test's sensitivity and specificity."""

from dataclasses import dataclass, field

from kbcurate.extract.accuracy.figures import Figure
from kbcurate.findings import Evidence

# A feature: where a fused rate starts, or which rate goes with which, is only a guess.
GUESSED = "guessed"


@dataclass
class Statement:
    sensitivity: Figure  # Both are percentages.
    specificity: Figure
    evidence: tuple[Evidence, ...]
    features: set[str]
    test: str | None = None  # None if in doubt, and empty if no test is named there.
    qualifier: str = ""  # What tells it from the test's other results, such as "in children".
    threshold: str | None = None
    counts: dict[str, int] = field(default_factory=dict)  # Any of tp, fp, fn and tn.

    def __post_init__(self) -> None:
        for name, rate in (("tp", self.sensitivity), ("tn", self.specificity)):
            if rate.numerator is not None:
                self.counts.setdefault(name, rate.numerator)

    @property
    def table(self) -> int | None:
        return self.evidence[0].table

    @property
    def label(self) -> str:
        return ", ".join(filter(None, (self.test, self.qualifier)))

    def has_rates_of(self, other: Statement) -> bool:
        pairs = (self.sensitivity, other.sensitivity), (self.specificity, other.specificity)
        return all(
            a.agrees(b.value) if a.decimals <= b.decimals else b.agrees(a.value) for a, b in pairs
        )
