import pytest

from kbcurate.readers.cleaning import surname
from tests.support.reading import read, texts


def ris(*lines):
    return read("\n".join(["TY  - JOUR", "TI  - Invented", *lines, "ER  - "]), "export.ris")


@pytest.mark.parametrize(
    ("lines", "pmid"),
    [
        (["AN  - 99000104", "DP  - NLM"], "99000104"),
        (["C5  - 99000104", "AN  - 99000999", "DB  - Embase", "DB  - Medline"], "99000104"),
        (["C2  - 99000104", "DB  - Scopus"], "99000104"),
        (["ID  - 99000104", "DB  - Ovid MEDLINE(R)"], "99000104"),
        (["AN  - PUBMED 99000104"], "99000104"),
        (["UR  - https://pubmed.ncbi.nlm.nih.gov/99000104/"], "99000104"),
        (["AN  - 99000999", "DB  - CINAHL"], None),
        (["AN  - 99000999", "DB  - Embase", "DB  - Medline"], None),
        (["ID  - 99000999", "N1  - Comment in PMID: 99000998"], None),
    ],
)
def test_a_number_is_a_pmid_only_where_its_database_keeps_one(lines, pmid):
    assert ris(*lines).pmid == pmid


def test_cochrane_s_study_name_is_the_label():
    assert ris("AU  - Quill,B.", "PY  - 2004", "NS  - Quill 2004b").label == "Quill 2004b"


def test_a_wrapped_line_that_looks_like_a_tag_is_text():
    assert texts(ris("AB  - Risk rose,", "OR - 1.5."))[1] == "Risk rose, OR - 1.5."


def test_markup_in_an_abstract():
    article = ris("AB  - <i>ATM</i> &amp; age<50&notes, P = 10<sup>-5</sup>.")
    assert texts(article)[1] == "ATM & age<50&notes, P = 10^-5."


def test_tags_typed_with_one_space():
    assert read("TY - JOUR\nTI - Invented\nVL - 3\nER -", "a.ris").title == "Invented"


@pytest.mark.parametrize("name", ["van Dam, Ann", "van Dam AB", "van Dam A.B.", "Ann van Dam"])
def test_surname(name):
    assert surname(name) == "van Dam"
