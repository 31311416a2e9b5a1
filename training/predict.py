"""Predictions for labelled papers, each from starter weights that were built without it.

    python -m training.predict DATA SUITE OUT [--set-aside]

OUT gets suggest.jsonl and rank.jsonl as the commands print them, and the labels of those papers.
"""

import argparse
import json
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from pathlib import Path

from kbcurate.extract.extractor import Extractor, Hints, Ranker, Task
from training import accuracy, fields, risks
from training.corpus import FOLDS, Paper, labelled_papers

SUITES = {
    "penetrance": ((risks, fields), {"risk", "ascertainment"}),
    "dta": (
        (accuracy, fields),
        {"accuracy", "index_test", "target_condition", "reference_standard"},
    ),
}


def predictions(paper: Paper, extractors: Mapping[Task, Extractor]) -> Iterator[tuple[str, object]]:
    """Each record with the name of the file that it belongs in."""
    yield "labels", paper.labels
    for task, extractor in extractors.items():
        for finding in extractor.extract(paper.article, Hints()):
            about = {"pmid": paper.pmid, "kind": task.kind, "score": finding.score}
            evidence = [asdict(item) for item in finding.evidence]
            yield "suggest", about | asdict(finding.values) | {"evidence": evidence}
        if isinstance(extractor, Ranker):
            scores = extractor.rank(paper.article, Hints())
            for sentence, score in zip(paper.article.sentences, scores, strict=True):
                ranked = {"field": task.name, "score": score, "text": sentence.text}
                yield "rank", {"pmid": paper.pmid} | ranked


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("suite", choices=SUITES)
    parser.add_argument("out", type=Path)
    parser.add_argument("--set-aside", action="store_true", help="the papers kept for the end")
    arguments = parser.parse_args()

    parts, tasks = SUITES[arguments.suite]
    papers = labelled_papers(arguments.data, arguments.suite, set_aside=arguments.set_aside)
    folds = [[paper for paper in papers if paper.fold == fold] for fold in range(FOLDS)]
    lines: dict[str, list[str]] = {"labels": [], "suggest": [], "rank": []}
    for unseen in [papers] if arguments.set_aside else folds:
        # Weights are built without the set-aside papers unless asked otherwise.
        leave_out = [] if arguments.set_aside else unseen
        fitted = [part.fit_starter(arguments.data, leave_out) for part in parts]
        extractors = {task: e for each in fitted for task, e in each.items() if task.name in tasks}
        for paper in unseen:
            for name, record in predictions(paper, extractors):
                lines[name].append(json.dumps(record) + "\n")

    arguments.out.mkdir(parents=True, exist_ok=True)
    for name, records in lines.items():
        (arguments.out / f"{name}.jsonl").write_text("".join(records), encoding="utf-8")


if __name__ == "__main__":
    main()
