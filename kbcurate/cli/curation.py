"""The queue and sign-off."""

import sys
from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

from kbcurate.cli import report, studies
from kbcurate.cli.common import (
    AsJson,
    Db,
    count,
    exit_if_failed,
    note,
    print_json_lines,
)
from kbcurate.cli.details import print_details, print_history
from kbcurate.cli.entries import outcome, print_entries
from kbcurate.cli.shown import as_shown, parse_id, remember
from kbcurate.errors import InputError
lazy from kbcurate.api import KnowledgeBase
lazy from kbcurate.cli.review import Session, parse_assignments
lazy from kbcurate.curation.outside import Record, read_records
lazy from kbcurate.db.entries import Entry

PAGE = 50

commands = typer.Typer()

Id = Annotated[str, typer.Argument(metavar="ID", help="An entry's id.")]
Ids = Annotated[
    list[str],
    typer.Argument(metavar="ID...", help="Entries' ids. 17@2 means entry 17 only at revision 2."),
]
By = Annotated[
    str, typer.Option("--by", metavar="NAME", envvar="KBCURATE_CURATOR", help="Your name.")
]
Note = Annotated[str | None, typer.Option("--note", "--reason", help="Kept with the decision.")]
Review = Annotated[str | None, typer.Option("--review", metavar="NAME", help="Only this review.")]
Study = Annotated[
    str | None,
    typer.Option("--study", "--pmid", metavar="KEY", help="PMID, DOI, PMCID, label or title."),
]
Kind = Annotated[
    str | None, typer.Option("--kind", metavar="KIND", help="risk, field or accuracy.")
]
Gene = Annotated[
    str | None, typer.Option("--gene", metavar="SYMBOL", help="Only this gene's risks.")
]
MinScore = Annotated[
    float | None, typer.Option("--min-score", min=0, max=1, help="Only scores of at least this.")
]


@commands.command()
def pending(
    review: Review = None,
    study: Study = None,
    kind: Kind = None,
    gene: Gene = None,
    min_score: MinScore = None,
    limit: Annotated[
        int | None,
        typer.Option(min=1, max=10**9, metavar="N", help=f"Default: {PAGE}; all with --json."),
    ] = None,
    as_json: AsJson = False,
    db: Db = None,
) -> None:
    """List the entries that wait for a decision, by paper.

    Example: kbcurate pending --gene BRCA2 --min-score 0.8
    """
    page = limit or (None if study or as_json else PAGE)
    with KnowledgeBase(db) as kb:
        entries = kb.pending(
            review=review,
            study=study,
            kind=kind,
            gene=gene,
            min_score=min_score,
            limit=page and page + 1,
        )
        if as_json:
            print_json_lines(entry.as_json() for entry in islice(entries, page))
            return
        listed = list(entries)
    print_entries(listed[:page])
    if not listed and (review or study or kind or gene or min_score):
        note("Nothing that matches is waiting. `kbcurate pending` lists everything that is.")
    elif not listed:
        note("Nothing is waiting. `kbcurate suggest` looks for more.")
    elif page and len(listed) > page:
        note("\nMore are waiting: raise --limit, or go through them with `kbcurate review`.")
    else:
        note(f"\nNext: kbcurate show {listed[0].id}, or kbcurate approve {listed[0].id} --by NAME")


@commands.command()
def show(entry: Id, as_json: AsJson = False, db: Db = None) -> None:
    """Show an entry, with its values highlighted in their sentence or table.

    Example: kbcurate show 17
    """
    with KnowledgeBase(db) as kb:
        details = kb.show(parse_id(entry)[0])
    if as_json:
        verdicts = [verdict._asdict() for verdict in details.verdicts]
        print_json_lines([details.entry.as_json() | {"verdicts": verdicts}])
        remember([details.entry])
    else:
        print_details(details)


@commands.command()
def approve(entries: Ids, by: By, note: Note = None, db: Db = None) -> None:
    """Accept entries. Nothing is recorded if one was edited since you were shown it.

    Example: kbcurate approve 17 18 --by ann
    """
    with KnowledgeBase(db) as kb:
        decided = kb.approve(as_shown(kb, entries, by), by=by, note=note)
    _print_outcomes(decided, "accept")


@commands.command()
def reject(entries: Ids, by: By, note: Note = None, db: Db = None) -> None:
    """Reject entries. They are not suggested again.

    Example: kbcurate reject 19 --by ann --note "From another study"
    """
    with KnowledgeBase(db) as kb:
        decided = kb.reject(as_shown(kb, entries, by), by=by, note=note)
    _print_outcomes(decided, "reject")


@commands.command()
def reopen(entries: Ids, by: By, note: Note = None, db: Db = None) -> None:
    """Set the verdicts on entries aside, so that they can be edited and decided anew.

    Example: kbcurate reopen 17 --by ann
    """
    with KnowledgeBase(db) as kb:
        _print_outcomes(kb.reopen(as_shown(kb, entries, by), by=by, note=note))


@commands.command()
def edit(
    entry: Id,
    changes: Annotated[list[str], typer.Argument(metavar="NAME=VALUE...", help="NAME= clears.")],
    by: By,
    db: Db = None,
) -> None:
    """Correct a pending entry. The old values are kept, and earlier approvals no longer count.

    Example: kbcurate edit 17 estimate=2.53 cancer=ovarian --by ann
    """
    with KnowledgeBase(db) as kb:
        ((entry_id, revision),) = as_shown(kb, [entry], by).items()
        _print_outcomes([kb.edit(entry_id, parse_assignments(changes), by=by, revision=revision)])


@commands.command()
def add(
    what: Annotated[
        list[str],
        typer.Argument(
            metavar="NAME=VALUE...|FILE", help="An entry's values, or a tool's JSON (- is stdin)."
        ),
    ],
    by: Annotated[str, typer.Option("--by", metavar="NAME", help="Your name, or the tool's.")],
    study: Study = None,
    review: Annotated[
        str | None, typer.Option(metavar="NAME", help="The review it is for.")
    ] = None,
    evidence: Annotated[str | None, typer.Option(help="Where you read it.")] = None,
    as_json: AsJson = False,
    db: Db = None,
) -> None:
    """Add a pending entry of your own, or an outside tool's suggestions.

    A suggestion is refused unless its quotation and numbers are in the stored paper.

    Example: kbcurate add gene=BRCA2 cancer=breast measure=CR estimate=45 age=70 --pmid 99000001
    --evidence "Figure 2" --by ann

    Example: kbcurate add suggestions.jsonl --by my-model
    """
    refusals: list[str] = []
    with KnowledgeBase(db) as kb:
        if study is not None:
            values = parse_assignments(what)
            entries = [kb.add(study, values, by=by, review=review, evidence=evidence)]
        else:
            added = kb.add_suggestions(_read_records(what), by=by, review=review)
            entries, refusals = added.entries, added.refusals
            note(f"Added {count(len(entries), 'suggestion')}; {added.repeats} known already.")
    if as_json:
        print_json_lines(entry.as_json() for entry in entries)
    else:
        print_entries(entries)
    exit_if_failed(refusals)


@commands.command()
def history(entry: Id, as_json: AsJson = False, db: Db = None) -> None:
    """List every edit of an entry and every decision on it.

    Example: kbcurate history 17
    """
    with KnowledgeBase(db) as kb:
        events = kb.history(parse_id(entry)[0])
    if as_json:
        print_json_lines(event._asdict() | {"time": event.time.isoformat()} for event in events)
    else:
        print_history(events)


@commands.command("review")
def walk_queue(
    by: By,
    review: Review = None,
    study: Study = None,
    kind: Kind = None,
    gene: Gene = None,
    min_score: MinScore = None,
    db: Db = None,
) -> None:
    """Go through the queue a key at a time: accept, reject, edit, skip or undo.

    Example: kbcurate review --by ann
    """
    with KnowledgeBase(db) as kb:
        queue = kb.pending(
            review=review, study=study, kind=kind, gene=gene, min_score=min_score, undecided_by=by
        )
        Session(kb, queue, by).run()


commands.add_typer(report.commands)
commands.add_typer(studies.commands, name="study")


def _print_outcomes(entries: Iterable[Entry], verdict: str | None = None) -> None:
    for entry in entries:
        typer.echo(outcome(entry, verdict))


def _read_records(arguments: list[str]) -> list[Record | str]:
    name = arguments[0]
    if len(arguments) > 1 or ("=" in name and not Path(name).exists()):
        raise InputError("Name the study of your entry with --pmid or --study, or give one file.")
    with sys.stdin.buffer if name == "-" else Path(name).open("rb") as file:
        return read_records(file)
