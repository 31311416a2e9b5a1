"""What a format must provide, to be registered under the entry point `kbcurate.readers`."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePath
from typing import BinaryIO, Self

from kbcurate.article import Article
from kbcurate.errors import InputError
from kbcurate.readers.limits import MAX_TEXT_BYTES, MEGABYTE

_HEAD_BYTES = 1 << 14
# Signatures are ASCII, so dropping NULs and byte-order marks shows them in any encoding.
_NOT_ASCII = bytes([0, *range(0x80, 0x100)])
_FIRST_TAG = re.compile(
    r"(?:\s|<!--.*?-->|<\?[^>]*>|<!DOCTYPE[^>\[]*(?:\[.*?\]\s*)?>)*+<(?:[\w.-]+:)?([\w.-]+)",
    re.DOTALL | re.IGNORECASE,
)


@dataclass(frozen=True)
class Head:
    """The start of a file, once unzipped, by which its format is recognised."""

    data: bytes
    suffix: str  # Lower case, with its dot and without any ".gz".

    @classmethod
    def of(cls, stream: BinaryIO, name: str = "") -> Self:
        """Look at a stream's first bytes, and rewind it."""
        data = stream.read(_HEAD_BYTES)
        stream.seek(0)
        return cls(data, PurePath(name.lower().removesuffix(".gz")).suffix)

    @cached_property
    def ascii(self) -> str:
        """Its ASCII characters, with every line ending as a line feed."""
        text = self.data.translate(None, _NOT_ASCII).decode("ascii")
        return text.replace("\r\n", "\n").replace("\r", "\n")

    @cached_property
    def root(self) -> str:
        """The name of the first element if the file is XML or HTML, else the empty string."""
        match = _FIRST_TAG.match(self.ascii)
        return match[1] if match else ""


@dataclass(frozen=True)
class Reader:
    """One file format.

    `read` gets a seekable stream. It raises InputError when the file is unusable, and yields one
    in place of a bad record to carry on with the next. The caller puts the file's name before
    each message, and sets `Article.format`.
    """

    name: str
    recognises: Callable[[Head], bool]
    read: Callable[[BinaryIO], Iterable[Article | InputError]]
    last_resort: bool = False  # Asked only when no format with a signature claims the file.


def read_whole(stream: BinaryIO, limit: int = MAX_TEXT_BYTES) -> bytes:
    """All the bytes of a file that holds one article."""
    data = stream.read(limit + 1)
    if len(data) > limit:
        raise too_large(limit)
    return data


def too_large(limit: int = MAX_TEXT_BYTES) -> InputError:
    return InputError(
        f"It is over the limit of {limit // MEGABYTE} MB. Split it into smaller files."
    )
