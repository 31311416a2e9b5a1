"""Which entries an export holds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from kbcurate.db.entries import Entry, id_batches, load_entries
from kbcurate.db.transaction import Transaction


@dataclass(frozen=True)
class Selection:
    review_id: int | None = None
    kind: str | None = None
    pending: bool = False

    @property
    def statuses(self) -> tuple[str, ...]:
        return ("accepted", "pending", "conflict") if self.pending else ("accepted",)

    @property
    def condition(self) -> str:
        """On `kb_entry e`, to be run with `parameters`."""
        review = " AND e.review_id = :review" if self.review_id else ""
        return f"e.status IN :statuses{review}" + (" AND e.kind = :kind" if self.kind else "")

    @property
    def parameters(self) -> dict[str, object]:
        return {"statuses": self.statuses, "review": self.review_id, "kind": self.kind}

    def batches(
        self, transaction: Transaction, also: str = "1 = 1", **parameters: object
    ) -> Iterator[list[Entry]]:
        """The entries study by study, a few thousand at a time."""
        rows = transaction.stream(
            f"SELECT e.id FROM kb_entry e WHERE {self.condition} AND {also} "
            "ORDER BY e.study_id, e.review_id, e.id",
            **self.parameters,
            **parameters,
        )
        for ids in id_batches(row[0] for row in rows):
            entries = load_entries(transaction, ids)
            yield [entry for entry in entries if entry.status in self.statuses]


def load_studies(
    transaction: Transaction, entries: Sequence[Entry]
) -> dict[tuple[str, int], dict[str, str | None]]:
    """What names each study of a batch, by review and id, since a review has its own labels."""
    rows = transaction.rows(
        """
        SELECT DISTINCT r.name, s.id, s.pmid, s.doi, s.pmcid, coalesce(m.label, s.label), s.title
        FROM kb_entry e JOIN kb_study s ON s.id = e.study_id JOIN kb_review r ON r.id = e.review_id
        LEFT JOIN kb_review_study m ON m.review_id = r.id AND m.study_id = s.id WHERE e.id IN :ids
        """,
        ids=[entry.id for entry in entries] or [0],
    )
    names = "pmid", "doi", "pmcid", "label", "title"
    return {(review, id_): dict(zip(names, rest, strict=True)) for review, id_, *rest in rows}
