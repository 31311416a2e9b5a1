"""Forms, checks and export."""

import typer

commands = typer.Typer()
