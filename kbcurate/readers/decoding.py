"""Bytes to text, for files that do not state their encoding."""

import io
from typing import BinaryIO

from charset_normalizer import from_bytes

from kbcurate.errors import InputError

# Left to choose among all code pages, the library takes a short French name for Baltic text.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_BLOCK_BYTES = 1 << 16


def decode(data: bytes) -> str:
    """The text of a file saved as UTF-8, UTF-16 or Windows-1252, without its byte-order mark."""
    return data.decode(_encoding(data), "replace").removeprefix("\ufeff")


def whole_characters(block: bytes) -> bytes:
    """A block read from a longer file, less any character that its end cut in two."""
    end = len(block)
    while end > 2 and not block[end - 2 : end].isascii():
        end -= 2
    return block[:end]


def open_text(stream: BinaryIO) -> io.TextIOWrapper:
    """`decode` for a file that is too long to hold in memory."""
    while (block := stream.read(_BLOCK_BYTES)) and block.isascii():
        pass
    encoding = _encoding(whole_characters(block + stream.read(_BLOCK_BYTES) + b"  "))
    stream.seek(0)
    return io.TextIOWrapper(stream, encoding, "replace")


def _encoding(data: bytes) -> str:
    match = from_bytes(data, cp_isolation=_ENCODINGS, threshold=100, preemptive_behaviour=False)
    if (best := match.best()) is None:
        raise InputError("It is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.")
    return best.encoding
