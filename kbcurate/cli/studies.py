"""A study's identifiers and reports."""

from typing import Annotated

import typer

from kbcurate.cli.common import Db, print_table, printable
lazy from kbcurate.api import KnowledgeBase
lazy from kbcurate.curation.linking import Study

commands = typer.Typer(
    no_args_is_help=True,
    help="Set a study's identifiers; link, merge or unlink its reports.\n\n"
    "Example: kbcurate study link 99000002 99000001",
)

Key = Annotated[str, typer.Argument(help="A PMID, DOI, PMCID, label, title, or '#' and an id.")]
Value = Annotated[str | None, typer.Option(help="The new value; '' clears it.")]


@commands.command()
def show(key: Key, db: Db = None) -> None:
    """List a study's reports, reviews and entries.

    Example: kbcurate study show 99000001
    """
    with KnowledgeBase(db) as kb:
        _print_study(kb.study(key))


@commands.command("set")
def set_identifiers(
    key: Key,
    pmid: Value = None,
    doi: Value = None,
    pmcid: Value = None,
    label: Value = None,
    title: Value = None,
    db: Db = None,
) -> None:
    """Set or correct identifiers.

    Example: kbcurate study set "Smith 1997" --pmid 99000001
    """
    options = {"pmid": pmid, "doi": doi, "pmcid": pmcid, "label": label, "title": title}
    given = {name: value for name, value in options.items() if value is not None}
    with KnowledgeBase(db) as kb:
        _print_study(kb.set_study(key, **given))


@commands.command()
def link(report: Key, study: Key, db: Db = None) -> None:
    """Make a paper a further report of a study. Its entries go with it.

    Example: kbcurate study link 99000002 99000001
    """
    with KnowledgeBase(db) as kb:
        _print_study(kb.link_study(report, study))


@commands.command()
def merge(duplicate: Key, kept: Key, db: Db = None) -> None:
    """Make two records of the same paper one. This cannot be undone.

    Example: kbcurate study merge "Smith 1997" 99000001
    """
    with KnowledgeBase(db) as kb:
        _print_study(kb.merge_study(duplicate, kept))


@commands.command()
def unlink(report: Key, db: Db = None) -> None:
    """Make a linked report a study of its own again, with the entries that came from it.

    Example: kbcurate study unlink 99000002
    """
    with KnowledgeBase(db) as kb:
        _print_study(kb.unlink_study(report))


def _print_study(study: Study) -> None:
    rows = [(f"#{report.id}", *report[1:]) for report in study.reports]
    print_table(("Report", "PMID", "DOI", "PMCID", "Label", "Title", "Files"), rows)
    entries = ", ".join(f"{number} {status}" for status, number in study.entries.items())
    typer.echo(printable(f"Reviews: {', '.join(study.reviews) or 'none'}"))
    typer.echo(f"Entries: {entries or 'none'}")
