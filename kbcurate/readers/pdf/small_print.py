"""Text that is on a paper's pages but not part of what it says."""

import re

CHARACTERS_A_MARK = 200
_YEAR_OR_DOI = re.compile(r"\b(?:19|20)\d\d\b|\b10\.\d{4}")
_NOTICE = re.compile(
    r"©|\bcopyright\b|creative ?commons|open.access article|all rights reserved"
    r"|\bcorrespond(?:ence|ing author)|\be-?mail\b|\w@\w|contributed equally|downloaded from"
    r"|^\W{0,3}(?:received|accepted|published|revised|submitted|available online)\b.{0,30}\d{4}"
    r"|^\W{0,3}(?:citation|(?:how )?to cite|cite (?:this|as)|(?:academic )?editor:|edited by"
    r"|reviewed by|key ?words?|doi\b|https?:|www\.|issn|full list of author)",
    re.I,
)
_INSTITUTION = re.compile(
    r"\b(?:Department|Universi|Institut|Hospital|School|Faculty|College|Cent(?:er|re)|Division"
    r"|Laborator)"
)
_CITATION = re.compile(
    r"(?:19|20)\d\d[a-z]?\)?[;,.] ?\d{1,4} ?[:(,]"
    r"|\d ?[:,] ?e?\d{1,6} ?[–-] ?\d{1,6}(?:\.| \((?:19|20))"
)
_AUTHOR = re.compile(r"[A-Z][a-z]{1,20},? (?:[A-Z]\.? ?-?){1,3}[,.(]|[A-Z]\. [A-Z][a-z]{1,20},")


def is_notice(text: str) -> bool:
    """A licence, an address, a history of dates, or how to cite the paper."""
    return _NOTICE.search(text) is not None


def is_affiliation(text: str) -> bool:
    return _INSTITUTION.search(text) is not None and not is_prose(text)


def is_reference(text: str) -> bool:
    cites = _AUTHOR.search(text[:50]) and _CITATION.search(text) and _YEAR_OR_DOI.search(text)
    return bool(cites) and is_full_of_citations(text)


def is_full_of_citations(text: str) -> bool:
    marks = len(_AUTHOR.findall(text)) + len(_YEAR_OR_DOI.findall(text))
    return len(text) < CHARACTERS_A_MARK * marks


def is_prose(text: str) -> bool:
    """Mostly lower-case words, as lists of names and labels are not."""
    words = text.split()
    return 2 * sum(map(str.islower, words)) >= len(words) >= 5
