"""The labelled papers behind the starter weights, and how they are split.

The data folder is not part of the project, because the articles belong to their publishers.
"""

import hashlib
import json
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from kbcurate.article import Article
from kbcurate.readers import read_file

FOLDS = 5
SET_ASIDE = frozenset(
    pmid
    for pmids in json.loads(Path(__file__).with_name("set_aside.json").read_bytes()).values()
    for pmid in pmids
)


@dataclass(frozen=True)
class Paper:
    article: Article
    labels: dict[str, Any]  # Its line of labels.jsonl.
    group: str  # Its review where that is known, else its PMID.

    @property
    def pmid(self) -> str:
        return str(self.labels["pmid"])

    @property
    def fold(self) -> int:
        return fold_of(self.group)


def fold_of(group: str) -> int:
    return hashlib.sha256(group.encode()).digest()[0] % FOLDS


@cache
def read_folder(folder: Path) -> list[Article]:
    """A folder's articles. One that states no PMID takes its file's name."""
    return [
        replace(article, pmid=article.pmid or (path.stem if path.stem.isdigit() else None))
        for path in sorted(folder.iterdir())
        if path.suffix != ".csv"
        for article in read_file(path)
    ]


@cache
def labelled_papers(data: Path, suite: str, *, set_aside: bool = False) -> list[Paper]:
    """The papers of "penetrance" or "dta" that are open to development, or else the others."""
    articles = {article.pmid: article for article in read_folder(data / suite / "articles")}
    papers = []
    for line in (data / suite / "labels.jsonl").read_bytes().splitlines():
        labels = json.loads(line)
        pmid = labels["pmid"]
        if (pmid in SET_ASIDE) == set_aside:
            papers.append(Paper(articles[pmid], labels, labels.get("review") or pmid))
    return papers
