"""What to extract from which paper, as values that any process can work on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from kbcurate.article import Article
from kbcurate.db.database import Database
from kbcurate.db.documents import load_article, preferred_documents
from kbcurate.db.hints import ReviewValues
from kbcurate.db.models import active_model
from kbcurate.db.reviews import Review, form_tasks, get_review, reviews_of_study
from kbcurate.db.transaction import Transaction
from kbcurate.db.vocabularies import load_vocabulary
from kbcurate.errors import KbcurateError
from kbcurate.extract.extractor import Hints
from kbcurate.extract.forms import fitting_form
from kbcurate.extract.methods import DEFAULT
from kbcurate.extract.saved import SavedModel
from kbcurate.findings import Finding
from kbcurate.vocab.vocabulary import Vocabulary


@dataclass(frozen=True)
class Job:
    study_id: int
    document_id: int
    review_id: int
    article: Article
    hints: Hints
    models: Sequence[SavedModel]

    @property
    def name(self) -> str:
        article = self.article
        return f"PMID {article.pmid}" if article.pmid else article.label or f"#{self.study_id}"


def extract_batch(jobs: Sequence[Job]) -> list[list[list[Finding]] | str]:
    """For each job, the findings of each of its models, or else what went wrong."""
    results: list[list[list[Finding]] | str] = []
    for job in jobs:
        try:
            results.append([model.load().extract(job.article, job.hints) for model in job.models])
        except KbcurateError:
            raise
        except Exception as error:  # One odd paper must not stop a run over thousands.
            results.append(repr(error))
    return results


class HintSource:
    """Hints for the papers of one run, each part read from the database once."""

    def __init__(self) -> None:
        self._vocabularies: dict[bool, Vocabulary] = {}
        self._values: dict[int, ReviewValues] = {}

    def hints(
        self,
        transaction: Transaction,
        models: Sequence[SavedModel],
        study_id: int,
        review: Review | None,
    ) -> Hints:
        concepts = any(
            model.method != DEFAULT and getattr(model.load(), "needs_concepts", False)
            for model in models
        )
        if concepts not in self._vocabularies:
            self._vocabularies[concepts] = load_vocabulary(transaction, concepts=concepts)
        # A default review is a heap of unrelated papers, so its values say nothing of the next.
        if review is None or review.is_default:
            return Hints({}, self._vocabularies[concepts])
        if review.id not in self._values:
            self._values[review.id] = ReviewValues(transaction, review.id)
        return Hints(self._values[review.id].apart_from(study_id), self._vocabularies[concepts])


class Planner:
    def __init__(self, database: Database, review: str | None, form: str | None) -> None:
        self._database, self._form = database, form
        self._hints = HintSource()
        self._models: dict[str, list[SavedModel]] = {}
        with database.read() as transaction:
            self._review = get_review(transaction, review) if review else None
            if form:
                self._models_of(transaction, form)

    def plan(self, study_ids: Sequence[int]) -> list[Job]:
        with self._database.read() as transaction:
            return [job for study_id in study_ids for job in self._jobs(transaction, study_id)]

    def _jobs(self, transaction: Transaction, study_id: int) -> Iterator[Job]:
        for document_id in preferred_documents(transaction, study_id):
            article = load_article(transaction, document_id)
            for review in self._reviews(transaction, study_id, article):
                form = self._form or review.form or fitting_form(article)
                models = self._models_of(transaction, form)
                hints = self._hints.hints(transaction, models, study_id, review)
                yield Job(study_id, document_id, review.id, article, hints, models)

    def _reviews(self, transaction: Transaction, study_id: int, article: Article) -> list[Review]:
        """The review asked for; else the study's own; else the default review of the form."""
        if self._review:
            return [self._review]
        own = [
            review
            for review in reviews_of_study(transaction, study_id)
            if self._form is None or review.form in (None, self._form)
        ]
        named = [review for review in own if not review.is_default]
        return named or own or [get_review(transaction, self._form or fitting_form(article))]

    def _models_of(self, transaction: Transaction, form: str) -> list[SavedModel]:
        if form not in self._models:
            tasks = form_tasks(transaction, form)
            self._models[form] = [active_model(transaction, task) for task in tasks]
        return self._models[form]
