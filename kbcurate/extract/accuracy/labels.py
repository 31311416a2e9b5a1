"""What a table's row is about: its own labels, those carried down, and the headings above it."""

import re
from collections.abc import Sequence

from kbcurate.article import Cell
from kbcurate.extract.accuracy.names import COMPARISON

_DATA = re.compile(r"[(\[<>≥≤~\s]{0,3}[\d.]")
_WORD = re.compile(r"[^\W\d_]{3}")
_ALLOWED_IN_DATA = re.compile(r"\b(?:and|out|range|CrI|percent)\b|\^\w{1,5}")
_MARKER = re.compile(r"\^[\w,]{1,5}|[*†‡§¶#]|\(?\b[nN] ?= ?[\d,]{1,9}\)?|\((?:%|\+)\)")
_THRESHOLD = re.compile(rf"(?:^|(?<=[ (]))({COMPARISON})\)?$")


def is_data(text: str) -> bool:
    """Whether a cell holds figures rather than a name, such as "95% CI" or "18F-FDG"."""
    if not _DATA.match(text) or re.fullmatch(r"\(?9\d ?% ?C\.?I\.?\)?", text):
        return False
    return not _WORD.search(_ALLOWED_IN_DATA.sub("", text))


def tidy(label: str) -> str:
    return " ".join(_MARKER.sub("", label).split()).strip(" ,:;")


class RowLabels:
    """Reads a table's rows in order. `places` are the columns that hold labels."""

    def __init__(self, places: Sequence[int]) -> None:
        self.places = places
        self.headings: list[str] = []
        self.own = [""] * len(places)
        self.parent = ""
        self.indented = self.after_heading = False

    @staticmethod
    def is_heading(row: Sequence[Cell | None]) -> bool:
        return bool(row[0]) and {cell for cell in row if cell and cell.text} == {row[0]}

    def read(self, row: Sequence[Cell | None]) -> None:
        if row[0] and self.is_heading(row):
            # A heading straight after another stands under it.
            outer = self.headings[-1:] if self.after_heading else self.headings[:-1]
            self.headings = [*outer, row[0].text]
            self.own, self.parent, self.after_heading = [""] * len(self.places), "", True
            return
        self.after_heading = False
        texts = [cell.text if (cell := row[place]) else "" for place in self.places]
        first = next((index for index, text in enumerate(texts) if text), len(texts))
        self.own[first:] = texts[first:]
        self.indented = bool(row[0] and row[0].indented)
        if texts and not self.indented:
            self.parent = self.own[0]

    @property
    def raw(self) -> str:
        return " | ".join(self.own)

    def describe(self, column_labels: Sequence[str]) -> tuple[str | None, str | None]:
        """The test, with whatever else tells this result from the others, and its threshold."""
        parent = [self.parent] if self.indented else []
        names, threshold = [], None
        for label in map(tidy, (*column_labels, *self.headings, *parent, *self.own)):
            if threshold is None and (found := _THRESHOLD.fullmatch(label)):
                threshold = found[1]
            elif label and not (is_data(label) and names and not re.search(r"[<>≥≤]", label)):
                names.append(label)
        return ", ".join(dict.fromkeys(names)) or None, threshold
