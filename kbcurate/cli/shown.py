"""The revisions that this user was shown, so that a later `approve ID` can tell an entry changed.

They are kept beside the user's settings, because looking at a database must not write to it.
"""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import typer

if TYPE_CHECKING:
    from kbcurate.db.entries import Entry

LARGEST_BYTES = 2_000_000


def remember(entries: Sequence["Entry"]) -> None:
    path = _path()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.exists() and path.stat().st_size > LARGEST_BYTES:
            path.write_bytes(path.read_bytes()[-LARGEST_BYTES // 2 :])
        with path.open("ab") as file:
            file.write(b"".join(b"%b%d\n" % (_key(entry), entry.revision) for entry in entries))
    except OSError as error:
        logging.getLogger(__name__).warning(
            "Could not note what was shown in %s (%s). To be sure of approving what you saw, "
            "give entries as ID@REVISION.",
            path,
            error.strerror,
        )


def last_shown(entries: Sequence["Entry"]) -> dict[int, int]:
    """The revision with which each entry was last shown here, if it was."""
    try:
        lines = _path().read_bytes()
    except OSError:
        return {}
    revisions = {}
    for entry in entries:
        _, found, rest = lines.rpartition(_key(entry))
        if found and (revision := rest.partition(b"\n")[0]).isdigit():
            revisions[entry.id] = int(revision)
    return revisions


def _key(entry: "Entry") -> bytes:
    """Tells entries of different databases apart without naming a database."""
    return f"{entry.fingerprint[:12]} {entry.id} {entry.created_at} ".encode()


def _path() -> Path:
    return Path(typer.get_app_dir("kbcurate")) / "shown.txt"
