"""Methods that score each sentence by itself, and the one among them that needs no encoder."""

from collections.abc import Iterator
from typing import ClassVar

from kbcurate.article import Article
from kbcurate.errors import InputError
from kbcurate.extract.extractor import Hints, Lesson
from kbcurate.extract.fields import FieldExtractor
from kbcurate.extract.published.method import (
    Labelled,
    Method,
    Settings,
    judged_sentences,
    relevant_sentences,
)
from kbcurate.findings import Finding
from kbcurate.models.ngrams import NgramScorer
from kbcurate.vocab.concepts import replace_concepts


class SentenceMethod(Method[str]):
    _last: tuple[list[str], list[float]] = ([], [])

    @property
    def needs_concepts(self) -> bool:
        return bool(self.settings["text"] == "concepts")

    def labelled_sentences(self, lesson: Lesson) -> Iterator[Labelled[str]]:
        texts, relevant = self._texts(lesson.article, lesson.hints), relevant_sentences(lesson)
        for position in judged_sentences(lesson):
            yield Labelled([texts[position]], [position in relevant])

    def rank(self, article: Article, hints: Hints) -> list[float]:
        texts, (last_texts, scores) = self._texts(article, hints), self._last
        # An evaluation ranks a paper and then extracts from it; one pass serves both.
        if texts != last_texts:
            scores = self.scorer.score(texts)
            self._last = texts, scores
        return list(scores)

    def extract(self, article: Article, hints: Hints) -> list[Finding]:
        """The papers stop at sentences. The default method picks the values out of those."""
        return FieldExtractor.start(self.task).propose(article, hints, self.rank(article, hints))

    def _texts(self, article: Article, hints: Hints) -> list[str]:
        texts = [sentence.text for sentence in article.sentences]
        if not self.needs_concepts:
            return texts
        if not hints.vocabulary.concepts:
            raise InputError(
                "text=concepts needs a vocabulary with semantic types. "
                "Import UMLS, NCIt or MeSH with `kbcurate vocab import FILE`."
            )
        return [replace_concepts(text, hints.vocabulary.concepts) for text in texts]


class Ngram(SentenceMethod):
    """Norman, section 4.0.2."""

    DEFAULTS: ClassVar[Settings] = {"loss": "pairwise", "text": "raw"}
    SCORER = NgramScorer

    @classmethod
    def new_scorer(cls, settings: Settings) -> NgramScorer:
        return NgramScorer(settings["loss"], settings["seed"])
