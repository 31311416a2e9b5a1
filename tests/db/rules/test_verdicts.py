"""How decisions and edits give a status, through connections that know nothing of kbcurate."""

import json
from dataclasses import replace

from kbcurate.db.decisions import accept_imported, name_key, withdraw_imported
from kbcurate.db.entries import proposed_values, supersede
from tests.support.signoff import ACCURACY, FIELD, RISK, decision, propose, shell


def imported(kb, values=RISK):
    entry = propose(kb, values, origin="import", author="sheet.csv")
    with kb.database.write() as transaction:
        accept_imported(transaction, [entry], "sheet.csv")
    return entry


def test_sign_off_in_the_shell(kb, location):
    entry = propose(kb)

    refused = shell(location, "UPDATE kb_entry SET status = 'accepted';")
    edited = shell(location, "UPDATE kb_risk_object SET estimate = 2.5;")
    accepted = shell(location, decision(entry, "accept", "ann") + "SELECT estimate FROM kb_risks;")

    assert "INSERT INTO kb_decision (entry_id, verdict, curator) VALUES" in refused.stderr
    assert (edited.stderr, accepted.stdout) == ("", "2.5\n")
    for tampering in ("DELETE FROM kb_decision;", "UPDATE kb_risk_object SET estimate = 9;"):
        assert "kbcurate: " in shell(location, tampering).stderr


def test_bulk_sign_off_fills_the_views(kb, sql):
    for values in (RISK, FIELD, ACCURACY):
        propose(kb, values)
    propose(kb, replace(RISK, gene="ATM"), score=0.2)
    assert [row[0] for row in sql("SELECT summary FROM kb_pending ORDER BY id")][:2] == [
        "BRCA2, breast: OR 2.53 (1.4-4.6)",
        "index_test: ultrasound",
    ]
    assert sql("SELECT * FROM kb_risks") == []

    sql(
        "INSERT INTO kb_decision (entry_id, verdict, curator) "
        "SELECT id, 'accept', 'ann' FROM kb_pending WHERE score > 0.5"
    )

    assert sql("SELECT pmid, gene, estimate FROM kb_risks") == [("99000001", "BRCA2", 2.53)]
    assert sql("SELECT field, value FROM kb_forms") == [("index_test", "ultrasound")]
    assert sql("SELECT test, specificity FROM kb_accuracies") == [("ultrasound", 92.5)]
    assert sql("SELECT gene FROM kb_pending") == [("ATM",)]


def test_two_curators_and_their_conflicts(kb, sql):
    sql.require(2)
    stories = [
        "ann accept pending, ann accept pending, bob accept accepted",
        "ann reject pending, bob reject rejected, cy reopen pending, ann accept pending",
        "ann accept pending, bob reject conflict, bob accept accepted",
        "ann accept pending, bob reject conflict, cy reject rejected, dee accept conflict",
        "ann accept pending, bob accept accepted, bob withdraw pending, cy accept accepted",
    ]
    for number, story in enumerate(stories):
        entry = propose(kb, replace(RISK, estimate=number))
        for curator, verdict, status in map(str.split, story.split(", ")):
            assert sql.decide(entry, verdict, curator) == status, story


def test_spellings_of_one_name_are_one_curator(kb, sql):
    sql.require(2)
    entry = propose(kb)
    names = ["Åsa Øst", " ÅSA  ØST\t", "asa.ost", "A\u030asa\u00a0Øst\u200b"]

    assert {sql.decide(entry, "accept", name) for name in names} == {"pending"}
    assert sql.decide(entry, "accept", "Юлия") == "accepted"
    with kb.database.read() as transaction:
        for name, key in sql("SELECT curator, curator_key FROM kb_decision"):
            assert name_key(transaction, name) == key
            assert key in ("asaost", "юлия")


def test_whoever_wrote_the_values_cannot_give_the_second_approval(kb, sql):
    sql.require(2)
    entered, edited = propose(kb, origin="person", author="Ann"), propose(kb)
    sql(f"UPDATE kb_risk_object SET estimate = 3, edited_by = 'ANN' WHERE entry_id = {edited}")

    for entry in (entered, edited):
        statuses = [sql.decide(entry, "accept", name) for name in ("bob", "ann", "bob", "ann")]
        assert statuses == ["pending", "pending", "accepted", "accepted"]


def test_an_edit_is_recorded_and_voids_approvals(kb, sql):
    sql.require(2)
    entry = propose(kb)
    sql.decide(entry, "accept", "ann")

    sql("UPDATE kb_risk_object SET estimate = 3.5, edited_by = 'cy'")
    sql("UPDATE kb_risk_object SET estimate = 3.5, edited_by = 'changes nothing'")
    sql("UPDATE kb_risk_object SET cancer = 'ovarian'")

    edits = sql("SELECT revision, editor, old_values, new_values FROM kb_edit ORDER BY 1")
    assert [edit[:2] for edit in edits] == [(2, "cy"), (3, None)]
    assert [json.loads(values)["estimate"] for values in edits[0][2:]] == [2.53, 3.5]
    with sql.refusing("edited after it was shown"):
        sql(
            "INSERT INTO kb_decision (entry_id, verdict, curator, revision) "
            f"VALUES ({entry}, 'accept', 'bob', 1)"
        )
    assert sql.decide(entry, "accept", "bob") == "pending"
    with kb.database.read() as transaction:
        assert proposed_values(transaction, [entry]) == {entry: RISK}


def test_entries_follow_a_change_of_their_reviews_rule(kb, sql):
    entry, from_sheet = propose(kb), imported(kb)
    sql.decide(entry, "accept", "ann")

    sql.require(2)
    assert (sql.status(entry), sql.status(from_sheet)) == ("pending", "accepted")
    sql.require(1)
    assert sql.status(entry) == "accepted"
    changes = [event.changes for event in kb.history(entry) if event.action == "review"]
    assert changes == [{"approvals": ("1", "2")}, {"approvals": ("2", "1")}]


def test_an_import_stands_until_curators_say_otherwise(kb, sql):
    sql.require(2)
    disputed, reopened, withdrawn = (imported(kb) for _ in range(3))

    assert [sql.decide(disputed, "reject", name) for name in "ab"] == ["conflict", "rejected"]
    assert sql.decide(reopened, "reopen", "ann") == "pending"
    with kb.database.write() as transaction:
        withdraw_imported(transaction, [withdrawn], "sheet.csv")
    assert sql.status(withdrawn) == "superseded"
    for entry in (disputed, reopened, propose(kb)):
        with sql.refusing("an import decides only"):
            sql.decide(entry, "accept", "import")


def test_only_untouched_suggestions_of_a_model_are_superseded(kb, sql):
    sql.require(2)
    untouched, voted, edited = (propose(kb, replace(RISK, estimate=n)) for n in range(3))
    others = [voted, edited, propose(kb, origin="tool"), propose(kb, origin="person")]
    sql.decide(voted, "accept", "ann")
    kb.edit(edited, {"age": 50}, by="ann")

    with kb.database.write() as transaction:
        assert supersede(transaction, [untouched, *others]) == 1

    assert [row[0] for row in sql("SELECT id FROM kb_pending ORDER BY id")] == others
    for entry in others:
        with sql.refusing("follows from decisions"):
            sql(
                "UPDATE kb_entry SET status = 'superseded', superseded_at = CURRENT_TIMESTAMP "
                f"WHERE id = {entry}"
            )
    with sql.refusing("superseded"):
        sql.decide(untouched, "reopen", "ann")
