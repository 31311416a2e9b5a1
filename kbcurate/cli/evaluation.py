"""The command that compares methods."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from kbcurate.cli.common import (
    AsJson,
    Db,
    exit_if_failed,
    note,
    print_json_lines,
    print_table,
    printable,
)
from kbcurate.cli.learning import Encoder
lazy from kbcurate.api import KnowledgeBase
lazy from kbcurate.learning.evaluation.figures import Figure
lazy from kbcurate.learning.evaluation.results import Agreement, Comparison, Result

commands = typer.Typer()

STARTER_NOTE = (
    "The default method starts from starter weights, which were trained on public papers. For "
    "any of those its figures are not held out; `--method default:starter=no` leaves them out."
)
HEADINGS = {"map": "MAP", "f1": "F1", "mcc": "MCC", "best_value": "best value right"}


@commands.command()
def evaluate(
    field: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Only this field, or risk or accuracy. Repeatable."),
    ] = None,
    method: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME[:KEY=VALUE,...]", help="A method to compare. Repeatable."),
    ] = None,
    encoder: Encoder = None,
    supervision: Annotated[
        list[str] | None,
        typer.Option(metavar="kb|distant|direct", help="The labels to learn from. Repeatable."),
    ] = None,
    truth: Annotated[
        str | None, typer.Option(metavar="kb|curators|NAME", help="The labels to score against.")
    ] = None,
    split: Annotated[
        str | None, typer.Option(metavar="review|paper", help="What the folds keep apart.")
    ] = None,
    folds: Annotated[
        int | None, typer.Option(metavar="N", help="Default: 5, or one a paper if direct.")
    ] = None,
    papers: Annotated[
        int | None, typer.Option(metavar="N", help="Use at most this many papers with entries.")
    ] = None,
    no_tables: Annotated[bool, typer.Option("--no-tables", help="Read sentences only.")] = False,
    perturb: Annotated[bool, typer.Option("--perturb", help="Also test on altered risks.")] = False,
    seed: Annotated[int, typer.Option(metavar="N", help="For the folds and the intervals.")] = 0,
    per_paper: Annotated[
        bool, typer.Option("--per-paper", help="Show each paper's average precision.")
    ] = False,
    plot: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Save precision-recall and calibration plots."),
    ] = None,
    as_json: AsJson = False,
    db: Db = None,
) -> None:
    """Compare methods by cross-validation on your own papers.

    No entry or model is changed. Figures come with 95% bootstrap intervals.

    Example: kbcurate evaluate --field index_test --method default --method ngram
    """
    with KnowledgeBase(db) as kb:
        comparison = kb.evaluate(
            *field or (),
            methods=method or ["default"],
            encoder=encoder,
            supervisions=supervision or ["kb"],
            truth=truth,
            split=split,
            folds=folds,
            papers=papers,
            tables=not no_tables,
            perturb=perturb,
            seed=seed,
            plot=plot,
        )
    if as_json:
        print_json_lines(result.as_json() for result in comparison.results)
        print_json_lines(agreement.as_json() for agreement in comparison.agreements)
    else:
        print_comparison(comparison, per_paper=per_paper)
    if any(result.starter_weights for result in comparison.results):
        note(STARTER_NOTE)
    exit_if_failed(comparison.failures)


def print_comparison(comparison: Comparison, *, per_paper: bool) -> None:
    for (task, truth), results in comparison.tables().items():
        print(printable(f"{task}, against {truth}"))
        print_runs(results)
        print_figures(results)
        if per_paper:
            print_papers(results)
    if comparison.agreements:
        print("Agreement: the share of the truth's sentences that the labeller chose too")
        print_agreements(comparison.agreements)


def print_runs(results: Sequence[Result]) -> None:
    def row(r: Result) -> tuple[object, ...]:
        if not r.folds:
            return r.name, r.papers
        seconds = f"{r.training_seconds:.1f} + {r.scoring_seconds:.1f}"
        return r.name, r.papers, f"{r.folds} by {r.split}", r.training_papers, seconds

    print_table(
        ("method", "papers", "folds", "trained on", "seconds to train + score"),
        (row(result) for result in results if not result.perturbation),
    )
    print()


def print_figures(results: Sequence[Result]) -> None:
    """Entities and relations get a table each, so that a row fits a terminal."""
    names = list(dict.fromkeys(name for result in results for name in result.figures))
    entities = [name for name in names if name.startswith("entity")]
    for part in filter(None, (entities, [name for name in names if name not in entities])):
        print_table(
            ("method", *map(heading, part)),
            ((r.name, *(with_interval(r.figures.get(name)) for name in part)) for r in results),
        )
        print()


def print_papers(results: Sequence[Result]) -> None:
    if papers := sorted({paper for result in results for paper in result.average_precisions}):
        columns = [{p: f"{ap:.3f}" for p, ap in r.average_precisions.items()} for r in results]
        print_table(
            ("paper", *(printable(result.name) for result in results)),
            ((paper, *(column.get(paper) for column in columns)) for paper in papers),
        )
        print()


def print_agreements(agreements: Sequence[Agreement]) -> None:
    print_table(
        ("field", "labeller", "truth", "papers", "recall"),
        ((a.task, a.labeller, a.truth, a.papers, f"{a.recall:.2f}") for a in agreements),
    )


def heading(name: str) -> str:
    return HEADINGS.get(name) or " ".join(HEADINGS.get(word, word) for word in name.split("_"))


def with_interval(figure: Figure | None) -> str:
    if figure is None:
        return ""
    interval = "" if figure.low is None else f" ({figure.low:.2f}–{figure.high:.2f})"
    return f"{figure.value:.2f}{interval}"
