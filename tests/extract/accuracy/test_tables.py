import pytest

from kbcurate.findings import Accuracy
from tests.support.accuracy import paper, sentences, table

CT_AND_MRI = {
    "by row": """
        Test | AUC | SE | Sensitivity (%) | Specificity (%) | PPV
        CT^a | 0.8 | 0.02 | 90 (80–95) | 72 (60–81) | 50
        MRI | 0.7 | 0.03 | 84 (70, 91) | 64 (50, 75) | 40
        P value | | | 0.03 | 0.2 |
    """,
    "proportions, with intervals on their own rows": """
        Test | Sp | Se
        CT | 0.72 | 0.90
        | (0.60; 0.81) | (0.80; 0.95)
        MRI | 0.64 | 0.84
    """,
    "intervals on their own rows, without brackets": """
        Test | Sensitivity | Specificity
        CT | 90% | 72%
        | 0.80, 0.95 | 0.60, 0.81
        MRI | 84% | 64%
    """,
    "subheaders": """
        Test | Sensitivity | < | < | Specificity | < | <
        ^ | % | Lower | Upper | % | Lower | Upper
        CT | 90 | 80 | 95 | 72 | 60 | 81
        MRI | 84 | 70 | 91 | 64 | 50 | 75
    """,
    "count before percentage": """
        Test | Sensitivity, n (%) | Specificity, n (%)
        CT | 45 (90) | 36 (72)
        MRI | 42 (84%) | 32 (64%)
    """,
    "both in one cell": """
        Test | Sensitivity/specificity (%)
        CT | 90/72
        MRI | 84/64
    """,
    "tests over measures, spans lost": """
        | CT | | MRI |
        | Sensitivity | Specificity | Sensitivity | Specificity
        | 90 | 72 | 84 | 64
    """,
    "measures over tests": """
        | Sensitivity | < | Specificity | <
        | CT | MRI | CT | MRI
        | 90 | 84 | 72 | 64
    """,
    "repeated header": """
        CT | |
        n | Sensitivity | Specificity
        100 | 90 | 72
        MRI | |
        n | Sensitivity | Specificity
        100 | 84 | 64
    """,
    "transposed": """
        Measure | CT | MRI | P
        Sensitivity, % | 90 | 84 | 0.03
        95% CI | 80–95 | 70–91 |
        Specificity, % | 72 | 64 | 0.2
        PPV, % | 50 | 40 | 0.5
    """,
    "transposed, grouped by test": """
        Measure | Result
        CT | <
        Sensitivity | 90%
        Specificity | 72%
        MRI | <
        Sensitivity | 84%
        Specificity | 64%
    """,
    "transposed, grouped by measure": """
        Measure | Result
        Sensitivity | <
        CT | 90%
        MRI | 84%
        Specificity | <
        CT | 72%
        MRI | 64%
    """,
}


@pytest.fixture
def read(results):
    return lambda *arguments: results(paper(tables=[table(*arguments)]))


@pytest.mark.parametrize("layout", CT_AND_MRI)
def test_every_layout_gives_the_same_results(read, layout):
    found = read(CT_AND_MRI[layout])

    assert [(r.test.removesuffix(", Result"), r.sensitivity, r.specificity) for r in found] == [
        ("CT", 90, 72),
        ("MRI", 84, 64),
    ]


def test_labels_are_carried_down_and_thresholds_kept_apart(read):
    found = read("""
        Test | Cut-off | Sensitivity | Specificity
        Early disease | | |
        ZQT | ≥7.2 kPa | 90 (45/50) | 72 (36/50)
        | ≥9.0 kPa | 84 | 80
        Late disease | | |
        ZQT | ≥12 kPa | 95 | 88
        _In adults | ≥12 kPa | 96 | 89
    """)

    assert found == [
        Accuracy("ZQT, Early disease", "≥7.2 kPa", 90, 72, tp=45, tn=36),
        Accuracy("ZQT, Early disease", "≥9.0 kPa", 84, 80),
        Accuracy("ZQT, Late disease", "≥12 kPa", 95, 88),
        Accuracy("ZQT, In adults, Late disease", "≥12 kPa", 96, 89),
    ]


def test_an_age_is_a_subgroup_and_no_threshold(read):
    found = read("Test | Age | Sensitivity | Specificity\nCT | >50 | 90 | 72")

    assert found == [Accuracy("CT, Age >50", None, 90, 72)]


def test_counts_are_kept_only_if_they_give_the_rates(read):
    found = read("""
        Test | TP | FP | FN | TN | Sensitivity | Specificity
        CT | 45 | 14 | 5 | 36 | 90 | 72
        MRI | 45 | 14 | 5 | 36 | 84 | 64
    """)

    assert found == [Accuracy("CT", None, 90, 72, 45, 14, 5, 36), Accuracy("MRI", None, 84, 64)]


@pytest.mark.parametrize(
    "counts",
    [
        "CT | Diseased | Healthy | Total\nPositive | 45 | 14 | 59\nNegative | 5 | 36 | 41",
        "Biopsy | CT − | CT +\nAbsent | 36 | 14\nPresent | 5 | 45",
        "| CT\nTrue positives | 45\nTrue negatives | 36\nFalse positives | 14\nFalse negatives | 5",
    ],
)
def test_a_two_by_two_table_lends_its_counts_to_the_text(results, counts):
    text = sentences("CT had a sensitivity of 90% and a specificity of 72%.")

    found = results(paper(*text, tables=[table(counts)]))

    assert found == [Accuracy("CT", None, 90, 72, 45, 14, 5, 36)]


@pytest.mark.parametrize(
    ("stub", "caption"),
    [("Author, year", "Table 4"), ("Version", "Table 4. ZQT in the literature")],
)
def test_of_a_table_of_studies_only_the_papers_own_row_is_a_result(read, stub, caption):
    rows = f"{stub} | Sensitivity | Specificity\nZorb 2001 | 84 | 64\nPresent study | 90 | 72"

    assert [found.sensitivity for found in read(rows, caption)] == [90]


@pytest.mark.parametrize(
    ("caption", "rows", "test"),
    [
        (
            "Table 2. Accuracy of LAM by CD4 count",
            "CD4 count | Se | Sp\n<100",
            "LAM, CD4 count <100",
        ),
        ("Table 2. Accuracy of serological tests", "Name | Se | Sp\nZorbin", "Zorbin"),
    ],
)
def test_neither_a_stratum_nor_a_class_of_tests_is_the_test(read, caption, rows, test):
    assert [found.test for found in read(f"{rows} | 90 | 72", caption)] == [test]
