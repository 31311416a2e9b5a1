"""Splits a paragraph into sentences."""

import re

from sentencex import segment

_LOOK_BACK = 24
_ABBREVIATION = re.compile(
    r"(?<![\w/-])(?:vs|v|cf|e\.g|i\.e|viz|approx|ca|[Ff]igs?|[Rr]efs?|[Ee]qs?|[Ss]uppl?|Tab"
    r"|Drs?|Prof|St|Mrs?|[pcgr])\.$"
)
# These may end a sentence, but not when a number or a bracket follows.
_BEFORE_NUMBER = re.compile(r"\b(?:al|[Nn]os?|[Vv]ol|[Vv]er|Inc|Ltd|Co|Corp|etc|spp?)\.$")
_LOWER_CASE_WORD = re.compile(r"[a-z]+(?:[ ,;:)]|\.(?!\w)|$)")
_LABEL = re.compile(r"(?:(?:Table|Figure|Fig\.?) ?)?[A-Z]?\d{1,2}\.|[A-Za-z]\.", re.IGNORECASE)


def split_sentences(text: str) -> list[str]:
    """The sentences of a cleaned paragraph."""
    sentences: list[list[str]] = []
    for piece in segment("en", text):
        if sentences and _continues(sentences[-1], piece):
            sentences[-1].append(piece)
        elif piece.strip():
            sentences.append([piece])
    return ["".join(pieces).strip() for pieces in sentences]


def _continues(pieces: list[str], piece: str) -> bool:
    """Whether the splitter's cut between a sentence's pieces so far and the next one is wrong."""
    before, after = pieces[-1].rstrip(), piece.lstrip()
    if not after or after[0] in ",;:)]%=" or _LOWER_CASE_WORD.match(after):
        return True
    if before == pieces[-1] and after == piece and not after[0].isupper():
        return True
    end = before[-_LOOK_BACK:]
    if _ABBREVIATION.search(end) or (len(pieces) == 1 and _LABEL.fullmatch(before.lstrip())):
        return True
    return not after[0].isalpha() and _BEFORE_NUMBER.search(end) is not None
