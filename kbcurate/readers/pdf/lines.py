"""Joins words into lines, and writes them out with superscripts marked."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby, product
from operator import attrgetter

from kbcurate.readers.pdf.page import ASCENT, DESCENT, Line, Word, commonest_style, overlap

# Gaps and shifts, in font sizes.
SPACE = 0.14
WIDE_SPACE = 0.8
WIDEST_SPACE = 3  # Of a justified line in a narrow column.
SAME_BASELINE = 0.3
SAME_SIZE_SHIFT = 0.55
SCRIPT_SHIFT = 0.8
MIN_LINES_AT_EDGE = 6
_CITATION = re.compile(r"[\[(]?([1-9]\d{0,2}(?: ?[,–−‒-] ?\d{1,3}){0,40},?)[\])]?")
_BEFORE_CITATION = re.compile(r"(?:[.,;:”\"]|[a-z]{4}|\bal|[A-Z]{3}|[A-Za-z]\)) ?$")
_NO_MARKER = re.compile(r"st|nd|rd|th|[®™©°◦˚′'’,.–−\-\s]*")
_COMPATIBLE = re.compile("[\ufb00-\ufb06\uff01-\uff5e\U0001d400-\U0001d7ff]")
_LOOSE_ACCENT = re.compile("([¨´ˆ˜ˇ¸])([A-Za-zı])")
_PLAIN = str.maketrans({"\xad": "-", "‐": "-", "‑": "-", "‒": "–", "∗": "*", "◦": "°", "˚": "°"})
_by_left = attrgetter("left")


def join_words(words: Sequence[Word]) -> list[Line]:
    """The lines of a page, in the order they are drawn."""
    pieces = _pieces(words)
    starts = Counter(round(piece[0].left) for piece in pieces)
    lines: dict[int, list[Word]] = {}
    for row in _rows_of_pieces(pieces):
        current: list[Word] = []
        right, previous = float("-inf"), -2
        for number in sorted(row, key=lambda number: pieces[number][0].left):
            piece = pieces[number]
            gap = (piece[0].left - right) / piece[0].style.size
            at_edge = starts[round(piece[0].left)] >= MIN_LINES_AT_EDGE
            runs_on = number == previous + 1 and gap < WIDEST_SPACE and not at_edge
            touches = gap < WIDE_SPACE / 2 and _alike(current[-1], piece[0])
            if not (runs_on or touches) or (gap < -1 and _overprints(current, piece[0])):
                current = lines[number] = []
            current += piece
            if gap < -1:
                current.sort(key=_by_left)
            right, previous = current[-1].right, number
    return [make_line(lines[number]) for number in sorted(lines)]


def _alike(a: Word, b: Word) -> bool:
    return 0.5 < a.style.size / b.style.size < 2


def _overprints(line: list[Word], word: Word) -> bool:
    """Typesetters leave hidden notes under the text."""
    return any(overlap(other, word) > 0.4 * word.style.size for other in line[-60:])


def _pieces(words: Sequence[Word]) -> list[list[Word]]:
    """Runs of words that are drawn one after another and plainly belong together."""
    pieces: list[list[Word]] = []
    size = baseline = right = 0.0
    for word in words:
        own = word.style.size
        scale = own if own > size else size
        shift = SAME_SIZE_SHIFT if own == size else SCRIPT_SHIFT
        near = -1.5 * scale < word.left - right < WIDE_SPACE * scale
        if pieces and near and size > 1.9 * own and _is_initial(pieces[-1]):
            word.text = pieces.pop()[0].text + word.text
            near = False
        if pieces and near and abs(word.baseline - baseline) < shift * scale:
            pieces[-1].append(word)
            if own > size:
                size, baseline = own, word.baseline
        else:
            pieces.append([word])
            size, baseline = own, word.baseline
        right = word.right
    return pieces


def _is_initial(piece: list[Word]) -> bool:
    """A large capital that opens a paragraph."""
    return len(piece) == 1 and len(piece[0].text) == 1 and piece[0].text.isupper()


def _rows_of_pieces(pieces: list[list[Word]]) -> list[list[int]]:
    largest = [max(piece, key=attrgetter("style.size")) for piece in pieces]
    ends = defaultdict(list)
    for piece, word in zip(pieces, largest, strict=True):
        ends[round(piece[-1].right), round(word.baseline / 20)].append(word)
    # A superscript that is drawn out of turn goes with the text it touches.
    for number, (piece, word) in enumerate(zip(pieces, largest, strict=True)):
        x, y = round(piece[0].left), round(word.baseline / 20)
        for key in ends.keys() & product((x - 1, x), (y, y + 1)):
            largest[number] = next((w for w in ends[key] if _is_script(word, w)), largest[number])
    rows: list[list[int]] = []
    limit = float("-inf")
    for number in sorted(range(len(pieces)), key=lambda number: largest[number].baseline):
        word = largest[number]
        if word.baseline > limit:
            rows.append([])
            limit = word.baseline + SAME_BASELINE * word.style.size
        rows[-1].append(number)
    return rows


def _is_script(word: Word, base: Word) -> bool:
    size = base.style.size
    return word.style.size < 0.9 * size and abs(word.baseline - base.baseline) < SCRIPT_SHIFT * size


def rows_of(lines: Iterable[Line]) -> list[list[Line]]:
    """Lines that stand side by side, from top to bottom and left to right."""
    rows: list[list[Line]] = []
    for line in sorted(lines, key=attrgetter("baseline")):
        if rows and line.baseline - rows[-1][0].baseline < SAME_BASELINE * line.size:
            rows[-1].append(line)
        else:
            rows.append([line])
    return [sorted(row, key=_by_left) for row in rows]


def make_line(words: list[Word]) -> Line:
    main = words[0]
    if any(word.style != main.style for word in words):
        largest = max(word.style.size for word in words)
        full_size = [word for word in words if word.style.size > 0.85 * largest]
        # One large symbol does not make the rest of a line its subscript.
        style = commonest_style(words if len(words) > 6 * len(full_size) else full_size)
        main = max((w for w in words if w.style == style), key=lambda word: len(word.text))
    size, baseline = main.style.size, main.baseline
    return Line(
        words,
        _text(words, baseline, size),
        words[0].left,
        words[-1].right,
        baseline,
        main.style,
        size,
        baseline - ASCENT * size,
        baseline + DESCENT * size,
    )


def _text(words: list[Word], baseline: float, size: float) -> str:
    high, small, higher = baseline - 0.15 * size, 0.9 * size, baseline - 0.28 * size
    text, last = "", words[0]
    for raised, group in groupby(
        words, lambda word: word.baseline < (high if word.style.size < small else higher)
    ):
        run = ""
        for word in group:
            spaced = word.spaced or word.left - last.right > SPACE * size
            if abs(word.baseline - last.baseline) > 1:
                spaced |= last.text[-1].isdigit() and word.text[0].isdigit()
            run += " " + word.text if spaced else word.text
            last = word
        text += _superscript(run.strip().translate(_PLAIN), text) + "\0" if raised else run
    text = text.lstrip()
    if "\0" in text:
        text = re.sub(r"\0(?=\w)", " ", text).replace("\0", "")
    return text if text.isascii() else _plain(text)


def _superscript(marker: str, before: str) -> str:
    if _NO_MARKER.fullmatch(marker):
        return marker
    cited = _CITATION.fullmatch(marker)
    if cited and (marker[0] in "[(" or _BEFORE_CITATION.search(before[-6:])):
        return f" [{cited[1]}]"
    return "^" + marker.replace(" ", "")


def _plain(text: str) -> str:
    text = _COMPATIBLE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
    text = _LOOSE_ACCENT.sub(_accented, text.translate(_PLAIN))
    return unicodedata.normalize("NFC", text)


def _accented(match: re.Match[str]) -> str:
    mark = {"ˆ": "\u0302", "ˇ": "\u030c"}.get(match[1]) or unicodedata.normalize("NFKD", match[1])
    return match[2].replace("ı", "i") + mark[-1]
