from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kbcurate.curation.report import cohens_kappa
from kbcurate.db.models import active_model
from kbcurate.extract import extractor
from tests.support.signoff import FIELD, RISK, Bare, propose


def test_the_report_counts_outcomes_and_agreement_before_consensus(kb, location):
    with Bare(location) as sql:
        sql.require(2)
    agreed, restored, corrected, settled, rejected, _ = (
        propose(kb, replace(RISK, age=age)) for age in range(6)
    )
    by_hand = propose(kb, FIELD, origin="person", author="ann", review="dta")
    kb.edit(restored, {"age": 9}, by="ann")
    kb.edit(restored, {"age": 1}, by="ann")
    kb.approve([corrected], by="ann")
    kb.edit(corrected, {"estimate": 3}, by="Bob")
    kb.approve([corrected], by="bob")
    kb.approve([agreed, restored, corrected, settled, by_hand], by="ann")
    kb.reject([settled, rejected], by="bob")
    kb.reject([rejected], by="ann")
    kb.approve([agreed, restored, settled, by_hand], by="bob")

    report = kb.report()

    assert [suggester[:4] for suggester in report.suggesters] == [("risk", "starter", "model", 6)]
    assert report.outcomes == [
        ("dta", "index_test", 0, 0, 0, 0, 0, 1, 0, 1, 1, None),
        ("penetrance", "risk", 6, 3, 1, 1, 1, 0, 0, 5, 3, pytest.approx(2 / 7)),
    ]
    assert kb.report(review="dta").approvals == {"dta": 2}


def test_a_trained_model_is_reported_with_its_held_back_score(kb):
    scores = {"papers": 40, "held_back_papers": 8, "held_back_score": 0.75}
    with kb.database.write() as transaction:
        about = {"task": "risk", "method": "default", "data_hash": "", "weights": b""}
        transaction.insert("kb_model", active=True, **about, **scores)
        version = active_model(transaction, extractor.RISK).version
    propose(kb, author=version)

    assert kb.report().suggesters == [("risk", version, "model", 1, 40, 8, 0.75)]


@given(st.lists(st.tuples(st.booleans(), st.booleans())))
def test_kappa_equals_scikit_learns(pairs):
    from sklearn.metrics import cohen_kappa_score

    pairs = [*pairs, (True, False)]

    assert cohens_kappa(Counter(pairs)) == pytest.approx(
        cohen_kappa_score(*zip(*pairs, strict=True))
    )
