import datetime
import json
import math

import openpyxl
import pytest

from kbcurate import KnowledgeBase
from kbcurate.db.entries import add_entry
from kbcurate.db.reviews import get_review
from kbcurate.db.studies import Identity, ensure_study
from kbcurate.errors import InputError
from kbcurate.findings import Evidence, FieldValue, Finding, Risk
from kbcurate.sheets import import_sheet
from kbcurate.sheets.options import SheetOptions

WIDE = """\
pubmed_id,Gene,Cancer,Ascertainment,OR,CR,OR_Estimate,OR_CI_Lower,OR_CI_Upper,CR_Estimate,Note
99000401,ATM,Breast,By post.,1,1,2.50,1.5,4,31,first
99000401,NBS1,Breast,By post.,1,NA,3,NA,,NA,second
"""


def propose(desk, values, review="penetrance", pmid="99000409"):
    finding = Finding(values, 0.9, (Evidence("=Invented sentence."),))
    with desk.kb.database.write() as transaction:
        review_id = get_review(transaction, review).id
        study_id = ensure_study(transaction, Identity(pmid), review_id)
        place = {"review_id": review_id, "study_id": study_id}
        return add_entry(transaction, finding, **place, origin="model", author="test")


def lines(desk, **options):
    return [",".join(row.values()) for row in desk.exported(layout="source", **options)]


def cells(path):
    sheet = openpyxl.load_workbook(path).active
    return [[(cell.value, cell.data_type) for cell in row] for row in sheet.iter_rows()]


def test_a_workbook_comes_back_cell_for_cell(any_desk):
    workbook = openpyxl.Workbook()
    for row in (
        ["Our risks"],
        ["PMID", "Gene", "OR", "Note", "Note", None, "Empty"],
        [99000401, "ATM", "\xa02.38", " spaced ", datetime.datetime(2019, 5, 28), "stray"],
        [99999999, "NBS1", 0, "NA", True, 0.1 + 0.25],
        [None, "APC", "∞", "<r>two\nlines</r>", "007", 0.47],
        [99000401, "ATM", None, "=1+1", datetime.time(9, 30)],
    ):
        workbook.active.append(row)
    workbook.active["D6"].data_type = "s"
    workbook.active["F5"].number_format = "0%"
    workbook.save(any_desk.folder / "in.xlsx")
    any_desk.load_file(any_desk.folder / "in.xlsx")

    report = any_desk.kb.export(any_desk.folder / "out.xlsx", layout="source")

    assert report.rows == 4
    assert cells(any_desk.folder / "out.xlsx") == cells(any_desk.folder / "in.xlsx")


def test_edits_and_rejections_reach_the_sheets_own_cells(any_desk):
    any_desk.load(WIDE)
    odds, cumulative, _ = any_desk.entries("risk")

    any_desk.correct(odds, estimate=2.6)
    any_desk.reject(cumulative)

    assert lines(any_desk) == [
        "99000401,ATM,Breast,By post.,1,0,2.6,1.5,4,,first",
        WIDE.splitlines()[2],
    ]


def test_a_row_splits_when_one_measure_changes_its_subject(desk):
    desk.load(WIDE)
    _, cumulative, other = desk.entries("risk")

    desk.correct(cumulative, cancer="Ovarian")
    desk.reject(other)

    assert lines(desk) == [
        "99000401,ATM,Breast,By post.,1,0,2.50,1.5,4,,first",
        "99000401,ATM,Ovarian,By post.,0,1,,,,31,first",
    ]


def test_a_changed_measure_moves_to_its_own_columns(desk):
    desk.load(WIDE)

    desk.correct(desk.entries("risk")[2], measure="CR")

    assert lines(desk)[1] == "99000401,NBS1,Breast,By post.,0,1,,,,3,second"


def test_a_rejected_answer_leaves_its_list(desk):
    desk.load(
        "Study,Index test,Target condition and reference standard\n"
        "A 2001,smear; PCR,Target condition: fever; Reference standard: biopsy\n"
    )
    smear, _, _, biopsy = desk.entries()

    desk.reject(smear)
    desk.correct(biopsy, value="culture")

    assert lines(desk) == ["A 2001,PCR,Target condition: fever\nReference standard: culture"]


def test_new_entries_are_appended_once_accepted_and_come_back_unchanged(any_desk):
    any_desk.load(WIDE)
    ids = [
        propose(any_desk, Risk("TP53", None, "Sarcoma", "OR", 9, 4, 20, subgroup="young")),
        propose(any_desk, FieldValue("ascertainment", "By phone.")),
        propose(any_desk, Risk("APC", None, "Colorectal", "HR", 5)),
    ]
    appended = ["99000409,TP53,Sarcoma,By phone.,1,,9,4,20,,"]
    assert lines(any_desk)[2:] == []
    with pytest.raises(InputError, match="would look signed"):
        lines(any_desk, pending=True)

    any_desk.kb.approve(ids, by="ann")
    any_desk.correct(any_desk.entries()[0], estimate=2.6)

    assert lines(any_desk)[2:] == appended
    assert any_desk.report.incomplete == 2  # No column for the subgroup, nor for hazard ratios.
    entries = any_desk.entries()
    report = any_desk.load((any_desk.folder / "out.csv").read_text(encoding="utf-8") + "\n")
    assert (report.new_rows, report.flags) == (1, [])
    assert any_desk.entries() == entries


@pytest.mark.parametrize("layout", ["tidy", "source"])
def test_an_export_beside_its_sheet_changes_nothing(any_desk, layout):
    any_desk.load(WIDE)
    propose(any_desk, Risk("TP53", None, "Sarcoma", "OR", 9))
    any_desk.exported(layout=layout, pending=layout == "tidy")
    any_desk.load(WIDE.replace("2.50", "2.6"))
    entries = any_desk.entries()

    assert any_desk.load_file(any_desk.folder / "out.csv").is_own_export
    assert any_desk.entries() == entries


def test_an_edited_tidy_export_adds_no_second_entry(any_desk):
    any_desk.load(WIDE)
    any_desk.exported()
    edited = (any_desk.folder / "out.csv").read_text(encoding="utf-8").replace(",2.5,", ",2.6,")

    assert "kbcurate edit" in any_desk.load(edited, "edited.csv").lines()[1]
    assert len(any_desk.entries("risk")) == 3


def test_edits_keep_the_sheets_notation(desk):
    desk.load("Study;Test;Sensitivity\nA 2001;smear;0,9\n")

    desk.correct(desk.entries()[0], sensitivity=87.5)

    desk.kb.export(desk.folder / "out.csv", layout="source")

    assert (desk.folder / "out.csv").read_text(encoding="utf-8").endswith("A 2001;smear;0,875\n")


@pytest.mark.parametrize(
    ("columns", "cells", "change", "exported"),
    [
        ("OR (95% CI)", "2 (1-4)", {"estimate": 2.5}, "2.5 (1-4)"),
        ("OR (95% CI)", "2 (1-4)", {"ci_upper": 5}, "2 (1-5)"),
        ("OR,95% CI", "2 (1-4),", {"estimate": 2.5}, "2.5,[1-4]"),
        ("Penetrance", "47%", {"estimate": 0.5}, "0.5%"),
        ("Sensitivity", "47%", {"sensitivity": 48}, "48%"),
    ],
)
def test_an_edited_figure_is_written_so_that_it_reads_back(desk, columns, cells, change, exported):
    desk.load(f"PMID,{columns}\n99000401,{cells}\n")

    desk.correct(desk.entries()[0], **change)

    assert lines(desk) == [f"99000401,{exported}"]
    assert desk.report.incomplete == 0


def test_a_genes_risk_is_not_appended_to_a_sheet_that_cannot_name_it(desk):
    desk.load("PMID,Cancer,OR\n99000401,Breast,2\n")
    desk.kb.approve([propose(desk, Risk("TP53", None, "Sarcoma", "OR", 9))], by="ann")

    assert len(lines(desk)) == desk.report.incomplete == 1


def test_tidy_rows_carry_evidence_and_sign_off(any_desk):
    entry_id = propose(any_desk, Risk("ATM", None, "Breast", "OR", 2, 1, 4))
    assert any_desk.exported() == []
    assert [row["status"] for row in any_desk.exported(pending=True)] == ["pending"]

    any_desk.kb.approve([entry_id], by="ann")

    (row,) = any_desk.exported()
    assert (row["pmid"], row["estimate"], row["approved_by"]) == ("99000409", "2", "ann")
    assert row["evidence"] == "'=Invented sentence."
    assert float(row["yi"]) == pytest.approx(math.log(2))
    assert float(row["sei"]) == pytest.approx(0.3537, abs=1e-4)


def test_tidy_rows_name_the_linked_report_that_they_are_from(desk):
    desk.load("PMID,Gene\n99000401,ATM\n99000402,APC\n")

    desk.kb.link_study("99000402", "99000401")

    named = [(row["pmid"], row["report"]) for row in desk.exported()]
    assert named == [("99000401", ""), ("99000401", "PMID 99000402")]


def test_tidy_export_filters_and_names_counts_as_mada_does(desk, fixtures):
    for name in ("risks.csv", "forms.csv"):
        desk.load_file(fixtures / "sheets" / name)

    rows = desk.exported(review="marsh fever", kind="accuracy")
    desk.kb.export(desk.folder / "out.jsonl", review="penetrance")

    assert [row["TP"] for row in rows] == ["45", "61", "30", "18"]
    assert "gene" not in rows[0]
    assert rows[0]["source"] == "forms.csv, row 2"
    records = (desk.folder / "out.jsonl").read_text(encoding="utf-8").splitlines()
    assert [json.loads(record)["estimate"] for record in records] == [4.25, 2.3, 41.5, 18.125, 9.5]


@pytest.mark.parametrize("name", ["all.csv", "all.xlsx"])
def test_a_tidy_export_can_start_another_knowledge_base(desk, fixtures, name):
    for sheet in ("risks.csv", "forms.csv"):
        desk.load_file(fixtures / "sheets" / sheet)
    propose(desk, Risk("APC"))
    desk.kb.export(desk.folder / name, pending=True)

    with KnowledgeBase(desk.folder / "other.db") as other:
        import_sheet(other.database, desk.folder / name, SheetOptions())
        assert type(desk)(other, desk.folder).values() == desk.values()


def test_several_sheets_need_a_workbook_or_a_choice(desk, fixtures):
    for name in ("risks.csv", "forms.csv"):
        desk.load_file(fixtures / "sheets" / name)

    desk.kb.export(desk.folder / "out.xlsx", layout="source")

    assert openpyxl.load_workbook(desk.folder / "out.xlsx").sheetnames == ["risks", "forms"]
    assert len(lines(desk, sheet="forms.csv")) == len(lines(desk, review="marsh fever")) == 4
    with pytest.raises(InputError, match="--sheet"):
        lines(desk)


@pytest.mark.parametrize(
    ("name", "message"),
    [("sheet.csv", "--force"), ("out.pdf", "no format"), ("absent/out.csv", "cannot be written")],
)
def test_a_refused_export_loses_nothing(desk, name, message):
    desk.load(WIDE)

    with pytest.raises(InputError, match=message):
        desk.kb.export(desk.folder / name)

    assert (desk.folder / "sheet.csv").read_text(encoding="utf-8") == WIDE
