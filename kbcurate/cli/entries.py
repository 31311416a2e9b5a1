"""Entries in the terminal. Styled by hand, since importing rich would outweigh the query."""

import re
import shutil
import textwrap
from collections.abc import Iterable, Sequence
from itertools import groupby

import typer

from kbcurate.cli.common import printable
from kbcurate.cli.shown import remember
from kbcurate.curation.display import (
    LIKELY,
    SURE,
    Span,
    highlights,
    score_text,
    summary,
    unquoted_names,
)
from kbcurate.findings import FieldValue
lazy from kbcurate.db.entries import Entry

WIDEST = 120
EVIDENCE_LINES = 3
PASSAGE_LINES = 4
STATUS_COLOURS = {"accepted": "green", "rejected": "red", "conflict": "magenta"}
WAITS_FOR = {
    "pending": "Your verdict is recorded. This review needs another curator's after it.",
    "conflict": "Curators disagree: a third decides, or one changes their verdict.",
}
OUTVOTED = "Your verdict is recorded, but outvoted. To start anew: kbcurate reopen {} --by NAME"


def screen_width() -> int:
    return max(40, min(shutil.get_terminal_size().columns - 1, WIDEST))


def print_entries(entries: Iterable[Entry]) -> None:
    """List entries by paper, each with its id, score, values and the gist of its evidence."""
    papers = groupby(entries, lambda entry: (entry.study_id, entry.review))
    for position, (_, group) in enumerate(papers):
        if position:
            typer.echo()
        _print_paper(of_paper := list(group))
        remember(of_paper)


def outcome(entry: Entry, verdict: str | None = None) -> str:
    """What an entry says and where it stands, and why if that is not what the verdict asked."""
    says = shorten(summary(entry.values, entry.evidence), 2 * WIDEST)
    line = f"{entry.id} {styled_status(entry.status)}: {says}"
    if verdict is None or entry.status == f"{verdict}ed":
        return line
    return f"{line}\n  {WAITS_FOR.get(entry.status) or OUTVOTED.format(entry.id)}"


def cautions(entry: Entry) -> list[str]:
    """What a curator might otherwise miss, in words, since colour is lost in a pipe."""
    words = ["unsure"] if entry.score is not None and entry.score < LIKELY else []
    # Only a tool's numbers were checked against the paper, and its score is its own claim.
    if entry.origin == "tool" and (names := unquoted_names(entry.values, entry.evidence)):
        words.append(f"not in the evidence: {shorten(', '.join(names), 40)}")
    if entry.report:
        words.append(f"read in {shorten(entry.report, 40)}")
    return [typer.style(word, fg="red") for word in words]


def print_heading(entry: Entry) -> None:
    name = f"PMID {entry.pmid}" if entry.pmid else f"Study #{entry.study_id}"
    room = screen_width() - len(name) - len(entry.review) - 6
    parts = (
        typer.style(printable(name), fg="cyan", bold=True),
        typer.style(shorten(entry.title or "", room), bold=True),
        typer.style(f"[{printable(entry.review)}]", dim=True),
    )
    typer.echo("  ".join(parts))


def print_indented(
    text: str, *, most: int | None = None, bold: bool | None = None, dim: bool | None = None
) -> None:
    for line in marked_lines(text, (), screen_width() - 4, most):
        typer.secho(f"  {line}", bold=bold, dim=dim)


def shorten(text: str, width: int) -> str:
    """Cut between words, so that no number is cut short."""
    return textwrap.shorten(printable(text), max(width, 10), placeholder=" …")


def styled_status(status: str) -> str:
    return typer.style(status, fg=STATUS_COLOURS.get(status))


def styled_score(score: float | None) -> str:
    if score is None:
        return "   –"
    colour = "green" if score >= SURE else "yellow" if score >= LIKELY else "red"
    return typer.style(score_text(score), fg=colour)


def marked_lines(
    text: str, spans: Sequence[Span], width: int, most: int | None = None
) -> list[str]:
    """The text wrapped, with its spans highlighted; if too long, the lines around the first."""
    text = printable(text)
    line_of_words = rf"\S.{{0,{width - 1}}}(?= |$)|\S{{1,{width}}}"
    lines = [match.span() for match in re.finditer(line_of_words, text)]
    first, last = 0, len(lines)
    if most is not None and len(lines) > most:
        anchor = spans[0][1] if spans else 0
        holding = next((n for n, (_, end) in enumerate(lines) if end >= anchor), 0)
        first = max(0, min(holding - most // 2, len(lines) - most)) if spans else 0
        last = first + most
    marked = [_mark(text, line, sorted(spans)) for line in lines[first:last]]
    if first:
        marked[0] = "… " + marked[0]
    if last < len(lines):
        marked[-1] += " …"
    return marked


def _mark(text: str, line: Span, spans: Sequence[Span]) -> str:
    position, stop = line
    parts = []
    for start, end in spans:
        start, end = max(start, position), min(end, stop)
        if start < end:
            parts += [text[position:start], typer.style(text[start:end], fg="yellow", bold=True)]
            position = end
    return "".join([*parts, text[position:stop]])


def _print_paper(entries: Sequence[Entry]) -> None:
    print_heading(entries[0])
    id_width = max(len(str(entry.id)) for entry in entries) + 2
    indent = " " * (id_width + 8)
    width = screen_width() - len(indent)
    last_caption = ""
    for entry in entries:
        caption = _caption(entry)
        if caption and caption != last_caption:
            typer.secho("  " + shorten(caption.removesuffix(" | "), screen_width() - 2), dim=True)
        last_caption = caption
        lines = [typer.style(line, bold=True) for line in _summary_lines(entry, width)]
        lines[-1] += _remarks(entry)
        lines += [f"│ {line}" for line in _evidence_lines(entry, len(caption), width - 6)]
        head = f"{entry.id:>{id_width}}  {styled_score(entry.score)}  "
        typer.echo(head + f"\n{indent}".join(lines))


def _summary_lines(entry: Entry, width: int) -> list[str]:
    most = PASSAGE_LINES if isinstance(entry.values, FieldValue) else None
    return marked_lines(summary(entry.values, entry.evidence), (), width - 2, most) or [""]


def _remarks(entry: Entry) -> str:
    remarks = [] if entry.status == "pending" else [styled_status(entry.status)]
    remarks += cautions(entry)
    if entry.origin != "model":
        remarks.append(f"from {printable(entry.author)}")
    if entry.revision > 1:
        remarks.append("edited")
    return f"  [{', '.join(remarks)}]" if remarks else ""


def _caption(entry: Entry) -> str:
    """The caption that opens the quotation of a cell, which a table's rows need only once."""
    if not entry.evidence or entry.evidence[0].table is None:
        return ""
    parts = entry.evidence[0].text.split(" | ")
    return f"{parts[0]} | " if len(parts) > 2 else ""


def _evidence_lines(entry: Entry, skipped: int, width: int) -> list[str]:
    if not entry.evidence:
        return []
    evidence = entry.evidence[0]
    if isinstance(entry.values, FieldValue) and evidence.text in entry.values.value:
        return []  # A passage is its own evidence.
    spans = sorted(highlights(entry.values, evidence), key=lambda s: s[1] < (evidence.end or 0))
    spans = [(start - skipped, end - skipped) for start, end in spans if end > skipped]
    return marked_lines(evidence.text[skipped:], spans, width, EVIDENCE_LINES)
