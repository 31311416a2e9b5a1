"""Adding papers and sheets."""

import typer

commands = typer.Typer()
