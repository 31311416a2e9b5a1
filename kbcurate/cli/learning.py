"""Labelling and training."""

import typer

commands = typer.Typer()
