"""The statements and grants of docs/sql.md, run as they are printed."""

import re
from dataclasses import replace
from pathlib import Path

import pytest

from kbcurate import KnowledgeBase
from kbcurate.db.entries import supersede
from kbcurate.errors import DatabaseError
from tests.support.papers import jats, write
from tests.support.signoff import RISK, Bare, decision, invented_article, propose, shell

PAGE = (Path(__file__).parents[3] / "docs" / "sql.md").read_text(encoding="utf-8")
*STATEMENTS, GRANTS = re.findall(r"```sql\n(.*?)```", PAGE, re.DOTALL)
(SUGGESTION,) = re.findall(r"```json\n(.*?)```", PAGE, re.DOTALL)
only_postgresql = pytest.mark.parametrize("new_location", ["postgresql"], indirect=True)


def test_the_statements_run_in_the_shell(kb, location):
    for estimate in (2.53, 3.5, 4.5):
        propose(kb, replace(RISK, estimate=estimate))

    result = shell(location, "".join(STATEMENTS))

    assert result.stderr == ""
    assert result.stdout.splitlines()[-2:] == [
        "99000001|BRCA2|breast|OR|2.35|ann",
        "99000001|BRCA2|breast|OR|4.5|ann",
    ]


@pytest.fixture
def login(sql, location):
    sql(GRANTS)
    sql("CREATE ROLE ann LOGIN IN ROLE kb_curator; CREATE ROLE robot LOGIN IN ROLE kb_suggester")
    yield lambda user: location.replace("//postgres@", f"//{user}@")
    roles = "ann, robot, kb_curator, kb_suggester"
    sql(f"DROP OWNED BY {roles}; DROP ROLE {roles}")


@only_postgresql
def test_a_suggester_can_suggest_but_not_approve(sql, login, tmp_path):
    results = "BRCA2 carriers had more breast cancer (OR 2.53, 95% CI 1.4-4.6)."
    paper = jats("An invented study of BRCA2 and breast cancer", pmid="99000001", results=results)
    with KnowledgeBase(login("robot")) as kb, Bare(login("robot")) as robot:
        assert not kb.ingest(write(tmp_path, "paper.xml", paper)).failures
        (entry,) = kb.add_suggestions([SUGGESTION], by="a tool").entries
        assert not kb.suggest(pmid=["99000001"]).failures
        stale = propose(kb, article=invented_article("99000002"))
        with kb.database.write() as transaction:
            assert supersede(transaction, [stale]) == 1

        with pytest.raises(DatabaseError, match="permission denied"):
            kb.approve([entry.id], by="robot")
        for statement in (
            decision(propose(kb, origin="import"), "accept", "import"),
            "UPDATE kb_entry SET status = 'accepted' WHERE status = 'pending'",
            "UPDATE kb_risk_object SET estimate = 9",
            "UPDATE kb_review SET approvals = 1",
        ):
            with sql.refusing():
                robot(statement)


@only_postgresql
def test_a_curator_is_recorded_and_cannot_dodge_the_second_approval(kb, sql, login):
    sql.require(2)
    entry = propose(kb)
    propose(kb, article=invented_article("99000002"))
    with KnowledgeBase(login("ann")) as as_ann, Bare(login("ann")) as ann:
        # A table of her own must not stand in for the one that the triggers read.
        ann(
            "CREATE TEMPORARY TABLE kb_tally AS SELECT id entry_id, 'accepted' status FROM kb_entry"
        )
        ann(f"UPDATE kb_risk_object SET age = 70 WHERE entry_id = {entry}")
        assert ann.decide(entry, "accept", "Ann Smith") == "pending"
        as_ann.edit(entry, {"age": 60}, by="Ann Smith")
        as_ann.approve([entry], by="Ann Smith")
        as_ann.link_study("99000002", "99000001")
        as_ann.unlink_study("99000002")

        assert {event.database_user for event in as_ann.history(entry)[1:]} == {"ann"}
        forged = propose(as_ann, origin="import")
        with sql.refusing("skips the second approval"):
            ann.decide(forged, "accept", "import")
        for statement in (
            "UPDATE kb_review SET approvals = 1",
            "ALTER TABLE kb_decision DISABLE TRIGGER USER",
            "CREATE TRIGGER own BEFORE UPDATE ON kb_tally "
            "FOR EACH ROW EXECUTE FUNCTION kb_record_edit()",
        ):
            with sql.refusing("permission denied|must be owner"):
                ann(statement)
