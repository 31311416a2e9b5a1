"""What a sentence prints that could be part of a risk. The models only choose among these."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from kbcurate.article import Article
from kbcurate.extract.risks.estimates import Number, scan, uses_decimal_commas
from kbcurate.extract.risks.measures import CUMULATIVE, OTHER_STATISTIC, find_measures
from kbcurate.findings import Risk
from kbcurate.models.pairs import Pair, Span, gap
from kbcurate.numerals import find_numerals
from kbcurate.vocab.cancers import find_cancers
from kbcurate.vocab.genes import find_genes
from kbcurate.vocab.variants import find_variants, variant_key
from kbcurate.vocab.vocabulary import Vocabulary

# More pairs than this come from a table that was run into the text, not from a sentence.
MOST_PAIRS = 2000


@dataclass(frozen=True)
class Printed:
    text: str
    genes: dict[Span, list[str]]  # "BRCA1/2" names two.
    variants: dict[Span, str]
    numbers: dict[Span, Number]
    vocabulary: Vocabulary

    @cached_property
    def pairs(self) -> list[Pair]:
        mutations = self.genes.keys() | self.variants.keys()
        return [Pair(self.text, m, number) for m in sorted(mutations) for number in self.numbers]

    def pairs_of(self, risk: Risk) -> Iterator[Pair]:
        """The risk's estimate with the nearest mention of its gene, and of its variant."""
        symbols = set((risk.gene or "").replace(",", " ").split())
        key = variant_key(risk.variant or "")
        genes = [span for span, names in self.genes.items() if symbols.intersection(names)]
        variants = [span for span, name in self.variants.items() if variant_key(name) == key]
        numbers = [span for span, number in self.numbers.items() if number.value == risk.estimate]
        # The same number may be printed twice; the interval tells which is meant.
        numbers = [s for s in numbers if self.numbers[s].lower == risk.ci_lower] or numbers
        for mentions in (genes, variants):
            if pairs := [Pair(self.text, m, number) for m in mentions for number in numbers]:
                yield min(pairs, key=gap)

    def risk(self, span: Span, mutations: Sequence[Span]) -> Risk:
        """The risk of a number and its related mutations, which come best first."""
        number = self.numbers[span]
        cancers = {c.name for c in find_cancers(self.text, self.vocabulary) if c.sure}
        return Risk(
            gene=next((", ".join(self.genes[m]) for m in mutations if m in self.genes), None),
            variant=next((self.variants[m] for m in mutations if m in self.variants), None),
            cancer=cancers.pop() if len(cancers) == 1 else None,
            measure=self._measure(number),
            estimate=number.value,
            ci_lower=number.lower,
            ci_upper=number.upper,
        )

    def _measure(self, number: Number) -> str | None:
        named = [measure.name for measure in find_measures(self.text[: number.start])]
        if not named or named[-1] == OTHER_STATISTIC:
            return None
        return named[-1] if (named[-1] == CUMULATIVE) == (number.unit == "percent") else None


def read_sentences(article: Article, vocabulary: Vocabulary) -> dict[int, Printed]:
    """By position, the sentences with both a mutation and a number."""
    decimal_commas = uses_decimal_commas(" ".join(sentence.text for sentence in article.sentences))
    printed = {}
    for position, (text, *_) in enumerate(article.sentences):
        genes: dict[Span, list[str]] = {}
        for gene in find_genes(text, vocabulary):
            genes.setdefault((gene.start, gene.end), []).append(gene.name)
        variants = {(variant.start, variant.end): variant.name for variant in find_variants(text)}
        numbers = _numbers(text, decimal_commas) if genes or variants else {}
        if 0 < (len(genes) + len(variants)) * len(numbers) <= MOST_PAIRS:
            printed[position] = Printed(text, genes, variants, numbers, vocabulary)
    return printed


def _numbers(text: str, decimal_commas: bool) -> dict[Span, Number]:
    """Bounds and p-values too, as in the paper: telling them from estimates is the model's job."""
    numbers, _ = scan(text, decimal_commas)
    taken = {at for number in numbers for at in range(number.start, number.end)}
    if not decimal_commas:  # Or "1,5" would count as two numbers that were never printed.
        numbers += [Number(*found) for found in find_numerals(text) if found.start not in taken]
    return {(number.start, number.end): number for number in sorted(numbers, key=lambda n: n.start)}
