"""What a paper as a whole says about its names: its abbreviations, its topic, whose variant is whose."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import pairwise

from kbcurate.article import Article, Part
from kbcurate.extract.risks import qualifiers
from kbcurate.extract.risks.candidates import SUBJECTS, Options, distinct, lists, pooled
from kbcurate.extract.risks.estimates import CUMULATIVE, OTHER_STATISTIC, find_measures
from kbcurate.vocab.abbreviations import find_abbreviations
from kbcurate.vocab.cancers import ANY, find_cancers
from kbcurate.vocab.genes import BUILT_IN, find_symbols
from kbcurate.vocab.mentions import Mention
from kbcurate.vocab.variants import find_variants, variant_key
from kbcurate.vocab.vocabulary import Vocabulary

_NOT_A_GENE = re.compile(
    r"(?:syndrome|disease|disorder|cancer|oma|tumou?r|stud(?:y|ie)|consortium|cohort|registry|"
    r"project|variant|mutation|polymorphism|significance|region|score|analysis|group|sis|itis|"
    r"repeat|repair|function|test|population|domain|emia|database|relative|frequency|model)s?$",
    re.IGNORECASE,
)
_ALIAS_GAP = re.compile(r"\s?[(\[,;/:=–-]?\s?(?:or |also known as )?")
_GENE_THEN_VARIANT = re.compile(
    r"\)?[\s*:,_(-]{0,3}(?:(?:gene|SNP|variant|mutation|polymorphism|missense|founder|splice|"
    r"promoter|intron|exon|\d\d?)s?[\s:,(]{1,3}){0,3}"
)
_VARIANT_THEN_GENE = re.compile(
    r"[\s)\],]{0,3}[(/]|[^.;]{0,45}\b(?:in|of|at|near|within|on)(?: the)?(?: gene)? "
)
_SITE_ALONE = re.compile(
    r"\s?(?:[(\[,;:)^*/]|$)| (?:\d|(?:and|or|was|were|tissues?|risks?|SIR|RR)\b)"
)
_NAMES_OTHER_THING = re.compile(
    r" (?:domain|categor|stud|cohort|consort|data|score|model|sample|control)"
)
_SHORT_CANCER = re.compile(r"\b[A-Z][A-Za-z]{1,6}\b")
_TOPIC_WEIGHTS = {Part.TITLE: 8, Part.ABSTRACT: 3, Part.RESULTS: 1, Part.OTHER: 1}
_TOPICS_OFFERED = 3


class Paper:
    def __init__(self, article: Article, vocabulary: Vocabulary) -> None:
        self.article = article
        self._vocabulary = vocabulary
        self._found: dict[tuple[str, str], list[Mention]] = {}
        self._finders: dict[str, Callable[[str], list[Mention]]] = {
            "symbol": lambda text: find_symbols(text, vocabulary),
            "spelling": find_variants,
            "measure": find_measures,
            "gene": self._genes,
            "variant": self._variants,
            "cancer": self._cancers,
            "age": qualifiers.find_ages,
            "sex": qualifiers.find_sexes,
            "race": qualifiers.find_races,
            "subgroup": qualifiers.find_subgroups,
            "carriers": qualifiers.find_carriers,
        }

    def mentions(self, kind: str, text: str) -> list[Mention]:
        """The mentions of a slot, or of a measure, read with the paper's own definitions."""
        found = self._found.get((kind, text))
        if found is None:
            found = self._found[kind, text] = self._finders[kind](text)
        return found

    def names(self, slot: str, text: str) -> list[str]:
        return distinct(mention for mention in self.mentions(slot, text) if mention.sure)

    def offer_topics(self, options: Options, slot: str, prefix: str) -> None:
        for name, clues in self._topics.get(slot, {}).items():
            options[name].update(prefix + clue for clue in clues)

    @cached_property
    def usual_ratio(self) -> str | None:
        """The measure of a ratio that names none, if the paper keeps to one."""
        counts = Counter(
            measure.name
            for text in self._summary
            for measure in self.mentions("measure", text)
            if measure.name not in (CUMULATIVE, OTHER_STATISTIC)
        )
        return next((name for name, n in counts.items() if 2 * n > counts.total()), None)

    @cached_property
    def gene_of(self) -> dict[str, str]:
        """The gene that the paper most often names beside each variant."""
        votes: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for text in self._texts_with_variants:
            for variant, gene, weight in self._neighbours(text):
                votes[variant][gene] += weight
        return {variant: genes.most_common(1)[0][0] for variant, genes in votes.items()}

    @cached_property
    def modified_genes(self) -> set[str]:
        """In a study of modifiers, the genes whose carriers were studied for other variants."""
        title = self.article.title
        carried = re.search(r"(?i)modif.*?\b(?:in|for|among)\b(.{4,60})carriers", title[:400])
        return set(self.names("gene", carried[1])) if carried else set()

    def _neighbours(self, text: str) -> Iterator[tuple[str, str, int]]:
        genes = [gene for gene in self.mentions("gene", text) if gene.sure]
        names = distinct(genes)
        for variant in self.mentions("variant", text):
            before = next((gene for gene in reversed(genes) if gene.end <= variant.start), None)
            after = next((gene for gene in genes if gene.start >= variant.end), None)
            if before and _GENE_THEN_VARIANT.fullmatch(text, before.end, variant.start):
                yield variant.name, before.name, 4
            elif after and _VARIANT_THEN_GENE.fullmatch(text, variant.end, after.start):
                yield variant.name, after.name, 3
            elif len(names) == 1:
                yield variant.name, names[0], 1

    @cached_property
    def _summary(self) -> list[str]:
        """The sentences that speak of the paper's own findings."""
        return [s.text for s in self.article.sentences if s.part in _TOPIC_WEIGHTS]

    @cached_property
    def _texts_with_variants(self) -> list[str]:
        texts = [sentence.text for sentence in self.article.sentences]
        for table in self.article.tables:
            texts += (table.caption, *(cell.text for cell in table.cells if len(cell.text) > 12))
        return [text for text in texts if self.mentions("spelling", text)]

    @cached_property
    def _topics(self) -> dict[str, dict[str, list[str]]]:
        return {slot: self._topic_clues(slot) for slot in SUBJECTS}

    def _topic_clues(self, slot: str) -> dict[str, list[str]]:
        counts: Counter[str] = Counter()
        for sentence in self.article.sentences:
            if weight := _TOPIC_WEIGHTS.get(sentence.part):
                counts.update(dict.fromkeys(self.names(slot, sentence.text), weight))
        clues = {
            name: ["topic", *(f"topic>{t}" for t in (0.4, 0.6, 0.85) if n > t * counts.total())]
            for name, n in counts.most_common(_TOPICS_OFFERED)
        }
        title = self.article.title
        titled = self.names(slot, title)
        for name in titled:
            clues.setdefault(name, []).append("title" if len(titled) == 1 else "title_among")
        for listed in lists(title, self.mentions(slot, title)) if slot != "variant" else ():
            if len(distinct(listed)) > 1:
                clues[pooled(slot, distinct(listed))] = ["title_pool"]
        if not titled and ANY in distinct(self.mentions(slot, title)):
            clues.setdefault(ANY, []).append("title_generic")
        return clues

    def _genes(self, text: str) -> list[Mention]:
        return [
            symbol._replace(sure=symbol.sure or symbol.name in self._marked_genes)
            for symbol in self.mentions("symbol", text)
            if symbol.name not in self._not_genes
        ]

    @cached_property
    def _marked_genes(self) -> set[str]:
        """Symbols that some sentence shows to be genes."""
        symbols = (symbol for text in self._summary for symbol in self.mentions("symbol", text))
        return {symbol.name for symbol in symbols if symbol.sure}

    @cached_property
    def _not_genes(self) -> set[str]:
        used_otherwise = {
            symbol.name
            for text in self._summary
            for symbol in self.mentions("symbol", text)
            if symbol.name not in BUILT_IN
            and symbol.name.isalpha()
            and _NAMES_OTHER_THING.match(text, symbol.end)
        }
        return used_otherwise | {
            short.removesuffix("s")
            for short, long in find_abbreviations(self.article).items()
            if short not in BUILT_IN and short.isalpha() and _NOT_A_GENE.search(long)
        }

    def _variants(self, text: str) -> list[Mention]:
        """One mention for "rs17879961 (I157T)", under the same name wherever either occurs."""
        found: list[Mention] = []
        for spelling in self.mentions("spelling", text):
            name = self._variant_names.get(variant_key(spelling.name), spelling.name)
            if found and found[-1].name == name and spelling.start - found[-1].end < 4:
                found[-1] = found[-1]._replace(end=spelling.end)
            else:
                found.append(spelling._replace(name=name))
        return found

    @cached_property
    def _variant_names(self) -> dict[str, str]:
        aliases: dict[str, dict[str, str]] = {}  # By key: the spelling in each notation.
        for text in self._texts_with_variants:
            spellings = self.mentions("spelling", text)
            for spelling in spellings:
                name = spelling.name
                aliases.setdefault(variant_key(name), {_notation(name): name})
            for first, second in pairwise(spellings):
                ours, theirs = (aliases[variant_key(s.name)] for s in (first, second))
                adjacent = _ALIAS_GAP.fullmatch(text, first.end, second.start)
                if adjacent and not ours.keys() & theirs.keys():
                    ours |= theirs
                    aliases |= {variant_key(name): ours for name in theirs.values()}
        return {key: _full_name(*spellings.values()) for key, spellings in aliases.items()}

    def _cancers(self, text: str) -> list[Mention]:
        found = [
            mention._replace(sure=True)
            if mention.name != ANY and _SITE_ALONE.match(text, mention.end)
            else mention
            for mention in find_cancers(text, self._vocabulary)
        ]
        short = [
            Mention(name, *word.span())
            for word in _SHORT_CANCER.finditer(text)
            if (name := self._short_cancers.get(word[0].removesuffix("s")))
        ]
        starts = {mention.start for mention in short}
        return sorted([*(m for m in found if m.start not in starts), *short], key=lambda m: m.start)

    @cached_property
    def _short_cancers(self) -> dict[str, str]:
        # Tables use "BC" and "OC" without a definition.
        titled = find_cancers(self.article.title, self._vocabulary)
        names = {
            f"{m.name[0].upper()}C": m.name for m in titled if m.sure and m.name[0] not in "acgt"
        }
        for short, long in find_abbreviations(self.article).items():
            names.pop(short, None)
            cancers = [mention for mention in find_cancers(long, self._vocabulary) if mention.sure]
            if cancers and not re.search(r"stud|consort|regist|famil|gene|score|risk", long, re.I):
                names[short.removesuffix("s")] = pooled("cancer", distinct(cancers))
        return names


def _notation(variant: str) -> str:
    if variant.startswith("rs"):
        return "dbSNP"
    on_dna = re.search(r"^[cg]\.|^chr|>|/|^[-\d]|^[ACGT]\d+[ACGT]$", variant)
    return "DNA" if on_dna else "protein"


def _full_name(first: str, *others: str) -> str:
    return f"{first} ({', '.join(others)})" if others else first
