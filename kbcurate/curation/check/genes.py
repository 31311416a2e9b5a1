"""Gene symbols that are mistyped, dragged down a column, or turned into dates by Excel."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from datetime import date, timedelta

from rapidfuzz import process
from rapidfuzz.distance import OSA

from kbcurate.curation.check.problem import Fault
from kbcurate.db.entries import Entry
from kbcurate.db.transaction import Transaction
from kbcurate.db.vocabularies import list_vocabularies, load_vocabulary
from kbcurate.findings import Risk
from kbcurate.vocab.genes import BUILT_IN, canonical_gene

SHORTEST_TYPO = 4  # Any three letters are one slip away from some gene.
KEYBOARD_ROWS = "QWERTYUIOP", "ASDFGHJKL", "ZXCVBNM"
LOOK_ALIKES = "I1L", "O0"
EXCEL_EPOCH = date(1899, 12, 30)
# By month: the symbol that Excel reads as a date, and what HGNC renamed it to.
DATE_GENES = {
    2: ("FEB", "FEB"),
    3: ("MARCH", "MARCHF"),
    9: ("SEPT", "SEPTIN"),
    10: ("OCT", "OCT"),
    11: ("NOV", "NOV"),
    12: ("DEC", "DELEC"),
}
MONTHS = {name[:3]: month for month, (name, _) in DATE_GENES.items()}
_SYMBOL = re.compile(r"[A-Z][A-Za-z\d]{1,14}(?:[-.][A-Z\d.]{1,10})?")
_NUMBERED = re.compile(r"(.*\D)(\d{1,4})")


class GeneCheck:
    def __init__(self, transaction: Transaction) -> None:
        self.vocabulary = load_vocabulary(transaction)
        self.has_hgnc = any(stored.name == "HGNC" for stored in list_vocabularies(transaction))
        self.unverified: set[str] = set()
        self.studies: dict[str, int] = defaultdict(int)
        for genes, count in transaction.rows(
            "SELECT r.gene, count(DISTINCT e.study_id) FROM kb_risk_object r "
            "JOIN kb_entry e ON e.id = r.entry_id WHERE e.status = 'accepted' GROUP BY r.gene"
        ):
            for name in _names(genes):
                self.studies[name] += count
        self.familiar = sorted({*BUILT_IN.values(), *filter(self._is_known, self.studies)})

    def check(self, entries: Sequence[Entry]) -> Iterator[Fault]:
        """The entries of one study."""
        named = [(e, _names(e.values.gene)) for e in entries if isinstance(e.values, Risk)]
        in_study = {name for _, names in named for name in names}
        doubts = {
            name: self._doubt(name, in_study) for name in in_study if not self._is_known(name)
        }
        for entry, names in named:
            yield from (Fault(entry, "gene", doubt) for n in names if (doubt := doubts.get(n)))

    def _is_known(self, name: str) -> bool:
        return canonical_gene(name, self.vocabulary) is not None

    def _doubt(self, name: str, in_study: Collection[str]) -> str | None:
        if mangled := _before_excel(name):
            return f"{name} looks like a symbol that Excel made a date of; likely {mangled}"
        if origin := self._dragged_from(name, in_study):
            return f"{name} continues a run of numbers, as from a dragged cell; likely {origin}"
        if likely := self._mistyped_from(name):
            listed = "a known gene symbol" if self.has_hgnc else "a built-in gene symbol"
            return f"{name} is not {listed}; {'likely' if self.has_hgnc else 'perhaps'} {likely}"
        if self.has_hgnc or not _SYMBOL.fullmatch(name):
            return f"{name} is not a known gene symbol"
        self.unverified.add(name)
        return None

    def _dragged_from(self, name: str, in_study: Collection[str]) -> str | None:
        """The known gene that starts an unbroken run of at least two unknown ones."""
        if not (match := _NUMBERED.fullmatch(name)):
            return None
        stem, start = match[1], int(match[2])
        while f"{stem}{start}" in in_study and not self._is_known(f"{stem}{start}"):
            start -= 1
        origin, second = f"{stem}{start}", f"{stem}{start + 2}"
        return origin if self._is_known(origin) and second in in_study else None

    def _mistyped_from(self, name: str) -> str | None:
        if len(name) < SHORTEST_TYPO:
            return None
        matches = process.extract(
            name.upper(), self.familiar, scorer=OSA.distance, score_cutoff=1, limit=None
        )
        near = [match[0] for match in matches]
        if not self.has_hgnc:
            # Many real genes are one character apart, as TP53 and TP73 are.
            near = [gene for gene in near if _is_slip(name.upper(), gene)]
        return max(near, key=lambda gene: self.studies[gene], default=None)


def _names(genes: str | None) -> list[str]:
    return [name for name in map(str.strip, (genes or "").split(",")) if name]


def _is_slip(typed: str, gene: str) -> bool:
    """Whether one edit swapped two letters, doubled one, or hit a neighbour or a look-alike."""
    if len(typed) != len(gene):
        return re.sub(r"([A-Z])\1", r"\1", typed) == gene
    pairs = [wrong + right for wrong, right in zip(typed, gene, strict=True) if wrong != right]
    if len(pairs) != 1:
        return not any(map(str.isdigit, pairs))
    is_neighbour = any(pairs[0] in row or pairs[0] in row[::-1] for row in KEYBOARD_ROWS)
    is_look_alike = any(set(pairs[0]) <= set(group) for group in LOOK_ALIKES)
    return is_look_alike or (is_neighbour and typed[-1] == gene[-1])


def _before_excel(name: str) -> str | None:
    month, number = _month_and_number(name.upper())
    if month not in DATE_GENES:
        return None
    old, new = (f"{stem}{number}" for stem in DATE_GENES[month])
    return old if old == new else f"{new} (once {old})"


def _month_and_number(name: str) -> tuple[int | None, int]:
    if match := re.fullmatch(r"(\d\d?)[-. /]+([A-Z]{3})[A-Z]*(?:[-. /]+\d+)?", name):
        return MONTHS.get(match[2]), int(match[1])
    if match := re.fullmatch(r"([A-Z]{3})[-. /]+(\d\d?)", name):
        return MONTHS.get(match[1]), int(match[2])
    if re.fullmatch(r"[34]\d{4}", name):
        name = str(EXCEL_EPOCH + timedelta(days=int(name)))
    if match := re.match(r"(\d{4})-(\d\d)-(\d\d)", name):
        year, month, day = map(int, match.groups())
        # Some locales read SEPT2 as September 2002.
        return month, year - 2000 if day == 1 and 2000 < year <= 2014 else day
    if match := re.fullmatch(r"(\d\d?)[./](\d\d?)[./]\d{2,4}", name):
        first, second = map(int, match.groups())
        return (second, first) if second in (3, 9) else (first, second)
    return None, 0
