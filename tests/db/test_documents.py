from dataclasses import replace

from kbcurate.article import Article, Cell, Part, Sentence, Table
from kbcurate.db.documents import load_article, preferred_documents, store_document
from kbcurate.db.studies import Identity, ensure_report

ABSTRACT = Article(
    "An invented study",
    (
        Sentence("An invented study", "", Part.TITLE),
        Sentence("It rose.", "Abstract", Part.ABSTRACT),
    ),
    format="ris",
    pmid="99000001",
)
TABLE = Table((Cell(0, 0, "Risk", 1, 2), Cell(1, 1, "1.5^a", indented=True)), 1, "Table 1", "a", 3)
FULL_TEXT = replace(ABSTRACT, tables=(TABLE,), full_text=True, format="pdf")


def store(transaction, article):
    ids = ensure_report(transaction, Identity.of(article))
    return store_document(transaction, article, "invented", *ids)


def test_the_full_text_is_loaded_as_it_was_read_even_if_an_abstract_came_later(kb):
    with kb.database.write() as transaction:
        stored = [store(transaction, article) for article in (FULL_TEXT, ABSTRACT, FULL_TEXT)]
        (document_id,) = preferred_documents(transaction, 1)

        assert stored == [True, True, False]
        assert load_article(transaction, document_id) == FULL_TEXT
