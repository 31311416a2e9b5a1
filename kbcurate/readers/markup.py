"""The text of XML and HTML elements, with superscripts and line breaks made safe."""

import re
from collections.abc import Callable, Collection, Iterator

from lxml import etree

from kbcurate.errors import InputError
from kbcurate.readers.limits import MAX_NESTING

Element = etree._Element  # lxml's documented name for the type, despite the underscore.

_CITATION_NUMBERS = re.compile(r"\d{1,3}(?: ?[,–−-] ?\d{1,3}){0,40},?")
_NO_MARKER = re.compile(r"[®™©°,–−\-\s]*")
_ORDINAL = ("st", "nd", "rd", "th")
_CITATION_GAP = re.compile(r"[\s,–−-]{0,3}")
_TOO_DEEP = etree.XPath("boolean(" + "/".join("*" * MAX_NESTING) + ")")


def text_of(element: Element | None) -> str:
    if element is None:
        return ""
    if len(element) == 0:
        return element.text or ""
    return etree.tostring(element, method="text", encoding="unicode", with_tail=False)


def set_text(element: Element, text: str) -> None:
    del element[:]
    element.text = text


def check_nesting(root: Element) -> None:
    if _TOO_DEEP(root):
        raise too_deep()


def too_deep() -> InputError:
    return InputError(
        f"Its elements are nested over the limit of {MAX_NESTING} deep. Use another copy of it."
    )


def separate(root: Element, *tags: str) -> None:
    """Put spaces around these elements, so that their text cannot fuse with its neighbours."""
    for element in root.iter(*tags):
        element.text = " " + (element.text or "")
        element.tail = " " + (element.tail or "")


def mark_superscripts(root: Element, is_citation: Callable[[Element], bool], link: str) -> None:
    """Rewrite each `sup` as ` [12]` or `^a`. `link` is the tag of the format's cross-references."""
    run: Element | None = None
    for sup in list(root.iter("sup")):
        parent = sup.getparent()
        if parent is None:
            continue
        outer = parent if parent.tag == link else sup
        text = " ".join(text_of(sup).split())
        cites = any(map(is_citation, outer.iter(link))) or _follows_sentence(outer, text)
        if run is not None and outer.getprevious() is _outer(run, link) and _joins(run, link):
            if cites or (text and _CITATION_GAP.fullmatch(text)):
                _extend_citation(run, sup, link, text)
                run = sup
                continue
        if cites and text[:1].isdigit():
            set_text(sup, f" [{text}]")
            run = sup
        elif cites and text:
            set_text(sup, f" {text}")
        elif text in _ORDINAL or _NO_MARKER.fullmatch(text):
            set_text(sup, text or " ")
        else:
            set_text(sup, f"^{text} " if (outer.tail or "")[:1].isdigit() else f"^{text}")


def _outer(sup: Element, link: str) -> Element:
    parent = sup.getparent()
    return parent if parent is not None and parent.tag == link else sup


def _joins(run: Element, link: str) -> bool:
    return _CITATION_GAP.fullmatch(_outer(run, link).tail or "") is not None


def _extend_citation(run: Element, sup: Element, link: str, text: str) -> None:
    """Move the closing bracket, for a list of citations set as several superscripts."""
    run.text = (run.text or "").removesuffix("]")
    touching = run.text[-1:].isdigit() and text[:1].isdigit() and not _outer(run, link).tail
    set_text(sup, f",{text}]" if touching else f"{text}]")


def _follows_sentence(sup: Element, text: str) -> bool:
    """An unlinked number after a full stop or comma is a citation, not an exponent."""
    if not _CITATION_NUMBERS.fullmatch(text) or (sup.tail or " ")[0].isalpha():
        return False
    previous, parent = sup.getprevious(), sup.getparent()
    before = previous.tail if previous is not None else parent is not None and parent.text
    return bool(before) and str(before).endswith((".", ",", ";"))


def flow(
    element: Element, blocks: Collection[str], floats: Collection[str] = ()
) -> Iterator[str | Element]:
    """An element's content as runs of text and block elements.

    A float, such as a table anchored in mid-sentence, comes after the run that it interrupts.
    """
    run = [element.text or ""]
    waiting: list[Element] = []
    for child in element:
        if child.tag in floats:
            waiting.append(child)
            run.append(" ")
        elif child.tag in blocks or (len(child) and _holds(child, blocks, floats)):
            yield from _flush(run, waiting)
            yield child
        else:
            run.append(text_of(child))
        run.append(child.tail or "")
    yield from _flush(run, waiting)


def _holds(element: Element, blocks: Collection[str], floats: Collection[str]) -> bool:
    return any(inner.tag in blocks or inner.tag in floats for inner in element.iterdescendants())


def _flush(run: list[str], waiting: list[Element]) -> Iterator[str | Element]:
    if (text := "".join(run)).strip():
        yield text
    yield from waiting
    run.clear()
    waiting.clear()
