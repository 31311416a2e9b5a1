"""The layouts of HGNC, Disease Ontology, MeSH, NCIt and UMLS. A bad row raises ValueError."""

import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import IO

from lxml import etree

from kbcurate.vocab.concepts import LONGEST_TERM, concept_key, is_acronym
from kbcurate.vocab.vocabulary import Vocabulary

DISEASE = "Disease or Syndrome"
NEOPLASM = "Neoplastic Process"
CANCER_DOID = "DOID:162"

# MeSH has had no semantic types since 2016. Its branches come close; the first match counts.
MESH_BRANCH_TYPES = {
    "C04": NEOPLASM,
    "C23.888": "Sign or Symptom",
    "C": DISEASE,
    "F03": "Mental or Behavioral Dysfunction",
    "E01.370.225": "Laboratory Procedure",
    "E01": "Diagnostic Procedure",
    "E05": "Laboratory Procedure",
    "E02": "Therapeutic or Preventive Procedure",
    "E04": "Therapeutic or Preventive Procedure",
    "E07": "Medical Device",
    "A12": "Body Substance",
    "A": "Body Part, Organ, or Organ Component",
    "B03": "Bacterium",
    "B04": "Virus",
}
# The types that bear on tests and conditions. All of UMLS would not fit a laptop's memory.
KEPT_TYPES = {
    *MESH_BRANCH_TYPES.values(),
    "Finding",
    "Injury or Poisoning",
    "Laboratory or Test Result",
    "Pathologic Function",
}

# The complete set's column names, then those of a custom download.
HGNC_SYMBOL = ("symbol", "approved symbol")
HGNC_ALIASES = ("alias symbol", "prev symbol", "alias symbols", "previous symbols")
# Shorter or all-letter aliases, such as T2, CI, OS and MRI, nearly always mean something else.
_DISTINCTIVE_ALIAS = re.compile(r"(?=\D*\d)[A-Za-z][\w-]{3,}")
_SITELESS = re.compile(
    r"(?:\b(?:(?:adeno)?carcinoma|cancer|neoplas(?:m|ia|tic)|tumou?r|malignan(?:t|cy|cies)"
    r"|disease|primary|benign|invasive|solid|hereditary|familial|nos)s?\b\W*)+"
)
_OBO_SYNONYM = re.compile(r'"([^"]*)" EXACT')


class _Terms:
    def __init__(self) -> None:
        self.cancers: dict[str, str] = {}
        self.concepts: dict[str, str] = {}

    def add_concept(self, names: Iterable[str], semantic_type: str) -> None:
        for key in map(concept_key, names):
            if len(key) > 2 and key.count(" ") < LONGEST_TERM and not key.isdigit():
                self.concepts.setdefault(key, semantic_type)

    def add_cancer(self, names: Sequence[str]) -> None:
        """The first name is the preferred one. Acronyms are left for each paper to define."""
        if not is_siteless(names[0]):
            self.cancers[names[0].lower()] = names[0].lower()
            for name in names[1:]:
                if not is_acronym(name) and not is_siteless(name):
                    self.cancers.setdefault(name.lower(), names[0].lower())

    def vocabulary(self) -> Vocabulary:
        return Vocabulary(cancers=self.cancers, concepts=self.concepts)


def is_siteless(cancer: str) -> bool:
    """Whether a name, such as "malignant tumours", fits a cancer of any site."""
    return not _SITELESS.sub("", cancer.lower()).strip()


def read_hgnc(lines: Iterator[str]) -> Vocabulary:
    header = [re.sub(r"[\W_]+", " ", name).strip().lower() for name in next(lines).split("\t")]
    approved: dict[str, str] = {}
    owners = defaultdict(set)
    for cells in _rows(lines, "\t", len(header), first_row=2, exact=True):
        row = dict(zip(header, (cell.strip('" ') for cell in cells), strict=True))
        symbol = next((row[name] for name in HGNC_SYMBOL if name in row), "")
        if symbol and row.get("status", "approved").lower() == "approved":
            approved[symbol] = symbol
            for name in HGNC_ALIASES:
                for alias in row.get(name, "").replace(",", "|").split("|"):
                    owners[alias.strip()].add(symbol)
    aliases = {
        alias: symbols.pop()
        for alias, symbols in owners.items()
        if len(symbols) == 1 and _DISTINCTIVE_ALIAS.fullmatch(alias)
    }
    return Vocabulary(genes=aliases | approved)


def read_disease_ontology(lines: Iterator[str]) -> Vocabulary:
    names: dict[str, list[str]] = defaultdict(list)
    children = defaultdict(list)
    term = ""
    for line in lines:
        tag, _, value = line.strip().partition(": ")
        if tag == "id":
            term = value
        elif tag == "name":
            names[term].insert(0, value)
        elif tag == "synonym" and (synonym := _OBO_SYNONYM.match(value)):
            names[term].append(synonym[1])
        elif tag == "is_a":
            children[value.partition(" ")[0]].append(term)
        elif tag == "is_obsolete" and value == "true":
            names.pop(term, None)

    cancers, waiting = set(), [CANCER_DOID]
    while waiting:
        cancers.add(term := waiting.pop())
        waiting += children.pop(term, [])

    terms = _Terms()
    for term, its_names in names.items():
        if term.startswith("DOID:"):
            terms.add_concept(its_names, NEOPLASM if term in cancers else DISEASE)
            if term in cancers:
                terms.add_cancer(its_names)
    return terms.vocabulary()


def read_mesh(stream: IO[bytes]) -> Vocabulary:
    terms = _Terms()
    for _, record in etree.iterparse(stream, tag="DescriptorRecord", resolve_entities=False):
        paths = ("DescriptorName/String", "ConceptList/Concept/TermList/Term/String")
        names = [name.text for path in paths for name in record.iterfind(path) if name.text]
        places = [number.text or "" for number in record.iterfind("TreeNumberList/TreeNumber")]
        for branch, semantic_type in MESH_BRANCH_TYPES.items():
            if names and any(place.startswith(branch) for place in places):
                terms.add_concept(names, semantic_type)
                # The other branches under C04 hold cysts, metastases and syndromes.
                if any(place.startswith(("C04.557.", "C04.588.")) for place in places):
                    terms.add_cancer(names)
                break
        record.clear()
    return terms.vocabulary()


def read_ncit(lines: Iterator[str]) -> Vocabulary:
    terms = _Terms()
    for _, _, _, synonyms, _, _, status, types, *_ in _rows(lines, "\t", 8):
        kept = [name for name in types.split("|") if name in KEPT_TYPES]
        if kept and "Retired_Concept" not in status and "Obsolete_Concept" not in status:
            terms.add_concept(synonyms.split("|"), sys.intern(kept[0]))
            if NEOPLASM in kept:
                terms.add_cancer(synonyms.split("|"))
    return terms.vocabulary()


def read_umls_types(lines: Iterator[str]) -> dict[str, str]:
    """Each concept's semantic type, from MRSTY.RRF."""
    rows = _rows(lines, "|", 6)
    return {concept: sys.intern(name) for concept, _, _, name, *_ in rows if name in KEPT_TYPES}


def read_umls_terms(lines: Iterator[str], types: dict[str, str]) -> Vocabulary:
    """The English terms of MRCONSO.RRF that are not suppressed."""
    terms = _Terms()
    for concept, language, *_, name, _, suppressed, _ in (r[:18] for r in _rows(lines, "|", 18)):
        if language == "ENG" and suppressed == "N" and concept in types:
            terms.add_concept([name], types[concept])
    return terms.vocabulary()


def _rows(
    lines: Iterable[str], separator: str, width: int, first_row: int = 1, exact: bool = False
) -> Iterator[list[str]]:
    for number, line in enumerate(lines, first_row):
        cells = line.split(separator)
        if len(cells) < width or (exact and len(cells) > width):
            raise ValueError(f"row {number} has {len(cells)} columns instead of {width}")
        yield cells
