"""Full texts that missed their study, because their title was cut short or wrongly read."""

import logging
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from itertools import groupby

from kbcurate.curation.linking import merge
from kbcurate.db.database import Database
from kbcurate.db.documents import IS_PREFERRED, load_article, preferred_documents
from kbcurate.db.studies import contradicts, title_key, titles_agree
from kbcurate.db.transaction import Row, Transaction
from kbcurate.ingest.identity import OPENING_SENTENCES, shared_text

logger = logging.getLogger(__name__)

TITLE_START = 25  # The letters by which a title is looked up in a paper's opening.
OPENING_LETTERS = 500
MOST_ALIKE = 8  # A start that more titles share points to none of them.
SURELY_SAME_TEXT = 0.8  # A merge cannot be undone, so this asks for more than filing does.

STRAYS = f"""
    SELECT s.id, s.pmid, s.doi, s.pmcid, s.title, s.title_key, d.id AS document, d.source, t.text
    FROM kb_study s JOIN kb_document d ON d.report_id = s.id
    JOIN kb_sentence t ON t.document_id = d.id AND t.position < {OPENING_SENTENCES}
    WHERE s.pmid IS NULL AND s.merged_into IS NULL AND d.full_text AND {IS_PREFERRED}
    ORDER BY s.id, t.position
"""
STUDIES = "SELECT id, pmid, doi, pmcid, title, title_key FROM kb_study WHERE merged_into IS NULL"
SAME_FILE = f"""
    {STUDIES} AND id IN (
        SELECT other.report_id FROM kb_document d JOIN kb_document other USING (content_hash)
        WHERE d.id = :document)
"""


@contextmanager
def joining_lookalikes(database: Database, touched: Collection[int]) -> Iterator[None]:
    """After a batch, look at the pairs of which it made or touched either study."""
    before = _newest_study(database)
    yield
    if touched or _newest_study(database) > before:
        with database.write() as transaction:
            _join(transaction, set(touched), before)


def _newest_study(database: Database) -> int:
    if not database.exists():
        return 0
    with database.read() as transaction:
        return transaction.value("SELECT max(id) FROM kb_study") or 0


def _join(transaction: Transaction, touched: set[int], newer_than: int) -> None:
    """Merge where the text or the whole title confirms it, and else point the pair out."""
    transaction.lock("studies")
    merged: set[int] = set()
    for stray, lookalikes in _lookalikes(transaction):
        studies = [study for study in lookalikes if study.id not in merged]
        ids = {stray.id, *(study.id for study in studies)}
        if stray.id in merged or (max(ids) <= newer_than and ids.isdisjoint(touched)):
            continue
        shares = _shared_texts(transaction, stray, studies)
        confirmed = [study for study, share in shares.items() if share >= SURELY_SAME_TEXT]
        textless = [study for study in studies if study not in shares]
        same = confirmed or [study for study in textless if study.title_key == stray.title_key]
        if len(same) == 1:
            merge(transaction, f"#{stray.id}", f"#{same[0].id}")
            merged |= {stray.id, same[0].id}
            logger.info("%s is the paper %r, and has joined it.", stray.source, same[0].title)
            continue
        for study in same or textless:
            logger.warning(
                "%s is stored as a study of its own, but may be %r%s. "
                'If so, run: kbcurate study merge "#%s" "#%s"',
                *(stray.source, study.title, f" (PMID {study.pmid})" if study.pmid else ""),
                *(stray.id, study.id),
            )


def _lookalikes(transaction: Transaction) -> Iterator[tuple[Row, list[Row]]]:
    """Each full text without a PMID, with the studies whose title stands in its opening."""
    sentences = transaction.rows(STRAYS)
    by_start = defaultdict(list)
    for study in transaction.rows(f"{STUDIES} AND title_key IS NOT NULL") if sentences else ():
        by_start[study.title_key[:TITLE_START]].append(study)
    telling = {start: alike for start, alike in by_start.items() if len(alike) <= MOST_ALIKE}

    for _, of_stray in groupby(sentences, lambda row: row.id):
        rows = list(of_stray)
        stray = rows[0]
        opening = title_key(" ".join((stray.title or "", *(row.text for row in rows))))
        found = [
            study
            for start in range(min(len(opening), OPENING_LETTERS))
            for study in telling.get(opening[start : start + TITLE_START], ())
            if study.title_key in opening or titles_agree(stray.title, study.title)
        ]
        found += transaction.rows(SAME_FILE, document=stray.document)
        others = [s for s in dict.fromkeys(found) if s.id != stray.id and not contradicts(s, stray)]
        if others:
            yield stray, others


def _shared_texts(transaction: Transaction, stray: Row, studies: list[Row]) -> dict[Row, float]:
    """How much the stray text shares with each study that has more than a title."""
    own, shares = load_article(transaction, stray.document), {}
    for study in studies:
        for document_id in preferred_documents(transaction, study.id)[:1]:
            article = load_article(transaction, document_id)
            if len(article.sentences) > 1:
                shares[study] = shared_text(own, article)
    return shares
