import logging

import pytest

from kbcurate.errors import InputError, NotFoundError, ServiceError
from tests.support.papers import ris, risk_paper, write
from tests.support.sql import query

PMID = 99100001


@pytest.fixture
def paper(kb, tmp_path):
    kb.ingest(write(tmp_path, "paper.xml", risk_paper(1)))


def risks(run):
    return {entry.values.gene: entry for entry in run if entry.kind == "risk"}


def test_suggestions_are_pending_and_carry_their_evidence(kb, paper, caplog):
    with caplog.at_level(logging.INFO):
        entry = risks(kb.suggest(pmid=PMID))["ATM"]

    assert (entry.status, entry.review) == ("pending", "penetrance")
    assert (entry.values.measure, entry.values.estimate, entry.values.ci_upper) == ("OR", 1.57, 2.2)
    assert "1.57 (1.10-2.20)" in entry.evidence[0].text
    assert "read the full text" in caplog.text


def test_a_rerun_keeps_the_same_entries(kb, paper):
    first = list(kb.suggest(pmid=PMID))

    rerun = kb.suggest(all_studies=True)

    assert (rerun.added, rerun.superseded, list(rerun)) == (0, 0, first)


def test_nothing_rejected_corrected_or_already_held_comes_back(kb, paper, tmp_path):
    first = risks(kb.suggest(pmid=PMID))
    kb.reject([first["ATM"].id], by="ann")
    kb.edit(first["BRCA1"].id, {"estimate": 9.9}, by="ann")
    kb.approve([first["BRCA1"].id], by="ann")
    held = f"pmid,gene,cancer,measure,estimate\n{PMID},BRCA2,Breast Cancer,OR,2.19\n"
    kb.ingest(write(tmp_path, "risks.csv", held))

    rerun = kb.suggest(pmid=PMID)

    assert (rerun.added, list(risks(rerun))) == (0, ["CHEK2"])


def test_a_full_text_replaces_the_abstract_without_disturbing_signed_entries(kb, tmp_path):
    abstract = (
        "Breast cancer was associated with variants in ATM (OR 1.57, 95% CI 1.10-2.20) "
        "and BRCA1 (OR 1.88, 95% CI 1.32-2.63)."
    )
    kb.ingest(write(tmp_path, "a.ris", ris("Germline variants", abstract, pmid=PMID)))
    early = risks(kb.suggest(pmid=PMID))
    (signed,) = kb.approve([early["ATM"].id], by="ann")

    kb.ingest(write(tmp_path, "paper.xml", risk_paper(1)))
    late = risks(kb.suggest(pmid=PMID))

    assert set(late) == {"BRCA1", "BRCA2", "CHEK2"}
    assert late["BRCA1"].evidence[0].table == 0
    assert query(kb, "SELECT id FROM kb_risks") == [(signed.id,)]


def test_a_new_review_takes_the_form_that_its_papers_fit(kb, fixtures):
    kb.ingest(fixtures / "demo/PMID_99000102.md", review="floods")

    entries = list(kb.suggest(review="floods"))

    assert {entry.review for entry in entries} == {"floods"}
    assert "index_test" in {entry.values.field for entry in entries if entry.kind == "field"}
    assert query(kb, "SELECT form FROM kb_review WHERE name = 'floods'") == [("dta",)]


def test_a_pmid_that_cannot_be_fetched_does_not_stop_the_others(kb, paper):
    run = kb.suggest(pmid=[99000009, PMID])

    assert run.added
    assert "kbcurate ingest" in run.failures[0]
    with pytest.raises(ServiceError, match="99000009"):
        kb.suggest(pmid=99000009)


def test_unknown_names_are_refused(sqlite_kb):
    with pytest.raises(InputError, match="--all"):
        sqlite_kb.suggest()
    for wrong in ({"study": "Nobody 1900"}, {"review": "none"}, {"all_studies": True, "form": "x"}):
        with pytest.raises(NotFoundError):
            sqlite_kb.suggest(**wrong)


def test_rank_puts_the_recruitment_sentence_first(kb, paper):
    ranked = list(kb.rank("ascertainment", pmid=PMID))

    assert len(ranked) == 4
    assert (ranked[0].section, ranked[0].text[:12]) == ("Methods", "We recruited")
