"""What a review's methods section must disclose about suggestions and their sign-off."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from kbcurate.db.decisions import name_key
from kbcurate.db.entries import proposed_values
from kbcurate.db.reviews import get_review
from kbcurate.db.transaction import Transaction

# Entries with their review and their field or kind, of one review or of all.
ENTRIES = """
    SELECT e.*, r.name AS review, coalesce(f.field, e.kind) AS task
    FROM kb_entry e JOIN kb_review r ON r.id = e.review_id
    LEFT JOIN kb_field_value f ON f.entry_id = e.id
    WHERE e.status <> 'superseded' AND e.review_id = coalesce(:review, e.review_id)
"""

Topic = tuple[str, str]  # A review, and a field or kind.


class Suggester(NamedTuple):
    task: str
    name: str
    origin: str  # "model" or "tool".
    suggestions: int
    trained_on_papers: int | None = None
    held_back_papers: int | None = None
    held_back_score: float | None = None


class Outcomes(NamedTuple):
    review: str
    task: str
    suggested: int
    accepted: int  # As suggested.
    edited: int  # Accepted with other values.
    rejected: int
    waiting: int
    entered: int  # Accepted entries that a curator added.
    imported: int
    judged_twice: int
    agreed: int
    kappa: float | None  # Cohen's; None where chance alone would give full agreement.


@dataclass(frozen=True)
class Report:
    approvals: dict[str, int]  # By review.
    suggesters: list[Suggester]
    outcomes: list[Outcomes]


def build_report(transaction: Transaction, review: str | None) -> Report:
    review_id = None if review is None else get_review(transaction, review).id
    counts, pairs = _counts(transaction, review_id), _first_opinions(transaction, review_id)
    outcomes = [_outcomes(topic, counts[topic], pairs[topic]) for topic in sorted(counts)]
    approvals = {
        name: needed
        for name, needed in transaction.rows("SELECT name, approvals FROM kb_review ORDER BY name")
        if name == review or any(name == topic[0] for topic in counts)
    }
    return Report(approvals, _suggesters(transaction, review_id), outcomes)


def cohens_kappa(pairs: Counter[tuple[bool, bool]]) -> float | None:
    total = pairs.total()
    first, second = (sum(n for pair, n in pairs.items() if pair[side]) for side in (0, 1))
    by_chance = first * second + (total - first) * (total - second)
    agreed = pairs[True, True] + pairs[False, False]
    return None if by_chance == total**2 else (agreed * total - by_chance) / (total**2 - by_chance)


def _outcomes(topic: Topic, counts: Counter[str], pairs: Counter[tuple[bool, bool]]) -> Outcomes:
    fates = [counts[name] for name in ("accepted", "edited", "rejected", "waiting")]
    agreement = pairs.total(), pairs[True, True] + pairs[False, False], cohens_kappa(pairs)
    return Outcomes._make(
        (*topic, sum(fates), *fates, counts["person"], counts["import"], *agreement)
    )


def _counts(transaction: Transaction, review_id: int | None) -> dict[Topic, Counter[str]]:
    counts: dict[Topic, Counter[str]] = defaultdict(Counter)
    for review, task, origin, status, count in transaction.rows(
        f"SELECT review, task, origin, status, count(*) FROM ({ENTRIES}) e GROUP BY 1, 2, 3, 4",
        review=review_id,
    ):
        if origin in ("person", "import"):
            counts[review, task][origin] += count if status == "accepted" else 0
        else:
            fate = status if status in ("accepted", "rejected") else "waiting"
            counts[review, task][fate] += count
    revised = transaction.rows(
        f"SELECT id, review, task FROM ({ENTRIES}) e "
        "WHERE status = 'accepted' AND revision > 1 AND origin IN ('model', 'tool')",
        review=review_id,
    )
    changed = proposed_values(transaction, [row.id for row in revised])
    for entry_id, review, task in revised:
        if entry_id in changed:
            counts[review, task].update(accepted=-1, edited=1)
    return counts


def _first_opinions(
    transaction: Transaction, review_id: int | None
) -> dict[Topic, Counter[tuple[bool, bool]]]:
    """Whether each of the first two curators to judge the same values approved them.

    An edit counts against the values that it replaced, and later consensus does not count.
    """
    editors = transaction.column("SELECT DISTINCT editor FROM kb_edit WHERE editor IS NOT NULL")
    keys = {editor: name_key(transaction, editor) for editor in editors}
    rows = transaction.stream(
        f"""
        SELECT e.id, e.review, e.task, o.revision, o.who, o.verdict FROM ({ENTRIES}) e JOIN (
            SELECT entry_id, revision, 0 AS step, id, curator_key AS who, verdict FROM kb_decision
            WHERE curator <> 'import' AND verdict IN ('accept', 'reject')
            UNION ALL
            SELECT entry_id, revision - 1, 1, 0, editor, 'edit' FROM kb_edit
            WHERE editor IS NOT NULL
        ) o ON o.entry_id = e.id
        ORDER BY e.id, o.revision, o.step, o.id
        """,
        review=review_id,
    )
    pairs: dict[Topic, Counter[tuple[bool, bool]]] = defaultdict(Counter)
    for (_, review, task), opinions in groupby(rows, lambda row: row[:3]):
        pair = _first_pair(
            (revision, keys[who] if verdict == "edit" else who, verdict == "accept")
            for *_, revision, who, verdict in opinions
        )
        if pair:
            pairs[review, task][pair] += 1
    return pairs


def _first_pair(opinions: Iterable[tuple[int, str, bool]]) -> tuple[bool, bool] | None:
    """In the order of the curators' names, so that each is the same rater throughout."""
    by_revision: dict[int, dict[str, bool]] = defaultdict(dict)
    for revision, curator, approves in opinions:
        by_revision[revision][curator] = approves
        if len(by_revision[revision]) == 2:
            (_, first), (_, second) = sorted(by_revision[revision].items())
            return first, second
    return None


def _suggesters(transaction: Transaction, review_id: int | None) -> list[Suggester]:
    rows = transaction.rows(
        f"""
        SELECT used.*, m.papers, m.held_back_papers, m.held_back_score
        FROM (
            SELECT task, author, origin, count(*) FROM ({ENTRIES}) e
            WHERE origin IN ('model', 'tool') GROUP BY 1, 2, 3
        ) used
        LEFT JOIN kb_model m
            ON used.origin = 'model' AND used.author = 'model ' || m.id || ' (' || m.method || ')'
        ORDER BY 1, 2
        """,
        review=review_id,
    )
    return [Suggester(*row) for row in rows]
