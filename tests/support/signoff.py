"""Invented entries, and the bare connections and shells through which curators reach them."""

import shutil
import sqlite3
import subprocess
from contextlib import contextmanager

import psycopg
import pytest

from kbcurate.article import Article, Cell, Part, Sentence, Table
from kbcurate.db.documents import preferred_documents, store_document
from kbcurate.db.entries import add_entry
from kbcurate.db.reviews import ensure_review
from kbcurate.db.studies import Identity, ensure_report
from kbcurate.findings import Accuracy, Evidence, FieldValue, Finding, Risk
from tests.support.postgresql import find_binaries

SQL_ERRORS = (sqlite3.Error, psycopg.Error)
RISK = Risk("BRCA2", None, "breast", "OR", 2.53, 1.4, 4.6)
FIELD = FieldValue("index_test", "ultrasound")
ACCURACY = Accuracy("ultrasound", None, 85, 92.5)
RESULT = "BRCA2 carriers had more breast cancer (OR 2.53, 95% CI 1.4–4.6)."
GENE_ROWS = [(f"GENE{n}", f"{n}.25 ({n}.1–{n}.9)") for n in range(1, 51)]
TABLE = Table(
    tuple(
        Cell(row, column, text)
        for row, texts in enumerate([("Gene", "OR (95% CI)"), *GENE_ROWS])
        for column, text in enumerate(texts)
    ),
    caption="Table 1. Invented risks of breast cancer",
)


def invented_article(pmid="99000001", result=RESULT):
    title = f"An invented study of inherited risks, number {pmid}"
    sentences = (
        Sentence(title, "", Part.TITLE),
        Sentence("We scanned 120 women by ultrasound.", "Methods", Part.METHODS),
        Sentence(result, "Results", Part.RESULTS),
        Sentence("Sensitivity was 0.85 and specificity 92.5%.", "Results", Part.RESULTS),
    )
    return Article(title, sentences, (TABLE,), full_text=True, format="text", pmid=pmid)


def propose(kb, values=RISK, *, article=None, evidence=None, score=0.9, **source):
    """Store the article and an entry on it. `source` is its review, origin and author."""
    article = article or invented_article()
    with kb.database.write() as transaction:
        review = ensure_review(transaction, source.pop("review", "penetrance"))
        report, study = ensure_report(transaction, Identity.of(article), review.id)
        store_document(transaction, article, "invented", report, study)
        return add_entry(
            transaction,
            Finding(values, score, (evidence or Evidence.of_sentence(article, 2),)),
            review_id=review.id,
            study_id=study,
            document_id=preferred_documents(transaction, study)[0],
            **{"origin": "model", "author": "starter"} | source,
        )


def is_postgresql(location):
    return location.startswith("postgresql")


class Bare:
    """A connection with none of kbcurate's settings or functions, that commits each statement."""

    def __init__(self, location):
        self.is_postgresql = is_postgresql(location)
        if self.is_postgresql:
            self.connection = psycopg.connect(location, autocommit=True)
        else:
            self.connection = sqlite3.connect(location, isolation_level=None, timeout=30)

    def __enter__(self):
        return self

    def __exit__(self, *_exception):
        self.connection.close()

    def __call__(self, sql):
        cursor = self.connection.execute(sql)
        return cursor.fetchall() if cursor.description else None

    def decide(self, entry_id, verdict, curator):
        self(decision(entry_id, verdict, curator))
        return self.status(entry_id)

    def status(self, entry_id):
        return self(f"SELECT status FROM kb_entry WHERE id = {entry_id}")[0][0]

    def require(self, approvals):
        self(f"UPDATE kb_review SET approvals = {approvals}")

    def record(self):
        tables = ("entry", "risk_object", "field_value", "accuracy", "evidence", "decision", "edit")
        tables += ("change", "study", "review")
        return {table: self(f"SELECT * FROM kb_{table} ORDER BY 1, 2") for table in tables}

    @contextmanager
    def refusing(self, message=None):
        before = self.record()
        with pytest.raises(SQL_ERRORS, match=message):
            yield
        assert self.record() == before


def decision(entry_id, verdict, curator):
    return (
        "INSERT INTO kb_decision (entry_id, verdict, curator) "
        f"VALUES ({entry_id}, '{verdict}', '{curator}');"
    )


def shell(location, sql):
    """Run a script in `psql` or `sqlite3`, stopping at the first error."""
    if is_postgresql(location):
        command = [find_binaries() / "psql", "-XqAt", "-v", "ON_ERROR_STOP=1", location]
    elif shutil.which("sqlite3"):
        command = ["sqlite3", "-bail", location]
    else:
        pytest.skip("The sqlite3 shell is not installed")
    return subprocess.run(command, input=sql, capture_output=True, encoding="utf-8")
