"""The whole loop on invented papers."""

from typing import Annotated

import typer

from kbcurate.cli.common import exit_if_failed
from kbcurate.cli.entries import print_entries
from kbcurate.cli.learning import print_coverage, print_trainings
from kbcurate.cli.papers import print_ingested
from kbcurate.resources import bundled
lazy from kbcurate.api import KnowledgeBase

commands = typer.Typer()

NEW_PAPERS = ("99000101", "99000102")


@commands.command()
def demo(
    # Not KBCURATE_DB, so that invented entries never land in a team's real database.
    db: Annotated[str, typer.Option(metavar="PATH|URL", help="Where to keep it.")] = "demo.db",
) -> None:
    """Run the whole loop on invented papers, offline.

    Example: kbcurate demo
    """
    with KnowledgeBase(db) as kb:
        _step("ingest (a small knowledge base and its papers, all invented)")
        ingested = kb.ingest(bundled("fixtures/demo"))
        print_ingested(ingested)
        exit_if_failed(ingested.failures)
        _step("label")
        print_coverage(kb.label())
        _step("train")
        print_trainings(kb.train())
        _step(f"suggest --pmid {' '.join(NEW_PAPERS)}")
        entries = list(kb.suggest(pmid=NEW_PAPERS))
    print_entries(entries)
    if entries:
        print(f"\nTo approve one: kbcurate approve {entries[0].id} --by ann --db {kb.database}")


def _step(command: str) -> None:
    typer.secho(f"\n$ kbcurate {command}", bold=True)
