from dataclasses import replace

import pytest

from kbcurate.curation import queue
from kbcurate.errors import InputError, NotFoundError
from tests.support.signoff import FIELD, RISK, Bare, invented_article, propose


@pytest.fixture
def entries(kb):
    second = invented_article("99000002")
    propose(kb, replace(RISK, gene="RAD51C"), score=0.3)
    propose(kb, replace(RISK, gene="BRCA1,RAD51"), article=second)
    propose(kb, FIELD, review="dta")
    kb.approve([propose(kb, article=second)], by="ann")


def test_the_queue_runs_by_paper_across_pages_and_filters(kb, entries, monkeypatch):
    monkeypatch.setattr(queue, "PAGE_SIZE", 2)

    def ids(**filters):
        return [entry.id for entry in kb.pending(**filters)]

    assert ids() == ids(limit=3) == [1, 3, 2]
    assert ids(limit=1) == ids(gene="RAD51C") == [1]
    assert ids(gene="rad51") == ids(study="99000002") == [2]
    assert ids(kind="Field") == ids(review="dta") == [3]
    assert ids(min_score=0.5) == [3, 2]
    assert ids(gene="%") == ids(gene="BRCA2") == []
    monkeypatch.setattr(queue, "MOST_LISTED", 0)
    assert ids(gene="rad51") == [2]
    with pytest.raises(InputError, match="risk, field, accuracy"):
        ids(kind="risks")
    with pytest.raises(NotFoundError):
        ids(review="nowhere")


def test_a_curator_is_spared_what_waits_for_someone_else(kb, location, entries):
    with Bare(location) as sql:
        sql.require(2)
    kb.approve([1, 3], by="Ann")
    kb.reject([3], by="bob")

    assert [entry.id for entry in kb.pending(undecided_by="ANN")] == [3, 2]
    first, second = kb.pending_papers()
    assert (first.pmid, first.waiting, first.conflicts) == ("99000001", 2, 1)
    assert kb.pending_papers(limit=1) == [first]
    assert kb.pending_papers(after=first.study_id) == [second]


def test_an_approval_that_its_author_came_second_to_is_asked_for_again(kb, location):
    with Bare(location) as sql:
        sql.require(2)
    entry = propose(kb, origin="person", author="ann")
    for curator in ("bob", "ann"):
        kb.approve([entry], by=curator)

    assert [len(list(kb.pending(undecided_by=name))) for name in ("ann", "bob")] == [0, 1]
    assert kb.approve([entry], by="bob")[0].status == "accepted"


def test_a_paper_comes_with_its_article_and_its_signed_entries(kb, entries):
    paper = kb.paper("99000002")

    assert [entry.status for entry in paper.entries] == ["pending", "accepted"]
    assert paper.articles == {paper.entries[0].document_id: invented_article("99000002")}
    assert [entry.id for entry in kb.paper("#1", review="dta").entries] == [3]
