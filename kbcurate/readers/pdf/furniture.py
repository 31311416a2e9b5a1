"""Removes running heads, page numbers and margin line numbers."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from kbcurate.readers.pdf.captions import table_label
from kbcurate.readers.pdf.lines import rows_of
from kbcurate.readers.pdf.page import Line, Page

MARGIN = 0.14  # Of the page's height.
MIN_SHARE_OF_PAGES = 0.3  # Odd and even pages differ, and the first has its own head.
MAX_PIECES = 4  # A row with more is a table's.
MIN_LINE_NUMBERS = 5
_INTEGER = re.compile(r"(?<![\d.·])\d+(?![.·]?\d)|\s")
_PAGE_NUMBER = re.compile(
    r"(?:page )?[-–] ?\d{1,4} ?[-–]|(?:page )?\d{1,5}(?: ?(?:of|/) ?\d+)?", re.I
)


def remove_furniture(pages: Sequence[Page]) -> list[Line]:
    """Returns the running heads and feet, which may hold the DOI."""
    _remove_line_numbers(pages)
    margins = [list(_margin_rows(page)) for page in pages]
    repeats = Counter(
        key for rows in margins for key in {_key(line) for row in rows for line in row}
    )
    needed = max(2, MIN_SHARE_OF_PAGES * pages[-1].number)
    removed = []
    for page, rows in zip(pages, margins, strict=True):
        running = [row for row in rows if any(repeats[_key(line)] >= needed for line in row)]
        lone = [row for row in rows if len(row) == 1 and _PAGE_NUMBER.fullmatch(row[0].text)]
        lines = [line for row in running + lone for line in row]
        page.remove(lines)
        removed += lines
    return removed


def _key(line: Line) -> tuple[str, int]:
    return _INTEGER.sub("", line.text), round(line.baseline / 8)


def _margin_rows(page: Page) -> Iterator[list[Line]]:
    """The rows at the top and bottom of a page, from the edge inwards as far as any table."""
    margin = MARGIN * (page.bottom - page.top)
    head = rows_of(line for line in page.lines if line.bottom < page.top + margin)
    foot = rows_of(line for line in page.lines if line.top > page.bottom - margin)
    for rows in (head, foot[::-1]):
        for row in rows:
            if len(row) > MAX_PIECES or table_label(row[0].text):
                break
            yield row


def _remove_line_numbers(pages: Sequence[Page]) -> None:
    """Remove columns of rising numbers that stand outside the text of the whole paper."""
    long = [line for page in pages if page.main for line in page.lines if len(line.text) > 30]
    if not long:
        return
    stray = len(long) // 20
    left = sorted(line.left for line in long)[stray]
    right = sorted(line.right for line in long)[-1 - stray]
    for page in pages:
        sides = defaultdict(list)
        for line in page.lines:
            if (line.right < left or line.left > right) and re.fullmatch(r"\d{1,5}", line.text):
                sides[line.right < left].append(line)
        for numbers in sides.values():
            numbers.sort(key=lambda line: line.baseline)
            steps = sum(int(b.text) - int(a.text) in (1, 5) for a, b in pairwise(numbers))
            if steps + 1 >= max(MIN_LINE_NUMBERS, 0.8 * len(numbers)):
                page.remove(numbers)
