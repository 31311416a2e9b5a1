"""Refusing a layout that is not understood, with a mapping to try instead."""

import re
from collections.abc import Collection, Iterator

from rapidfuzz import fuzz

from kbcurate.sheets import headers
from kbcurate.sheets.cells import header_key
from kbcurate.sheets.headers import COUNTS, ESTIMATES, FIGURES, IDENTITY, RATES, RISK
from kbcurate.sheets.layout import Layout, UnknownLayoutError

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
    "measure": "measure metric statistic type",
    "estimate": "estimate effect ratio risk odds or hr rr sir",
    "index_test": "index assay biomarker",
    "target_condition": "condition",
    "reference_standard": "standard comparator",
    "sensitivity": "sensitivity",
    "specificity": "specificity",
}


def require_understood(source: str, layout: Layout, chosen: Collection[str]) -> None:
    """Refuse a layout that names no study or no value, or that seems to leave a main one out."""
    _require_one_column_a_figure(source, layout)
    proposal = _propose(layout, chosen)
    if not layout.has(*IDENTITY):
        cause = "no column is known to name the study (pmid, doi, title or label)"
    elif not (layout.results or layout.fields or layout.has("value")):
        cause = "no column is known to hold a result or a field of a form"
    elif not _main_targets(layout, chosen).isdisjoint(proposal.values()):
        cause = "some columns look important but are not known"
    else:
        return
    pairs = (layout.mapping | proposal).items()
    flags = " ".join(f'--map "{layout.headers[key]}={target}"' for key, target in pairs)
    raise UnknownLayoutError(
        f"{source}: {cause}, so nothing was written. "
        f"Its columns are: {layout.listed(layout.headers)}. "
        + (f"Proposed mapping, to check and add: {flags}" if flags else 'Add --map "Column=field".')
    )


def _require_one_column_a_figure(source: str, layout: Layout) -> None:
    """Or one analysis's estimate could be paired with another's interval."""
    for target, keys in layout.columns.items():
        if target in FIGURES and len(keys) > 1:
            raise UnknownLayoutError(
                f"{source}: {layout.listed(keys)} would each give {target}, so nothing was "
                "written. Give each result a row of its own, or choose one column, as with "
                f'--map "{layout.headers[keys[0]]}={target}".'
            )


def _propose(layout: Layout, chosen: Collection[str]) -> dict[str, str]:
    proposal: dict[str, str] = {}
    unlikely = {*(RISK if layout.results == ["accuracy"] else ())}
    unlikely |= {"estimate", "measure"} if layout.measures or layout.has("or_or_beta") else set()
    for key, header in layout.headers.items():
        if key not in layout.mapping and key not in chosen and not headers.recognise(header):
            taken = {*layout.columns, *proposal.values(), *unlikely}
            if target := next((t for t in _guesses(header) if t not in taken), None):
                proposal[key] = target
    return proposal


def _guesses(header: str) -> Iterator[str]:
    """The likeliest first: by its opening words, as a misspelling, or by a word in it."""
    words = header_key(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header)).split()
    for opening in headers.without_asides(header), " ".join(words[:2]):
        if known := headers.recognise(opening):
            yield known.target
            return
    key = header_key(header)
    yield from (t for name, t in headers.KNOWN.items() if fuzz.ratio(key, name) > TYPO_SIMILARITY)
    yield from (target for target, hints in HINTS.items() if set(words) & set(hints.split()))


def _main_targets(layout: Layout, chosen: Collection[str]) -> set[str]:
    """What a sheet of this kind would hardly leave out. A mapping may leave out all but figures."""
    if chosen:
        has_figures = layout.has("estimate", "or_or_beta", *ESTIMATES, *COUNTS, *RATES)
        return set() if has_figures else {*COUNTS, *ESTIMATES, *["estimate"] * bool(layout.results)}
    main = {*COUNTS, *ESTIMATES, *(() if layout.has(*COUNTS) else RATES)}
    if "risk" in layout.results:
        main |= {"gene", "cancer", "estimate", *["measure"] * layout.has("estimate")}
        held = {target.removeprefix(f"{m}_") for target in layout.columns for m in layout.measures}
        if "ci" not in held and not layout.has("ci"):
            main |= {"ci_lower", "ci_upper"} - held
    return main
