"""The command line. A command parses, makes one API call and shows the result."""

import io
import logging
import os
import sys
from typing import Annotated

import typer

from kbcurate import KbcurateError, __version__
from kbcurate.cli import (
    curation,
    demo,
    evaluation,
    learning,
    papers,
    serve,
    sheets,
    suggesting,
    vocabularies,
)
from kbcurate.cli.common import Db
from kbcurate.progress import show_progress

# Plain help, because loading rich's formatter would triple the time that --help takes.
app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for module in (
    demo,
    papers,
    learning,
    suggesting,
    curation,
    serve,
    sheets,
    evaluation,
    vocabularies,
):
    app.add_typer(module.commands)


def print_version(wanted: bool) -> None:
    if wanted:
        print(f"kbcurate {__version__}")
        raise typer.Exit


@app.callback()
def kbcurate(
    db: Db = None,
    _version: Annotated[
        bool, typer.Option("--version", callback=print_version, help="Print the version.")
    ] = False,
) -> None:
    """Learn from a medical knowledge base and suggest new entries, with evidence, for sign-off.

    Example: kbcurate demo
    """
    if db:
        os.environ["KBCURATE_DB"] = db


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Papers are full of characters that a Windows code page lacks.
            stream.reconfigure(encoding="utf-8", errors="replace")
    logger = logging.getLogger("kbcurate")
    logger.addHandler(logging.StreamHandler())
    logger.setLevel(logging.INFO)
    logger.propagate = False
    show_progress.set(sys.stderr.isatty())
    try:
        app()
    except KbcurateError as error:
        sys.exit(f"Error: {error}")
