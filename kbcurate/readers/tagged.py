"""Streams the records of RIS and MEDLINE files, whose lines are `TAG - value`."""

import io
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import BinaryIO

from kbcurate.article import Article
from kbcurate.errors import InputError
from kbcurate.readers.decoding import decode
from kbcurate.readers.limits import MAX_ARTICLE_BYTES, MAX_TEXT_BYTES
from kbcurate.readers.reader import too_large

_BLOCK_BYTES = 1 << 16
_TAG_WIDTH = 12
_AS_TYPED = str.maketrans("\xa0–—", " --")  # Undoes what a word processor does to a tag.


@dataclass
class Record:
    line: int
    fields: dict[str, list[list[str]]] = field(default_factory=dict)  # Each value's lines.

    def all(self, *tags: str) -> list[str]:
        """The values under these tags that are not empty."""
        values = (" ".join(lines).strip() for tag in tags for lines in self.fields.get(tag, ()))
        return [value for value in values if value]

    def first(self, *tags: str) -> str:
        return next(iter(self.all(*tags)), "")


Starts = Callable[[str, Record], bool]  # Whether a tag opens the record after this one.


def read_tagged(
    stream: BinaryIO, tagged: re.Pattern[str], starts: Starts, convert: Callable[[Record], Article]
) -> Iterator[Article | InputError]:
    """Convert each record. `tagged` matches the start of a line, and captures its tag."""
    for number, record in enumerate(_records(stream, tagged, starts), start=1):
        article = convert(record)
        if article.sentences or article.pmid or article.doi or article.label:
            yield article
        else:
            yield InputError(
                f"Record {number:,}, line {record.line:,}: It has no title, abstract or "
                "identifier. Complete it or remove it."
            )


def _records(stream: BinaryIO, tagged: re.Pattern[str], starts: Starts) -> Iterator[Record]:
    record: Record | None = None
    value: list[str] = []
    size = 0
    for number, line in enumerate(_lines(stream), start=1):
        if (size := size + len(line)) > MAX_TEXT_BYTES:
            raise InputError(f"The record at line {number:,}: {too_large()}")
        # Exports that were joined into one file each keep their byte-order mark.
        match = tagged.match((line := line.lstrip("\ufeff"))[:_TAG_WIDTH].translate(_AS_TYPED))
        if match is None:
            value.append(line.strip())
            continue
        tag, value = match[1].upper(), [line[match.end() :].strip()]
        if record and (tag == "ER" or starts(tag, record)):
            yield record
            record, size = None, 0
        if tag != "ER":
            record = record or Record(number)
            record.fields.setdefault(tag, []).append(value)
    if record:
        yield record


def _lines(stream: BinaryIO) -> Iterator[str]:
    """Decoded a block of whole lines at a time. UTF-16, with its NULs, cannot be cut that way."""
    block = bytearray()
    for line in iter(partial(stream.readline, _BLOCK_BYTES), b""):
        block += line
        if len(block) > MAX_ARTICLE_BYTES:
            raise too_large(MAX_ARTICLE_BYTES)
        if len(block) > _BLOCK_BYTES and line.endswith(b"\n") and b"\0" not in block:
            yield from io.StringIO(decode(bytes(block)), newline=None)
            block.clear()
    yield from io.StringIO(decode(bytes(block)), newline=None)
