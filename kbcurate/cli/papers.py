"""Commands that add papers and sheets, and that look at what is there."""

from dataclasses import asdict
from itertools import groupby
from pathlib import Path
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
from kbcurate.errors import KbcurateError
lazy from kbcurate.api import KnowledgeBase
lazy from kbcurate.article import Article
lazy from kbcurate.ingest.batch import Ingested
lazy from kbcurate.sheets.options import parse_mapping

commands = typer.Typer()
database_commands = typer.Typer(no_args_is_help=True)
commands.add_typer(
    database_commands, name="db", help="Look after the tables.\n\nExample: kbcurate db upgrade"
)

Grobid = Annotated[
    str | None,
    typer.Option(metavar="URL", help="Read PDFs with GROBID. Default: KBCURATE_GROBID_URL."),
]
STATES = ("pending", "conflict", "accepted", "rejected")
NAMES_SHOWN = 5


@commands.command()
def ingest(
    paths: Annotated[list[Path] | None, typer.Argument(help="Files or folders.")] = None,
    pmid: Pmid = None,
    review: Annotated[str | None, typer.Option(metavar="NAME", help="Add to this review.")] = None,
    table: Annotated[
        str | None, typer.Option(metavar="NAME", help="Import a table or view of this database.")
    ] = None,
    mapping: Annotated[
        list[str] | None,
        typer.Option("--map", metavar="COLUMN=FIELD", help="Or a file of such lines."),
    ] = None,
    sheet: Annotated[str | None, typer.Option(metavar="NAME", help="Only this worksheet.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show what would change.")] = False,
    grobid: Grobid = None,
    workers: WorkerCount = None,
    cluster: Cluster = None,
    db: Db = None,
) -> None:
    """Store papers, citation files and spreadsheets.

    With a file, --pmid says which paper it is; alone, it fetches papers.

    Example: kbcurate ingest risks.xlsx papers
    """
    files, pmids = paths or [], pmid or []
    if pmids and all(str(path).isdigit() and not path.exists() for path in files):
        files, pmids = [], [*pmids, *map(str, files)]  # As in: --pmid 1 2 3
    with KnowledgeBase(db) as kb:
        report = kb.ingest(
            *files,
            pmid=pmids,
            table=table,
            review=review,
            mapping=parse_mapping(mapping or []),
            sheet=sheet,
            dry_run=dry_run,
            grobid=grobid,
            workers=workers,
            cluster=cluster,
        )
    print_ingested(report)
    exit_if_failed(report.failures)


def print_ingested(report: Ingested) -> None:
    for sheet in report.sheets:
        print(*sheet.lines(), sep="\n")
    for path, pmid in report.pmids_from_names[:NAMES_SHOWN]:
        note(f"{path.name} states no PMID, so {pmid} was taken from its name.")
    if (more := len(report.pmids_from_names) - NAMES_SHOWN) > 0:
        note(f"The same goes for {count(more, 'more file')}.")
    if report.study_ids:
        extents = {
            "full text": report.full_texts,
            "abstract": report.abstracts - report.bare_titles,
            "bare title": report.bare_titles,
        }
        new = ", ".join(count(number, extent) for extent, number in extents.items() if number)
        known = f"; {report.unchanged:,} already there" if report.unchanged else ""
        print(f"Stored {new or 'nothing new'}{known}.")


@commands.command()
def read(
    files: Annotated[list[Path], typer.Argument(help="Files or folders.")],
    as_json: AsJson = False,
    grobid: Grobid = None,
) -> None:
    """Preview the sentences and tables of a file.

    Example: kbcurate read paper.pdf
    """
    failures = []
    for path, outcome in KnowledgeBase.read(*files, grobid=grobid):
        if isinstance(outcome, KbcurateError):
            failures.append(str(outcome))
        elif as_json:
            print_json_lines([{"file": str(path)} | outcome.as_json()])
        else:
            _print_article(path, outcome)
    exit_if_failed(failures)


def _print_article(path: Path, article: Article) -> None:
    identifiers = (article.pmid and f"PMID {article.pmid}", article.doi, article.pmcid)
    print(f"{path}: {', '.join(filter(None, (article.format, article.extent, *identifiers)))}")
    for section, sentences in groupby(article.sentences, lambda sentence: sentence.section):
        print(f"\n# {section}" if section else "", *(s.text for s in sentences), sep="\n")
    for table in article.tables:
        print(f"\n# {table.caption}")
        columns = range(len(table.rows[0]) if table.rows else 0)
        print_table(
            [" > ".join(table.header_path(c)) for c in columns], table.rows[table.header_rows :]
        )
        print(table.footnotes)


@commands.command()
def status(as_json: AsJson = False, db: Db = None) -> None:
    """Show what the knowledge base holds.

    Example: kbcurate status
    """
    with KnowledgeBase(db) as kb:
        state = kb.status()
    if as_json:
        print_json_lines([asdict(state)])
        return
    print(
        f"{kb.database}: {count(state.studies, 'study', 'studies')}, {state.full_texts:,} with a "
        f"full text and {state.abstracts:,} with an abstract at most; "
        f"{count(state.distant_labels, 'distant label')}.\n"
    )
    print_table(
        ("review", "form", "approvals", "studies", *STATES),
        (
            (r.name, r.form, r.approvals, r.studies, *(r.entries.get(s, 0) for s in STATES))
            for r in state.reviews
        ),
    )
    print()
    print_table(("task", "model"), state.models.items())


@database_commands.command()
def upgrade(db: Db = None) -> None:
    """Create kbcurate's tables, or bring them up to date. Other tables are left alone.

    Example: kbcurate db upgrade --db postgresql://ann@localhost/team
    """
    with KnowledgeBase(db) as kb:
        before = kb.upgrade()
    print(f"{kb.database} is {'up to date' if before else 'set up'}.")
