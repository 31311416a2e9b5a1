"""Choosing, for each estimate, the gene, variant, cancer and so on that it is about."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field

from kbcurate.extract.risks.candidates import SUBJECTS, Candidate, Link, Options
from kbcurate.extract.risks.paper import Paper
from kbcurate.models.linear import Features, LinearScorer
from kbcurate.vocab.genes import BUILT_IN

_NEAR = frozenset((
    "head", "tail", "listed_head", "listed_tail", "respectively", "in_order",
    "row", "header", "group", "outer_group", "block",
))  # fmt: skip


def link_features(slot: str, clues: Iterable[str]) -> Features:
    """Each clue also counts for all slots at once, so that rare slots learn from common ones."""
    return dict.fromkeys((name for clue in sorted(clues) for name in (clue, f"{slot}:{clue}")), 1.0)


@dataclass
class Linker:
    paper: Paper
    scorer: LinearScorer
    _tabulated: dict[str, str] = field(default_factory=dict)  # Genes by variant, from table rows.
    _margins: dict[tuple[str, frozenset[str]], float] = field(default_factory=dict)

    def link(self, candidate: Candidate) -> None:
        """Fill in its links. Its options gain the clues that genes and variants give each other."""
        options = candidate.options
        for slot in SUBJECTS:
            options[slot][""].add("none_table" if "table" in candidate.cues else "none_text")
        for names in options.values():
            names[""].add("none")
        if not self.paper.is_about_cancer:
            options["cancer"][""].add("other_disease")
        self._describe_genes(options["gene"])
        if len(options["variant"]) > 1 or self.paper.is_about_snps:
            gene = self._choose("gene", options["gene"])
            self._tell_variants(options["variant"], gene)
            variant = self._choose("variant", options["variant"])
            if "row" in options["gene"][gene.name] & options["variant"][variant.name]:
                self._tabulated[variant.name] = gene.name
            self._tell_genes(options["gene"], variant)
        candidate.links = {slot: self._choose(slot, names) for slot, names in options.items()}

    def _describe_genes(self, genes: Options) -> None:
        for name, clues in genes.items():
            first = name.partition(",")[0]
            if first in self.paper.modified_genes:
                clues.add("modified")
            elif self.paper.modified_genes and "far_head" in clues:
                clues.add("head")  # The carriers' gene stands nearer, but does not hide it.
            if first in BUILT_IN:
                clues.add("hereditary")
            elif name.isalpha() and all(clue.startswith("unsure_") for clue in clues):
                clues.add("mere_capitals")

    def _tell_variants(self, variants: Options, gene: Link) -> None:
        if gene.near and gene.name not in self.paper.modified_genes:
            if (snp := self.paper.only_snp_of.get(gene.name)) and self.paper.is_about_snps:
                variants[snp].add("only_snp_of_the_gene")
            for variant, clues in variants.items():
                if "row" in clues:
                    continue
                if owner := self._gene_of(variant):
                    clues.add("of_the_gene" if owner == gene.name else "of_another_gene")

    def _tell_genes(self, genes: Options, variant: Link) -> None:
        if owner := self._gene_of(variant.name):
            genes[owner].add("has_the_variant" if variant.near else "has_inherited_variant")
        elif variant.name.startswith("rs"):
            titled = self.paper.names("gene", self.paper.article.title)
            genes[""].add("variant_without_gene" if titled else "locus_without_gene")

    def _gene_of(self, variant: str) -> str | None:
        return self._tabulated.get(variant) or self.paper.gene_of.get(variant)

    def _choose(self, slot: str, options: Options) -> Link:
        margins = {name: self._margin(slot, frozenset(clues)) for name, clues in options.items()}
        best = max(margins, key=margins.__getitem__)
        odds = {name: math.exp(margin - margins[best]) for name, margin in margins.items()}
        total = sum(odds.values())
        chances = {name: value / total for name, value in odds.items()}
        return Link(best, chances, near=not _NEAR.isdisjoint(options[best]))

    def _margin(self, slot: str, clues: frozenset[str]) -> float:
        if (slot, clues) not in self._margins:
            self._margins[slot, clues] = self.scorer.margin(link_features(slot, clues))
        return self._margins[slot, clues]
