"""PubMed's XML, as efetch and the baseline files give it: titles and abstracts."""

from collections.abc import Iterator
from typing import BinaryIO

from kbcurate.article import Article
from kbcurate.errors import InputError
from kbcurate.readers.builder import ArticleBuilder
from kbcurate.readers.cleaning import study_label
from kbcurate.readers.markup import Element, text_of
from kbcurate.readers.reader import Reader
from kbcurate.readers.superscripts import mark_superscripts
from kbcurate.readers.xml import read_records

_RECORDS = ("PubmedArticle", "PubmedBookArticle")


def _read(stream: BinaryIO) -> Iterator[Article | InputError]:
    return read_records(stream, _RECORDS, _article)


def _article(record: Element) -> Article:
    mark_superscripts(record)
    title = _first(record, ".//ArticleTitle", ".//VernacularTitle", ".//BookTitle")
    builder = ArticleBuilder(title)
    for passage in record.findall(".//Abstract/AbstractText") or record.iter("AbstractText"):
        label = passage.get("Label", "")
        builder.abstract(text_of(passage), "" if label == "UNLABELLED" else label)
    # The reference list has identifiers too, one level further down.
    ids = {tag.get("IdType"): tag.text for tag in record.iterfind("*/ArticleIdList/ArticleId")}
    author = "*/Article/AuthorList/Author[1]", "BookDocument/AuthorList/Author[1]"
    names = (f"{path}/{name}" for path in author for name in ("LastName", "CollectiveName"))
    return builder.build(
        full_text=False,
        pmid=record.findtext("*/PMID"),
        doi=ids.get("doi") or record.findtext("*/Article/ELocationID[@EIdType='doi']"),
        pmcid=ids.get("pmc"),
        label=study_label(_first(record, *names), _first(record, ".//PubDate")),
    )


def _first(record: Element, *paths: str) -> str:
    return next(filter(None, (text_of(record.find(path)) for path in paths)), "")


reader = Reader("pubmed", lambda head: head.root in ("PubmedArticleSet", *_RECORDS), _read)
