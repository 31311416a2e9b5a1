"""Putting entries' values into a sheet's own columns."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from kbcurate.db.entries import as_dict
from kbcurate.findings import FieldValue, Values
from kbcurate.sheets.cells import Cell, Cells, Percent, cell_text
from kbcurate.sheets.headers import RATES, SUBJECT, fields_of
from kbcurate.sheets.layout import Layout
from kbcurate.sheets.placing import fits, targets
from kbcurate.sheets.store import gist

FIGURES = ("estimate", "ci_lower", "ci_upper")


class Stated(NamedTuple):
    then: Values  # What the row says.
    now: Values | None  # What its entry says; None if that is not to be exported.


def rewrite_row(layout: Layout, cells: Cells, stated: Sequence[Stated]) -> list[Cells]:
    """A row as its entries stand now: untouched, changed, gone, or split between two subjects."""
    if all(now and not _changed(layout, then, now) for then, now in stated):
        return [cells]
    stated = [Stated(then, now if now and fits(layout, now) else None) for then, now in stated]
    results = [item for item in stated if not isinstance(item.then, FieldValue)]
    if not any(item.now for item in results or stated):
        return []

    cells = dict(cells)
    answers = [item for item in stated if isinstance(item.then, FieldValue)]
    touched = [item for item in answers if not item.now or _changed(layout, item.then, item.now)]
    homes = {_home(layout, values) for item in touched for values in item if values}
    for home in homes:
        values = [now for _, now in answers if isinstance(now, FieldValue)]
        _put_answers(layout, cells, home, [v for v in values if _home(layout, v) == home])
    return [_with_results(layout, cells, results, kept) for kept in _by_subject(results)] or [cells]


def new_rows(layout: Layout, study: Cells, entries: Iterable[Values]) -> list[Cells]:
    """A row for each of a study's results, all with its answers; or one with its answers alone."""
    homes: dict[str, list[FieldValue]] = defaultdict(list)
    results = []
    for values in entries:
        if isinstance(values, FieldValue):
            homes[_home(layout, values)].append(values)
        else:
            results.append(values)
    rows = []
    for answer in homes.pop("value", []):
        rows.append(dict(study))
        _put_answers(layout, rows[-1], "value", [answer])
    shared = dict(study)
    for home, answers in homes.items():
        _put_answers(layout, shared, home, answers)
    for result in results:
        rows.append(dict(shared))
        _put_result(layout, rows[-1], result, targets(layout, result))
    return rows if results or not homes else [*rows, shared]


def _changed(layout: Layout, then: Values, now: Values) -> list[str]:
    """The parts that differ, of those that the sheet could show."""
    if then == now:
        return []
    before, after = as_dict(then), as_dict(now)
    parts = targets(layout, then) | targets(layout, now)
    return [name for name in parts if gist(str(before[name])) != gist(str(after[name]))]


def _home(layout: Layout, values: Values) -> str:
    return targets(layout, values).get("value", "")


def _by_subject(results: Sequence[Stated]) -> list[list[Stated]]:
    """The results that can share a row: those of one subject, in different measures."""
    groups: dict[object, list[Stated]] = defaultdict(list)
    measures: dict[object, int] = defaultdict(int)
    for item in results:
        if item.now:
            subject = tuple(getattr(item.now, name, None) for name in SUBJECT)
            measure = subject, getattr(item.now, "measure", None)
            measures[measure] += 1
            groups[subject, measures[measure]].append(item)
    return list(groups.values())


def _with_results(
    layout: Layout, cells: Cells, results: Sequence[Stated], kept: Sequence[Stated]
) -> Cells:
    cells, cleared = dict(cells), set()
    for item in results:
        if item not in kept or (item.now and "measure" in _changed(layout, item.then, item.now)):
            cleared |= {t for part, t in targets(layout, item.then).items() if part not in SUBJECT}
    for target in cleared:
        _put(layout, cells, target, 0.0 if target.endswith("_reported") else None)
    for then, now in kept:
        if now:
            changed = _changed(layout, then, now)
            places = targets(layout, now)
            if "measure" in changed:
                changed += [part for part in places if part not in SUBJECT]
            if "estimate" in changed and places.get("estimate") in layout.notation.with_intervals:
                changed += FIGURES  # The cell that is replaced may have held them all.
            parts = {p: target for p, target in places.items() if p in changed or target in cleared}
            _put_result(layout, cells, now, parts)
    return cells


def _put_result(layout: Layout, cells: Cells, result: Values, parts: dict[str, str]) -> None:
    places = targets(layout, result)
    for part, target in parts.items():
        if part != "measure" or target not in map(places.get, FIGURES):
            _put(layout, cells, target, _cell(layout, as_dict(result), part, places))


def _cell(layout: Layout, values: dict[str, Any], part: str, places: dict[str, str]) -> Cell | None:
    """What goes into the column of one part of a result, in the sheet's notation."""
    notation, target = layout.notation, places[part]
    scale = places.get("estimate") if part in FIGURES and values["measure"] == "CR" else None
    needs_sign = (target if part in RATES else scale) in notation.unclear_scales

    def written(name: str) -> Cell | None:
        value: str | float | None = values[name]
        if isinstance(value, str | None):
            return value
        if needs_sign:
            return Percent(value / 100)
        return round(value / 100, 12) if target in notation.proportions else float(value)

    if target.endswith("_reported"):
        return 1.0
    sharing = [name for name in FIGURES if places.get(name) == target]
    if len(sharing) < 2 or values["ci_lower"] is values["ci_upper"] is None:
        return written("estimate" if "estimate" in sharing else part)
    estimate, lower, upper = ("NR" if (c := written(n)) is None else cell_text(c) for n in FIGURES)
    text = f"{estimate} ({lower}-{upper})" if "estimate" in sharing else f"[{lower}-{upper}]"
    return text.replace(".", notation.decimal_mark or ".")


def _put_answers(layout: Layout, cells: Cells, home: str, answers: Sequence[FieldValue]) -> None:
    lists = defaultdict(list)
    for answer in answers:
        lists[answer.field].append(answer.value)
    lines = ["; ".join(values) for values in lists.values()]
    if len(fields_of(home)) > 1:
        labels = (field.replace("_", " ").capitalize() for field in lists)
        lines = [f"{label}: {line}" for label, line in zip(labels, lines, strict=True)]
    code = next((answer.code for answer in answers if answer.code), None)
    _put(layout, cells, home, "\n".join(lines))
    _put(layout, cells, "code" if home == "value" else f"{home}.code", code)
    if home == "value":
        _put(layout, cells, "field", next(iter(lists), None))


def _put(layout: Layout, cells: Cells, target: str, value: Cell | None) -> None:
    """Write the preferred column, and empty the others, which would now contradict it."""
    keys = layout.columns.get(target, [])
    for key in keys:
        cells.pop(key, None)
    if keys and value is not None and value != "":
        cells[keys[0]] = value
