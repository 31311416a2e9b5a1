import random

import pytest

from tests.support.pdfs import LEFT, TITLE, Paper, filler, texts

CAPTION = "Table 1. Invented risks by gene"
COLUMNS = (LEFT, 180, 260, 370, 450)
HEADER = ["Gene", "Cases", "OR (95% CI)", "Controls", "P"]
ROWS = [
    ["ATM", "12", "1.52 (1.10-2.31)", "40", "0.01"],
    ["CHEK2", "31", "2·20 (1·40–3·45)", "52", "<0.001"],
    ["PALB2", "7", "5.05 (2.00 to 9.75)", "3", "0.2"],
]


def table_of(header, rows, columns=COLUMNS):
    paper = Paper().opening()
    paper.ruled_table(CAPTION, header, rows, columns)
    [table] = paper.read().tables
    return table


def test_a_table_leaves_the_text_with_its_caption_and_footnotes():
    paper = Paper().opening()
    paper.ruled_table(CAPTION, [HEADER], [*ROWS, ["TP53", "2", "9.10^a^", "1", "0.3"]], COLUMNS)
    paper.lines(["^a^Adjusted for age."], size=7)
    paper.y += 20
    paper.prose(filler(5, 20))

    article = paper.read()

    [table] = article.tables
    assert table.rows == [HEADER, *ROWS, ["TP53", "2", "9.10^a", "1", "0.3"]]
    assert (table.caption, table.footnotes) == (CAPTION, "^a Adjusted for age.")
    assert (table.header_rows, table.page) == (1, 1)
    assert texts(article) == [TITLE, *filler(25)]


@pytest.mark.parametrize("underlined", [True, False])
def test_headers_span_their_columns(underlined):
    paper = Paper().opening()
    paper.lines([CAPTION], size=9)
    paper.rule()
    paper.rows([["Breast", "Ovary"]], (225, 415))
    if underlined:
        paper.line(178, paper.y + 3, 330, paper.y + 3)
        paper.line(368, paper.y + 3, 520, paper.y + 3)
    paper.rows([["Gene", "N", "HR (95% CI)", "N", "HR (95% CI)"]], COLUMNS)
    paper.rule()
    paper.rows([[row[0], *row[1:3] * 2] for row in ROWS], COLUMNS)

    [table] = paper.read().tables

    assert table.header_rows == 2
    assert [table.header_path(column) for column in range(5)] == [
        ["Gene"],
        *([site, name] for site in ("Breast", "Ovary") for name in ("N", "HR (95% CI)")),
    ]


def test_wrapped_cells_are_joined_and_indented_labels_marked():
    table = table_of(
        [["Group", "Cases", "Odds", "Controls", "P"], ["", "", "ratio"]],
        [
            ["Family history"],
            ["  Any relative with", "12", "1.52", "40", "0.01"],
            ["  ovarian cancer", "", "(1.10-2.31)"],
            ["  None", "31", "2.20 (1.40-", "52", "0.5"],
            ["", "", "3.45)"],
        ],
    )

    assert table.rows == [
        ["Group", "Cases", "Odds ratio", "Controls", "P"],
        ["Family history", "", "", "", ""],
        ["Any relative with ovarian cancer", "12", "1.52 (1.10-2.31)", "40", "0.01"],
        ["None", "31", "2.20 (1.40-3.45)", "52", "0.5"],
    ]
    assert [row[0].indented for row in table.grid] == [False, False, True, True]


def test_an_interval_that_is_aligned_apart_stays_with_its_estimate():
    rows = [["ATM", "1.52", "(1.10-2.31)"], ["NBN", "12.20", "(1.40-30.45)"]]

    table = table_of([["Gene", "OR (95% CI)"]], rows, (LEFT, 200, 232))

    assert table.rows[1:] == [["ATM", "1.52 (1.10-2.31)"], ["NBN", "12.20 (1.40-30.45)"]]


def test_a_value_in_one_middle_row_stays_there():
    rows = [["AA", "12", ""], ["AG", "31", "1.4"], ["GG", "7", ""]]

    assert table_of([["Genotype", "Cases", "OR"]], rows).rows[1:] == rows


def test_a_boxed_table_with_labels_centred_beside_their_rows():
    paper = Paper().opening()
    paper.lines([CAPTION], size=9)
    paper.set_xy(LEFT, paper.y + 8)
    paper.set_font("Helvetica", size=8)
    with paper.table(text_align="CENTER", line_height=14, num_heading_rows=2) as drawn:
        drawn.row([{"text": "Gene", "rowspan": 2}, {"text": "Risk by age", "colspan": 3}])
        drawn.row(["Age", "Women", "Men"])
        for gene in ("ATM", "NBN"):
            drawn.row([{"text": gene, "rowspan": 3}, "50", "5%", "1%"])
            drawn.row(["60", "9%", "2%"])
            drawn.row(["70", "14%", "3%"])

    [table] = paper.read().tables

    assert table.header_path(3) == ["Risk by age", "Men"]
    assert [row[0].text for row in table.grid[2:]] == ["ATM"] * 3 + ["NBN"] * 3


@pytest.mark.parametrize("angle", [90, 270])
def test_a_rotated_table(angle):
    paper = Paper().opening()
    paper.add_page()
    with paper.rotation(angle, 297, 400):
        paper.y = 300
        paper.ruled_table(CAPTION, [HEADER], ROWS, COLUMNS)

    [table] = paper.read().tables

    assert (table.rows, table.page) == ([HEADER, *ROWS], 2)


@pytest.mark.parametrize("repeated", [["Table 1 (continued)", HEADER], [HEADER], []])
def test_a_table_that_continues_on_the_next_page_is_one_table(repeated):
    more = [["MLH1", "4", "3.10 (1.20-8.00)", "2", "0.04"], ["MSH2", "6", "4.00", "1", "0.03"]]
    paper = Paper().opening()
    paper.ruled_table(CAPTION, [HEADER], ROWS, COLUMNS)
    paper.add_page()
    paper.rows([[row] if isinstance(row, str) else row for row in repeated] + more, COLUMNS)

    [table] = paper.read().tables

    assert (table.rows, table.caption) == ([HEADER, *ROWS, *more], CAPTION)


def test_a_table_with_no_rules_keeps_out_the_column_of_text_beside_it():
    paper = Paper()
    paper.lines([TITLE], size=17)
    paper.heading("Results")
    top = paper.y
    paper.lines(paper.wrap(filler(20), 235))
    paper.y = top
    paper.lines([CAPTION], 310, size=9)
    paper.rows([row[:3] for row in (HEADER, *ROWS)], (310, 380, 440))

    article = paper.read()

    assert article.tables[0].rows == [row[:3] for row in (HEADER, *ROWS)]
    assert texts(article) == [TITLE, *filler(20)]


def test_a_caption_under_its_table():
    paper = Paper().opening()
    paper.rows([HEADER, *ROWS], COLUMNS)
    paper.lines([CAPTION], size=9, step=20)

    assert [table.rows for table in paper.read().tables] == [[HEADER, *ROWS]]


def test_a_mention_at_the_start_of_a_line_is_no_caption():
    paper = Paper().opening()
    paper.lines(
        [" ".join(filler(1))[:-1] + " and the rest is given as usual in", "Table 2. It is long."]
    )

    article = paper.read()

    assert not article.tables
    assert texts(article)[-1] == "It is long."


@pytest.mark.parametrize("seed", range(20))
def test_any_plain_grid_of_numbers_is_read_back(seed):
    rng = random.Random(seed)
    count = rng.randint(2, 7)
    values = (
        lambda: f"{rng.random():.3f}",
        lambda: f"{rng.randint(1, 999)} ({rng.randint(1, 99)})",
    )
    kinds = rng.choices(values, k=count)
    header = ["Group", *(f"Arm {letter}" for letter in "ABCDEFG"[:count])]
    rows = [[f"Set {row}", *(kind() for kind in kinds)] for row in range(rng.randint(2, 20))]
    rows[-1][rng.randint(1, count)] = ""

    columns = range(LEFT, 600, rng.randint(45, 62))

    assert table_of([header], rows, columns).rows == [header, *rows]


def test_a_continuation_with_other_columns_keeps_its_own_header():
    other = ["Gene", "Deaths", "HR (95% CI)", "Survivors", "Trend"]
    paper = Paper().opening()
    paper.ruled_table(CAPTION, [HEADER], ROWS, COLUMNS)
    paper.add_page()
    paper.ruled_table("Table 1 (continued)", [other], ROWS, COLUMNS)

    tables = paper.read().tables

    assert [(t.caption, t.header_rows, t.rows[0]) for t in tables] == [
        (CAPTION, 1, HEADER),
        (CAPTION, 1, other),
    ]


def test_labels_centred_between_two_rows_get_their_own_column():
    paper = Paper().opening()
    paper.ruled_table(CAPTION, [["Gene", "Sex", "Cases", "OR"]], [], COLUMNS)
    for gene in ("ATM", "NBN"):
        paper.put(LEFT, paper.y + 19.5, gene, 8)
        paper.rows([["", "Women", "12", "1.5"], ["", "Men", "3", "1.1"]], COLUMNS)

    [table] = paper.read().tables

    assert [(row[0].text, row[1].text) for row in table.grid[1:]] == [
        (gene, sex) for gene in ("ATM", "NBN") for sex in ("Women", "Men")
    ]
