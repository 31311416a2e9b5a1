"""Suggestions from an outside tool, which come in only if the stored paper bears them out."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, BinaryIO

from kbcurate.curation.adding import enrol, entries_of
from kbcurate.curation.quotes import Quotable
from kbcurate.curation.signing import curator_name
from kbcurate.curation.typed import has_odd_interval, kind_with, new_values
from kbcurate.db.database import Database
from kbcurate.db.documents import load_articles, preferred_documents
from kbcurate.db.entries import Entry, NewEntry, add_entries, fingerprint, get_entry, value_columns
from kbcurate.db.reviews import get_review
from kbcurate.db.studies import get_study_id
from kbcurate.db.transaction import Transaction
from kbcurate.errors import InputError, NotFoundError
from kbcurate.findings import KINDS, Evidence, Finding, Values
from kbcurate.readers.cleaning import clean
from kbcurate.readers.decoding import decode

LARGEST_BYTES = 200_000_000
MOST_QUOTATIONS = 100
BY_HAND = "If the paper does say so, enter it with `kbcurate add NAME=VALUE...`."
STUDY_KEYS = ("pmid", "doi", "pmcid", "study")

Record = Mapping[str, Any]


@dataclass
class Added:
    entries: list[Entry] = field(default_factory=list)
    repeats: int = 0  # Suggestions that the study already has, or had and were rejected.
    refusals: list[str] = field(default_factory=list)


def add_suggestions(
    database: Database, records: Iterable[Record | str], tool: str, review: str | None
) -> Added:
    """Add each record that the stored paper bears out, in a transaction of its own."""
    with database.read() as transaction:
        author = curator_name(transaction, tool)
        if review is not None:
            get_review(transaction, review)
    added, papers = Added(), _LastPaper()
    for line, record in enumerate(records, 1):
        if isinstance(record, str) and not record.strip():
            continue
        try:
            with database.write() as transaction:
                entry = _add_suggestion(transaction, _as_record(record), author, review, papers)
        except (InputError, NotFoundError) as error:
            added.refusals.append(f"Line {line}: {error}")
            continue
        added.entries += [entry] if entry else []
        added.repeats += entry is None
    return added


def read_records(file: BinaryIO) -> list[Record | str]:
    """The lines of JSON Lines, or the records of one document, with or without a code fence."""
    data = file.read(LARGEST_BYTES + 1)
    if len(data) > LARGEST_BYTES:
        raise InputError(f"{file.name} is over {LARGEST_BYTES // 10**6} MB. Split it.")
    text = decode(data)
    lines = ["" if line.startswith("```") else line for line in re.split(r"\r\n?|\n", text)]
    try:
        whole = json.loads("\n".join(lines))
    except ValueError, RecursionError:
        return list(lines)
    return whole if isinstance(whole, list) else [whole]


class _LastPaper:
    """A tool lists a paper's suggestions together, so one paper is worth keeping."""

    def __init__(self) -> None:
        self._documents: dict[int, Quotable] = {}

    def documents(self, transaction: Transaction, study_id: int) -> dict[int, Quotable]:
        ids = preferred_documents(transaction, study_id)
        if not ids:
            raise InputError("The paper's text is not stored. Add it with `kbcurate ingest FILE`.")
        if ids != list(self._documents):
            articles = load_articles(transaction, ids)
            self._documents = {id_: Quotable(articles[id_]) for id_ in ids}
        return self._documents


def _as_record(record: object) -> Record:
    if isinstance(record, str):
        try:
            record = json.loads(record)
        except (ValueError, RecursionError) as error:
            raise InputError("This is not JSON. Write one object a line.") from error
    if not isinstance(record, Mapping):
        raise InputError("This is not a JSON object. Write one object a line.")
    return {str(key).lower(): value for key, value in record.items()}


def _study_key(record: Record) -> str:
    if key := next(filter(None, map(record.get, STUDY_KEYS)), None):
        return clean(str(key))
    if isinstance(record.get("study_id"), int):
        return f"#{record['study_id']}"
    raise InputError(f"No study is named. Give one of: {', '.join(STUDY_KEYS)}.")


def _add_suggestion(
    transaction: Transaction, record: Record, author: str, review: str | None, papers: _LastPaper
) -> Entry | None:
    study_id = get_study_id(transaction, _study_key(record))
    kind = str(record.get("kind") or kind_with(record)).lower()
    if kind not in KINDS:
        raise InputError(f"There is no kind {kind!r}. Choose from: {', '.join(KINDS)}.")
    given = {name: record[name] for name in value_columns(kind) if name in record}
    values, score = new_values(transaction, kind, given), _score(record.get("score"))
    quotes = _quotes(record.get("evidence"))
    document_id, evidence = _verify(papers.documents(transaction, study_id), values, quotes)
    if has_odd_interval(values):
        raise InputError(f"The interval is reversed or leaves out its estimate. {BY_HAND}")

    review_id = enrol(transaction, study_id, values, review)
    known = entries_of(transaction, study_id, review_id)
    if any(fingerprint(values) in (e.fingerprint, fingerprint(e.values)) for e in known):
        return None
    entry = NewEntry(Finding(values, score, evidence), review_id, study_id, document_id)
    (entry_id,) = add_entries(transaction, [entry], origin="tool", author=author)
    return get_entry(transaction, entry_id)


def _score(given: object) -> float | None:
    if given is None:
        return None
    if not isinstance(given, int | float) or not 0 <= given <= 1:
        raise InputError("The score must be a number from 0 to 1, or be left out.")
    return float(given)


def _quotes(evidence: object) -> list[str]:
    items = evidence if isinstance(evidence, list) else [evidence]
    texts = [item.get("text") if isinstance(item, Mapping) else item for item in items]
    quotes = [text for text in texts if isinstance(text, str) and text.strip()]
    if not 0 < len(quotes) == len(texts) <= MOST_QUOTATIONS:
        raise InputError(
            f'Give 1 to {MOST_QUOTATIONS} quotations, as "evidence": [{{"text": "..."}}].'
        )
    return quotes


def _verify(
    documents: Mapping[int, Quotable], values: Values, quotes: list[str]
) -> tuple[int, tuple[Evidence, ...]]:
    errors = []
    for document_id, paper in documents.items():
        try:
            return document_id, paper.evidence_for(values, quotes)
        except InputError as error:
            errors.append(error)
    raise InputError(f"{errors[0]} {BY_HAND}")
