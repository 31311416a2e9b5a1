import pytest
from hypothesis import given
from hypothesis import strategies as st

from kbcurate.article import Article, Sentence, Table
from kbcurate.vocab.abbreviations import find_abbreviations


def defined_in(*texts):
    return find_abbreviations(Article(sentences=tuple(map(Sentence, texts))))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Carriers often develop colorectal cancer (CRC).", {"CRC": "colorectal cancer"}),
        ("We counted cervical cancer (CC; n = 12).", {"CC": "cervical cancer"}),
        ("Two rapid diagnostic tests (RDTs) were run.", {"RDTs": "rapid diagnostic tests"}),
        ("It was raised (odds ratio [OR], 2.1).", {"OR": "odds ratio"}),
        ("We used MRI (magnetic resonance imaging).", {"MRI": "magnetic resonance imaging"}),
        ("All had tuberculosis (TB).", {"TB": "tuberculosis"}),
        ("The risk rose (Table 2) in women (P = 0.01) from Lyon (France).", {}),
    ],
)
def test_definitions_in_brackets(text, expected):
    assert defined_in(text) == expected


def test_the_first_definition_wins():
    assert defined_in("Breast cancer (BC).", "Blood culture (BC).") == {"BC": "Breast cancer"}


def test_definitions_in_a_table_footnote():
    table = Table((), footnotes="Abbreviations: EC, endometrial cancer; OC = ovarian cancer.")
    assert find_abbreviations(Article(tables=(table,))) == {
        "EC": "endometrial cancer",
        "OC": "ovarian cancer",
    }


@given(st.text("abİAB1 -([)];,s"))
def test_both_forms_are_printed_in_the_paper(text):
    text = " ".join(text.split())
    for short, long in defined_in(text).items():
        assert short in text
        assert long in text
