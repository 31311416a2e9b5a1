import pytest

from kbcurate.errors import InputError
from kbcurate.findings import NOT_REPORTED, Accuracy, FieldValue, Risk
from kbcurate.sheets.options import parse_mapping

RISK_OBJECTS = """\
pubmed_id,Gene,Cancer,AscertainmentMechanism,AscertainmentAdjustment,OR,HR,CR,OR_Estimate,\
OR_CI_Lower,OR_CI_Upper,HR_Estimate,Max_Age_For_CR,CR_Estimate(%)
99000401,NBS1,Breast,We wrote to families.,1,1,0,1,2.5,1.5,4,NA,70,31%
99000401,BRCA1/2,Ovarian,We wrote to families.,1,0,1,0,,NA,NA,,NA,NA
99000402,MUTYH-Biallelic,Colorectal,,,0,0,0,,,,,,
99000402,APC I1307K,Colorectal,,,1,NA,NA,∞,2,,,,
"""


def test_a_row_gives_a_risk_object_for_each_measure(any_desk):
    report = any_desk.load(RISK_OBJECTS)

    assert any_desk.values("risk") == [
        Risk("NBN", None, "Breast", "OR", 2.5, 1.5, 4),
        Risk("NBN", None, "Breast", "CR", 31, age=70),
        Risk("BRCA1,BRCA2", None, "Ovarian", "HR"),
        Risk("MUTYH", None, "Colorectal", subgroup="biallelic"),
        Risk("APC", "I1307K", "Colorectal", "OR", None, 2),
    ]
    assert any_desk.values("field") == [FieldValue("ascertainment", "We wrote to families.", "1")]
    assert {entry.review for entry in any_desk.entries()} == {"penetrance"}
    assert [(flag.row, flag.cell) for flag in report.flags] == [(5, "∞")]


def test_the_gwas_catalogs_betas_are_not_odds_ratios(desk):
    desk.load(
        "PUBMEDID\tSTUDY\tDISEASE/TRAIT\tREPORTED GENE(S)\tSNPS\tOR or BETA\t95% CI (TEXT)\n"
        "99000401\tAn invented scan\tGlioma\tTERT\trs1\t1.3\t[1.2-1.4] ((males))\n"
        "99000401\tAn invented scan\tHeight\tintergenic\trs2\t1.1\t[0.9-1.3] cm increase\n"
    )

    assert desk.values() == [
        Risk("TERT", "rs1", "Glioma", "OR", 1.3, 1.2, 1.4),
        Risk(None, "rs2", "Height"),
    ]
    assert desk.query("SELECT title, label FROM kb_study") == [("An invented scan", None)]


def test_an_interval_belongs_to_the_measure_before_it(desk):
    desk.load("PMID,Gene,OR,95% CI,HR,95% CI\n99000401,ATM,2,1.5-3,4 (2-8),\n")

    assert desk.values() == [
        Risk("ATM", measure="OR", estimate=2, ci_lower=1.5, ci_upper=3),
        Risk("ATM", measure="HR", estimate=4, ci_lower=2, ci_upper=8),
    ]


def test_an_unknown_measure_gives_no_estimate(desk):
    report = desk.load("PMID,Gene,Measure,Estimate\n99000401,ATM,beta,0.3\n")

    assert desk.values() == [Risk("ATM")]
    assert report.flags[0].cell == "beta"


@pytest.mark.parametrize(
    ("columns", "cells", "risks"),
    [
        ("OR (95% CI)", "2 (1-4)", [("OR", 2, 1, 4)]),
        ("Odds ratio (OR)", "2*; 95% CI 1 to 4", [("OR", 2, 1, 4)]),
        ("OR,HR,LL,UL", "2,,1,4", [("OR", 2, 1, 4)]),
        ("OR,HR,95% CI", "2,3,1-4", [("OR", 2, None, None), ("HR", 3, None, None)]),
        ("Adjusted OR,CI,Crude OR,CI", "2,,3,1-4", [("OR", 2, None, None)]),
        ("Crude OR,CI,Adjusted OR", "3,1-4,2", [("OR", 2, None, None)]),
        ("Measure,Value,CI", "HR,2,1-4", [("HR", 2, 1, 4)]),
        ("Penetrance,95% CI", "0.3,0.2-0.4", [("CR", None, None, None)]),
        ("Penetrance (95% CI)", "0.3 (0.2-0.4)", [("CR", None, None, None)]),
        ("Penetrance (%),95% CI", "0.3,0.2-0.4", [("CR", 0.3, 0.2, 0.4)]),
        ("Penetrance,LL,UL", "30%,0.2,0.4", [("CR", 30, None, None)]),
        ("Measure,OR", "HR,2", [("HR", None, None, None)]),
        ("OR or BETA,95% CI (TEXT)", "0.05,", [(None, None, None, None)]),
        ("Measure,Estimate", "CR,0.3%", [("CR", 0.3, None, None)]),
    ],
)
def test_figures_are_read_rightly_or_left_empty(desk, columns, cells, risks):
    desk.load(f"PMID,Gene,{columns}\n99000401,ATM,{cells}\n")

    assert [(r.measure, r.estimate, r.ci_lower, r.ci_upper) for r in desk.values()] == risks


@pytest.mark.parametrize(
    "columns",
    [
        "OR (log)",
        "OR (99% CI)",
        "OR (men),OR (women)",
        "OR,Adjusted OR",
        "TP (IgM)",
        "Type,Estimate",
    ],
)
def test_a_header_that_may_change_a_figures_meaning_needs_a_mapping(desk, columns):
    with pytest.raises(InputError, match=r"nothing was written.*--map"):
        desk.load(f"PMID,Gene,{columns}\n99000401,ATM,2\n")


def test_one_of_two_analyses_can_be_chosen_and_the_other_is_named(desk):
    report = desk.load(
        "PMID,Gene,OR,CI,Adjusted OR,CI\n99000401,ATM,3,2-5,2,1-4\n",
        mapping={"Adjusted OR": "OR", "CI (2)": "ci"},
    )

    assert desk.values() == [Risk("ATM", None, None, "OR", 2, 1, 4)]
    assert report.notices[0].endswith("'OR', 'CI'.")


@pytest.mark.parametrize(
    ("header", "cells", "rates"),
    [
        ("Sensitivity", ["0.85", "0.9%", "1"], [85, 0.9, 100]),
        ("Sensitivity", ["0.85", "90"], [None, 90]),
        ("Sensitivity (%)", ["0.85", "1"], [None, None]),
        ("Sensitivity (%)", ["1", "90"], [1, 90]),
    ],
)
def test_a_rate_of_unclear_scale_is_left_empty(desk, header, cells, rates):
    report = desk.load(f"PMID,{header}\n" + "".join(f"99000401,{cell}\n" for cell in cells))

    assert [value.sensitivity for value in desk.values()] == rates
    assert len(report.flags) == rates.count(None)


def test_a_year_tells_one_authors_studies_apart(desk):
    desk.load("Study,Year,TP\nSilva,2001,4\nSilva,2009,5\n")

    assert [entry.title for entry in desk.entries()] == ["Silva 2001", "Silva 2009"]


def test_pmids_are_read_as_saved_unless_excel_rounded_them(desk):
    pmids = ["99000401.0", "PMID: 99000401", "9.9000401E7", "9.90E+07"]

    report = desk.load("PMID,Gene\n" + "".join(f"{pmid},ATM\n" for pmid in pmids))

    assert [entry.pmid for entry in desk.entries()] == ["99000401"] * 3
    assert {flag.row for flag in report.flags} == {5}


def test_accuracy_rows_and_proportions(desk):
    desk.load(
        "Study,Test,Cut-off,True Positive (TP),FP,FN,TN,Sensitivity,Specificity (%)\n"
        "Silva 2019,Fenstrip,1:80,18,0,2,77,0.9,100\n"
        "Total,,,18,0,2,77,,\n"
    )

    assert desk.values() == [Accuracy("Fenstrip", "1:80", 90, 100, 18, 0, 2, 77)]


def test_a_form_follows_references_and_inherits_what_its_review_agrees_on(desk, fixtures):
    desk.load_file(fixtures / "sheets" / "forms.csv")

    standards = desk.answers("reference_standard")
    assert standards["Okafor 2014b"] == ["blood culture", "bone marrow culture"]
    assert standards["Silva 2019"] == [NOT_REPORTED]
    inherited = [entry for entry in desk.entries() if entry.evidence]
    assert [(e.title, e.values.value) for e in inherited] == [("Silva 2019", "marsh fever")]


def test_nothing_is_inherited_where_studies_differ_or_from_a_circle(desk):
    report = desk.load(
        "Study,Index test\nA 2001,smear\nB 2002,PCR\nC 2003,\n"
        "D 2004,See E 2005\nE 2005,See D 2004\n"
    )

    assert desk.answers("index_test") == {"A 2001": ["smear"], "B 2002": ["PCR"]}
    assert [flag.row for flag in report.flags] == [5, 6]


def test_a_reviews_own_row_gives_its_values(desk):
    desk.load("Review,Study,Index test\nfever,,smear\nfever,A 2001,\nfever,B 2002,PCR\n")

    assert desk.answers("index_test") == {"A 2001": ["smear"], "B 2002": ["PCR"]}


def test_cochranes_data_package(desk):
    desk.load(
        "Study,Year,Char: Index test,Char: Target condition and reference standard(s)\n"
        'Silva 2019,2019,<p>Fenstrip.</p>,"<p>Target condition: fever, reference standard: PCR</p>"'
    )

    assert [(value.field, value.value) for value in desk.values()] == [
        ("index_test", "Fenstrip"),
        ("target_condition", "fever"),
        ("reference_standard", "PCR"),
    ]


def test_a_covidence_export_gives_its_questions_and_its_consensus(any_desk):
    export = (
        "Covidence #,Study ID,Title,Reviewer Name,Which seasons?\n"
        "7,Silva 2019,An invented survey,Ann,wet\n"
        "7,Silva 2019,An invented survey,Consensus,dry; Other: monsoon\n"
    )
    any_desk.load(export)

    assert any_desk.answers("which_seasons") == {"An invented survey": ["dry", "monsoon"]}
    assert any_desk.entries()[0].review == "covidence"
    assert any_desk.load(export).unchanged_rows == 2


@pytest.mark.parametrize("pmid", ["99999999", "99000401"])
def test_papers_with_different_titles_under_one_pmid_stay_apart(desk, pmid):
    desk.load(
        f"PMID,Title,Gene\n{pmid},Invented risks in a northern island,ATM\n"
        f"{pmid},Bowel tumours among made-up carriers,APC\n"
        f"{pmid},Invented risks in a northern island.,TP53\n"
    )

    first, second, third = desk.entries()
    assert first.study_id == third.study_id != second.study_id
    assert first.pmid is None


UNKNOWN = "Paper,Locus,Tumour type,Effect size\n99000401,ATM,Breast,2.5\n"
MAPPING = {"Paper": "pmid", "locus": "gene", "Tumour": "cancer", "Effect size": "OR"}


@pytest.mark.parametrize("sheet", [UNKNOWN, UNKNOWN.replace("Paper,Locus", "PMID,Gene")])
def test_unknown_headers_get_a_proposal_and_write_nothing(desk, sheet):
    with pytest.raises(InputError, match='--map "Tumour type=cancer"'):
        desk.load(sheet)

    assert desk.query("SELECT count(*) FROM kb_sheet") == [(0,)]


def test_a_mapping_that_leaves_out_every_figure_gets_a_proposal(desk):
    with pytest.raises(InputError, match="Effect size=estimate"):
        desk.load(UNKNOWN, mapping={"Paper": "pmid", "Locus": "gene"})


def test_a_second_table_is_read_only_under_the_same_header(desk):
    tables = "PMID,Gene,OR\n99000401,ATM,2\n\npmid,gene,{}\n99000402,APC,3\n"

    with pytest.raises(InputError, match="row 4 starts a table"):
        desk.load(tables.format("hr"))
    assert desk.load(tables.format("or")).new_rows == 2


def test_a_mapping_is_used_and_remembered(desk):
    desk.load(UNKNOWN, mapping=MAPPING)

    assert desk.values() == [Risk("ATM", None, "Breast", "OR", 2.5)]
    assert desk.load(UNKNOWN).unchanged_rows == 1


@pytest.mark.parametrize(
    ("mapping", "message"),
    [({"Nowhere": "gene"}, "no column 'Nowhere'"), ({"Locus": "colour"}, "no field 'colour'")],
)
def test_a_wrong_mapping_is_named(desk, mapping, message):
    with pytest.raises(InputError, match=message):
        desk.load(UNKNOWN, mapping=mapping)


def test_a_mapping_can_be_saved(tmp_path):
    saved = tmp_path / "ours.map"
    saved.write_text("# Our sheet\n\nRisk (1=yes) = OR\n", encoding="utf-16")

    assert parse_mapping([str(saved), "Paper=pmid"]) == {"Risk (1=yes)": "OR", "Paper": "pmid"}
    with pytest.raises(InputError, match="Their column=field"):
        parse_mapping([str(tmp_path / "absent.map")])


def test_a_title_that_was_dragged_down_is_flagged(desk):
    rows = "".join(f"An invented test for SARS-CoV-{n},{n}\n" for n in (2, 3, 4))

    report = desk.load(f"Title,TP\n{rows}")

    assert [flag.row for flag in report.flags] == [3, 4]


def test_a_subgroups_result_does_not_pass_for_the_overall_one(desk):
    desk.load(
        "Study,Index test description,Index test if other,Subgroups (if any),TP\n"
        "A 2001,Other,Fenstrip,children,9\n"
    )

    assert desk.values("accuracy") == [Accuracy("Fenstrip", "children", tp=9)]
