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
from kbcurate.findings import FieldValue
from training.corpus import Paper, read_folder

# More papers, model-labelled. Articles and sentences are named by hashes of their openings.
MORE_LABELS = Path(__file__).with_name("fields_labels.jsonl")
HASHED_LETTERS = 60
SAME_SENTENCE = 85
WORKBOOK = "sheets/RiskObject_20191022.xlsx"


@dataclass(frozen=True)
class Marked:
    """A paper in which every sentence and value of one field was looked for."""

    article: Article
    group: str
    sentences: Sequence[bool | None]  # None for one that could count either way.
    values: Sequence[str] = ()

    def lesson(self, name: str) -> Lesson:
        labels = (Label(FieldValue(name, value), direct=True) for value in self.values)
        return Lesson(self.article, tuple(labels), self.group)


@dataclass(frozen=True)
class Quoted:
    """A passage that a curator copied into the Risk Object Database, with its code."""

    pmid: str
    text: str
    code: str | None


def opening_hash(text: str) -> str:
    return hashlib.sha256(_letters(text)[:HASHED_LETTERS].encode()).hexdigest()[:8]


def marked_papers(papers: Iterable[Paper], name: str) -> list[Marked]:
    marked = []
    for paper in papers:
        if isinstance(labels := paper.labels[name], dict):
            values = [spelling for spellings in labels["values"] for spelling in spellings]
            marks = _marks(paper.article, labels["sentences"], ())
            marked.append(Marked(paper.article, paper.group, marks, values))
        elif labels is not None:
            marks = _marks(paper.article, labels, paper.labels[f"{name}_maybe"])
            marked.append(Marked(paper.article, paper.group, marks))
    return marked


def more_marked_papers(data: Path, name: str) -> list[Marked]:
    marked = []
    for line in map(json.loads, MORE_LABELS.read_bytes().splitlines()):
        if labels := line.get(name):
            article = _by_title_hash(data / line["folder"])[line["title"]]
            verdicts = dict.fromkeys(labels.get("maybe", ())) | dict.fromkeys(
                labels["sentences"], True
            )
            marks = [verdicts.get(opening_hash(s.text), False) for s in article.sentences]
            marked.append(Marked(article, line["group"], marks, labels.get("values", ())))
    return marked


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
def quoted_passages(data: Path) -> list[Quoted]:
    """One a paper. Where its rows disagree about the code, it has none."""
    with CalamineWorkbook.from_path(data / WORKBOOK) as workbook:
        header, *rows = workbook.get_sheet_by_index(0).to_python()
    papers: dict[str, list[dict[Any, Any]]] = {}
    for row in (dict(zip(header, row, strict=True)) for row in rows):
        papers.setdefault(str(row["pubmed_id"]).removesuffix(".0"), []).append(row)
    quoted = []
    for pmid, own in papers.items():
        text = max((str(row["AscertainmentMechanism"]) for row in own), key=len)
        codes = {f"{c:g}" for row in own if (c := row["AscertainmentAdjustment"]) in (0, 1, 2)}
        if len(text.split()) > 3:
            quoted.append(Quoted(pmid, text, codes.pop() if len(codes) == 1 else None))
    return quoted


@cache
def _labels(name: str, cell: str) -> tuple[Label, ...]:
    return tuple(Label(FieldValue(name, value)) for value in cell.split("; "))


@cache
def _by_title_hash(folder: Path) -> Mapping[str, Article]:
    return {opening_hash(article.title): article for article in read_folder(folder)}


def _letters(text: str) -> str:
    return re.sub("[^a-z]", "", text.lower())


def _marks(article: Article, sure: Sequence[str], unsure: Sequence[str]) -> list[bool | None]:
    """Matched loosely, since the labels' sentences were cut by another splitter."""
    verdicts = dict.fromkeys(map(_letters, unsure)) | dict.fromkeys(map(_letters, sure), True)
    return [
        next((verdict for text, verdict in verdicts.items() if _same(letters, text)), False)
        for letters in (_letters(sentence.text) for sentence in article.sentences)
    ]


def _same(first: str, second: str) -> bool:
    short, long = sorted((first, second), key=len)
    contained = short in long and 2 * len(short) >= len(long)
    return bool(short) and (contained or fuzz.ratio(short, long) >= SAME_SENTENCE)
