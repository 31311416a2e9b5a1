"""A paper's sentences in the order of their relevance to a field."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass

from kbcurate.curation.suggesting.jobs import HintSource
from kbcurate.curation.suggesting.selection import Selection
from kbcurate.db.database import Database
from kbcurate.db.documents import load_article, preferred_documents
from kbcurate.db.models import active_model
from kbcurate.db.reviews import get_review, get_task, reviews_of_study
from kbcurate.errors import InputError
from kbcurate.extract.extractor import Ranker
from kbcurate.progress import track

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class RankedSentence:
    study_id: int
    pmid: str | None
    field: str
    score: float
    text: str
    section: str
    page: int | None


def rank(
    database: Database, selection: Selection, field: str, top: int | None
) -> Iterator[RankedSentence]:
    with database.read() as transaction:
        model = active_model(transaction, get_task(transaction, field))
        study_ids = selection.study_ids(transaction)
        chosen = [get_review(transaction, selection.review)] if selection.review else []
    ranker, source = model.load(), HintSource()
    if not isinstance(ranker, Ranker):
        raise InputError(f"{field} is not a form's field. `kbcurate form` lists the fields.")

    for study_id in track(study_ids, "Ranking"):
        with database.read() as transaction:
            reviews = chosen or reviews_of_study(transaction, study_id)
            named = next((review for review in reviews if not review.is_default), None)
            hints = source.hints(transaction, [model], study_id, named)
            documents = preferred_documents(transaction, study_id)
            articles = [load_article(transaction, document_id) for document_id in documents]
        if not articles:
            logger.warning("Study #%s has no paper. Add it with `kbcurate ingest FILE`.", study_id)
        sentences = [
            RankedSentence(study_id, article.pmid, field, score, s.text, s.section, s.page)
            for article in articles
            for s, score in zip(article.sentences, ranker.rank(article, hints), strict=True)
        ]
        yield from sorted(sentences, key=lambda sentence: -sentence.score)[:top]
