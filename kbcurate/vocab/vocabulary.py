"""What a team's database adds to the built-in word lists."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

OWN_VALUES = "Knowledge base"
# Where two sources list one term, the earlier wins.
SOURCES = ("HGNC", "Disease Ontology", "UMLS", "NCIt", "MeSH", OWN_VALUES)


@dataclass(frozen=True)
class Vocabulary:
    genes: Mapping[str, str] = field(default_factory=dict)  # Symbol or alias to HGNC symbol.
    cancers: Mapping[str, str] = field(default_factory=dict)  # Lower-case name to preferred name.
    concepts: Mapping[str, str] = field(default_factory=dict)  # `concept_key` to semantic type.

    @cached_property
    def first_words_of_cancers(self) -> frozenset[str]:
        """So that a search passes over most words of a text at a glance."""
        return frozenset(word[0] for name in self.cancers if (word := re.search(r"[^\W_]+", name)))
