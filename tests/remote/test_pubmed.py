import logging

import pytest

from kbcurate.errors import NotFoundError, ServiceError
from kbcurate.remote import fetch_articles, http, pubmed
from tests.support.services import Literature, jats

PMID = "99000001"
KEY = "invented-secret"


@pytest.fixture
def pauses(monkeypatch):
    """The pauses asked for, which are not waited out."""
    asked = []
    monkeypatch.setattr(http.time, "sleep", asked.append)
    return asked


@pytest.fixture
def literature(monkeypatch, pauses):
    with Literature().serving(monkeypatch) as stand_in:
        yield stand_in


def fetch(pmid=PMID):
    return dict(fetch_articles([pmid]))[pmid]


def test_each_paper_comes_from_the_best_place_that_has_it(literature, caplog):
    literature.add("99000001", pmc="From PMC.", europe="Not needed.")
    literature.add("99000002", pmc="", europe="From Europe.")
    literature.add("99000003", europe="From Europe alone.")
    literature.add("99000004", "Refused.", pmc="")
    literature.add("99000005", "Not in PMC.")
    pmids = [f"9900000{last}" for last in (6, 1, 2, 3, 4, 5, 1)]

    (_, missing), *found = fetch_articles(pmids)

    assert isinstance(missing, NotFoundError)
    assert "kbcurate ingest FILE --pmid 99000006" in str(missing)
    assert [(pmid, a.pmid == pmid, a.full_text, a.sentences[-1].text) for pmid, a in found] == [
        ("99000001", True, True, "From PMC."),
        ("99000002", True, True, "From Europe."),
        ("99000003", True, True, "From Europe alone."),
        ("99000004", True, False, "Refused."),
        ("99000005", True, False, "Not in PMC."),
    ]
    assert caplog.text.count("only the abstract was read. PMC offers no full text") == 2
    assert [request.form.get("db") for request in literature.requests[:3]] == [
        "pubmed",
        "pmc",
        None,
    ]


def test_requests_are_batched_and_spaced(literature, pauses):
    list(fetch_articles(str(99000001 + number) for number in range(450)))

    assert [r.form["id"].count(",") + 1 for r in literature.requests] == [200, 200, 50]
    assert max(pauses) <= pubmed.NCBI_INTERVAL
    gap = literature.requests[-1].time - literature.requests[0].time
    assert sum(pauses) + gap >= 1.5 * pubmed.NCBI_INTERVAL


@pytest.mark.parametrize(
    "fault",
    [
        (429, "{}"),
        (502, "<html>Bad gateway</html>"),
        (200, "<eFetchResult><ERROR>Backend failed</ERROR></eFetchResult>"),
        (200, "<PubmedArticleSet><PubmedArticle>"),
    ],
)
def test_a_passing_fault_is_tried_again_but_not_for_ever(literature, fault):
    literature.add(PMID, pmc="Full.")
    literature.script = [fault] * 2
    assert fetch().full_text

    literature.script = [fault] * 4
    assert isinstance(fetch(), ServiceError)
    assert len(literature.script) == 1

    literature.script = [None, *[fault] * 3]
    assert not fetch().full_text


@pytest.mark.parametrize(
    "faults",
    [
        [(500, "")] * 3,
        [(200, f"<pmc-articleset>{jats('99000002', '98000001', 'Another.')}</pmc-articleset>")],
        [(200, f"<pmc-articleset>{jats(PMID, '98000001', '')}</pmc-articleset>"), (403, "")],
    ],
)
def test_a_fault_or_another_paper_is_not_called_no_full_text(literature, caplog, faults):
    literature.add(PMID, pmc="Full.")
    literature.script = [None, *faults]

    assert not fetch().full_text
    assert "could not be fetched just now" in caplog.text
    assert "no full text" not in caplog.text


def test_a_service_that_is_down_is_soon_left_alone(literature):
    literature.script = [(503, "")] * 100

    outcomes = list(fetch_articles(str(99000001 + number) for number in range(2000)))

    assert len(literature.requests) == 9
    assert [type(outcome) for _, outcome in outcomes] == [ServiceError] * 2000


@pytest.mark.parametrize("status", [307, 400, 429])
def test_the_key_is_sent_to_ncbi_and_shown_nowhere(literature, monkeypatch, caplog, status):
    monkeypatch.setenv("KBCURATE_NCBI_KEY", KEY)
    caplog.set_level(logging.DEBUG)
    literature.script = [(status, f'{{"api-key":"{KEY}"}}')] * 3

    error = fetch()

    assert {(r.path, r.form["api_key"]) for r in literature.requests} == {
        ("/ncbi/efetch.fcgi", KEY)
    }
    assert str(status) in str(error)
    assert KEY not in f"{error!r} {caplog.text}"


def test_an_oversized_reply_is_refused(literature, monkeypatch):
    monkeypatch.setattr(http, "MAX_REPLY_BYTES", 1 << 20)
    literature.script = [(200, b" " * (2 << 20))]

    assert "more than 1 MB" in str(fetch())


def test_offline_nothing_is_asked(literature, monkeypatch):
    monkeypatch.setenv("KBCURATE_OFFLINE", "1")

    assert f"kbcurate ingest FILE --pmid {PMID}" in str(fetch())
    assert literature.requests == []
