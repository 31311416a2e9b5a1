"""The application, and the one place where failures become plain messages."""

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import PlainTextResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from kbcurate.api import KnowledgeBase
from kbcurate.errors import DatabaseError, KbcurateError, NotFoundError, RuleError
from kbcurate.web.guard import HEADERS, Guard
from kbcurate.web.messages import plain
from kbcurate.web.pages import page
from kbcurate.web.routes import adding, entries, overview, papers


def create_app(kb: KnowledgeBase, guard: Guard) -> FastAPI:
    app = FastAPI(openapi_url=None, redirect_slashes=False)
    app.state.kb = kb
    app.middleware("http")(guard)
    app.mount("/static", StaticFiles(packages=[("kbcurate.web", "static")]))
    for module in (papers, entries, adding, overview):
        app.include_router(module.router)
    for error in (KbcurateError, RequestValidationError, HTTPException, Exception):
        app.add_exception_handler(error, _show_error)
    return app


def _show_error(request: Request, error: Exception) -> Response:
    status, message = _explain(error)
    if "text/html" in request.headers.get("accept", ""):
        response: Response = page(request, "error.html", status, message=message)
    else:
        response = PlainTextResponse(message, status)
    response.headers.update(HEADERS)  # An unforeseen error is answered outside the guard.
    return response


def _explain(error: Exception) -> tuple[int, str]:
    match error:
        case DatabaseError():  # In full, for whoever looks after the database.
            return 503, str(error)
        case NotFoundError():
            return 404, plain(error)
        case RuleError():
            return 409, plain(error)
        case KbcurateError():
            return 400, plain(error)
        case RequestValidationError():
            return 400, "The request was not understood. Reload the page and try again."
        case HTTPException():
            return error.status_code, "There is no such page."
    return 500, "Something went wrong in kbcurate. Its terminal window has the details to report."
