"""Progress of long work: silent in a library, a bar on stderr once the CLI asks for it."""

from collections.abc import Iterable
from contextvars import ContextVar
from typing import TypeVar

Item = TypeVar("Item")

show_progress = ContextVar("show_progress", default=False)


def track(items: Iterable[Item], description: str, total: int | None = None) -> Iterable[Item]:
    if not show_progress.get() or total == 1:
        return items

    from rich.console import Console
    from rich.progress import track as track_with_bar

    return track_with_bar(items, description, total, console=Console(stderr=True), transient=True)
