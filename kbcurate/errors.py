"""The errors a user can act on. Each message names the cause and ends with the next step."""

from collections.abc import Iterator
from contextlib import contextmanager


class KbcurateError(Exception):
    """Base of every error that kbcurate raises on purpose."""


class InputError(KbcurateError):
    """A file, row or argument cannot be used as it is."""


class NotFoundError(KbcurateError):
    """No such study, entry, review, form, field or method."""


class RuleError(KbcurateError):
    """A sign-off rule refuses the change."""


class DatabaseError(KbcurateError):
    """The database is missing, busy, full, unreachable or of another version."""


class ServiceError(KbcurateError):
    """PubMed, PMC, Europe PMC, GROBID or a cluster is out of reach or gave no usable answer."""


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Turn a failed import of an optional dependency into the command that installs it."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise KbcurateError(
            f"This needs {error.name}, from the '{extra}' extra. "
            f'Add it to this installation: pip install "kbcurate[{extra}]"'
        ) from error
