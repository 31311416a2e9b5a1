"""What a paper says as a whole: its kind, its topic, and which variant is in which gene."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property

from kbcurate.article import Part
from kbcurate.extract.risks.candidates import SUBJECTS, Options, distinct, lists, pooled
from kbcurate.extract.risks.cues import cues_in
from kbcurate.extract.risks.measures import RATIOS
from kbcurate.extract.risks.names import OWN_PARTS, Names
from kbcurate.vocab.cancers import ANY
from kbcurate.vocab.genes import BUILT_IN

_GENE_THEN_VARIANT = re.compile(
    r"\)?[\s*:,_(-]{0,3}(?:(?:gene|SNP|variant|mutation|polymorphism|missense|founder|splice|"
    r"promoter|intron|exon|\d\d?)s?[\s:,(]{1,3}){0,3}"
)
_VARIANT_THEN_GENE = re.compile(
    r"[\s)\],]{0,3}[(/]|[^.;]{0,45}\b(?:in|of|at|near|within|on|flanking)(?: the)?(?: gene)? "
)
_MODIFIER_STUDY = re.compile(
    r"(?:modif.{0,150}?|associated with .{0,40}?\brisks? )\b(?:in|for|among)\b(.{4,60})carriers",
    re.IGNORECASE,
)
_OF_SIDE_EFFECTS = re.compile(
    r"(?!.*(?:second|contralateral|subsequent)).*"
    r"(?:toxicit|neuropath|neutropeni|adverse (?:event|drug)|(?:following|after) (?:radio|chemo))",
    re.IGNORECASE,
)
_SNP = re.compile(r"\brs\d")
_OF_SNPS = re.compile(r"SNP|[Pp]olymorphism")
_BRCA = {"BRCA1", "BRCA2"}
_TOPICS_OFFERED = 3
_LEAST_SHARE = {"variant": 0.25, "gene": 0.1, "cancer": 0.05}
_SHARES = (0.4, 0.6, 0.85)


class Paper(Names):
    def offer_topics(self, options: Options, slot: str, prefix: str) -> None:
        for name, clues in self._topics.get(slot, {}).items():
            options[name].update(prefix + clue for clue in clues)

    def is_aside(self, slot: str, names: list[str]) -> bool:
        """Whether the title names something else, and the paper seldom names these."""
        titled = self.names(slot, self.article.title)
        return bool(titled) and self._topics[slot].keys().isdisjoint(names)

    @cached_property
    def cues(self) -> frozenset[str]:
        """What kind of paper it is."""
        article = self.article
        parts = {sentence.part for sentence in article.sentences}
        abstract = " ".join(s.text for s in article.sentences if s.part == Part.ABSTRACT)
        texts = (*self.own_texts, *(cell.text for table in article.tables for cell in table.cells))
        kinds = {
            "review": Part.INTRODUCTION in parts and parts.isdisjoint((Part.METHODS, Part.RESULTS)),
            "not_a_genetics_paper": not any(map(self.is_genetic, texts)),
            "other_disease": not self.is_about_cancer,
            "survival_paper": "abstract:outcome" in cues_in("abstract", abstract),
        }
        return cues_in("title", article.title) | {kind for kind, holds in kinds.items() if holds}

    def is_genetic(self, text: str) -> bool:
        named = self.names("gene", text) or self.mentions("variant", text)
        cues = cues_in("sentence", text)
        return bool(named) or "sentence:genetic" in cues or "sentence:syndrome" in cues

    @cached_property
    def usual_ratio(self) -> str | None:
        """The measure of a ratio that names none, if the paper keeps to one."""
        measures = (m.name for text in self.own_texts for m in self.mentions("measure", text))
        counts = Counter(name for name in measures if name in RATIOS)
        return next((name for name, n in counts.items() if 2 * n > counts.total()), None)

    @cached_property
    def modified_genes(self) -> set[str]:
        """In a study of modifiers, the genes whose carriers were studied for other variants."""
        carried = _MODIFIER_STUDY.search(self.article.title) or self._modifier_in_abstract()
        genes = set(self.names("gene", carried[1])) if carried else set()
        return genes | _BRCA if genes & _BRCA else genes

    def _modifier_in_abstract(self) -> re.Match[str] | None:
        """The modifier must be another gene: age and parity modify a gene's own risks."""
        for text in (s.text for s in self.article.sentences if s.part == Part.ABSTRACT):
            if carried := _MODIFIER_STUDY.search(text):
                modifiers = set(self.names("gene", text[: carried.start()]))
                if modifiers - BUILT_IN.keys():
                    return carried
        return None

    @cached_property
    def is_about_snps(self) -> bool:
        """Then a gene's name may stand for the SNP that was typed in it."""
        return bool(_OF_SNPS.search(self.article.title))

    @cached_property
    def only_snp_of(self) -> dict[str, str]:
        """By gene, where the paper ties just one variant to it and that is a SNP."""
        counts = Counter(self.gene_of.values())
        return {
            gene: variant
            for variant, gene in self.gene_of.items()
            if counts[gene] == 1 and _SNP.search(variant)
        }

    @cached_property
    def gene_of(self) -> dict[str, str]:
        """The gene that the paper most often names beside each variant."""
        votes: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for text in self.texts_with_variants:
            for variant, gene, weight in self._neighbours(text):
                votes[variant][gene] += weight
        best = {variant: genes.most_common(1)[0] for variant, genes in votes.items()}
        return {variant: gene for variant, (gene, weight) in best.items() if weight > 1}

    def _neighbours(self, text: str) -> Iterator[tuple[str, str, int]]:
        genes = [g for g in self.mentions("gene", text) if g.sure]
        genes = [gene for gene in genes if gene.name not in self.modified_genes]
        only = len(distinct(genes)) == 1
        following = 0
        taken = None  # In "rs1 in ATM, rs2 in NBN" the comma ends what is said of ATM.
        for variant in self.mentions("variant", text):
            while following < len(genes) and genes[following].start < variant.start:
                following += 1
            before = genes[following - 1] if following else None
            after = genes[following] if following < len(genes) else None
            if before and before is taken and text.startswith(",", before.end):
                before = None
            if before and _GENE_THEN_VARIANT.fullmatch(text, before.end, variant.start):
                yield variant.name, before.name, 4
            elif after and _VARIANT_THEN_GENE.fullmatch(text, variant.end, after.start):
                taken = after
                yield variant.name, after.name, 3
            elif only:
                yield variant.name, genes[0].name, 1

    @cached_property
    def _topics(self) -> dict[str, dict[str, list[str]]]:
        topics = {slot: self._titled(slot, self._frequent(slot)) for slot in SUBJECTS}
        # There the cancer is what the patients were treated for, not what they are at risk of.
        return topics | {"cancer": {}} if _OF_SIDE_EFFECTS.match(self.article.title) else topics

    def _frequent(self, slot: str) -> dict[str, list[str]]:
        """The names that take a large share of the paper's mentions."""
        if slot == "cancer" and not self.is_about_cancer:
            return {}
        counts: Counter[str] = Counter()
        total = OWN_PARTS[Part.ABSTRACT]  # So that one passing mention is not the whole topic.
        for sentence in self.article.sentences:
            if weight := OWN_PARTS.get(sentence.part):
                names = self.names(slot, sentence.text)
                counts.update(dict.fromkeys(names, weight))
                # A variant is the topic only if the paper seldom speaks of the gene without it.
                rival = slot == "variant" and bool(self.names("gene", sentence.text))
                total += weight * (len(names) or rival)
        return {
            name: ["topic", *(f"topic>{share}" for share in _SHARES if n > share * total)]
            for name, n in counts.most_common(_TOPICS_OFFERED)
            if n > _LEAST_SHARE[slot] * total
        }

    def _titled(self, slot: str, clues: dict[str, list[str]]) -> dict[str, list[str]]:
        title = self.article.title
        titled = self.names(slot, title)
        for name in titled:
            clues.setdefault(name, []).append("title" if len(titled) == 1 else "title_among")
        for listed in lists(title, self.mentions(slot, title)) if slot != "variant" else ():
            if len(names := distinct(mention for mention in listed if mention.sure)) > 1:
                clues[pooled(slot, names)] = ["title_pool"]
        if not titled and ANY in distinct(self.mentions(slot, title)):
            clues.setdefault(ANY, []).append("title_generic")
        return clues
