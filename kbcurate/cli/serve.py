"""The page in the browser."""

from typing import Annotated

import typer

from kbcurate.cli.common import Db, note
from kbcurate.errors import needs_extra
lazy from kbcurate.api import KnowledgeBase

commands = typer.Typer()


@commands.command()
def serve(
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="0 takes any free one.")
    ] = 8420,
    by: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", envvar="KBCURATE_CURATOR", help="Your name. Else the page asks once."
        ),
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open the page in your browser.")] = True,
    db: Db = None,
) -> None:
    """Sign off, add papers and export in a browser on this computer.

    Example: kbcurate serve --db demo.db
    """
    with needs_extra("web"):
        from kbcurate.web.server import Server

    with KnowledgeBase(db) as kb, Server(kb, port, by) as server:
        print(server.link, flush=True)
        note("Open this link in your browser, and keep it to yourself. Ctrl-C stops the page.")
        server.run(open_browser=browser)
