"""The queue and sign-off."""

import typer

commands = typer.Typer()
