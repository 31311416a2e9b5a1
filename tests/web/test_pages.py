from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import html

from kbcurate.article import Cell, Table
from kbcurate.findings import Evidence, FieldValue
from kbcurate.web.messages import plain
from kbcurate.web.reading import cut
from kbcurate.web.routes import papers
from tests.support.signoff import ACCURACY, FIELD, RESULT, RISK, invented_article, propose

MARKUP = "\"'><img src=x onerror=alert(1)>"
CARD = "//div[@class='card']"


def card_text(response, entry_id):
    card = html.fromstring(response.json()["cards"][str(entry_id)])
    return " ".join(card.text_content().split())


def test_every_page_opens_on_an_empty_database(client):
    for url in ("/", "/next", "/add", "/risks", "/reviews", "/reviews/grid?review=dta", "/export"):
        assert client.texts(url, "//h1")


def test_the_queue_is_paged(client, kb, monkeypatch):
    monkeypatch.setattr(papers, "PAPERS_PER_PAGE", 2)
    for number in (1, 2, 3):
        propose(kb, article=invented_article(f"9900000{number}"))
    pmids = "//span[@class='faint pmid']"
    assert client.texts("/", pmids) == ["PMID 99000001", "PMID 99000002"]
    (following,) = client.page("/").xpath("//a[@rel='next']/@href")
    assert client.texts(following, pmids) == ["PMID 99000003"]
    assert client.get("/next?after=1").url.path == "/papers/2"
    assert client.get("/find?key=99000003").url.path == "/papers/3"


def test_evidence_is_marked_in_text_and_tables(client, kb):
    in_text = propose(kb)
    evidence = Evidence.of_cell(invented_article(), 0, 40, 1)
    in_cell = propose(kb, replace(RISK, gene="GENE40"), evidence=evidence)
    assert client.texts("/papers/1", f"//span[@data-cited='{in_text}']") == [RESULT]
    marks = client.texts("/papers/1", f"//article//mark[@data-of='{in_text}']")
    assert marks == ["BRCA2", "breast", "2.53", "1.4", "4.6"]
    assert client.texts("/papers/1", f"//td[@data-cited='{in_cell}']") == ["40.25 (40.1–40.9)"]


def test_a_cell_that_leaves_the_header_keeps_its_column(sqlite_client, sqlite_kb):
    cells = (Cell(0, 0, "Gene", row_span=2), Cell(0, 2, "OR"), Cell(1, 2, "2.5"))
    propose(sqlite_kb, article=replace(invented_article(), tables=(Table(cells),)))
    assert sqlite_client.texts("/papers/1", "//tbody/tr/td") == ["Gene", "", "OR", "", "2.5"]


@given(
    st.text(max_size=20),
    st.dictionaries(st.integers(1, 4), st.lists(st.tuples(*[st.integers(0, 25)] * 2), max_size=3)),
)
def test_pieces_give_the_whole_text_and_exactly_the_spans(text, spans):
    pieces = cut(text, spans)
    assert "".join(piece.text for piece in pieces) == text
    owners = [piece.entries for piece in pieces for _ in piece.text]
    for entry_id, marked in spans.items():
        covered = {n for start, end in marked for n in range(start, min(end, len(text)))}
        assert {n for n, entries in enumerate(owners) if entry_id in entries} == covered


def test_a_score_is_given_in_words_until_an_edit(sqlite_client, sqlite_kb):
    for estimate, score in enumerate((1.0, 0.6, 0.2, 0.9), 2):
        last = propose(sqlite_kb, replace(RISK, estimate=estimate), score=score)
    sqlite_kb.edit(last, {"cancer": "ovarian"}, by="Bob")
    tags = sqlite_client.texts("/papers/1", f"{CARD}/div/span")
    assert tags == ["Likely 0.99", "Unsure 0.60", "Doubtful 0.20"]
    (warning,) = sqlite_client.texts("/papers/1", "//p[@class='alarm']")
    assert "leaves out its estimate" in warning


def test_a_stale_revision_is_refused_and_shown_afresh(client, kb):
    fresh, stale = propose(kb, replace(RISK, gene="ATM")), propose(kb)
    kb.edit(stale, {"estimate": "3.1"}, by="Bob")
    edit = {"by": "Ann", "revision": 1, "values": {"estimate": "2"}}
    for response in (
        client.decide("accept", {fresh: 1, stale: 1}),
        client.post(f"/entries/{stale}", json=edit),
    ):
        assert response.status_code == 409
        assert "edited after it was shown" in response.json()["error"]
        assert "kbcurate show" not in response.json()["error"]
        assert "OR 3.1" in card_text(response, stale)
    assert kb.verdicts([fresh, stale]) == {}


def test_two_curators_and_their_conflict_are_shown(client, kb):
    kb.use_form("penetrance", approvals=2)
    entry_id = propose(kb)
    card = card_text(client.decide("accept", {entry_id: 1}), entry_id)
    assert "You accepted. Waiting for another curator’s verdict." in card
    assert not client.texts("/", "//li")
    assert client.texts("/?everyone=1", "//li")

    client.decide("reject", {entry_id: 1}, by="Bob", note="Quoted from another study")
    (card,) = client.texts("/papers/1", CARD)
    assert "Conflict You accepted. Bob rejected: “Quoted from another study”" in card
    assert client.texts("/", "//span[@class='tag conflict']") == ["1 conflict"]


@pytest.mark.parametrize("verdict", ["approve", "reject"])
def test_the_second_curator_does_not_see_the_first_verdict(sqlite_client, sqlite_kb, verdict):
    sqlite_kb.use_form("penetrance", approvals=2)
    getattr(sqlite_kb, verdict)([propose(sqlite_kb)], by="Bob", note="My reasons")

    assert sqlite_client.texts("/papers/1", "//p[@class='verdicts']") == [
        "Waiting for your verdict."
    ]
    assert "My reasons" not in sqlite_client.get("/papers/1").text


def test_a_curator_is_asked_again_when_the_author_signed_last(sqlite_client, sqlite_kb):
    sqlite_kb.use_form("penetrance", approvals=2)
    entry_id = propose(sqlite_kb)
    sqlite_kb.edit(entry_id, {"estimate": "3"}, by="Bob")
    for name in ("Ann", "Bob"):
        sqlite_kb.approve([entry_id], by=name)
    assert "once more" in sqlite_client.texts("/papers/1", f"{CARD}[@data-todo]")[0]
    assert "Accepted" in card_text(sqlite_client.decide("accept", {entry_id: 2}), entry_id)


@pytest.mark.parametrize("values", [RISK, FIELD, ACCURACY])
def test_an_edit_form_holds_every_value(sqlite_client, sqlite_kb, values):
    form = sqlite_client.page(f"/entries/{propose(sqlite_kb, values)}/form")
    added = sqlite_kb.add("#1", dict(form.form_values()), by="Ann", review="dta")
    assert added.values == values


def test_nobodys_text_is_markup(sqlite_client, sqlite_kb):
    kb, client = sqlite_kb, sqlite_client
    table = Table((Cell(0, 0, MARKUP), Cell(1, 0, MARKUP)), 1, MARKUP, MARKUP)
    article = replace(invented_article(result=MARKUP), title=MARKUP, tables=(table,))
    kb.use_form("penetrance", MARKUP)
    source = {"article": article, "review": MARKUP, "author": MARKUP, "origin": "tool"}
    risk = replace(RISK, gene=MARKUP, cancer=MARKUP, subgroup=MARKUP)
    ids = [propose(kb, values, **source) for values in (risk, FieldValue("ascertainment", MARKUP))]
    propose(kb, evidence=Evidence.of_cell(article, 0, 1, 0), **source)
    kb.approve(ids, by=MARKUP, note=MARKUP)
    client.post("/curator", json={"by": MARKUP + "x"})
    for url in (
        *("/", "/papers/1", "/reviews", "/risks", f"/risks?gene={MARKUP}", "/export"),
        *(f"/reviews/grid?review={MARKUP}", f"/add?pmid={MARKUP}", f"/find?key={MARKUP}x"),
        *(f"/entries/{entry_id}/form" for entry_id in ids),
    ):
        text = client.get(url, headers={"accept": "text/html"}).text
        assert "&lt;img" in text and "<img" not in text, url


@pytest.mark.parametrize(
    ("url", "status", "message"),
    [
        ("/papers/7", 404, "No study is known as '#7'."),
        ("/papers/" + "9" * 30, 404, "No study is known"),
        ("/?review=none", 404, "There is no review 'none'."),
        ("/?after=" + "9" * 30, 400, "not understood"),
        ("/docs", 404, "There is no such page."),
    ],
)
def test_errors_are_plain_messages(sqlite_client, url, status, message):
    (notice,) = sqlite_client.page(url, status).xpath("//main/p[@class='notice bad']/text()")
    assert message in notice and "kbcurate" not in notice


def test_only_closing_advice_for_the_terminal_is_dropped():
    assert plain("It is taken. Choose another with --port.") == "It is taken."
    assert plain("It is 2.5. Check the paper.") == "It is 2.5. Check the paper."
    assert plain("Say which, with --review.") == "Say which, with --review."


def test_a_name_is_checked_and_remembered(sqlite_client):
    assert sqlite_client.post("/curator", json={"by": " "}).text == "A curator needs a name."
    sqlite_client.post("/curator", json={"by": " Zoë  Łukasz; 李 "})
    assert sqlite_client.texts("/", "//*[@id='rename']") == ["Signing as Zoë Łukasz; 李"]
