"""Options and output that commands share."""

import json
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated

import typer
lazy from rich import box
lazy from rich.console import Console
lazy from rich.table import Column, Table
lazy from rich.text import Text

CONTROL_CHARACTERS = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")

Db = Annotated[
    str | None,
    typer.Option(
        "--db",
        metavar="PATH|URL",
        help="SQLite file or PostgreSQL URL. Default: KBCURATE_DB, else kbcurate.db.",
    ),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
Pmid = Annotated[
    list[str] | None, typer.Option("--pmid", metavar="N", help="PubMed ids, one or several.")
]
WorkerCount = Annotated[
    int | None,
    typer.Option(
        "--workers", min=1, metavar="N", help="Processes to use. Default: all cores for large jobs."
    ),
]
Cluster = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Work on a running Dask cluster instead.")
]


def printable(text: str) -> str:
    """Text of the same length in which nothing can steer the terminal."""
    return CONTROL_CHARACTERS.sub(" ", text)


def note(message: str) -> None:
    print(*map(printable, message.splitlines()), sep="\n", file=sys.stderr)


def count(number: int, singular: str, plural: str | None = None) -> str:
    return f"{number:,} {singular if number == 1 else plural or singular + 's'}"


def exit_if_failed(failures: Sequence[str]) -> None:
    """End a batch: what worked has been shown, and now comes what did not."""
    for failure in failures:
        note(f"Failed: {failure}")
    if failures:
        raise typer.Exit(1)


def print_json_lines(records: Iterable[Mapping[str, object]]) -> None:
    for record in records:
        sys.stdout.write(json.dumps(record, default=str) + "\n")


def print_table(headers: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    # Text is never markup, and a number is folded rather than cut short.
    table = Table(
        *(Column(Text(header), overflow="fold") for header in headers),
        box=box.SIMPLE_HEAD,
        show_edge=False,
        pad_edge=False,
    )
    for row in rows:
        table.add_row(*(Text("" if cell is None else printable(str(cell))) for cell in row))
    Console(width=None if sys.stdout.isatty() else 200).print(table)
