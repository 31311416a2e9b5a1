"""The disclosure of automation for a review's methods section."""

from typing import Annotated

import typer

from kbcurate import __version__
from kbcurate.cli.common import AsJson, Db, count, print_json_lines, print_table, printable
lazy from kbcurate.api import KnowledgeBase
lazy from kbcurate.curation.report import Outcomes, Report, Suggester

commands = typer.Typer()


@commands.command()
def report(
    review: Annotated[str | None, typer.Option(metavar="NAME", help="Only this review.")] = None,
    as_json: AsJson = False,
    db: Db = None,
) -> None:
    """Report the models used, what became of their suggestions, and curators' agreement.

    Example: kbcurate report --review dta
    """
    with KnowledgeBase(db) as kb:
        result = kb.report(review=review)
    if as_json:
        print_json_lines({"record": "suggester", **row._asdict()} for row in result.suggesters)
        print_json_lines(
            {"record": "outcomes", **row._asdict(), "approvals": result.approvals[row.review]}
            for row in result.outcomes
        )
    else:
        _print_report(result)


def _print_report(result: Report) -> None:
    if result.suggesters:
        typer.secho(f"Suggestions, managed with kbcurate {__version__}, came from:", bold=True)
        rows = [(row.task, row.name, row.suggestions, _basis(row)) for row in result.suggesters]
        print_table(("Field", "Model or tool", "Suggestions", "Basis"), rows)
    else:
        typer.echo("No model or tool has made a suggestion.")
    for review, approvals in result.approvals.items():
        rule = "one curator" if approvals == 1 else "two different curators"
        typer.secho(f"\nReview {printable(review)}: an entry needs {rule}.", bold=True)
        outcomes = [row for row in result.outcomes if row.review == review]
        headers = ("Suggested", "Accepted", "Edited", "Rejected", "Waiting", "By hand", "Imported")
        print_table(("Field", *headers), [row[1:9] for row in outcomes])
        for row in outcomes:
            if row.judged_twice:
                typer.echo(printable(_agreement(row)))
    if result.outcomes:
        typer.secho("\nAccepted: as suggested. Edited: accepted with other values.", dim=True)


def _basis(row: Suggester) -> str:
    if row.origin == "tool":
        return "Outside tool; quotations and numbers checked against the paper"
    if row.trained_on_papers is None:
        return "Starter weights; measured in docs/results.md"
    basis = f"Trained on {count(row.trained_on_papers, 'paper')}"
    if row.held_back_score is None:
        return basis
    return f"{basis}; scored {row.held_back_score:.2f} on {row.held_back_papers} held back"


def _agreement(row: Outcomes) -> str:
    kappa = "" if row.kappa is None else f", Cohen's kappa {row.kappa:.2f}"
    share = f"{row.agreed} of {row.judged_twice} ({row.agreed / row.judged_twice:.0%}{kappa})"
    return f"{row.task}: two curators' first verdicts agreed on {share}."
