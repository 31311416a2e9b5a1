"""Where in a sheet's own columns an entry's values belong."""

from dataclasses import replace
from typing import Any

from kbcurate.db.entries import value_columns
from kbcurate.findings import FieldValue, Risk, Values
from kbcurate.sheets.headers import NUMBERS, fields_of
from kbcurate.sheets.layout import Layout


def targets(layout: Layout, values: Values) -> dict[str, str]:
    """For each part of an entry that the sheet has a column for, that column's target."""
    if isinstance(values, FieldValue):
        holding = (t for t in layout.columns if values.field in fields_of(t) and ".code" not in t)
        home = next(holding, "value")
        code = "code" if home == "value" else f"{home}.code"
        places = {"field": home, "value": home, "code": code}
    elif values.kind not in layout.results:
        places = {}
    else:
        places = {name: name for name in value_columns(values.kind)}
        if isinstance(values, Risk):
            places |= _figure_targets(layout, values.measure)
        elif not layout.has("test"):
            places["test"] = "index_test"
    return {name: target for name, target in places.items() if layout.has(target)}


def fits(layout: Layout, values: Values) -> bool:
    """Whether the sheet has a column for what an entry is mainly about."""
    places = targets(layout, values)
    if isinstance(values, Risk) and values.estimate is not None:
        return "estimate" in places and (values.measure is None or "measure" in places)
    return bool(places)


def as_held(layout: Layout, values: Values) -> Values:
    """The values without the parts that the sheet has no column for."""
    held = {*targets(layout, values), "field", "value"}
    emptied: dict[str, Any] = {n: None for n in value_columns(values.kind) if n not in held}
    return replace(values, **emptied)


def _figure_targets(layout: Layout, measure: str | None) -> dict[str, str]:
    if measure in layout.measures or (measure == "CR" and layout.has("CR_age")):
        own = {part: f"{measure}_{part}" for part in NUMBERS}
        places = {part: own[part] if layout.has(own[part]) else part for part in NUMBERS}
    else:
        places = {part: part for part in NUMBERS}
    if measure == "OR" and layout.has("or_or_beta"):
        places["estimate"] = "or_or_beta"
    interval = places.pop("ci")
    if not layout.has(interval) and places["estimate"] in layout.notation.with_intervals:
        interval = places["estimate"]
    for bound in ("ci_lower", "ci_upper"):
        if not layout.has(places[bound]):
            places[bound] = interval
    if places["estimate"] != "estimate":
        places["measure"] = places["estimate"]
    if layout.has(f"{measure}_reported"):
        places["measure"] = f"{measure}_reported"
    elif not layout.has(places["estimate"]):
        return dict.fromkeys(places, "")
    return places
