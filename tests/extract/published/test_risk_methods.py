import pytest

from kbcurate.article import Article, Sentence
from kbcurate.extract.extractor import RISK, Hints
from kbcurate.extract.methods import extractor_class
from kbcurate.extract.published.printed import read_sentences
from kbcurate.findings import Risk
from kbcurate.models.pairs import Pair
from kbcurate.vocab.vocabulary import Vocabulary
from tests.support.published import QUICK, risk_lesson, tiny_encoder


def printed(text):
    return read_sentences(Article(sentences=(Sentence(text),)), Vocabulary())[0]


@pytest.mark.parametrize(
    ("method", "settings"), [("joint", QUICK), ("disjoint", QUICK), ("svm", {})]
)
def test_learns_and_finds_the_same_after_loading(tmp_path_factory, method, settings):
    kind = extractor_class(RISK, method)
    untrained = kind.start(RISK, encoder=tiny_encoder(tmp_path_factory), **settings)
    trained = untrained.fit([risk_lesson(number) for number in range(60)])
    loaded = kind.load(RISK, trained.save())
    right = 0
    for lesson in map(risk_lesson, range(100, 108)):
        findings = trained.extract(lesson.article, Hints())
        assert loaded.extract(lesson.article, Hints()) == findings
        right += [finding.values for finding in findings] == [lesson.labels[0].values]
        for finding in findings:
            (quote,) = finding.evidence
            assert float(quote.text[quote.start : quote.end]) == finding.values.estimate
    assert right >= 6
    assert loaded.extract(Article(), Hints()) == []


def test_a_row_is_paired_with_the_nearest_mention_before_its_own_number():
    sentence = printed(
        "ATM and TP53 were tested: TP53 (OR 2.0, 1.1-3.4) and ATM (OR 2.0, 1.5-2.9)."
    )
    (pair,) = sentence.pairs_of(Risk("ATM", estimate=2.0, ci_lower=1.5, ci_upper=2.9))
    assert pair.mutation[0] == sentence.text.rindex("ATM")
    assert pair.number[0] == sentence.text.rindex("2.0")


def test_a_risk_holds_only_what_its_sentence_settles():
    sentence = printed("CHEK2 I157T raised the risks of breast cancer and colon cancer (HR 1.6).")
    (number,) = sentence.numbers
    risk = sentence.risk(number, [*sentence.genes, *sentence.variants])
    assert risk == Risk("CHEK2", "I157T", cancer=None, measure="HR", estimate=1.6)


def test_a_decimal_comma_is_one_number():
    numbers = printed("The OR for ATM was 2,5 (95% CI 1,3-4,8).").numbers.values()
    assert [(n.value, n.lower, n.upper) for n in numbers] == [(2.5, 1.3, 4.8)]


@pytest.mark.parametrize("method", ["joint", "disjoint"])
def test_learns_which_of_two_estimates_is_a_gene_s(tmp_path_factory, method):
    def examples(numbers):
        for n in numbers:
            text = f"ATM was {n % 9}.{n % 7} , TP53 was {n % 5}.{n % 8}"
            for gene, own in (((0, 3), (8, 11)), ((14, 18), (23, 26))):
                yield from ((Pair(text, gene, span), span == own) for span in ((8, 11), (23, 26)))

    settings = {**QUICK, "epochs": "25", "encoder": tiny_encoder(tmp_path_factory)}
    scorer = extractor_class(RISK, method).start(RISK, **settings).scorer
    pairs, labels = zip(*examples(range(24)), strict=True)
    trained = scorer.fit(pairs, labels, [1.0] * len(labels))
    pairs, labels = zip(*examples(range(50, 55)), strict=True)
    assert tuple(score > 0 for score in trained.score(pairs)) == labels
