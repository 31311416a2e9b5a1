"""Wadhwa et al. (2020), section 2.3: a passage labels the three sentences nearest in meaning."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from kbcurate.article import Part
from kbcurate.db.transaction import Transaction
from kbcurate.extract.published.method import SCIBERT
from kbcurate.findings import NOT_REPORTED
from kbcurate.learning.labelling.fields import SENTENCES_PER_PASSAGE
from kbcurate.models.encoder import Encoder
from kbcurate.models.hyperplane import Floats
from kbcurate.models.vectors import Pooling, embed, inverse_document_frequencies
from kbcurate.progress import track

PASSAGES = """
    FROM kb_batch b
    JOIN kb_entry e ON e.study_id = b.study_id AND e.status = 'accepted'
    JOIN kb_field_value v ON v.entry_id = e.id
    WHERE v.value <> :not_reported AND v.field IN (SELECT name FROM kb_field WHERE passage)
"""
COLUMNS = ("entry_id", "document_id", "task", "sentence_position", "method", "score")
SUMMARY = (Part.TITLE, Part.ABSTRACT)


@dataclass(frozen=True)
class EmbeddingLabeller:
    pooling: Pooling
    encoder: Encoder

    def __call__(self, transaction: Transaction) -> None:
        passages: dict[tuple[int, str], dict[int, str]] = defaultdict(dict)
        for document, task, entry, value in transaction.rows(
            f"SELECT b.document_id, v.field, e.id, v.value {PASSAGES} ORDER BY 1, 3",
            not_reported=NOT_REPORTED,
        ):
            passages[document, task][entry] = value
        texts = transaction.stream(
            f"SELECT text FROM kb_sentence WHERE document_id IN (SELECT b.document_id {PASSAGES})",
            not_reported=NOT_REPORTED,
        )
        idf = inverse_document_frequencies(self.encoder, (row.text for row in texts))
        for (document, task), values in track(passages.items(), "Comparing embeddings"):
            entries = list(values)
            nearest = self._nearest(list(values.values()), _body(transaction, document), idf)
            labels = [
                (entries[n], document, task, at, self.pooling, score) for n, at, score in nearest
            ]
            transaction.insert_many("kb_distant_label", COLUMNS, labels)

    def _nearest(
        self, passages: list[str], sentences: dict[int, str], idf: Floats
    ) -> list[tuple[int, int, float]]:
        """Of the nearest sentences: which passage, the sentence's position, and their cosine."""
        vectors = embed(self.encoder, [*passages, *sentences.values()], self.pooling, idf)
        cosines = vectors[len(passages) :] @ vectors[: len(passages)].T
        best = np.argsort(-cosines.max(axis=1), kind="stable")[:SENTENCES_PER_PASSAGE]
        positions = list(sentences)
        return [(int(cosines[n].argmax()), positions[n], float(cosines[n].max())) for n in best]


def mean_labeller(encoder: str | None) -> EmbeddingLabeller:
    return EmbeddingLabeller("mean", Encoder.pretrained(encoder or SCIBERT))


def weighted_labeller(encoder: str | None) -> EmbeddingLabeller:
    return EmbeddingLabeller("weighted", Encoder.pretrained(encoder or SCIBERT))


def cls_labeller(encoder: str | None) -> EmbeddingLabeller:
    return EmbeddingLabeller("cls", Encoder.pretrained(encoder or SCIBERT))


def _body(transaction: Transaction, document: int) -> dict[int, str]:
    """The paper leaves out the abstract. It is kept here when there is nothing else."""
    rows = transaction.rows(
        "SELECT position, text, part FROM kb_sentence WHERE document_id = :document ORDER BY 1",
        document=document,
    )
    body = [row for row in rows if row.part not in SUMMARY]
    return {row.position: row.text for row in body or rows}
