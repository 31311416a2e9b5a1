"""Walking the queue a key at a time."""

import shlex
import sys
from collections import Counter, deque
from collections.abc import Iterator
from typing import NamedTuple

import typer

from kbcurate.cli.common import printable
from kbcurate.cli.details import print_details
from kbcurate.cli.entries import outcome
from kbcurate.errors import InputError, RuleError
lazy from kbcurate.api import KnowledgeBase
lazy from kbcurate.db.entries import Entry, as_dict

CLEAR_SCREEN = "\033[2J\033[H"
KEYS = {
    "a": "accept",
    "r": "reject",
    "n": "reject with a note",
    "e": "edit",
    "s": "skip",
    "u": "undo",
    "q": "quit",
}


class Step(NamedTuple):
    action: str
    before: Entry
    revision: int  # The entry's, after the step.


def parse_assignments(words: list[str]) -> dict[str, str]:
    """`NAME=VALUE` pairs. A value with spaces needs no quotes: it runs to the next name."""
    changes: dict[str, str] = {}
    name = None
    for word in words:
        if "=" in word and word.partition("=")[0].replace("-", "_").isidentifier():
            name, _, value = word.partition("=")
            changes[name] = value
        elif name is None:
            raise InputError(f"{word!r} is not NAME=VALUE. Write it like estimate=2.5.")
        else:
            changes[name] += f" {word}"
    return changes


class Session:
    def __init__(self, kb: KnowledgeBase, queue: Iterator[Entry], curator: str) -> None:
        self.kb, self.queue, self.curator = kb, queue, curator
        self.again: deque[int] = deque()  # To be shown before the rest of the queue.
        self.steps: list[Step] = []
        self.message = ""

    def run(self) -> None:
        while True:
            entry = self._show_next()
            if entry is None and not self.steps:
                break
            key = self._ask(KEYS if entry else {key: KEYS[key] for key in "uq"})
            if key == "q":
                break
            try:
                if key == "u":
                    self._undo(entry)
                elif entry:
                    self._act(KEYS[key], entry)
            except (InputError, RuleError) as error:
                self.message = typer.style(printable(str(error)), fg="red")
                if entry and entry.id not in self.again:
                    self.again.appendleft(entry.id)
        done = Counter(step.action for step in self.steps)
        typer.echo(
            f"You accepted {done['accept']}, rejected {done['reject']}, "
            f"edited {done['edit']} and skipped {done['skip']}."
        )

    def _show_next(self) -> Entry | None:
        """Show the next open entry as it is now, which may not be as it was when it was listed."""
        typer.echo(CLEAR_SCREEN if sys.stdout.isatty() else "\n", nl=False)
        while True:
            is_revisit = bool(self.again)
            entry_id = (
                self.again.popleft() if is_revisit else next((e.id for e in self.queue), None)
            )
            if entry_id is None:
                typer.echo("Nothing more is waiting for you.")
                return None
            details = self.kb.show(entry_id)
            if is_revisit or details.entry.status in ("pending", "conflict"):
                # A second curator is to judge without knowing the first one's verdict.
                print_details(details, with_verdicts=details.entry.status != "pending")
                return details.entry

    def _ask(self, keys: dict[str, str]) -> str:
        menu = "  ".join(f"{typer.style(key, reverse=True)} {name}" for key, name in keys.items())
        typer.echo(f"\n{self.message}\n{menu}" if self.message else f"\n{menu}")
        self.message = ""
        while True:
            try:
                key = typer.getchar() if sys.stdin.isatty() else sys.stdin.read(1)
            except KeyboardInterrupt, EOFError:
                key = ""
            if (key := key.lower() or "q") in keys:
                return key

    def _act(self, action: str, entry: Entry) -> None:
        shown, after = {entry.id: entry.revision}, entry
        if action == "accept":
            (after,) = self.kb.approve(shown, by=self.curator)
        elif action.startswith("reject"):
            note = None if action == "reject" else _read_line("Why")
            action, (after,) = "reject", self.kb.reject(shown, by=self.curator, note=note)
        elif action == "edit":
            self.again.appendleft(entry.id)
            after = self._edit(entry)
            if after.revision == entry.revision:
                return
        self.steps.append(Step(action, entry, after.revision))
        self.message = outcome(after, action) if action in ("accept", "reject") else ""

    def _edit(self, entry: Entry) -> Entry:
        typer.echo(f"Names: {', '.join(_values(entry))}. An empty line changes nothing.")
        words = shlex.shlex(_read_line("NAME=VALUE ..."), posix=True)
        words.whitespace_split, words.commenters, words.quotes = True, "", '"'
        try:
            changes = parse_assignments(list(words))
        except ValueError as error:
            raise InputError("A quotation mark is not closed. Type it again.") from error
        return self.kb.edit(entry.id, changes, by=self.curator, revision=entry.revision)

    def _undo(self, current: Entry | None) -> None:
        if current:
            self.again.appendleft(current.id)
        if not self.steps:
            self.message = "There is nothing to undo."
            return
        action, before, revision = self.steps.pop()
        if before.id not in self.again:
            self.again.appendleft(before.id)
        if action == "edit":
            restored = self.kb.edit(before.id, _values(before), by=self.curator, revision=revision)
            # The step before may have been an edit of the same entry.
            if self.steps and self.steps[-1].before.id == before.id:
                self.steps[-1] = self.steps[-1]._replace(revision=restored.revision)
        elif action != "skip":
            self.kb.undo({before.id: revision}, by=self.curator)
        self.message = f"Undid the {action} of entry {before.id}."


def _values(entry: Entry) -> dict[str, object]:
    return as_dict(entry.values)


def _read_line(prompt: str) -> str:
    typer.echo(f"{prompt}: ", nl=False)
    return sys.stdin.readline().strip()
