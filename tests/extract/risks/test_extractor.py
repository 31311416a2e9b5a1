import random
from dataclasses import replace

import pytest

from kbcurate.article import Article, Cell, Part, Sentence, Table
from kbcurate.errors import InputError
from kbcurate.extract.extractor import RISK, Hints, Label, Lesson
from kbcurate.extract.risks import RiskExtractor
from kbcurate.findings import Risk
from kbcurate.numerals import find_numerals
from kbcurate.vocab.vocabulary import Vocabulary
from tests.support.risks import STARTER, lines, paper, table


def test_one_finding_in_three_places_is_one_entry():
    results = Sentence("In carriers the odds ratio was 2.45 (Table 1).", "", Part.RESULTS, 5)
    article = paper(
        "ATM variants raised the risk of gastric cancer (OR 2.45, 95% CI 1.50-4.00).",
        results,
        tables=[table("Table 1. Stomach", "Gene | OR (95% CI)\nATM | 2.45 (1.50–4.00)")],
    )
    [finding] = STARTER.extract(article, Hints())
    assert finding.values == Risk("ATM", None, "gastric", "OR", 2.45, 1.5, 4.0)
    assert [evidence.text[evidence.start : evidence.end] for evidence in finding.evidence] == [
        "2.45 (1.50–4.00)",
        "2.45, 95% CI 1.50-4.00",
        "2.45",
    ]


def test_a_rounded_repeat_is_evidence_for_the_exact_estimate():
    article = paper(
        "ATM variants raised the risk of gastric cancer (OR 2.4, 95% CI 1.5-4.0).",
        tables=[table("Table 1. Stomach", "Gene | OR (95% CI)\nATM | 2.43 (1.48–3.99)")],
    )
    [finding] = STARTER.extract(article, Hints())
    assert (finding.values.estimate, len(finding.evidence)) == (2.43, 2)


def test_an_abstract_may_open_with_its_result():
    text = "Pathogenic variants in ATM were associated with breast cancer (OR 2.1, 95% CI 1.4-3.2)."
    sentences = Sentence("Invented study", part=Part.TITLE), Sentence(text, "", Part.ABSTRACT, 1)
    assert lines(Article("Invented study", sentences)) == ["ATM breast OR 2.1 (1.4-3.2)"]


def test_equal_estimates_of_different_things_stay_apart():
    article = paper(
        "ATM raised the risk of gastric cancer (OR 2.0).",
        "NBN raised the risk of gastric cancer (OR 2.0).",
    )
    assert lines(article) == ["ATM gastric OR 2", "NBN gastric OR 2"]


def test_a_teams_vocabulary_adds_genes_and_cancers():
    article = paper("Old9 and OLD9 raised the risk of chordoma (OR 3.0, 95% CI 1.5-6.0).")
    vocabulary = Vocabulary({"OLD9": "NEW9"}, {"chordoma": "chordoma"})
    [finding] = STARTER.extract(article, Hints(vocabulary=vocabulary))
    assert (finding.values.gene, finding.values.cancer) == ("NEW9", "chordoma")


def staged(number):
    """A paper whose team records the last column, though the first is the most significant."""
    values = [round(1.2 + number / 50 + step / 10, 2) for step in (2, 1, 0)]
    cells = " | ".join(f"{v} ({v - 0.1:.2f}-{v + 0.1:.2f})" for v in values)
    layout = f"SNP | Discovery OR | Replication OR | Combined OR\nrs9900{number:02} | {cells}"
    article = paper(tables=[table("Table 1. Associations with glioma", layout)])
    return article, Risk(variant=f"rs9900{number:02}", measure="OR", estimate=values[-1])


def test_learns_which_estimates_a_team_records_and_hides_no_other():
    papers = map(staged, range(20))
    lessons = [Lesson(article, (Label(row),), row.variant) for article, row in papers]
    trained = RiskExtractor.load(RISK, STARTER.fit(lessons).save())
    article, row = staged(30)
    before, after = (extractor.extract(article, Hints()) for extractor in (STARTER, trained))
    assert before[0].values.estimate != row.estimate == after[0].values.estimate
    assert {finding.values for finding in after} == {finding.values for finding in before}
    assert after[0].score > after[1].score > after[2].score > 0.8


def with_interaction(number):
    return paper(
        f"ATM carriers had more breast cancer (OR 2.{number:02}, 95% CI 1.5-3.9).",
        f"An interaction was seen in NBN carriers (OR 1.{number:02}, 95% CI 0.9-2.5).",
    )


def judged(article, is_right):
    findings = STARTER.extract(article, Hints())
    labels = (Label(f.values, f.evidence, is_right(f.values), direct=True) for f in findings)
    return Lesson(article, tuple(labels), "review")


def test_learns_from_rejections():
    lessons = [judged(with_interaction(n), lambda risk: risk.gene == "ATM") for n in range(1, 60)]
    assert len(lines(with_interaction(70))) == 2
    assert lines(with_interaction(70), STARTER.fit(lessons)) == ["ATM breast OR 2.7 (1.5-3.9)"]


def test_learns_links_from_edits():
    def article(number):
        return paper(f"Breast cancer families had more melanoma (ATM OR 2.{number:02}).")

    lessons = []
    for number in range(1, 40):
        [wrong] = STARTER.extract(article(number), Hints())
        assert wrong.values.cancer == "melanoma"
        corrected = Label(replace(wrong.values, cancer="Breast"), wrong.evidence, direct=True)
        rejected = Label(wrong.values, wrong.evidence, right=False, direct=True)
        lessons.append(Lesson(article(number), (rejected, corrected), str(number)))
    assert lines(article(50), STARTER.fit(lessons)) == ["ATM breast OR 2.5"]


def test_a_few_odd_labels_change_nothing_that_is_found():
    lessons = [judged(with_interaction(n), lambda risk: False) for n in (1, 2)]
    assert lines(with_interaction(9), STARTER.fit(lessons)) == lines(with_interaction(9))


def test_rows_that_the_paper_does_not_print_teach_nothing():
    rows = (Risk(gene="NBN"), Risk(gene="ATM", estimate=7.7))
    assert STARTER.fit([Lesson(with_interaction(1), tuple(map(Label, rows)), "1")]) == STARTER


def test_settings():
    assert RiskExtractor.start(RISK, starter="no") != STARTER
    with pytest.raises(InputError, match="starter"):
        RiskExtractor.start(RISK, depth="3")


def test_scrambled_papers_give_only_printed_values():
    chance = random.Random(3)
    words = [
        "ATM", "BRCA1/2", "rs990001", "breast cancer", "OR", "HR (95% CI)", "P", "Gene", "Age",
        "70", "by age 60", "2.5", "1.0", "12%", "(1.1-4.2)", "3.1 (2.0-4.8)", "cumulative risk",
        "respectively", "and", "Lower", "Upper", "95% CI", ",", "(", ")", "men", "",
    ]  # fmt: skip
    total = 0
    for _ in range(300):
        texts = [" ".join(chance.choices(words, k=chance.randrange(14))) for _ in range(3)]
        cells = [
            Cell(row, column, chance.choice(words), *chance.choices((1, 1, 1, 2), k=2))
            for row in range(chance.randrange(5))
            for column in range(chance.randrange(5))
        ]
        source = Table(tuple(cells), chance.randrange(7), texts[0])
        printed = " ; ".join((*texts, *(cell.text for cell in cells)))
        numbers = {None, *(numeral.value for numeral in find_numerals(printed))}
        for finding in STARTER.extract(paper(*texts[1:], tables=[source]), Hints()):
            risk = finding.values
            assert {risk.estimate, risk.ci_lower, risk.ci_upper, risk.age} <= numbers
            assert 0 <= finding.score <= 1
            total += 1
    assert total > 50


def test_an_empty_article_has_no_risks():
    assert STARTER.extract(Article(), Hints()) == []
