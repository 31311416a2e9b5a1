"""The fields that a column can be mapped to, and the headers that are understood unasked."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from kbcurate.errors import InputError
from kbcurate.findings import KINDS, MEASURES
from kbcurate.sheets.cells import Cell, header_key, tidy

HEADER_SEARCH_ROWS = 30
LONGEST_FIELD_NAME = 120
IDENTITY = ("pmid", "doi", "pmcid", "title", "label", "identifiers")
SUBJECT = ("gene", "variant", "cancer", "subgroup", "sex", "race", "carriers")
INTERVAL = ("ci_lower", "ci_upper", "ci")
NUMBERS = ("estimate", *INTERVAL, "age")
# Where measures have columns of their own. "reported" is a yes-or-no column.
BY_MEASURE = tuple(f"{measure}_{part}" for measure in MEASURES for part in (*NUMBERS, "reported"))
ESTIMATES = tuple(f"{measure}_estimate" for measure in MEASURES)
RISK = (*SUBJECT, "measure", *NUMBERS, *BY_MEASURE, "or_or_beta")
COUNTS = ("tp", "fp", "fn", "tn")
RATES = ("sensitivity", "specificity")
ACCURACY = ("test", "threshold", *RATES, *COUNTS)
FIGURES = {*NUMBERS, *BY_MEASURE, "or_or_beta", "carriers", *RATES, *COUNTS}
ABOUT_THE_ROW = ("review", "reviewer", "status")
ONE_VALUE_A_ROW = ("field", "value", "code")
TARGETS = (*IDENTITY, *RISK, *ACCURACY, *ABOUT_THE_ROW, *ONE_VALUE_A_ROW)
BUILT_IN_FIELDS = ("index_test", "target_condition", "reference_standard", "ascertainment")

MEASURE_NAMES = {
    "OR": "or, aor, odds ratio, adjusted or, adjusted odds ratio",
    "HR": "hr, ahr, hazard ratio, adjusted hr, adjusted hazard ratio",
    "RR": "rr, relative risk, risk ratio",
    "SIR": "sir, standardized incidence ratio, standardised incidence ratio",
    "CR": "cr, cumulative risk, cumulative incidence, penetrance, lifetime risk",
}
INTERVAL_NAMES = {
    "ci_lower": "ci lower, lower ci, ci low, lower, low, ll, lcl, lci, lower limit, lower bound",
    "ci_upper": "ci upper, upper ci, ci high, upper, high, ul, ucl, uci, upper limit, upper bound",
    "ci": "ci, ci text, confidence interval, confidence intervals",
}
# Where a sheet has two columns for one field, the earlier name is read first.
NAMES = {
    "pmid": "pmid, pubmed id, pubmed, id pubmed, id pmid",
    "doi": "doi, id doi",
    "pmcid": "pmcid, pmc",
    "title": "title, article title, paper title, study title",
    "label": "label, study, study id, study label, study name, author year",
    "identifiers": "doi pmid other identifier, doi pmid, pmid doi",
    "review": "review, review name, review id",
    "reviewer": "reviewer name",
    "status": "status",
    "gene": "gene, genes, gene symbol, gene name, reported genes",
    "variant": "variant, snps, snp, rsid, mutation",
    "cancer": "cancer, new cancer, cancer type, cancer site, disease trait",
    "subgroup": "subgroup, subgroups, cancer subtype",
    "sex": "sex, gender",
    "race": "race, ethnicity",
    "carriers": "carriers, total carrier, n carriers, number of carriers",
    "measure": "measure, risk measure, effect measure",
    "estimate": "estimate, risk estimate, point estimate",
    "age": "age",
    "CR_age": "max age for cr, cr age",
    "or_or_beta": "or or beta",
    **INTERVAL_NAMES,
    "test": "test, test name",
    "threshold": "threshold, cut off, index threshold",
    "sensitivity": "sensitivity, sens",
    "specificity": "specificity, spec",
    "tp": "tp, true positive, true positives",
    "fp": "fp, false positive, false positives",
    "fn": "fn, false negative, false negatives",
    "tn": "tn, true negative, true negatives",
    "field": "field",
    "value": "value",
    "code": "code",
    "index_test": "index test, index tests",
    "target_condition": "target condition, target conditions",
    "reference_standard": "reference standard, reference standards, reference test, gold standard",
    "target_condition+reference_standard": "target condition and reference standard",
    "ascertainment": "ascertainment, ascertainment mechanism",
    "ascertainment.code": "ascertainment adjustment, ascertainment code",
}
_ASIDE = re.compile(r"^char:|\(.*| - .*|95 ?%|%|\bdescription\b|\bif other\b", re.IGNORECASE)
# Any other word beside a figure's name may change its meaning, as in "OR (log)" or "TP (IgM)".
_PLAIN_WORDS = re.compile(
    r"%|0|1|95|100|ci|confidence|interval|text|adjusted|n|no|number|count|y|yrs|years|percent"
    r"|percentage|proportion|[tf][pn]"
)


class Recognised(NamedTuple):
    rank: int
    target: str


def squeezed(header: Cell) -> str:
    return header_key(header).replace(" ", "")


def _spellings() -> Iterable[tuple[str, str]]:
    for target, names in NAMES.items():
        yield from ((name, target) for name in names.split(", "))
    for measure, names in MEASURE_NAMES.items():
        yield f"{measure} estimate", f"{measure}_estimate"
        yield from ((name, f"{measure}_estimate") for name in names.split(", "))
        for part, part_names in INTERVAL_NAMES.items():
            yield from ((f"{measure} {n}", f"{measure}_{part}") for n in part_names.split(", "))


KNOWN = {squeezed(name): target for name, target in _spellings()}
_RANKS = {name: rank for rank, name in enumerate(KNOWN)}


def without_asides(header: Cell) -> str:
    return _ASIDE.sub("", tidy(header))


def recognise(header: Cell) -> Recognised | None:
    """A header's field, also with units, instructions or Cochrane's prefix around it."""
    if not isinstance(header, str):
        return None
    for doubt, text in enumerate((header, re.sub(r"95 ?%?", "", header), without_asides(header))):
        if target := KNOWN.get(name := squeezed(text)):
            asides = set(header_key(header).split()) - set(header_key(text).split())
            is_plain = all(_PLAIN_WORDS.fullmatch(w) or KNOWN.get(w) == target for w in asides)
            if is_plain or target not in FIGURES or doubt < 2:
                return Recognised(doubt * len(KNOWN) + _RANKS[name], target)
    return None


def count_known(row: Iterable[Cell]) -> int:
    return len({known.target for known in map(recognise, row) if known})


def measure_named(text: str) -> str | None:
    _, target = recognise(text) or (0, "")
    return target.removesuffix("_estimate") if target in ESTIMATES else None


def field_name(text: Cell) -> str:
    return header_key(text).replace(" ", "_")[:LONGEST_FIELD_NAME]


def new_field_name(text: str) -> str:
    name = field_name(text)
    if name in ("", "ignore", *KINDS, *map(str.lower, TARGETS)):
        raise InputError(
            f"A field cannot be named {text!r}, which kbcurate uses. Add a word to it."
        )
    return name


def fields_of(target: str) -> list[str]:
    """The form fields that a target fills: none, one, or several joined by a plus sign."""
    return [] if target in TARGETS else target.removesuffix(".code").split("+")
