"""Learn from a medical knowledge base and suggest new entries, with evidence, for sign-off."""

from kbcurate.errors import KbcurateError

# Lazy, so that `kbcurate --help` and worker processes never load the database layer.
lazy from kbcurate.api import KnowledgeBase

__all__ = ["KbcurateError", "KnowledgeBase"]
__version__ = "0.1.0"
