"""One entry in full: its values, the evidence where it stands in the paper, and its history."""

from dataclasses import replace
from itertools import groupby

import typer

from kbcurate.article import Article, Part
from kbcurate.cli.common import print_table, printable
from kbcurate.cli.entries import (
    cautions,
    marked_lines,
    print_heading,
    print_indented,
    screen_width,
    styled_score,
    styled_status,
)
from kbcurate.cli.shown import remember
from kbcurate.cli.tables import print_cells
from kbcurate.curation.display import highlights, summary
from kbcurate.findings import Evidence, FieldValue, Values
lazy from kbcurate.curation.history import Details, Event
lazy from kbcurate.db.decisions import IMPORT

SOURCES = {
    "model": "suggested by",
    "tool": "suggested by",
    "person": "entered by",
    "import": "imported from",
}


def print_details(details: Details, *, with_verdicts: bool = True) -> None:
    entry = details.entry
    print_heading(entry)
    facts = [f"Entry {entry.id}@{entry.revision}", styled_status(entry.status)]
    if entry.score is not None:
        facts.append(f"score {styled_score(entry.score)}")
    facts += cautions(entry)
    facts.append(f"{SOURCES[entry.origin]} {printable(details.source or entry.author)}")
    if entry.revision > 1:
        facts.append(f"edited by {printable(entry.editor or 'someone unnamed')}")
    typer.echo(" · ".join(facts))
    if with_verdicts and any(curator != IMPORT for curator, _ in details.verdicts):
        verdicts = ", ".join(f"{curator} {verdict}s" for curator, verdict in details.verdicts)
        typer.echo(printable(f"{verdicts} ({details.approvals_needed} needed)"))
    typer.echo()
    values, quoted = entry.values, " ".join(item.text for item in entry.evidence)
    if isinstance(values, FieldValue) and len(entry.evidence) > 1 and values.value == quoted:
        values = replace(values, value=f"these {len(entry.evidence)} sentences")
    print_indented(summary(values, entry.evidence), bold=True)
    _print_evidence(entry.values, entry.evidence, details.article)
    remember([entry])


def print_history(events: list[Event]) -> None:
    rows = []
    for time, action, who, user, revision, note, changes in events:
        changed = [f"{name}: {_text(a)} → {_text(b)}" for name, (a, b) in (changes or {}).items()]
        signature = " ".join(filter(None, (who, user and f"(as {user})")))
        remark = note or "; ".join(changed)
        rows.append((f"{time:%Y-%m-%d %H:%M}", revision, action, signature, remark))
    print_table(("Time (UTC)", "Revision", "What", "By", "Details"), rows)


def _text(value: object) -> str:
    return "(none)" if value is None else str(value)


def _print_evidence(values: Values, items: tuple[Evidence, ...], article: Article | None) -> None:
    for (table, place), group in groupby(items, lambda item: _place(item, article)):
        typer.echo()
        if article and table is not None:
            print_cells(article.tables[table], list(group))
            continue
        print_indented(place, dim=True)
        for item in group:
            for line in marked_lines(item.text, highlights(values, item), screen_width() - 4):
                typer.echo(f"  │ {line}")


def _place(item: Evidence, article: Article | None) -> tuple[int | None, str]:
    if article and item.table is not None and item.table < len(article.tables):
        return item.table, ""
    if article and item.sentence is not None and item.sentence < len(article.sentences):
        sentence = article.sentences[item.sentence]
        part = "" if sentence.part is Part.OTHER else sentence.part.capitalize()
        page = f"page {sentence.page}" if sentence.page else ""
        return None, ", ".join(filter(None, (sentence.section or part, page)))
    return None, ""
