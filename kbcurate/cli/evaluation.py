"""Comparing methods."""

import typer

commands = typer.Typer()
