"""Bytes to text, for files that do not state their encoding."""

import io
from typing import TYPE_CHECKING, BinaryIO

if TYPE_CHECKING:
    from bs4.dammit import UnicodeDammit

_BLOCK_BYTES = 1 << 16


def decode(data: bytes) -> str:
    """The text of a file saved as UTF-8, UTF-16 or Windows-1252, without its byte-order mark."""
    return (_decoded(data).unicode_markup or "") if data else ""


def whole_characters(block: bytes) -> bytes:
    """A block read from a longer file, less any character that its end cut in two."""
    end = len(block)
    while end > 2 and not block[end - 2 : end].isascii():
        end -= 2
    return block[:end]


def open_text(stream: BinaryIO) -> io.TextIOWrapper:
    """`decode` for a file too long to hold in memory. A byte-order mark stays in the text."""
    while (block := stream.read(_BLOCK_BYTES)) and block.isascii():
        pass
    following = whole_characters(stream.read(_BLOCK_BYTES))
    stream.seek(0)
    encoding = _decoded(block + following).original_encoding if block else "ascii"
    return io.TextIOWrapper(stream, encoding, "replace")


def _decoded(data: bytes) -> "UnicodeDammit":
    from bs4.dammit import UnicodeDammit  # Slow to import, and XML and PDF do without it.

    # Tried in order. Detectors that guess by statistics misread short files.
    return UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
