"""Genes, variants and cancers in a paper's text, read with that paper's own definitions."""

import re
from collections.abc import Callable
from functools import cached_property, partial
from itertools import pairwise

from kbcurate.article import Article, Part
from kbcurate.extract.risks import qualifiers
from kbcurate.extract.risks.candidates import distinct, pooled, preceded_by
from kbcurate.extract.risks.measures import find_measures
from kbcurate.vocab.abbreviations import find_abbreviations
from kbcurate.vocab.cancers import ANY, find_cancers
from kbcurate.vocab.genes import BUILT_IN, find_symbols
from kbcurate.vocab.mentions import Mention
from kbcurate.vocab.variants import find_variants, variant_key
from kbcurate.vocab.vocabulary import Vocabulary

# The parts that speak of the paper's own findings, and how much each says about its topic.
OWN_PARTS = {Part.TITLE: 8, Part.ABSTRACT: 3, Part.RESULTS: 1, Part.OTHER: 1}

_LONG_FORM_OF_NO_GENE = re.compile(
    r"(?:syndrome|disease|disorder|cancer|oma|tumou?r|stud(?:y|ie)|consortium|cohort|registry|"
    r"project|variant|mutation|polymorphism|significance|region|score|analysis|group|sis|itis|"
    r"repeat|repair|function|test|population|domain|emia|database|relative|frequency|model|scopy|"
    r"ectomy|therapy)s?$",
    re.IGNORECASE,
)
_FOLLOWS_NO_GENE = re.compile(r" (?:domain|categor|stud|cohort|consort|data|score|model|sample)")
_PRECEDES_NO_GENE = re.compile(r"(?:subjects|participants|patients|cases|controls|samples) from $")
_GENE_RUN = r"[A-Z][A-Z\d]{2,7}(?:-?(?:/| and | or )[A-Z\d]{1,8}(?: \d)?){0,3}"
_RULED_OUT = re.compile(
    rf"\b(?:(?:[Nn]on[- ]?|negative for ){_GENE_RUN}|{_GENE_RUN}(?: mutation)?[- ][Nn]egative)"
)
_LONG_FORM_OF_NO_CANCER = re.compile(
    r"stud|consort|regist|famil|gene|score|risk|virus", re.IGNORECASE
)
_CANCER_WORD = re.compile(r"[Cc]ancer|[Tt]umou?r|alignan|eoplas|(?<!glauc)omas?\b|euka?emia|Lynch")
_SITE_ALONE = re.compile(r"\s?(?:[(\[,;:)^*/]|$)| (?:\d|(?:and|or|was|were|tissues?|risks?)\b)")
_SHORT_FORM = re.compile(r"\b[A-Z][A-Za-z]{1,6}\b")
_ALIAS_GAP = re.compile(r"\s?[(\[,;/:=–-]?\s?(?:or |also known as )?")
_ON_DNA = re.compile(r"^[cg]\.|^chr|^IVS|>|/|^[-\d]|^[ACGT]\d+[ACGT]$")
_LONGEST_BARE_VARIANT = 12  # A longer cell may also give its gene or another of its names.


class Names:
    def __init__(self, article: Article, vocabulary: Vocabulary) -> None:
        self.article = article
        self._vocabulary = vocabulary
        self._found: dict[tuple[str, str], list[Mention]] = {}
        self._finders: dict[str, Callable[[str], list[Mention]]] = {
            "symbol": partial(find_symbols, vocabulary=vocabulary),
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
        """The mentions of a slot, or of a measure, in order."""
        found = self._found.get((kind, text))
        if found is None:
            found = self._found[kind, text] = self._finders[kind](text)
        return found

    def names(self, slot: str, text: str) -> list[str]:
        return distinct(mention for mention in self.mentions(slot, text) if mention.sure)

    @cached_property
    def own_texts(self) -> list[str]:
        return [sentence.text for sentence in self.article.sentences if sentence.part in OWN_PARTS]

    @cached_property
    def texts_with_variants(self) -> list[str]:
        texts = [sentence.text for sentence in self.article.sentences]
        for table in self.article.tables:
            texts.append(table.caption)
            texts += (c.text for c in table.cells if len(c.text) > _LONGEST_BARE_VARIANT)
        return [text for text in texts if self.mentions("spelling", text)]

    @cached_property
    def is_about_cancer(self) -> bool:
        """If not, "brain" or "skin" is only an organ."""
        hits = sum(bool(_CANCER_WORD.search(text)) for text in self.own_texts)
        summary = (s.text for s in self.article.sentences if s.part in (Part.TITLE, Part.ABSTRACT))
        return 10 * hits > len(self.own_texts) or any(map(_CANCER_WORD.search, summary))

    def _genes(self, text: str) -> list[Mention]:
        genes = [
            symbol if symbol.sure else symbol._replace(sure=symbol.name in self._shown_genes)
            for symbol in self.mentions("symbol", text)
            if symbol.name not in self._no_genes
        ]
        # "BRCA1-negative" families lack its mutations, but "GSTM1-negative" is a genotype.
        phrases = _RULED_OUT.finditer(text) if genes else ()
        absent = {position for phrase in phrases for position in range(*phrase.span())}
        return [
            gene._replace(sure=False) if gene.start in absent and gene.name in BUILT_IN else gene
            for gene in genes
        ]

    @cached_property
    def _shown_genes(self) -> set[str]:
        """Symbols that some sentence shows to be genes."""
        symbols = (symbol for text in self.own_texts for symbol in self.mentions("symbol", text))
        return {symbol.name for symbol in symbols if symbol.sure}

    @cached_property
    def _no_genes(self) -> set[str]:
        """Words in capitals that the paper defines, or uses, as something else."""
        defined = find_abbreviations(self.article).items()
        others = {
            short.removesuffix("s") for short, long in defined if _LONG_FORM_OF_NO_GENE.search(long)
        }
        for text in self.own_texts:
            symbols = self.mentions("symbol", text)
            others.update(s.name for s in symbols if _FOLLOWS_NO_GENE.match(text, s.end))
            others.update(s.name for s in symbols if preceded_by(_PRECEDES_NO_GENE, text, s.start))
        return {word for word in others if word.isalpha() and word not in BUILT_IN}

    def _variants(self, text: str) -> list[Mention]:
        """One mention for "rs17879961 (I157T)", under the same name wherever either occurs."""
        found: list[Mention] = []
        for spelling in self.mentions("spelling", text):
            name = self._full_names.get(variant_key(spelling.name), spelling.name)
            last = found[-1] if found else None
            if last and last.name == name and _ALIAS_GAP.fullmatch(text, last.end, spelling.start):
                found[-1] = last._replace(end=spelling.end)
            else:
                found.append(spelling._replace(name=name))
        return found

    @cached_property
    def _full_names(self) -> dict[str, str]:
        """Adjacent names in different notations are those of one variant."""
        aliases: dict[str, dict[str, str]] = {}  # By key: the name in each notation.
        for text in self.texts_with_variants:
            spellings = self.mentions("spelling", text)
            for name in distinct(spellings):
                aliases.setdefault(variant_key(name), {_notation(name): name})
            for first, second in pairwise(spellings):
                if not _ALIAS_GAP.fullmatch(text, first.end, second.start):
                    continue
                ours, theirs = aliases[variant_key(first.name)], aliases[variant_key(second.name)]
                if ours.keys().isdisjoint(theirs):
                    ours |= theirs
                    aliases |= {variant_key(name): ours for name in theirs.values()}
        return {key: _full_name(*names.values()) for key, names in aliases.items()}

    def _cancers(self, text: str) -> list[Mention]:
        found = {
            m.start: m._replace(sure=True)
            if self.is_about_cancer and m.name != ANY and _SITE_ALONE.match(text, m.end)
            else m
            for m in find_cancers(text, self._vocabulary)
        }
        for word in _SHORT_FORM.finditer(text) if self._short_cancers else ():
            if name := self._short_cancers.get(word[0].removesuffix("s")):
                found[word.start()] = Mention(name, *word.span())
        return [found[start] for start in sorted(found)]

    @cached_property
    def _short_cancers(self) -> dict[str, str]:
        # Tables use "BC" and "OC" without a definition, but "GC" may be a genotype.
        titled = (m.name for m in find_cancers(self.article.title, self._vocabulary) if m.sure)
        names = {f"{name[0].upper()}C": name for name in titled if name[0] not in "acgt"}
        for short, long in find_abbreviations(self.article).items():
            names.pop(short, None)
            cancers = distinct(m for m in find_cancers(long, self._vocabulary) if m.sure)
            if cancers and short not in BUILT_IN and not _LONG_FORM_OF_NO_CANCER.search(long):
                names[short.removesuffix("s")] = pooled("cancer", cancers)
        return names


def _notation(variant: str) -> str:
    if variant.startswith("rs"):
        return "dbSNP"
    return "DNA" if _ON_DNA.search(variant) else "protein"


def _full_name(first: str, *others: str) -> str:
    return f"{first} ({', '.join(others)})" if others else first
