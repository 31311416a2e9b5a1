"""What all tables share."""

from typing import Any

from sqlalchemy import DateTime, MetaData, func, text
from sqlmodel import Field, SQLModel


class Base(SQLModel):
    # Our own metadata, so that a program with SQLModel tables of its own never creates ours.
    metadata = MetaData(
        naming_convention={
            "pk": "%(table_name)s_pkey",
            "fk": "%(table_name)s_%(column_0_name)s_fkey",
            "uq": "%(table_name)s_%(column_0_N_name)s_key",
            "ix": "%(table_name)s_%(column_0_N_name)s_idx",
            "ck": "%(table_name)s_%(constraint_name)s",
        }
    )


def default_in_sql(expression: str) -> Any:
    """A default that also holds for a row inserted from a SQL shell."""
    return Field(sa_column_kwargs={"server_default": text(expression)})


def timestamp() -> Any:
    return Field(
        sa_type=DateTime(timezone=True),
        sa_column_kwargs={"server_default": func.current_timestamp()},
    )
