import pytest
from hypothesis import given
from hypothesis import strategies as st

from kbcurate import KnowledgeBase
from kbcurate.errors import InputError
from kbcurate.sheets import import_sheet
from kbcurate.sheets.layout import Layout
from kbcurate.sheets.matching import match_rows
from kbcurate.sheets.options import SheetOptions

HEADER = "PMID,Gene,Cancer,OR,Note"
ROWS = [
    "99000401,ATM,Breast,2.5,",
    "99000401,PALB2,Breast,5.1,table 2",
    "99000402,BTCA1,Ovarian,9.5,",
    "99000402,APC,Colorectal,1.5,",
    "99000402,APC,Colorectal,1.5,",
]
TABLES = ("kb_entry", "kb_decision", "kb_sheet", "kb_sheet_row", "kb_sheet_entry", "kb_study")


def sheet(rows=ROWS):
    return "\n".join([HEADER, *rows])


def estimates(desk):
    return sorted((value.gene, value.estimate) for value in desk.values())


def test_a_second_import_changes_nothing_even_sorted_and_renamed(any_desk):
    any_desk.load(sheet())
    before = [any_desk.query(f"SELECT * FROM {table}") for table in TABLES]

    report = any_desk.load(sheet(ROWS[::-1]), "sorted.csv")

    assert report.unchanged_rows == len(any_desk.entries()) == 5
    assert [any_desk.query(f"SELECT * FROM {table}") for table in TABLES] == before


def test_a_changed_row_is_a_new_version_with_history(any_desk):
    any_desk.load(sheet())
    edited = sheet(ROWS[::-1]).replace("2.5", "2.6").replace("BTCA1", "BRCA1")

    report = any_desk.load(edited.replace("table 2", "table 3"))

    assert (report.changed_rows, report.new_rows, report.missing_rows) == (3, 0, 0)
    assert (report.entries_added, report.entries_retired) == (2, 2)
    assert {("ATM", 2.6), ("BRCA1", 9.5)} < set(estimates(any_desk))
    assert [e.values.estimate for e in any_desk.entries(status="superseded")] == [2.5, 9.5]
    versions = any_desk.query("SELECT cells FROM kb_sheet_row_version")
    assert len(versions) == 3
    assert any("table 2" in cells for (cells,) in versions)


def test_an_edit_can_be_undone(desk):
    for text in (sheet(), sheet().replace("2.5", "2.6"), sheet()):
        desk.load(text)

    assert [value.estimate for value in desk.values() if value.gene == "ATM"] == [2.5]


def test_a_corrected_pmid_moves_the_entry(desk):
    desk.load(sheet())

    desk.load(sheet().replace("99000401,ATM", "99000403,ATM"))

    assert [e.pmid for e in desk.entries() if e.values.gene == "ATM"] == ["99000403"]


def test_a_missing_row_is_reported_and_left_alone(desk):
    desk.load(sheet())

    report = desk.load(sheet([*ROWS[1:], "99000401,TP53,Sarcoma,30,"]))

    assert (report.missing_rows, report.new_rows, report.changed_rows) == (1, 1, 0)
    assert [flag.row for flag in report.flags] == [2]
    assert ("ATM", 2.5) in estimates(desk)


def test_ambiguous_rows_are_reported_and_left_alone(desk):
    desk.load(sheet(["99000401,ATM,Breast,2,", "99000401,ATM,Breast,3,"]))

    report = desk.load(sheet(["99000401,ATM,Breast,3.1,", "99000401,ATM,Breast,2.1,"]))

    assert (report.ambiguous_rows, report.missing_rows) == (2, 0)
    assert estimates(desk) == [("ATM", 2), ("ATM", 3)]


def test_another_sheet_of_the_same_layout_is_no_edit_of_the_first(desk):
    desk.load(sheet())

    report = desk.load(sheet(["99000401,ATM,Breast,7,"]), "second batch.csv")

    assert (report.new_rows, report.missing_rows) == (1, 0)
    assert {("ATM", 2.5), ("ATM", 7)} < set(estimates(desk))


def test_a_namesake_with_other_rows_is_another_sheet(desk):
    desk.load(sheet())

    report = desk.load(sheet(["99000405,TP53,Sarcoma,30,"]))

    assert (report.new_rows, report.missing_rows) == (1, 0)
    assert desk.load(sheet()).unchanged_rows == 5


def test_a_namesake_that_shares_one_subject_supersedes_nothing(desk):
    desk.load(sheet())

    desk.load(sheet(["99000401,ATM,Breast,7,", "99000405,TP53,Sarcoma,30,"]))

    assert {("ATM", 2.5), ("ATM", 7)} < set(estimates(desk))


def test_an_older_copy_does_not_bring_back_what_a_newer_one_corrected(any_desk):
    for _ in range(2):
        report = any_desk.load(sheet(), "may.csv")
        any_desk.load(sheet().replace("2.5", "2.6"), "june.csv")

    assert (report.outdated_rows, report.entries_added) == (1, 0)
    assert "june.csv" in report.flags[0].message
    assert [value.estimate for value in any_desk.values() if value.gene == "ATM"] == [2.6]


def test_a_point_typed_for_a_comma_is_a_change(desk):
    desk.load(sheet([*ROWS, '99000405,TP53,Sarcoma,"2,056",']))

    desk.load(sheet([*ROWS, "99000405,TP53,Sarcoma,2.056,"]))

    assert ("TP53", 2.056) in estimates(desk)
    assert desk.exported(layout="source")[-1]["OR"] == "2.056"


def test_a_curators_decision_is_never_overridden(any_desk):
    any_desk.load(sheet())
    atm, palb2, *_ = any_desk.entries()
    any_desk.correct(atm, estimate=2.4)
    any_desk.reject(palb2)
    settled = estimates(any_desk)

    assert any_desk.load(sheet()).flags == []
    report = any_desk.load(sheet().replace("2.5", "2.6").replace("5.1", "5.2"))
    any_desk.load(sheet(ROWS[1:2]), "excerpt.csv")

    assert estimates(any_desk) == settled
    assert [flag.row for flag in report.flags if "a curator" in flag.message] == [2, 3]


def test_a_shared_answer_lasts_until_no_row_gives_it(desk):
    rows = "PMID,Test,TP,Reference standard\n99000401,A,1,{}\n99000401,B,2,{}\n"

    for first, second, expected in (("PCR", "PCR", 1), ("smear", "PCR", 2), ("smear", "smear", 1)):
        desk.load(rows.format(first, second))
        assert len(desk.values("field")) == expected

    assert desk.answers("reference_standard") == {"99000401": ["smear"]}


def test_a_wider_mapping_adds_its_values(desk):
    desk.load(sheet())

    desk.load(sheet(), mapping={"Note": "subgroup"})

    assert [value.subgroup for value in desk.values() if value.gene == "PALB2"] == ["table 2"]


def test_a_sheet_goes_into_the_review_that_is_named(desk):
    desk.kb.use_form("penetrance", "panel", approvals=2)

    desk.load(sheet(), review="panel")

    assert [entry.review for entry in desk.entries()] == ["panel"] * 5


def test_a_dry_run_says_what_would_change_and_writes_nothing(any_desk):
    any_desk.load(sheet())

    report = any_desk.load(sheet().replace("2.5", "2.6"), dry_run=True)

    assert report.changed_rows == 1
    assert "  OR=OR_estimate" in report.lines()
    assert ("ATM", 2.5) in estimates(any_desk)


def test_a_dry_run_creates_no_database(tmp_path, fixtures):
    with KnowledgeBase(tmp_path / "new.db") as kb:
        report = import_sheet(
            kb.database, fixtures / "sheets/risks.csv", SheetOptions(dry_run=True)
        )

    assert report.entries_added == 5
    assert list(tmp_path.iterdir()) == []


def test_a_sheet_is_stored_whole_or_not_at_all(desk):
    clashing = "PMID,DOI,Gene\n99000401,10.5555/a,ATM\n99000402,10.5555/a,APC\n"

    with pytest.raises(InputError, match=r"sheet\.csv, row 3"):
        desk.load(clashing)

    assert desk.query("SELECT count(*) FROM kb_study") == [(0,)]


CELLS = st.fixed_dictionaries({key: st.sampled_from("123") for key in ("pmid", "gene", "or")})


@given(st.lists(CELLS, max_size=8), st.lists(CELLS, max_size=8), st.randoms())
def test_matching_pairs_each_row_once_whatever_the_order(old, new, random):
    layout = Layout([["PMID", "Gene", "OR"]], {"pmid": "pmid", "gene": "gene", "or": "OR_estimate"})

    def pairs(rows):
        earlier = match_rows(old, rows, layout, layout).earlier
        assert len(set(earlier.values())) == len(earlier)
        return sorted(
            (sorted(rows[now].items()), sorted(old[then].items())) for now, then in earlier.items()
        )

    assert pairs(new) == pairs(random.sample(new, len(new)))
