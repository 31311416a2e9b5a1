"""Progress of long work: silent in a library, a bar on stderr once the CLI asks for it."""

from collections.abc import Iterable
from contextvars import ContextVar

lazy from rich.console import Console
lazy from rich.progress import track as track_with_bar

show_progress = ContextVar("show_progress", default=False)


def track[Item](
    items: Iterable[Item], description: str, total: int | None = None
) -> Iterable[Item]:
    if not show_progress.get() or total == 1:
        return items

    return track_with_bar(items, description, total, console=Console(stderr=True), transient=True)
