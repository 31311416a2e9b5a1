"""Asking a web service, with bounds on rate, tries, time and size.

No error quotes a reply, a request or a whole URL: NCBI echoes the key, and a URL can hold a
password.
"""

import os
import time
from collections.abc import Callable, Container
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from urllib.parse import urlsplit

lazy import requests
lazy import urllib3

from kbcurate import __version__
from kbcurate.errors import InputError, ServiceError
from kbcurate.readers.limits import MEGABYTE

CONNECT_SECONDS = 10
LONGEST_PAUSE = 60
MAX_REPLY_BYTES = 128 * MEGABYTE
FAILURES_BEFORE_GIVING_UP = 3  # In a row. A long batch must not wait out every request.
PASSING_STATUSES = (429, *range(500, 600))
OWN_MACHINE = ("localhost", "127.0.0.1", "::1")


class Reply(NamedTuple):
    status: int
    body: bytes
    retry_after: str = ""


class _PassingError(ServiceError):
    """Worth another try."""


def is_offline() -> bool:
    return os.environ.get("KBCURATE_OFFLINE", "").strip().lower() not in ("", "0", "false", "no")


@dataclass
class Service:
    name: str
    url: str = field(repr=False)
    interval: float = 0  # Seconds between requests.
    seconds: float = 120  # For one reply.
    tries: int = 3
    pause: float = 2  # Before the second try; later pauses are multiples of it.
    passing: Container[int] = PASSING_STATUSES
    _next_request: float = 0
    _failures: list[ServiceError] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.url = self.url.strip().rstrip("/")
        try:
            parts = urlsplit(self.url)
            self.host = parts.hostname if parts.scheme in ("http", "https") else None
        except ValueError:
            self.host = None
        if not self.host:
            raise InputError(
                f"The address of {self.name} is not a URL. Give one like http://localhost:8070."
            )

    def ask(
        self, path: str, is_whole: Callable[[bytes], object] = lambda _: True, **form: Any
    ) -> Reply:
        """GET, or POST the `data` and `files` given. A 200 that is not whole is tried again."""
        if is_offline():
            raise ServiceError(f"KBCURATE_OFFLINE is set, so {self.name} was not asked")
        if len(self._failures) >= FAILURES_BEFORE_GIVING_UP:
            raise ServiceError(str(self._failures[-1]))
        for attempt in range(1, self.tries + 1):
            pause = self.pause * attempt
            try:
                reply = self._send(path, form)
            except _PassingError as error:
                problem = str(error)
            else:
                if reply.status in self.passing:
                    problem = f"{self.name} is busy or failing (HTTP {reply.status})"
                    pause = int(reply.retry_after[:6]) if reply.retry_after.isdecimal() else pause
                elif reply.status == 200 and not is_whole(reply.body):
                    problem = f"{self.name} sent an error or an incomplete reply"
                else:
                    self._failures.clear()
                    return reply
            if attempt < self.tries:
                time.sleep(min(pause, LONGEST_PAUSE))
        failure = ServiceError(problem)
        self._failures.append(failure)
        raise failure

    def _send(self, path: str, form: dict[str, Any]) -> Reply:
        time.sleep(max(self._next_request - time.monotonic(), 0))
        self._next_request = time.monotonic() + self.interval
        deadline = time.monotonic() + self.seconds
        too_slow = ServiceError(f"{self.name} did not answer within {self.seconds:g} seconds")
        try:
            with requests.Session() as session:
                session.trust_env = self.host not in OWN_MACHINE  # A proxy has no business there.
                response = session.request(
                    "POST" if form else "GET",
                    f"{self.url}/{path}",
                    headers={"User-Agent": f"kbcurate/{__version__}"},
                    timeout=(CONNECT_SECONDS, self.seconds),
                    allow_redirects=False,  # One would take the key or the PDF to another host.
                    stream=True,
                    **form,
                )
                with response:
                    body = bytearray()
                    while block := response.raw.read1(MEGABYTE, decode_content=True):
                        body += block
                        if len(body) > MAX_REPLY_BYTES:
                            limit = MAX_REPLY_BYTES // MEGABYTE
                            raise ServiceError(f"{self.name} sent more than {limit} MB")
                        if time.monotonic() > deadline:
                            raise too_slow
        except requests.ReadTimeout, urllib3.exceptions.ReadTimeoutError:
            self._failures.append(too_slow)
            raise too_slow from None
        except requests.exceptions.SSLError:
            raise ServiceError(f"No secure connection to {self.host} could be made") from None
        except OSError, urllib3.exceptions.HTTPError:
            raise _PassingError(f"{self.name} cannot be reached at {self.host}") from None
        return Reply(response.status_code, bytes(body), response.headers.get("Retry-After", ""))
