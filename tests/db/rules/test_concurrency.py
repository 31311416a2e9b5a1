"""Curators who decide at the same moment."""

import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from tests.support.signoff import RISK, SQL_ERRORS, Bare, decision, propose

ENTRIES = 25
CURATOR = """
import sys
from kbcurate import KnowledgeBase

location, name, verdict, count = sys.argv[1:]
with KnowledgeBase(location) as kb:
    kb.entries([1])
    print(flush=True)
    input()
    for entry in range(1, int(count) + 1):
        getattr(kb, verdict)([entry], by=name)
"""
only_postgresql = pytest.mark.parametrize("new_location", ["postgresql"], indirect=True)


def test_four_processes_leave_a_consistent_log(kb, sql, location):
    sql.require(2)
    for number in range(ENTRIES):
        propose(kb, replace(RISK, estimate=number))
    verdicts = {"ann": "approve", "bob": "approve", "cy": "approve", "dee": "reject"}
    processes = [
        subprocess.Popen(
            [sys.executable, "-c", CURATOR, location, name, verdict, str(ENTRIES)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        for name, verdict in verdicts.items()
    ]
    for process in processes:
        process.stdout.readline()
    for process in processes:
        process.stdin.write(b"\n")
        process.stdin.flush()
    for process in processes:
        process.communicate(timeout=120)

    assert [process.returncode for process in processes] == [0] * 4
    assert sql("SELECT curator, count(*) FROM kb_decision GROUP BY 1 ORDER BY 1") == [
        (name, ENTRIES) for name in verdicts
    ]
    assert sql("SELECT status, count(*) FROM kb_entry GROUP BY 1") == [("accepted", ENTRIES)]


def overlap(sql, location, first, second, isolation="READ COMMITTED"):
    """Start `second` while `first` is uncommitted, and commit that once the second is waiting."""
    with Bare(location) as one, Bare(location) as other, ThreadPoolExecutor() as pool:
        one("BEGIN")
        one(first)
        other(f"SET SESSION CHARACTERISTICS AS TRANSACTION ISOLATION LEVEL {isolation}")
        waiting = pool.submit(other, second)
        while not waiting.done() and not sql("SELECT 1 FROM pg_locks WHERE NOT granted"):
            time.sleep(0.01)
        one("COMMIT")
        waiting.result()


@only_postgresql
def test_simultaneous_approvals_see_each_other(kb, sql, location):
    sql.require(2)
    entry = propose(kb)

    overlap(sql, location, decision(entry, "accept", "ann"), decision(entry, "accept", "bob"))

    assert sql.status(entry) == "accepted"


@only_postgresql
def test_an_older_snapshot_fails_rather_than_miscounts(kb, sql, location):
    sql.require(2)
    entry = propose(kb)
    first, second = (decision(entry, "accept", name) for name in ("ann", "bob"))

    with pytest.raises(SQL_ERRORS, match="could not serialize"):
        overlap(sql, location, first, second, "REPEATABLE READ")


@only_postgresql
def test_an_edit_cannot_slip_in_behind_an_approval(kb, sql, location):
    approval = decision(propose(kb), "accept", "ann")

    with pytest.raises(SQL_ERRORS, match="Reopen it first"):
        overlap(sql, location, approval, "UPDATE kb_risk_object SET estimate = 9")

    assert sql("SELECT estimate FROM kb_risks") == [(2.53,)]


@only_postgresql
def test_an_approval_cannot_slip_in_behind_a_stricter_rule(kb, sql, location):
    entry = propose(kb)

    overlap(sql, location, "UPDATE kb_review SET approvals = 2", decision(entry, "accept", "ann"))

    assert sql.status(entry) == "pending"
