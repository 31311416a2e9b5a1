"""PostgreSQL's triggers read a few rows an entry, whatever its statistics say of decisions."""

from dataclasses import replace

import pytest

from kbcurate.db.entries import NewEntry, add_entries
from kbcurate.findings import Finding
from tests.support.signoff import RISK, propose

ENTRIES = 1000
MOST_ROWS_AN_ENTRY = 100
DECIDE_ALL = (
    "INSERT INTO kb_decision (entry_id, verdict, curator) SELECT id, '{}', '{}' FROM kb_entry"
)
STATEMENTS = (
    DECIDE_ALL.format("accept", "ann"),
    "UPDATE kb_review SET approvals = 3 - approvals",
    DECIDE_ALL.format("reopen", "ben"),
    "UPDATE kb_risk_object SET estimate = estimate + 1",
)


def rows_read(sql, statement):
    count = "SELECT sum(seq_tup_read + idx_tup_fetch) FROM pg_stat_xact_user_tables"
    with sql.connection.transaction():
        [(before,)] = sql(count)
        sql(statement)
        return sql(count)[0][0] - before


@pytest.mark.parametrize("new_location", ["postgresql"], indirect=True)
@pytest.mark.parametrize("history", ["none", "used", "analysed", "analysed and used"])
def test_bulk_sign_off_takes_linear_work(kb, sql, history):
    propose(kb)
    for statement in STATEMENTS * 6 * ("used" in history):  # The sixth use keeps its plan.
        sql(statement)
        if "analysed" in history:
            sql("ANALYZE")
    if history == "analysed":
        sql("ANALYZE")
    [(review, study)] = sql("SELECT review_id, study_id FROM kb_entry")
    findings = (Finding(replace(RISK, estimate=number), 0.9, ()) for number in range(ENTRIES))
    with kb.database.write() as transaction:
        entries = [NewEntry(finding, review, study) for finding in findings]
        add_entries(transaction, entries, origin="model", author="starter")
    sql("ANALYZE kb_entry")  # As autovacuum would. It cannot see decisions that are being made.

    work = {statement: rows_read(sql, statement) / ENTRIES for statement in STATEMENTS}

    assert max(work.values()) < MOST_ROWS_AN_ENTRY, work
