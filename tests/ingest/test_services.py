import json

import pytest
from fpdf import FPDF

from kbcurate.ingest import reading
from tests.support.papers import jats, ris, write
from tests.support.services import Grobid, Literature
from tests.support.sql import query

TITLE = "Germline variants and breast cancer in an invented cohort"
FINDING = "Breast cancer was associated with variants in ATM (OR 2.40, 95% CI 1.50-3.90)."


@pytest.fixture
def literature(monkeypatch):
    with Literature().serving(monkeypatch) as stand_in:
        yield stand_in


@pytest.fixture
def pdf(tmp_path):
    document = FPDF()
    document.add_page()
    document.set_font("Helvetica", "B", 18)
    document.multi_cell(0, 9, TITLE, new_x="LMARGIN")
    document.set_font("Helvetica", size=10)
    document.multi_cell(0, 5, f"{FINDING} " * 20)
    document.output(tmp_path / "download.pdf")
    return tmp_path / "download.pdf"


def test_suggest_fetches_a_paper_that_is_not_stored(cli, literature):
    literature.add("99000001", pmc=FINDING)

    result = cli("suggest", "--pmid", 99000001, "--json")

    assert 2.4 in [json.loads(line).get("estimate") for line in result.stdout.splitlines()]
    assert "read the full text" in result.stderr
    asked = len(literature.requests)
    cli("suggest", "--pmid", 99000001)
    assert len(literature.requests) == asked


def test_ingest_fetches_the_full_text_of_a_stored_abstract(sqlite_kb, literature):
    literature.add("99000001")
    assert sqlite_kb.ingest(pmid=99000001).abstracts == 1

    literature.add("99000001", pmc=FINDING)

    assert sqlite_kb.ingest(pmid=99000001).full_texts == 1
    assert sqlite_kb.status().studies == 1


@pytest.mark.parametrize("record", [ris(TITLE, pmid=99000001), jats(TITLE, pmid=99000001)])
def test_a_pdf_joins_the_study_of_its_record(sqlite_kb, tmp_path, pdf, record):
    sqlite_kb.ingest(write(tmp_path, "record", record))

    assert sqlite_kb.ingest(pdf).failures == []
    assert query(sqlite_kb, "SELECT DISTINCT study_id FROM kb_document") == [(1,)]


def test_pdfs_go_through_grobid_when_it_is_set(sqlite_kb, pdf, monkeypatch):
    with Grobid().serving(monkeypatch) as grobid:
        monkeypatch.setenv("KBCURATE_GROBID_URL", grobid.url)
        sqlite_kb.ingest(pdf)

    assert query(sqlite_kb, "SELECT format FROM kb_document") == [("tei",)]


def test_a_pdf_that_takes_too_long_fails_alone(sqlite_kb, pdf, fixtures, monkeypatch):
    monkeypatch.setattr(reading, "PDF_SECONDS", 0.001)

    report = sqlite_kb.ingest(pdf, fixtures / "demo/pancreas.nxml")

    assert report.full_texts == 1
    assert "download.pdf: Reading it crashed or hung" in report.failures[0]
