"""Working out what a sheet says, and which earlier import it continues. Nothing is written."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from kbcurate.db.forms import Form, FormField, list_forms
from kbcurate.db.transaction import Transaction
from kbcurate.db.vocabularies import load_vocabulary
from kbcurate.sheets.cells import Cell, column_keys, tidy
from kbcurate.sheets.grid import Grid
from kbcurate.sheets.headers import BUILT_IN_FIELDS, TARGETS, field_name
from kbcurate.sheets.layout import Layout
from kbcurate.sheets.mapping import IGNORE, choose_columns, find_heading, map_columns
from kbcurate.sheets.notation import find_notation
from kbcurate.sheets.options import SheetOptions
from kbcurate.sheets.proposing import require_understood
from kbcurate.sheets.reading import read_rows, split_rows
from kbcurate.sheets.row import Row
from kbcurate.sheets.store import StoredSheet, load_sheets
from kbcurate.vocab.vocabulary import Vocabulary

COVIDENCE_NUMBER = "covidence #"


@dataclass(frozen=True)
class Context:
    """What the database knows. The defaults are those of one that is yet to be made."""

    forms: Sequence[Form] = ()
    sheets: Sequence[StoredSheet] = ()
    vocabulary: Vocabulary = field(default_factory=Vocabulary)

    @classmethod
    def of(cls, transaction: Transaction) -> Self:
        return cls(list_forms(transaction), load_sheets(transaction), load_vocabulary(transaction))

    @property
    def fields(self) -> dict[str, bool]:
        """Whether each field holds a passage."""
        built_in = {name: name == "ascertainment" for name in BUILT_IN_FIELDS}
        return built_in | {f.name: f.passage for form in self.forms for f in form.fields}

    @property
    def passages(self) -> set[str]:
        return {name for name, is_passage in self.fields.items() if is_passage}


@dataclass(frozen=True)
class Plan:
    grid: Grid
    layout: Layout
    chosen: dict[str, str]
    rows: list[Row]
    new_fields: list[FormField]


def plan_import(grid: Grid, options: SheetOptions, context: Context) -> Plan:
    remembered = [key for sheet in context.sheets for key in sheet.chosen]
    heading = find_heading(grid, [*options.mapping, *remembered, *context.fields])
    header = heading[-1]
    chosen = choose_columns(str(grid), Layout(heading, {}), options.mapping, context.fields)
    chosen = _remembered(grid, header, context, chosen) | chosen
    layout = Layout(heading, map_columns(header, chosen, context.fields))
    questions = _covidence_questions(layout, chosen, context)
    layout = Layout(heading, layout.mapping | {key: f.name for key, f in questions.items()})
    require_understood(str(grid), layout, chosen)

    rows = split_rows(grid, layout)
    layout = replace(layout, notation=find_notation(layout, [row.cells for row in rows]))
    read_rows(layout, rows, context.passages, context.vocabulary)
    return Plan(grid, layout, chosen, rows, list(questions.values()))


def _remembered(
    grid: Grid, header: list[Cell], context: Context, given: dict[str, str]
) -> dict[str, str]:
    """The mapping that was last given for a sheet of this name, or with these very columns."""
    keys = set(column_keys(header))
    for sheet in reversed(context.sheets):
        is_alike = str(sheet) == str(grid) or keys >= sheet.layout.headers.keys()
        if is_alike and sheet.chosen and keys >= sheet.chosen.keys():
            moved = set(given.values()) - {IGNORE}
            return {key: target for key, target in sheet.chosen.items() if target not in moved}
    return {}


def _covidence_questions(
    layout: Layout, chosen: dict[str, str], context: Context
) -> dict[str, FormField]:
    """A Covidence template is the team's own form, so its questions become fields."""
    known = layout.results or set(layout.fields) & set(BUILT_IN_FIELDS)
    if COVIDENCE_NUMBER not in layout.headers or known:
        return {}
    return {
        key: FormField(name, context.fields.get(name, False), tidy(header))
        for key, header in layout.headers.items()
        if key not in (*layout.mapping, *chosen, COVIDENCE_NUMBER, "notes")
        and (name := field_name(header))
        and name not in TARGETS
    }
