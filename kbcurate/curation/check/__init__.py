"""Auditing the accepted entries and the sheets behind them. Nothing is changed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, groupby

from kbcurate.curation.check.figures import check_duplicates, check_figures
from kbcurate.curation.check.genes import GeneCheck
from kbcurate.curation.check.papers import check_against_papers
from kbcurate.curation.check.problem import Fault, Problem
from kbcurate.curation.check.rows import check_sheets
from kbcurate.db.entries import Entry
from kbcurate.db.reviews import get_review
from kbcurate.db.transaction import Transaction
from kbcurate.sheets.export.selection import Selection
from kbcurate.sheets.store import load_sources


@dataclass(frozen=True)
class CheckReport:
    problems: list[Problem]
    unverified_genes: list[str]  # Well-formed symbols that only HGNC's list could confirm.


def check(transaction: Transaction, review: str | None = None) -> CheckReport:
    review_id = get_review(transaction, review).id if review else None
    genes = GeneCheck(transaction)
    entries = chain.from_iterable(Selection(review_id).batches(transaction))
    faults = [
        fault
        for _, of_study in groupby(entries, lambda entry: entry.study_id)
        for fault in _check_study(transaction, list(of_study), genes)
    ]
    sources = load_sources(transaction, [fault.entry.id for fault in faults])
    problems = []
    for entry, rule, message in faults:
        sheet, row = sources[entry.id] or (None, None)
        problems.append(Problem(rule, message, sheet, row, entry.id, entry.pmid))
    problems += check_sheets(transaction, review_id)
    # The measures of one row share its gene, and a repeated row repeats its entries.
    distinct = {
        (p.rule, p.sheet, p.row or p.entry_id, p.rule == "duplicate" or p.message): p
        for p in reversed(problems)
    }
    ordered = sorted(
        distinct.values(), key=lambda p: (p.rule, p.sheet or "", p.row or 0, p.message)
    )
    return CheckReport(ordered, sorted(genes.unverified))


def _check_study(
    transaction: Transaction, entries: Sequence[Entry], genes: GeneCheck
) -> Iterator[Fault]:
    yield from check_figures(entries)
    yield from check_duplicates(transaction, entries)
    yield from genes.check(entries)
    yield from check_against_papers(transaction, entries)
