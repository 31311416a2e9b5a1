"""Data-extraction forms, their fields, and the reviews that use them."""

from dataclasses import dataclass
from typing import NamedTuple

from kbcurate.db.reviews import Review, ensure_review, get_review
from kbcurate.db.transaction import Transaction
from kbcurate.errors import InputError, NotFoundError


class FormField(NamedTuple):
    name: str
    passage: bool = False
    description: str = ""


@dataclass(frozen=True)
class Form:
    name: str
    results: str | None
    fields: tuple[FormField, ...]
    reviews: tuple[Review, ...]


def list_forms(transaction: Transaction) -> list[Form]:
    fields = transaction.rows(
        "SELECT form, name, passage, description FROM kb_field ORDER BY position"
    )
    rows = transaction.rows("SELECT id, name, form, approvals FROM kb_review ORDER BY id")
    return [
        Form(
            name,
            results,
            tuple(
                FormField(f.name, bool(f.passage), f.description) for f in fields if f.form == name
            ),
            tuple(Review(*row) for row in rows if row.form == name),
        )
        for name, results in transaction.rows("SELECT name, results FROM kb_form ORDER BY name")
    ]


def get_form(transaction: Transaction, name: str) -> Form:
    forms = {form.name: form for form in list_forms(transaction)}
    if name not in forms:
        raise NotFoundError(
            f"There is no form {name!r}. Choose one of: {', '.join(forms)}; "
            "or start one with `kbcurate form create`."
        )
    return forms[name]


def create_form(transaction: Transaction, name: str, results: str | None = None) -> None:
    """Start a form, and the default review that bears its name. Repeating it changes nothing."""
    if results not in (None, "risk", "accuracy"):
        raise InputError(f"A form cannot collect {results!r}. Choose risk or accuracy.")
    transaction.run(
        "INSERT INTO kb_form (name, results) VALUES (:name, :results) ON CONFLICT DO NOTHING",
        name=name,
        results=results,
    )
    if results not in (None, get_form(transaction, name).results):
        raise InputError(
            f"There is a form {name!r} already, with other results. Choose a new name."
        )
    if ensure_review(transaction, name, name).form != name:
        raise InputError(f"A review of another form is named {name!r}. Choose a new name.")


def add_field(transaction: Transaction, form: str, field: FormField) -> None:
    """Add a field, or give one that the form has a new description."""
    get_form(transaction, form)
    passage = transaction.value("SELECT passage FROM kb_field WHERE name = :name", name=field.name)
    if passage is not None and bool(passage) != field.passage:
        holds, flag = ("a passage", "with") if passage else ("short values", "without")
        raise InputError(f"{field.name} holds {holds}. Add it {flag} --passage, or rename it.")
    transaction.run(
        """
        INSERT INTO kb_field (form, name, position, passage, description)
        VALUES (:form, :name, (SELECT coalesce(max(position), 0) + 1 FROM kb_field),
            :passage, :description)
        ON CONFLICT (form, name) DO UPDATE SET description = excluded.description
        WHERE excluded.description <> ''
        """,
        form=form,
        **field._asdict(),
    )


def remove_field(transaction: Transaction, form: str, name: str) -> None:
    """Stop asking for a field. Its entries stay."""
    if not transaction.run(
        "DELETE FROM kb_field WHERE form = :form AND name = :name", form=form, name=name
    ):
        raise NotFoundError(f"Form {form!r} has no field {name!r}. `kbcurate form` lists them.")


def use_form(transaction: Transaction, form: str, name: str, approvals: int | None) -> Review:
    """Give a review, new or not, its form and the number of approvals that an entry needs."""
    get_form(transaction, form)
    review = ensure_review(transaction, name, form)
    if review.is_default and review.form != form:
        raise InputError(f"{name!r} is the default review of its own form. Name another review.")
    if approvals not in (None, 1, 2):
        raise InputError(f"An entry cannot need {approvals} approvals. Choose 1 or 2.")
    transaction.run(
        "UPDATE kb_review SET form = :form, approvals = :approvals WHERE id = :id",
        form=form,
        approvals=approvals or review.approvals,
        id=review.id,
    )
    return get_review(transaction, name)
