"""Putting entries' values into a sheet's own columns."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from kbcurate.db.entries import as_dict
from kbcurate.findings import FieldValue, Values
from kbcurate.sheets.cells import Cells, cell_text
from kbcurate.sheets.headers import SUBJECT, fields_of
from kbcurate.sheets.layout import Layout
from kbcurate.sheets.placing import fits, targets
from kbcurate.sheets.store import gist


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
        _put(layout, cells, target, 0 if target.endswith("_reported") else None)
    for then, now in kept:
        if now:
            changed = _changed(layout, then, now)
            places = targets(layout, now)
            if "measure" in changed:
                changed += [part for part in places if part not in SUBJECT]
            parts = {p: target for p, target in places.items() if p in changed or target in cleared}
            _put_result(layout, cells, now, parts)
    return cells


def _put_result(layout: Layout, cells: Cells, result: Values, parts: dict[str, str]) -> None:
    values: dict[str, Any] = as_dict(result)
    for part, target in parts.items():
        if target.endswith("_reported"):
            _put(layout, cells, target, 1)
        elif target.rpartition("_")[2] == "ci":
            _put(layout, cells, target, _interval(layout, values["ci_lower"], values["ci_upper"]))
        elif part != "measure" or target == "measure":
            is_scaled = target in layout.proportions and values[part] is not None
            _put(
                layout, cells, target, round(values[part] / 100, 12) if is_scaled else values[part]
            )


def _interval(layout: Layout, lower: float | None, upper: float | None) -> str | None:
    if lower is None and upper is None:
        return None
    bounds = ("NR" if bound is None else cell_text(bound) for bound in (lower, upper))
    return f"[{'-'.join(bounds)}]".replace(".", layout.decimal_mark or ".")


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


def _put(layout: Layout, cells: Cells, target: str, value: str | float | None) -> None:
    """Write the preferred column, and empty the others, which would now contradict it."""
    keys = layout.columns.get(target, [])
    for key in keys:
        cells.pop(key, None)
    if keys and value not in (None, ""):
        cells[keys[0]] = value if isinstance(value, str) else float(value or 0)
