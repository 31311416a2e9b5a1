"""The model that each task uses: the active stored one, or else the starter."""

from kbcurate import __version__
from kbcurate.db.transaction import Transaction
from kbcurate.extract.extractor import Task
from kbcurate.extract.saved import SavedModel


def active_model(transaction: Transaction, task: Task) -> SavedModel:
    row = transaction.first(
        "SELECT id, method, weights FROM kb_model WHERE task = :task AND active", task=task.name
    )
    if row is None:
        return SavedModel(task, f"starter {__version__}")
    return SavedModel(task, f"model {row.id} ({row.method})", row.method, bytes(row.weights))


def activate_model(transaction: Transaction, task: Task, model_id: int | None) -> None:
    """Make a stored model the task's active one; None goes back to the starter."""
    transaction.run(
        "UPDATE kb_model SET active = false WHERE task = :task AND active", task=task.name
    )
    if model_id is not None:
        transaction.run("UPDATE kb_model SET active = true WHERE id = :id", id=model_id)
