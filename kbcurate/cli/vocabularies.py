"""Imported vocabularies."""

import typer

commands = typer.Typer()
