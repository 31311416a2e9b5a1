"""What a table's row is about: its own labels, those carried down, and the headings above it."""

import re
from collections.abc import Sequence
from functools import cached_property

from kbcurate.extract.accuracy.layout import Block, Row, is_data, is_heading, text_of
from kbcurate.extract.accuracy.names import Name
from kbcurate.extract.accuracy.phrases import Phrases, split_strata
from kbcurate.extract.accuracy.thresholds import split_threshold
from kbcurate.extract.fields.words import content_words

LONGEST_LABEL = 150

_SUBGROUP = re.compile(r"(?i)\b(?:age|stage|grade|size|density|duration|CD4|BMI)\b")
_GROUP_HEADER = re.compile(
    r"(?i)(?:\w{1,12} )?(?:site|specimen|sample|(?:sub)?group|population|reader|observer|rater|"
    r"author|year|study|age|stage)s?(?: type)?"
)
_WORD = re.compile(r"[^\W\d]{3}")
_MARKER = re.compile(
    r"\^[\w,]{1,5}|[*†‡§¶#]|\(?\b[nN] ?= ?[\d,]{1,9}\)?|\([%+]\)|(?<=[A-Z]) [a-e]$"
)


def tidy(label: str) -> str:
    return " ".join(_MARKER.sub("", label[:LONGEST_LABEL]).split()).strip(" ,:;")


class RowLabels:
    """Reads a block's rows in order."""

    def __init__(self, block: Block, phrases: Phrases, caption: str) -> None:
        self.places, self.header, self.phrases = block.label_places(), block.header, phrases
        self.own = [""] * len(self.places)
        self.outer = self.heading = self.parent = ""
        self.indented = self.after_heading = False
        self.captioned = phrases.test_of_caption(caption)
        self.strata = content_words(split_strata(caption)[1] if self.captioned else "")

    def read(self, row: Row) -> None:
        if is_heading(row):
            self._enter(text_of(row[0]))
            return
        self.after_heading = False
        texts = [self._label(row, place) for place in self.places]
        first = next((index for index, text in enumerate(texts) if text), len(texts))
        self.own[first:] = texts[first:]
        self.indented = bool(row[0] and row[0].indented)
        if texts and not self.indented:
            self.parent = self.own[0]

    def describe(self, column_labels: Sequence[str]) -> Name:
        parent = self.parent if self.indented else ""
        names, thresholds = [], []
        for label in map(tidy, (*self.own, parent, self.heading, self.outer, *column_labels)):
            name, threshold = split_threshold(label)
            if threshold and (not name or (self._names_test(name) and not _SUBGROUP.search(name))):
                label = name
                thresholds.append(threshold)
            if label and not is_data(label):
                names.append(label)
        tests = [n for n in names if self._names_test(n) and not content_words(n) & self.strata]
        names = [*(tests or [self.captioned]), *names]
        # Of two, one is as likely to be an age or a stage.
        test, *others = dict.fromkeys(names + (thresholds if len(thresholds) > 1 else []))
        qualifier = ", ".join(others)
        # Unless its header says otherwise, a label may be a test that is not known to be one.
        in_doubt = not test and _WORD.search(qualifier) and not self._lists_groups
        threshold = thresholds[0] if len(thresholds) == 1 else None
        return Name(None if in_doubt else test, qualifier, threshold)

    @cached_property
    def _lists_groups(self) -> bool:
        headers = [tidy(text_of(self.header[place])) for place in self.places]
        return bool(headers) and all(map(_GROUP_HEADER.fullmatch, headers))

    def _label(self, row: Row, place: int) -> str:
        """Under the header "Age", ">50" is a subgroup and no threshold."""
        text, header = text_of(row[place]), tidy(text_of(self.header[place]))
        return f"{header} {text}" if is_data(text) and _SUBGROUP.search(header) else text

    def _enter(self, heading: str) -> None:
        """A heading stands under one just before it, and a subgroup's under its test's."""
        names_test = self._names_test(heading)
        if self.after_heading or (self._names_test(self.heading) and not names_test):
            self.outer = self.heading
        elif names_test and self._names_test(self.outer):
            self.outer = ""
        self.heading, self.parent, self.after_heading = heading, "", True
        self.own = [""] * len(self.places)

    def _names_test(self, label: str) -> bool:
        return any(phrase.is_test for phrase in self.phrases.of(label[:LONGEST_LABEL]))
