"""Suggestions and sentence rankings."""

import typer

commands = typer.Typer()
