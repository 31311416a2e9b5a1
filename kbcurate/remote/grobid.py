"""PDFs read by a GROBID server."""

import logging
import re
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

from requests import Response

from kbcurate.article import Article
from kbcurate.errors import InputError, KbcurateError, ServiceError
from kbcurate.readers import read_bytes
from kbcurate.readers.limits import MAX_ARTICLE_BYTES
from kbcurate.readers.reader import read_whole
from kbcurate.remote.http import Reply, Service

# Importing the client turns on INFO logging for the whole process, unless it finds a handler.
logging.getLogger().addHandler(_placeholder := logging.NullHandler())
try:
    from grobid_client.grobid_client import GrobidClient
finally:
    logging.getLogger().removeHandler(_placeholder)

AT_A_TIME = 4  # A server takes 10 by default, and may have other users.
SECONDS_PER_PDF = 180
BUSY_TRIES = 6
BUSY_PAUSE = 5

BUILT_IN_READER = "To use the built-in reader, leave out --grobid and KBCURATE_GROBID_URL."
NO_TEXT = "GROBID found no text in it. If it is a scan, run OCR on it."
TOO_LONG = f"It is too long for GROBID. {BUILT_IN_READER}"
DAMAGED = "GROBID cannot open it, so it may be damaged or encrypted. Download it again."
FAULTS = {
    b"NO_BLOCKS": NO_TEXT,
    b"TOO_MANY_BLOCKS": TOO_LONG,
    b"TOO_MANY_TOKENS": TOO_LONG,
    b"TIMEOUT": TOO_LONG,
    b"BAD_INPUT_DATA": DAMAGED,
    b"PDFALTO_CONVERSION_FAILURE": DAMAGED,
}


class _Client(GrobidClient):
    """The official client, sending through `Service`.

    Left alone it retries a 503 without end, reports a time-out as a file it cannot open, and
    cannot turn off the server's calls to Crossref.
    """

    def __init__(self, service: Service) -> None:
        super().__init__(service.url, check_server=False)
        self.service = service
        self.outcome: Reply | ServiceError = ServiceError("The GROBID client sent nothing")

    def post(self, url: str, *_: object, **form: Any) -> tuple[Response, int]:
        _name, stream, *details = form["files"]["input"]
        try:
            self.outcome = self.service.ask(
                url.removeprefix(f"{self.service.url}/"),
                data=form["data"] | {"consolidateHeader": "0", "consolidateCitations": "0"},
                files={"input": ("paper.pdf", stream.read(), *details)},
            )
        except ServiceError as error:
            self.outcome = error
        return Response(), 200  # The client has nothing left to handle.


def read_pdfs(paths: Iterable[Path], url: str) -> Iterator[tuple[Path, Article | KbcurateError]]:
    """Each file in order, with its paper or the reason why there is none."""
    service = Service(
        "GROBID", url, seconds=SECONDS_PER_PDF, tries=BUSY_TRIES, pause=BUSY_PAUSE, passing=(503,)
    )
    try:
        _check_alive(url)
    except ServiceError as error:
        yield from ((path, _unavailable(path, error)) for path in paths)
        return

    pool = ThreadPoolExecutor(AT_A_TIME)
    started: deque[tuple[Path, Future[Article | KbcurateError]]] = deque()
    try:
        for path in paths:
            started.append((path, pool.submit(_read_pdf, service, path)))
            if len(started) > 2 * AT_A_TIME:
                done, future = started.popleft()
                yield done, future.result()
        yield from ((path, future.result()) for path, future in started)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _check_alive(url: str) -> None:
    reply = Service("GROBID", url, seconds=10, tries=1, passing=()).ask("api/isalive")
    if reply.status == 503 or reply.body.strip() == b"false":
        raise ServiceError("GROBID is still starting")
    if reply.body.strip() != b"true":
        raise ServiceError(f"What answers there is not GROBID (HTTP {reply.status})")


def _read_pdf(service: Service, path: Path) -> Article | KbcurateError:
    try:
        with path.open("rb") as stream:
            pdf = read_whole(stream, MAX_ARTICLE_BYTES)
    except (OSError, InputError) as error:
        return InputError(f"{path}: {error}")

    client = _Client(service)
    # Coordinates give each paragraph and table its page.
    client.process_pdf("processFulltextDocument", pdf, tei_coordinates=True)
    if isinstance(reply := client.outcome, ServiceError):
        return _unavailable(path, reply)
    if reply.status == 204:
        return InputError(f"{path}: {NO_TEXT}")
    if reply.status == 200 and re.search(rb"<TEI[\s>]", reply.body[:2000]):
        try:
            return next(read_bytes(reply.body, str(path)))
        except InputError as error:
            return error
    if fault := next((text for code, text in FAULTS.items() if code in reply.body), None):
        return InputError(f"{path}: {fault}")
    return _unavailable(path, ServiceError(f"GROBID gave no TEI for it (HTTP {reply.status})"))


def _unavailable(path: Path, error: ServiceError) -> ServiceError:
    return ServiceError(f"{path}: {error}. Check the server and try again. {BUILT_IN_READER}")
