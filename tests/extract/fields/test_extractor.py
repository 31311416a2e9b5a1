import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kbcurate.article import Article, Sentence
from kbcurate.errors import InputError
from kbcurate.extract.extractor import Hints, Ranker, Task
from kbcurate.extract.fields import FieldExtractor, has_starter

INDEX_TEST = Task("field", "index_test")
CONDITION = Task("field", "target_condition")
REFERENCE = Task("field", "reference_standard")
ASCERTAINMENT = Task("field", "ascertainment", passage=True)
OWN = Task("field", "sample_size", description="How many people took part")
TASKS = [INDEX_TEST, CONDITION, REFERENCE, ASCERTAINMENT, OWN]


def extract(task, article, **review_values):
    return FieldExtractor.start(task).extract(article, Hints(review_values))


@pytest.mark.parametrize(
    ("task", "value"),
    [
        (INDEX_TEST, "Quickfen antigen assay"),
        (CONDITION, "marsh fever"),
        (REFERENCE, "blood culture"),
    ],
)
def test_the_starter_finds_the_value_with_its_evidence(accuracy_study, task, value):
    [found] = extract(task, accuracy_study)
    assert found.values.value == value
    assert found.score > 0.6
    assert len(found.evidence) == 3
    for item in found.evidence:
        assert item.text == accuracy_study.sentences[item.sentence].text
        assert item.text[item.start : item.end].lower() in (value.lower(), "qaa")


def test_a_paper_that_compares_two_tests_gets_both(paper):
    article = paper(
        "Ultrasonography versus magnetic resonance imaging for detecting tendon tears",
        abstract=[
            "We compared the accuracy of ultrasonography and magnetic resonance imaging (MRI).",
            "The sensitivity of ultrasonography was 80%, and the sensitivity of MRI was 90%.",
        ],
    )
    values = {found.values.value for found in extract(INDEX_TEST, article)}
    assert values == {"ultrasonography", "magnetic resonance imaging"}


def test_a_description_may_list_likely_answers(paper):
    task = Task("field", "sample_type", description="What was tested: urine, serum or dried spots")
    methods = ["Nurses collected dried spots.", "We kept dried spots for a week."]

    [found] = extract(task, paper(methods=methods))

    assert (found.values.value, found.score < 0.5) == ("dried spots", True)


@pytest.mark.parametrize("task", TASKS, ids=lambda task: task.name)
def test_nothing_is_guessed_from_a_paper_that_does_not_say(paper, task):
    assert extract(task, paper("An opinion")) == []
    assert extract(task, Article()) == []


def test_a_value_of_the_review_gains_but_is_never_proposed_unless_printed(accuracy_study):
    [plain] = extract(REFERENCE, accuracy_study)
    [hinted] = extract(REFERENCE, accuracy_study, reference_standard=["Blood cultures", "biopsy"])
    assert hinted.values == plain.values
    assert hinted.score > plain.score


def test_a_passage_is_one_finding_with_an_item_for_each_sentence(penetrance_study):
    [found] = extract(ASCERTAINMENT, penetrance_study)
    assert [item.text.split()[:2] for item in found.evidence] == [
        ["We", "recruited"],
        ["Patients", "were"],
    ]
    assert found.values.value == " ".join(item.text for item in found.evidence)


def test_every_sentence_is_ranked(accuracy_study):
    extractor = FieldExtractor.start(REFERENCE)
    assert isinstance(extractor, Ranker)
    scores = extractor.rank(accuracy_study, Hints())
    ranked = sorted(zip(scores, accuracy_study.sentences, strict=True), reverse=True)
    assert all("culture" in sentence.text for _, sentence in ranked[:3])


def test_values_can_be_proposed_from_another_ranking(accuracy_study):
    scores = [0.9 * ("was confirmed" in sentence.text) for sentence in accuracy_study.sentences]
    found = FieldExtractor.start(REFERENCE).propose(accuracy_study, Hints(), scores)[0]
    assert found.values.value == "blood culture"
    assert found.evidence[0].text == "Marsh fever was confirmed by blood culture."


def test_a_field_with_no_examples_goes_by_its_name_and_is_never_sure(paper):
    [found] = extract(OWN, paper(methods=["The sample size was 212."]))
    assert found.values.value == "212"
    assert found.score < 0.5


@pytest.mark.parametrize("task", TASKS, ids=lambda task: task.name)
def test_saving_and_loading_changes_nothing(task):
    extractor = FieldExtractor.start(task)
    assert FieldExtractor.load(task, extractor.save()) == extractor


def test_only_built_in_fields_have_a_starter():
    assert [has_starter(task) for task in TASKS] == [True, True, True, True, False]
    assert not has_starter(Task("field", "index_test", passage=True))


def test_the_starter_can_be_declined(accuracy_study):
    assert FieldExtractor.start(CONDITION, starter="no").extract(accuracy_study, Hints()) == []
    with pytest.raises(InputError, match="starter=no"):
        FieldExtractor.start(CONDITION, penalty="3")


def test_extracting_imports_no_numerical_library():
    script = (
        "import sys, kbcurate.extract.fields; "
        "sys.exit(bool({'numpy', 'scipy', 'sklearn'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


WORDS = ["biopsy", "CT", "(CT)", "computed tomography", "of", "M.", "7.1", "İ", "_", "'s", ",", "+"]


@given(st.lists(st.lists(st.sampled_from(WORDS) | st.text(max_size=4)).map(" ".join), max_size=5))
def test_any_text_gives_chances_and_values_that_it_prints(texts):
    article = Article(sentences=tuple(map(Sentence, texts)))
    for task in TASKS:
        extractor = FieldExtractor.start(task)
        scores = extractor.rank(article, Hints({task.name: texts}))
        assert len(scores) == len(texts)
        assert all(0 <= score <= 1 for score in scores)
        for found in extractor.extract(article, Hints({task.name: texts})):
            assert task.passage or any(found.values.value in text for text in texts)
