"""What a heading says about the role of its section."""

import re

from kbcurate.article import Part

_NUMBERING = re.compile(r"^(?:\d{1,2}(?:\.\d{1,2}){0,4}\.?|[ivx]{1,4}[.)]|[a-h][.)])[ |]*")
_REFERENCES = re.compile(
    r"(?:(?:selected |supplementary |web |e-?)?references?(?: list| cited| and notes)?"
    r"|bibliography|(?:literature|works) cited|notes and references|citations)"
)
_PARTS = {
    Part.ABSTRACT: r"(?:structured |graphical )?abstract$|(?:simple |author |lay )?summary$",
    Part.BACK: (
        r"acknowledge?ments?|funding|financial (?:support|disclosure)|grant support|disclosures?"
        r"|(?:potential )?(?:conflicts?|declarations?|duality) of "
        r"|competing (?:financial )?interest"
        r"|author(?:s|s['’]|['’]s)? (?:contribution|information|disclosure)|contributors?\b"
        r"|(?:electronic )?supplement(?:ary|al)\b|supporting information|(?:foot)?notes$"
        r"|(?:list of )?abbreviations|data (?:availability|sharing)|availability of data"
        r"|declarations$|additional (?:information|files?)|appendix|web resources|publisher['’]s"
        r"|pre-publication history|associated data"
    ),
    Part.INTRODUCTION: r"introduction|background",
    Part.RESULTS: r"results?\b|findings$|case (?:reports?|presentation)",
    Part.METHODS: (
        r"(?:[\w,]{1,20} ){0,4}(?:and|&) (?:methods?|methodology)$|(?:online |research )?method"
        r"|materials?$|experimental(?: procedures| section| design)?$"
    ),
    Part.DISCUSSION: r"discussion|conclu(?:sions?|ding)\b|comments?$",
    Part.CAPTION: r"(?:figures?|tables?)(?: and (?:figures|tables))?(?: legends?| captions?)?$",
}
_PATTERNS = {part: re.compile(pattern) for part, pattern in _PARTS.items()}
_MAX_STANDARD_LENGTH = 100
# What may follow the words above in a standard heading: "Results and discussion".
_REST = re.compile(
    r"\w{0,5}(?: (?:and|&) \w+| (?:file|material|information|interest|statement|data|remark).*)?"
)
_METHODS_TOPIC = re.compile(
    r"(?:study |the )?(?:design|population|participants|subjects|patients)$|statistical "
)


def part_named(heading: str) -> Part | None:
    """The part that a heading names outright, as "2. Patients and methods" does."""
    words = _words(heading)
    return next((part for part, pattern in _PATTERNS.items() if pattern.match(words)), None)


def is_standard(line: str) -> bool:
    """Whether a line is one of the headings that most papers share, and so not a title or prose."""
    if len(line) > _MAX_STANDARD_LENGTH:
        return False
    words = _words(line)
    matches = (pattern.match(words) for pattern in _PATTERNS.values())
    return is_references(line) or any(m and _REST.fullmatch(words, m.end()) for m in matches)


def suggests_methods(heading: str) -> bool:
    return _METHODS_TOPIC.match(_words(heading)) is not None


def is_references(heading: str) -> bool:
    return _REFERENCES.fullmatch(_words(heading)) is not None


def _words(heading: str) -> str:
    return _NUMBERING.sub("", heading.lower()).strip(" .:")
