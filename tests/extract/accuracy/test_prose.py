import pytest
from hypothesis import given
from hypothesis import strategies as st

from kbcurate.article import Part
from kbcurate.extract.extractor import Hints
from kbcurate.findings import Accuracy
from tests.support.accuracy import paper, sentences

ONE, TWO = [(91, 72)], [(91, 72), (83, 64)]


@pytest.fixture
def read(results):
    return lambda text: results(paper(*sentences(*text.split(" // "))))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Sensitivity was 91% and specificity 72%.", ONE),
        ("It had 72% specificity, 91% sensitivity and a PPV of 50%.", ONE),
        ("It was 91 per cent sensitive and 72% specific.", ONE),
        ("Specificity and sensitivity were 0.72 and 0·91, respectively.", ONE),
        ("Se was 91,5% and Sp 72,25%.", [(91.5, 72.25)]),
        ("Accuracy, sensitivity, and specificity were 80, 91 and 72%.", ONE),
        (
            "Positive and negative predictive values, Se and Sp were 5%, 6%, 91%, 72%.",
            ONE,
        ),
        ("Sensitivity was 91% (95% CI, 85% to 96%) and specificity was 72% [60-81].", ONE),
        ("Sensitivity was 0.91 (0.85; 0.96) and specificity 0.72 (0.60, 0.81; P < 0.01).", ONE),
        ("Sensitivity was 91% (88% in men, 94% in women) and specificity 72%.", ONE),
        ("Sensitivity for stenosis of 50% or more was 91%, and specificity was 72%.", ONE),
        ("Sensitivity was 91%. // Specificity was 72%.", ONE),
        ("Sensitivities were 91% and 83%, and specificities 72% and 64%, respectively.", TWO),
        ("Sensitivity and specificity were 91% and 72% for CT and 83% and 64% for MRI.", TWO),
        ("Sensitivity and specificity were 91% vs. 83% and 72% vs. 64%.", TWO),
        ("Sensitivity and specificity were 91% and 72% vs. 83% and 64%.", TWO),
        ("Sensitivity, specificity and PPV were 91% and 83%, 72% and 64%, and 5% and 6%.", TWO),
        ("Sensitivity was 91% and specificity 72%. // The values for MRI were 83% and 64%.", TWO),
        ("Sensitivity was 91% and specificity 72%. // Fever was seen in 83% and 64%.", ONE),
        ("Sensitivities were 91% and 83%, and specificity was 72% for both.", [(91, 72), (83, 72)]),
        ("Sensitivity and specificity were both 100%.", [(100, 100)]),
        ("Sensitivities were >95% and 83%, and specificities 72% and 64%.", [(83, 64)]),
        ("Sensitivity ranged from 83% to 91% and specificity from 64% to 72%.", []),
        ("Sensitivity was 83–91% and specificity above 72%.", []),
        ("It had high sensitivity and low specificity (72%).", []),
        ("Relative sensitivity was 0.91 and relative specificity 0.72.", []),
        ("Sensitivity and specificity rose beyond 91% and 72%.", []),
        ("It was sensitive (0.91) and specific (0.72).", ONE),
        ("Se and Sp were 91/100 (91.0, 85.1–96.2) and 36/50 (72.0, 60.3–81.4).", ONE),
        ("Se, Sp and gain were 91%, 72% and 5% for CT; for MRI they were 83%, 64% and 4%.", TWO),
        ("Sensitivity was 191% and specificity 72%.", []),
    ],
)
def test_each_rate_is_paired_with_its_own_partner(read, text, expected):
    assert [(found.sensitivity, found.specificity) for found in read(text)] == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Compared with culture, the Zorb assay had 91% sensitivity and 72% specificity.",
            [("Zorb assay", None)],
        ),
        (
            "At a cut-off of 7.5 kPa, the sensitivity of ZQT was 91% and specificity 72%.",
            [("ZQT", "7.5 kPa")],
        ),
        ("ZQT > 2.5 mg/L gave 91% sensitivity and 72% specificity.", [("ZQT", "> 2.5 mg/L")]),
        (
            "CT had Se 91% and Sp 72% compared to 83% and 64% for MRI.",
            [("CT", None), ("MRI", None)],
        ),
        ("CT had higher Se (91% vs. 83%) and Sp (72% vs. 64%).", [("CT", None), (None, None)]),
        ("Dry skin had 91% sensitivity and 72% specificity.", [("Dry skin", None)]),
        ("At this cut-off was 91% sensitivity and 72% specificity.", [(None, None)]),
        (
            "The sensitivities of CT and MRI were 91% and 83%, and specificities 72% and 64%.",
            [("CT", None), ("MRI", None)],
        ),
        (
            "Sensitivity and specificity of CT were 91% and 72%, compared with 83% and 64% on MRI.",
            [("CT", None), ("MRI", None)],
        ),
        (
            "CT had Se and Sp of 91% and 72% in adults and 83% and 64% in infants.",
            [("CT, in adults", None), ("CT, in infants", None)],
        ),
        (
            "Sensitivities of CT, PET and MRI were 91% and 83%, and specificities 72% and 64%.",
            [(None, None), (None, None)],
        ),
        ("Se and Sp were 91% and 72% (CT) and 83% and 64% (MRI).", [("CT", None), ("MRI", None)]),
        (
            "Se and Sp were 91% and 72% for palpation, and 83% and 64% for MRI.",
            [("palpation", None), ("MRI", None)],
        ),
        (
            "Sensitivities were 91% and 83% for CT and MRI. // Specificities were 72% and 64%.",
            [("CT", None), ("MRI", None)],
        ),
        ("CT combined with MRI had Se 91% and Sp 72%.", [("CT combined with MRI", None)]),
        ("When combined with MRI, sensitivity was 91% and specificity 72%.", [(None, None)]),
        ("Se and Sp of the CT scan for stones on ERCP were 91% and 72%.", [("CT scan", None)]),
        ("Se and Sp of nodal staging were 91% and 72% with PET.", [("PET", None)]),
        ("At 40 spots per million PBMCs sensitivity was 91% and specificity 72%.", [(None, None)]),
    ],
)
def test_the_test_and_threshold_are_named_only_where_the_sentence_settles_them(
    read, text, expected
):
    assert [(found.test, found.threshold) for found in read(text)] == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("CT had a specificity of 64%, whereas MRI had 91% sensitivity and 72% specificity.", ONE),
        (
            "The sensitivities of CT and MRI were 91% and 83%. // "
            "The specificities of MRI and CT were 64% and 72%.",
            [],
        ),
        ("A second swab raised sensitivity an additional 16%. // Specificity was 72%.", []),
    ],
)
def test_rates_of_different_tests_are_never_paired(read, text, expected):
    assert [(found.sensitivity, found.specificity) for found in read(text)] == expected


def test_a_pairing_that_only_order_supports_is_not_sure(extractor):
    article = paper(
        *sentences(
            "Sensitivity was 91% in adults, and it was 83% in infants.",
            "Specificity was 72% in summer, and it was 64% in winter.",
        )
    )
    scores = [finding.score for finding in extractor.extract(article, Hints())]
    assert 0 < max(scores) < 0.8


def test_a_fraction_gives_a_count_only_if_it_gives_the_rate(read):
    text = "The sensitivity of CT was 90% (45/50; 95% CI 78-97%) and specificity 72% (3 of 50)."

    assert read(text) == [Accuracy("CT", None, 90, 72, tp=45)]


@pytest.mark.parametrize(
    ("part", "text"),
    [
        (
            Part.INTRODUCTION,
            "Zorb et al. reported a sensitivity of 91% and specificity of 72% [4].",
        ),
        (Part.DISCUSSION, "An earlier study found 91% sensitivity and 72% specificity [4,5]."),
        (Part.ABSTRACT, "Previous studies reported 91% sensitivity and 72% specificity."),
        (Part.RESULTS, "The manufacturer claims 91% sensitivity and 72% specificity."),
        (Part.METHODS, "The sample size assumed a sensitivity of 91% and a specificity of 72%."),
    ],
)
def test_quoted_and_planned_figures_are_not_results(results, part, text):
    assert results(paper(*sentences(text, part=part))) == []


@pytest.mark.parametrize(
    ("text", "tests"),
    [
        ("CT (Se 91%, Sp 72%) outperformed MRI (AUC 0.7; Se 83%, Sp 64%).", ["CT", "MRI"]),
        ("Se and Sp were 91% and 72% CT; 83% and 64% for MRI.", [None, "MRI"]),
        ("Angiography confirmed 60 cases, and Se and Sp were 91% and 72%.", [None]),
        (
            "CT was more sensitive than MRI (91% vs 83%) and more specific (72% vs 64%).",
            ["CT", "MRI"],
        ),
    ],
)
def test_a_result_is_not_given_to_another_test(read, text, tests):
    assert [found.test for found in read(text)] == tests


@given(
    rates=st.lists(st.integers(510, 999), min_size=2, max_size=2),
    order=st.permutations(["sensitivity", "specificity", "PPV", "negative predictive value"]),
    form=st.sampled_from(
        ["{:.1f}%", "{:.1f} %", "{:.1f}% (95% CI 50.1-99.9)", "{:.1f}% [50, 100]"]
    ),
    style=st.sampled_from(["listed", "after", "before"]),
)
def test_rates_survive_any_order_and_notation(extractor, rates, order, form, style):
    values = {"sensitivity": rates[0] / 10, "specificity": rates[1] / 10}
    figures = [form.format(values.get(name, 55.5)) for name in order]
    text = {
        "listed": f"The {', '.join(order)} were {', '.join(figures)}, respectively.",
        "after": f"It had {', '.join(map('{} of {}'.format, order, figures, strict=True))}.",
        "before": f"It had {', '.join(map('{} {}'.format, figures, order, strict=True))}.",
    }[style]

    (finding,) = extractor.extract(paper(*sentences(text)), Hints())

    assert finding.values == Accuracy(**values)
