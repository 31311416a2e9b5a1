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
from kbcurate.cli.common import Db, note
from kbcurate.parallel import collect_garbage_rarely
from kbcurate.progress import show_progress

INTERRUPTED = 130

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


class Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        note(record.getMessage())


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Papers are full of characters that a Windows code page lacks.
            stream.reconfigure(encoding="utf-8", errors="replace")
    collect_garbage_rarely()
    # Or libraries would log tracebacks for failures that we explain ourselves.
    logging.getLogger().addHandler(logging.NullHandler())
    logger = logging.getLogger("kbcurate")
    logger.addHandler(Notices())
    logger.setLevel(logging.INFO)
    logger.propagate = False
    show_progress.set(sys.stderr.isatty())
    try:
        app()
    except KbcurateError as error:
        note(f"Error: {error}")
        sys.exit(1)
    except OSError as error:
        note(f"Error: {error}. Check the path, its permissions and the free disk space.")
        sys.exit(1)
    except UnicodeEncodeError as error:
        note(f"Error: {error.object!a} is not valid text. Type it again, or rename the file.")
        sys.exit(1)
    except SystemExit as ending:
        if ending.code == INTERRUPTED:
            note("Interrupted. Finished work is kept; run the command again.")
        raise
