from pathlib import Path

import matplotlib
import pytest

from kbcurate.article import Part
from tests.support.pdfs import DOI, LEFT, TITLE, Paper, filler, read_pdf, texts

COLUMNS = (LEFT, 310)
REFERENCE = "1. Nobody AB, Noone C. An earlier tale. J Invent. 2001;3:10-12. doi:10.5555/cited.1"


def journal_article():
    """Two pages of two columns, with the right one drawn first."""
    paper = Paper()
    lines = paper.wrap(filler(60), 235)
    paper.put(LEFT, 70, "Invented Oncology", 24, "B")
    paper.put(LEFT, 100, "ORIGINAL ARTICLE", 17, "B")
    paper.lines([TITLE], size=17, style="B")
    paper.lines(
        ["Ann Nobody^1^ and Carl Noone^2^", "Department of Fiction, Nowhere University"], step=20
    )
    paper.heading("Abstract")
    paper.lines(["We made up a cohort of carriers and followed it for ten years."], size=9)
    paper.heading("Methods")
    top = paper.y
    for page in range(2):
        for side in (1, 0):
            paper.y = top
            paper.lines(lines[(2 * page + side) * 25 :][:25], COLUMNS[side])
        paper.put(LEFT, 40, f"Nobody et al. Invented Oncology, page {page + 311}", 8)
        paper.put(LEFT, 815, f"https://doi.org/{DOI}", 8)
        paper.add_page()
        top = 130
    paper.heading("References")
    paper.lines([REFERENCE], size=8)
    return paper


def test_sentences_run_across_columns_and_pages_without_furniture_or_references():
    article = journal_article().read()

    abstract = "We made up a cohort of carriers and followed it for ten years."
    assert texts(article) == [TITLE, abstract, *filler(60)]
    assert [sentence.part for sentence in article.sentences[:3]] == [
        Part.TITLE,
        Part.ABSTRACT,
        Part.METHODS,
    ]
    assert (article.title, article.doi, article.format) == (TITLE, DOI, "pdf")
    assert article.full_text


def test_each_sentence_has_the_page_that_it_starts_on():
    pages = [sentence.page for sentence in journal_article().read().sentences[2:]]

    assert pages == sorted(pages)
    assert (pages[0], pages[-1]) == (1, 2)


def test_a_double_spaced_manuscript_loses_its_line_numbers():
    paper = Paper()
    paper.lines([TITLE], style="B")
    paper.heading("Results", size=10)
    for number, line in enumerate(paper.wrap(filler(25)), 1):
        paper.put(25, paper.y + 24, str(number))
        paper.lines([line], step=24)

    assert texts(paper.read()) == [TITLE, *filler(25)]


def test_subsections_nest_and_a_caption_does_not_break_a_sentence():
    paper = Paper().opening()
    paper.heading("Results")
    paper.heading("Carriers", size=10.5)
    first, *rest = paper.wrap(filler(4, 50))
    paper.lines([first])
    paper.lines(["Figure 1. A drawing of the made-up families."], step=90, size=8)
    paper.y += 20
    paper.lines(rest)

    *body, caption = paper.read().sentences[-5:]
    assert [(s.text, s.section) for s in body] == [(t, "Results > Carriers") for t in filler(4, 50)]
    assert caption.part is Part.CAPTION


@pytest.mark.parametrize(
    ("lines", "sentence"),
    [
        (["The pene-", "trance was low."], "The penetrance was low."),
        (["A case-control or case-", "control plan."], "A case-control or case-control plan."),
        (["We saw pre-", "and postnatal cases."], "We saw pre- and postnatal cases."),
        (["The limits were 1·10–", "2·31 in all."], "The limits were 1·10–2·31 in all."),
        (["The limits were 1.10-", "2.31 in all."], "The limits were 1.10-2.31 in all."),
        (["The ratio was 1.52^12^ in all."], "The ratio was 1.52^12 in all."),
        (["As in other families^3,4^ it was rare."], "As in other families [3,4] it was rare."),
        (["The chance was 2 × 10^-5^ or less."], "The chance was 2 × 10^-5 or less."),
    ],
)
def test_hyphens_dashes_and_superscripts(lines, sentence):
    paper = Paper().opening()
    paper.lines(lines)

    assert texts(paper.read())[-1] == sentence


@pytest.mark.parametrize(
    ("printed", "claimed"),
    [
        ("−", "2"),
        ("−", "\x01"),
        ("–", "e"),
        ("=", "5"),
        ("=", "¼"),
        ("<", "o"),
        (">", "4"),
        ("≥", "\ufffd"),
        ("≤", "#"),
        ("±", "6"),
        ("×", "3"),
        ("·", "\x03"),
    ],
)
def test_a_sign_is_read_by_its_shape_when_its_font_claims_another_character(printed, claimed):
    paper = Paper().opening()
    paper.set_compression(False)
    paper.add_font("Signs", fname=Path(matplotlib.get_data_path(), "fonts/ttf/STIXGeneral.ttf"))
    paper.set_xy(LEFT, paper.y)
    for font, text in (("Times", "It was 1.1"), ("Signs", printed), ("Times", "2.3 in all.")):
        paper.set_font(font, size=10)
        paper.write(12, text)
    true_map, false_map = (f"> <{ord(sign):04X}>".encode() for sign in (printed, claimed))
    data = bytes(paper.output())
    assert true_map in data

    article = read_pdf(data.replace(true_map, false_map))

    assert texts(article)[-1] == f"It was 1.1{printed}2.3 in all."


@pytest.mark.parametrize(
    ("notes", "doi"),
    [
        ([f"DOI: {DOI}."], DOI),
        (["https://doi.org/10.5555/", "invented.2020.17"], DOI),
        (["See the related comment, doi:10.5555/other.9"], None),
        (["Data are deposited at doi:10.5555/store.4", "", "", f"doi:{DOI}"], DOI),
        ([REFERENCE], None),
    ],
)
def test_the_doi_is_the_papers_own_or_none(notes, doi):
    paper = Paper().opening()
    paper.lines(notes, size=8, step=10)

    assert paper.read().doi == doi


def test_methods_in_small_print_on_the_first_page_are_kept():
    paper = Paper().opening()
    paper.lines(["Supported by a grant that was never given to anyone."], size=7)
    paper.heading("Patients and methods")
    paper.lines(filler(2, 20), size=8, step=10)

    assert texts(paper.read()) == [TITLE, *filler(22)]


def test_a_label_that_reads_reference_does_not_end_the_paper():
    paper = Paper().opening()
    paper.heading("Reference")
    paper.prose(filler(5, 20))

    assert texts(paper.read()) == [TITLE, *filler(25)]
