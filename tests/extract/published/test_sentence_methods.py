from dataclasses import replace

import pytest

from kbcurate.article import Article, Sentence
from kbcurate.errors import InputError
from kbcurate.extract.extractor import Hints
from kbcurate.extract.methods import extractor_class
from kbcurate.vocab.vocabulary import Vocabulary
from tests.support.published import ASCERTAINMENT, QUICK, TOWNS, passage_lesson, tiny_encoder

TRAINING = [passage_lesson(number) for number in range(16)]
UNSEEN = [passage_lesson(number) for number in range(100, 106)]


@pytest.fixture
def start(tmp_path_factory):
    def start(method, **settings):
        if method != "ngram":
            settings["encoder"] = tiny_encoder(tmp_path_factory)
        return extractor_class(ASCERTAINMENT, method).start(ASCERTAINMENT, **settings)

    return start


@pytest.mark.parametrize(
    ("method", "settings"),
    [
        ("ngram", {"loss": "pairwise"}),
        ("ngram", {"loss": "pointwise"}),
        ("bert-ranker", QUICK),
        ("bert-classifier", QUICK),
        ("svm", {"vectors": "mean"}),
        ("svm", {"vectors": "cls"}),
        ("logistic", {"vectors": "weighted"}),
    ],
)
def test_learns_and_scores_the_same_after_loading(start, method, settings):
    trained = start(method, **settings).fit(TRAINING)
    loaded = type(trained).load(ASCERTAINMENT, trained.save())
    right = 0
    for lesson in UNSEEN:
        scores = trained.rank(lesson.article, Hints())
        assert loaded.rank(lesson.article, Hints()) == scores
        assert all(0 <= score <= 1 for score in scores)
        right += scores.index(max(scores)) == lesson.labels[0].places[0].sentence
    assert right >= 4  # Chance gives one in eight.
    assert loaded.extract(Article(), Hints()) == []


def test_suggests_the_passage_that_it_ranks_first(start):
    lesson = UNSEEN[0]
    (finding,) = start("ngram").fit(TRAINING).extract(lesson.article, Hints())
    assert finding.evidence == lesson.labels[0].places


def test_a_seed_repeats_a_run_and_fitting_leaves_the_start_unchanged(start):
    untrained = start("bert-ranker", epochs="1")
    before = untrained.save()
    assert untrained.fit(TRAINING).save() == untrained.fit(TRAINING).save() != before
    assert untrained.save() == before
    reseeded = start("bert-ranker", epochs="1", seed="1").fit(TRAINING)
    article = UNSEEN[0].article
    assert reseeded.rank(article, Hints()) != untrained.fit(TRAINING).rank(article, Hints())


def test_the_end_of_a_long_sentence_is_read(start):
    trained = start("bert-classifier", **QUICK).fit(TRAINING)
    filler = "Further work in Brill is needed " * 40
    texts = filler, filler + "Patients were recruited from the Frome registry. " * 8
    without, with_ending = trained.rank(Article(sentences=tuple(map(Sentence, texts))), Hints())
    assert with_ending > without + 0.3


def test_concepts_of_one_type_score_alike(start):
    hints = Hints({}, Vocabulary(concepts={town.lower(): "Place" for town in TOWNS}))
    trained = start("ngram", text="concepts").fit([replace(x, hints=hints) for x in TRAINING])
    article = Article(sentences=tuple(Sentence(f"We enrolled women at {t}.") for t in TOWNS))
    assert len(set(trained.rank(article, hints))) == 1
    with pytest.raises(InputError, match="vocab import"):
        trained.rank(article, Hints())


def test_a_saved_ngram_model_holds_no_text(start):
    assert b"recruited" not in start("ngram").fit(TRAINING).save()


def test_refuses_to_learn_from_nothing(start):
    with pytest.raises(InputError, match="no starter weights"):
        start("ngram").fit([replace(TRAINING[0], labels=())])


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"epoch": "2"}, "no setting 'epoch'"),
        ({"text": "umls"}, "raw, concepts"),
        ({"epochs": "0"}, "positive whole number"),
        ({"epochs": "1.5"}, "positive whole number"),
        ({"learning_rate": "nan"}, "positive number"),
    ],
)
def test_a_wrong_setting_is_named(start, settings, message):
    with pytest.raises(InputError, match=message):
        start("bert-ranker", **settings)
