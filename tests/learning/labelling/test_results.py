from tests.support.papers import jats, write
from tests.support.sql import query

PAPER = jats(
    "An invented study of carriers",
    pmid=99000001,
    results="ATM carriers had an OR of 2.40 (95% CI 1.50-3.90). Smoking had an OR of 1.80. "
    "The strip had a sensitivity of 0.90 and a specificity of 0.80.",
    table=[("Gene", "Group", "OR", "95% CI"), ("CHEK2", "All", "3.1", ""), ("", "Men", "5.5", "")],
)
LABELS = """
    SELECT sentence_position, row_position, column_position, method
    FROM kb_distant_label ORDER BY entry_id
"""


def test_an_estimate_needs_its_interval_or_its_gene(kb, tmp_path):
    sheet = (
        "pmid,gene,measure,estimate,ci_lower,ci_upper\n99000001,ATM,OR,2.4,1.5,3.9\n"
        "99000001,CHEK2,OR,5.5,,\n99000001,PALB2,OR,1.8,1.2,2.7\n99000002,ATM,OR,2.4,1.5,3.9\n"
    )
    kb.ingest(write(tmp_path, "paper.xml", PAPER), write(tmp_path, "risks.csv", sheet))

    (coverage,) = kb.label()

    assert query(kb, LABELS) == [
        (1, None, None, "estimate+interval+name"),
        (None, 2, 2, "estimate+name"),
    ]
    assert (coverage.found, coverage.missed, coverage.without_paper) == (2, [3], 1)


def test_counts_find_the_rates_that_follow_from_them(kb, tmp_path):
    sheet = "pmid,tp,fp,fn,tn\n99000001,45,20,5,80\n"
    kb.ingest(write(tmp_path, "paper.xml", PAPER), write(tmp_path, "results.csv", sheet))

    kb.label()

    assert query(kb, LABELS) == [(3, None, None, "sensitivity+specificity")]


def test_a_cumulative_risk_may_be_printed_as_a_proportion(kb, tmp_path):
    paper = jats("Invented", pmid=99000001, results="The risk by 70 was 0.573 (0.471-0.66).")
    sheet = "pmid,gene,measure,estimate,ci_lower,ci_upper\n99000001,ATM,CR,57.3,47.1,66\n"
    kb.ingest(write(tmp_path, "paper.xml", paper), write(tmp_path, "risks.csv", sheet))

    kb.label()

    assert query(kb, LABELS) == [(1, None, None, "estimate+interval")]
