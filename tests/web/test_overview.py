from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kbcurate.curation import overview
from kbcurate.db.entries import Entry
from kbcurate.findings import MEASURES, FieldValue, Risk
from kbcurate.web.forest import plot
from tests.support.signoff import ACCURACY, FIELD, RISK, invented_article, propose

numbers = st.none() | st.floats(-1e308, 1e308) | st.floats(0, 120)


def entries_of(*risks):
    return [
        Entry(n, "", 1, None, None, "accepted", None, "", "", 1, risk, (), None)
        for n, risk in enumerate(risks)
    ]


def accept(kb, *all_values, **source):
    ids = [propose(kb, values, **source) for values in all_values]
    kb.approve(ids, by="Ann")
    return ids


def test_ratios_are_on_a_log_axis_and_cumulative_risks_on_their_own():
    risks = (Risk(measure="OR", estimate=x) for x in (0.5, 1, 2))
    ratios, cumulative = plot(entries_of(*risks, Risk(measure="CR", estimate=45))).panels
    assert [line.estimate for line in ratios.lines] == [0, 50, 100]
    assert [line.estimate for line in cumulative.lines] == [45]
    assert not cumulative.axis.is_logarithmic


@pytest.mark.parametrize(
    ("lower", "upper", "remark", "arrows"),
    [
        (None, None, "no interval", (False, False)),
        (4, 1, "impossible interval", (False, False)),
        (3, 5, "impossible interval", (False, False)),
        (2, 2, "no width", (False, False)),
        (1.5, None, "one limit only", (False, False)),
        (0, 9000, "", (True, True)),
    ],
)
def test_odd_intervals_are_not_drawn_as_sound_ones(lower, upper, remark, arrows):
    risk = Risk(measure="HR", estimate=2, ci_lower=lower, ci_upper=upper)
    (line,) = plot(entries_of(risk)).panels[0].lines
    assert (line.remark, (line.starts_outside, line.ends_outside)) == (remark, arrows)
    assert (line.start == line.end) == remark.endswith(("interval", "width"))


@given(st.lists(st.tuples(st.sampled_from([None, *MEASURES]), numbers, numbers, numbers)))
def test_every_risk_is_plotted_within_its_axis_or_listed(results):
    forest = plot(entries_of(*(Risk(None, None, None, *result) for result in results)))
    lines = [line for panel in forest.panels for line in panel.lines]
    assert len(lines) + len(forest.unplotted) == len(results)
    assert all(0 <= line.start <= line.estimate <= line.end <= 100 for line in lines)


def test_only_accepted_risks_are_plotted_with_spellings_together(client, kb):
    cancers = ("Breast Cancer", "breast", "all except breast", None)
    ids = accept(kb, *(replace(RISK, cancer=c, estimate=2 + n) for n, c in enumerate(cancers)))
    accept(kb, replace(RISK, gene="BRCA1,BRCA2"))
    for open_risk in (RISK, replace(RISK, gene="ATM"), replace(RISK, cancer="lung")):
        propose(kb, open_risk)
    assert kb.risk_genes() == ["BRCA1,BRCA2", "BRCA2"]
    assert kb.risk_genes(after="BRCA1,BRCA2") == ["BRCA2"]
    assert kb.risk_cancers("BRCA2") == ["all except breast", "breast", ""]
    assert [entry.id for entry in kb.risks("BRCA2", "breast", limit=1)] == ids[:1]
    assert [entry.id for entry in kb.risks("BRCA2", "breast", after=ids[0])] == ids[1:2]
    figures = "//td[@class='figures']/b"
    assert client.texts("/risks?gene=BRCA2&cancer=breast", figures) == ["2", "3"]
    assert client.texts("/risks?gene=BRCA2&cancer=", figures) == ["5"]


def test_a_gene_with_many_open_risks_is_not_lost(kb, monkeypatch):
    monkeypatch.setattr(overview, "RISKS_PROBED", 2)
    for estimate in (2, 3):
        propose(kb, replace(RISK, estimate=estimate))
    assert kb.risk_genes() == []
    accept(kb, RISK)
    assert (kb.risk_genes(), kb.risk_cancers("BRCA2")) == (["BRCA2"], ["breast"])


def test_the_grid_keeps_its_states_apart(client, kb):
    accept(kb, FIELD, FieldValue("target_condition", "not reported"), review="dta")
    propose(kb, ACCURACY, review="dta")
    kb.reject([propose(kb, FieldValue("reference_standard", "guess"), review="dta")], by="Ann")
    accept(kb, FieldValue("index_test", "of another review"))
    propose(kb, FIELD, article=invented_article("99000002"), review="dta")
    cells = client.texts("/reviews/grid?review=dta", "//tr/td[position() > 1]")
    assert cells[:4] == ["ultrasound", "not reported", "not yet done", "1 pending"]
    assert cells[4:] == ["1 pending", *["not yet done"] * 3]
    assert [row.pmid for row in kb.grid("dta", after=1).rows] == ["99000002"]


def test_starting_a_review_never_changes_one(sqlite_client, sqlite_kb):
    review = {"name": "Fevers / 2027", "form": "dta", "approvals": 2}
    url = sqlite_client.post("/reviews", json=review).json()["open"]
    assert sqlite_client.texts(url, "//h1") == ["Fevers / 2027 Two curators must agree"]
    assert sqlite_client.post("/reviews", json=review | {"approvals": 1}).status_code == 400
    assert sqlite_kb.grid(review["name"]).review.approvals == 2


def test_an_export_that_cannot_be_made_says_why(sqlite_client):
    response = sqlite_client.post("/export", json={"format": "csv", "layout": "source"})
    assert response.text == "No imported sheet holds such entries."
    assert sqlite_client.post("/export", json={"format": "../x"}).status_code == 400
