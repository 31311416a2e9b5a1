"""Turns Markdown and plain text into HTML, keeping the signs that papers mean literally."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import groupby

lazy from markdown_it import MarkdownIt

from kbcurate.readers.grids import check_size
from kbcurate.readers.headings import is_standard

_LINE_END = re.compile(r"\r\n?|[\n\f]")
_FIELD = re.compile(
    r"[-*_ ]{0,4}(title|pmid|pubmed id|pmcid|doi)[*_]{0,2} ?:[*_]{0,2} ?(.+)", re.IGNORECASE
)
_MAX_METADATA_LINES = 40
_LONG_LINE = 200  # Longer than any wrapped line, so a paragraph of its own.
_SHORT_LINE = 160
_MAX_HEADING_WORDS = 6
_UNFINISHED = re.compile(r"(?:\([^()]*|[,=]|\b(?:an?|and|by|for|in|of|or|the|to|with))$")
_NUMBERED_HEADING = re.compile(r"\d(?:\.\d){1,2}\.? [A-Z][a-z]{2}")
# A list would lose its marker, which may be a number or the dash of a range.
_NOT_A_LIST = re.compile(r"^( {0,3}\d{1,9}(?=[.)])| {0,3}(?=[-+] \d))(.)")
_PIPE = re.compile(r"(?<!\\)\|")
_RULE_ROW = re.compile(r"[|:\- ]*")
_TAGS = (
    "a|b|i|u|p|em|br|hr|sup|sub|img|div|span|strong|small|figure|figcaption|h[1-6]|[uo]l|li"
    "|table|caption|thead|tbody|tfoot|t[rdh]"
)
# Markdown would swallow these: the stars of CYP2D6*2/*3 or 2*3, "<LOD and >5", and ">50 years".
_LITERAL = re.compile(
    r"(?<=[^\W_])\*(?=[^\W_])|(?<=[\d/])\*(?=\d)|^>(?= ?[\d=.])"
    rf"|<(?!/?(?:{_TAGS})(?: ?/?>| [\w-]{{1,30}}=)|!--|https?:)"
)


def split_metadata(text: str) -> tuple[dict[str, str], list[str]]:
    """The `PMID: ...` and like fields above the first section, and the other lines."""
    lines = [line.rstrip(" ") for line in _LINE_END.split(text.replace("\0", "").strip())]
    fields: dict[str, str] = {}
    for number, line in enumerate(lines[:_MAX_METADATA_LINES]):
        if is_standard(line.strip("#* ")) or len(line) > 2 * _LONG_LINE:
            break
        if match := _FIELD.match(line):
            name = match[1].lower().replace("pubmed id", "pmid")
            fields.setdefault(name, match[2].strip("\"' "))
            lines[number] = ""
    if lines[0] == "---" and "---" in lines[1:_MAX_METADATA_LINES]:
        del lines[: lines.index("---", 1) + 1]
    return fields, lines


def to_html(lines: list[str]) -> str:
    blocks = []
    for separator, run in groupby(lines, _cell_separator):
        group = [_LITERAL.sub(r"\\\g<0>", line) for line in run]
        if separator and len(group) > 1:
            blocks += ["", *_table(group, separator), ""]
        else:
            blocks += _prose([line.replace("\xa0", " ") for line in group])
    html: str = _parser().render("\n".join(blocks))
    return html.replace("\\<", "&lt;").replace("\\*", "*")  # Raw HTML keeps its backslashes.


@cache
def _parser() -> MarkdownIt:
    return MarkdownIt().enable("table").disable(["code", "reference"])


def _cell_separator(line: str) -> str:
    if line.lstrip().startswith("|"):
        return "|"
    return "\t" if "\t" in line.strip() and len(line) < 2 * _LONG_LINE else ""


def _table(lines: list[str], separator: str) -> Iterator[str]:
    """A pipe table as wide as its widest row, since Markdown drops cells beyond the header's."""
    if separator == "\t":
        lines = ["|" + line.replace("|", r"\|").replace("\t", "|") + "|" for line in lines]
    rows = [
        _PIPE.split(line.strip().removesuffix("|"))[1:]
        for line in lines
        if not _RULE_ROW.fullmatch(line)
    ]
    width = max(map(len, rows), default=0)
    check_size(len(rows), width)
    for number, row in enumerate(rows):
        # Markdown trims cells, and with them the spaces that indent a row's label.
        cells = [cell.replace("\xa0", "&nbsp;").replace("\u2003", "&emsp;") for cell in row]
        yield "|" + "|".join(cells + [" "] * (width - len(row))) + "|"
        if number == 0:
            yield "|" + "-|" * width


def _prose(lines: list[str]) -> Iterator[str]:
    """Mark what plain text shows only by its line breaks: headings and paragraphs."""
    wrapped = max(map(len, lines)) <= _LONG_LINE
    ended = True
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        words = line.strip("*_ \t")
        stands_alone = ended and not following[:1].islower() and len(words) < _SHORT_LINE
        if following.startswith(("==", "--")):
            yield line
        elif _is_heading(words, stands_alone):
            yield f"\n## {words}\n"
            words = ""
        else:
            finished = stands_alone and not _UNFINISHED.search(words) and following[:1].isupper()
            closes = words.endswith(".") or finished
            yield _NOT_A_LIST.sub(r"\1\\\2", line) + ("\n" if closes and not wrapped else "")
        ended = not words or words[-1] in ".?!"


def _is_heading(words: str, stands_alone: bool) -> bool:
    if not words[:1].isalnum() or words[0].islower() or words.count(" ") >= _MAX_HEADING_WORDS:
        return False
    if words.endswith("."):
        return stands_alone and words.count(" ") < 3 and is_standard(words)
    return is_standard(words) or (stands_alone and _NUMBERED_HEADING.match(words) is not None)
