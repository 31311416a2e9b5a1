import pytest

from kbcurate.article import Part
from kbcurate.errors import InputError
from tests.support.reading import read, texts


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("99000401\n99000402\n", "a list of PMIDs"),
        ("1. One.\n\nPMID: 99000401\n\n2. Two.\n\nPMID: 99000402", "several abstracts"),
    ],
)
def test_a_list_saved_from_pubmed_does_not_pass_for_one_paper(text, reason):
    with pytest.raises(InputError, match=reason):
        read(text, "saved.txt")


def test_plain_text_has_a_title_headings_and_tabbed_tables():
    article = read(
        "An invented survey of ferry crews\nPMID: 99000103\n\n"
        "METHODS\nWe asked the crews of all nine ferries about their\nmethods\nand their health.\n"
        "3. Results and discussion\nMost were well.\n\n"
        "Table 1. Crews\nFerry\tCrew\nNorth\t12\n\nReferences\nQuill B. Ferries. 2004.\n",
        "survey.txt",
    )
    assert article.pmid == "99000103"
    assert [(s.text, s.part) for s in article.sentences] == [
        ("An invented survey of ferry crews", Part.TITLE),
        ("We asked the crews of all nine ferries about their methods and their health.", "methods"),
        ("Most were well.", Part.RESULTS),
    ]
    (table,) = article.tables
    assert (table.caption, table.rows) == ("Table 1. Crews", [["Ferry", "Crew"], ["North", "12"]])


def test_a_section_heading_is_no_title():
    article = read("# Introduction\n\nFerries matter.\n\n# Methods\n\nWe asked.", "a.md")
    assert article.title == ""
    assert [s.part for s in article.sentences] == [Part.INTRODUCTION, Part.METHODS]


def test_a_title_may_start_like_a_heading():
    title = "Results of an invented survey"
    assert read(f"# MAIN TEXT\n\n## {title}\n\nText.", "a.md").title == title


@pytest.mark.parametrize(
    "text",
    [
        "CYP2D6*2/*3 and 2*3*4 differ.",
        "Levels <LOD and >5 were dropped.",
        ">50 years was the rule.",
        "Women with a<b and c>d were kept.",
        "The range was 1.2\n- 3.4 in all.",
        "Cases came from\n1. January onwards.",
        "2004. That was the year.",
    ],
)
def test_signs_that_papers_mean_literally_survive(text):
    assert " ".join(texts(read(text, "a.md"))) == text.replace("\n", " ")


def test_a_ragged_table_loses_no_cell():
    (table,) = read("| Gene | OR |\n|---|---|\n| ATM | 2.1 | 0.01 |\n| CHEK2 |", "a.md").tables
    assert table.rows == [["Gene", "OR", ""], ["ATM", "2.1", "0.01"], ["CHEK2", "", ""]]


def test_a_table_without_outer_pipes():
    (table,) = read("Gene | OR\n--- | ---\nATM | 2.1\n", "a.md").tables
    assert table.rows == [["Gene", "OR"], ["ATM", "2.1"]]


def test_prose_around_a_table_stays_prose_except_in_a_section_of_tables():
    table = "| A | B |\n|-|-|\n| 1 | 2 |\n\n"
    article = read(
        f"## Results\n\nTable 1 shows risks.\n\n{table}Risks were high.\n\n"
        f"## Tables\n\nTable 2\n\nCrews\n\n{table}Counted in May.",
        "a.md",
    )
    assert texts(article) == ["Table 1 shows risks.", "Risks were high."]
    assert [(t.caption, t.footnotes) for t in article.tables] == [
        ("", ""),
        ("Table 2. Crews", "Counted in May."),
    ]


def test_a_paragraph_printed_under_both_section_and_subsection_is_read_once():
    text = "Every member of the nine ferry crews was invited by letter, and again by telephone."
    article = read(f"### Methods\n\n{text}\n\n### Crews\n\n{text}", "a.md")
    assert [sentence[:2] for sentence in article.sentences] == [(text, "Methods > Crews")]


def test_an_abstract_s_own_headings_stay_in_it():
    sections = ["Methods", "Conclusions", "Introduction", "Methods"]
    article = read("Abstract\n" + "".join(f"{name}\nText.\n" for name in sections), "a.txt")
    assert [s.section for s in article.sentences] == [
        "Abstract > Methods",
        "Abstract > Conclusions",
        "Introduction",
        "Methods",
    ]


@pytest.mark.parametrize(("abstract", "full_text"), [("Text.\n", True), ("", False)])
def test_sections_are_a_body_only_after_an_abstract_s_text(abstract, full_text):
    text = f"Abstract\n{abstract}Methods\nText.\nResults\nText.\nConclusions\nText."
    assert read(text, "a.txt").full_text is full_text


def test_a_line_break_in_mid_sentence_does_not_end_it():
    text = "The risk was high in all. " * 9 + "\nIt held (OR (95%\nCI) = 1.14). We went on."
    assert texts(read(text, "a.md"))[-2:] == ["It held (OR (95% CI) = 1.14).", "We went on."]
