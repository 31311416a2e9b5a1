"""Wadhwa's SVM baseline, which tags entities from token vectors.

The paper gives it no relations. So that it can suggest, an estimate goes with the nearest
mutation that was tagged.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from sklearn.preprocessing import normalize

from kbcurate.models.archive import pack, unpack
from kbcurate.models.encoder import Encoder
from kbcurate.models.hyperplane import UNTRAINED, Floats, Hyperplane
from kbcurate.models.pairs import Pair, Span, all_of, gap, true_entities
from kbcurate.models.vectors import fit_plane

CONTEXT_PIECES = 3
Place = tuple[str, Span]


@dataclass(frozen=True)
class EntityScorer:
    encoder: Encoder
    mutation: Hyperplane = UNTRAINED
    estimate: Hyperplane = UNTRAINED

    def fit(
        self, examples: Sequence[Pair], labels: Sequence[bool], weights: Sequence[float]
    ) -> Self:
        true = true_entities(examples, labels)
        mutations, numbers = _places(examples)
        return replace(
            self,
            mutation=self._learn({p: p[1] in true[p[0]].mutations for p in mutations}),
            estimate=self._learn({p: p[1] in true[p[0]].estimates for p in numbers}),
        )

    def score(self, examples: Sequence[Pair]) -> list[float]:
        if not (examples and self.estimate.is_trained):
            return [0.0] * len(examples)
        mutations, numbers = (
            dict(zip(places, plane.chances(self._vectors(places)), strict=True))
            for places, plane in zip(_places(examples), (self.mutation, self.estimate), strict=True)
        )
        scores, taken = [0.0] * len(examples), set()
        for n, pair in sorted(enumerate(examples), key=lambda example: gap(example[1])):
            number = pair.sentence, pair.number
            if number not in taken:
                scores[n] = all_of(mutations[pair.sentence, pair.mutation], numbers[number])
                if scores[n]:
                    taken.add(number)
        return scores

    def save(self) -> bytes:
        return pack(
            encoder=self.encoder.save(),
            mutation=self.mutation.save(),
            estimate=self.estimate.save(),
        )

    @classmethod
    def load(cls, saved: bytes) -> Self:
        parts = unpack(saved)
        planes = (Hyperplane.load(parts[name]) for name in ("mutation", "estimate"))
        return cls(Encoder.load(parts["encoder"]), *planes)

    def _learn(self, labels: dict[Place, bool]) -> Hyperplane:
        vectors = self._vectors(list(labels))
        return fit_plane("svm", vectors, list(labels.values()), [1.0] * len(labels))

    def _vectors(self, places: Sequence[Place]) -> Floats:
        """Of the pieces just before a span, in it and just after it; digits alone say little."""
        table, rows = self.encoder.token_vectors, []
        for sentence, (start, end) in places:
            before, inside, after = (
                self.encoder.tokenize(text).ids
                for text in (sentence[:start], sentence[start:end], sentence[end:])
            )
            parts = before[-CONTEXT_PIECES:], inside, after[:CONTEXT_PIECES]
            rows.append(np.concatenate([table[ids].sum(axis=0) for ids in parts]))
        return np.asarray(normalize(rows))


def _places(pairs: Sequence[Pair]) -> tuple[list[Place], list[Place]]:
    mutations = dict.fromkeys((pair.sentence, pair.mutation) for pair in pairs)
    numbers = dict.fromkeys((pair.sentence, pair.number) for pair in pairs)
    return list(mutations), list(numbers)
