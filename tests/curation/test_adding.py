import json

import pytest

from kbcurate.curation.adding import split_records
from kbcurate.errors import InputError
from kbcurate.findings import Evidence, Risk
from tests.support.signoff import FIELD, RESULT, RISK, invented_article, propose

SUGGESTION = {"pmid": 99000001, "gene": "BRCA2", "cancer": "breast", "measure": "OR"} | {
    "estimate": 2.53,
    "ci_lower": 1.4,
    "ci_upper": 4.6,
    "evidence": [{"text": "more  Breast cancer (OR 2.53, 95% CI 1.4-4.6)"}],
}
IN_TABLE = SUGGESTION | {"gene": "GENE7", "estimate": 7.25, "ci_lower": 7.1, "ci_upper": 7.9}


def test_a_manual_entry_cites_a_figure_and_is_added_once(kb):
    propose(kb, FIELD, review="dta")
    values = {"gene": "BRCA2", "measure": "CR", "estimate": "45%", "age": "70"}

    entry, again = (kb.add("99000001", values, by="ann", evidence="Figure 2") for _ in range(2))

    assert entry == again
    assert entry.values == Risk("BRCA2", measure="CR", estimate=45, age=70)
    assert (entry.status, entry.origin, entry.review) == ("pending", "person", "penetrance")
    assert entry.evidence == (Evidence("Figure 2"),)


def test_the_review_is_not_guessed_among_several(sqlite_kb):
    for review in ("first", "second"):
        propose(sqlite_kb, review=review)

    with pytest.raises(InputError, match="--review: first, second"):
        sqlite_kb.add("99000001", {"gene": "ATM"}, by="ann")
    assert sqlite_kb.add("99000001", {"gene": "ATM"}, by="ann", review="second").review == "second"


def test_a_tools_suggestions_get_the_papers_own_evidence_and_never_come_twice(kb):
    propose(kb, FIELD, review="dta")
    cell = Evidence.of_cell(invented_article(), 0, 7, 1)
    accuracy = {"pmid": "99000001", "sensitivity": 85, "evidence": "Sensitivity was 0.85"}
    records = [SUGGESTION, IN_TABLE | {"evidence": ["GENE7 | 7.25 (7.1-7.9)"]}, accuracy]

    risk, row, result = kb.add_suggestions(records, by="some model").entries

    assert (risk.values, risk.origin, risk.status) == (RISK, "tool", "pending")
    assert (risk.evidence, row.evidence) == ((Evidence(RESULT, 2),), (cell,))
    assert result.review == "dta"
    kb.reject([risk.id], by="ann")
    kb.edit(row.id, {"gene": "ATM"}, by="ann")
    again = kb.add_suggestions([*records, json.dumps(row.as_json())], by="some model")
    assert (again.entries, again.repeats, again.refusals) == ([], 4, [])


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        (SUGGESTION | {"evidence": "BRCA2 tripled the risk (OR 2.53)"}, "not in the stored paper"),
        (SUGGESTION | {"estimate": 2.5, "evidence": "(OR 2.5"}, "2.5 is not in the sentence"),
        (SUGGESTION | {"estimate": 253}, "253 is not in the sentence"),
        (SUGGESTION | {"carriers": 999}, "999 (carriers) is not in the stored paper"),
        (IN_TABLE, "7.25 is not in the sentence or row"),
        (IN_TABLE | {"evidence": "GENE8"}, "7.25 is not in the sentence or row"),
        (SUGGESTION | {"evidence": "..."}, "not in the stored paper"),
        (SUGGESTION | {"evidence": []}, "quotations"),
        (SUGGESTION | {"pmid": "99000009"}, "No study is known"),
        (SUGGESTION | {"pmid": None}, "No study is named"),
        (SUGGESTION | {"score": 80}, "from 0 to 1"),
        (SUGGESTION | {"gene": ["BRCA2"]}, "text or a number"),
        ("[" * 5000, "not JSON"),
        ("[1]", "not a JSON object"),
    ],
    ids=range(14),
)
def test_a_bad_suggestion_is_refused_and_the_rest_go_in(sqlite_kb, record, cause):
    propose(sqlite_kb, FIELD, review="dta")

    added = sqlite_kb.add_suggestions(["", record, SUGGESTION], by="some model")

    (refusal,) = added.refusals
    assert refusal.startswith("Line 2: ")
    assert cause in refusal
    assert [entry.values for entry in added.entries] == [RISK]


def test_records_may_come_as_lines_or_as_one_document():
    assert split_records(json.dumps([SUGGESTION], indent=2)) == [SUGGESTION]
    assert split_records(f"```json\n{json.dumps(SUGGESTION, indent=2)}\n```") == [SUGGESTION]
    assert split_records('{"a": 1}\n{"a": 2}') == ['{"a": 1}', '{"a": 2}']
