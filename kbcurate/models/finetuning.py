"""The one training loop for every network built on an encoder."""

import copy
import math
import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, Self

from kbcurate.errors import needs_extra
from kbcurate.models.archive import pack, unpack
from kbcurate.models.encoder import Encoder, load_weights, round_as_saved, save_weights
from kbcurate.progress import track

with needs_extra("neural"):
    import torch
    from torch import Tensor, nn


WARM_UP_SHARE = 0.1
GRADIENT_NORM = 1.0
# A new head starts from nothing, and would hardly move at the encoder's careful rate.
HEAD_RATE_FACTOR = 10
# Batches are cut from sorted pools of this many, which spares padding yet keeps them mixed.
BATCHES_IN_POOL = 16


@dataclass(frozen=True)
class Schedule:
    epochs: int = 3
    batch_size: int = 32
    learning_rate: float = 2e-5
    seed: int = 0

    @classmethod
    def of(cls, settings: Mapping[str, Any]) -> Self:
        return cls(**{setting.name: settings[setting.name] for setting in fields(cls)})


class Network[Target](nn.Module):
    """An encoder and a head. A subclass makes the head and says what an error costs."""

    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self.encoder = encoder
        with torch.random.fork_rng():
            torch.manual_seed(0)
            self.head = round_as_saved(self.new_head(encoder.width)).to(encoder.device)

    def new_head(self, width: int) -> nn.ModuleDict:
        raise NotImplementedError

    def loss(self, vectors: Tensor, target: Target) -> Tensor:
        """Of one input, given the vectors of its pieces."""
        raise NotImplementedError

    def finetuned(
        self, inputs: Sequence[Sequence[int]], targets: Sequence[Target], schedule: Schedule
    ) -> Self:
        """A trained copy: Adam with a warm-up and a linear decay, as in BERT's own recipe."""
        network = copy.deepcopy(self).train()
        batches = _shuffled_batches(inputs, schedule)
        optimizer = torch.optim.AdamW(
            network.encoder.parameters(), schedule.learning_rate, fused=True
        )
        head_rate = HEAD_RATE_FACTOR * schedule.learning_rate
        optimizer.add_param_group({"params": network.head.parameters(), "lr": head_rate})
        rate = torch.optim.lr_scheduler.LambdaLR(optimizer, _warm_up_and_decay(len(batches)))
        with torch.random.fork_rng():
            torch.manual_seed(schedule.seed)
            for batch in track(batches, "Fine-tuning"):
                encoded = network.encoder([inputs[n] for n in batch])
                losses = [
                    network.loss(vectors[: len(inputs[n])], targets[n])
                    for n, vectors in zip(batch, encoded, strict=True)
                ]
                torch.stack(losses).mean().backward()  # type: ignore[no-untyped-call]
                nn.utils.clip_grad_norm_(network.parameters(), GRADIENT_NORM)
                optimizer.step()
                optimizer.zero_grad()
                rate.step()
        return round_as_saved(network).eval()

    def save(self) -> bytes:
        return pack(encoder=self.encoder.save(), head=save_weights(self.head))

    @classmethod
    def load(cls, saved: bytes) -> Self:
        parts = unpack(saved)
        network = cls(Encoder.load(parts["encoder"]))
        load_weights(network.head, parts["head"])
        return network


def _warm_up_and_decay(steps: int) -> Callable[[int], float]:
    warm_up = max(math.ceil(WARM_UP_SHARE * steps), 1)
    return lambda step: min((step + 1) / warm_up, (steps - step) / max(steps - warm_up, 1))


def _shuffled_batches(inputs: Sequence[Sequence[int]], schedule: Schedule) -> list[list[int]]:
    generator, size = random.Random(schedule.seed), schedule.batch_size
    batches: list[list[int]] = []
    for _ in range(schedule.epochs):
        order, epoch = generator.sample(range(len(inputs)), len(inputs)), []
        for start in range(0, len(order), size * BATCHES_IN_POOL):
            pool = order[start : start + size * BATCHES_IN_POOL]
            pool.sort(key=lambda n: len(inputs[n]))
            epoch += [pool[first : first + size] for first in range(0, len(pool), size)]
        batches += generator.sample(epoch, len(epoch))
    return batches
