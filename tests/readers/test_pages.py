import pytest

from tests.support.reading import read, texts

TABLE = "<table><tr><th>Gene</th><th>OR</th></tr><tr><td>ATM</td><td>2.1</td></tr></table>"
SECTIONS = "<h2>Methods</h2><p>We asked.</p><h2>Results</h2><p>Most were well.</p>"


def test_a_page_laid_out_as_a_table_is_read_as_text():
    for page in (f"<table><tr><td>{SECTIONS}{TABLE}", f'<div class="table">{SECTIONS}{TABLE}'):
        article = read(f"<html>{page}")
        assert texts(article) == ["We asked.", "Most were well."]
        assert [table.rows[1] for table in article.tables] == [["ATM", "2.1"]]


def test_menus_are_left_out():
    menu = '<ul><li><a href="/">Home</a></li></ul><p><a href="/pdf">Download</a></p>'
    assert texts(read(f"<html>{menu}{SECTIONS}")) == ["We asked.", "Most were well."]


def test_a_caption_below_its_table():
    (table,) = read(f"<html><figure>{TABLE}<figcaption>Risks</figcaption></figure>").tables
    assert (table.caption, table.footnotes) == ("Risks", "")


def test_the_parts_of_a_table_share_its_caption_and_footnotes():
    tables = read(f"<html><figure>Risks.{TABLE}Men{TABLE}Adjusted.</figure>").tables
    assert [(table.caption, table.footnotes) for table in tables] == [
        ("Risks.", "Adjusted."),
        ("Risks. Men", "Adjusted."),
    ]


@pytest.mark.parametrize(
    ("marker", "text"),
    [
        ('<span style="vertical-align: super">2</span>', "OR 1.5^2"),
        ('<span class="sup">2</span>', "OR 1.5^2"),
        ('<a href="#tbl1-fn2">2</a>', "OR 1.5^2"),
        ("<span hidden>2</span>", "OR 1.5"),
    ],
)
def test_text_that_a_style_raises_or_hides_does_not_fuse_with_a_number(marker, text):
    assert texts(read(f"<html><p>OR 1.5{marker}</p>")) == [text]


def test_control_characters_do_no_harm():
    assert texts(read("<html><p>Was\x1b 2&#12;<sup>a</sup> &#8805;1.</p>")) == ["Was 2 ^a ≥1."]
