import pytest

from kbcurate.errors import InputError
from kbcurate.findings import Evidence, Risk
from tests.support.signoff import FIELD, invented_article, propose


def test_a_manual_entry_cites_a_figure_and_is_added_once(kb):
    propose(kb, FIELD, review="dta")
    values = {"gene": "BRCA2", "measure": "CR", "estimate": "45%", "age": "70"}

    entry, again = (kb.add("99000001", values, by="ann", evidence="Figure 2") for _ in range(2))

    assert entry == again
    assert entry.values == Risk("BRCA2", measure="CR", estimate=45, age=70)
    assert (entry.status, entry.origin, entry.review) == ("pending", "person", "penetrance")
    assert entry.evidence == (Evidence("Figure 2"),)


def test_the_review_is_not_guessed_among_several(sqlite_kb):
    for review in ("first", "second"):
        propose(sqlite_kb, review=review)

    with pytest.raises(InputError, match="--review: first, second"):
        sqlite_kb.add("99000001", {"gene": "ATM"}, by="ann")
    assert sqlite_kb.add("99000001", {"gene": "ATM"}, by="ann", review="second").review == "second"


def test_a_manual_entry_stays_with_the_report_that_it_was_read_in(kb):
    for pmid in ("99000001", "99000002"):
        propose(kb, article=invented_article(pmid))
    kb.link_study("99000002", "99000001")

    entry = kb.add("99000002", {"gene": "ATM"}, by="ann")
    kb.unlink_study("99000002")

    assert (entry.pmid, entry.report) == ("99000001", "PMID 99000002")
    assert [(e.pmid, e.report) for e in kb.entries([entry.id])] == [("99000002", None)]
