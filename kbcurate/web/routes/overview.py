"""What has been accepted: the forest plot, reviews and their grids, and export."""

import tempfile
from pathlib import Path
from typing import Literal

from fastapi import APIRouter, Request, Response
from fastapi.responses import FileResponse
from pydantic import BaseModel
from starlette.background import BackgroundTask

from kbcurate.errors import InputError
from kbcurate.findings import NOT_REPORTED
from kbcurate.web.forest import plot
from kbcurate.web.pages import After, Kb, link, page, split_page

router = APIRouter()

GENES_PER_PAGE = 200
RISKS_PER_PAGE = 100
STUDIES_PER_PAGE = 50


class NewReview(BaseModel):
    name: str
    form: str
    approvals: int


class Export(BaseModel):
    format: Literal["xlsx", "csv", "tsv", "jsonl"]
    review: str = ""
    layout: str = "tidy"
    pending: bool = False


@router.get("/risks")
def risks(
    request: Request,
    kb: Kb,
    gene: str = "",
    cancer: str | None = None,
    genes_after: str = "",
    after: After = 0,
) -> Response:
    listed = kb.risk_genes(after=genes_after, limit=GENES_PER_PAGE + 1)
    genes, more_genes = split_page(listed, GENES_PER_PAGE)
    cancers = kb.risk_cancers(gene)
    cancer = next(iter(cancers), "") if cancer is None else cancer
    found = kb.risks(gene, cancer, after=after, limit=RISKS_PER_PAGE + 1)
    entries, more = split_page(found, RISKS_PER_PAGE)
    return page(
        request,
        "risks.html",
        genes=genes,
        genes_after=genes_after,
        more_genes=more_genes,
        gene=gene,
        cancers=cancers,
        cancer=cancer,
        forest=plot(entries),
        after=after,
        next_after=entries[-1].id if more else None,
    )


@router.get("/reviews")
def reviews(request: Request, kb: Kb) -> Response:
    return page(request, "reviews.html", reviews=kb.reviews(), forms=kb.forms())


@router.post("/reviews")
def start_review(kb: Kb, new: NewReview) -> dict[str, str]:
    name = " ".join(new.name.split())
    # Or this would change the form and the approvals of a review that is under way.
    if name.casefold() in ("", *(review.name.casefold() for review in kb.reviews())):
        raise InputError("Give the review a name that no other review has.")
    return {"open": link("/reviews/grid", review=kb.use_form(new.form, name, new.approvals).name)}


@router.get("/reviews/grid")
def grid(request: Request, kb: Kb, review: str, after: After = 0) -> Response:
    found = kb.grid(review, after=after, limit=STUDIES_PER_PAGE + 1)
    rows, more = split_page(found.rows, STUDIES_PER_PAGE)
    return page(
        request,
        "grid.html",
        grid=found,
        rows=rows,
        more=more,
        after=after,
        not_reported=NOT_REPORTED,
    )


@router.get("/export")
def export_page(request: Request, kb: Kb, review: str = "") -> Response:
    return page(request, "export.html", reviews=kb.reviews(), review=review)


@router.post("/export")
def export(kb: Kb, wanted: Export) -> Response:
    folder = tempfile.TemporaryDirectory(prefix="kbcurate-")
    path = Path(folder.name) / f"kbcurate.{wanted.format}"
    try:
        review = wanted.review or None
        report = kb.export(path, layout=wanted.layout, review=review, pending=wanted.pending)
    except BaseException:
        folder.cleanup()
        raise
    return FileResponse(
        path,
        filename=path.name,
        headers={"X-Rows": str(report.rows), "X-Incomplete": str(report.incomplete)},
        background=BackgroundTask(folder.cleanup),
    )
