"""Papers that share a title, and copies of one paper that do not."""

import itertools
import os
import random
import sys

import pytest

from tests.support.papers import jats, ris, write
from tests.support.sql import query

TITLE = "Germline variants and breast cancer in an invented cohort: a case-control study"
CUT_SHORT = TITLE.partition(":")[0]
WORDS = [f"{a}{b}" for a in ("ka", "lo", "mi", "nu", "pe") for b in ("ran", "tel", "vin", "dos")]


def prose(seed, sentences):
    choose = random.Random(seed).choices
    return " ".join(f"We saw {' '.join(choose(WORDS, k=12))}." for _ in range(sentences))


ABSTRACT = prose("abstract", 6)


def full_text(title, *, abstract=ABSTRACT, seed="paper"):
    return f"# {title}\n\n{abstract}\n\n## Methods\n\n{prose(seed, 50)}\n\n## Results\n\nIt rose.\n"


def studies(kb):
    return query(kb, "SELECT pmid, title FROM kb_study WHERE merged_into IS NULL ORDER BY id")


def texts_read(kb, key="99000001"):
    return len(kb.paper(key).articles)


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize("heading", [CUT_SHORT, f"Original Article\n\n{TITLE}"])
def test_its_abstract_confirms_a_paper_whose_title_was_misread(kb, tmp_path, heading, step):
    files = [
        write(tmp_path, "export.ris", ris(TITLE, ABSTRACT, pmid=99000001)),
        write(tmp_path, "smith.md", full_text(heading)),
    ]
    for path in files[::step] * 2:
        assert not kb.ingest(path).failures

    assert studies(kb) == [("99000001", TITLE)]
    assert [article.full_text for article in kb.paper("99000001").articles.values()] == [True]


@pytest.mark.parametrize("step", [1, -1])
def test_a_like_title_alone_is_pointed_out_and_not_merged(sqlite_kb, tmp_path, caplog, step):
    sheet = f"pmid,title,gene,measure,estimate\n99000001,{TITLE},ATM,OR,2.5\n"
    files = [write(tmp_path, "risks.csv", sheet), write(tmp_path, "a.md", full_text(CUT_SHORT))]
    for path in files[::step]:
        sqlite_kb.ingest(path)

    assert len(studies(sqlite_kb)) == 2
    sqlite_kb.merge_study(*caplog.text.partition("study merge ")[2].replace('"', "").split())
    assert studies(sqlite_kb) == [("99000001", TITLE)]


def test_a_paper_with_a_like_title_and_another_text_stands_apart(sqlite_kb, tmp_path, caplog):
    write(tmp_path, "in/export.ris", ris(TITLE, ABSTRACT, pmid=99000001))
    write(tmp_path, "in/other.md", full_text(f"{CUT_SHORT}: ten years on", abstract=prose(1, 6)))

    sqlite_kb.ingest(tmp_path / "in")

    assert (len(studies(sqlite_kb)), caplog.text) == (2, "")


def test_a_title_that_two_papers_bear_picks_neither(sqlite_kb, tmp_path):
    both = ris(TITLE, prose(1, 6), pmid=99000002) + ris(TITLE, ABSTRACT, pmid=99000001)
    write(tmp_path, "in/export.ris", both)
    write(tmp_path, "in/smith.md", full_text(TITLE))

    sqlite_kb.ingest(tmp_path / "in")

    sql = "SELECT pmid FROM kb_study s JOIN kb_document d ON d.study_id = s.id WHERE full_text"
    assert query(sqlite_kb, sql) == [("99000001",)]


@pytest.mark.parametrize("order", list(itertools.permutations(range(3))))
def test_a_supplement_is_read_beside_its_paper_not_instead(sqlite_kb, tmp_path, order):
    files = [
        write(tmp_path, "99000001.md", full_text(TITLE)),
        write(tmp_path, "PMID 99000001 extra.md", full_text(TITLE, abstract="", seed="extra")),
        write(tmp_path, "a.xml", jats(TITLE, pmid=99000001, methods=prose("paper", 50))),
    ]
    for index in order:
        sqlite_kb.ingest(files[index])

    assert sqlite_kb.ingest(*files).unchanged == 3
    assert (studies(sqlite_kb), texts_read(sqlite_kb)) == ([("99000001", TITLE)], 2)


def test_an_unlinked_text_stays_apart_when_its_folder_is_read_again(sqlite_kb, tmp_path, caplog):
    write(tmp_path, "in/99000001.md", full_text(TITLE))
    write(tmp_path, "in/other.md", full_text(TITLE, abstract="", seed="other"))
    sqlite_kb.ingest(tmp_path / "in")

    sqlite_kb.unlink_study(caplog.text.partition("study unlink ")[2].strip('"\n'))

    assert sqlite_kb.ingest(tmp_path / "in").unchanged == 2
    assert (len(studies(sqlite_kb)), texts_read(sqlite_kb)) == (2, 1)


def test_a_copy_with_the_whole_title_brings_a_paper_to_its_rows(sqlite_kb, tmp_path):
    paper = {"doi": "10.5555/a", "methods": prose("paper", 50)}
    sqlite_kb.ingest(write(tmp_path, "export.ris", ris(TITLE, pmid=99000001)))
    sqlite_kb.ingest(write(tmp_path, "a.md", full_text(CUT_SHORT)))
    sqlite_kb.set_study("#2", doi=paper["doi"])

    sqlite_kb.ingest(write(tmp_path, "a.xml", jats(TITLE, **paper)))

    assert studies(sqlite_kb) == [("99000001", TITLE)]


def test_an_erratum_does_not_take_the_place_of_its_paper(kb, tmp_path):
    erratum = jats(TITLE, doi="10.5555/e", abstract="Erratum to the paper. Table 2 was wrong.")
    kb.ingest(write(tmp_path, "export.ris", ris(TITLE, pmid=99000001)))
    kb.ingest(write(tmp_path, "erratum.xml", erratum))
    kb.ingest(write(tmp_path, "paper.xml", jats(TITLE, doi="10.5555/p", results=ABSTRACT)))

    identifiers = query(kb, "SELECT pmid, doi FROM kb_study ORDER BY id")
    assert identifiers == [("99000001", "10.5555/p"), (None, "10.5555/e")]


def test_a_citation_corrects_a_title_that_was_misread(sqlite_kb, tmp_path, caplog):
    sqlite_kb.ingest(write(tmp_path, "99000001.md", full_text("Westhaven Journal of Oncology")))
    sqlite_kb.ingest(write(tmp_path, "export.ris", ris(TITLE, ABSTRACT, pmid=99000001)))

    assert (studies(sqlite_kb), caplog.text) == ([("99000001", TITLE)], "")


def test_giving_the_pmid_of_a_stored_file_leaves_no_second_study(kb, tmp_path):
    kb.ingest(write(tmp_path, "export.ris", ris(TITLE, pmid=99000001)))
    paper = write(tmp_path, "scan.md", full_text("Westhaven Journal of Oncology"))

    kb.ingest(paper)
    kb.ingest(paper, pmid=99000001)

    assert (studies(kb), texts_read(kb)) == ([("99000001", TITLE)], 1)


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems refuse such names")
def test_a_file_name_in_an_old_encoding_is_no_obstacle(kb, tmp_path):
    write(tmp_path, os.fsdecode(b"in/M\xfcller.md"), full_text(TITLE))

    assert kb.ingest(tmp_path / "in").full_texts == 1
