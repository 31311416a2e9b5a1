"""Labelled sentences, values and passages for the starter weights of the built-in fields."""

import csv
import hashlib
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from python_calamine import CalamineWorkbook
from rapidfuzz import fuzz

from kbcurate.article import Article
from kbcurate.db.studies import title_key
from kbcurate.extract.extractor import Label, Lesson
from kbcurate.extract.fields.weights import PASSAGE_FIELD
from kbcurate.findings import FieldValue
from training.corpus import Paper, read_folder

# More papers, model-labelled. Articles and sentences are named by hashes of their openings.
MORE_LABELS = Path(__file__).with_name("fields_labels.jsonl")
HASHED_LETTERS = 60
SAME_SENTENCE = 85
SHORTEST_PASSAGE = 4  # In words; shorter cells hold "NA" and the like.
WORKBOOK = "sheets/RiskObject_20191022.xlsx"


@dataclass(frozen=True)
class Marked:
    """A paper with one field's values, or a verdict on each of its sentences, or both."""

    article: Article
    group: str
    sentences: Sequence[bool | None]  # None for one that could count either way.
    values: Sequence[str] = ()

    def lesson(self, name: str) -> Lesson:
        labels = (Label(FieldValue(name, value), direct=True) for value in self.values)
        return Lesson(self.article, tuple(labels), self.group)


def opening_hash(text: str) -> str:
    return hashlib.sha256(_letters(text)[:HASHED_LETTERS].encode()).hexdigest()[:8]


def marked_papers(data: Path, papers: Iterable[Paper], name: str) -> list[Marked]:
    """The papers given, and then those of MORE_LABELS."""
    given = (_given(paper, name) for paper in papers if paper.labels[name] is not None)
    lines = map(json.loads, MORE_LABELS.read_bytes().splitlines())
    return [*given, *(_hashed(data, line, name) for line in lines if name in line)]


def screened_lessons(data: Path, name: str) -> list[Lesson]:
    """Abstracts with the values of the review that screened them."""
    articles = read_folder(data / "dta/training")
    by_key = {article.pmid or title_key(article.title): article for article in articles}
    with (data / "dta/training/forms.csv").open(encoding="utf-8", newline="") as forms:
        return [
            Lesson(article, _labels(name, row[name]), row["review"])
            for row in csv.DictReader(forms)
            if (article := by_key.get(row["pmid"] or title_key(row["title"])))
        ]


@cache
def quoted_passages(data: Path) -> dict[str, FieldValue]:
    """What the Risk Object Database's curators quoted, by PMID; with a code if its rows agree."""
    with CalamineWorkbook.from_path(data / WORKBOOK) as workbook:
        header, *rows = workbook.get_sheet_by_index(0).to_python()
    papers: dict[str, list[dict[Any, Any]]] = {}
    for row in (dict(zip(header, row, strict=True)) for row in rows):
        papers.setdefault(str(row["pubmed_id"]).strip().removesuffix(".0"), []).append(row)
    passages = {}
    for pmid, own in papers.items():
        text = max((str(row["AscertainmentMechanism"]) for row in own), key=len)
        codes = {f"{c:g}" for row in own if (c := row["AscertainmentAdjustment"]) in (0, 1, 2)}
        if len(text.split()) >= SHORTEST_PASSAGE:
            code = codes.pop() if len(codes) == 1 else None
            passages[pmid] = FieldValue(PASSAGE_FIELD, text, code)
    return passages


def _given(paper: Paper, name: str) -> Marked:
    labels = paper.labels[name]
    if name == PASSAGE_FIELD:
        marks = _marks(paper.article, labels, paper.labels[f"{name}_maybe"])
        return Marked(paper.article, paper.group, marks)
    values = [spelling for spellings in labels["values"] for spelling in spellings]
    return Marked(paper.article, paper.group, _marks(paper.article, labels["sentences"]), values)


def _hashed(data: Path, line: Mapping[str, Any], name: str) -> Marked:
    article, labels = _by_title_hash(data / line["folder"])[line["title"]], line[name]
    marks = []
    if "sentences" in labels:
        verdicts = dict.fromkeys(labels.get("maybe", ())) | dict.fromkeys(labels["sentences"], True)
        marks = [verdicts.get(opening_hash(s.text), False) for s in article.sentences]
    return Marked(article, line["group"], marks, labels.get("values", ()))


@cache
def _labels(name: str, cell: str) -> tuple[Label, ...]:
    return tuple(Label(FieldValue(name, value)) for value in cell.split("; "))


@cache
def _by_title_hash(folder: Path) -> Mapping[str, Article]:
    return {opening_hash(article.title): article for article in read_folder(folder)}


def _letters(text: str) -> str:
    return re.sub("[^a-z]", "", text.lower())


def _marks(article: Article, sure: Sequence[str], unsure: Sequence[str] = ()) -> list[bool | None]:
    """Matched loosely, since the labels' sentences were cut by another splitter."""
    verdicts = dict.fromkeys(map(_letters, unsure)) | dict.fromkeys(map(_letters, sure), True)
    return [
        next((verdict for text, verdict in verdicts.items() if _same(letters, text)), False)
        for letters in (_letters(sentence.text) for sentence in article.sentences)
    ]


def _same(first: str, second: str) -> bool:
    """Nearly equal; or, where they were cut differently, one is most of the other."""
    is_part = first in second or second in first
    return bool(first and second) and fuzz.ratio(first, second) >= (
        66 if is_part else SAME_SENTENCE
    )
