from kbcurate.extract.extractor import RISK, Task
from kbcurate.learning.lessons import load_lessons
from tests.support.papers import risk_paper, write


def lessons_for(kb, task):
    kb.label()
    with kb.database.read() as transaction:
        return load_lessons(transaction, task)


def test_decisions_and_edits_become_direct_labels(kb, tmp_path):
    kb.ingest(write(tmp_path, "paper.xml", risk_paper(1)))
    edited, rejected, *_untouched = (e for e in kb.suggest(pmid=99100001) if e.kind == "risk")
    kb.edit(edited.id, {"cancer": "ovarian"}, by="ann")
    kb.approve([edited.id], by="ann")
    kb.reject([rejected.id], by="ann")

    (lesson,) = lessons_for(kb, RISK)

    assert {(x.values.gene, x.values.cancer, x.right, x.direct) for x in lesson.labels} == {
        (edited.values.gene, "ovarian", True, True),
        (edited.values.gene, "breast", False, True),
        (rejected.values.gene, "breast", False, True),
    }


def test_only_studies_with_a_value_teach_and_their_own_is_no_hint(kb, fixtures):
    kb.ingest(fixtures / "demo")

    lessons = lessons_for(kb, Task("field", "target_condition"))

    assert {
        (x.labels[0].values.value, *x.hints.review_values["target_condition"]) for x in lessons
    } == {
        ("dengue", "typhoid fever"),
        ("typhoid fever", "dengue"),
    }
