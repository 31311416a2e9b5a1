"""Recognises the labels of tables, figures and sections by their words alone."""

import re

from kbcurate.readers.headings import is_references, part_named

MAX_NAME_WORDS = 5
_PREFIX = r"(?:(?:Supplement(?:ary|al)|Appendix|Web|Online|Extended Data) |e)?"
_NUMBER = r"\.? ?(?:No\.? ?)?([A-Z]?\d{1,3}[A-Za-z]?|(?-i:[IVX]{1,6}|[A-Z]))\b"
# "Table 2 shows", "Table 2)." and "Table 2, which" are running text.
_NO_MENTION = r"(?! ?[,;)\]]| (?!cont)(?-i:[a-z]{2,20})\b(?!-))"
# Letter-spaced labels come out with spaces in them.
_TABLE = re.compile(rf"{_PREFIX}(?:T ?a ?b ?l ?e|Tab(?=\.)){_NUMBER}{_NO_MENTION}", re.I)
_ONLY_TABLE = re.compile(r"(?:Table|TABLE)()(?:[.:]| ?\||$)")
_FIGURE = re.compile(rf"{_PREFIX}(?:F ?i ?g(?: ?u ?r ?e)?|Scheme){_NUMBER}{_NO_MENTION}", re.I)
_LETTER_SPACED = re.compile(r"(?:[A-Za-z]{1,2} ){4,30}[A-Za-z]{1,2}")
CONTINUED = re.compile(r"\bcont(?:inued|inues|inuation|['’]?d|\.)", re.I)


def heading_text(text: str) -> str:
    text = text.replace("|", " ").strip("■▪•►▶\ufffd ")
    return text.replace(" ", "") if _LETTER_SPACED.fullmatch(text) else text


def names_section(text: str) -> bool:
    """Whether it is a heading by its words alone."""
    text = heading_text(text)
    short = len(text.split()) <= MAX_NAME_WORDS and not text[:1].islower()
    return short and (is_references(text) or part_named(text) is not None)


def table_label(text: str) -> re.Match[str] | None:
    """The label that opens a table's caption. Its first group is the table's number."""
    return None if text[:1] == "t" else _TABLE.match(text) or _ONLY_TABLE.match(text)


def is_caption(text: str) -> bool:
    return bool(table_label(text) or (text[:1] != "f" and _FIGURE.match(text)))
