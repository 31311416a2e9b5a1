"""Reviews, and the tasks that their forms set."""

import re
from typing import NamedTuple

lazy from rapidfuzz.distance import OSA, Hamming

from kbcurate.db.transaction import Transaction
from kbcurate.errors import InputError, NotFoundError
from kbcurate.extract.extractor import Task

SHORTEST_WITH_SLIP = 5  # "HIV" is no slip for "HPIV".


class Review(NamedTuple):
    id: int
    name: str
    form: str | None
    approvals: int

    @property
    def is_default(self) -> bool:
        return self.name == self.form


def get_review(transaction: Transaction, name: str) -> Review:
    row = transaction.first(
        "SELECT id, name, form, approvals FROM kb_review WHERE name = :name", name=name
    )
    if row is None:
        like = _most_like(transaction, name)
        hint = f" Did you mean {like!r}?" if like else ""
        raise NotFoundError(
            f"There is no review {name!r}.{hint} `kbcurate status` lists the reviews."
        )
    return Review(*row)


def ensure_review(transaction: Transaction, name: str, form: str | None = None) -> Review:
    """The review of that name, created if need be, and given the form if it has none yet."""
    if not name.strip():
        raise InputError("A review needs a name. Give one with --review.")
    transaction.run(
        "INSERT INTO kb_review (name) SELECT CAST(:name AS TEXT) "
        "WHERE NOT EXISTS (SELECT 1 FROM kb_review WHERE name = :name) ON CONFLICT DO NOTHING",
        name=name,
    )
    review = get_review(transaction, name)
    if form is None or review.form is not None:
        return review
    transaction.run("UPDATE kb_review SET form = :form WHERE id = :id", form=form, id=review.id)
    return review._replace(form=form)


def check_new_name(transaction: Transaction, name: str) -> None:
    """Refuse to start a review in passing under what looks like a slip of another's name."""
    like = _most_like(transaction, name)
    if like and like != name and re.findall(r"\d+", like) == re.findall(r"\d+", name):
        raise InputError(
            f"There is no review {name!r}. Did you mean {like!r}? If it is a new one, "
            f'start it first: kbcurate form use FORM --review "{name}"'
        )


def reviews_of_study(transaction: Transaction, study_id: int) -> list[Review]:
    rows = transaction.rows(
        """
        SELECT r.id, r.name, r.form, r.approvals FROM kb_review r
        JOIN kb_review_study s ON s.review_id = r.id WHERE s.study_id = :study ORDER BY r.id
        """,
        study=study_id,
    )
    return [Review(*row) for row in rows]


def form_tasks(transaction: Transaction, form: str) -> list[Task]:
    row = transaction.first("SELECT results FROM kb_form WHERE name = :form", form=form)
    if row is None:
        raise NotFoundError(f"There is no form {form!r}. `kbcurate form` lists the forms.")
    fields = transaction.rows(
        "SELECT name, passage, description FROM kb_field WHERE form = :form ORDER BY position",
        form=form,
    )
    tasks = [Task("field", name, bool(passage), about) for name, passage, about in fields]
    return [*tasks, Task(row.results, row.results)] if row.results else tasks


def all_tasks(transaction: Transaction) -> dict[str, Task]:
    forms = transaction.column("SELECT name FROM kb_form ORDER BY name")
    return {task.name: task for form in forms for task in form_tasks(transaction, form)}


def get_task(transaction: Transaction, name: str) -> Task:
    tasks, key = all_tasks(transaction), "_".join(name.lower().replace("-", " ").split())
    if name not in tasks and key not in tasks:
        raise NotFoundError(f"There is no field {name!r}. Choose one of: {', '.join(tasks)}.")
    return tasks.get(name) or tasks[key]


def _most_like(transaction: Transaction, name: str) -> str | None:
    """The review of that name, give or take letter case and a dropped, added or swapped letter."""

    def is_slip(known: str, given: str) -> bool:
        # One letter in another's place tells reviews apart, as in hepatitis-b and hepatitis-c.
        is_variant = len(known) == len(given) and Hamming.distance(known, given) == 1
        slips = int(len(given) >= SHORTEST_WITH_SLIP and not is_variant)
        return OSA.distance(known, given) <= slips

    names: list[str] = transaction.column("SELECT name FROM kb_review ORDER BY id")
    if name in names:
        return name
    return next((known for known in names if is_slip(known.casefold(), name.casefold())), None)
