import json
from io import BytesIO

import pytest

from kbcurate.curation.outside import read_records
from kbcurate.findings import Evidence
from tests.support.signoff import FIELD, RESULT, RISK, invented_article, propose

SUGGESTION = {"pmid": 99000001, "gene": "BRCA2", "cancer": "breast", "measure": "OR"} | {
    "estimate": 2.53,
    "ci_lower": 1.4,
    "ci_upper": 4.6,
    "evidence": [{"text": "more  Breast cancer (OR 2.53, 95% CI 1.4-4.6)"}],
}
IN_TABLE = SUGGESTION | {"gene": "GENE7", "estimate": 7.25, "ci_lower": 7.1, "ci_upper": 7.9}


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
        ({"pmid": 99000001, "sensitivity": 0.85, "evidence": "was 0.85"}, "reads as a proportion"),
        ({"pmid": 99000001, "sensitivity": 95, "evidence": RESULT}, "95 is not in the sentence"),
        (SUGGESTION | {"estimate": 4.6, "ci_upper": 2.53}, "leaves out its estimate"),
        ("[" * 5000, "not JSON"),
        ("[1]", "not a JSON object"),
    ],
    ids=range(17),
)
def test_a_bad_suggestion_is_refused_and_the_rest_go_in(sqlite_kb, record, cause):
    propose(sqlite_kb, FIELD, review="dta")

    added = sqlite_kb.add_suggestions(["", record, SUGGESTION], by="some model")

    (refusal,) = added.refusals
    assert refusal.startswith("Line 2: ")
    assert cause in refusal
    assert [entry.values for entry in added.entries] == [RISK]


def test_records_may_come_as_lines_or_as_one_document():
    def records(text):
        return read_records(BytesIO(text.encode()))

    assert records(json.dumps([SUGGESTION], indent=2)) == [SUGGESTION]
    assert records(f"```json\n{json.dumps(SUGGESTION, indent=2)}\n```") == [SUGGESTION]
    assert records('{"a": 1}\n{"a": 2}') == ['{"a": 1}', '{"a": 2}']
