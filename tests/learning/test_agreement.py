from dataclasses import replace

import pytest

from kbcurate.findings import Accuracy, FieldValue, Risk
from kbcurate.learning.agreement import agree, judge

RISK = Risk("CHEK2", "c.1100delC", "breast", "OR", 2.3, 1.6, 3.3)


@pytest.mark.parametrize(
    ("changes", "same"),
    [
        ({"cancer": "Breast Cancer", "variant": "1100delC"}, True),
        ({"ci_lower": None, "ci_upper": None, "variant": None}, True),
        ({"gene": "TTC28"}, True),
        ({"gene": "ATM", "variant": None}, False),
        ({"variant": "I157T"}, False),
        ({"cancer": "ovarian"}, False),
        ({"cancer": "non-breast"}, False),
        ({"measure": "HR"}, False),
        ({"estimate": 2.31}, False),
        ({"estimate": None}, False),
    ],
)
def test_risks(changes, same):
    other = replace(RISK, **changes)
    assert agree(RISK, other) == agree(other, RISK) == same


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        ("blood culture", "Peripheral blood cultures", True),
        ("haemoglobin", "hemoglobin", True),
        ("interleukin 6", "interleukin 8", False),
        ("Hodgkin lymphoma", "non-Hodgkin lymphoma", False),
    ],
)
def test_field_values(first, second, same):
    assert agree(FieldValue("index_test", first), FieldValue("index_test", second)) == same


def test_counts_agree_with_their_rates():
    counts = Accuracy(tp=45, fp=20, fn=5, tn=80)
    assert agree(counts, Accuracy(sensitivity=90, specificity=80))
    assert not agree(counts, Accuracy(sensitivity=90, specificity=85))


def test_a_known_statement_is_found_only_once():
    assert judge([RISK, RISK], [RISK]) == [True, False]
