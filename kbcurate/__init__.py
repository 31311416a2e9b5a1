"""Learn from a medical knowledge base and suggest new entries, with evidence, for sign-off."""

from typing import TYPE_CHECKING

from kbcurate.errors import KbcurateError

if TYPE_CHECKING:
    from kbcurate.api import KnowledgeBase

__all__ = ["KbcurateError", "KnowledgeBase"]
__version__ = "0.1.0"


def __getattr__(name: str) -> object:
    # Lazy, so that `kbcurate --help` and worker processes never load the database layer.
    if name == "KnowledgeBase":
        from kbcurate.api import KnowledgeBase

        return KnowledgeBase
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
