"""Values as a curator types them or a tool sends them, turned into an entry's values."""

import logging
import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from kbcurate.curation import display
from kbcurate.db.entries import value_columns
from kbcurate.db.reviews import all_tasks
from kbcurate.db.transaction import Transaction
from kbcurate.db.vocabularies import load_vocabulary
from kbcurate.errors import InputError
from kbcurate.findings import KINDS, MEASURES, NOT_REPORTED, Accuracy, FieldValue, Risk, Values
from kbcurate.readers.cleaning import clean
from kbcurate.sheets.cells import is_no_answer
from kbcurate.sheets.numbers import UnreadableError, read_count, read_number
from kbcurate.vocab.genes import canonical_gene

COUNTS = ("carriers", "tp", "fp", "fn", "tn")
PERCENTAGES = ("sensitivity", "specificity")
RISK_NUMBERS = ("estimate", "ci_lower", "ci_upper")
SEXES = ("female", "male", "both")
LONGEST_TEXT = 20_000
BLANK: dict[str, Values] = {"risk": Risk(), "field": FieldValue("", ""), "accuracy": Accuracy()}

logger = logging.getLogger(__name__)


def kind_with(columns: Collection[str]) -> str:
    """The kind of entry that has these values. No two kinds share a name."""
    kinds = [kind for kind in KINDS if set(map(_name, columns)) & set(value_columns(kind))]
    if len(kinds) != 1:
        choices = "; or ".join(", ".join(value_columns(kind)) for kind in KINDS)
        raise InputError(f"Give the values of one kind of entry: {choices}.")
    return kinds[0]


def new_values(transaction: Transaction, kind: str, given: Mapping[str, object]) -> Values:
    return with_changes(transaction, BLANK[kind], given)


def with_changes(transaction: Transaction, values: Values, typed: Mapping[str, object]) -> Values:
    columns = value_columns(values.kind)
    typed = {_name(given): value for given, value in typed.items()}
    changes: dict[str, Any] = {}
    for name, value in typed.items():
        if name not in columns:
            raise InputError(
                f"An entry of kind {values.kind} has no {name!r}. "
                f"Choose from: {', '.join(columns)}."
            )
        # A form sends back every value, and one that nobody touched must stay as it is.
        if not _is_unchanged(value, getattr(values, name)):
            changes[name] = _parse(transaction, name, value)
    changed = replace(values, **changes)
    if isinstance(changed, Risk):
        _check_risk(changed, any("%" in str(typed.get(name)) for name in RISK_NUMBERS))
    elif isinstance(changed, FieldValue) and not (changed.field and changed.value):
        raise InputError("A field's entry needs both field= and value=. To drop one, reject it.")
    if changed == BLANK[values.kind]:
        raise InputError("An entry needs at least one value. To drop one, reject it.")
    return changed


def _is_unchanged(typed: object, stored: object) -> bool:
    return typed == stored or (isinstance(stored, float) and typed == display.number(stored))


def has_odd_interval(values: Values) -> bool:
    """Whether a risk's interval is reversed or leaves out its estimate."""
    if not isinstance(values, Risk):
        return False
    numbers = [n for n in (values.ci_lower, values.estimate, values.ci_upper) if n is not None]
    return numbers != sorted(numbers)


def warn_if_odd(values: Values) -> None:
    """Papers do misprint intervals, and a curator may want to record what was printed."""
    if has_odd_interval(values):
        logger.warning("The interval is reversed or leaves out its estimate. Check the paper.")


def _name(given: str) -> str:
    return given.strip().lower().replace("-", "_").replace(" ", "_")


def _parse(transaction: Transaction, name: str, value: object) -> object:
    if value is None:
        return None
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise InputError(f"{name} must be text or a number. Give one value.")
    if len(str(value)) > LONGEST_TEXT:
        raise InputError(f"{name} is longer than {LONGEST_TEXT} characters. Shorten it.")
    if name in (*COUNTS, *PERCENTAGES, *RISK_NUMBERS, "age"):
        return _parse_number(name, value)
    text = clean(str(value))
    if not text:
        return None
    if name == "value" and is_no_answer(text):
        return NOT_REPORTED
    if name == "gene":
        vocabulary = load_vocabulary(transaction)
        genes = filter(None, map(str.strip, re.split("[,;]", text)))
        return ",".join(canonical_gene(gene, vocabulary) or gene for gene in genes) or None
    if name == "measure":
        return _choice(name, text.upper(), MEASURES)
    if name == "sex":
        return _choice(name, text.lower(), SEXES)
    if name == "field":
        fields = [task.name for task in all_tasks(transaction).values() if task.kind == "field"]
        return text if text in fields else _choice(name, _name(text), fields)
    return text


def _parse_number(name: str, value: str | float) -> float | None:
    cell = value if isinstance(value, str | float) else str(value)
    try:
        number = read_count(cell, None) if name in COUNTS else read_number(cell, None, percent=True)
    except UnreadableError as error:
        raise InputError(f"{name} {value!r} {error}. Write it like 1234 or 2.5.") from error
    if number is not None and number < 0:
        raise InputError(f"{name} {value!r} is negative. Check it against the paper.")
    if number is not None and name in PERCENTAGES and number > 100:
        raise InputError(f"{name} {value!r} is above 100. Give a percentage.")
    if number and name in PERCENTAGES and number <= 1 and "%" not in str(value):
        raise InputError(
            f"{name} {value!r} reads as a proportion. "
            f"Give a percentage: {number * 100:g}, or {number:g}% if that is meant."
        )
    return number


def _choice(name: str, text: str, choices: Collection[str]) -> str:
    if text not in choices:
        raise InputError(f"There is no {name} {text!r}. Choose from: {', '.join(choices)}.")
    return text


def _check_risk(risk: Risk, typed_as_percentage: bool) -> None:
    if typed_as_percentage and risk.measure != "CR":
        raise InputError("Only a cumulative risk is a percentage. Give measure=CR, or a ratio.")
    if risk.measure == "CR" and max(display.result_numbers(risk), default=0) > 100:
        raise InputError("A cumulative risk cannot be above 100. Give a percentage.")
