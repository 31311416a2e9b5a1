"""What routes share: the knowledge base, the curator, paging and the templates."""

from collections.abc import Sequence
from typing import Annotated
from urllib.parse import quote, unquote, urlencode

import jinja2
from fastapi import Depends, Query, Request, Response
from fastapi.responses import HTMLResponse

from kbcurate.api import KnowledgeBase
from kbcurate.curation.display import number, score_text, summary
from kbcurate.db.entries import LARGEST_ID
from kbcurate.web.reading import extent

CURATOR_COOKIE = "kbcurate_curator"
YEAR_SECONDS = 365 * 24 * 3600


def _knowledge_base(request: Request) -> KnowledgeBase:
    kb: KnowledgeBase = request.app.state.kb
    return kb


def _curator(request: Request) -> str:
    return unquote(request.cookies.get(CURATOR_COOKIE, ""))


Kb = Annotated[KnowledgeBase, Depends(_knowledge_base)]
Curator = Annotated[str, Depends(_curator)]
After = Annotated[int, Query(ge=0, le=LARGEST_ID)]


def remember_curator(response: Response, name: str) -> None:
    value = quote(name, safe="")
    response.set_cookie(CURATOR_COOKIE, value, YEAR_SECONDS, httponly=True, samesite="lax")


def link(path: str, **query: object) -> str:
    given = {name: value for name, value in query.items() if value}
    return f"{path}?{urlencode(given)}" if given else path


def split_page[Item](items: Sequence[Item], size: int) -> tuple[Sequence[Item], bool]:
    """A page, and whether another follows, from one item more than a page."""
    return items[:size], len(items) > size


def in_words(name: str) -> str:
    words = name.replace("_", " ")
    return words[:1].upper() + words[1:]


_templates = jinja2.Environment(
    loader=jinja2.PackageLoader("kbcurate.web"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.globals["link"] = link
_templates.filters.update(
    extent=extent, in_words=in_words, number=number, score_text=score_text, summary=summary
)


def fragment(template: str, **context: object) -> str:
    return _templates.get_template(template).render(context)


def page(request: Request, template: str, status: int = 200, **context: object) -> HTMLResponse:
    html = fragment(template, curator=_curator(request), path=request.url.path, **context)
    return HTMLResponse(html, status)
