"""The page as a curator uses it, in headless Chromium."""

import csv
import os
import re
import shutil
import threading
from contextlib import ExitStack
from dataclasses import replace

import pytest
from playwright.sync_api import expect, sync_playwright

from kbcurate import KnowledgeBase
from kbcurate.findings import Evidence
from kbcurate.web.server import Server
from tests.support.signoff import RISK, invented_article, propose

QUIET = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]
QUIET += ["--disable-background-networking", "--disable-component-update"]
PATIENCE_MILLISECONDS = 60_000


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on the PATH")
    expect.set_options(timeout=PATIENCE_MILLISECONDS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def visit(browser):
    """Serves a knowledge base and opens it. A script error or an outside request fails the test."""
    faults = []

    def open_page(kb, curator=None, path=""):
        server = stack.enter_context(Server(kb, 0, curator))
        thread = threading.Thread(target=server.run)
        thread.start()
        stack.callback(thread.join)
        stack.callback(server.stop)
        origin = server.link.partition("/?")[0]
        page = stack.enter_context(browser.new_context(base_url=origin)).new_page()
        page.set_default_timeout(PATIENCE_MILLISECONDS)
        page.on("pageerror", faults.append)
        page.on("console", lambda line: "Security Policy" in line.text and faults.append(line))
        page.on("request", lambda sent: origin in sent.url or faults.append(sent.url))
        page.goto(server.link)
        if path:
            page.goto(path)
        return page

    with ExitStack() as stack:
        yield open_page
    assert not faults


def propose_rows(kb, scores):
    return [
        propose(
            kb,
            replace(RISK, gene=f"GENE{row}"),
            evidence=Evidence.of_cell(invented_article(), 0, row, 1),
            score=score,
        )
        for row, score in scores.items()
    ]


def statuses(kb, ids):
    return [entry.status for entry in kb.entries(ids)]


def test_from_upload_to_edit_accept_undo_and_export(visit, new_location, fixtures):
    with KnowledgeBase(new_location(bare=True)) as kb:
        page = visit(kb)
        page.get_by_label("Your name").fill("Ann")
        page.keyboard.press("Enter")
        expect(page.locator("#rename")).to_have_text("Signing as Ann")
        page.get_by_role("link", name="Add papers").first.click()
        page.get_by_label("Files").set_input_files(fixtures / "demo" / "pancreas.nxml")
        page.get_by_role("button", name="Get suggestions").click()
        expect(page.locator("#extent")).to_have_text("Full text")
        page.wait_for_selector(".card.selected")

        card = page.locator(".card", has_text="PALB2 ·")
        card.click()
        expect(page.locator("td.current")).to_have_text("3.02 (1.23–7.41)")
        page.keyboard.press("e")
        card.get_by_label("Estimate").fill("three")
        page.keyboard.press("Enter")
        expect(card.get_by_role("alert")).to_contain_text("three")
        card.get_by_label("Estimate").fill("3.2")
        page.keyboard.press("Enter")
        expect(card.locator(".values")).to_contain_text("OR 3.2 ")
        page.keyboard.press("a")
        expect(card).to_have_attribute("data-status", "accepted")

        other = page.locator(".card", has_text="CHEK2 ·")
        other.click()
        other.get_by_role("button", name="Accept").click()
        expect(other).to_have_attribute("data-status", "accepted")
        page.keyboard.press("u")
        expect(other).to_have_attribute("data-status", "pending")
        expect(page.locator("#message")).to_have_text("Undone.")

        page.get_by_role("link", name="Export").click()
        page.wait_for_load_state()
        page.get_by_label("Format").select_option("csv")
        with page.expect_download() as download:
            page.get_by_role("button", name="Download").click()
        with download.value.path().open(encoding="utf-8-sig", newline="") as file:
            (row,) = csv.DictReader(file)
        assert (row["gene"], row["estimate"]) == ("PALB2", "3.2")
        history = [(event.action, event.who) for event in kb.history(int(row["id"]))]
        assert history[1:] == [("edit", "Ann"), ("accept", "Ann")]


def test_quick_keys_decide_in_order_and_keep_the_place(visit, sqlite_kb):
    ids = propose_rows(sqlite_kb, dict.fromkeys((1, 2, 3, 4, 50), 0.9))
    page = visit(sqlite_kb, "Ann", "/papers/1")
    page.keyboard.type("arjwanother study\n")
    expect(page.locator("#progress")).to_have_text("2 to decide")
    assert statuses(sqlite_kb, ids) == ["accepted", "rejected", "pending", "rejected", "pending"]
    assert sqlite_kb.history(ids[3])[-1].note == "another study"
    page.reload()
    expect(page.locator(".card.selected")).to_contain_text("GENE50")
    expect(page.locator("td.current")).to_be_in_viewport()
    expect(page.locator("th").last).to_be_in_viewport()


def test_a_table_is_accepted_at_once_but_doubts_need_a_yes(visit, sqlite_kb):
    ids = propose_rows(sqlite_kb, {1: 0.9, 2: 0.9, 3: 0.3})
    in_text = propose(sqlite_kb)
    page = visit(sqlite_kb, "Ann", f"/papers/1#entry-{ids[0]}")
    page.keyboard.press("t")  # The question is dismissed.
    page.get_by_role("button", name="Accept 2 likely").click()
    expect(page.locator("#progress")).to_have_text("2 to decide")
    assert statuses(sqlite_kb, ids) == ["accepted", "accepted", "pending"]
    page.keyboard.press("u")
    expect(page.locator("#progress")).to_have_text("4 to decide")
    page.once("dialog", lambda question: question.accept())
    page.keyboard.press("t")
    expect(page.locator("#progress")).to_have_text("1 to decide")
    assert statuses(sqlite_kb, [*ids, in_text]) == [*["accepted"] * 3, "pending"]


def test_a_colleagues_edit_stops_a_decision(visit, sqlite_kb):
    first, _ = propose_rows(sqlite_kb, {1: 0.9, 2: 0.9})
    page = visit(sqlite_kb, "Ann", "/papers/1")
    sqlite_kb.edit(first, {"estimate": "3.5"}, by="Bob")
    page.keyboard.press("a")
    expect(page.locator("#message")).to_contain_text("was edited after it was shown")
    expect(page.locator(".card.selected")).to_contain_text(re.compile(r"OR 3\.5.*Bob", re.DOTALL))
    assert statuses(sqlite_kb, [first]) == ["pending"]


def test_an_entry_is_added_by_hand_and_an_edit_undone(visit, sqlite_kb):
    propose(sqlite_kb)
    page = visit(sqlite_kb, "Ann", "/papers/1")
    page.get_by_label("Add an entry").select_option("risk")
    for label, text in {"Gene": "ATM", "Estimate": "31", "Where you read it": "Figure 2"}.items():
        page.locator("#draft").get_by_label(label).fill(text)
    page.get_by_label("Measure").select_option("CR")
    page.get_by_role("button", name="Save").click()
    card = page.locator(".card.selected")
    expect(card).to_contain_text(re.compile(r"ATM.*CR 31%.*Figure 2", re.DOTALL))
    page.keyboard.press("e")
    card.get_by_label("Age").fill("70")
    page.keyboard.press("Enter")
    expect(card).to_contain_text("by age 70")
    page.keyboard.press("u")
    expect(page.locator("#message")).to_have_text("Undone.")
    (added,) = sqlite_kb.pending(gene="ATM")
    assert (added.origin, added.revision, added.values.age) == ("person", 3, None)
