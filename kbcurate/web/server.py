"""Running the page on loopback."""

import logging
import socket
import threading
import webbrowser
from contextlib import suppress
from typing import Self

import uvicorn

from kbcurate.api import KnowledgeBase
from kbcurate.errors import InputError
from kbcurate.web.app import create_app
from kbcurate.web.guard import LOOPBACK, Guard

logger = logging.getLogger(__name__)


class Server:
    """Holds its port from the start, so that its link works as soon as it is known."""

    def __init__(self, kb: KnowledgeBase, port: int, curator: str | None = None) -> None:
        try:
            self._socket = socket.create_server((LOOPBACK, port))
        except OSError as error:
            raise InputError(
                f"Port {port} is taken, perhaps by another `kbcurate serve`, or closed to you. "
                "Choose another with --port; 0 takes any free one."
            ) from error
        # Connections inherit this. Without it a page can wait 40 ms for an acknowledgement.
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        if not kb.database.exists():
            kb.upgrade()
            logger.info("Started a new knowledge base in %s.", kb.database)
        kb.reviews()  # A database of another version is refused here, not on every page.
        self._guard = Guard(self._socket.getsockname()[1], curator and kb.curator(curator))
        # Uvicorn's log of requests would hold the token.
        config = uvicorn.Config(
            create_app(kb, self._guard),
            log_config=None,
            access_log=False,
            proxy_headers=False,
            server_header=False,
            ws="none",
            lifespan="off",
        )
        self._server = uvicorn.Server(config)

    @property
    def link(self) -> str:
        return self._guard.link

    def run(self, *, open_browser: bool = False) -> None:
        if open_browser:
            link = self._guard.single_use_link()
            threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()
        with suppress(KeyboardInterrupt):
            self._server.run([self._socket])

    def stop(self) -> None:
        self._server.should_exit = True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self._socket.close()
