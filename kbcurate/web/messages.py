"""Errors and warnings, for people who have no terminal."""

import logging
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager

SENTENCE_BREAK = re.compile(r"(?<=\.) (?=[A-Z`])")
TERMINAL_ADVICE = re.compile(r"(`|: )kbcurate [a-z]| --[a-z]")


def plain(message: object) -> str:
    """A message without the closing sentences that name a command or an option."""
    sentences = SENTENCE_BREAK.split(str(message))
    while len(sentences) > 1 and TERMINAL_ADVICE.search(sentences[-1]):
        sentences.pop()
    return " ".join(sentences)


class _Collector(logging.Handler):
    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.messages: list[str] = []
        self._thread = threading.get_ident()

    def emit(self, record: logging.LogRecord) -> None:
        if record.thread == self._thread:
            self.messages.append(record.getMessage())


@contextmanager
def collected_warnings() -> Iterator[list[str]]:
    """What this request logs, which would otherwise reach only the terminal."""
    logger, collector = logging.getLogger("kbcurate"), _Collector()
    logger.addHandler(collector)
    try:
        yield collector.messages
    finally:
        logger.removeHandler(collector)
