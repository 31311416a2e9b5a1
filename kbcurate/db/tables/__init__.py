"""The schema in SQLModel, from which migrations are generated and against which they are tested.

Commands use plain SQL instead, because importing these classes would double their start-up time.
"""

from kbcurate.db.tables import entries, learning, papers, reviews, sheets, vocabularies
from kbcurate.db.tables.base import Base

__all__ = ["entries", "learning", "metadata", "papers", "reviews", "sheets", "vocabularies"]

metadata = Base.metadata
