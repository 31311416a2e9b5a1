"""Storing an article under the report that it is a copy of."""

import logging
import re
from dataclasses import replace
from pathlib import Path

from kbcurate.article import Article
from kbcurate.db.documents import (
    RECONSTRUCTED_FORMATS,
    content_hash,
    load_articles,
    store_document,
    study_reports,
)
from kbcurate.db.studies import (
    IDENTIFIERS,
    Identity,
    contradicts,
    find_report,
    report_with_text,
    save_report,
    title_key,
)
from kbcurate.db.transaction import Row, Transaction
from kbcurate.ingest.identity import bare_name, is_about, shared_text

logger = logging.getLogger(__name__)

# On 23 papers, a PDF shared 0.93 or more with its XML, and 0.18 at most with another.
SAME_TEXT = 0.5
PAPER_SENTENCES = 40  # Shorter texts are notices, or say too little to be told apart.
NOTICE = re.compile(
    r"\W*(erratum|corrigendum|retraction|correction to|this corrects|comment on|reply to)\b",
    re.IGNORECASE,
)
NOTICE_SENTENCES = 3


def file_article(
    transaction: Transaction, article: Article, source: Path, review_id: int | None
) -> tuple[int, bool]:
    """Store the article, and return its study and whether its text was new."""
    identity, hash_ = _identity(article), content_hash(article)
    known = find_report(transaction, identity, review_id)
    copy = report_with_text(transaction, identity, hash_, known)
    if known and not copy:
        known, identity = _compare_texts(transaction, article, source, known, identity)
    elif not (copy or identity.title or identity.pmid or identity.label):
        identity = replace(identity, label=bare_name(source))
    report_id, study_id = save_report(transaction, copy or known, identity, review_id)
    return study_id, store_document(transaction, article, source.name, report_id, study_id)


def _identity(article: Article) -> Identity:
    """An erratum or a comment may bear the very title of the paper that it is about."""
    identity = Identity.of(article)
    if not article.title or NOTICE.match(article.title) or _is_long(article):
        return identity
    for sentence in article.sentences[:NOTICE_SENTENCES]:
        if notice := NOTICE.match(sentence.section) or NOTICE.match(sentence.text):
            return replace(identity, title=f"{notice[1].capitalize()}: {article.title}")
    return identity


def _compare_texts(
    transaction: Transaction, article: Article, source: Path, known: Row, identity: Identity
) -> tuple[Row | None, Identity]:
    """The report to store under, given the texts that the known one's study already has."""
    title_agrees = is_about(article, known.title)
    if title_agrees and not article.full_text:
        return known, identity
    reports = study_reports(transaction, known.merged_into or known.id)
    texts = load_articles(transaction, list(reports)) if reports else {}
    for document_id, report in sorted(reports.items(), key=lambda item: item[1].id != known.id):
        stored = texts[document_id]
        if not contradicts(report, identity) and shared_text(article, stored) >= SAME_TEXT:
            if stored.format in RECONSTRUCTED_FORMATS and stored.title == report.title:
                _retitle(transaction, report, article)
            return report, identity

    own = next((texts[id_] for id_, report in reports.items() if report.id == known.id), None)
    if own and own.full_text and article.full_text and (_is_long(own) or _is_long(article)):
        if identity.pmid and not known.pmid:
            return None, identity  # A publication of its own, which only shares the title.
        unlinked = report_with_text(transaction, identity, content_hash(article), None)
        return unlinked or _further_report(transaction, source, known, identity), Identity()
    if not title_agrees:
        logger.warning(
            "%s: its identifier is that of study #%s, whose title is another: %r. "
            "If the study is wrong, correct it with `kbcurate study set`.",
            *(source, known.id, known.title),
        )
    return known, identity


def _further_report(
    transaction: Transaction, source: Path, known: Row, identity: Identity
) -> Row | None:
    """A supplement, say, which as a newer copy would be read instead of the paper itself."""
    taken = {name: None for name in IDENTIFIERS if getattr(known, name)}
    report_id = transaction.insert(
        "kb_study",
        **vars(identity) | taken | {"label": bare_name(source)},
        merged_into=known.merged_into or known.id,
    )
    logger.warning(
        "%s: study #%s already has a full text, and this is another, such as a supplement. "
        'Both are read. If it is a different paper, run: kbcurate study unlink "#%s"',
        *(source, known.id, report_id),
    )
    return transaction.first("SELECT * FROM kb_study WHERE id = :id", id=report_id)


def _retitle(transaction: Transaction, report: Row, article: Article) -> None:
    """A title that was guessed from a page's layout gives way to one that is marked as such."""
    if article.title and article.format not in RECONSTRUCTED_FORMATS:
        transaction.run(
            "UPDATE kb_study SET title = :title, title_key = :key WHERE id = :id",
            title=article.title,
            key=title_key(article.title),
            id=report.id,
        )


def _is_long(article: Article) -> bool:
    return len(article.sentences) >= PAPER_SENTENCES
