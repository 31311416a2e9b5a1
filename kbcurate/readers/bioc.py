"""BioC, in XML or JSON, from PMC, PubTator and text-mining corpora."""

import json
import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any, BinaryIO, NamedTuple

from kbcurate.article import Article, Part
from kbcurate.errors import InputError
from kbcurate.readers.builder import ArticleBuilder
from kbcurate.readers.cleaning import as_doi, study_label, surname
from kbcurate.readers.decoding import decode
from kbcurate.readers.grids import RawCell, lay_out
from kbcurate.readers.jats import prepare
from kbcurate.readers.limits import MAX_ARTICLE_BYTES
from kbcurate.readers.markup import Element, text_of
from kbcurate.readers.reader import Head, Reader, read_whole
from kbcurate.readers.tables import read_table
from kbcurate.readers.tidying import parse_html
from kbcurate.readers.xml import read_records

_JSON = re.compile(r'\s*[\[{].*"passages"', re.DOTALL)
_HEADING = re.compile(r"title_(\d)")
_FIRST_SURNAME = re.compile(r"surname:([^;]*)")
_BACK = {"ABBR", "ACK_FUND", "APPENDIX", "AUTH_CONT", "COMP_INT", "SUPPL"}
_UNREAD = {"REF", "KEYWORD", "REVIEW_INFO"}
_SECTION_TITLES = [f"section_title_{level}" for level in range(1, 5)]


class _Passage(NamedTuple):
    text: str
    infons: dict[str, str]

    @property
    def kind(self) -> str:
        return (self.infons.get("type") or self.infons.get("iao_name_1", "")).lower()


def _recognises(head: Head) -> bool:
    in_xml = head.root == "collection" and ("<passage" in head.ascii or "<key" in head.ascii)
    return in_xml or _JSON.match(head.ascii) is not None


def _read(stream: BinaryIO) -> Iterator[Article | InputError]:
    in_xml = Head.of(stream).root
    return read_records(stream, ("document",), _from_xml) if in_xml else _read_json(stream)


def _from_xml(document: Element) -> Article:
    passages = [
        _Passage(
            passage.findtext("text") or " ".join(map(text_of, passage.iterfind("sentence/text"))),
            {infon.get("key", ""): text_of(infon) for infon in passage.iterfind("infon")},
        )
        for passage in document.iterfind("passage")
    ]
    return _article(document.findtext("id", ""), passages)


def _read_json(stream: BinaryIO) -> Iterator[Article | InputError]:
    text = decode(read_whole(stream, MAX_ARTICLE_BYTES)).strip()
    one_a_line = text.startswith('{"') and "}\n{" in text.replace("\r", "")
    try:
        content = [
            json.loads(part) for part in (text.split("\n") if one_a_line else [text]) if part
        ]
        documents = list(_documents(content))
    except (ValueError, RecursionError) as error:
        raise InputError(f"The JSON is damaged: {error}. Download it again.") from error
    for number, document in enumerate(documents, start=1):
        try:
            yield _article(str(document.get("id", "")), list(map(_passage, document["passages"])))
        except AttributeError, TypeError:
            yield InputError(f"Record {number:,}: Its passages are not BioC. Download it again.")
        except InputError as error:
            yield InputError(f"Record {number:,}: {error}")


def _documents(content: object) -> Iterator[dict[str, Any]]:
    """Services wrap the documents in a collection, a list of collections, or a key of their own."""
    if isinstance(content, dict) and "passages" in content:
        yield content
    elif isinstance(content, dict | list):
        for item in content.values() if isinstance(content, dict) else content:
            yield from _documents(item)


def _passage(passage: dict[str, Any]) -> _Passage:
    sentences = (sentence.get("text", "") for sentence in passage.get("sentences") or ())
    infons = {key: str(value) for key, value in (passage.get("infons") or {}).items() if value}
    return _Passage(str(passage.get("text") or " ".join(sentences)), infons)


def _article(identifier: str, passages: list[_Passage]) -> Article:
    builder = ArticleBuilder()
    for (section, _), group in groupby(passages, _place):
        run = list(group)
        if section == "TABLE":
            _table(builder, run)
        elif section == "FIG":
            builder.caption(" ".join(passage.text for passage in run))
        elif section not in _UNREAD:
            _section(builder, section, run)
    front = passages[0] if passages else _Passage("", {})
    infons = front.infons
    # A bare number is a PMID on an abstract, but PMC gives a full text its own number.
    is_abstract = all(passage.kind in ("title", "abstract") for passage in passages)
    author = _FIRST_SURNAME.match(infons.get("name_0", ""))
    article = builder.build(
        pmid=infons.get("article-id_pmid")
        or (identifier if is_abstract and _is_pmid(identifier) else None),
        doi=infons.get("article-id_doi") or as_doi(infons.get("journal")),
        pmcid=infons.get("article-id_pmc") or (identifier if identifier[:3] == "PMC" else None),
        label=study_label(
            author[1] if author else surname(infons.get("authors", "").partition(",")[0]),
            infons.get("year"),
        ),
    )
    if not article.sentences and not article.tables:
        raise InputError("It holds no text. Download it again.")
    return article


def _is_pmid(identifier: str) -> bool:
    """Corpora that are not drawn from PubMed count their documents from 1."""
    return len(identifier.strip()) > 4


def _place(passage: _Passage) -> tuple[str, object]:
    """Passages in a row that share this make up one section, figure or table."""
    section = passage.infons.get("section_type", "").upper()
    if section in ("TABLE", "FIG"):
        return section, passage.infons.get("id")
    if passage.kind.startswith(("ref", "keywords")):
        return "REF", None
    return section, [passage.infons.get(key) for key in _SECTION_TITLES]


def _section(builder: ArticleBuilder, section: str, passages: list[_Passage]) -> None:
    titles = [title for key in _SECTION_TITLES if (title := passages[0].infons.get(key))]
    for level, title in enumerate(titles, start=1):
        builder.heading(title, level)
    if section in _BACK:
        builder.heading("", 1, Part.BACK)
    label = ""
    for passage in passages:
        if passage.kind in ("front", "title", "document title") and not builder.title:
            builder.title = passage.text
        elif passage.kind.startswith("abstract_title"):
            label = passage.text
        elif passage.kind == "abstract":
            builder.abstract(passage.text, label)
        elif "title" in passage.kind and not titles:
            depth = _HEADING.fullmatch(passage.kind)
            level = int(depth[1]) if depth else 1
            builder.heading(passage.text, level, Part.BACK if section in _BACK else None)
        else:
            builder.paragraph(passage.text)


def _table(builder: ArticleBuilder, passages: list[_Passage]) -> None:
    caption = " ".join(passage.text for passage in passages if "caption" in passage.kind)
    footnotes = " ".join(passage.text for passage in passages if "foot" in passage.kind)
    grids = [passage for passage in passages if passage.kind == "table"]
    for passage in grids:
        # PMC adds the table's JATS. The text has tabs between cells and "\t \t" between rows.
        markup = parse_html(passage.infons.get("xml", ""))
        prepare(markup)
        if (table := markup.find(".//table")) is not None:
            builder.table(read_table(table, caption, footnotes))
        else:
            lines = passage.text.replace("\t \t", "\n").split("\n")
            rows = [list(map(RawCell, line.split("\t"))) for line in lines]
            builder.table(lay_out(rows, 0, caption, footnotes))
    if not grids:
        builder.caption(caption)


reader = Reader("bioc", _recognises, _read)
