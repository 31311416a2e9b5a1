"""Text and identifiers in the form in which they are stored."""

import re
from urllib.parse import unquote

# PostgreSQL stores neither NUL nor a lone surrogate; the rest is invisible or drives a terminal.
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069"
    "\ud800-\udfff\ufeff\ufffe\uffff]"
)
_DOI = re.compile(r"\b10\.\d{4,9}/\S{1,200}")
_PMID = re.compile(r"(?:PMID:? ?)?0*([1-9][0-9]{0,8})", re.IGNORECASE)
_PMCID = re.compile(r"(?:PMC)?([0-9]{1,9})(?:\.\d{1,3})?", re.IGNORECASE)
_YEAR = re.compile(r"(?<!\d)(?:1[89]|20)\d\d")
_INITIALS = re.compile(r"(?:[A-Z]\.?-?){1,3}|Jr\.?|\d(?:nd|rd|th)")


def clean(text: str) -> str:
    """The text on one line, with single spaces and no control characters."""
    if not text.isprintable():
        text = _INVISIBLE.sub("", text)
    elif "  " not in text:
        return text.strip()
    return " ".join(text.split())


def as_doi(text: str | None) -> str | None:
    """The DOI in a field, which may be a resolver's address."""
    match = _DOI.search(clean(unquote(text or "")))
    return match[0].rstrip(".,;").lower() if match else None


def as_pmid(text: str | None) -> str | None:
    match = _PMID.fullmatch(clean(text or ""))
    return match[1] if match else None


def as_pmcid(text: str | None) -> str | None:
    match = _PMCID.fullmatch(clean(text or ""))
    return f"PMC{match[1]}" if match else None


def surname(author: str) -> str:
    """From "van Dam, Ann", "van Dam AB" or "Ann van Dam"."""
    name, comma, _ = clean(author).partition(",")
    words = name.split()
    if comma or not words:
        return name
    if _INITIALS.fullmatch(words[-1]):
        while len(words) > 1 and _INITIALS.fullmatch(words[-1]):
            words.pop()
        return " ".join(words)
    particles = (index for index, word in enumerate(words) if word.islower())
    return " ".join(words[next(particles, -1) :])


def study_label(first_surname: str | None, date: str | None) -> str | None:
    """What reviewers call a study: "Smith 1997"."""
    name, year = clean(first_surname or ""), _YEAR.search(date or "")
    name = name.title() if name.isupper() else name
    return f"{name} {year[0]}" if name and year else None
