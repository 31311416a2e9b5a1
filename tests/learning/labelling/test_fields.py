import random

import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

from tests.support.papers import ris, write
from tests.support.sql import query

VOCABULARY = """
    blood culture rapid antigen strip fever typhoid dengue serum children adults hospital assay
    positive negative sample reader clinic Röntgen CD4 in of the with
"""
LABELS = """
    SELECT s.pmid, l.task, l.sentence_position, l.score FROM kb_distant_label l
    JOIN kb_document d ON d.id = l.document_id JOIN kb_study s ON s.id = d.study_id
"""


def add_papers(kb, folder, abstracts, forms):
    records = (ris(f"Invented paper {pmid}", text, pmid=pmid) for pmid, text in abstracts.items())
    kb.ingest(write(folder, "papers.ris", "".join(records)), write(folder, "forms.csv", forms))


def random_abstract(rng, sentences):
    words = VOCABULARY.split()
    lengths = (rng.randint(3, 14) for _ in range(sentences))
    return " ".join(f"We saw {' '.join(rng.choices(words, k=length))}." for length in lengths)


def test_the_sql_cosine_is_scikit_learns(kb, tmp_path):
    rng = random.Random(1)
    values = {"99000001": "rapid antigen strip; antigen assay", "99000002": "blood culture; unseen"}
    abstracts = {pmid: random_abstract(rng, 70) for pmid in (*values, "99000003")}
    rows = "".join(f"{pmid},{value}\n" for pmid, value in values.items())
    add_papers(kb, tmp_path, abstracts, "pmid,index_test\n" + rows)

    kb.label()

    sentences = query(
        kb,
        "SELECT s.pmid, t.position, t.text FROM kb_sentence t JOIN kb_document d "
        "ON d.id = t.document_id JOIN kb_study s ON s.id = d.study_id WHERE s.pmid IN :pmids",
        pmids=list(values),
    )
    vectorizer = TfidfVectorizer()
    matrix = vectorizer.fit_transform(text for *_, text in sentences)
    labels = query(kb, LABELS)
    for pmid, value in values.items():
        cosines = (matrix @ vectorizer.transform([value]).T).toarray().ravel()
        own = [(c, s[1]) for c, s in zip(cosines, sentences, strict=True) if s[0] == pmid]
        best = sorted((pair for pair in own if pair[0] >= 0.1), reverse=True)[:20]
        found = {position: score for study, _, position, score in labels if study == pmid}
        assert len(best) == 20
        assert found == pytest.approx({position: cosine for cosine, position in best})


def test_a_passage_gets_its_three_best_sentences(kb, tmp_path):
    abstract = "Women joined in Oslo. Women joined in May. Women joined by post. Women joined."
    add_papers(kb, tmp_path, {99000001: abstract}, "pmid,ascertainment\n99000001,Women joined.\n")

    kb.label()

    assert len(query(kb, LABELS)) == 3


def test_a_label_names_the_value_that_matched_most(kb, tmp_path):
    abstracts = {99000001: "The strip was read twice. Smears went to microscopy."}
    add_papers(kb, tmp_path, abstracts, "pmid,index_test\n99000001,strip; microscopy\n")

    kb.label()

    assert query(
        kb,
        "SELECT l.sentence_position, v.value FROM kb_distant_label l "
        "JOIN kb_field_value v ON v.entry_id = l.entry_id ORDER BY 1",
    ) == [(1, "strip"), (2, "microscopy")]


def test_another_spelling_is_found_but_not_reported_is_never_sought(kb, tmp_path):
    abstracts = {99000001: "Haemoglobin was measured at once. The reference was not reported."}
    forms = "pmid,index_test,reference_standard\n99000001,hemoglobin,Not reported\n"
    add_papers(kb, tmp_path, abstracts, forms)

    kb.label()

    labels = query(kb, "SELECT task, sentence_position, method FROM kb_distant_label")
    assert labels == [("index_test", 1, "near-spelling")]


def test_a_rerun_labels_only_what_is_new_with_the_old_weights(kb, tmp_path):
    abstracts = {99000001 + n: f"The strip was read {n} times. Nobody fell ill." for n in range(4)}
    add_papers(kb, tmp_path, abstracts, "pmid,index_test\n99000001,strip\n99000002,strip\n")
    kb.label()
    labels, terms = (query(kb, f"SELECT * FROM kb_{t}") for t in ("distant_label", "term"))

    kb.ingest(write(tmp_path, "more.csv", "pmid,index_test\n99000003,strip\n"))
    (coverage,) = kb.label()

    assert coverage.found == 3
    assert set(labels) < set(query(kb, "SELECT * FROM kb_distant_label"))
    assert set(terms) <= set(query(kb, "SELECT * FROM kb_term"))
    kb.label(full=True)
    assert not set(terms) <= set(query(kb, "SELECT * FROM kb_term"))
