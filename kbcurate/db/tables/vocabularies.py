"""Imported vocabularies."""

from sqlmodel import Field

from kbcurate.db.tables.base import Base


class Vocabulary(Base, table=True):
    """One source's word lists, each packed whole, since `suggest` always reads all of a list."""

    __tablename__ = "kb_vocabulary"

    name: str = Field(primary_key=True)
    source: str
    gene_count: int
    cancer_count: int
    concept_count: int
    genes: bytes
    cancers: bytes
    concepts: bytes
