"""Streams the records of an XML file. No DTD or entity is ever read from a file or a host."""

import re
from collections.abc import Callable, Iterator
from html.entities import html5
from typing import BinaryIO, cast

from lxml import etree

from kbcurate.article import Article
from kbcurate.errors import InputError
from kbcurate.readers.cleaning import clean
from kbcurate.readers.limits import MAX_TEXT_BYTES
from kbcurate.readers.markup import Element, check_nesting, too_deep
from kbcurate.readers.reader import too_large

_BLOCK_BYTES = 1 << 16
_DECLARATION = re.compile(rb"(?:\xef\xbb\xbf)?\s*+(<\?xml[^>]*>)?+(?=\s*<[^\0])")


class _BlankResolver(etree.Resolver):
    """libxml2 asks for the DTD despite `load_dtd=False` when `collect_ids` is off."""

    def resolve(self, system_url: str, public_id: str, context: object = None) -> object:
        return self.resolve_string(" ", context, base_url=None)


def read_records(
    stream: BinaryIO, tags: tuple[str, ...], convert: Callable[[Element], Article]
) -> Iterator[Article | InputError]:
    """Convert each element with one of these names. Tags reach `convert` without namespaces."""
    for number, record in enumerate(_records(stream, tags), start=1):
        try:
            check_nesting(record)
            _expand_characters(record)
            drop_namespaces(record)
            yield convert(record)
        except InputError as error:
            yield InputError(f"Record {number:,}, line {record.sourceline:,}: {error}")
        record.clear()
        if (parent := record.getparent()) is not None:
            del parent[: parent.index(record)]


def _records(stream: BinaryIO, tags: tuple[str, ...]) -> Iterator[Element]:
    parser = etree.XMLPullParser(
        tag=[f"{{*}}{tag}" for tag in tags],
        resolve_entities=False,
        load_dtd=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
        collect_ids=False,  # Else a repeated id, which GROBID does write, is fatal.
    )
    parser.resolvers.add(_BlankResolver())
    pending = 0
    block = _with_doctype(stream.read(_BLOCK_BYTES))
    try:
        while block:
            parser.feed(block)
            pending += len(block)
            for record in _finished(parser):
                pending = 0
                yield record
            if pending > MAX_TEXT_BYTES:
                raise too_large()
            block = stream.read(_BLOCK_BYTES)
        parser.close()
    except etree.XMLSyntaxError as error:
        # The parser also closes the record that it failed in, which is the one with no sequel.
        yield from (r for r in _finished(parser) if r.tail or r.getnext() is not None)
        if "depth" in error.msg:
            raise too_deep() from error
        raise InputError(f"The XML is damaged: {clean(error.msg)}. Download it again.") from error


def _finished(parser: etree.XMLPullParser) -> Iterator[Element]:
    return (cast(Element, record) for _, record in parser.read_events())


def _with_doctype(block: bytes) -> bytes:
    """Without a DOCTYPE, the parser would stop at the first named character."""
    start = _DECLARATION.match(block)
    if start is None:
        return block
    doctype = b"" if b"<!DOCTYPE" in block else b'<!DOCTYPE root SYSTEM "unread">'
    return (start[1] or b"") + doctype + block[start.end() :]


def _expand_characters(record: Element) -> None:
    """Characters such as &ndash; are declared in the DTD, which is not loaded."""
    entities = list(record.iter(etree.Entity))
    for entity in entities:
        reference = entity.text or ""
        entity.tail = html5.get(reference.removeprefix("&"), reference) + (entity.tail or "")
    if entities:
        etree.strip_elements(record, etree.Entity, with_tail=False)


def drop_namespaces(record: Element) -> None:
    if record.tag.startswith("{"):
        for element in record.iter():
            element.tag = element.tag.rpartition("}")[2]
