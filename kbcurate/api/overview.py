"""Pages of what the knowledge base holds. The next page is `after` the last item of this one."""

from collections.abc import Iterable

from kbcurate.api.base import Connected
lazy from kbcurate.curation.overview import (
    Grid,
    StandingVerdict,
    accepted_risks,
    list_reviews,
    load_grid,
    risk_cancers,
    risk_genes,
    standing_verdicts,
)
lazy from kbcurate.curation.signing import curator_name
lazy from kbcurate.db.entries import Entry
lazy from kbcurate.db.reviews import Review


class Overview(Connected):
    def reviews(self) -> list[Review]:
        """Every review by name, with its form and the approvals that an entry needs."""
        with self.database.read() as transaction:
            return list_reviews(transaction)

    def curator(self, name: str) -> str:
        """A name as decisions will record it. One that cannot sign is refused."""
        with self.database.read() as transaction:
            return curator_name(transaction, name)

    def verdicts(
        self, entry_ids: Iterable[int], *, viewer: str = ""
    ) -> dict[int, list[StandingVerdict]]:
        """The verdicts that count now on those entries that have any, and which are `viewer`'s."""
        with self.database.read() as transaction:
            return standing_verdicts(transaction, entry_ids, viewer)

    def risk_genes(self, *, after: str = "", limit: int = 200) -> list[str]:
        """The genes with accepted risks. One with hundreds of risks is listed in any case."""
        with self.database.read() as transaction:
            return risk_genes(transaction, after, limit)

    def risk_cancers(self, gene: str) -> list[str]:
        """Likewise a gene's cancers: "lung" covers "Lung Cancer", and "" risks that name none."""
        with self.database.read() as transaction:
            return risk_cancers(transaction, gene)

    def risks(self, gene: str, cancer: str, *, after: int = 0, limit: int = 200) -> list[Entry]:
        """The accepted risks of a cancer, by id. Pooled genes, as "MLH1,MSH2", stand apart."""
        with self.database.read() as transaction:
            return accepted_risks(transaction, gene, cancer, after, limit)

    def grid(self, review: str, *, after: int = 0, limit: int = 50) -> Grid:
        """A review's studies by id, with what is accepted and open for each field of its form."""
        with self.database.read() as transaction:
            return load_grid(transaction, review, after, limit)
