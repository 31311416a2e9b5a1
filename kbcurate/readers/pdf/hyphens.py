"""Joins lines, and decides by the paper's own spelling whether a final hyphen stays."""

import re
from collections import Counter
from collections.abc import Iterable

_LETTERS = re.compile(r"[^\W\d_]+")
_LAST_WORD = re.compile(r"([^\W\d_]+)-$")
_PUNCTUATION = ".,;:()[]“”\"'?"
_AFTER_OPEN_COMPOUND = {"and", "or", "to", "versus", "vs"}  # As in "pre- and post-test".
_LOOK_BACK = 30


class Joiner:
    def __init__(self, lines: Iterable[str]) -> None:
        tokens = Counter(" ".join(lines).lower().replace("- ", "-\0").split())
        self._words = {token.strip(_PUNCTUATION) for token in tokens}

    def join(self, lines: Iterable[str]) -> str:
        parts: list[str] = []
        for line in lines:
            if parts:
                parts[-1] = self._ending(parts[-1], line)
            parts.append(line)
        return "".join(parts)

    def _ending(self, line: str, following: str) -> str:
        if not line.endswith(("-", "–", "—", "/", "−")) or line[-2:-1] in (" ", ""):
            return line + " "
        head, tail = _LAST_WORD.search(line[-_LOOK_BACK:]), _LETTERS.match(following)
        if not (head and tail):
            return line
        first, second = head[1].lower(), tail[0].lower()
        if first + second in self._words:
            return line[:-1]
        if second in _AFTER_OPEN_COMPOUND:
            return line + " "
        compound = f"{first}-{second}" in self._words or (
            len(first) > 2 < len(second) and first in self._words and second in self._words
        )
        in_mid_word = head[1][-1].islower() and tail[0].islower()
        return line[:-1] if in_mid_word and not compound else line
