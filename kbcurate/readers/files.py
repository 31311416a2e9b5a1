"""Opens a file, finds its reader by content, and names the file in every error."""

import gzip
import io
import logging
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import BinaryIO, cast

from kbcurate.article import Article
from kbcurate.errors import InputError
from kbcurate.readers.limits import MAX_FILE_BYTES
from kbcurate.readers.reader import Head, Reader, too_large
from kbcurate.readers.refusals import why_unreadable

_GZIP_SIGNATURE = b"\x1f\x8b"
_BAD_RECORDS_NAMED = 10


def read_file(path: Path) -> Iterator[Article]:
    """The articles in a file. Bad records are reported after the last good one is yielded."""
    with _naming(str(path)), path.open("rb") as stream:
        yield from _read(stream, path.name)


def read_bytes(data: bytes, name: str) -> Iterator[Article]:
    """As `read_file`, for a download or an upload."""
    with _naming(name):
        yield from _read(io.BytesIO(data), name)


def recognise(path: Path) -> str | None:
    """The name of the reader for a file, or None if it holds no article."""
    with _naming(str(path)), path.open("rb") as stream:
        reader = _reader_for(Head.of(_unzipped(stream), path.name))
    return reader.name if reader else None


def _read(stream: BinaryIO, name: str) -> Iterator[Article]:
    stream = _unzipped(stream)
    head = Head.of(stream, name)
    reader = _reader_for(head)
    if reader is None:
        raise InputError(why_unreadable(head))
    good = bad = 0
    problems: list[str] = []
    for item in reader.read(stream):
        if isinstance(item, Article):
            good += 1
            yield replace(item, format=reader.name)
        elif (bad := bad + 1) <= _BAD_RECORDS_NAMED:
            problems.append(str(item))
        if stream.tell() > MAX_FILE_BYTES:
            raise too_large(MAX_FILE_BYTES)
    if bad == 1 and not good:
        raise InputError(problems[0])
    if bad:
        summary = f"{bad:,} of {good + bad:,} records could not be read."
        more = [f"And {bad - len(problems):,} more."] if bad > len(problems) else []
        raise InputError("\n  ".join([summary, *problems, *more]))
    if not good:
        raise InputError("It holds no article. Download or export it again.")


@contextmanager
def _naming(name: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{name}: {error}") from error
    except (gzip.BadGzipFile, zlib.error, EOFError) as error:
        raise InputError(f"{name}: The gzip data is damaged. Download it again.") from error
    except OSError as error:
        raise InputError(f"{name}: {error.strerror or error}. Check the path.") from error


def _unzipped(stream: BinaryIO) -> BinaryIO:
    signature = stream.read(len(_GZIP_SIGNATURE))
    if stream.seek(0, io.SEEK_END) > MAX_FILE_BYTES:
        raise too_large(MAX_FILE_BYTES)
    stream.seek(0)
    if signature == _GZIP_SIGNATURE:
        return cast(BinaryIO, gzip.GzipFile(fileobj=stream))
    return stream


def _reader_for(head: Head) -> Reader | None:
    last_resort = None
    for entry_point in _entry_points():
        reader = _load(entry_point)
        if reader and reader.recognises(head):
            if not reader.last_resort:
                return reader
            last_resort = last_resort or reader
    return last_resort


@cache
def _entry_points() -> list[EntryPoint]:
    """Other packages' readers come first, so that one can take over from a built-in reader."""
    found = entry_points(group="kbcurate.readers")
    return sorted(found, key=lambda point: (point.module.startswith("kbcurate."), point.name))


@cache
def _load(entry_point: EntryPoint) -> Reader | None:
    try:
        return cast(Reader, entry_point.load())
    except (ImportError, AttributeError) as error:
        logging.getLogger(__name__).warning(
            "The %s reader cannot be loaded (%s). Reinstall its package.", entry_point.name, error
        )
        return None
