import pytest

from kbcurate.article import Article, Sentence
from kbcurate.extract.fields.paper import Paper


def analysed(*texts):
    return Paper(Article(sentences=tuple(map(Sentence, texts))))


def printed(paper, name):
    phrase = paper.find(name)
    return [paper.printed(mention) for mention in phrase.mentions] if phrase else []


def test_case_number_and_hyphens_make_no_difference():
    paper = analysed("Liver biopsies and FIB-4 were done.", "FIB4 matched the liver biopsy.")
    assert printed(paper, "liver biopsy") == ["Liver biopsies", "liver biopsy"]
    assert printed(paper, "Fib 4") == ["FIB-4", "FIB4"]


def test_an_abbreviation_is_a_mention_of_its_long_form():
    paper = analysed("We used the Scale for Night Confusion (SNC).", "The SNC was quick.")
    assert printed(paper, "SNC") == ["Scale for Night Confusion", "SNC", "SNC"]
    assert paper.find("scale for night confusion") is paper.find("SNC")


def test_a_known_name_is_found_across_function_words():
    paper = analysed("We checked the placement of the tube twice.")
    assert printed(paper, "placement of the tube") == ["placement of the tube"]


@pytest.mark.parametrize("name", ["", "of the", "(", "tube placement", "7"])
def test_a_name_that_is_not_printed_is_not_found(name):
    assert analysed("The placement of the tube (7.1 cm) was checked.").find(name) is None


@pytest.mark.parametrize(
    "name", ["University of North Vale", "histologically confirmed", "US", "M. bovis", "CIN2+"]
)
def test_names_that_a_break_would_cut_are_candidates(name):
    paper = analysed(f"It was about {name}, at last.")
    assert name in {paper.printed(phrase.mentions[0]) for phrase in paper.phrases.values()}
