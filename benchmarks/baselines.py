"""The alternatives that kbcurate is timed against, each used as its own docs show."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path

import numpy as np
import pubmed_parser
import pysbd
import sentencex
import snowballstemmer
import torch
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import SGDClassifier
from sklearn.pipeline import make_union
from transformers import AutoModel, AutoTokenizer

BERT = "google-bert/bert-base-uncased"


def bert_pass() -> Callable[[Sequence[str]], None]:
    tokenizer, model = AutoTokenizer.from_pretrained(BERT), AutoModel.from_pretrained(BERT).eval()

    @torch.inference_mode()
    def encode(sentences: Sequence[str]) -> None:
        by_length = sorted(sentences, key=len)
        for start in range(0, len(by_length), 16):
            batch = by_length[start : start + 16]
            model(**tokenizer(batch, padding=True, truncation=True, return_tensors="pt"))

    return encode


class Norman:
    """The paper's six vectorizers in scikit-learn, shared by one classifier for each field."""

    def __init__(self, sentences: Sequence[str], labels_by_field: Sequence[Sequence[bool]]) -> None:
        stem = cache(snowballstemmer.stemmer("porter").stemWord)

        def stems(text: str) -> list[str]:
            return [stem(word) for word in re.findall(r"\w+", text)]

        words = {"ngram_range": (1, 3)}
        stemmed = {**words, "tokenizer": stems, "token_pattern": None}
        characters = {"analyzer": "char", "ngram_range": (1, 6)}
        self.features = make_union(
            TfidfVectorizer(**words),
            TfidfVectorizer(**words, binary=True, use_idf=False),
            TfidfVectorizer(**stemmed),
            TfidfVectorizer(**stemmed, binary=True, use_idf=False),
            TfidfVectorizer(**characters),
            TfidfVectorizer(**characters, lowercase=False),
        )
        matrix = self.features.fit_transform(sentences)
        classifier = partial(SGDClassifier, "log_loss", class_weight={1: 80}, max_iter=5, tol=None)
        self.classifiers = [classifier().fit(matrix, labels) for labels in labels_by_field]

    def score(self, sentences: Sequence[str]) -> object:
        return self.classifiers[0].decision_function(self.features.transform(sentences))


def split_with_sentencex(text: str) -> object:
    return sentencex.segment("en", text)


split_with_pysbd = pysbd.Segmenter(language="en").segment


def read_jats(path: Path, split: Callable[[str], object]) -> None:
    split(pubmed_parser.parse_pubmed_xml(str(path))["abstract"])
    for paragraph in pubmed_parser.parse_pubmed_paragraph(str(path), all_paragraph=True):
        split(paragraph["text"])
    pubmed_parser.parse_pubmed_table(str(path), return_xml=False)


def label_in_memory(
    sentences: Sequence[tuple[int, str]], values: Sequence[tuple[int, str]]
) -> list[list[int]]:
    """Norman's rule over (study, text) pairs that are already in memory, in order of study."""
    vectorizer = TfidfVectorizer()
    matrix = vectorizer.fit_transform(text for _, text in sentences)
    queries = vectorizer.transform(text for _, text in values)
    rows = defaultdict(list)
    for row, (study, _) in enumerate(sentences):
        rows[study].append(row)
    labels = []
    for index, (study, _) in enumerate(values):
        if own := rows[study]:
            cosines = (matrix[own[0] : own[-1] + 1] @ queries[index].T).toarray().ravel()
            labels.append([own[i] for i in np.argsort(-cosines)[:20] if cosines[i] >= 0.1])
    return labels
