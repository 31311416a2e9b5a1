"""Choosing, for each estimate, the gene, variant, cancer and so on that it is about."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from kbcurate.extract.risks.candidates import NEAR_CLUES, SLOTS, SUBJECTS, Candidate, Options
from kbcurate.extract.risks.paper import Paper
from kbcurate.models.linear import Features, LinearScorer
from kbcurate.vocab.genes import BUILT_IN

Chances = dict[str, float]  # By name; the empty name leaves the slot empty.


def link_features(slot: str, clues: Iterable[str]) -> Features:
    """Each clue counts once for all slots, so that rare slots learn from common ones."""
    return dict.fromkeys((name for clue in clues for name in (clue, f"{slot}:{clue}")), 1.0)


def likeliest(chances: Mapping[str, float]) -> str:
    return max(chances, key=chances.__getitem__)


@dataclass
class Linker:
    paper: Paper
    scorer: LinearScorer
    _margins: dict[tuple[str, frozenset[str]], float] = field(default_factory=dict)

    def link(self, candidate: Candidate) -> dict[str, Chances]:
        """Each slot's chances. The candidate's options gain the clues that other slots give."""
        options = candidate.options
        for slot in SUBJECTS:
            options[slot][""].update(
                ("none", "none_table" if "table" in candidate.cues else "none_text")
            )
        for gene, clues in options["gene"].items():
            if gene in self.paper.modified_genes or "," in gene and self.paper.modified_genes:
                clues.add("modified")
            if gene in BUILT_IN:
                clues.add("hereditary")
        self._tell_variant_by_gene(options["variant"], self._chances("gene", options["gene"]))
        variants = self._chances("variant", options["variant"])
        self._tell_gene_by_variant(options["gene"], likeliest(variants), options["variant"])
        chances = {"variant": variants}
        for slot in SLOTS[1:]:
            if options.get(slot):
                options[slot][""].add("none")
                chances[slot] = self._chances(slot, options[slot])
        return chances

    def _tell_variant_by_gene(self, variants: Options, genes: Chances) -> None:
        gene = likeliest(genes)
        for variant, clues in variants.items():
            if (
                gene
                and gene not in self.paper.modified_genes
                and (owner := self.paper.gene_of.get(variant))
            ):
                clues.add("of_the_gene" if owner == gene else "of_another_gene")

    def _tell_gene_by_variant(self, genes: Options, variant: str, variants: Options) -> None:
        if owner := self.paper.gene_of.get(variant):
            inherited = variants[variant].isdisjoint(NEAR_CLUES)
            genes[owner].add("has_inherited_variant" if inherited else "has_the_variant")
        elif variant.startswith("rs"):
            genes[""].add("variant_without_gene")

    def _chances(self, slot: str, options: Options) -> Chances:
        margins = {name: self._margin(slot, frozenset(clues)) for name, clues in options.items()}
        top = max(margins.values())
        odds = {name: math.exp(margin - top) for name, margin in margins.items()}
        total = sum(odds.values())
        return {name: value / total for name, value in odds.items()}

    def _margin(self, slot: str, clues: frozenset[str]) -> float:
        if (slot, clues) not in self._margins:
            self._margins[slot, clues] = self.scorer.margin(link_features(slot, sorted(clues)))
        return self._margins[slot, clues]
