import pytest

from kbcurate.article import Article, Cell, Sentence, Table
from kbcurate.db.documents import store_document
from kbcurate.db.studies import Identity, ensure_report


def problems(kb, tmp_path, text):
    (tmp_path / "ours.csv").write_text(text, encoding="utf-8")
    kb.ingest(tmp_path / "ours.csv")
    found = kb.check().problems
    assert {problem.sheet for problem in found} <= {"ours.csv"}
    return [(problem.rule, problem.row, problem.message) for problem in found]


def test_finds_each_kind_of_fault_by_its_row(kb, tmp_path):
    found = problems(
        kb,
        tmp_path,
        "PMID,Gene,OR,Lower,Upper,Carriers,Carriers affected,Carriers unaffected\n"
        "99000401,ATM,2,1,4,10,4,6\n"
        "99000401,ATM,2,4,1,,,\n"
        "99000401,ATM,5,1,4,,,\n"
        "99000401,PALB2,2,1,4,10,4,7\n"
        "99000401,ATM,2,1,4,10,4,6\n"
        "99999999,ATM,>9,,,,,\n"
        "99000402,BTCA1,,,,,,\n"
        "99000402,ATM,-2,,,,,\n",
    )

    assert [(rule, row) for rule, row, _ in found] == [
        *[("counts", 5), ("duplicate", 6), ("gene", 8), ("interval", 3), ("interval", 4)],
        *[("range", 9), ("stand-in", 7), ("unread", 7)],
    ]
    assert found[2][2].endswith("BRCA1")


def test_a_clean_knowledge_base_has_no_problems(sqlite_kb, fixtures):
    sqlite_kb.ingest(fixtures / "sheets")

    assert sqlite_kb.check().problems == []


@pytest.mark.parametrize(
    ("typed", "likely"),
    [
        ("2-Sep", "SEPTIN2"),
        ("Sep-09", "SEPTIN9"),
        ("2019-03-05", "MARCHF5"),
        ("02/09/2019", "SEPTIN2"),
        ("43710", "SEPTIN2"),
        ("PLAB2", "PALB2"),
        ("BRCAl", "BRCA1"),
        ("BRCCA2", "BRCA2"),
    ],
)
def test_names_the_likely_gene(sqlite_kb, tmp_path, typed, likely):
    ((rule, _, message),) = problems(sqlite_kb, tmp_path, f"PMID,Gene\n99000401,{typed}\n")

    assert rule == "gene"
    assert likely in message


def test_finds_a_dragged_run_but_leaves_a_real_family_alone(sqlite_kb, tmp_path):
    genes = ["PALB2", "PALB3", "PALB4", "PALB5", "MSH2", "MSH3", "CDH13", "TP73", "POLG"]

    found = problems(sqlite_kb, tmp_path, "PMID,Gene\n" + "".join(f"99000401,{g}\n" for g in genes))

    assert [(row, message[-5:]) for _, row, message in found] == [(n, "PALB2") for n in (3, 4, 5)]
    assert sqlite_kb.check().unverified_genes == ["CDH13", "POLG", "TP73"]


def test_counts_must_give_the_stated_rates_and_total(sqlite_kb, tmp_path):
    found = problems(
        sqlite_kb,
        tmp_path,
        "Study,TP,FP,FN,TN,N,Sensitivity\nA 2001,2,1,1,6,10,67\nB 2002,2,1,1,6,11,76\n",
    )

    assert [(rule, row) for rule, row, _ in found] == [("counts", 3), ("counts", 3)]


@pytest.mark.parametrize(("full_text", "rows"), [(True, [4, 5]), (False, [])])
def test_values_must_be_in_a_stored_full_text(sqlite_kb, tmp_path, full_text, rows):
    sentence = Sentence("We recruited by post; the ratio was 2·50.")
    article = Article("Invented", (sentence,), (Table((Cell(0, 0, "3.1 (2.0–4.4)"),)),), full_text)
    with sqlite_kb.database.write() as transaction:
        for pmid in ("99000401", "99000402"):
            store_document(
                transaction, article, "test", *ensure_report(transaction, Identity(pmid))
            )

    found = problems(
        sqlite_kb,
        tmp_path,
        "PMID,Gene,OR,Ascertainment\n99000401,ATM,2.5,Recruited by post\n99000401,APC,3.1,\n"
        "99000401,TP53,7.7,\n99000402,ATM,2.5,From a hospital's files\n",
    )

    assert [row for rule, row, _ in found if rule == "not in paper"] == rows
