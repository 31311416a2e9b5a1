"""Rewrites raised and lowered text so that it never fuses with a number."""

import re
from collections.abc import Callable

from kbcurate.readers.markup import Element, set_text, text_of

_NUMBERS = re.compile(r"\d{1,3}(?: ?[,–−-] ?\d{1,3}){0,40},?")
_BETWEEN_CITATIONS = re.compile(r"[\s,;–−-]{0,3}")
_NOT_A_MARKER = re.compile(r"[®™©°,]*|st|nd|rd|th")


def mark_superscripts(
    root: Element, link: str = "xref", is_citation: Callable[[Element], bool] = lambda link: False
) -> None:
    """Write citations as ` [12]` and other superscripts as `^a`. `link` is the tag of a link."""
    _mark_formulas(root)
    last_citation = last_bracketed = None
    for marker in list(root.iter("sup", link)):
        if marker.getparent() is None or (marker.tag == link and not is_citation(marker)):
            continue
        text = " ".join(text_of(marker).split())
        if marker.tag == link and not _NUMBERS.fullmatch(text):
            continue
        cites = any(map(is_citation, marker.iter(link))) or _ends_clause(marker, text)
        opened = cites and _before(marker).rstrip().endswith(("(", "["))
        if opened or (cites and _follows(marker, last_bracketed)):
            touches = marker.getprevious() is not None and not _before(marker)
            set_text(marker, f",{text}" if touches else text)
            last_bracketed = marker
            continue
        listed = (cites and text[:1].isdigit()) or _BETWEEN_CITATIONS.fullmatch(text)
        if last_citation is not None and listed and _follows(marker, last_citation):
            _extend(last_citation, marker, text)
            last_citation = marker
        elif cites and text[:1].isdigit():
            set_text(marker, f" [{text}]")
            last_citation = marker
        elif cites:
            set_text(marker, f" {text}")
        elif _NOT_A_MARKER.fullmatch(text):
            set_text(marker, text or text_of(marker))
        else:
            set_text(marker, f"^{text} " if _runs_into_text(marker) else f"^{text}")


def _mark_formulas(root: Element) -> None:
    for element in root.iter("sub", "{*}msup", "{*}mfrac"):
        if element.tag != "sub":
            if len(element) == 2:
                element[0].tail = "^" if element.tag.endswith("msup") else "/"
        elif text := text_of(element):
            if text[0].isdigit() and _before(element)[-1:].isdigit():
                set_text(element, f"_{text}")
            if text[-1].isdigit() and (element.tail or "")[:1].isdigit():
                element.tail = f" {element.tail}"


def _before(element: Element) -> str:
    """The text between an element and the tag before it."""
    if (previous := element.getprevious()) is not None:
        return previous.tail or ""
    parent = element.getparent()
    return "" if parent is None else parent.text or ""


def _follows(marker: Element, earlier: Element | None) -> bool:
    if earlier is None or marker.getprevious() is not earlier:
        return False
    return _BETWEEN_CITATIONS.fullmatch(earlier.tail or "") is not None


def _extend(citation: Element, marker: Element, text: str) -> None:
    """Move the closing bracket, for a list of citations that is set as several elements."""
    citation.text = (citation.text or "").removesuffix("]")
    touching = citation.text[-1:].isdigit() and text[:1].isdigit() and not citation.tail
    set_text(marker, f",{text}]" if touching else f"{text}]")


def _ends_clause(sup: Element, text: str) -> bool:
    """An unlinked number after a full stop or comma is a citation, not an exponent."""
    if not _NUMBERS.fullmatch(text) or (sup.tail or " ")[0].isalpha():
        return False
    return _before(sup).endswith((".", ",", ";"))


def _runs_into_text(sup: Element) -> bool:
    """As a footnote's marker does. An isotope, such as ^18F, stays in one piece."""
    following = (sup.tail or "")[:1]
    return following.isdigit() or (following.isalpha() and not text_of(sup)[:1].isdigit())
