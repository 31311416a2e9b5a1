"""Storing vocabularies, and loading them as one."""

import zlib
from collections.abc import Mapping
from typing import NamedTuple

from kbcurate.db.transaction import Transaction
from kbcurate.vocab.vocabulary import SOURCES, Vocabulary

SUMMARY_COLUMNS = ("name", "source", "gene_count", "cancer_count", "concept_count")
COLUMNS = (*SUMMARY_COLUMNS, "genes", "cancers", "concepts")


class VocabularySummary(NamedTuple):
    name: str
    source: str  # The file it came from.
    genes: int
    cancers: int
    concepts: int


def load_vocabulary(transaction: Transaction, concepts: bool = False) -> Vocabulary:
    """Every stored vocabulary, merged. Concepts can run to millions, so they come on request."""
    columns = ["genes", "cancers", "concepts"] if concepts else ["genes", "cancers"]
    rows = transaction.rows(f"SELECT name, {', '.join(columns)} FROM kb_vocabulary")
    merged: list[dict[str, str]] = [{} for _ in columns]
    for _name, *packed_lists in sorted(rows, key=lambda row: SOURCES.index(row.name), reverse=True):
        for terms, packed in zip(merged, packed_lists, strict=True):
            cells = iter(zlib.decompress(packed).decode().split("\t"))
            terms.update(zip(cells, cells, strict=False))
    return Vocabulary(*merged)


def store_vocabulary(
    transaction: Transaction, name: str, source: str, vocabulary: Vocabulary
) -> VocabularySummary:
    """Store a vocabulary in place of any earlier release of it."""
    lists = (vocabulary.genes, vocabulary.cancers, vocabulary.concepts)
    summary = VocabularySummary(name, source, *map(len, lists))
    remove_vocabulary(transaction, name)
    transaction.insert_many("kb_vocabulary", COLUMNS, [(*summary, *map(_pack, lists))])
    return summary


def remove_vocabulary(transaction: Transaction, name: str) -> bool:
    sql = "DELETE FROM kb_vocabulary WHERE lower(name) = lower(:name)"
    return bool(transaction.run(sql, name=name))


def list_vocabularies(transaction: Transaction) -> list[VocabularySummary]:
    rows = transaction.rows(f"SELECT {', '.join(SUMMARY_COLUMNS)} FROM kb_vocabulary")
    return sorted((VocabularySummary(*row) for row in rows), key=lambda v: SOURCES.index(v.name))


def _pack(terms: Mapping[str, str]) -> bytes:
    # Splitting on tabs is twice as fast as parsing JSON.
    cells = (cell.replace("\t", " ") for pair in terms.items() for cell in pair)
    return zlib.compress("\t".join(cells).encode())
