"""Markdown and plain text."""

from collections.abc import Iterator
from typing import BinaryIO

from markdown_it import MarkdownIt

from kbcurate.article import Article
from kbcurate.readers.builder import ArticleBuilder
from kbcurate.readers.decoding import decode
from kbcurate.readers.html import parse_html
from kbcurate.readers.markup import text_of
from kbcurate.readers.pages import PageWalker, tidy
from kbcurate.readers.reader import Head, Reader, read_whole
from kbcurate.readers.refusals import is_delimited


def _recognises(head: Head) -> bool:
    return head.suffix in (".md", ".markdown", ".txt") and not is_delimited(head)


def _read(stream: BinaryIO) -> Iterator[Article]:
    root = parse_html(MarkdownIt().enable("table").render(decode(read_whole(stream))))
    tidy(root)
    builder = ArticleBuilder()
    if (first := root.find("body/h1")) is not None:
        builder.title = text_of(first)
        if builder.title.strip() == "MAIN TEXT" and (second := first.getnext()) is not None:
            builder.title = text_of(second)
            second.tag = "h1"
    PageWalker(builder).walk(root)
    yield builder.build()


reader = Reader("text", _recognises, _read, last_resort=True)
