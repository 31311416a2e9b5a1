"""Random sequences of decisions and edits, against the rules written out plainly in Python."""

from dataclasses import dataclass, field

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.support.signoff import SQL_ERRORS, propose

CURATORS = st.sampled_from(["ann", "Ann ", "bob", "cy", "dee"])
ACTIONS = st.sampled_from([*["accept"] * 4, *["reject"] * 2, "edit", "reopen", "withdraw"])


@dataclass
class Rules:
    needed: int
    writer: str | None
    revision: int = 1
    verdicts: dict = field(default_factory=dict)  # By curator, in the order they were given.
    needs_a_second: str | None = None

    @property
    def status(self):
        accepts = [name for name, verdict in self.verdicts.items() if verdict == "accept"]
        rejections = len(self.verdicts) - len(accepts)
        approvals = len(accepts) - (self.needed == 2 and accepts[-1:] == [self.needs_a_second])
        if approvals >= self.needed and approvals > rejections:
            return "accepted"
        if rejections >= self.needed and rejections > len(accepts):
            return "rejected"
        return "conflict" if accepts and rejections else "pending"

    def apply(self, action, name):
        if name == self.writer:
            self.needs_a_second = None if self.status == "accepted" else name
        self.verdicts.pop(name, None)
        if action in ("accept", "reject"):
            self.verdicts[name] = action
        elif action != "withdraw":
            self.verdicts.clear()
        if action == "edit":
            self.writer, self.needs_a_second = name, None
            self.revision += 1


@settings(max_examples=50, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(needed=st.sampled_from([1, 2, 2]), steps=st.lists(st.tuples(ACTIONS, CURATORS), min_size=8))
def test_the_database_follows_the_rules(kb, sql, needed, steps):
    entry = propose(kb, origin="person", author="ann", review=f"needs {needed}")
    sql(f"UPDATE kb_review SET approvals = {needed} WHERE name = 'needs {needed}'")
    rules, decisions = Rules(needed, "ann"), 0

    for action, curator in steps:
        edit = (
            f"UPDATE kb_risk_object SET estimate = estimate + 1, edited_by = '{curator}' "
            f"WHERE entry_id = {entry}"
        )
        if action == "edit" and rules.status in ("accepted", "rejected"):
            with pytest.raises(SQL_ERRORS, match="Reopen it first"):
                sql(edit)
            continue
        if action == "edit":
            sql(edit)
        else:
            sql.decide(entry, action, curator)
            decisions += 1
        rules.apply(action, curator.strip().lower())

        assert sql.status(entry) == rules.status
        if rules.status == "accepted":
            approvers = sql(
                f"SELECT DISTINCT lower(trim(curator)) FROM kb_decision WHERE entry_id = {entry} "
                f"AND verdict = 'accept' AND revision = {rules.revision}"
            )
            assert len(approvers) >= needed

    assert len(sql(f"SELECT 1 FROM kb_decision WHERE entry_id = {entry}")) == decisions
    assert len(sql(f"SELECT 1 FROM kb_edit WHERE entry_id = {entry}")) == rules.revision - 1
