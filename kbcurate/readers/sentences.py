"""Splits a paragraph into sentences: sentencex proposes the cuts, and they are then corrected."""

import re
from collections.abc import Iterator

from sentencex import segment

_MAX_PIECE = 20_000  # The splitter slows down on longer text.
_LOOK_AROUND = 120
# The splitter also cuts before what looks like a list's item, as in "(F = 4)".
_END = re.compile(r"[.?!…。][\"”’'()\[\]\d,;–−\- ]*$")
# Most ends, and no abbreviation below, so the other checks can be skipped.
_PLAIN_END = re.compile(r"(?:[a-z]{3}[a-km-wyz]|...[)\]%])\. ")
_ABBREVIATION = re.compile(
    r"(?<![\w/-])(?:vs|v|cf|e\.g|i\.e|viz|approx|ca|[Ff]igs?|[Rr]efs?|[Ee]qs?|[Ss]uppl?|Tab"
    r"|Drs?|Prof|St|Mrs?|[pc])\.$"
)
# These end a sentence only when a capitalised word follows.
_MAY_END = re.compile(r"\b(?:al|[Nn]os?|[Vv]ol|[Vv]er|Inc|Ltd|Co|Corp|etc|spp?)\.$")
_PLAIN_WORD = re.compile(r"[A-Z][a-z]* ")
_LOWER_CASE_WORD = re.compile(r"[a-z]+(?:[ ,;:)]|\.(?!\w)|$)")
_LABEL = re.compile(r"(?:(?:Table|Figure|Fig\.?) ?)?[A-Z]?\d{1,2}\.|[A-Z]\.", re.IGNORECASE)
_OPENERS = (
    "A|After|All|Among|An|As|At|For|However|If|In|It|Of|On|Our|Patients|The|There|These|This|To|We"
)
# Ends that the splitter misses: after an acronym, between < and >, or before a citation's number.
_MISSED_END = re.compile(
    rf"\.(?: (?=(?:{_OPENERS}),? )"
    r"|(?:(?<=[\d%)]\.)|(?<=[A-Z]{2}\.)|(?<=[a-z]{7}\.)) (?=[A-Z])"
    r"|(?<=(?:titis|tamin|group) [A-E]\.) (?=[A-Z])"
    r"|(?:(?<=[a-z]{4}\.)|(?<=[)%]\.))\d{1,3}(?:[,–-] ?\d{1,3}){0,20} (?=[A-Z]))"
)


def split_sentences(text: str) -> list[str]:
    """The sentences of a cleaned paragraph."""
    sentences: list[list[str]] = []
    for piece in _pieces(text):
        if sentences and _continues(sentences[-1], piece):
            sentences[-1].append(piece)
        elif piece.strip():
            sentences.append([piece])
    return ["".join(pieces).strip() for pieces in sentences]


def _pieces(text: str) -> Iterator[str]:
    for chunk in _chunks(text):
        for piece in segment("en", chunk):
            start = 0
            for match in _MISSED_END.finditer(piece):
                if not _in_brackets(piece, match.end()):
                    yield piece[start : match.end()]
                    start = match.end()
            yield piece[start:]


def _chunks(text: str) -> Iterator[str]:
    start = 0
    while len(text) - start > _MAX_PIECE:
        limit = start + _MAX_PIECE
        end = text.rfind(". ", start, limit) + 2 if ". " in text[start:limit] else limit
        yield text[start:end]
        start = end
    yield text[start:]


def _in_brackets(text: str, position: int) -> bool:
    before = text[max(position - _LOOK_AROUND, 0) : position]
    return before.rfind("(") > before.rfind(")") and ")" in text[position : position + _LOOK_AROUND]


def _continues(pieces: list[str], piece: str) -> bool:
    """Whether the cut between a sentence's pieces so far and the next one is wrong."""
    if piece[:1].isupper() and _PLAIN_END.fullmatch(pieces[-1][-6:]):
        return False
    before, after = pieces[-1].rstrip(), piece.lstrip()
    if not after or after[0] in ",;:)]%=" or _LOWER_CASE_WORD.match(after):
        return True
    if not _END.search(before[-_LOOK_AROUND:]):
        return True
    if before == pieces[-1] and after == piece and not _PLAIN_WORD.match(after):
        return True
    end = before[-8:]
    if _ABBREVIATION.search(end) or (len(pieces) == 1 and _LABEL.fullmatch(before.lstrip())):
        return True
    return not _PLAIN_WORD.match(after.replace(",", " ", 1)) and _MAY_END.search(end) is not None
