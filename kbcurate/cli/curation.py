"""The queue and sign-off."""

import re
import sys
from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kbcurate.cli import report, studies
from kbcurate.cli.common import (
    AsJson,
    Db,
    count,
    exit_if_failed,
    note,
    open_kb,
    print_json_lines,
    print_table,
)
from kbcurate.cli.details import print_details
from kbcurate.cli.entries import outcome, print_entries
from kbcurate.cli.review import Session, parse_assignments
from kbcurate.cli.shown import last_shown, remember
from kbcurate.errors import InputError

if TYPE_CHECKING:
    from kbcurate.api import KnowledgeBase
    from kbcurate.curation.adding import Record
    from kbcurate.db.entries import Entry

PAGE = 50
LARGEST_JSON_BYTES = 200_000_000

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
    with open_kb(db) as kb:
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
    if not listed:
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
    with open_kb(db) as kb:
        details = kb.show(_parse_id(entry)[0])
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
    with open_kb(db) as kb:
        decided = kb.approve(_as_shown(kb, entries, by), by=by, note=note)
    _print_outcomes(decided, after_verdict=True)


@commands.command()
def reject(entries: Ids, by: By, note: Note = None, db: Db = None) -> None:
    """Reject entries. They are not suggested again.

    Example: kbcurate reject 19 --by ann --note "From another study"
    """
    with open_kb(db) as kb:
        decided = kb.reject(_as_shown(kb, entries, by), by=by, note=note)
    _print_outcomes(decided, after_verdict=True)


@commands.command()
def reopen(entries: Ids, by: By, note: Note = None, db: Db = None) -> None:
    """Set the verdicts on entries aside, so that they can be edited and decided anew.

    Example: kbcurate reopen 17 --by ann
    """
    with open_kb(db) as kb:
        _print_outcomes(kb.reopen(_as_shown(kb, entries, by), by=by, note=note))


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
    with open_kb(db) as kb:
        ((entry_id, revision),) = _as_shown(kb, [entry], by).items()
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
    """
    refusals: list[str] = []
    with open_kb(db) as kb:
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
    with open_kb(db) as kb:
        events = kb.history(_parse_id(entry)[0])
    if as_json:
        print_json_lines(event._asdict() | {"time": event.time.isoformat()} for event in events)
        return
    rows = []
    for time, action, who, user, revision, remark, changes in events:
        changed = [f"{name}: {_text(a)} → {_text(b)}" for name, (a, b) in (changes or {}).items()]
        signature = " ".join(filter(None, (who, user and f"(as {user})")))
        rows.append(
            (f"{time:%Y-%m-%d %H:%M}", revision, action, signature, remark or "; ".join(changed))
        )
    print_table(("Time (UTC)", "Revision", "What", "By", "Details"), rows)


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
    with open_kb(db) as kb:
        queue = kb.pending(
            review=review, study=study, kind=kind, gene=gene, min_score=min_score, undecided_by=by
        )
        Session(kb, queue, by).run()


commands.add_typer(report.commands)
commands.add_typer(studies.commands, name="study")


def _parse_id(text: str) -> tuple[int, int | None]:
    match = re.fullmatch(r"\s*#?(\d{1,18})(?:@(\d{1,9}))?,?\s*", text)
    if not match:
        raise InputError(f"{text!r} is not an entry's id. `kbcurate pending` lists them.")
    return int(match[1]), int(match[2]) if match[2] else None


def _as_shown(kb: "KnowledgeBase", words: list[str], curator: str) -> dict[int, int]:
    """The revision that the curator means: as given, else as last shown or as they edited it."""
    given = dict(map(_parse_id, words))
    entries = kb.entries(given)
    seen = last_shown([entry for entry in entries if entry.revision > 1])
    revisions = {}
    for entry in entries:
        is_own_edit = (entry.editor or "").casefold() == " ".join(curator.casefold().split())
        implied = entry.revision if is_own_edit else seen.get(entry.id, entry.revision)
        stated = given[entry.id]
        revisions[entry.id] = implied if stated is None else stated
    return revisions


def _print_outcomes(entries: Iterable["Entry"], *, after_verdict: bool = False) -> None:
    for entry in entries:
        typer.echo(outcome(entry, after_verdict=after_verdict))


def _read_records(arguments: list[str]) -> list["Record | str"]:
    from kbcurate.curation.adding import split_records
    from kbcurate.readers.decoding import decode

    name = arguments[0]
    if len(arguments) > 1 or ("=" in name and not Path(name).exists()):
        raise InputError("Name the study of your entry with --pmid or --study, or give one file.")
    try:
        with sys.stdin.buffer if name == "-" else Path(name).open("rb") as file:
            data = file.read(LARGEST_JSON_BYTES + 1)
    except OSError as error:
        raise InputError(f"{name}: {error.strerror}. Check the file's name.") from error
    if len(data) > LARGEST_JSON_BYTES:
        raise InputError(f"{name} is over {LARGEST_JSON_BYTES // 10**6} MB. Split it.")
    return split_records(decode(data))


def _text(value: object) -> str:
    return "(none)" if value is None else str(value)
