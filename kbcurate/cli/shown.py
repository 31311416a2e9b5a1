"""The revisions that this user was shown, so that a later `approve ID` can tell an entry changed.

They are kept beside the user's settings, because looking at a database must not write to it.
"""

import logging
import re
from collections.abc import Sequence
from pathlib import Path

import typer

from kbcurate.errors import InputError
lazy from kbcurate.api import KnowledgeBase
lazy from kbcurate.db.entries import Entry

LARGEST_BYTES = 2_000_000


def parse_id(text: str) -> tuple[int, int | None]:
    """An entry's id, and the revision if it is given as in 17@2."""
    match = re.fullmatch(r"\s*#?(\d{1,18})(?:@(\d{1,9}))?,?\s*", text)
    if not match:
        raise InputError(f"{text!r} is not an entry's id. Give a number from `kbcurate pending`.")
    return int(match[1]), int(match[2]) if match[2] else None


def as_shown(kb: KnowledgeBase, words: list[str], curator: str) -> dict[int, int]:
    """The revision that the curator means: as given, else as last shown or as they edited it."""
    given = dict(map(parse_id, words))
    entries = kb.entries(given)
    seen = _last_shown([entry for entry in entries if entry.revision > 1])
    revisions = {}
    for entry in entries:
        is_own_edit = (entry.editor or "").casefold() == " ".join(curator.casefold().split())
        implied = entry.revision if is_own_edit else seen.get(entry.id, entry.revision)
        stated = given[entry.id]
        revisions[entry.id] = implied if stated is None else stated
    return revisions


def remember(entries: Sequence[Entry]) -> None:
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


def _last_shown(entries: Sequence[Entry]) -> dict[int, int]:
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


def _key(entry: Entry) -> bytes:
    """Tells entries of different databases apart without naming a database."""
    return f"{entry.fingerprint[:12]} {entry.id} {entry.created_at} ".encode()


def _path() -> Path:
    return Path(typer.get_app_dir("kbcurate")) / "shown.txt"
