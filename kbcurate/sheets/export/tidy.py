"""One row an entry, with its evidence and sign-off."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import NormalDist

from kbcurate.db.entries import Entry, as_dict, value_columns
from kbcurate.db.transaction import Transaction
from kbcurate.findings import KINDS, Risk, Values
from kbcurate.sheets.export.files import Listed, Table
from kbcurate.sheets.export.selection import Selection, load_studies
from kbcurate.sheets.headers import COUNTS
from kbcurate.sheets.store import load_sources

BEFORE = ("id", "review", "study_id", "pmid", "doi", "pmcid", "label", "title", "report", "kind")
AFTER = ("status", "score", "evidence", "approved_by", "approved_at", "origin", "author", "source")
FOR_METAFOR = ("yi", "sei")
Z_95 = NormalDist().inv_cdf(0.975)


def tidy_table(transaction: Transaction, selection: Selection) -> Table:
    present = transaction.column(
        f"SELECT DISTINCT e.kind FROM kb_entry e WHERE {selection.condition}",
        **selection.parameters,
    )
    kinds = [kind for kind in KINDS if kind in (present or [selection.kind or kind])]
    values = [name for kind in kinds for name in value_columns(kind)]
    keys = [*BEFORE, *values, *(FOR_METAFOR if "risk" in kinds else ()), *AFTER]
    header = [key.upper() if key in COUNTS else key for key in keys]  # As mada requires.
    rows = (
        [record.get(key) for key in keys]
        for entries in selection.batches(transaction)
        for record in _records(transaction, entries)
    )
    return Table("entries", [header], rows, keys=keys)


def _records(transaction: Transaction, entries: Sequence[Entry]) -> Iterator[dict[str, object]]:
    ids = [entry.id for entry in entries]
    studies = load_studies(transaction, entries)
    approvals, sources = _approvals(transaction, ids), load_sources(transaction, ids)
    for entry in entries:
        signed = approvals[entry.id]
        yield {
            **vars(entry),
            **studies[entry.review, entry.study_id],
            **as_dict(entry.values),
            **_log_ratio(entry.values),
            "kind": entry.kind,
            "evidence": Listed(map(as_dict, entry.evidence)),
            "approved_by": "; ".join(signed) or None,
            "approved_at": max(signed.values(), default=None),
            "source": sources[entry.id] and str(sources[entry.id]),
        }


def _approvals(transaction: Transaction, ids: list[int]) -> dict[int, dict[str, str]]:
    """Of each entry, the curators whose approval of its present values stands, and its time."""
    approvals: dict[int, dict[str, str]] = defaultdict(dict)
    for entry_id, curator, decided_at in transaction.rows(
        "SELECT entry_id, curator, decided_at FROM kb_verdicts "
        "WHERE entry_id IN :ids AND verdict = 'accept' ORDER BY entry_id, id",
        ids=ids or [0],
    ):
        approvals[entry_id][curator] = str(decided_at)
    return approvals


def _log_ratio(risk: Values) -> dict[str, float]:
    """A ratio's logarithm and standard error, if a 95% interval around it gives one."""
    if not isinstance(risk, Risk) or risk.measure in (None, "CR"):
        return {}
    lower, estimate, upper = risk.ci_lower or 0, risk.estimate or 0, risk.ci_upper or 0
    if not 0 < lower <= estimate <= upper or lower == upper:
        return {}
    return {"yi": math.log(estimate), "sei": math.log(upper / lower) / (2 * Z_95)}
