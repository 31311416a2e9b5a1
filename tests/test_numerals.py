import pytest
from hypothesis import given
from hypothesis import strategies as st

from kbcurate.numerals import find_numerals


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("OR 2·31 (95% CI 1.6–3.3)", [2.31, 95, 1.6, 3.3]),
        ("2,056 women, P = .03", [2056, 0.03]),
        ("(1.10,2.35)", [1.1, 2.35]),
        ("BRCA2 rs123 c.1100delC 1.52^2", [1.52]),
    ],
)
def test_numbers_are_read_as_printed(text, values):
    assert [numeral.value for numeral in find_numerals(text)] == values


@given(st.text("0123456789.,·-^a "))
def test_spans_hold_only_the_number(text):
    for numeral in find_numerals(text):
        assert set(text[numeral.start : numeral.end]) <= set("0123456789.,·")
        assert numeral.value >= 0
