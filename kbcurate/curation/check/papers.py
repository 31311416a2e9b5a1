"""Values that the stored paper does not contain."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from rapidfuzz import fuzz

from kbcurate.curation.check.problem import Fault
from kbcurate.curation.display import number, result_numbers
from kbcurate.db.documents import load_articles, preferred_documents
from kbcurate.db.entries import Entry
from kbcurate.db.transaction import Transaction
from kbcurate.findings import NOT_REPORTED, Accuracy, FieldValue, Values
from kbcurate.numerals import find_numerals

RULE = "not in paper"
SAME_WORDING = 80
OPENING_LENGTH = 60  # Of a passage, which may be pieced together from several places.


def check_against_papers(transaction: Transaction, entries: Sequence[Entry]) -> Iterator[Fault]:
    """The entries of one study. An abstract leaves out too much to prove anything."""
    study_id = entries[0].study_id
    if not transaction.first(
        "SELECT 1 FROM kb_document WHERE study_id = :study AND full_text", study=study_id
    ):
        return
    articles = load_articles(transaction, preferred_documents(transaction, study_id)).values()
    texts = [sentence.text for article in articles for sentence in article.sentences]
    for table in (table for article in articles for table in article.tables):
        texts += [table.caption, table.footnotes, *(cell.text for cell in table.cells)]
    text = "\n".join(texts).casefold()
    printed = {numeral.value for numeral in find_numerals(text)}

    answers = defaultdict(list)
    for entry in entries:
        if not isinstance(entry.values, FieldValue):
            if absent := _absent(entry.values, printed):
                numbers = ", ".join(map(number, absent))
                yield Fault(entry, RULE, f"the paper's text and tables do not print {numbers}")
        elif entry.values.value != NOT_REPORTED:
            answers[entry.values.field].append((entry, entry.values.value))
    # A form lists synonyms, of which a paper uses one.
    for field, given in answers.items():
        if not any(_is_worded(value, text) for _, value in given):
            values = "; ".join(value[:OPENING_LENGTH] for _, value in given[:3])
            yield Fault(given[0][0], RULE, f"the paper has no words like its {field}: {values}")


def _absent(values: Values, printed: Collection[float]) -> list[float]:
    numbers = result_numbers(values)
    if isinstance(values, Accuracy) and None not in (values.tp, values.fp, values.fn, values.tn):
        return []  # Reviewers work counts out from rates, and rates from counts.
    is_percentage = isinstance(values, Accuracy) or getattr(values, "measure", None) == "CR"
    return [
        value
        for value in numbers
        if abs(value) not in printed and not (is_percentage and round(value / 100, 9) in printed)
    ]


def _is_worded(value: str, text: str) -> bool:
    opening = value[:OPENING_LENGTH].casefold()
    return opening in text or bool(fuzz.partial_ratio(opening, text, score_cutoff=SAME_WORDING))
