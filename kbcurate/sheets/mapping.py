"""Finding a sheet's header, and what each of its columns holds."""

import re
from collections.abc import Collection, Mapping

from kbcurate.errors import InputError
from kbcurate.findings import MEASURES
from kbcurate.sheets import headers
from kbcurate.sheets.cells import Cell, column_keys, header_key
from kbcurate.sheets.grid import Grid
from kbcurate.sheets.headers import ACCURACY, ESTIMATES, INTERVAL, RISK, squeezed, without_asides
from kbcurate.sheets.layout import Layout, UnknownLayoutError

IGNORE = "ignore"
_NAMES_A_RATIO = re.compile(r"\b(?:a?[OH]R|I?RR|S[IM]R|(?i:ratio|beta))\b")


def find_heading(grid: Grid, named: Collection[str]) -> list[list[Cell]]:
    """The rows down to the one with the most known headers, else the first well-filled one."""
    rows = grid.rows[: headers.HEADER_SEARCH_ROWS]
    widths = [sum(cell != "" for cell in row) for row in rows]
    if not any(widths):
        raise UnknownLayoutError(f"{grid} has no header row. Put one at the top of the sheet.")
    wanted = {squeezed(name) for name in named}
    known = [headers.count_known(row) + len(wanted & set(map(squeezed, row))) for row in rows]
    if max(known) > 1:
        return rows[: known.index(max(known)) + 1]
    return rows[: next(n for n, width in enumerate(widths) if width > max(widths) / 2) + 1]


def choose_columns(
    source: str, layout: Layout, given: Mapping[str, str], fields: Collection[str]
) -> dict[str, str]:
    """The user's mapping by column key. A long header may be named by its beginning."""
    names = {key: header_key(header) for key, header in layout.headers.items()}
    chosen = {}
    for column, target in given.items():
        wanted = header_key(column)
        matches = [key for key, name in names.items() if name == wanted]
        matches = matches or [key for key, name in names.items() if name.startswith(wanted)]
        if len(matches) != 1:
            raise UnknownLayoutError(
                f"{source} has {'several columns like' if matches else 'no column'} {column!r}. "
                f"Name one of: {layout.listed(matches or names)}."
            )
        chosen[matches[0]] = _target_named(target, fields)
    return chosen


def map_columns(
    header: list[Cell], chosen: Mapping[str, str], fields: Collection[str]
) -> dict[str, str]:
    """The user's choices, and for other columns the fields that their headers name."""
    columns = dict(zip(column_keys(header), header, strict=True))
    own_fields = {squeezed(name): name for name in fields if name not in headers.BUILT_IN_FIELDS}
    ranked = []
    for key, name in columns.items():
        own = own_fields.get(squeezed(key)) or own_fields.get(squeezed(without_asides(name)))
        if key not in chosen and (known := (-1, own) if own else headers.recognise(name)):
            ranked.append((known[0], key, known[1]))
    mapping = {key: target for key, target in chosen.items() if key in columns and target != IGNORE}
    taken = set(mapping.values()).difference(INTERVAL)  # Each measure may have an interval.
    mapping |= {key: target for _, key, target in sorted(ranked) if target not in taken}
    _settle_measures(mapping)
    _settle_intervals(columns, mapping, chosen)
    if "or_or_beta" in mapping.values() and "study" in mapping and "study" not in chosen:
        mapping["study"] = "title"  # As the GWAS Catalog uses the word.
    return _without_strays(mapping, chosen)


def _target_named(name: str, fields: Collection[str]) -> str:
    names = {squeezed(target): target for target in (*headers.TARGETS, *fields, IGNORE)}
    parts = [squeezed(part) or IGNORE for part in name.removesuffix(".code").split("+")]
    if all(part in names for part in parts):
        return "+".join(names[part] for part in parts) + ".code" * name.endswith(".code")
    if known := headers.recognise(name):
        return known.target
    plain = [target for target in headers.TARGETS if target not in headers.BY_MEASURE]
    raise InputError(
        f"There is no field {name!r}. Define it with `kbcurate form add FORM FIELD`, "
        f"or choose one of: {', '.join([*plain, 'OR_estimate', *fields, IGNORE])}."
    )


def _settle_measures(mapping: dict[str, str]) -> None:
    """Read "OR" beside "OR_Estimate" as yes or no, and a lone "OR (95% CI)" as the estimate."""
    spelled_out = {squeezed(key).rstrip("%") for key in mapping}
    for key, target in mapping.items():
        estimate = target.removesuffix("ci") + "estimate"
        if key.upper() in MEASURES and f"{key}estimate" in spelled_out:
            mapping[key] = f"{key.upper()}_reported"
        elif estimate in ESTIMATES and estimate not in mapping.values():
            mapping[key] = estimate


def _settle_intervals(
    columns: Mapping[str, Cell], mapping: dict[str, str], chosen: Collection[str]
) -> None:
    """Give a bare interval the measure before it. After several in a row, it serves them all."""
    if {"estimate", "or_or_beta"} & set(mapping.values()):
        return
    before: list[str | None] = []  # None stands for a ratio that is not read.
    has_interval = False
    for key, header in columns.items():
        target = mapping.get(key, "")
        if target in ESTIMATES or (not target and _NAMES_A_RATIO.search(str(header))):
            measure = target.removesuffix("_estimate") or None
            before, has_interval = [measure] if has_interval else [*before, measure], False
        elif target.endswith(INTERVAL):
            has_interval = True
            if target in INTERVAL and None in before and key not in chosen:
                del mapping[key]
            elif target in INTERVAL and len(before) == 1 and before[0]:
                mapping[key] = f"{before[0]}_{target}"


def _without_strays(mapping: dict[str, str], chosen: Mapping[str, str]) -> dict[str, str]:
    """Without rivals of chosen columns, and without such as Sex where they are part of nothing."""
    layout = Layout([], mapping)
    strays = {
        *(target for key, target in mapping.items() if key in chosen),
        *(() if "risk" in layout.results else RISK),
        *(() if "accuracy" in layout.results else ACCURACY),
        *(() if layout.has("field") and layout.has("value") else headers.ONE_VALUE_A_ROW),
    }
    renamed = {}
    if not layout.results and layout.fields:
        renamed["test"] = "index_test"
    elif layout.results == ["risk"] and not (layout.has("field", "estimate") or layout.measures):
        renamed["value"] = "estimate"
    elif layout.results == ["accuracy"] and not layout.has("threshold"):
        renamed["subgroup"] = "threshold"  # Or a subgroup's result would pass for the overall one.
    mapping = {key: renamed.get(target, target) for key, target in mapping.items()}
    return {key: target for key, target in mapping.items() if key in chosen or target not in strays}
