import pytest

from kbcurate.extract.extractor import Hints
from tests.support.accuracy import paper, sentences

CAPTION = "Table 2Findings of two scansTest"


@pytest.mark.parametrize(
    "cells",
    [
        "SensitivitySpecificityPPVCT90%72%50%MRI84%64%40%",
        "Specificity (%)Sensitivity (%)CT72.090.0MRI64.084.0",
        "SensitivitySpecificityPPVCT0.900.720.50MRI0.840.640.40",
        "Sensitivity (CI)Specificity (CI)Scan 190 (80–95)72 (60–81)Scan 284 (70–91)64 (5–75)",
        "Sensitivityn/N (%)Specificityn/N (%)CT45/50 (90.0)36/50 (72.0)MRI42/50 (84.0)32/50 (64.0)",
        "AUCCut-offSensitivitySpecificityCT0.81 (0.7–0.9)1.590%72%MRI0.75 (0.6–0.8)1284%64%",
        "AccuracySensitivitySpecificityCT81%90%72%MRI74%84%64%",
        "SensitivitySpecificityPPVNPVCT90%72%50%95%MRI84%64%40%91%PET70%NA30%80%",
        "CTMRISensitivity90% [80–95]84% [70–91]Specificity72% [60–81]64% [50–75]PPV50%40%",
        "CTMRISensitivity (%)90.084.0Specificity (%)72.064.0",
    ],
)
def test_a_table_that_ran_into_the_text_is_read(results, cells):
    found = results(paper(*sentences(CAPTION + cells)))

    assert [(r.sensitivity, r.specificity) for r in found] == [(90, 72), (84, 64)]


@pytest.mark.parametrize(
    "text",
    [
        CAPTION + "SensitivitySpecificityCT9072MRI8464",
        CAPTION + "Sensitivity95% CISpecificity95% CICT90%80–95%72%60–81%",
        CAPTION + "Cut-offSensitivitySpecificityCT12.590.072.0",
        CAPTION + "SensitivitySpecificityCTMRICTMRIAdults90%84%72%64%",
        CAPTION + "CTMRISensitivity90%84%Specificity64%",
        "Table 5Scans in the literatureAuthorSensitivitySpecificityZorb90%72%",
    ],
)
def test_nothing_is_read_where_cells_are_in_doubt_or_quoted(results, text):
    assert results(paper(*sentences(text))) == []


def test_a_heading_that_ran_into_its_sentence_is_no_table(results):
    (found,) = results(
        paper(*sentences("Results (n = 60)Sensitivity was 90% and Specificity 72%."))
    )

    assert (found.sensitivity, found.specificity) == (90, 72)


def test_a_rate_cut_from_its_neighbour_is_not_sure(extractor):
    text = CAPTION + "Cut-offSensitivitySpecificityCT1290.5%72.5%"

    (found,) = extractor.extract(paper(*sentences(text)), Hints())

    assert found.values.sensitivity == 90.5
    assert found.score < 0.9
