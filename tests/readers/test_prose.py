"""Sentences, superscripts and sections."""

import random

import pytest

from kbcurate.article import Part
from kbcurate.readers.builder import ArticleBuilder
from kbcurate.readers.sentences import split_sentences
from tests.support.reading import jats, read, texts


@pytest.mark.parametrize(
    "marked",
    [
        "Quill et al. [2004] saw none.|Others did.",
        "Quill et al. (2004) saw none.",
        "It was shown by Quill et al.|The risk rose.",
        "We compared p. Arg72 vs. Pro72 in Fig. 2 and Suppl. Table 1.",
        "It predicted cirrhosis (F = 4) and fibrosis (F ≥ 3) well.",
        "We included: 1) adults; 2) children.",
        "The risk rose. [12]|It then fell.",
        "It was tested in 38 patients.21,22|Two nurses rated them.",
        "All had hepatitis C.|Biopsy was done.",
        "Nine were found by OCT.|Agreement was fair.",
        "The level was 3.|p53 was absent.",
        "We grew E. coli and Aspergillus sp. DNA was kept (see above. It was frozen).",
    ],
)
def test_sentence_cuts(marked):
    assert split_sentences(marked.replace("|", " ")) == marked.split("|")


def test_splitting_loses_no_text():
    rng = random.Random(2)
    words = ["et al.", "The", "vs.", "(", ")", "[3]", "1.", "É.", "risk.", '"', "4)", "≥", "A."]
    for length in [*range(200), 20_000]:
        text = " ".join(rng.choices(words, k=length))
        assert "".join(split_sentences(text)).replace(" ", "") == text.replace(" ", "")


def cite(text):
    return f'<xref ref-type="bibr">{text}</xref>'


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        (f"Was 1.5<sup>{cite(2)},{cite(3)}</sup> here", "Was 1.5 [2,3] here"),
        (f"Was 1.5{cite('<sup>2</sup>')}<sup>–</sup>{cite('<sup>4</sup>')}", "Was 1.5 [2–4]"),
        (f"In BRCA1{cite(2)}{cite(3)} only", "In BRCA1 [2,3] only"),
        (f"As before [{cite(2)}, {cite(3)}]", "As before [2, 3]"),
        (f"As before [<sup>{cite(2)}</sup>{cite(3)}]", "As before [2,3]"),
        (f"As before (Quill, {cite(2004)})", "As before (Quill, 2004)"),
        ("As before,<sup>2</sup> in kg/m<sup>2</sup>", "As before, [2] in kg/m^2"),
        ("The 5<sup>th</sup> scan used <sup>18</sup>F", "The 5th scan used ^18F"),
        ("Note <sup>a</sup>Adjusted", "Note ^a Adjusted"),
        ("Was log<sub>10</sub>5 in F1<sub>2</sub>", "Was log10 5 in F1_2"),
        ("P = <math><msup><mn>10</mn><mn>8</mn></msup></math>", "P = 10^8"),
        ("P = <math><mfrac><mn>1</mn><mn>8</mn></mfrac></math>", "P = 1/8"),
        (r"P = <tex-math>\usepackage{x}\begin{document}$0.1$\end{document}</tex-math>", "P = 0.1"),
    ],
)
def test_raised_text_never_fuses_with_a_number(markup, text):
    assert texts(read(jats(f"<p>{markup}</p>"))) == [text]


def test_no_paragraph_goes_missing_whatever_holds_it():
    body = (
        "<p>One.<list><list-item><p>Two.</p></list-item></list>Three.</p>"
        "<boxed-text><sec><p>Four.</p></sec></boxed-text>"
        "<disp-quote><p>Five.</p></disp-quote><statement><p>Six.</p></statement>"
        "<sec><sec><sec><p><italic>Seven.</italic></p></sec></sec></sec>"
    )
    assert " ".join(texts(read(jats(body)))) == "One. Two. Three. Four. Five. Six. Seven."


def parts_under(*headings):
    builder = ArticleBuilder()
    for heading in headings:
        builder.heading(heading.lstrip(), 1 + heading.startswith(" "))
        builder.paragraph("Some text.")
    return " ".join(sentence.part for sentence in builder.build().sentences)


@pytest.mark.parametrize(
    ("headings", "parts"),
    [
        (["2. MATERIALS & METHODS", " Background risk", "Genotyping"], "methods methods methods"),
        (["Summary", " Results", "Results", "Summary"], "abstract abstract results discussion"),
        (["Introduction", "The gene", "Study population"], "introduction other methods"),
        (["References", " Books", "Figure legends", "Funding"], "caption back"),
        (["", "Results"], "introduction results"),
        (["", "Online Methods"], "other methods"),
    ],
)
def test_parts(headings, parts):
    assert parts_under(*headings) == parts


def test_what_postgresql_cannot_store_is_removed():
    builder = ArticleBuilder("A\0 ti\ud800tle\x1b")
    builder.paragraph("Hy\xadphen\u2009here.", page=2)
    assert [(s.text, s.part, s.page) for s in builder.build().sentences] == [
        ("A title", Part.TITLE, None),
        ("Hyphen here.", Part.OTHER, 2),
    ]
