"""Turning the semi-structured text of extraction forms into data items (Norman et al., 2019)."""

import html
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from kbcurate.findings import NOT_REPORTED
from kbcurate.sheets.cells import is_no_answer, tidy

LONGEST_LISTED_NAME = 4  # In words. A comma between longer stretches is the comma of prose.
_BLOCK_TAG = re.compile(r"</?(p|br|li|ul|ol|div|tr|td|table|h[1-6])(\s[^<>]{0,300})?/?>", re.I)
_INLINE_TAG = re.compile(r"</?(b|i|u|a|em|strong|span|sup|sub)(\s[^<>]{0,300})?>", re.I)
_FIELD_LABELS = {
    "index_test": r"index tests?",
    "target_condition": r"target (?:condition|disease)s?",
    "reference_standard": r"(?:reference|gold) (?:standard|test)s?",
}
# A field's name is a label before a colon, or at the start of a line or sentence.
_FIELD_LABEL = re.compile(
    "|".join(
        rf"(?P<{name}>\b{label}(?:\(s\))? ?[:=]|(?:^|(?<=[.;] ))(?:the )?{label}\b(?: is| was| -)?)"
        for name, label in _FIELD_LABELS.items()
    ),
    re.IGNORECASE | re.MULTILINE,
)
# Where line breaks were lost, the last capitalised word before a colon starts the next label.
_OTHER_LABEL = re.compile(
    r"((?:^\w[\w-]{0,30}|\b[A-Z][a-z]{1,30})(?: (?![A-Z][a-z])[\w()/-]{1,30}){0,7}):(?: |$)"
)
_NOT_A_NAME = re.compile(
    r"blind|threshold|cut-?off|manufactur|timing|interval|who\b|operator|countr|setting|note"
    r"|prevalence|number|train",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"(?<=[\w)]{3})(?<!spp)(?<!Inc)\.\"? (?=[A-Z\"])")
_PROSE = re.compile(r"\b(is|are|was|were|had|has|no)\b", re.IGNORECASE)
_BULLET = re.compile(r"^(?:[-–*•·] ?|\(?\d{1,2}[.)] )")
_REFERENCE = re.compile(
    r"(?:see|same as|as for|as in) (.{1,80}? \d{4} ?[a-z]?)(?: above)?\.?", re.I
)


def plain_text(text: str) -> str:
    """A cell's lines, without HTML markup and spare space."""
    if _BLOCK_TAG.search(text) or _INLINE_TAG.search(text):
        text = html.unescape(_INLINE_TAG.sub("", _BLOCK_TAG.sub("\n", text)))
    return "\n".join(filter(None, map(tidy, text.splitlines())))


def referenced_study(text: str) -> str | None:
    """The label in a cell such as "See Smith 1997a"."""
    match = _REFERENCE.fullmatch(text)
    return match[1] if match else None


@lru_cache(maxsize=4096)
def data_items(text: str, fields: Sequence[str]) -> tuple[tuple[str, str], ...]:
    """The (field, value) pairs in the plain text of a column that holds the given fields."""
    if is_no_answer(text):
        return tuple((field, NOT_REPORTED) for field in fields)
    items = [
        (field, value)
        for field, part in _parts(text, fields)
        for value in _values(part.strip(" ,"))
    ]
    answered = {field for field, value in items if value != NOT_REPORTED}
    return tuple(item for item in items if item[1] != NOT_REPORTED or item[0] not in answered)


def _parts(text: str, fields: Sequence[str]) -> Iterator[tuple[str, str]]:
    labels = _field_labels(text, fields) if fields[0] in _FIELD_LABELS else []
    named = {label.lastgroup for label in labels}
    # Text before any label belongs to the column's one field, or the one that no label names.
    unnamed = fields if len(fields) == 1 else [field for field in fields if field not in named]
    if len(unnamed) == 1:
        yield unnamed[0], text[: labels[0].start()] if labels else text
    ends = [label.start() for label in labels[1:]] + [len(text)]
    for label, end in zip(labels, ends, strict=False):
        yield str(label.lastgroup), text[label.end() : end]


def _field_labels(text: str, fields: Sequence[str]) -> list[re.Match[str]]:
    """Without a colon, a field's name is a label only while that field awaits its answer."""
    labels, awaited = [], set(fields)
    for label in _FIELD_LABEL.finditer(text):
        opens = label.lastgroup in awaited and (len(fields) > 1 or not label.start())
        if opens or label[0].endswith((":", "=")):
            labels.append(label)
            awaited.discard(str(label.lastgroup))
    return labels


def _values(part: str) -> Iterator[str]:
    sentences = [s for line in part.strip().split("\n") for s in _SENTENCE_END.split(line)]
    for position, sentence in enumerate(sentences):
        if position and _PROSE.search(sentence) and ":" not in sentence:
            continue  # What follows the answer is commentary.
        for piece in _split_outside_brackets(sentence, ";|•"):
            for value in _labelled_values(_BULLET.sub("", piece), split=piece == sentence.strip()):
                value = value.strip(' ,."“”').removeprefix("and ")
                if is_no_answer(value):
                    yield NOT_REPORTED
                elif value and value.casefold() != "other":
                    yield value


def _labelled_values(piece: str, *, split: bool) -> Iterator[str]:
    unlabelled, *labelled = _OTHER_LABEL.split(piece)
    yield from _listed(unlabelled) if split else [unlabelled]
    for label, value in zip(labelled[::2], labelled[1::2], strict=True):
        if label == "Other":  # How Covidence marks an answer that was not among the choices.
            yield value
        elif not _NOT_A_NAME.search(label) and value.strip(" .").lower() not in ("yes", "no"):
            yield from _listed(re.sub(r" \([^()]*\)\W{0,3}$", "", value))


def _listed(text: str) -> list[str]:
    names = _split_outside_brackets(text, ",")
    last = names[-1].split(" and ")
    if len(names) > 1 or all(name[:1].isupper() and " " not in name for name in last):
        names[-1:] = last
    is_list = all(len(name.partition("(")[0].split()) <= LONGEST_LISTED_NAME for name in names)
    return names if is_list else [text]


def _split_outside_brackets(text: str, separators: str) -> list[str]:
    pieces, depth, start = [], 0, 0
    for match in re.finditer(rf"[()\[\]]|(?!,\S)[{separators}]", text):
        if match[0] in "([":
            depth += 1
        elif match[0] in ")]":
            depth = max(depth - 1, 0)
        elif not depth:
            pieces.append(text[start : match.start()].strip())
            start = match.end()
    return [*pieces, text[start:].strip()]
