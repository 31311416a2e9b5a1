import random
import re

import pytest

from kbcurate.article import Part
from kbcurate.errors import InputError
from kbcurate.extract.accuracy import AccuracyExtractor
from kbcurate.extract.extractor import ACCURACY, Hints, Label, Lesson
from kbcurate.findings import Accuracy
from tests.support.accuracy import paper, sentences, table

PAPER = paper(
    *sentences("CT had 90% sensitivity and 72% specificity.", part=Part.ABSTRACT),
    *sentences("The sensitivity of CT was 90.2% and its specificity 71.6%.", paragraph=2),
    tables=[table("Test | Sensitivity | Specificity\nCT | 0.902 | 0.716\nMRI | 0.84 | 0.64")],
)
WORDS = """
    sensitivity specificity sensitivity specificity PPV accuracy Se Sp and and were was of for with
    respectively vs. , , , ; : ( ) [ ] / - % CT MRI cut-off 95%_CI to from both > 91% 72.5% 0.83
    64 100% 45/50 1 0 7,5 1,234 ^a TP FP FN TN Positive Negative n ± .
"""


def test_one_result_stated_in_three_places_is_one_finding(extractor):
    first, second = extractor.extract(PAPER, Hints())

    assert first.values == Accuracy("CT", None, 90.2, 71.6)
    assert [place.text[place.start : place.end] for place in first.evidence] == [
        "0.902",
        "0.716",
        "90% sensitivity and 72%",
        "90.2% and its specificity 71.6%",
    ]
    assert second.values == Accuracy("MRI", None, 84, 64)


def test_equal_rates_of_two_tests_in_one_table_stay_apart(results):
    rows = "Test | Sensitivity | Specificity\nCT | 90.5 | 72\nMRI | 90.5 | 72"

    assert [found.test for found in results(paper(tables=[table(rows)] * 2))] == ["CT", "MRI"]


def test_a_teams_decisions_change_what_is_suggested(extractor):
    own = sentences("CT had 90% sensitivity and 72% specificity.")
    aside = sentences("We saw 84% sensitivity and 64% specificity.", part=Part.DISCUSSION)
    article = paper(*own, *aside)
    labels = (
        Label(Accuracy(tp=45, fn=5, tn=36, fp=14)),
        Label(Accuracy(None, None, 84, 64), right=False, direct=True),
    )

    trained = extractor.fit([Lesson(article, labels, str(number)) for number in range(5)])
    restored = AccuracyExtractor.load(ACCURACY, trained.save())

    assert len(extractor.extract(article, Hints())) == 2
    assert [f.values.sensitivity for f in restored.extract(article, Hints())] == [90]


def test_a_team_that_extracts_one_test_of_many_still_gets_them_all(extractor):
    rows = "\n".join(f"Test {number} | {60 + number} | 70" for number in range(20))
    article = paper(tables=[table(f"Test | Sensitivity | Specificity\n{rows}")])
    lesson = Lesson(article, (Label(Accuracy(None, None, 60, 70)),), "review")

    for papers in (1, 30):
        assert len(extractor.fit([lesson] * papers).extract(article, Hints())) == 20


def test_an_unknown_setting_is_refused():
    assert AccuracyExtractor.start(ACCURACY, starter="no").scorer.coefficients == {}
    with pytest.raises(InputError, match="epochs"):
        AccuracyExtractor.start(ACCURACY, epochs="3")


def test_whatever_the_text_a_value_is_a_percentage_that_its_evidence_prints():
    blank = AccuracyExtractor.start(ACCURACY, starter="no")  # It proposes every candidate.
    chance, words = random.Random(1), [word.replace("_", " ") for word in WORDS.split()]

    def text(most):
        return " ".join(chance.choices(words, k=chance.randint(0, most)))

    found = 0
    for _ in range(600):
        header = "| Sensitivity | Specificity | <"
        rows = [header, *("|".join(text(2) for _ in range(4)) for _ in range(4))]
        chance.shuffle(rows)
        article = paper(*sentences(text(30), text(30)), tables=[table("\n".join(rows))])
        for finding in blank.extract(article, Hints()):
            found += 1
            quoted = " ".join(place.text[place.start : place.end] for place in finding.evidence)
            numbers = [float(n.replace(",", ".")) for n in re.findall(r"\d+(?:[.,]\d+)?", quoted)]
            for rate in (finding.values.sensitivity, finding.values.specificity):
                assert 0 <= rate <= 100
                assert rate in numbers or round(rate / 100, 6) in numbers
    assert found > 50
