"""Invented papers, built in memory."""

import pytest

from kbcurate.article import Article, Part, Sentence

FILLER = {
    Part.INTRODUCTION: [
        "Earlier reports disagree about how common it is in this region [1, 2].",
        "Health budgets have fallen in recent years [3].",
    ],
    Part.METHODS: [
        "The ethics committee approved the protocol.",
        "Data were analysed with SPSS, and P below 0.05 was considered significant.",
    ],
    Part.RESULTS: ["The median age was 41 years.", "Table 1 shows the other characteristics."],
    Part.DISCUSSION: ["Further work may be needed.", "Costs could fall in the future."],
}


@pytest.fixture
def paper():
    """Makes a full text from a title and the sentences that matter, by part."""

    def make(title="An invented study", **parts):
        sentences = [Sentence(title, part=Part.TITLE)]
        for paragraph, part in enumerate((Part.ABSTRACT, *FILLER), 1):
            own = [(text, 2 * paragraph) for text in parts.get(part.value, ())]
            own += [(text, 2 * paragraph + 1) for text in FILLER.get(part, ())]
            sentences += (Sentence(text, part.title(), part, number) for text, number in own)
        return Article(title, tuple(sentences), full_text=True)

    return make


@pytest.fixture
def accuracy_study(paper):
    return paper(
        "Accuracy of the Quickfen Antigen Assay for Diagnosing Marsh Fever",
        abstract=[
            "We evaluated the accuracy of the Quickfen antigen assay (QAA) for the diagnosis of "
            "marsh fever.",
            "Blood culture was used as the reference standard.",
            "The QAA had a sensitivity of 91% and a specificity of 97% for marsh fever.",
        ],
        methods=[
            "Adults with suspected marsh fever were enrolled consecutively.",
            "Marsh fever was confirmed by blood culture.",
            "The QAA was performed according to the manufacturer's instructions.",
        ],
        results=["Compared with blood culture, the sensitivity of the QAA was 91%."],
    )


@pytest.fixture
def penetrance_study(paper):
    return paper(
        "Breast cancer risk in carriers of an invented PALB2 variant",
        methods=[
            "We recruited 412 women with breast cancer from the Northvale Cancer Registry.",
            "Patients were unselected for family history, and controls were drawn at random from "
            "the same population.",
            "DNA was extracted from blood and all exons were amplified by PCR.",
        ],
    )
