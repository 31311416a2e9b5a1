import tempfile
from pathlib import Path, PureWindowsPath

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import html

from kbcurate.ingest.identity import pmid_in_name
from kbcurate.web.routes import adding
from kbcurate.web.routes.adding import safe_name
from tests.support.papers import jats, ris, risk_paper
from tests.support.services import Literature

RESULT = "Pathogenic variants in ATM were associated with breast cancer (OR 2.1, 95% CI 1.4-3.2)."
ABSTRACT = f"We sequenced 900 women. Controls were matched. We used logistic regression. {RESULT}"
PAPER = jats("An invented study of ATM and breast cancer", results=RESULT)


@given(st.text(max_size=300) | st.text("./\\:nul ", max_size=8))
def test_a_name_is_never_a_path(name):
    safe = safe_name(name)
    assert PureWindowsPath(safe).name == Path(safe).name == safe
    assert safe.strip(". ") and len(safe.encode()) < 255


@pytest.mark.parametrize(
    ("name", "pmid"),
    [
        ("C:\\Papers\\99000001.pdf", "99000001"),
        (f"PMID_99000001 {'long ' * 50}.pdf", "99000001"),
        (f"{'long ' * 50}PMID 99000001.pdf", "99000001"),
        (f"{'x' * 20} PMID 99000001 {'long ' * 50}.pdf", "99000001"),
        (f"{'long ' * 50}.pdf", None),
    ],
)
def test_a_name_keeps_its_pmid_and_suffix(name, pmid):
    path = Path(safe_name(name))
    assert (pmid_in_name(path), path.suffix) == (pmid, ".pdf")


def test_an_upload_is_named_suggested_and_leaves_no_file(client, kb, tmp_path, monkeypatch):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    reply = client.upload("../PMID_99000007.xml", PAPER).json()
    assert client.texts(reply["open"], "//*[@id='extent']") == ["Full text"]
    assert [entry.pmid for entry in kb.pending(kind="risk")] == ["99000007"]
    assert not list(scratch.iterdir())


def test_a_bad_file_is_named_without_its_folder(sqlite_client):
    reply = sqlite_client.upload("broken.pdf", "%PDF-1.4 and nothing else").json()
    assert reply["open"] is None
    assert ">broken.pdf: " in reply["html"]


def test_a_sheet_is_not_imported_by_accident(sqlite_client, sqlite_kb):
    response = sqlite_client.upload("risks.csv", "PMID,gene,OR\n99000001,ATM,2.1\n")
    assert "is a spreadsheet" in response.text and "Add papers here" in response.text
    assert not sqlite_kb.risk_genes()


def test_a_warning_is_shown_before_the_paper(sqlite_client):
    sqlite_client.upload("first.xml", risk_paper(1))
    reply = sqlite_client.upload("99100001.xml", PAPER).json()
    assert reply["open"] is None
    assert "its name was not taken as PMID 99100001" in reply["html"]


def test_a_long_citation_file_is_stored_whole(sqlite_client, sqlite_kb, monkeypatch):
    monkeypatch.setattr(adding, "MOST_PAPERS_SUGGESTED", 2)
    records = "".join(
        ris(f"ATM and breast cancer in invented cohort {n}", ABSTRACT, pmid=f"9900000{n}")
        for n in (1, 2, 3)
    )
    reply = sqlite_client.upload("search.ris", records, review="penetrance").json()
    assert "All 3 papers are stored" in reply["html"]
    assert len(sqlite_kb.pending_papers()) == 2
    assert sqlite_client.post("/suggest", json={"study": 3}).json()["open"] == "/papers/3"
    assert len(sqlite_kb.pending_papers()) == 3


def test_a_pmid_says_whether_the_full_text_was_read(sqlite_client, monkeypatch):
    def notices(pmid):
        reply = sqlite_client.post("/suggest", json={"pmid": pmid}).json()
        (url,) = html.fromstring(reply["html"]).xpath("//a/@href")
        return sqlite_client.texts(url, "//*[@id='extent'] | //*[@id='article']/p")

    with Literature().serving(monkeypatch) as literature:
        literature.add("99000001", RESULT)
        literature.add("99000002", pmc=RESULT)
        extent, warning = notices("99000001")
        assert notices("PMID: 99000002") == ["Full text"]
    assert extent == "Abstract only"
    assert warning.startswith("Only the abstract was read")


@pytest.mark.parametrize(
    ("pmid", "message"),
    [("", "Choose a file"), ("12x", "is not a PMID"), ("99000001", "KBCURATE_OFFLINE")],
)
def test_a_pmid_that_gives_nothing_says_why(sqlite_client, pmid, message):
    response = sqlite_client.post("/suggest", json={"pmid": pmid})
    assert response.status_code == 400
    assert message in response.text
