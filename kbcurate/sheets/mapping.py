"""Finding a sheet's header, and what each of its columns holds."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from rapidfuzz import fuzz

from kbcurate.errors import InputError
from kbcurate.findings import MEASURES
from kbcurate.sheets import headers
from kbcurate.sheets.cells import Cell, Cells, column_keys, header_key, tidy
from kbcurate.sheets.grid import Grid
from kbcurate.sheets.headers import (
    ACCURACY,
    COUNTS,
    IDENTITY,
    NUMBERS,
    RATES,
    RISK,
    squeezed,
    without_asides,
)

IGNORE = "ignore"
COLUMNS_LISTED = 25
TYPO_SIMILARITY = 89
# Words that suggest a field, but too loosely to act on unasked.
HINTS = {
    "pmid": "pmid pubmed medline",
    "title": "title",
    "label": "paper article reference citation author study",
    "gene": "gene genes locus symbol",
    "cancer": "cancer tumour tumor site disease phenotype outcome",
    "ci_lower": "lower low lo",
    "ci_upper": "upper high hi",
    "estimate": "estimate effect ratio risk odds or hr rr sir",
    "index_test": "index assay biomarker",
    "target_condition": "condition",
    "reference_standard": "standard comparator",
    "sensitivity": "sensitivity",
    "specificity": "specificity",
}


class UnknownLayoutError(InputError):
    """The headers are not understood well enough to store anything."""


@dataclass(frozen=True)
class Layout:
    heading: list[list[Cell]]  # The rows down to the header, which is the last.
    mapping: dict[str, str]  # Column key to target. Of two for one target, the first is preferred.
    decimal_mark: str | None = None
    proportions: Sequence[str] = ()  # The rates that run from 0 to 1.

    @cached_property
    def headers(self) -> dict[str, str]:
        return dict(zip(column_keys(self.heading[-1]), map(tidy, self.heading[-1]), strict=True))

    @cached_property
    def columns(self) -> dict[str, list[str]]:
        columns: dict[str, list[str]] = {}
        for key, target in self.mapping.items():
            columns.setdefault(target, []).append(key)
        return columns

    @cached_property
    def fields(self) -> list[str]:
        return list(dict.fromkeys(f for target in self.columns for f in headers.fields_of(target)))

    @cached_property
    def measures(self) -> list[str]:
        """Those that have columns of their own."""
        return [m for m in MEASURES if self.has(f"{m}_estimate", f"{m}_reported")]

    @cached_property
    def results(self) -> list[str]:
        risk = self.has("gene", "variant", "estimate", "or_or_beta") or bool(self.measures)
        return ["risk"] * risk + ["accuracy"] * self.has(*COUNTS, *RATES)

    def has(self, *targets: str) -> bool:
        return any(target in self.columns for target in targets)

    def cells_of(self, cells: Cells, targets: Iterable[str]) -> list[Cell]:
        return [cells[key] for t in targets for key in self.columns.get(t, ()) if key in cells]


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
    grid: Grid, header: list[Cell], given: Mapping[str, str], fields: Collection[str]
) -> dict[str, str]:
    """The user's mapping by column key. A long header may be named by its beginning."""
    keys = column_keys(header)
    chosen = {}
    for column, target in given.items():
        name = header_key(column)
        matches = [name] if name in keys else [key for key in keys if key.startswith(name)]
        if len(matches) != 1:
            raise UnknownLayoutError(
                f"{grid} has {'several columns like' if matches else 'no column'} {column!r}. "
                f"Name one of: {_listed(header)}."
            )
        chosen[matches[0]] = _target_named(target, fields)
    return chosen


def map_columns(
    header: list[Cell], chosen: Mapping[str, str], fields: Collection[str]
) -> dict[str, str]:
    """The user's choices, and for other columns the fields that their headers name."""
    keys = column_keys(header)
    own_fields = {squeezed(name): name for name in fields if name not in headers.BUILT_IN_FIELDS}
    ranked = []
    for key, name in zip(keys, header, strict=True):
        own = own_fields.get(squeezed(name)) or own_fields.get(squeezed(without_asides(name)))
        if key not in chosen and (known := (-1, own) if own else headers.recognise(name)):
            ranked.append((known[0], key, known[1]))
    taken = set(chosen.values())
    found = {key: target for _, key, target in sorted(ranked) if target not in taken}
    mapping = {key: t for key, t in (dict(chosen) | found).items() if key in keys and t != IGNORE}
    _settle_measures(keys, mapping)
    _settle_titles(mapping, chosen)
    return _without_strays(mapping, chosen)


def require_understood(grid: Grid, layout: Layout, chosen: Mapping[str, str]) -> None:
    """Refuse a layout that names no study or no value, or that seems to leave a main one out."""
    proposal = _propose(layout, chosen)
    if not layout.has(*IDENTITY):
        cause = "no column is known to name the study (pmid, doi, title or label)"
    elif not (layout.results or layout.fields or layout.has("value")):
        cause = "no column is known to hold a result or a field of a form"
    elif not chosen and _lacks_main_column(layout, proposal.values()):
        cause = "some columns look important but are not known"
    else:
        return
    pairs = (layout.mapping | proposal).items()
    flags = " ".join(f'--map "{layout.headers[key]}={target}"' for key, target in pairs)
    raise UnknownLayoutError(
        f"{grid}: {cause}, so nothing was written. Its columns are: {_listed(layout.heading[-1])}. "
        + (f"Proposed mapping, to check and add: {flags}" if flags else 'Add --map "Column=field".')
    )


def _listed(header: list[Cell]) -> str:
    names = [repr(tidy(name)[:40]) for name in header if name != ""]
    return ", ".join(names[:COLUMNS_LISTED]) + " and more" * (len(names) > COLUMNS_LISTED)


def _target_named(name: str, fields: Collection[str]) -> str:
    names = {squeezed(target): target for target in (*headers.TARGETS, *fields, IGNORE)}
    parts = [squeezed(part) or IGNORE for part in name.removesuffix(".code").split("+")]
    if all(part in names for part in parts):
        return "+".join(names[part] for part in parts) + ".code" * name.endswith(".code")
    if known := headers.recognise(name):
        return known[1]
    plain = [target for target in headers.TARGETS if target not in headers.BY_MEASURE]
    raise InputError(
        f"There is no field {name!r}. Define it with `kbcurate form add FORM FIELD`, "
        f"or choose one of: {', '.join([*plain, 'OR_estimate', *fields, IGNORE])}."
    )


def _settle_measures(keys: list[str], mapping: dict[str, str]) -> None:
    """Read "OR" beside "OR_Estimate" as yes or no; give a bare interval the measure before it."""
    spelled_out = {squeezed(key) for key in mapping}
    has_general = "estimate" in mapping.values()
    measure = None
    for key in filter(mapping.__contains__, keys):
        if key.upper() in MEASURES and f"{key}estimate" in {n.rstrip("%") for n in spelled_out}:
            mapping[key] = f"{key.upper()}_reported"
        elif mapping[key].endswith("_estimate") and mapping[key] in RISK:
            measure = mapping[key].removesuffix("_estimate")
        elif mapping[key] in headers.INTERVAL_NAMES and measure and not has_general:
            mapping[key] = f"{measure}_{mapping[key]}"


def _settle_titles(mapping: dict[str, str], chosen: Mapping[str, str]) -> None:
    if "or_or_beta" in mapping.values() and "study" in mapping and "study" not in chosen:
        mapping["study"] = "title"  # As the GWAS Catalog uses the word.


def _without_strays(mapping: dict[str, str], chosen: Mapping[str, str]) -> dict[str, str]:
    """Without columns such as Sex or Code, unless the sheet holds what they would be part of."""
    layout = Layout([], mapping)
    strays = {
        *(() if "risk" in layout.results else RISK),
        *(() if "accuracy" in layout.results else ACCURACY),
        *(() if layout.has("field") and layout.has("value") else headers.ONE_VALUE_A_ROW),
    }
    renamed = {}
    if not layout.results and layout.fields:
        renamed["test"] = "index_test"
    elif layout.results == ["accuracy"] and not layout.has("threshold"):
        renamed["subgroup"] = "threshold"  # Or a subgroup's result would pass for the overall one.
    mapping = {key: renamed.get(target, target) for key, target in mapping.items()}
    return {key: target for key, target in mapping.items() if key in chosen or target not in strays}


def _propose(layout: Layout, chosen: Mapping[str, str]) -> dict[str, str]:
    proposal: dict[str, str] = {}
    unlikely = RISK if layout.results == ["accuracy"] else ()
    for key, header in layout.headers.items():
        if key in layout.mapping or key in chosen or headers.recognise(header):
            continue
        words = set(header_key(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header)).split())
        typos = (t for name, t in headers.KNOWN.items() if fuzz.ratio(key, name) > TYPO_SIMILARITY)
        hinted = (target for target, hints in HINTS.items() if not words.isdisjoint(hints.split()))
        taken = {*layout.columns, *proposal.values(), *unlikely}
        if target := next((t for t in (*typos, *hinted) if t not in taken), None):
            proposal[key] = target
    return proposal


def _lacks_main_column(layout: Layout, proposed: Iterable[str]) -> bool:
    held = {target.partition("_")[2] for target in layout.columns if target in headers.BY_MEASURE}
    held |= {"estimate"} if layout.has("or_or_beta") else set()
    held |= set(NUMBERS[1:4]) if layout.has("ci") or "ci" in held else set()
    main = {"gene", "cancer", *NUMBERS[:3]} - held if "risk" in layout.results else set()
    return not main.isdisjoint(proposed)
