"""Imported vocabularies."""

import os
from pathlib import Path

from kbcurate.api.base import Connected
from kbcurate.db import vocabularies as stored
from kbcurate.errors import NotFoundError
lazy from kbcurate.vocab.imports import read_vocabularies


class Vocabularies(Connected):
    def import_vocabularies(self, *files: str | os.PathLike[str]) -> list[stored.VocabularySummary]:
        """Import HGNC, Disease Ontology, MeSH, NCIt or UMLS, each in place of its last release.

        One bad file stops the whole import.
        """
        imported = read_vocabularies(map(Path, files))
        with self.database.write(create=True) as transaction:
            return [stored.store_vocabulary(transaction, *vocabulary) for vocabulary in imported]

    def vocabularies(self) -> list[stored.VocabularySummary]:
        """The vocabularies that extend the built-in word lists."""
        with self.database.read() as transaction:
            return stored.list_vocabularies(transaction)

    def remove_vocabulary(self, name: str) -> None:
        """Remove a vocabulary by the name that `vocabularies` gives it."""
        with self.database.write() as transaction:
            if not stored.remove_vocabulary(transaction, name):
                raise NotFoundError(f"{name!r} is not imported. `kbcurate vocab` lists the names.")
