"""The starter weights for risk objects, from the model-labelled penetrance papers."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from kbcurate.article import Article
from kbcurate.extract.extractor import RISK, Extractor, Label, Lesson, Task
from kbcurate.extract.risks import RiskExtractor, priors
from kbcurate.extract.risks.extractor import STARTER
from kbcurate.extract.risks.paper import Paper
from kbcurate.extract.risks.statements import find_statements
from kbcurate.findings import Risk
from kbcurate.vocab.vocabulary import Vocabulary
from training import corpus

# Unlabelled papers whose estimates were model-labelled for this project: all are quoted from
# other studies or are not genetic risks. Few of the labelled papers are like that.
WITHOUT_RISKS = {
    "18046629", "18284688", "21356067", "22703186", "23318652", "23964347", "27129401",
    "28078281", "30652428", "32284662", "33054725", "34646395", "35116935", "35710434",
    "36003761", "36315513", "37002323", "37239058", "38734904", "39256447", "39338246",
}  # fmt: skip

# What a hundred papers taught should not give way to a team's first few labels.
FIRMNESS = 8


def fit_starter(
    data: Path, leave_out: Sequence[corpus.Paper] = (), *, include_set_aside: bool = False
) -> dict[Task, Extractor]:
    papers = corpus.labelled_papers(data, "penetrance")
    if include_set_aside:
        papers = papers + corpus.labelled_papers(data, "penetrance", set_aside=True)
    left_out = {paper.pmid for paper in leave_out}
    lessons = [lesson(p.article, p.labels["risks"]) for p in papers if p.pmid not in left_out]
    unlabelled = corpus.read_folder(data / "penetrance" / "unlabelled")
    lessons += (lesson(article, []) for article in unlabelled if article.pmid in WITHOUT_RISKS)
    return {RISK: fit(lessons)}


def save_starter(extractors: dict[Task, Extractor]) -> None:
    STARTER.write_bytes(extractors[RISK].save())


def fit(lessons: Sequence[Lesson]) -> RiskExtractor:
    fitted = RiskExtractor.start(RISK, starter="no").fit(lessons)
    return RiskExtractor(
        replace(fitted.linker, inverse_penalty=fitted.linker.inverse_penalty / FIRMNESS),
        replace(fitted.judge, inverse_penalty=fitted.judge.inverse_penalty / FIRMNESS),
        priors.PREFERENCE,  # These labels list every risk, so they show no team's preference.
    )


def lesson(article: Article, risks: list[dict[str, Any]]) -> Lesson:
    """The labels are complete, so any other estimate that the grammar finds is a wrong one."""
    accepted = [Label(_risk(risk), direct=True) for risk in risks if not risk["optional"]]
    printed = {risk["estimate"] for risk in risks}
    rejected = [
        Label(statement.risk, statement.evidence(article), right=False, direct=True)
        for statement in find_statements(Paper(article, Vocabulary()), priors.LINKER)
        if statement.risk.estimate not in printed
    ]
    return Lesson(article, (*accepted, *rejected), article.pmid or article.title)


def _risk(labelled: dict[str, Any]) -> Risk:
    return Risk(**{name: value for name, value in labelled.items() if name in Risk.__slots__})
