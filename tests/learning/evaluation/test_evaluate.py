import json

import pytest

from kbcurate.errors import InputError, NotFoundError
from kbcurate.extract.published.sentences import Ngram
from tests.support.published import (
    QUICK,
    invent,
    store_papers,
    store_rows,
    tiny_encoder,
    write_sheet,
)

PAPERS = range(6)


@pytest.fixture
def filled(sqlite_kb, tmp_path):
    store_papers(sqlite_kb, PAPERS)
    store_rows(sqlite_kb, PAPERS, tmp_path)
    return sqlite_kb


def mark_sentences(kb, folder):
    """Ann marks the recruitment in every paper; Bob marks that and the result, in two."""
    rows = [("pmid", "field", "labeller", "sentence")]
    for number in PAPERS:
        article, recruitment, _, result = invent(number)
        marks = [("ann", recruitment), *[("bob", recruitment), ("bob", result)] * (number < 2)]
        rows += [(article.pmid, "ascertainment", by, article.sentences[n].text) for by, n in marks]
    kb.import_labels(write_sheet(folder / "marked.csv", rows))


def contents(kb):
    with kb.database.read() as transaction:
        tables = ("kb_entry", "kb_decision", "kb_model")
        return [transaction.rows(f"SELECT * FROM {table} ORDER BY id") for table in tables]


def test_without_arguments_the_default_is_evaluated_and_nothing_changes(kb, tmp_path):
    store_papers(kb, PAPERS)
    store_rows(kb, PAPERS, tmp_path)
    before = contents(kb)
    results = {result.task: result for result in kb.evaluate().results}

    assert results.keys() == {"ascertainment", "risk"}
    risk = results["risk"]
    assert (risk.papers, risk.folds, risk.split, risk.starter_weights) == (6, 5, "paper", True)
    assert risk.truth == "accepted entries, matched by estimate+interval+name"
    assert contents(kb) == before


def test_distant_against_direct_with_the_other_labeller(filled, tmp_path):
    mark_sentences(filled, tmp_path)
    comparison = filled.evaluate(
        "ascertainment", methods=["ngram"], supervisions=["distant", "direct"], truth="ann"
    )
    distant, direct, bob = comparison.results

    assert (distant.folds, direct.folds, direct.training_papers) == (5, 6, 5)
    assert direct.figures["map"].value > 0.8
    assert (bob.name, bob.papers, bob.figures["map"].value) == ("labeller bob", 2, 0.5)
    recalls = {(a.labeller, a.truth): a.recall for a in comparison.agreements}
    assert (recalls["ann", "bob"], recalls["bob", "ann"], recalls["distant", "ann"]) == (0.5, 1, 1)


def test_a_paper_in_two_reviews_keeps_both_out_of_training(filled, monkeypatch):
    reviews = {"first": {0, 1}, "second": {1, 2}, "third": {3, 4, 5}}
    for name, numbers in reviews.items():
        store_papers(filled, numbers, name)
    trained_on, fit = [], Ngram.fit

    def recording_fit(self, lessons):
        trained_on.append(sorted(int(lesson.article.pmid) - 99000001 for lesson in lessons))
        return fit(self, lessons)

    monkeypatch.setattr(Ngram, "fit", recording_fit)
    (result,) = filled.evaluate("ascertainment", methods=["ngram"]).results
    assert result.split == "review"
    assert sorted(trained_on) == [[0, 1, 2], [0, 3, 4, 5], [3, 4, 5]]


def test_a_single_review_is_split_by_paper(filled):
    store_papers(filled, PAPERS, "only")
    assert filled.evaluate("risk").results[0].split == "paper"
    assert "one review" in filled.evaluate("risk", split="review").failures[0]


def test_a_method_that_cannot_train_does_not_stop_the_others(filled):
    comparison = filled.evaluate("ascertainment", methods=["ngram:text=concepts", "default"])
    assert [result.method for result in comparison.results] == ["default"]
    assert "vocab import" in comparison.failures[0]
    alone = filled.evaluate("ascertainment", methods=["ngram", "default"], folds=1)
    assert [result.training_papers for result in alone.results] == [0]
    assert "no paper has such labels" in alone.failures[0]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"methods": ["forest"]}, "no method 'forest'"),
        ({"methods": ["ngram:pointwise"]}, "without a value"),
        ({"methods": ["svm"]}, "scibert.*cannot be loaded"),
        ({"truth": "carol"}, "Choose one of: kb, curators"),
        ({"supervisions": ["weak"]}, "no supervision 'weak'"),
        ({"folds": 0}, "1 or more"),
        ({"plot": "curves.docx"}, "End it in"),
        ({"truth": "curators"}, "No stored paper has labels"),
    ],
)
def test_a_wrong_argument_is_named(filled, monkeypatch, tmp_path, arguments, message):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    with pytest.raises((InputError, NotFoundError), match=message):
        filled.evaluate(**arguments)


def test_the_command_prints_tables_json_and_plots(filled, cli, tmp_path):
    mark_sentences(filled, tmp_path)
    shown = cli("evaluate", "--perturb", "--per-paper", "--plot", "curves.svg")
    for text in ("against sentences marked by ann", "default, test C", "99000001", "Agreement"):
        assert text in shown.stdout
    assert "not held out" in shown.stderr
    assert "<svg" in (tmp_path / "curves.svg").read_text(encoding="utf-8")

    blank = cli("evaluate", "--field", "risk", "--method", "default:starter=no", "--json")
    (result,) = map(json.loads, blank.stdout.splitlines())
    assert result["figures"]["relation_f1"].keys() == {"value", "low", "high"}
    assert "not held out" not in blank.stderr


@pytest.mark.parametrize(("field", "method"), [("risk", "joint"), ("ascertainment", "bert-ranker")])
def test_suggests_with_a_trained_transformer(kb, tmp_path, tmp_path_factory, field, method):
    store_papers(kb, [*range(40), 100])
    store_rows(kb, range(40), tmp_path)
    kb.train(field, method=method, settings={**QUICK, "encoder": tiny_encoder(tmp_path_factory)})
    article, recruitment, risk, _ = invent(100)
    entries = kb.suggest(pmid=[article.pmid], form="penetrance")
    (entry,) = [entry for entry in entries if method in entry.author]
    passage = article.sentences[recruitment].text
    assert entry.values == risk if field == "risk" else passage in entry.values.value
