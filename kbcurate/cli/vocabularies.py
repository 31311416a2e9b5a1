"""Imported vocabularies."""

import logging
from pathlib import Path
from typing import Annotated

import typer

from kbcurate.cli.common import AsJson, Db, print_json_lines, print_table
lazy from kbcurate.api import KnowledgeBase

HEADERS = ("Vocabulary", "From", "Gene names", "Cancer names", "Concepts")

logger = logging.getLogger(__name__)
commands = typer.Typer()
vocab = typer.Typer()
commands.add_typer(vocab, name="vocab")


@vocab.callback(invoke_without_command=True)
def list_vocabularies(context: typer.Context, as_json: AsJson = False, db: Db = None) -> None:
    """List or import the vocabularies that extend the built-in genes and cancers.

    Example: kbcurate vocab
    """
    context.obj = db
    if context.invoked_subcommand:
        return
    with KnowledgeBase(db) as kb:
        vocabularies = kb.vocabularies()
    if as_json:
        print_json_lines(vocabulary._asdict() for vocabulary in vocabularies)
    elif vocabularies:
        print_table(HEADERS, vocabularies)
    else:
        logger.info("Only the built-in lists are in use. Add to them with `kbcurate vocab import`.")


@vocab.command("import")
def import_vocabularies(
    context: typer.Context,
    files: Annotated[list[Path], typer.Argument(help="As downloaded: plain, gzip or zip.")],
    db: Db = None,
) -> None:
    """Import HGNC, Disease Ontology, MeSH, NCIt or UMLS (MRCONSO.RRF with MRSTY.RRF).

    Example: kbcurate vocab import hgnc_complete_set.txt doid.obo
    """
    with KnowledgeBase(db or context.obj) as kb:
        print_table(HEADERS, kb.import_vocabularies(*files))


@vocab.command()
def remove(context: typer.Context, name: str, db: Db = None) -> None:
    """Remove an imported vocabulary.

    Example: kbcurate vocab remove MeSH
    """
    with KnowledgeBase(db or context.obj) as kb:
        kb.remove_vocabulary(name)
    logger.info("Removed %s.", name)
