"""Writing decisions. The database's triggers work out what follows from them."""

from collections.abc import Iterable, Mapping

from kbcurate.db.entries import id_batches
from kbcurate.db.transaction import Transaction

IMPORT = "import"  # The curator of an import's decision. No person may go by this name.

# Entry ids, or a mapping from each id to the revision that the curator was shown.
Shown = Iterable[int] | Mapping[int, int | None]


def decide(
    transaction: Transaction, entry_ids: Iterable[int], verdict: str, curator: str, note: str | None
) -> None:
    """Record `accept`, `reject`, `reopen` or `withdraw` for each entry."""
    for ids in id_batches(entry_ids):
        transaction.run(
            """
            INSERT INTO kb_decision (entry_id, verdict, curator, note)
            SELECT id, :verdict, :curator, :note FROM kb_entry WHERE id IN :ids ORDER BY id
            """,
            verdict=verdict,
            curator=curator,
            note=note,
            ids=ids,
        )


def accept_imported(transaction: Transaction, entry_ids: Iterable[int], source: str) -> None:
    """An import's decision is enough alone, even where a review asks for two curators."""
    decide(transaction, entry_ids, "accept", IMPORT, source)


def withdraw_imported(transaction: Transaction, entry_ids: Iterable[int], source: str) -> None:
    """Supersede imported entries that their sheet no longer holds and no person has decided on."""
    decide(transaction, entry_ids, "withdraw", IMPORT, source)


def name_key(transaction: Transaction, name: str) -> str:
    """What the triggers store as `curator_key`, by which two spellings count as one curator."""
    letters, folded = transaction.rows("SELECT letters, folded FROM kb_name_folding")[0]
    return name.translate(str.maketrans(letters[: len(folded)], folded, letters[len(folded) :]))
