from hypothesis import given
from hypothesis import strategies as st

from kbcurate.curation.display import highlights, score_text, summary
from kbcurate.findings import Accuracy, Evidence, Risk
from tests.support.signoff import RESULT, RISK


def marked(values, evidence):
    return [evidence.text[start:end] for start, end in highlights(values, evidence)]


def test_a_summary_leaves_out_no_value():
    risk = Risk("ATM", "c.1A>G", "breast", "CR", 45, None, 60.5, 70, "ER+", "female", "Asian", 12)

    assert summary(risk) == (
        "ATM c.1A>G · breast · CR 45% (?–60.5) by age 70 · ER+ · female · Asian · 12 carriers"
    )
    assert summary(Accuracy("MRI", "≥3", 0, None, 0, 2)) == "MRI · ≥3 · sensitivity 0% · TP 0, FP 2"


def test_numbers_keep_the_decimals_that_the_paper_gives():
    evidence = Evidence("Of 3 genes: 3·00 (1.40–10.0)", start=12, end=28)

    assert summary(Risk("ATM", None, "any", "OR", 3, 1.4, 10.25), [evidence]) == (
        "ATM · any · OR 3.00 (1.40–10.25)"
    )


def test_a_score_is_never_rounded_up():
    assert list(map(score_text, (0.499, 0.57, 1))) == ["0.49", "0.57", "0.99"]


def test_values_are_marked_whole_and_only_where_they_were_found():
    assert marked(RISK, Evidence(RESULT)) == ["BRCA2", "breast", "2.53", "1.4", "4.6"]
    twice = Evidence("OR 2.53 in men and OR 2.53 in women, not 12.53", start=22, end=26)
    assert highlights(RISK, twice) == [(22, 26)]


@given(st.text("ab 1.4(", max_size=30), st.text("ab (", max_size=3), st.integers(0, 30))
def test_spans_are_in_order_and_apart(text, gene, start):
    evidence = Evidence(text, start=min(start, len(text)), end=len(text))

    bounds = [at for span in highlights(Risk(gene, estimate=1.4), evidence) for at in span]

    assert bounds == sorted(set(bounds))
