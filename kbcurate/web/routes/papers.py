"""The queue, and a paper beside its entries."""

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from kbcurate.web.cards import group_cards, load_cards
from kbcurate.web.pages import After, Curator, Kb, link, page, split_page
from kbcurate.web.reading import lay_out

router = APIRouter()

PAPERS_PER_PAGE = 50


@router.get("/")
def queue(
    request: Request,
    kb: Kb,
    curator: Curator,
    review: str = "",
    everyone: bool = False,
    after: After = 0,
) -> Response:
    papers, more = split_page(
        kb.pending_papers(
            review=review or None,
            undecided_by=None if everyone else curator or None,
            after=after,
            limit=PAPERS_PER_PAGE + 1,
        ),
        PAPERS_PER_PAGE,
    )
    chosen = {"review": review, "everyone": everyone, "after": after}
    return page(
        request, "queue.html", 200, papers=papers, more=more, reviews=kb.reviews(), **chosen
    )


@router.get("/next")
def next_paper(kb: Kb, curator: Curator, review: str = "", after: After = 0) -> Response:
    following = kb.pending_papers(
        review=review or None, undecided_by=curator or None, after=after, limit=1
    )
    path = f"/papers/{following[0].study_id}" if following else "/"
    return RedirectResponse(link(path, review=review), 303)


@router.get("/find")
def find(kb: Kb, key: str) -> Response:
    return RedirectResponse(f"/papers/{kb.study(key).id}", 303)


@router.get("/papers/{study_id}")
def paper(request: Request, kb: Kb, curator: Curator, study_id: int, review: str = "") -> Response:
    found = kb.paper(f"#{study_id}", review=review or None)
    return page(
        request,
        "paper.html",
        paper=found,
        review=review,
        readings=[lay_out(id_, article, found.entries) for id_, article in found.articles.items()],
        groups=group_cards(load_cards(kb, found.entries, curator), found.articles),
    )
