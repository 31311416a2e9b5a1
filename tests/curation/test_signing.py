from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from kbcurate.db.entries import as_dict
from kbcurate.errors import InputError, NotFoundError, RuleError
from tests.support.signoff import ACCURACY, FIELD, RISK, propose


def test_nothing_is_recorded_if_one_entry_changed_or_is_missing(kb):
    first, second = propose(kb), propose(kb, FIELD)
    kb.edit(second, {"value": "MRI"}, by="bob")

    with pytest.raises(RuleError, match=f"Entry {second} was edited after it was shown"):
        kb.approve({first: 1, second: 1}, by="ann")
    with pytest.raises(RuleError, match="edited after it was shown"):
        kb.edit(second, {"value": "CT"}, by="ann", revision=1)
    with pytest.raises(NotFoundError):
        kb.approve([first, 10**20], by="ann")
    for name in ("", " . ", "Import", "a\x00b"):
        with pytest.raises(InputError, match="--by"):
            kb.approve([first], by=name)

    assert len(list(kb.pending())) == 2


def test_the_history_of_a_change_of_mind(kb):
    entry = propose(kb)
    kb.approve([entry], by="ann")
    kb.approve([entry], by="Ann")  # A repeat, which changes nothing.
    with pytest.raises(RuleError, match=f"kbcurate reopen {entry}"):
        kb.edit(entry, {"estimate": "2,35"}, by="ann")
    with pytest.raises(RuleError, match="no verdict of yours"):
        kb.undo([entry], by="bob")
    kb.undo([entry], by="ann")
    kb.edit(entry, {"estimate": "2,35"}, by="ann")
    kb.reject([entry], by="bob", note="Cited")

    assert [(e.action, e.who, e.revision, e.note, e.changes) for e in kb.history(entry)] == [
        ("suggested", "starter", 1, None, None),
        ("accept", "ann", 1, None, None),
        ("withdraw", "ann", 1, None, None),
        ("edit", "ann", 2, None, {"estimate": (2.53, 2.35)}),
        ("reject", "bob", 2, "Cited", None),
    ]


def test_values_are_read_as_people_type_them(sqlite_kb):
    typed = {
        "Gene": "brca1, atm",
        "measure": "cr",
        "estimate": " 45 %",
        "CI-Lower": "",
        "sex": "Male",
    }

    entry = sqlite_kb.edit(propose(sqlite_kb), typed | {"ci_upper": "50·5"}, by="ann")

    assert entry.values == replace(
        RISK, gene="BRCA1,ATM", measure="CR", estimate=45, ci_lower=None, ci_upper=50.5, sex="male"
    )
    unanswered = sqlite_kb.edit(propose(sqlite_kb, FIELD), {"value": "Not Reported."}, by="ann")
    assert unanswered.values.value == "not reported"


@pytest.mark.parametrize(
    ("values", "changes", "cause"),
    [
        (RISK, {"estimate": "2,056"}, "thousands or decimals"),
        (RISK, {"estimate": ">9"}, "not one exact number"),
        (RISK, {"Estimate": "47%"}, "Only a cumulative risk"),
        (RISK, {"estimate": -1}, "negative"),
        (RISK, {"estimate": float("inf")}, "not one exact number"),
        (RISK, {"carriers": "2.5"}, "not a count"),
        (RISK, {"measure": "odds"}, "OR, HR"),
        (RISK, {"status": "accepted"}, "has no 'status'"),
        (FIELD, {"value": " "}, "reject it"),
        (FIELD, {"field": "colour"}, "index_test"),
        (ACCURACY, {"sensitivity": 850}, "above 100"),
    ],
)
def test_a_doubtful_value_is_refused_with_its_cause(sqlite_kb, values, changes, cause):
    with pytest.raises(InputError, match=cause):
        sqlite_kb.edit(propose(sqlite_kb, values), changes, by="ann")


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sampled_from(list(as_dict(RISK))), st.text() | st.floats() | st.integers())
def test_any_value_is_stored_or_refused_and_sending_it_back_changes_nothing(sqlite_kb, name, value):
    entry_id = propose(sqlite_kb, origin="person")
    try:
        entry = sqlite_kb.edit(entry_id, {name: value}, by="ann")
    except InputError:
        assert sqlite_kb.entries([entry_id])[0].values == RISK
    else:
        form = {name: "" if v is None else str(v) for name, v in as_dict(entry.values).items()}
        assert sqlite_kb.edit(entry_id, form, by="ann") == entry
