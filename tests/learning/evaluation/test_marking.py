from dataclasses import replace
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from kbcurate.article import Article, Cell, Sentence, Table
from kbcurate.extract.extractor import ACCURACY, RISK, Label, Lesson
from kbcurate.findings import Accuracy, Evidence, FieldValue, Finding, Risk
from kbcurate.learning.evaluation.figures import confusion, mean_of, summarise
from kbcurate.learning.evaluation.marking import mark, mark_ranking
from kbcurate.learning.evaluation.perturbations import PERTURBATIONS

TEXT = "ATM had 2.5% (OR, 2.5; 95% CI, 1.25-5.1), and TP53 had 0.4% (OR, 6.7)."
ATM, TP53 = Risk("ATM", None, None, "OR", 2.5, 1.25, 5.1), Risk("TP53", estimate=6.7)
RISKS = Lesson(
    Article(sentences=(Sentence(TEXT), Sentence("Follow-up took 2.5 years."))),
    tuple(Label(risk, (Evidence(TEXT, 0),)) for risk in (ATM, TP53)),
    "",
)


def finds(*values):
    return SimpleNamespace(extract=lambda *_: [Finding(value, 0.9) for value in values])


def test_ties_are_interpolated_as_in_norman_s_baseline():
    label = Label(FieldValue("index_test", ""), (Evidence("", 0), Evidence("", 1)))
    lesson = Lesson(Article(sentences=(Sentence(""),) * 6), (label,), "")
    assert mark_ranking([1, 0, 0, 0, 0, 0], lesson).tally["map", "sum"] == pytest.approx(2 / 3)
    assert mark_ranking([1, 1, 1, 1, 0, 0], lesson).tally["map", "sum"] == pytest.approx(1 / 2)


@pytest.mark.filterwarnings("ignore::UserWarning")
@given(st.lists(st.tuples(st.booleans(), st.booleans()), min_size=1, max_size=30))
def test_figures_agree_with_scikit_learn(outcomes):
    tallies = [("one", confusion("x", true and found, found, true, 1)) for true, found in outcomes]
    figures, sides = summarise(tallies, 0), list(zip(*outcomes, strict=True))
    assert figures["x_f1"].value == pytest.approx(metrics.f1_score(*sides, zero_division=0))
    assert figures["x_mcc"].value == pytest.approx(metrics.matthews_corrcoef(*sides))
    assert figures["x_accuracy"] == (pytest.approx(metrics.accuracy_score(*sides)), None, None)


def test_the_interval_is_near_the_textbook_one():
    figure = summarise([(str(n), mean_of("map", n % 2)) for n in range(100)], 0)["map"]
    assert figure == pytest.approx((0.5, 0.402, 0.598), abs=0.015)


def test_swapped_estimates_are_right_entities_and_wrong_relations():
    tally = mark(RISK, finds(Risk("ATM", estimate=6.7), Risk("TP53", estimate=2.5)), RISKS).tally
    assert [tally["entity", outcome] for outcome in ("tp", "fp", "fn")] == [4, 0, 0]
    assert [tally["relation", outcome] for outcome in ("tp", "fp", "fn")] == [0, 2, 2]


def test_a_repeat_and_an_estimate_without_a_mutation_are_wrong():
    tally = mark(RISK, finds(ATM, ATM, Risk(estimate=6.7)), RISKS).tally
    assert [tally["relation", outcome] for outcome in ("tp", "fp", "fn")] == [1, 2, 1]


def test_a_row_that_the_paper_does_not_print_is_not_missed():
    printed, unprinted = (Accuracy(sensitivity=rate, specificity=80) for rate in (90, 70))
    lesson = Lesson(Article(), (Label(printed, (Evidence("", 0),)), Label(unprinted)), "")
    assert mark(ACCURACY, finds(printed), lesson).tally == confusion("result", 1, 1, 1)


@pytest.mark.parametrize(
    ("test", "printed", "estimates"),
    [
        ("A", "(OR, 2500; 95% CI, 1250-5100), and TP53 had 0.4% (OR, 6700).", [2500, 6700]),
        (
            "B",
            "(OR, 0.0025; 95% CI, 0.00125-0.0051), and TP53 had 0.4% (OR, 0.0067).",
            [0.0025, 0.0067],
        ),
        ("C", "(OR, XYZ; 95% CI, 1.25-5.1), and TP53 had 0.4% (OR, 6.7).", [6.7]),
    ],
)
def test_perturbations_change_the_ratios_and_their_labels_alone(test, printed, estimates):
    lesson = PERTURBATIONS[test](RISKS)
    assert lesson.article.sentences == (
        Sentence(f"ATM had 2.5% {printed}"),
        RISKS.article.sentences[1],
    )
    assert [label.values.estimate for label in lesson.labels] == estimates


def test_perturbations_reach_a_table_s_row():
    table = Table((Cell(1, 0, "2.5"), Cell(1, 1, "1.25-5.1"), Cell(2, 0, "2.5")))
    label = Label(ATM, (Evidence("", None, 0, 1, 0),))
    lesson = PERTURBATIONS["A"](replace(RISKS, article=Article(tables=(table,)), labels=(label,)))
    assert [cell.text for cell in lesson.article.tables[0].cells] == ["2500", "1250-5100", "2.5"]
