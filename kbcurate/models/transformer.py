"""A fine-tuned transformer that scores sentences: Norman's regression, or Wadhwa's classifier."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple, Self

from kbcurate.errors import needs_extra
from kbcurate.models.archive import pack, unpack
from kbcurate.models.finetuning import Network, Schedule

with needs_extra("neural"):
    import torch
    from torch import Tensor, nn

Objective = Literal["regression", "classification"]

WINDOW = 128  # The length of BERT's recipe for sentence tasks.


class Relevance(NamedTuple):
    relevant: bool
    weight: float
    objective: Objective


class SentenceNetwork(Network[Relevance]):
    def new_head(self, width: int) -> nn.ModuleDict:
        return nn.ModuleDict({"relevance": nn.Linear(width, 1)})

    def margin(self, vectors: Tensor) -> Tensor:
        margin: Tensor = self.head["relevance"](vectors[0])[0]
        return margin

    def loss(self, vectors: Tensor, target: Relevance) -> Tensor:
        margin = self.margin(vectors)
        truth = torch.full_like(margin, target.relevant)
        if target.objective == "regression":
            return target.weight * nn.functional.mse_loss(margin.sigmoid(), truth)
        return target.weight * nn.functional.binary_cross_entropy_with_logits(margin, truth)


@dataclass(frozen=True)
class TransformerScorer:
    network: SentenceNetwork
    objective: Objective = "regression"
    schedule: Schedule = field(default_factory=Schedule)

    def fit(
        self, examples: Sequence[str], labels: Sequence[bool], weights: Sequence[float]
    ) -> Self:
        owners, inputs = self.network.encoder.inputs(examples, WINDOW)
        targets = [Relevance(labels[n], weights[n], self.objective) for n in owners]
        return replace(self, network=self.network.finetuned(inputs, targets, self.schedule))

    def score(self, examples: Sequence[str]) -> list[float]:
        """A long sentence is as relevant as the best of its windows."""
        owners, inputs = self.network.encoder.inputs(examples, WINDOW)
        chances = self.network.encoder.read(
            inputs, lambda _, vectors: self.network.margin(vectors).sigmoid()
        )
        scores = [0.0] * len(examples)
        for owner, chance in zip(owners, chances, strict=True):
            scores[owner] = max(scores[owner], float(chance))
        return scores

    def save(self) -> bytes:
        return pack(
            network=self.network.save(), objective=self.objective, schedule=vars(self.schedule)
        )

    @classmethod
    def load(cls, saved: bytes) -> Self:
        parts = unpack(saved)
        network = SentenceNetwork.load(parts["network"])
        return cls(network, parts["objective"], Schedule(**parts["schedule"]))
