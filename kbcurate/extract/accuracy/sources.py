"""Signs of whether figures are a paper's own results, or quoted, planned or hoped for."""

import re

from kbcurate.article import Article, Part

CITATION = re.compile(
    r"\[\s?\d{1,3}(?:\s?[,–-]\s?\d{1,3}){0,9}\s?\]|\(\d{1,2}(?:[,–-] ?\d{1,2}){0,9}\)\s?(?:[.;|]|$)"
    r"|[a-z)%][.,]\^?\d{1,2}(?:[,–-]\d{1,2}){0,9}(?: [A-Z]|$)"
    r"|\bet\.? al\b|\b[A-Z][a-z]{2,20},? \(?(?:19[5-9]|20[0-4])\d\b"
)
_OTHERS = re.compile(
    r"\b(?:previous(?:ly)?|earlier|prior stud\w+|literature|published|meta-?analys[ie]s|colleagues|"
    r"co-?workers|they|authors|investigators|manufacturer.?s?|systematic review|"
    r"(?:an?other|one|a|recent|that|their|original|other|several|some|many) (?:[\w-]{1,15} )?"
    r"(?:stud(?:y|ies)|reports?|evaluation|trials?|series)|report(?:ed|s|edly)|been shown|known)\b",
    re.IGNORECASE,
)
_OWN = re.compile(
    r"\b(?:[Ww]e\b|[Oo]ur\b|(?:[Tt]his|present|current) (?:study|series|cohort|evaluation|work)|"
    r"Tables? ?\d|Fig(?:ure|\.)? ?\d)"
)
_COMPARES_STUDIES = re.compile(
    r"(?i)literature|\b(?:previous|published|other|prior|earlier|included|reported|different) "
    r"(?:\w{1,12} )?(?:studies|reports|series)|\bin studies\b"
)
_STUDY_COLUMN = re.compile(
    r"(?i)(?:(?:first |1st )?authors?|stud(?:y|ies)|references?)(?:\W{1,3}(?:year|ref|\().{0,40})?"
)
_OWN_ROW = re.compile(r"(?i)\b(?:this|our|present|current)\b")
_PLANNED = re.compile(
    r"\b(?:assum(?!\w{1,3} the)|anticipat|expected|sample size|power\b"
    r"|hypothe[st]|target(?:s|ed)?\b(?! cond)|"
    r"should|would need|at least|minimum|required|goal)",
    re.IGNORECASE,
)

# Unlike the signs above, these leave little doubt.
_ATTRIBUTED = re.compile(
    r"(?:(?:previous|earlier|prior|published|other) (?:stud(?:y|ies)|reports?)|manufacturers?|"
    r"et al\.?|colleagues)[^,;]{0,25} (?:report|found|show|claim|state|describ|demonstrat)"
    r"|sample size\b[^;]{0,60}\b(?:assum|expect|anticipat|based on)",
    re.IGNORECASE,
)


def source_cues(article: Article, position: int, start: int) -> set[str]:
    """Features of a figure that starts at `start` of a sentence."""
    sentence = article.sentences[position]
    cues = {f"{cue} here" for cue in _cues(sentence.text)}
    speaker = _last_speaker(sentence.text[:start])
    if speaker:
        cues.add(f"{speaker} speaks")
    elif not cues and sentence.part not in (Part.ABSTRACT, Part.RESULTS):
        # A quoted study is often named once and then described over several sentences.
        earlier = article.sentences[max(position - 3, 0) : position]
        texts = [other.text for other in earlier if other.paragraph == sentence.paragraph]
        if speaker := _last_speaker(" ".join(texts)):
            cues.add(f"{speaker} spoke")
    if _PLANNED.search(sentence.text):
        cues.add("planned")
    if speaker != "author" and _ATTRIBUTED.search(sentence.text, 0, start):
        cues.add("attributed")
    return cues


def is_quoted_row(caption: str, stub: str, label: str) -> bool:
    """Whether a table compares studies and this row is another's. `stub` heads the labels."""
    compares = _COMPARES_STUDIES.search(caption) or _STUDY_COLUMN.fullmatch(stub)
    return bool(compares) and not _OWN_ROW.search(label)


def table_cues(label: str) -> set[str]:
    # A row can cite the source of a test or a cut-off and still be the paper's own result.
    return {"citation here"} if CITATION.search(label) else set()


def _cues(text: str) -> list[str]:
    patterns = {"citation": CITATION, "others": _OTHERS, "own": _OWN}
    return [name for name, pattern in patterns.items() if pattern.search(text)]


def _last_speaker(text: str) -> str | None:
    signs = (("other", CITATION), ("other", _OTHERS), ("author", _OWN))
    found = [(match.start(), name) for name, sign in signs for match in sign.finditer(text)]
    return max(found)[1] if found else None
