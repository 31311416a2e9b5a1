import pytest

from tests.support.published import invent, store_papers, store_rows, tiny_encoder


@pytest.mark.parametrize("labeller", ["mean", "weighted", "cls"])
def test_a_passage_labels_its_three_nearest_sentences(kb, tmp_path, tmp_path_factory, labeller):
    store_papers(kb, [0])
    store_rows(kb, [0], tmp_path)
    kb.label(labeller=labeller, encoder=tiny_encoder(tmp_path_factory))
    with kb.database.read() as transaction:
        labels = transaction.rows(
            "SELECT sentence_position, method FROM kb_distant_label "
            "WHERE task = 'ascertainment' ORDER BY score DESC"
        )
    assert len(labels) == 3
    assert labels[0] == (invent(0)[1], labeller)
    assert 0 not in [position for position, _ in labels]  # The title.
