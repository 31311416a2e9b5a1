"""What no statement may do to the record. Each refusal must also leave every table as it was."""

from dataclasses import replace

import pytest

from tests.support.signoff import ACCURACY, FIELD, RISK, decision, invented_article, propose

# Entries 1 to 3 are accepted, 4 is rejected after an edit, and 5 to 7 are pending.
ENTRY = "kb_entry (review_id, study_id, report_id, kind, origin, author, fingerprint, {})"
DECISION = "kb_decision (entry_id, verdict, curator, {})"
VALUE_TABLES = ("kb_risk_object", "kb_field_value", "kb_accuracy")
GUARDED = ("kb_entry", *VALUE_TABLES, "kb_evidence", "kb_decision", "kb_edit", "kb_change")
ON_BOTH = [
    *(f"DELETE FROM {table}" for table in GUARDED),
    *(
        f"UPDATE kb_entry SET status = '{status}' WHERE id = 5"
        for status in ("accepted", "rejected", "conflict", "superseded")
    ),
    *(
        f"UPDATE kb_entry SET {change} WHERE id = 1"
        for change in (
            *("status = 'pending'", "revision = 2", "review_id = 1", "id = 99", "score = 1"),
            *("study_id = 2", "study_id = 2, report_id = 2", "origin = 'import'", "author = 'x'"),
            *("kind = 'field'", "fingerprint = 'x'", "created_at = '2001-01-01'"),
        )
    ),
    "UPDATE kb_entry SET revision = 1 WHERE id = 4",
    "UPDATE kb_entry SET origin = 'import' WHERE id = 5",
    f"INSERT INTO {ENTRY.format('status')} VALUES (1, 1, 1, 'risk', 'import', '', '', 'accepted')",
    f"INSERT INTO {ENTRY.format('revision')} VALUES (1, 1, 1, 'risk', 'person', 'x', 'x', 2)",
    "UPDATE kb_risk_object SET estimate = 9 WHERE entry_id = 1",
    "UPDATE kb_risk_object SET estimate = 9 WHERE entry_id = 4",
    "UPDATE kb_risk_object SET estimate = 9",
    "UPDATE kb_field_value SET value = 'x' WHERE entry_id = 2",
    "UPDATE kb_accuracy SET tp = 1 WHERE entry_id = 3",
    "UPDATE kb_risk_object SET entry_id = 2 WHERE entry_id = 5",
    "INSERT INTO kb_risk_object (entry_id, estimate) VALUES (2, 9)",
    "INSERT INTO kb_risk_object (entry_id) VALUES (1) "
    "ON CONFLICT (entry_id) DO UPDATE SET estimate = 9",
    "UPDATE kb_evidence SET text = 'x' WHERE entry_id = 1",
    "INSERT INTO kb_evidence (entry_id, position, text) VALUES (1, 7, 'x')",
    "UPDATE kb_decision SET curator = 'bob'",
    "UPDATE kb_decision SET revision = NULL, curator_key = NULL",
    "UPDATE kb_edit SET editor = 'bob'",
    "UPDATE kb_change SET new_value = 'x'",
    "INSERT INTO kb_edit (entry_id, revision, old_values, new_values) VALUES (5, 2, '{}', '{}')",
    f"INSERT INTO {DECISION.format('id')} VALUES (5, 'accept', 'ann', 1) "
    "ON CONFLICT (id) DO UPDATE SET curator = 'bob'",
    f"INSERT INTO {DECISION.format('id')} VALUES (5, 'accept', 'ann', 999)",
    "UPDATE kb_entry SET superseded_at = CURRENT_TIMESTAMP WHERE id = 5",
    f"INSERT INTO {DECISION.format('curator_key')} VALUES (5, 'accept', 'ann', 'bob')",
    "INSERT INTO kb_decision (entry_id, verdict, curator) VALUES (5, 'accept', NULL)",
    *(decision(5, "accept", name) for name in ("", " \t", "import", " Import")),
    decision(99, "accept", "ann"),
    *(decision(5, verdict, "ann") for verdict in ("approve", "Accept")),
    "UPDATE kb_pending SET status = 'accepted' WHERE id = 5",
]
BY_CONSTRAINTS = [
    *(f"UPDATE kb_risk_object SET {change} WHERE entry_id = 5" for change in (
        "estimate = '2,5'", "ci_lower = 'NaN'", "ci_upper = 'Infinity'", "age = ''",
        "carriers = -1", "carriers = '2.5'", "measure = 'odds'",
    )),
    "UPDATE kb_accuracy SET sensitivity = 850 WHERE entry_id = 7",
    "DELETE FROM kb_study WHERE id = 1",
    "DELETE FROM kb_review",
    "DELETE FROM kb_document",
    "UPDATE kb_study SET id = 99 WHERE id = 1",
    "UPDATE kb_review SET id = 99 WHERE name = 'penetrance'",
]  # fmt: skip
ON_SQLITE = [
    *(f"REPLACE INTO {table} SELECT * FROM {table}" for table in GUARDED),
    f"REPLACE INTO {ENTRY.format('id')} VALUES (1, 1, 1, 'risk', 'person', 'x', 'x', 1)",
    f"REPLACE INTO {ENTRY.format('score')} SELECT review_id, study_id, report_id, kind, origin, "
    "author, fingerprint, 1 FROM kb_entry WHERE id = 1",
    f"REPLACE INTO {DECISION.format('rowid')} VALUES (1, 'reject', 'ann', 1)",
    "REPLACE INTO kb_risk_object (entry_id, estimate) VALUES (5, 9)",
    "REPLACE INTO kb_evidence (entry_id, position, text) VALUES (5, 0, 'x')",
    "UPDATE OR REPLACE kb_risk_object SET entry_id = 1 WHERE entry_id = 5",
    "UPDATE OR IGNORE kb_risk_object SET estimate = 9 WHERE entry_id = 1",
    "UPDATE OR FAIL kb_risk_object SET estimate = 9 WHERE entry_id = 1",
    "UPDATE OR REPLACE kb_entry SET rowid = 1 WHERE id = 5",
    "REPLACE INTO kb_study (pmid) VALUES ('99000001')",
    "REPLACE INTO kb_study (id, pmid) VALUES (1, '99000009')",
    "UPDATE OR REPLACE kb_study SET pmid = '99000001' WHERE id = 2",
    "REPLACE INTO kb_review (name, approvals) VALUES ('penetrance', 1)",
    "UPDATE OR REPLACE kb_review SET name = 'penetrance' WHERE name = 'dta'",
]
ON_POSTGRESQL = [f"TRUNCATE {table} CASCADE" for table in (*GUARDED, "kb_study", "kb_review")]


@pytest.fixture(autouse=True)
def entries(kb, sql):
    for values in (RISK, FIELD, ACCURACY, replace(RISK, age=1), replace(RISK, age=2)):
        propose(kb, values)
    for values in (FIELD, ACCURACY):
        propose(kb, values, article=invented_article("99000002"))
    kb.edit(4, {"age": 3}, by="ann")
    kb.approve([1, 2, 3], by="ann")
    kb.reject([4], by="ann")
    kb.set_study("99000002", title="Another invented title")


def test_the_triggers_refuse_with_a_message(sql):
    for statement in ON_BOTH + (ON_POSTGRESQL if sql.is_postgresql else ON_SQLITE):
        print(statement)
        with sql.refusing("kbcurate: "):
            sql(statement)


def test_what_is_no_number_and_what_would_orphan_an_entry_is_refused(sql):
    for statement in BY_CONSTRAINTS:
        print(statement)
        with sql.refusing():
            sql(statement)


def test_a_decision_cannot_be_backdated_or_pinned_on_another_database_user(sql):
    sql(
        f"INSERT INTO {DECISION.format('decided_at, database_user')} "
        "VALUES (5, 'accept', 'ann', '2001-01-01', 'somebody')"
    )

    ((time, user),) = sql("SELECT decided_at, database_user FROM kb_decision WHERE entry_id = 5")
    assert not str(time).startswith("2001")
    assert user == ("postgres" if sql.is_postgresql else None)


def test_a_reopened_entry_can_be_edited_whatever_the_sessions_settings(sql):
    sql("SET extra_float_digits = -14" if sql.is_postgresql else "PRAGMA recursive_triggers = ON")
    sql.decide(1, "reopen", "bob")

    sql("UPDATE kb_risk_object SET estimate = 2.54, edited_by = 'bob' WHERE entry_id = 1")

    assert sql("SELECT revision, editor FROM kb_edit WHERE entry_id = 1") == [(2, "bob")]
    assert sql.decide(1, "accept", "bob") == "accepted"
