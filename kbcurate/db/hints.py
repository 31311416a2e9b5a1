"""What a review has accepted so far, as hints for reading its next paper."""

from collections import Counter, defaultdict

from kbcurate.db.transaction import Transaction
from kbcurate.findings import NOT_REPORTED

RECENT_VALUES = 1000  # So that a large review takes no longer than a small one.
VALUES_PER_FIELD = 20
LONGEST_VALUE = 100  # Longer ones are passages, which no other paper repeats.


class ReviewValues:
    def __init__(self, transaction: Transaction, review_id: int) -> None:
        rows = transaction.rows(
            """
            SELECT e.study_id, v.field, v.value
            FROM kb_entry e JOIN kb_field_value v ON v.entry_id = e.id
            WHERE e.review_id = :review AND e.status = 'accepted' AND e.kind = 'field'
            ORDER BY e.id DESC LIMIT :most
            """,
            review=review_id,
            most=RECENT_VALUES,
        )
        self._studies: dict[tuple[str, str], set[int]] = defaultdict(set)
        for study_id, field, value in rows:
            if value != NOT_REPORTED and len(value) <= LONGEST_VALUE:
                self._studies[field, value].add(study_id)

    def apart_from(self, study_id: int) -> dict[str, list[str]]:
        """By field, the commonest values of the other studies, since a study's own are answers."""
        uses = Counter({key: len(ids) - (study_id in ids) for key, ids in self._studies.items()})
        values: dict[str, list[str]] = defaultdict(list)
        for (field, value), count in uses.most_common():
            if count and len(values[field]) < VALUES_PER_FIELD:
                values[field].append(value)
        return dict(values)
