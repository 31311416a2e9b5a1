"""A model as plain values, which can be stored or sent to another process."""

from dataclasses import dataclass, field
from functools import lru_cache

from kbcurate.errors import DatabaseError
from kbcurate.extract.extractor import Extractor, Task
from kbcurate.extract.methods import DEFAULT, extractor_class


@dataclass(frozen=True)
class SavedModel:
    task: Task
    version: str  # Recorded with each entry that it suggests.
    method: str = DEFAULT
    weights: bytes | None = field(default=None, repr=False)  # None for the starter weights.

    def load(self) -> Extractor:
        return _load(self)


@lru_cache(maxsize=16)
def _load(model: SavedModel) -> Extractor:
    extractor = extractor_class(model.task, model.method)
    if model.weights is None:
        return extractor.start(model.task)
    try:
        return extractor.load(model.task, model.weights)
    except (ValueError, LookupError, TypeError) as error:
        raise DatabaseError(
            f"The stored {model.version} for {model.task.name} is damaged. "
            "Go back to the starter with `kbcurate train --reset`."
        ) from error
