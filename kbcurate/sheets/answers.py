"""The answers that rows give to a form's fields."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence

from kbcurate.db.studies import title_key
from kbcurate.findings import NOT_REPORTED, Evidence, FieldValue, Finding
from kbcurate.sheets.cells import Cell, cell_text, comparable, is_no_answer, tidy
from kbcurate.sheets.formtext import data_items, plain_text, referenced_study
from kbcurate.sheets.headers import BUILT_IN_FIELDS, fields_of
from kbcurate.sheets.layout import Layout
from kbcurate.sheets.row import Row

INHERITED = (Evidence("Not given for this study; inherited from its review."),)


def read_answers(layout: Layout, rows: Sequence[Row], passages: Collection[str]) -> None:
    """Add field values to the rows of one review."""
    labelled: dict[str, Row] = {}
    for row in rows:
        labelled.setdefault(title_key(row.identity.label), row)
    targets = [t for t in layout.columns if fields_of(t) and not t.endswith(".code")]
    for row in rows:
        values = [*_one_value_a_row(layout, row)]
        for target in targets:
            values += _answers(layout, row, target, labelled, passages)
        distinct = {(value.field, value.value.casefold()): value for value in values}
        row.findings += map(Finding, distinct.values())
    _inherit(rows, [field for field in layout.fields if field not in passages])


def _one_value_a_row(layout: Layout, row: Row) -> Iterator[FieldValue]:
    field = layout.answer(row.cells, "field")
    for cell in layout.cells_of(row.cells, ["value"]) if field else ():
        value = NOT_REPORTED if is_no_answer(tidy(cell)) else tidy(cell)
        yield FieldValue(str(field), value, layout.answer(row.cells, "code"))


def _answers(
    layout: Layout, row: Row, target: str, labelled: dict[str, Row], passages: Collection[str]
) -> Iterator[FieldValue]:
    code = layout.answer(row.cells, f"{target}.code")
    code = code and comparable(code)
    texts = [_follow(key, row, labelled) for key in layout.columns[target]]
    if target in passages:
        passage = " ".join(" ".join(texts).split())
        if passage and not is_no_answer(passage):
            yield FieldValue(target, passage, code)
        elif passage or code:
            yield FieldValue(target, NOT_REPORTED, code)
        return
    fields = tuple(fields_of(target))
    for text in filter(None, texts):
        items = data_items(text, fields)
        if not items and len(fields) > 1:
            row.flag("unread", f"no label says which part is {' and which '.join(fields)}", text)
        yield from (FieldValue(field, value, code) for field, value in items)


def _follow(key: str, row: Row, labelled: dict[str, Row]) -> str:
    """The text of a cell, or of the same cell of the study that it refers to."""
    text, seen = _text(row.cells.get(key, "")), set()
    while label := referenced_study(text):
        if label in seen or title_key(label) not in labelled:
            row.flag("unread", "the reference leads to no answer in this sheet", text)
            return ""
        seen.add(label)
        text = _text(labelled[title_key(label)].cells.get(key, ""))
    return text


def _text(cell: Cell) -> str:
    return plain_text(cell_text(cell))


def _inherit(rows: Sequence[Row], fields: Iterable[str]) -> None:
    """Fill a study's blank from the review's own row, or from what all its other studies say."""
    answers: dict[str, dict[object, dict[str, str]]] = defaultdict(lambda: defaultdict(dict))
    for row in rows:
        study = row.identity if row.names_a_study else None
        for finding in row.findings:
            if isinstance(value := finding.values, FieldValue):
                answers[value.field][study][value.value.casefold()] = value.value
    for field in fields:
        by_study = answers[field]
        shared = by_study.pop(None, {})
        if not any(row.review and not row.names_a_study for row in rows):
            shared = _unanimous(by_study.values()) if field in BUILT_IN_FIELDS else {}
        for row in rows if shared else ():
            if row.names_a_study and row.identity not in by_study:
                values = shared.values()
                row.findings += [Finding(FieldValue(field, v), evidence=INHERITED) for v in values]


def _unanimous(answers: Iterable[dict[str, str]]) -> dict[str, str]:
    given = [answer for answer in answers if NOT_REPORTED not in answer]
    if len(given) < 2:
        return {}
    shared = set(given[0]).intersection(*given)
    return {key: min(answer[key] for answer in given) for key in sorted(shared)}
