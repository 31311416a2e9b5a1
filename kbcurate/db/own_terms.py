"""The knowledge base's own genes and cancers, as a vocabulary.

A KB holds slips (BTCA1) and placeholders (NR, intergenic). So a value must have the right shape,
and must be printed by a paper it was taken from or be used for several papers.
"""

import re
from collections import defaultdict
from collections.abc import Callable

from kbcurate.db.transaction import Transaction
from kbcurate.db.vocabularies import (
    list_vocabularies,
    load_vocabulary,
    remove_vocabulary,
    store_vocabulary,
)
from kbcurate.vocab.cancers import canonical_cancer
from kbcurate.vocab.genes import find_symbols
from kbcurate.vocab.official import is_siteless
from kbcurate.vocab.vocabulary import OWN_VALUES, Vocabulary

ENOUGH_STUDIES = 3

_PLACEHOLDERS = {"INTERGENIC", "UNKNOWN", "NONE", "NULL", "OTHER", "MULTIPLE", "VARIOUS", "TBD"}
_CANCER_WORD = re.compile(r"omas?\b|cancer|tumou?r|leuka?emia|neoplas")


def refresh_own_terms(transaction: Transaction) -> None:
    """Validate the accepted values again. This scans the entries, so `suggest` never calls it."""
    remove_vocabulary(transaction, OWN_VALUES)
    imported = load_vocabulary(transaction)

    def is_new_cancer(name: str) -> bool:
        shaped = _CANCER_WORD.search(name.lower()) and not is_siteless(name)
        return bool(shaped) and not canonical_cancer(name, imported)

    # HGNC lists every gene, so what it lacks is a slip.
    has_hgnc = any(stored.name == "HGNC" for stored in list_vocabularies(transaction))
    genes = [] if has_hgnc else _validated(transaction, "gene", _is_new_gene)
    cancers = [name.lower() for name in _validated(transaction, "cancer", is_new_cancer)]
    if genes or cancers:
        own = Vocabulary({gene: gene for gene in genes}, {name: name for name in cancers})
        store_vocabulary(transaction, OWN_VALUES, "accepted entries", own)


def _is_new_gene(name: str) -> bool:
    # A built-in gene is found as `sure`.
    whole = [(name, 0, len(name), False)]
    return len(name) > 2 and name not in _PLACEHOLDERS and find_symbols(name, Vocabulary()) == whole


def _validated(transaction: Transaction, column: str, is_new: Callable[[str], bool]) -> list[str]:
    studies = defaultdict(set)
    for names, study_id in transaction.stream(
        f"""SELECT DISTINCT risk.{column}, entry.study_id
        FROM kb_risk_object risk JOIN kb_entry entry ON entry.id = risk.entry_id
        WHERE entry.status = 'accepted' AND risk.{column} IS NOT NULL"""
    ):
        for name in names.split(","):
            studies[name.strip()].add(study_id)
    return sorted(
        name
        for name, study_ids in studies.items()
        if is_new(name)
        and (len(study_ids) >= ENOUGH_STUDIES or _is_printed(transaction, name, study_ids))
    )


def _is_printed(transaction: Transaction, name: str, study_ids: set[int]) -> bool:
    whole_name = re.compile(rf"(?<!\w){re.escape(name)}(?!\w)", re.IGNORECASE)
    return any(
        whole_name.search(text)
        for table in ("kb_sentence", "kb_cell")
        for text in transaction.column(
            f"""SELECT place.text
            FROM kb_document document JOIN {table} place ON place.document_id = document.id
            WHERE document.study_id IN :study_ids AND lower(place.text) LIKE :pattern""",
            study_ids=study_ids,
            pattern="%" + re.sub(r"[^a-z\d]", "_", name.lower()) + "%",
        )
    )
