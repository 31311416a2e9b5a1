import pytest

from kbcurate.vocab.cancers import canonical_cancer, find_cancers
from kbcurate.vocab.vocabulary import Vocabulary


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("breast, ovarian and colon cancers", ["breast", "ovarian", "colorectal"]),
        ("carcinoma of the stomach or pancreas", ["gastric", "pancreatic"]),
        ("pancreatic ductal adenocarcinoma and gliomas", ["pancreatic", "glioma"]),
        (
            "non-Hodgkin's lymphoma, CRC and any cancer",
            ["non-hodgkin lymphoma", "colorectal", "any"],
        ),
        ("non-melanoma skin cancer", ["non-melanoma skin"]),
        ("oral contraceptives and lung function in cancer", []),
    ],
)
def test_finds_cancers(text, expected):
    assert [found.name for found in find_cancers(text, Vocabulary()) if found.sure] == expected


@pytest.mark.parametrize(
    ("label", "name"),
    [
        ("Urinary Bladder", "bladder"),
        ("All Cancers", "any"),
        ("Breast and ovarian cancer", "breast, ovarian"),
        ("Odontomas", None),
        ("all except breast cancer", None),
        ("NON MELANOMA CANCER", None),
        ("Non-Hodgkin lymphoma", "non-hodgkin lymphoma"),
    ],
)
def test_canonical_cancer(label, name):
    assert canonical_cancer(label, Vocabulary()) == name


def test_a_vocabulary_adds_names_but_renames_no_site():
    vocabulary = Vocabulary(cancers={"chordoma": "chordoma", "paget's disease": "breast carcinoma"})
    found = find_cancers("Chordoma and Paget's disease", vocabulary)
    assert [mention.name for mention in found] == ["chordoma", "breast"]
