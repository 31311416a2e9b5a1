"""The text of XML and HTML elements."""

from collections.abc import Collection, Iterator

from lxml import etree

from kbcurate.errors import InputError
from kbcurate.readers.limits import MAX_NESTING

Element = etree._Element  # lxml's documented name for the type, despite the underscore.

_TOO_DEEP = etree.XPath("boolean(" + "/".join("*" * MAX_NESTING) + ")")
MAX_MARKER_LENGTH = 3  # Of a link to a footnote.


def text_of(element: Element | None) -> str:
    if element is None:
        return ""
    if len(element) == 0:
        return element.text or ""
    return etree.tostring(element, method="text", encoding="unicode", with_tail=False)


def is_raised(element: Element) -> bool:
    """Whether it holds a superscript, or stands in one."""
    return element.find(".//sup") is not None or bool(list(element.iterancestors("sup")))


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


def outermost(root: Element, *tags: str) -> list[Element]:
    """The elements with these tags that lie inside no other of them, `root` included."""
    if root.tag in tags:
        return [root]
    return [found for child in root for found in outermost(child, *tags)]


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
