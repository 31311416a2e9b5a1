import csv
import io
import re
import zipfile
from pathlib import Path
from unicodedata import normalize

import openpyxl
import pytest

from kbcurate import KnowledgeBase
from kbcurate.errors import InputError, NotFoundError
from kbcurate.findings import Risk
from kbcurate.sheets import import_sheet, import_table, is_sheet
from kbcurate.sheets.options import SheetOptions


def saved(rows, delimiter=",", encoding="utf-8"):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue().encode(encoding)


def with_decimal_commas(rows):
    return [[re.sub(r"^(\d+)\.(\d+)$", r"\1,\2", cell) for cell in row] for row in rows]


def as_workbook(*worksheets):
    workbook = openpyxl.Workbook()
    for number, rows in enumerate(worksheets):
        sheet = workbook.create_sheet(f"Part {number}") if number else workbook.active
        for row in rows:
            sheet.append(row)
    return workbook


def as_bytes(workbook):
    content = io.BytesIO()
    workbook.save(content)
    return content.getvalue()


def as_ods(rows):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    body = "".join(
        f"<table:table-row>{''.join(map(cell.format, r))}</table:table-row>" for r in rows
    )
    return ods_of(body)


def ods_of(body):
    spaces = (
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("table", "office", "text")
    )
    table = f'<d {" ".join(spaces)}><table:table table:name="A">{body}</table:table></d>'
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", table)
    return content.getvalue()


VARIANTS = {
    "decimal commas": lambda rows: saved(with_decimal_commas(rows), ";"),
    "UTF-16 tabs": lambda rows: saved(rows, "\t", "utf-16"),
    "Windows-1252": lambda rows: saved(rows, encoding="cp1252"),
    "Excel's hint": lambda rows: b"sep=|\r\n" + saved(rows, "|"),
    "loose accents": lambda rows: normalize("NFD", saved(rows).decode()).encode(),
    "header case": lambda rows: saved([[name.upper() for name in rows[0]], *rows[1:]]),
    "title": lambda rows: saved([["Our data, as of May"], [], *rows]),
    "empty rows": lambda rows: saved([r for row in rows for r in (row, [], [""] * len(row))]),
    "footnote": lambda rows: saved([*rows, ["* Invented."]]),
    "xlsx": lambda rows: as_bytes(as_workbook([["Our data"], [], *rows], [["Read me"]])),
    "ods": as_ods,
}


@pytest.mark.parametrize("name", ["risks.csv", "forms.csv"])
@pytest.mark.parametrize("variant", VARIANTS)
def test_a_file_as_people_save_it_gives_the_same_entries(desk, fixtures, name, variant):
    clean = fixtures / "sheets" / name
    rows = list(csv.reader(clean.read_text(encoding="utf-8").splitlines()))
    path = desk.folder / "no-suffix"
    path.write_bytes(VARIANTS[variant](rows))

    assert is_sheet(path)
    assert desk.load_file(path).flags == []
    entries = desk.entries()
    report = desk.load_file(clean)

    assert len(entries) >= len(rows) - 1
    assert (report.unchanged_rows, report.entries_added) == (len(rows) - 1, 0)
    assert desk.entries() == entries


def test_prose_and_other_archives_are_not_sheets(tmp_path):
    prose, archive = tmp_path / "notes.txt", tmp_path / "letter.docx"
    prose.write_text("Dear Ann,\nWe met, ate, and left.\nIt rained.\nYours\n", encoding="utf-8")
    with zipfile.ZipFile(archive, "w") as file:
        file.writestr("word/document.xml", "<d/>")

    assert not is_sheet(prose)
    assert not is_sheet(archive)


def formatted_xlsx():
    rows = [["PMID", "Gene", "CR (%)"], [99000401, "ATM", 0.47], [None, "TP53", 0.5]]
    workbook = as_workbook(rows)
    workbook.active.merge_cells("A2:A3")
    workbook.active["C2"].number_format = "0%"
    workbook.active["C3"].number_format = '0.0"%"'
    workbook.active.row_dimensions[3].hidden = True
    return as_bytes(workbook)


def formatted_ods():
    text = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    number = '<table:table-cell office:value-type="{}" office:value="{}" {}/>'
    rows = [
        [*map(text.format, ("PMID", "Gene", "CR (%)"))],
        [
            number.format("float", 99000401, 'table:number-rows-spanned="2"'),
            text.format("ATM"),
            number.format("percentage", 0.47, ""),
        ],
        ["<table:covered-table-cell/>", text.format("TP53"), number.format("float", 0.5, "")],
    ]
    margin = '<table:table-cell table:number-columns-repeated="2"/>'
    body = "".join(f"<table:table-row>{margin}{''.join(row)}</table:table-row>" for row in rows)
    return ods_of(
        f'<table:table-row table:number-rows-repeated="3">{margin}</table:table-row>{body}'
    )


@pytest.mark.parametrize(
    "content",
    [formatted_xlsx(), formatted_ods(), Path(__file__).with_name("percentages.xls").read_bytes()],
    ids=["xlsx", "ods", "xls"],
)
def test_merged_cells_and_cells_shown_as_percentages(desk, content):
    (desk.folder / "risks").write_bytes(content)

    desk.load_file(desk.folder / "risks")

    found = [(entry.pmid, entry.values.estimate) for entry in desk.entries()]
    assert found == [("99000401", 47), ("99000401", 0.5)]


def test_a_formula_that_was_never_calculated_is_flagged(desk):
    as_workbook([["PMID", "OR"], [99000401, "=6/4"]]).save(desk.folder / "risks.xlsx")

    assert [flag.cell for flag in desk.load_file(desk.folder / "risks.xlsx").flags] == ["=6/4"]


def test_one_worksheet_can_be_chosen(desk):
    path = desk.folder / "two.xlsx"
    as_workbook(*([["PMID", "Gene"], [99000401, gene]] for gene in ("ATM", "APC"))).save(path)

    desk.load_file(path, sheet="part 1")

    assert desk.values() == [Risk("APC")]
    with pytest.raises(NotFoundError, match="Sheet, Part 1"):
        desk.load_file(path, sheet="absent")


def with_far_cell():
    workbook = as_workbook([["PMID", "Gene"]])
    workbook.active["XFD1048576"] = 1
    return as_bytes(workbook)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"PMID,Gene,OR\n99000401,ATM,2\n99000401,ATM,2,5\n", "row 3 has 4 cells"),
        (b'PMID,Gene\n99000401,"ATM\n99000402,APC\n', "row 2, a quotation mark"),
        (b"", "no header row"),
        (as_bytes(as_workbook([["PMID"]]))[:900], "cannot be read as a workbook"),
        (with_far_cell(), "stray cells"),
    ],
    ids=["shifted", "unclosed", "empty", "cut short", "far cell"],
)
def test_a_broken_file_is_named_and_creates_no_database(tmp_path, content, message):
    path = tmp_path / "broken.csv"
    path.write_bytes(content)

    with KnowledgeBase(tmp_path / "new.db") as kb, pytest.raises(InputError, match=message):
        import_sheet(kb.database, path, SheetOptions())

    assert list(tmp_path.iterdir()) == [path]


def test_a_view_of_the_users_is_read_and_left_alone(new_location):
    with KnowledgeBase(new_location(bare=True)) as kb:
        with kb.database.unchecked(writing=True) as transaction:
            transaction.run("CREATE TABLE ours (paper INTEGER, gene TEXT, hr NUMERIC)")
            transaction.run(
                "INSERT INTO ours VALUES (99000401, 'ATM', 2.125), (99000402, 'APC', NULL)"
            )
            transaction.run('CREATE VIEW "Our risks" AS SELECT * FROM ours')
        options = SheetOptions(mapping={"paper": "pmid"})

        assert import_table(kb.database, "Our risks", options).entries_added == 2
        assert import_table(kb.database, "Our risks", options).unchanged_rows == 2
        with pytest.raises(NotFoundError):
            import_table(kb.database, "ours; DROP TABLE ours", options)
        with kb.database.read() as transaction:
            assert transaction.value("SELECT count(*) FROM ours") == 2
            assert transaction.value("SELECT estimate FROM kb_risks WHERE gene = 'ATM'") == 2.125
