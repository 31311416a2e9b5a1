"""Sentence labels that named labellers made directly, imported from a sheet."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from rapidfuzz import fuzz, process

from kbcurate.db.documents import load_articles, preferred_documents
from kbcurate.db.entries import id_batches
from kbcurate.db.reviews import all_tasks
from kbcurate.db.studies import get_study_id, title_key
from kbcurate.db.transaction import Transaction
from kbcurate.db.vocabularies import load_vocabulary
from kbcurate.errors import InputError, NotFoundError
from kbcurate.extract.extractor import Hints, Label, Lesson, Task
from kbcurate.findings import Evidence, FieldValue
from kbcurate.learning.lessons import paper_group
from kbcurate.readers.cleaning import as_doi, as_pmid
from kbcurate.sheets.cells import comparable, tidy
from kbcurate.sheets.grid import Grid, read_file
from kbcurate.sheets.headers import HEADER_SEARCH_ROWS

# Names of labels that the database holds in any case.
KNOWLEDGE_BASE, CURATORS = "kb", "curators"
COLUMNS = {
    "study": ("pmid", "pubmedid", "doi", "pmcid", "study", "title"),
    "field": ("field",),
    "sentence": ("sentence", "text", "quote"),
    "labeller": ("labeller", "labeler", "annotator"),
}
SAME_SENTENCE = 90
# In letters. Anything shorter turns up inside other sentences by chance.
SHORTEST_PART = 20

LABELLERS = "SELECT DISTINCT labeller FROM kb_direct_label"

Place = tuple[int, int]  # A document, and a sentence's position in it.


@dataclass(frozen=True)
class ImportedLabels:
    sentences: int
    papers: int
    labellers: Sequence[str]
    problems: Sequence[str]  # One for each row that was left out.

    def __str__(self) -> str:
        names = f", marked by {', '.join(self.labellers)}" if self.labellers else ""
        return f"Sentences: {self.sentences:,}. Papers: {self.papers:,}{names}."


class Row(NamedTuple):
    where: str
    study: str
    field: str
    sentence: str
    labeller: str


def import_labels(
    transaction: Transaction, path: Path, labeller: str | None = None
) -> ImportedLabels:
    """Store a sheet of relevant sentences, in place of a labeller's earlier ones for each paper."""
    fields = {title_key(n): n for n, task in all_tasks(transaction).items() if task.kind == "field"}
    spellings = {n.casefold(): n for n in transaction.column(LABELLERS)}
    sentences_of = cache(partial(_sentence_keys, transaction))
    marked: dict[tuple[int, str, str], set[Place]] = defaultdict(set)
    problems = []
    for row in _read_rows(path, labeller):
        try:
            _check(row, fields)
            key = as_pmid(comparable(row.study)) or as_doi(row.study) or row.study
            study = get_study_id(transaction, key)
            places = _locate(title_key(row.sentence), sentences_of(study))
        except (InputError, NotFoundError) as error:
            problems.append(f"{row.where}: {error}")
            continue
        name = spellings.setdefault(row.labeller.casefold(), row.labeller)
        marked[study, fields[title_key(row.field)], name].update(places)
    for (study, task, name), found in marked.items():
        _replace(transaction, study, task, name, found)
    return ImportedLabels(
        sum(map(len, marked.values())),
        len({study for study, _, _ in marked}),
        sorted({name for _, _, name in marked}),
        problems,
    )


def direct_labellers(transaction: Transaction, task: Task) -> list[str]:
    return sorted(transaction.column(f"{LABELLERS} WHERE task = :task", task=task.name))


def load_direct_lessons(
    transaction: Transaction, task: Task, labeller: str, *, concepts: bool = False
) -> list[Lesson]:
    """The labeller read each of these papers whole, so its other sentences are negatives."""
    positions, studies = defaultdict(list), {}
    for document, study, position in transaction.rows(
        """
        SELECT d.id, d.study_id, l.sentence_position
        FROM kb_direct_label l JOIN kb_document d ON d.id = l.document_id
        WHERE l.task = :task AND l.labeller = :labeller ORDER BY d.content_hash, 1, 3
        """,
        task=task.name,
        labeller=labeller,
    ):
        positions[document].append(position)
        studies[document] = study
    hints = Hints({}, load_vocabulary(transaction, concepts=concepts))
    lessons = []
    for documents in id_batches(positions):
        articles = load_articles(transaction, documents)
        for document in documents:
            article = articles[document]
            places = tuple(Evidence.of_sentence(article, n) for n in positions[document])
            # A marked sentence does not say which of its words are a short value.
            value = " ".join(place.text for place in places) if task.passage else ""
            label = Label(FieldValue(task.name, value), places, direct=True)
            lessons.append(
                Lesson(article, (label,), paper_group(article), hints, studies[document])
            )
    return lessons


def _read_rows(path: Path, labeller: str | None) -> list[Row]:
    sheets = [(grid, header) for grid in read_file(path) if (header := _find_header(grid))]
    if not sheets:
        raise InputError(
            f"{path.name} has no header that names a study, a field and a sentence. "
            "Give it the columns pmid (or doi, or study), field, sentence and labeller."
        )
    if labeller is None and not all(columns["labeller"] for _, (_, columns) in sheets):
        raise InputError(f"{path.name} does not say whose labels it holds. Add a labeller column.")
    return [row for grid, header in sheets for row in _rows_under(grid, *header, labeller)]


def _find_header(grid: Grid) -> tuple[int, dict[str, list[int]]] | None:
    """The header's row number, and the columns of each part, best first."""
    for number, cells in enumerate(grid.rows[:HEADER_SEARCH_ROWS], 1):
        keys = [title_key(tidy(cell)) for cell in cells]
        columns = {
            part: [keys.index(name) for name in names if name in keys]
            for part, names in COLUMNS.items()
        }
        if columns["study"] and columns["field"] and columns["sentence"]:
            return number, columns
    return None


def _rows_under(
    grid: Grid, header: int, columns: Mapping[str, Sequence[int]], labeller: str | None
) -> Iterator[Row]:
    for number, cells in enumerate(grid.rows[header:], header + 1):
        texts = dict(enumerate(map(tidy, cells)))
        if any(texts.values()) and cells != grid.rows[header - 1]:
            parts = {
                part: next(filter(None, map(texts.get, columns[part])), "") for part in COLUMNS
            }
            parts["labeller"] = parts["labeller"] or labeller or ""
            yield Row(f"{grid}, row {number}", **parts)


def _check(row: Row, fields: Mapping[str, str]) -> None:
    if empty := [part for part in COLUMNS if not getattr(row, part)]:
        raise InputError(f"The {empty[0]} is missing. Fill it in.")
    if title_key(row.field) not in fields:
        choices = ", ".join(fields.values())
        raise InputError(f"There is no field {row.field!r}. Choose one of: {choices}.")
    if row.labeller.casefold() in (KNOWLEDGE_BASE, CURATORS):
        raise InputError(f"{row.labeller!r} names the database's own labels. Use another name.")


def _sentence_keys(transaction: Transaction, study: int) -> dict[Place, str]:
    rows = transaction.rows(
        "SELECT document_id, position, text FROM kb_sentence WHERE document_id IN :documents "
        "ORDER BY 1, 2",
        documents=preferred_documents(transaction, study),
    )
    if not rows:
        raise InputError("The study's text is not stored. Add it with `kbcurate ingest FILE`.")
    return {(document, position): title_key(text) for document, position, text in rows}


def _locate(quote: str, sentences: Mapping[Place, str]) -> list[Place]:
    """The sentence quoted, else those that the quote runs over, else the one it is a part of."""
    if same := [place for place, sentence in sentences.items() if quote and sentence == quote]:
        return same
    if inside := [p for p, s in sentences.items() if len(s) >= SHORTEST_PART and s in quote]:
        return inside
    around = [p for p, s in sentences.items() if len(quote) >= SHORTEST_PART and quote in s]
    if len({sentences[place] for place in around}) > 1:
        raise InputError("Several sentences of the paper hold these words. Quote the whole of one.")
    if around:
        return around
    if quote and (
        near := process.extractOne(quote, sentences, scorer=fuzz.ratio, score_cutoff=SAME_SENTENCE)
    ):
        return [near[2]]
    raise InputError("The paper has no such sentence. Copy it from `kbcurate read FILE`.")


def _replace(
    transaction: Transaction, study: int, task: str, labeller: str, places: set[Place]
) -> None:
    transaction.run(
        """
        DELETE FROM kb_direct_label WHERE task = :task AND labeller = :labeller
            AND document_id IN (SELECT id FROM kb_document WHERE study_id = :study)
        """,
        task=task,
        labeller=labeller,
        study=study,
    )
    transaction.insert_many(
        "kb_direct_label",
        ("document_id", "sentence_position", "task", "labeller"),
        [(*place, task, labeller) for place in sorted(places)],
    )
