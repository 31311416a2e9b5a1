"""Commands that suggest entries and rank sentences."""

import sys
from itertools import groupby, islice
from typing import Annotated

import typer

from kbcurate.cli.common import (
    AsJson,
    Cluster,
    Db,
    Pmid,
    WorkerCount,
    count,
    exit_if_failed,
    note,
    print_json_lines,
    print_table,
)
from kbcurate.cli.entries import print_entries
lazy from kbcurate.api import KnowledgeBase
lazy from kbcurate.curation.suggesting import Suggestions

commands = typer.Typer()

MorePmids = Annotated[list[str] | None, typer.Argument(hidden=True, metavar="")]  # --pmid 1 2 3
Study = Annotated[str | None, typer.Option(metavar="KEY", help="By DOI, PMCID, label or title.")]
Review = Annotated[str | None, typer.Option(metavar="NAME", help="This review's studies.")]
AllStudies = Annotated[bool, typer.Option("--all", help="Every stored paper.")]
SENTENCES_SHOWN = 10
PAPERS_SHOWN = 5


@commands.command()
def suggest(
    more_pmids: MorePmids = None,
    pmid: Pmid = None,
    study: Study = None,
    review: Review = None,
    all_studies: AllStudies = False,
    form: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Default: the review's, else the one that fits."),
    ] = None,
    as_json: AsJson = False,
    workers: WorkerCount = None,
    cluster: Cluster = None,
    db: Db = None,
) -> None:
    """Suggest entries for papers, with evidence.

    A PMID whose paper is not stored is fetched first.

    Example: kbcurate suggest --pmid 33471991
    """
    with KnowledgeBase(db) as kb:
        run = kb.suggest(
            pmid=[*(pmid or []), *(more_pmids or [])],
            study=study,
            review=review,
            all_studies=all_studies,
            form=form,
            workers=workers,
            cluster=cluster,
        )
        if as_json:
            print_json_lines(entry.as_json() for entry in run)
        elif sys.stdout.isatty():
            _print_first_papers(run)
        else:
            print_entries(run)
    note(summary(run))
    exit_if_failed(run.failures)


def _print_first_papers(run: Suggestions) -> None:
    """Thousands of entries would only scroll past."""
    papers = groupby(run, lambda entry: entry.study_id)
    print_entries(entry for _, entries in islice(papers, PAPERS_SHOWN) for entry in entries)
    if next(papers, None):
        note(f"\nThose are the first {PAPERS_SHOWN} papers. `kbcurate pending` lists the others.")


def summary(run: Suggestions) -> str:
    read = ", ".join(f"{number:,} {extent}" for extent, number in run.read.items() if number)
    superseded = f", {run.superseded:,} superseded" if run.superseded else ""
    advice = " Sign off with: kbcurate review --by NAME" if run.added else ""
    if run.read.total() == run.read["no paper"] and not run.failures:
        advice = " Add papers with: kbcurate ingest FOLDER"
    return f"{count(run.added, 'new suggestion')}{superseded} ({read or 'no papers'}).{advice}"


@commands.command()
def rank(
    field: Annotated[str, typer.Option(metavar="NAME", help="Such as index_test.")],
    more_pmids: MorePmids = None,
    pmid: Pmid = None,
    study: Study = None,
    review: Review = None,
    all_studies: AllStudies = False,
    as_json: AsJson = False,
    db: Db = None,
) -> None:
    """Rank a paper's sentences for a field.

    Shows the best ten; --json gives all.

    Example: kbcurate rank --pmid 26881056 --field reference_standard
    """
    with KnowledgeBase(db) as kb:
        sentences = kb.rank(
            field,
            pmid=[*(pmid or []), *(more_pmids or [])],
            study=study,
            review=review,
            all_studies=all_studies,
            top=None if as_json else SENTENCES_SHOWN,
        )
        if as_json:
            print_json_lines(map(vars, sentences))
            return
        for (study_id, known_pmid), best in groupby(sentences, lambda s: (s.study_id, s.pmid)):
            print(f"PMID {known_pmid}" if known_pmid else f"Study #{study_id}")
            print_table(
                ("score", "section", "sentence"),
                ((f"{s.score:.2f}", s.section, s.text) for s in best),
            )
