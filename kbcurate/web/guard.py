"""Who may use the page: a browser on this computer that was given the printed link."""

import secrets
from collections.abc import Awaitable, Callable

from fastapi import Request, Response
from fastapi.responses import PlainTextResponse, RedirectResponse

from kbcurate.readers.limits import MAX_ARTICLE_BYTES, MEGABYTE
from kbcurate.web.pages import remember_curator

LOOPBACK = "127.0.0.1"
UPLOAD_PATH = "/upload"
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",  # Or the Back button would show decided entries as open.
}
NEEDS_LINK = "Open the link that `kbcurate serve` printed. It changes each time that is started."


class Guard:
    def __init__(self, port: int, curator: str | None = None) -> None:
        suffix = "" if port == 80 else f":{port}"
        self._hosts = (LOOPBACK + suffix, "localhost" + suffix)
        # A browser shares cookies between ports, and two knowledge bases may be open at once.
        self._cookie = f"kbcurate_{port}"
        self._token = secrets.token_urlsafe(24)
        self._single_use: str | None = None
        self._curator = curator

    @property
    def link(self) -> str:
        return f"http://{self._hosts[0]}/?token={self._token}"

    def single_use_link(self) -> str:
        """For starting a browser, whose arguments the computer's other users can read."""
        self._single_use = secrets.token_urlsafe(24)
        return self.link.replace(self._token, self._single_use)

    async def __call__(
        self, request: Request, call_next: Callable[[Request], Awaitable[Response]]
    ) -> Response:
        response = self._intercept(request) or await call_next(request)
        response.headers.update(HEADERS)
        return response

    def _intercept(self, request: Request) -> Response | None:
        host, origin = request.headers.get("host"), request.headers.get("origin")
        is_reading = request.method in ("GET", "HEAD")
        if host not in self._hosts:  # Another site's name, made to lead here.
            return PlainTextResponse(NEEDS_LINK, 421)
        if origin != f"http://{host}" and not (is_reading and origin is None):
            return PlainTextResponse("This request came from another site, and was refused.", 403)
        if is_reading and self._accepts(request.query_params.get("token")):
            return self._admit()
        if not _matches(request.cookies.get(self._cookie), self._token):
            return PlainTextResponse(NEEDS_LINK, 401)
        return None if is_reading else _refuse_size(request)

    def _accepts(self, token: str | None) -> bool:
        if _matches(token, self._single_use):
            self._single_use = None
            return True
        return _matches(token, self._token)

    def _admit(self) -> Response:
        response = RedirectResponse("/", 303)
        response.set_cookie(self._cookie, self._token, httponly=True, samesite="lax")
        if self._curator:
            remember_curator(response, self._curator)
        return response


def _matches(given: str | None, secret: str | None) -> bool:
    return bool(given and secret and secrets.compare_digest(given.encode(), secret.encode()))


def _refuse_size(request: Request) -> Response | None:
    """The server reads no more than the stated length, so this is the only check needed."""
    length = request.headers.get("content-length", "")
    if not length.isdecimal() or "transfer-encoding" in request.headers:
        return PlainTextResponse("A request must state its length.", 411)
    most = MAX_ARTICLE_BYTES if request.url.path == UPLOAD_PATH else MEGABYTE
    if int(length) > most:
        return PlainTextResponse(f"This is over the limit of {most // MEGABYTE} MB.", 413)
    return None
