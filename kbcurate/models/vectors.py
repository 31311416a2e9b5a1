"""Wadhwa et al. (2020), section 2.3: three vectors for a sentence, and linear models on them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, Self

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from kbcurate.models.archive import pack, unpack
from kbcurate.models.encoder import Encoder
from kbcurate.models.hyperplane import UNTRAINED, Flags, Floats, Hyperplane, fit_calibrated

Pooling = Literal["mean", "weighted", "cls"]
Learner = Literal["svm", "logistic"]

WINDOW = 256


def inverse_document_frequencies(encoder: Encoder, texts: Iterable[str]) -> Floats:
    """Of each word piece, with each text as a document."""
    documents, total = np.zeros(len(encoder.token_vectors)), 0
    for text in texts:
        documents[encoder.tokenize(text).ids] += 1
        total += 1
    return np.asarray(np.log((1 + total) / (1 + documents)) + 1, dtype=np.float32)


def embed(encoder: Encoder, texts: Sequence[str], pooling: Pooling, idf: Floats) -> Floats:
    """A vector of unit length for each text."""
    if pooling == "cls":
        vectors = np.zeros((len(texts), encoder.width), dtype=np.float32)
        owners, inputs = encoder.inputs(texts, WINDOW)
        np.add.at(
            vectors, owners, encoder.read(inputs, lambda _, pieces: pieces[0].cpu().numpy().copy())
        )
    else:
        table = encoder.token_vectors
        vectors = np.zeros((len(texts), table.shape[1]), dtype=np.float32)
        for n, text in enumerate(texts):
            ids = encoder.tokenize(text).ids
            vectors[n] = idf[ids] @ table[ids] if pooling == "weighted" else table[ids].sum(axis=0)
    return np.asarray(normalize(vectors))


def fit_plane(
    learner: Learner, vectors: Floats, labels: Sequence[bool], weights: Sequence[float]
) -> Hyperplane:
    def learn(vectors: Floats, labels: Flags, weights: Floats) -> Hyperplane:
        kind = LinearSVC if learner == "svm" else LogisticRegression
        model = kind(class_weight="balanced", max_iter=5000, random_state=0)
        return Hyperplane.of(model.fit(vectors, labels, sample_weight=weights))

    return fit_calibrated(learn, vectors, labels, weights)


@dataclass(frozen=True)
class VectorScorer:
    encoder: Encoder
    learner: Learner
    pooling: Pooling
    idf: Floats = field(default_factory=lambda: np.zeros(0))
    plane: Hyperplane = UNTRAINED

    def fit(
        self, examples: Sequence[str], labels: Sequence[bool], weights: Sequence[float]
    ) -> Self:
        idf = inverse_document_frequencies(self.encoder, examples)
        vectors = embed(self.encoder, examples, self.pooling, idf)
        return replace(self, idf=idf, plane=fit_plane(self.learner, vectors, labels, weights))

    def score(self, examples: Sequence[str]) -> list[float]:
        if not (examples and self.plane.is_trained):
            return [0.0] * len(examples)
        return self.plane.chances(embed(self.encoder, examples, self.pooling, self.idf))

    def save(self) -> bytes:
        return pack(
            encoder=self.encoder.save(),
            settings={"learner": self.learner, "pooling": self.pooling},
            idf=self.idf,
            plane=self.plane.save(),
        )

    @classmethod
    def load(cls, saved: bytes) -> Self:
        parts = unpack(saved)
        encoder, plane = Encoder.load(parts["encoder"]), Hyperplane.load(parts["plane"])
        return cls(encoder, **parts["settings"], idf=parts["idf"], plane=plane)
