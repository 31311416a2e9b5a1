import pickle

from kbcurate.article import Article, Cell, Sentence, Table

TABLE = Table(
    (Cell(0, 0, "Gene", 2), Cell(0, 1, "Risk", 1, 2), Cell(1, 1, "OR"), Cell(2, 1, "1.5")),
    header_rows=2,
)


def test_a_spanning_cell_heads_all_its_columns_but_is_printed_once():
    assert [TABLE.header_path(column) for column in range(3)] == [
        ["Gene"],
        ["Risk", "OR"],
        ["Risk"],
    ]
    assert TABLE.rows == [["Gene", "Risk", ""], ["", "OR", ""], ["", "1.5", ""]]


def test_an_article_reaches_a_worker_whole():
    article = Article("Invented", (Sentence("It rose.", "Results", page=2),), (TABLE,), pmid="1")

    received = pickle.loads(pickle.dumps(article))

    assert received == article
    assert (received.sentences[0].page, received.tables[0].cells[0].row_span) == (2, 2)
