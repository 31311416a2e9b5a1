"""Forms, and the reviews that fill them in."""

from sqlalchemy import CheckConstraint
from sqlmodel import Field

from kbcurate.db.tables.base import Base, default_in_sql


class Form(Base, table=True):
    __tablename__ = "kb_form"
    __table_args__ = (CheckConstraint("results IN ('risk', 'accuracy')", "results"),)

    name: str = Field(primary_key=True)
    results: str | None  # The structured kind of entry that it collects besides its fields.


class FormField(Base, table=True):
    """Fields of one name share their labels and their model, whichever form they are in."""

    __tablename__ = "kb_field"

    form: str = Field(primary_key=True, foreign_key="kb_form.name")
    name: str = Field(primary_key=True)
    position: int
    passage: bool = default_in_sql("false")
    description: str = default_in_sql("''")


class Review(Base, table=True):
    """The review that bears a form's name is that form's default one."""

    __tablename__ = "kb_review"
    __table_args__ = (CheckConstraint("approvals IN (1, 2)", "approvals"),)

    id: int | None = Field(default=None, primary_key=True)
    name: str = Field(unique=True)
    form: str | None = Field(foreign_key="kb_form.name")  # Open until its first entries.
    approvals: int = default_in_sql("1")


class ReviewStudy(Base, table=True):
    __tablename__ = "kb_review_study"

    review_id: int = Field(primary_key=True, foreign_key="kb_review.id")
    study_id: int = Field(primary_key=True, foreign_key="kb_study.id", index=True)
    label: str | None = Field(index=True)  # "Smith 1997a" means one study only within a review.
