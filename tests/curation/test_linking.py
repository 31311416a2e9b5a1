from dataclasses import replace

import pytest

from kbcurate.errors import InputError
from tests.support.signoff import ACCURACY, FIELD, RISK, invented_article, propose
from tests.support.sql import query

FIRST, SECOND = "99000001", "99000002"


def pmids(kb):
    return [pmid for (pmid,) in query(kb, "SELECT pmid FROM kb_accepted ORDER BY id")]


def test_signed_entries_follow_their_report_there_and_back(kb):
    entries = [propose(kb, article=invented_article(pmid)) for pmid in (FIRST, SECOND)]
    kb.approve(entries, by="ann")

    study = kb.link_study(SECOND, FIRST)

    assert [report.pmid for report in study.reports] == [FIRST, SECOND]
    assert kb.link_study(SECOND, FIRST) == study
    assert (pmids(kb), len(kb.paper(SECOND).articles)) == ([FIRST, FIRST], 2)
    assert query(kb, "SELECT report_pmid FROM kb_risks ORDER BY id") == [(FIRST,), (SECOND,)]
    with pytest.raises(InputError, match="main report"):
        kb.link_study(FIRST, SECOND)

    assert kb.unlink_study(SECOND).reviews == ["penetrance"]
    assert (pmids(kb), len(kb.paper(SECOND).articles)) == ([FIRST, SECOND], 1)
    assert [event.changes for event in kb.history(entries[1])[-2:]] == [
        {"merged_into": (None, "1")},
        {"merged_into": ("1", None)},
    ]


def test_a_merge_keeps_every_entry_and_identifier_and_reads_one_document(kb):
    copy = replace(invented_article("as a PDF", "Read differently."), pmid=None, doi="10.5555/a")
    kb.approve([propose(kb), propose(kb, article=copy), propose(kb, FIELD, article=copy)], by="ann")

    study = kb.merge_study("10.5555/a", FIRST)

    assert (study.reports[0].doi, study.reports[0].documents) == ("10.5555/a", 2)
    assert pmids(kb) == [FIRST] * 3
    assert query(kb, "SELECT DISTINCT report_id FROM kb_document") == [(study.id,)]


def test_a_merge_leaves_no_suggestion_waiting_twice_and_cannot_be_unlinked(kb):
    copy = replace(invented_article("as a PDF", "Read differently."), pmid=None, label="Copy")
    ours, theirs = (
        [propose(kb, values, article=article) for values in (RISK, FIELD, ACCURACY)]
        for article in (invented_article(), copy)
    )
    kb.reject([ours[0], theirs[1]], by="ann")
    kb.approve([ours[2], theirs[2]], by="ann")

    study = kb.merge_study("Copy", FIRST)

    assert study.entries == {"accepted": 2, "rejected": 2, "superseded": 2}
    with pytest.raises(InputError, match="cannot be undone"):
        kb.unlink_study(f"#{study.reports[1].id}")


def test_papers_with_different_pmids_are_not_merged(sqlite_kb):
    for pmid in (FIRST, SECOND):
        propose(sqlite_kb, article=invented_article(pmid))

    with pytest.raises(InputError, match="study link"):
        sqlite_kb.merge_study(SECOND, FIRST)
    with pytest.raises(InputError, match="not linked"):
        sqlite_kb.unlink_study(SECOND)


def test_identifiers_are_checked_and_their_change_is_on_record(kb):
    entry = propose(kb)
    propose(kb, article=invented_article(SECOND))

    kb.set_study(FIRST, pmid="99000003", doi="https://doi.org/10.5555/ABC", title="A new title")

    assert kb.study("a NEW title").reports[0][1:3] == ("99000003", "10.5555/abc")
    assert {"pmid": (FIRST, "99000003")} in [event.changes for event in kb.history(entry)]
    for pmid, cause in ((SECOND, "study merge"), ("abc", "not a PMID")):
        with pytest.raises(InputError, match=cause):
            kb.set_study("99000003", pmid=pmid)
