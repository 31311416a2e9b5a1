"""Commands that label and train."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from kbcurate.cli.common import AsJson, Db, exit_if_failed, print_json_lines, print_table
from kbcurate.errors import InputError
lazy from kbcurate.api import KnowledgeBase
lazy from kbcurate.learning.labelling.coverage import Coverage
lazy from kbcurate.learning.training import Training

commands = typer.Typer()

Encoder = Annotated[
    str | None, typer.Option(metavar="NAME|FOLDER", help="A transformer, by hub name or folder.")
]
MISSED_SHOWN = 12


@commands.command()
def label(
    full: Annotated[bool, typer.Option("--full", help="Label all studies afresh.")] = False,
    labeller: Annotated[
        str | None, typer.Option(metavar="NAME", help="For passages: tfidf, mean, weighted or cls.")
    ] = None,
    encoder: Encoder = None,
    source: Annotated[
        Path | None, typer.Option("--from", metavar="FILE", help="Import marked sentences instead.")
    ] = None,
    by: Annotated[str | None, typer.Option(metavar="NAME", help="Who marked them.")] = None,
    as_json: AsJson = False,
    db: Db = None,
) -> None:
    """Match accepted entries to their papers.

    Example: kbcurate label
    """
    with KnowledgeBase(db) as kb:
        if source:
            imported = kb.import_labels(source, by=by)
            print(imported)
            exit_if_failed(imported.problems)
        elif as_json:
            print_json_lines(map(asdict, kb.label(full=full, labeller=labeller, encoder=encoder)))
        else:
            print_coverage(kb.label(full=full, labeller=labeller, encoder=encoder))


def print_coverage(tasks: Sequence[Coverage]) -> None:
    if not tasks:
        print("There are no accepted entries to match. Import some: kbcurate ingest SHEET")
        return
    print_table(
        ("task", "rows found", "not found", "without a paper", "labels"),
        ((t.task, t.found, len(t.missed), t.without_paper, t.labels) for t in tasks),
    )
    for task in tasks:
        if task.missed:
            more = " ... (--json lists all)" if len(task.missed) > MISSED_SHOWN else ""
            shown = ", ".join(map(str, task.missed[:MISSED_SHOWN]))
            print(f"Not found, {task.task}: entries {shown}{more}")


@commands.command()
def train(
    field: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Only this field, or risk or accuracy. Repeatable."),
    ] = None,
    method: Annotated[
        str | None, typer.Option(metavar="NAME", help="Use a published method, without a trial.")
    ] = None,
    encoder: Encoder = None,
    setting: Annotated[
        list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="A method's setting.")
    ] = None,
    labels_by: Annotated[
        str | None, typer.Option(metavar="NAME", help="Learn from this person's marked sentences.")
    ] = None,
    reset: Annotated[bool, typer.Option("--reset", help="Go back to the starter weights.")] = False,
    as_json: AsJson = False,
    db: Db = None,
) -> None:
    """Learn from the entries and decisions so far.

    A new model is used only where it beats the current one on held-back papers.

    Example: kbcurate train
    """
    fields, settings = field or [], parse_settings(setting or [], encoder)
    with KnowledgeBase(db) as kb:
        if reset:
            print(f"Back to the starter for: {', '.join(kb.reset_models(*fields))}.")
            return
        trainings = kb.train(*fields, method=method, settings=settings, labels_by=labels_by)
    if as_json:
        print_json_lines(map(asdict, trainings))
    else:
        print_trainings(trainings)


def parse_settings(items: Sequence[str], encoder: str | None) -> dict[str, str]:
    settings = {"encoder": encoder} if encoder else {}
    for item in items:
        key, equals, value = item.partition("=")
        if not equals:
            raise InputError(f"--set {item} lacks a value. Write it as in --set epochs=2.")
        settings[key.strip()] = value.strip()
    return settings


def print_trainings(trainings: Sequence[Training]) -> None:
    def comparison(training: Training) -> str:
        if not training.held_back_papers:
            return ""
        scores = f"{training.held_back_score:.2f} against {training.previous_score:.2f}"
        return f"{scores} on {training.held_back_papers:,} papers"

    print_table(
        ("task", "papers", "held-back average precision", "new model"),
        ((t.task, t.papers, comparison(t), t.outcome) for t in trainings),
    )
