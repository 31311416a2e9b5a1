"""Writing decisions. The database's triggers work out what follows from them."""

from collections.abc import Sequence

from kbcurate.db.transaction import Transaction


def accept_imported(transaction: Transaction, entry_ids: Sequence[int], source: str) -> None:
    """Record an import as a decision, which accepts at once whatever the review's rule."""
    rows = [(entry_id, "accept", "import", source) for entry_id in entry_ids]
    transaction.insert_many("kb_decision", ("entry_id", "verdict", "curator", "note"), rows)
