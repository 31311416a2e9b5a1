import itertools
import logging

import pytest

from kbcurate.errors import InputError
from tests.support.papers import jats, ris, risk_paper, write
from tests.support.sql import query

TITLE = "Germline variants and breast cancer in an invented cohort"
OTHER_TITLE = "A rapid strip for the diagnosis of an imaginary fever"


def markdown(title):
    return f"# {title}\n\n## Methods\n\nWe enrolled adults.\n\n## Results\n\nMost did well.\n"


def studies(kb):
    return query(kb, "SELECT pmid, doi FROM kb_study ORDER BY id")


def test_repeating_an_ingest_changes_nothing(kb, fixtures):
    first = kb.ingest(fixtures / "demo")
    before = kb.status()

    second = kb.ingest(fixtures / "demo")

    assert (first.failures, second.failures) == ([], [])
    assert second.unchanged == first.full_texts + first.abstracts == 7
    assert kb.status() == before


@pytest.mark.parametrize("order", list(itertools.permutations(range(3))))
def test_reports_of_one_paper_join_in_any_order(sqlite_kb, tmp_path, order):
    files = [
        write(tmp_path, "export.ris", ris(TITLE.upper() + ".", pmid=99000001)),
        write(tmp_path, "paper.xml", jats(TITLE, doi="10.5555/A", results="It rose.")),
        write(tmp_path, "notes.md", markdown(TITLE)),
    ]
    for index in order:
        sqlite_kb.ingest(files[index])

    assert studies(sqlite_kb) == [("99000001", "10.5555/a")]


def test_a_bad_file_fails_alone_and_leaves_nothing(kb, tmp_path):
    write(tmp_path, "papers/good.xml", risk_paper(1))
    for clutter in (".DS_Store", "README.md", "~$risks.xlsx", "kbcurate.db-wal"):
        write(tmp_path, f"papers/{clutter}", "These are the papers of our review.")
    (tmp_path / "papers/figure.png").write_bytes(b"\x89PNG\r\n\x1a\n\0\0")

    report = kb.ingest(tmp_path / "papers", tmp_path / "missing.xml")

    assert report.full_texts == 1
    assert ["figure.png" in report.failures[0], "missing.xml" in report.failures[1]] == [True] * 2
    assert studies(kb) == [("99100001", None)]


def test_identities_that_disagree_are_not_merged(kb, tmp_path):
    kb.ingest(write(tmp_path, "a.xml", jats(TITLE, pmid=99000001, doi="10.5555/a")))

    report = kb.ingest(write(tmp_path, "b.xml", jats(OTHER_TITLE, pmid=99000002, doi="10.5555/a")))

    assert "nothing was merged" in report.failures[0]
    assert studies(kb) == [("99000001", "10.5555/a")]


@pytest.mark.parametrize(
    ("name", "pmid"),
    [
        ("99000001.md", "99000001"),
        ("99000001 (2).md", "99000001"),
        ("Smith PMID_123.md", "123"),
        ("PMID20190312.md", "20190312"),
        ("123456.md", None),
        ("20190312.md", None),
        ("31122019.md", None),
    ],
)
def test_a_name_gives_the_pmid_unless_it_may_be_something_else(sqlite_kb, tmp_path, name, pmid):
    sqlite_kb.ingest(write(tmp_path, name, markdown(TITLE)))

    assert studies(sqlite_kb) == [(pmid, None)]


def test_a_known_study_confirms_a_name_that_reads_as_a_date(sqlite_kb, tmp_path):
    write(tmp_path, "in/20250101.md", markdown(TITLE))
    write(tmp_path, "in/risks.csv", "pmid,gene,measure,estimate\n20250101,ATM,OR,2.5\n")

    sqlite_kb.ingest(tmp_path / "in")

    assert studies(sqlite_kb) == [("20250101", None)]


def test_a_misnamed_file_does_not_join_another_paper(sqlite_kb, tmp_path, caplog):
    sqlite_kb.ingest(write(tmp_path, "export.ris", ris(TITLE, pmid=99000001)))

    with caplog.at_level(logging.WARNING):
        sqlite_kb.ingest(write(tmp_path, "99000001.md", markdown(OTHER_TITLE)))

    assert studies(sqlite_kb) == [("99000001", None), (None, None)]
    assert "not taken as PMID 99000001" in caplog.text


def test_a_truncated_title_still_confirms_the_name(sqlite_kb, tmp_path):
    sqlite_kb.ingest(write(tmp_path, "export.ris", ris(TITLE[:30], pmid=99000001)))
    sqlite_kb.ingest(write(tmp_path, "99000001.md", markdown(TITLE)))

    assert studies(sqlite_kb) == [("99000001", None)]


def test_a_text_without_identity_is_stored_once_and_can_be_given_a_pmid(kb, tmp_path):
    path = write(tmp_path, "scan.md", "## Methods\n\nWe enrolled adults.\n")

    kb.ingest(path)
    kb.ingest(path)
    kb.ingest(path, pmid="PMID: 99000007")

    assert query(kb, "SELECT pmid, label FROM kb_study") == [("99000007", "scan")]


def test_a_given_pmid_must_be_the_files_own(sqlite_kb, tmp_path):
    path = write(tmp_path, "paper.xml", risk_paper(1))

    assert "states PMID 99100001" in sqlite_kb.ingest(path, pmid=5).failures[0]
    with pytest.raises(InputError, match="names one paper"):
        sqlite_kb.ingest(write(tmp_path, "two.ris", ris(TITLE) + ris(OTHER_TITLE)), pmid=5)
    with pytest.raises(InputError, match="not a PMID"):
        sqlite_kb.ingest(pmid="PMC123")


def test_a_slip_in_a_reviews_name_starts_no_second_review(sqlite_kb, tmp_path):
    path = write(tmp_path, "paper.xml", risk_paper(1))
    for name in ("floods", "floods2", "HIV", "HPIV", "hep-b", "hep-c", "floods"):
        sqlite_kb.ingest(path, review=name)

    for slip in ("flood", "Floods", "flodos"):
        with pytest.raises(InputError, match="Did you mean 'floods'"):
            sqlite_kb.ingest(path, review=slip)


def test_workers_store_what_one_process_does(sqlite_kb, tmp_path):
    for number in range(40):
        write(tmp_path, f"papers/{number:02}.xml", risk_paper(number))

    assert sqlite_kb.ingest(tmp_path / "papers", workers=2).full_texts == 40
    assert sqlite_kb.ingest(tmp_path / "papers", workers=1).unchanged == 40
