"""One invented paper, in every format."""

import gzip

import pytest

from kbcurate.article import Part
from kbcurate.readers import read_bytes, read_file, recognise
from tests.support.reading import FIXTURES, fixture, texts

FORMATS = {
    "paper.nxml": "jats",
    "page.html": "html",
    "paper.md": "text",
    "paper.tei.xml": "tei",
    "paper.bioc.xml": "bioc",
    "abstract.bioc.json": "bioc",
    "abstracts.xml": "pubmed",
    "abstracts.nbib": "medline",
    "export.ris": "ris",
}
TITLE = "Cancer risk in CHEK2 carriers of an invented island"


@pytest.mark.parametrize("name", FORMATS)
def test_title_abstract_and_identity(name):
    article = fixture(name)
    assert article.format == recognise(FIXTURES / name) == FORMATS[name]
    assert article.title == TITLE
    assert [sentence[:3] for sentence in article.sentences[:2]] == [
        (TITLE, "", Part.TITLE),
        ("We typed 900 islanders.", "Abstract > Methods", Part.ABSTRACT),
    ]
    assert article.pmid == (None if "tei" in name else "99000101")
    assert article.doi == (None if "bioc" in name else "10.5555/invented.101")
    assert article.label == (None if name == "paper.md" else "Müller 2019")
    assert article.full_text == name.startswith("pa")
    assert "invented survey" not in " ".join(texts(article))


@pytest.mark.parametrize("name", [name for name in FORMATS if name.startswith("pa")])
def test_a_subsection_has_its_section_s_part(name):
    (sentence,) = (s for s in fixture(name).sentences if "aged 30–70 were invited" in s.text)
    assert (sentence.section, sentence.part) == ("Patients and methods > Recruitment", Part.METHODS)


@pytest.mark.parametrize("name", ["paper.nxml", "page.html", "paper.md"])
def test_a_table_keeps_its_spans_markers_and_indents(name):
    table = fixture(name).tables[0]
    assert table.rows == [
        ["Gene", "Breast cancer", ""],
        ["", "OR", "95% CI"],
        ["CHEK2", "2.10^1", "1.40–3.15"],
        ["Under 50", "2.60", "1.50 4.51"],
    ]
    assert table.header_path(2) == ["Breast cancer", "95% CI"]
    assert [cell.text for cell in table.cells if cell.indented] == ["Under 50"]
    assert table.caption == "Table 1. Risks by gene"
    assert table.footnotes.endswith("1 Adjusted for age.")


@pytest.mark.parametrize("name", ["paper.nxml", "page.html"])
def test_the_text_is_whole_and_free_of_tables_and_furniture(name):
    article = fixture(name)
    assert [(s.text, s.part) for s in article.sentences[3:]] == [
        ("Little is known about the island. [1]", Part.INTRODUCTION),
        ("Quill et al. [2004] saw no excess there.", Part.INTRODUCTION),
        ("Women aged 30–70 were invited.", Part.METHODS),
        ("The odds ratio was 2.10 in all carriers (P = 3 × 10^−5).", Part.RESULTS),
        ("Figure 1. Risk by age.", Part.CAPTION),
        ("We thank the ferry crew.", Part.BACK),
    ]
    assert article.pmcid == "PMC99000101"


@pytest.mark.parametrize("name", ["paper.nxml", "page.html", "paper.tei.xml"])
def test_a_table_outside_the_body_or_run_into_another_is_its_own(name):
    _, table = fixture(name).tables
    assert table.caption == "Table 2. Carriers by village"
    assert table.rows == [["Village", "Carriers"], ["North", "12"]]


def test_tei_has_pages_and_no_prose_among_its_rows():
    article = fixture("paper.tei.xml")
    table = article.tables[0]
    assert table.rows == [["Gene", "OR"], ["CHEK2", "2.10"]]
    assert (table.footnotes, table.page) == ("Ratios are adjusted for age.", 3)
    assert [(s.text, s.page) for s in article.sentences[2:]] == [
        ("Women aged 30–70 were invited. [1]", 2),
        ("Most came.", 2),
        ("Figure 1. Risk by age.", None),
    ]


def test_bioc_takes_a_table_from_its_markup():
    (table,) = fixture("paper.bioc.xml").tables
    assert table.rows == [["Gene", "OR"], ["CHEK2", "2.10^1"]]
    assert (table.caption, table.footnotes) == ("Risks by gene", "Adjusted for age.")


def test_a_pubmed_abstract_runs_past_italics_and_takes_no_id_from_a_reference():
    article = fixture("abstracts.xml")
    assert texts(article)[-1] == "Carriers of CHEK2 had twice the risk (P = 10^-5)."
    assert article.pmcid is None


@pytest.mark.parametrize("name", ["abstracts.xml", "abstracts.nbib", "export.ris"])
def test_records_stay_apart(name):
    first, second = read_file(FIXTURES / name)
    assert len(first.sentences) == 3
    assert first.pmcid is None
    assert texts(second) == ["An invented letter"]


@pytest.mark.parametrize("name", FORMATS)
def test_gzip_line_ends_and_encodings_change_nothing(name):
    text = (FIXTURES / name).read_text("utf-8")
    expected = list(read_file(FIXTURES / name))
    saved = [
        gzip.compress(text.encode()),
        text.replace("\n", "\r\n").encode("utf-8-sig"),
        f"\n{text}".encode(),
        text.encode("utf-16"),
    ]
    for data in saved:
        assert list(read_bytes(data, f"{name}.gz".upper())) == expected


@pytest.mark.parametrize("name", [name for name in FORMATS if name != "paper.md"])
def test_content_outranks_the_suffix(name):
    assert next(read_bytes((FIXTURES / name).read_bytes(), "saved.txt")).format == FORMATS[name]
