"""Forms, checks and export."""

import logging
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from kbcurate.cli.common import AsJson, Db, count, print_json_lines, printable
lazy from kbcurate.api import KnowledgeBase

GENES_SHOWN = 12

logger = logging.getLogger(__name__)
commands = typer.Typer()
form_commands = typer.Typer(rich_markup_mode=None)
commands.add_typer(form_commands, name="form")

FormName = Annotated[str, typer.Argument(metavar="FORM", help="The form's name.")]
FieldName = Annotated[str, typer.Argument(metavar="FIELD", help="The field's name.")]
OnlyReview = Annotated[str | None, typer.Option(metavar="NAME", help="Only this review.")]


@commands.command()
def export(
    file: Annotated[Path, typer.Argument(help="An .xlsx, .csv, .tsv or .jsonl file to write.")],
    layout: Annotated[
        str,
        typer.Option(metavar="tidy|source", help="One row an entry, or your sheet's own columns."),
    ] = "tidy",
    review: OnlyReview = None,
    kind: Annotated[
        str | None, typer.Option(metavar="risk|field|accuracy", help="Only this kind of entry.")
    ] = None,
    sheet: Annotated[
        str | None, typer.Option(metavar="NAME", help="With --layout source: only this sheet.")
    ] = None,
    pending: Annotated[
        bool, typer.Option("--pending", help="Add the entries that await sign-off.")
    ] = False,
    force: Annotated[bool, typer.Option("--force", help="Overwrite an imported file.")] = False,
    db: Db = None,
) -> None:
    """Write the accepted entries to a file.

    Example: kbcurate export risks.xlsx --layout source
    """
    with KnowledgeBase(db) as kb:
        report = kb.export(
            file, layout=layout, review=review, kind=kind, sheet=sheet, pending=pending, force=force
        )
    print(f"Wrote {count(report.rows, 'row')} to {file}.")
    if report.incomplete:
        logger.warning(
            "Entries with values that your sheet has no column for: %s. "
            "The tidy layout holds them in full.",
            report.incomplete,
        )


@commands.command()
def check(review: OnlyReview = None, as_json: AsJson = False, db: Db = None) -> None:
    """Audit the knowledge base, and change nothing.

    Example: kbcurate check --review penetrance
    """
    with KnowledgeBase(db) as kb:
        report = kb.check(review)
    if as_json:
        print_json_lines(map(vars, report.problems))
    else:
        for problem in report.problems:
            print(printable(str(problem)))
    counts = Counter(problem.rule for problem in report.problems)
    summary = ", ".join(f"{rule} {found:,}" for rule, found in counts.items())
    logger.info("Problems found: %s.", summary or "none")
    if genes := report.unverified_genes:
        logger.info(
            "Gene symbols that are not built in: %s%s. To check them, load HGNC's list with "
            "`kbcurate vocab import`.",
            ", ".join(genes[:GENES_SHOWN]),
            f" and {len(genes) - GENES_SHOWN:,} more" if len(genes) > GENES_SHOWN else "",
        )


@form_commands.callback(invoke_without_command=True)
def form(context: typer.Context, db: Db = None) -> None:
    """List the forms with their fields and reviews, or define them.

    Example: kbcurate form add dta "sample type"
    """
    context.obj = db
    if context.invoked_subcommand is None:
        list_forms(context, db)


@form_commands.command("list")
def list_forms(context: typer.Context, db: Db = None) -> None:
    """List the forms with their fields and reviews.

    Example: kbcurate form list
    """
    with KnowledgeBase(db or context.obj) as kb:
        forms = kb.forms()
    for listed in forms:
        print(listed.name + (f" (with {listed.results} results)" if listed.results else ""))
        for name, passage, description in listed.fields:
            about = f"  {name}{' (a passage)' * passage}: {description}".removesuffix(": ")
            print(printable(about))
        reviews = (r.name + " (2 approvals)" * (r.approvals > 1) for r in listed.reviews)
        print(printable(f"  Reviews: {', '.join(reviews)}"))


@form_commands.command()
def create(
    context: typer.Context,
    name: FormName,
    results: Annotated[
        str | None, typer.Option(metavar="risk|accuracy", help="Results that it also collects.")
    ] = None,
    db: Db = None,
) -> None:
    """Start a form, with a review of the same name.

    Example: kbcurate form create antigen --results accuracy
    """
    with KnowledgeBase(db or context.obj) as kb:
        kb.create_form(name, results)
    print(f'Form {name} is ready. Give it fields with: kbcurate form add "{name}" FIELD')


@form_commands.command()
def add(
    context: typer.Context,
    form: FormName,
    field: FieldName,
    passage: Annotated[
        bool, typer.Option("--passage", help="It holds quoted sentences, not short values.")
    ] = False,
    description: Annotated[str, typer.Option(help="What the field asks for.")] = "",
    db: Db = None,
) -> None:
    """Add a field to a form.

    Example: kbcurate form add dta "sample type" --description "The specimen that was tested"
    """
    with KnowledgeBase(db or context.obj) as kb:
        name = kb.add_field(form, field, passage=passage, description=description)
    print(f"Form {form} has the field {name}.")


@form_commands.command()
def remove(context: typer.Context, form: FormName, field: FieldName, db: Db = None) -> None:
    """Take a field off a form. Its entries stay.

    Example: kbcurate form remove dta sample_type
    """
    with KnowledgeBase(db or context.obj) as kb:
        kb.remove_field(form, field)
    print(f"Form {form} no longer asks for {field}.")


@form_commands.command()
def use(
    context: typer.Context,
    form: FormName,
    review: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="A review, new or not. Default: the form's own."),
    ] = None,
    approvals: Annotated[
        int | None, typer.Option(metavar="1|2", help="How many curators must approve an entry.")
    ] = None,
    db: Db = None,
) -> None:
    """Give a review its form, and set how many approvals an entry needs.

    Example: kbcurate form use dta --review typhoid --approvals 2
    """
    with KnowledgeBase(db or context.obj) as kb:
        used = kb.use_form(form, review, approvals)
    print(f"Review {used.name} uses form {used.form}. Approvals needed: {used.approvals}.")
