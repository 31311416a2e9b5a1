import random

import pytest

from kbcurate.errors import InputError
from kbcurate.readers.grids import RawCell, lay_out, span
from tests.support.reading import jats, read


def table_of(markup):
    (table,) = read(jats(f"<table-wrap>{markup}</table-wrap>")).tables
    return table


@pytest.mark.parametrize(
    ("attribute", "value"),
    [(None, 1), ("", 1), ("0", 1), ("-2", 1), ("two", 1), ("²", 1), (" 3 ", 3), ("2.0", 2)],
)
def test_a_malformed_span_is_one(attribute, value):
    assert span(attribute) == value


def test_cals_spans_and_skipped_columns():
    table = table_of(
        '<o:table xmlns:o="urn:oasis"><o:tgroup>'
        '<o:colspec colname="a"/><o:colspec colname="b"/><o:colspec colname="c"/><o:thead>'
        '<o:row><o:entry morerows="1">Gene</o:entry>'
        '<o:entry namest="b" nameend="c">Risk</o:entry></o:row>'
        "<o:row><o:entry>OR</o:entry><o:entry>P</o:entry></o:row></o:thead><o:tbody>"
        '<o:row><o:entry>ATM</o:entry><o:entry colname="c">0.01</o:entry></o:row>'
        "</o:tbody></o:tgroup></o:table>"
    )
    assert table.rows == [["Gene", "Risk", ""], ["", "OR", "P"], ["ATM", "", "0.01"]]
    assert table.header_path(2) == ["Risk", "P"]


def test_paragraphs_and_tables_inside_a_cell_do_not_fuse():
    table = table_of(
        "<table><tr><td>A</td><td>B</td></tr><tr><td><p>1</p><p>2</p></td>"
        "<td><table><tr><td>3</td><td>4</td></tr></table></td></tr></table>"
    )
    assert table.rows[1] == ["1 2", "3 4"]


def test_a_rule_drawn_as_a_row_is_left_out():
    table = table_of(
        '<table><thead><tr><td rowspan="3">Gene</td><td colspan="2">Risk</td></tr>'
        '<tr><td colspan="2"><hr/></td></tr><tr><td>OR</td><td>P</td></tr></thead>'
        "<tbody><tr><td>ATM</td><td>2.1</td><td>0.01</td></tr></tbody></table>"
    )
    assert (table.header_rows, len(table.rows)) == (2, 3)
    assert table.header_path(1) == ["Risk", "OR"]


@pytest.mark.parametrize(
    ("second_row", "header_rows"),
    [(["", "OR", "P"], 2), (["ATM", "2.1", "0.01"], 1), (["Women", "", ""], 1)],
)
def test_header_rows_are_judged_by_content(second_row, header_rows):
    rows = [["Gene", "Risk", ""], second_row, ["CHEK2", "2.4", "0.02"]]
    assert lay_out([list(map(RawCell, row)) for row in rows]).header_rows == header_rows


def test_a_table_that_is_a_picture_leaves_its_caption():
    article = read(jats("<table-wrap><caption><p>Risks.</p></caption><graphic/></table-wrap>"))
    assert (article.tables, article.sentences[0].text) == ((), "Risks.")


def test_a_row_span_ends_with_the_table():
    assert table_of('<table><tr><td rowspan="999999999">A</td></tr></table>').rows == [["A"]]


@pytest.mark.parametrize(
    "markup",
    [
        '<table><tr><td colspan="999999999">A</td></tr></table>',
        "<table>" + '<tr><td colspan="1000">A</td></tr>' * 2001 + "</table>",
        ("<table>" + '<tr><td colspan="1000">A</td></tr>' * 100 + "</table>") * 21,
        f"<caption>{'Long ' * 20_000}</caption>" + "<table><tr><td>A</td></tr></table>" * 51,
    ],
    ids=["wide", "long", "many", "captions"],
)
def test_huge_spans_are_refused(markup):
    with pytest.raises(InputError, match="over the limit"):
        table_of(markup)


def test_whatever_the_spans_no_text_is_lost_and_no_cells_overlap():
    rng = random.Random(1)
    for _ in range(500):
        rows = [
            [
                RawCell(rng.choice(["", f"{row}:{column}"]), rng.randint(1, 3), rng.randint(1, 3))
                for column in range(rng.randint(0, 5))
            ]
            for row in range(rng.randint(0, 6))
        ]
        table = lay_out(rows)
        given = [cell.text for row in rows for cell in row if cell.text]
        assert [text for row in table.rows for text in row if text] == given
        covered = sum(cell is not None for row in table.grid for cell in row)
        assert covered == sum(cell.row_span * cell.column_span for cell in table.cells)
