"""The cut-off at which a test counts as positive, as printed."""

import re

_AMOUNT = (
    r"[-−–]?(?:\d{0,6}[.·,:/])?\d{1,6}\+?(?!\d|[.,]\d)"
    r"(?:\s?(?:%|[a-zA-Zµμ]{1,5}/[a-zA-Zµμ]{1,3}\d?|kPa|[mc]m|mmHg)(?!\w))?"
)
_COMPARISON = (
    rf"(?:[<>≥≤⩾⩽](?:\s?or\s?)?=?|(?:greater|less|more|higher|lower) than|above|below)\s?{_AMOUNT}"
)
_CUT_OFF = r"(?i:cut[- ‐]?(?:off|point)|threshold)(?:[- ](?:value|point|level|score))?"
_NAMED = re.compile(
    rf"{_CUT_OFF}(?: (?:of|for)(?: [^\d\s<>≥≤]\S{{0,20}}){{1,7}}?(?= (?:was|is|of) ))?"
    r"(?: (?:of|was|is|at|=|set at))?[ (]{1,2}"
    rf"((?:{_COMPARISON}|{_AMOUNT})(?: or (?:more|less|greater|higher))?)"
    rf"|\ban? ({_AMOUNT})(?: index)? {_CUT_OFF}"
)
_AFTER_TEST = re.compile(rf"(?: (?:of|values?|levels?)){{0,2}} ?\(?({_COMPARISON})")
_IN_LABEL = re.compile(rf"\(?(?:{_CUT_OFF}[ :=]{{1,3}}({_AMOUNT})|({_COMPARISON}))\)?$")


def threshold_after(text: str, test_end: int) -> str | None:
    """As in "ferritin < 30 ng/mL"."""
    compared = _AFTER_TEST.match(text, test_end)
    return compared[1] if compared else None


def named_thresholds(text: str) -> list[tuple[int, str]]:
    """As in "a cut-off of 30 ng/mL", each with where it ends."""
    return [(match.end(), match[1] or match[2]) for match in _NAMED.finditer(text)]


def split_threshold(label: str) -> tuple[str, str | None]:
    """A table's label without the threshold that ends it, and that threshold."""
    found = _IN_LABEL.search(label)
    if not found:
        return label, None
    name = re.sub(rf"{_CUT_OFF}$", "", label[: found.start()].strip(" ,("))
    return name.strip(" ,("), found[1] or found[2]
