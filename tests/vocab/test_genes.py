import pytest

from kbcurate.vocab.genes import canonical_gene, find_genes
from kbcurate.vocab.vocabulary import Vocabulary


def names(text, **genes):
    return [gene.name for gene in find_genes(text, Vocabulary(genes=genes))]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("hMLH1, NBS1 and p53", ["MLH1", "NBN", "TP53"]),
        ("BRCA1/2 and RAD51C/D", ["BRCA1", "BRCA2", "RAD51C", "RAD51D"]),
        ("BRCA1 and 2 carriers", ["BRCA1", "BRCA2"]),
        ("BRCA1 and 2.5% of the rest", ["BRCA1"]),
        ("CHEK2*1100delC", ["CHEK2"]),
        ("the ZORP gene, QUX7 Arg12Gly, and rs99 in FLIB2", ["ZORP", "QUX7", "FLIB2"]),
        ("the EPIC2 cohort had the N372H variant and the TT genotype", []),
        ("variant OR 2.1, 95% CI 1-3; carriers' OS mutation HR 2", []),
    ],
)
def test_finds_genes_by_name_shape_and_context(text, expected):
    assert names(text) == expected


def test_an_imported_list_does_not_make_genes_of_statistics_or_words():
    imported = {"HR": "HR", "CAT": "CAT", "OLD9": "NEW9"}
    assert names("variant HR 2.0 on a CAT scan of OLD9", **imported) == ["NEW9"]
    assert names("the CAT gene", **imported) == ["CAT"]


def test_canonical_gene_takes_aliases_in_any_case():
    assert canonical_gene(" nbs1", Vocabulary()) == "NBN"
    assert canonical_gene("BTCA1", Vocabulary()) is None
