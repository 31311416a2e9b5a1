"""Deciding on entries, editing them and adding one. Each reply holds the cards as they now are.

A request names its curator, so a decision bears the name that its page showed, in any tab.
"""

from collections.abc import Callable, Sequence
from typing import Literal

from fastapi import APIRouter, Response
from fastapi.responses import HTMLResponse, JSONResponse
from pydantic import BaseModel

from kbcurate.api import KnowledgeBase
from kbcurate.curation.display import number
from kbcurate.curation.typed import BLANK, SEXES
from kbcurate.db.entries import Entry, as_dict
from kbcurate.errors import RuleError
from kbcurate.findings import MEASURES, FieldValue, Values
from kbcurate.web.cards import load_cards
from kbcurate.web.messages import plain
from kbcurate.web.pages import Kb, fragment, remember_curator

router = APIRouter()

LOOK_AGAIN = "It is now shown as it stands: check it, then try again."


class Signed(BaseModel):
    by: str


class Decision(Signed):
    action: Literal["accept", "reject", "undo", "reopen"]
    shown: dict[int, int]  # Each entry's revision.
    note: str = ""


class Edit(Signed):
    revision: int
    values: dict[str, str]


class Addition(Signed):
    review: str
    values: dict[str, str]
    evidence: str = ""


@router.post("/curator")
def name_curator(kb: Kb, signed: Signed) -> Response:
    response = JSONResponse({})
    remember_curator(response, kb.curator(signed.by))
    return response


@router.post("/decisions")
def decide(kb: Kb, decision: Decision) -> Response:
    def change() -> list[Entry]:
        if decision.action == "undo":
            return kb.undo(decision.shown, by=decision.by)
        sign = {"accept": kb.approve, "reject": kb.reject, "reopen": kb.reopen}[decision.action]
        return sign(decision.shown, by=decision.by, note=decision.note.strip() or None)

    return _cards_after(change, kb, list(decision.shown), decision.by)


@router.get("/entries/{entry_id}/form")
def edit_form(kb: Kb, entry_id: int) -> Response:
    (entry,) = kb.entries([entry_id])
    return _form(kb, entry.values, entry=entry)


@router.post("/entries/{entry_id}")
def edit(kb: Kb, entry_id: int, edit: Edit) -> Response:
    def change() -> list[Entry]:
        return [kb.edit(entry_id, edit.values, by=edit.by, revision=edit.revision)]

    return _cards_after(change, kb, [entry_id], edit.by)


@router.get("/papers/{study_id}/form")
def add_form(
    kb: Kb, study_id: int, kind: Literal["risk", "field", "accuracy"], review: str = ""
) -> Response:
    """Offers the study's own reviews that collect this kind, or else all that do."""
    own = [review] if review else kb.study(f"#{study_id}").reviews
    fitting = [
        each.name
        for form in kb.forms()
        if form.results == kind or (kind == "field" and form.fields)
        for each in form.reviews
    ]
    reviews = [name for name in fitting if name in own] or fitting
    return _form(kb, BLANK[kind], reviews, entry=None)


@router.post("/papers/{study_id}/entries")
def add(kb: Kb, study_id: int, new: Addition) -> dict[str, int]:
    review = new.review or None
    entry = kb.add(f"#{study_id}", new.values, by=new.by, review=review, evidence=new.evidence)
    return {"id": entry.id}


def _cards_after(
    change: Callable[[], list[Entry]], kb: KnowledgeBase, entry_ids: list[int], curator: str
) -> Response:
    try:
        entries, refusal = change(), None
    except RuleError as error:
        entries, refusal = kb.entries(entry_ids), f"{plain(error)} {LOOK_AGAIN}"
    cards = load_cards(kb, entries, curator)
    html = {card.entry.id: fragment("card.html", card=card) for card in cards}
    return JSONResponse({"cards": html, "error": refusal}, 409 if refusal else 200)


def _form(
    kb: KnowledgeBase, values: Values, reviews: Sequence[str] = (), *, entry: Entry | None
) -> Response:
    typed = {
        name: "" if value is None else number(value) if isinstance(value, float) else str(value)
        for name, value in as_dict(values).items()
    }
    choices: dict[str, Sequence[str]] = {"measure": ("", *MEASURES), "sex": ("", *SEXES)}
    if isinstance(values, FieldValue):
        names = {entry.review} if entry else set(reviews)
        forms = [form for form in kb.forms() if names & {review.name for review in form.reviews}]
        choices["field"] = list(dict.fromkeys(f.name for form in forms for f in form.fields))
    context = {"values": typed, "choices": choices, "entry": entry, "reviews": reviews}
    return HTMLResponse(fragment("form.html", **context))
