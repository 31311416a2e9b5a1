"""How a paper sets its running text, against which everything else is told apart."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import mode

from kbcurate.readers.pdf.page import Line, Page, Style, commonest_style, width

MIN_PROSE_LENGTH = 30
BEFORE_REFERENCES = 0.7  # The share of a paper's lines that can be trusted to come before them.


@dataclass(frozen=True)
class Body:
    style: Style
    spacing: float  # From baseline to baseline, in font sizes.
    width: float  # Of a column.

    def has_size(self, size: float) -> bool:
        return abs(size - self.style.size) <= 0.04 * self.style.size

    def is_prose(self, line: Line) -> bool:
        """A full line of a paragraph."""
        return self.has_size(line.size) and width(line) > 0.8 * self.width and _is_wordy(line)

    def is_next_line(self, above: Line, line: Line) -> bool:
        """Whether it is close enough below another to be in the same paragraph."""
        limit = 1.2 * self.spacing if self.has_size(line.size) else max(1.7, 1.1 * self.spacing)
        return 0.5 < (line.baseline - above.baseline) / line.size <= limit


def measure_body(pages: Sequence[Page]) -> Body:
    lines = [line for page in pages if page.main for line in page.lines]
    lines = [line for line in lines if _is_wordy(line)] or lines
    lines = lines[: int(len(lines) * BEFORE_REFERENCES) + 1]
    style = commonest_style(lines)
    lines = [line for line in lines if line.style == style]
    steps = (round((b.baseline - a.baseline) / style.size, 1) for a, b in pairwise(lines))
    spacing = mode([step for step in steps if 0.9 < step < 3.2] or [1.2])
    widths = Counter(round(width(line), -1) for line in lines)
    return Body(style, spacing, max(widths, key=widths.__getitem__))


def _is_wordy(line: Line) -> bool:
    text = line.text
    return len(text) >= MIN_PROSE_LENGTH and sum(map(str.islower, text.split())) >= 3
