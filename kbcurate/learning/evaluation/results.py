"""What an evaluation answers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from kbcurate.learning.evaluation.figures import Figure


@dataclass(frozen=True)
class Result:
    """One method's figures on one task, against one set of labels."""

    task: str
    method: str
    truth: str  # Which labels served as truth, in words.
    papers: int
    figures: Mapping[str, Figure]
    average_precisions: Mapping[str, float]  # By paper.
    supervision: str | None = None  # None for a labeller, who needs no training.
    perturbation: str | None = None
    split: str | None = None  # "review" or "paper".
    folds: int = 0
    training_papers: int = 0  # Behind the mean test paper's model.
    starter_weights: bool = False  # Whether it had seen papers before the training.
    training_seconds: float = 0.0
    scoring_seconds: float = 0.0
    scored: Sequence[tuple[float, bool]] = field(default=(), repr=False)
    relevant: int = 0

    @property
    def name(self) -> str:
        training = self.supervision if self.supervision in ("distant", "direct") else None
        test = self.perturbation and f"test {self.perturbation}"
        return ", ".join(filter(None, (self.method, training, test)))

    def as_json(self) -> dict[str, object]:
        figures = {name: figure._asdict() for name, figure in self.figures.items()}
        plain = {name: v for name, v in vars(self).items() if name not in ("scored", "relevant")}
        return {"kind": "result", **plain, "figures": figures}


@dataclass(frozen=True)
class Agreement:
    """Norman's table 3: the share of the truth's sentences that the labeller chose too."""

    task: str
    labeller: str
    truth: str
    papers: int
    recall: float

    def as_json(self) -> dict[str, object]:
        return {"kind": "agreement", **vars(self)}


@dataclass
class Comparison:
    results: list[Result] = field(default_factory=list)
    agreements: list[Agreement] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)  # Methods that the data could not train.

    def tables(self) -> dict[tuple[str, str], list[Result]]:
        """The results that can be compared: those of one task and one truth."""
        tables: dict[tuple[str, str], list[Result]] = {}
        for result in self.results:
            tables.setdefault((result.task, result.truth), []).append(result)
        return tables
