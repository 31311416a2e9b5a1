"""Adding papers, by file or by PMID, and getting their suggestions."""

import os
import re
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel

from kbcurate.api import KnowledgeBase
from kbcurate.curation.suggesting import Suggestions
from kbcurate.errors import InputError
from kbcurate.ingest.identity import pmid_in_name
from kbcurate.ingest.reading import format_of
from kbcurate.readers.limits import MAX_ARTICLE_BYTES, MEGABYTE
from kbcurate.sheets import is_sheet
from kbcurate.web.guard import UPLOAD_PATH
from kbcurate.web.messages import collected_warnings, plain
from kbcurate.web.pages import Kb, fragment, link, page
from kbcurate.web.reading import extent

router = APIRouter()

MOST_PAPERS_SUGGESTED = 200
LONGEST_NAME = 50  # In characters of up to four bytes, within every file system's limit.
LONGEST_SUFFIX = 8
DEVICE_NAME = re.compile(r"(con|prn|aux|nul|com\w|lpt\w) *(\.|$)", re.IGNORECASE)


class Wanted(BaseModel):
    pmid: str = ""
    study: int | None = None
    review: str = ""


@dataclass
class Outcome:
    review: str
    papers: list[dict[str, object]] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    def add(self, kb: KnowledgeBase, run: Suggestions) -> None:
        self.problems += run.failures
        for study_id in run.study_ids:
            paper = kb.paper(f"#{study_id}", review=self.review or None)
            self.papers.append(
                {
                    "url": link(f"/papers/{study_id}", review=self.review),
                    "title": paper.title or f"Study #{study_id}",
                    "extent": extent(paper.articles.values()),
                    "waiting": sum(e.status in ("pending", "conflict") for e in paper.entries),
                }
            )

    def reply(self) -> dict[str, object]:
        """With `open`, the one paper to go to, unless there is something to read here first."""
        html = fragment("added.html", papers=self.papers, problems=map(plain, self.problems))
        is_simple = len(self.papers) == 1 and not self.problems
        return {"html": html, "open": self.papers[0]["url"] if is_simple else None}


def safe_name(given: str) -> str:
    """A name that stays in its folder on any system, and keeps a PMID and the suffix."""
    name = re.sub(r"[^\w .()-]", "_", re.split(r"[/\\]", given)[-1]).strip(" .")
    if len(name) > LONGEST_NAME:
        pmid = pmid_in_name(Path(name))
        name = (f"PMID {pmid}" if pmid else name[:LONGEST_NAME]) + Path(name).suffix[
            :LONGEST_SUFFIX
        ]
    return f"paper-{name}" if not name or DEVICE_NAME.match(name) else name


@router.get("/add")
def add_page(request: Request, kb: Kb, pmid: str = "", review: str = "") -> Response:
    most = MAX_ARTICLE_BYTES // MEGABYTE
    return page(request, "add.html", pmid=pmid, review=review, reviews=kb.reviews(), most=most)


@router.post(UPLOAD_PATH)
async def upload(
    request: Request, kb: Kb, name: str, pmid: str = "", review: str = ""
) -> dict[str, object]:
    with tempfile.TemporaryDirectory(prefix="kbcurate-") as folder:
        path = Path(folder) / safe_name(name)
        with path.open("wb") as file:
            async for chunk in request.stream():
                file.write(chunk)
        return await run_in_threadpool(_add_file, kb, path, pmid, review)


@router.post("/suggest")
def suggest(kb: Kb, wanted: Wanted) -> dict[str, object]:
    if not (wanted.pmid.strip() or wanted.study):
        raise InputError("Choose a file, or enter a PMID.")
    outcome, study = Outcome(wanted.review), f"#{wanted.study}" if wanted.study else None
    with collected_warnings() as warnings:
        outcome.add(kb, kb.suggest(pmid=wanted.pmid, study=study, review=wanted.review or None))
    outcome.problems += warnings
    return outcome.reply()


def _add_file(kb: KnowledgeBase, path: Path, pmid: str, review: str) -> dict[str, object]:
    if not format_of(path) and is_sheet(path):
        raise InputError(
            f"{path.name} is a spreadsheet, and an import accepts its rows unseen. "
            "Add papers here, and ask whoever set up kbcurate to import sheets."
        )
    outcome = Outcome(review)
    with collected_warnings() as warnings:
        ingested = kb.ingest(path, pmid=pmid, review=review or None)
        study_ids = list(dict.fromkeys(ingested.study_ids))
        for study_id in study_ids[:MOST_PAPERS_SUGGESTED]:
            outcome.add(kb, kb.suggest(study=f"#{study_id}", review=review or None))
    if len(study_ids) > MOST_PAPERS_SUGGESTED:
        warnings.append(
            f"All {len(study_ids):,} papers are stored, and the first {MOST_PAPERS_SUGGESTED} "
            "have suggestions. For another, press “Get suggestions” on its page."
        )
    problems = [*ingested.failures, *warnings, *outcome.problems]
    outcome.problems = [problem.replace(f"{path.parent}{os.sep}", "") for problem in problems]
    return outcome.reply()
