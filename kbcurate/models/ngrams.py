"""Norman et al. (2019), section 4.0.2: logistic regression by SGD on six sets of n-grams."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal, Self

import numpy as np
import snowballstemmer
from numpy.typing import NDArray
from scipy import sparse
from sklearn.feature_extraction.text import HashingVectorizer
from sklearn.linear_model import SGDClassifier
from sklearn.preprocessing import normalize

from kbcurate.models.archive import pack, unpack
from kbcurate.models.hyperplane import UNTRAINED, Flags, Floats, Hyperplane, Matrix, fit_calibrated

Loss = Literal["pairwise", "pointwise"]

POSITIVE_WEIGHT = 80
WORD_NGRAMS = (1, 3)
CHARACTER_NGRAMS = (1, 6)
# N-grams are hashed, so that a saved model holds no text from the papers.
BUCKETS = 2**20
# Of words, words, stems, stems, characters and cased characters; the others are binary.
IS_TF_IDF = (True, False, True, False, True, True)
EPOCHS = 5
PAIRS_PER_EXAMPLE = 3
PAIRS_AT_ONCE = 500

_WORD = re.compile(r"\w+")
_stem = lru_cache(maxsize=100_000)(snowballstemmer.stemmer("porter").stemWord)


@dataclass(frozen=True)
class NgramScorer:
    loss: Loss = "pairwise"
    seed: int = 0
    # The buckets seen in training and their inverse document frequencies, for each set.
    columns: Sequence[NDArray[np.int32]] = ()
    idf: Sequence[Floats] = ()
    plane: Hyperplane = UNTRAINED

    def fit(
        self, examples: Sequence[str], labels: Sequence[bool], weights: Sequence[float]
    ) -> Self:
        counts = _count(examples)
        seen = [np.unique(block.indices, return_counts=True) for block in counts]
        sized = replace(
            self,
            columns=[columns for columns, _ in seen],
            idf=[(np.log((1 + len(examples)) / (1 + n)) + 1).astype(np.float32) for _, n in seen],
        )
        learn = self._learn_pairs if self.loss == "pairwise" else self._learn_points
        return replace(sized, plane=fit_calibrated(learn, sized._weigh(counts), labels, weights))

    def score(self, examples: Sequence[str]) -> list[float]:
        if not (examples and self.plane.is_trained):
            return [0.0] * len(examples)
        return self.plane.chances(self._weigh(_count(examples)))

    def save(self) -> bytes:
        return pack(
            settings={"loss": self.loss, "seed": self.seed},
            **{f"columns{n}": columns for n, columns in enumerate(self.columns)},
            **{f"idf{n}": idf for n, idf in enumerate(self.idf)},
            plane=self.plane.save(),
        )

    @classmethod
    def load(cls, saved: bytes) -> Self:
        parts = unpack(saved)
        return cls(
            **parts["settings"],
            columns=[part for name, part in parts.items() if name.startswith("columns")],
            idf=[part for name, part in parts.items() if name.startswith("idf")],
            plane=Hyperplane.load(parts["plane"]),
        )

    def _weigh(self, counts: Sequence[Matrix]) -> Matrix:
        blocks = []
        for count, columns, idf, is_tf_idf in zip(
            counts, self.columns, self.idf, IS_TF_IDF, strict=True
        ):
            block = count[:, columns]
            block.data = block.data * idf[block.indices] if is_tf_idf else np.sign(block.data)
            blocks.append(normalize(block, copy=False) if len(columns) else block)
        return sparse.hstack(blocks, format="csr")

    def _learn_points(self, matrix: Matrix, labels: Flags, weights: Floats) -> Hyperplane:
        model = SGDClassifier("log_loss", max_iter=EPOCHS, tol=None, random_state=self.seed)
        weights = np.where(labels, POSITIVE_WEIGHT, 1) * weights
        return Hyperplane.of(model.fit(matrix, labels, sample_weight=weights))

    def _learn_pairs(self, matrix: Matrix, labels: Flags, weights: Floats) -> Hyperplane:
        """Classify differences of a positive and a negative. Pairs need no class weight."""
        model = SGDClassifier("log_loss", fit_intercept=False, random_state=self.seed)
        random = np.random.default_rng(self.seed)
        # A classifier needs both classes, so every other pair is turned round.
        signs = np.resize(np.array([1, -1], np.float32), PAIRS_AT_ONCE)
        for _ in range(0, PAIRS_PER_EXAMPLE * len(labels), PAIRS_AT_ONCE):
            better, worse = (
                random.choice(np.flatnonzero(side), PAIRS_AT_ONCE) for side in (labels, ~labels)
            )
            differences = sparse.diags(signs) @ (matrix[better] - matrix[worse])
            model.partial_fit(differences, signs, [-1, 1], weights[better] * weights[worse])
        return Hyperplane.of(model)


def _count(texts: Sequence[str]) -> list[Matrix]:
    def count(texts: Sequence[str], **options: object) -> Matrix:
        return HashingVectorizer(
            n_features=BUCKETS, alternate_sign=False, norm=None, dtype=np.float32, **options
        ).transform(texts)

    stemmed = [" ".join(map(_stem, _WORD.findall(text.lower()))) for text in texts]
    words, stems = (
        count(form, token_pattern=_WORD.pattern, ngram_range=WORD_NGRAMS)
        for form in (texts, stemmed)
    )
    characters, cased = (
        count(texts, analyzer="char", ngram_range=CHARACTER_NGRAMS, lowercase=lowercase)
        for lowercase in (True, False)
    )
    return [words, words, stems, stems, characters, cased]
