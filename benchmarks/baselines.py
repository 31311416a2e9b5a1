"""The alternatives that kbcurate is timed against, each used as its own docs show."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import pubmed_parser
import pysbd
import sentencex
import torch
from sklearn.feature_extraction.text import TfidfVectorizer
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
