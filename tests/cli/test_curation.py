import json
import subprocess
import sys
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from kbcurate.cli import app
from kbcurate.cli.review import Session
from kbcurate.errors import InputError, RuleError
from kbcurate.findings import Evidence, FieldValue
from tests.support.signoff import FIELD, RESULT, RISK, invented_article, propose


def run(command, keys=None):
    """In this process, which is ten times as quick as the `cli` fixture."""
    result = CliRunner().invoke(app, command, input=keys, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def statuses(kb, *ids):
    return [entry.status for entry in kb.entries(ids)]


def test_from_the_queue_to_the_report(sqlite_kb):
    propose(sqlite_kb)
    propose(sqlite_kb, FIELD)

    assert "1  0.90  BRCA2 · breast · OR 2.53 (1.4–4.6)\n           │ BRCA2 carr" in run("pending")
    assert "cancer · OR 2.35" in run("edit 1 estimate=2,35 cancer=breast cancer --by ann")
    assert run("approve 1 --by ann").startswith("1 accepted: BRCA2")
    assert run("reject 2 --by ann --note Wrong").startswith("2 rejected")
    assert run("reopen 2 --by ann").startswith("2 pending")
    assert "estimate: 2.53 → 2.35" in run("history 1")
    assert "[from ann]" in run("add gene=ATM measure=CR estimate=30 --pmid 99000001 --by ann")
    assert [json.loads(line)["id"] for line in run("pending --json").splitlines()] == [2, 3]
    assert "Smith 1997" in run("study set 99000001 --label 'Smith 1997'")
    assert "starter" in run("report")
    assert json.loads(run("report --json").splitlines()[-1])["edited"] == 1


def test_approve_is_refused_until_a_changed_entry_is_shown_again(sqlite_kb, cli):
    entry = propose(sqlite_kb)
    cli("pending")
    sqlite_kb.edit(entry, {"estimate": 3}, by="bob")

    assert "kbcurate show 1" in cli("approve", entry, "--by", "ann", exit_code=1).stderr
    assert "Entry 1@2" in run("show 1")
    with pytest.raises(RuleError, match="edited after it was shown"):
        run("approve 1@1 --by ann")
    with pytest.raises(InputError, match="not an entry's id"):
        run("approve one --by ann")
    assert run("approve 1 --by ann").startswith("1 accepted")


def test_a_low_score_and_an_outvoted_verdict_are_said_in_words(sqlite_kb):
    entry = propose(sqlite_kb, score=0.499)

    assert "0.49  BRCA2 · breast · OR 2.53 (1.4–4.6)  [unsure]" in run("pending")
    assert "score 0.49 · unsure" in run("show 1")
    for curator in ("ann", "bob"):
        sqlite_kb.approve([entry], by=curator)
    assert "outvoted" in run("reject 1 --by carl")


def test_a_name_that_a_tool_did_not_quote_is_pointed_out(sqlite_kb):
    propose(sqlite_kb, replace(RISK, gene="BRCA1"), origin="tool")

    assert "[not in the evidence: BRCA1, from" in run("pending")


def test_a_cell_is_shown_within_its_table(sqlite_kb):
    cell = Evidence.of_cell(invented_article(), 0, 30, 1)
    propose(sqlite_kb, replace(RISK, estimate=30.25), evidence=cell)

    lines = [" ".join(line.split()) for line in run("show 1").splitlines()]

    assert "▶ GENE30 [30.25 (30.1–30.9)]" in lines
    assert {"Gene OR (95% CI)", "GENE29 29.25 (29.1–29.9)"} <= set(lines)
    assert len(lines) < 24


def test_text_cannot_steer_the_terminal(sqlite_kb):
    attack = "[red]\x1b]0;title\x07\x9b2J\u202e\r"
    article = replace(invented_article(result=RESULT + attack), title=attack)
    entry = propose(
        sqlite_kb, FieldValue("index_test", attack), article=article, origin="tool", author=attack
    )
    sqlite_kb.reopen([entry], by="ann", note=attack)

    for command in ("pending", "show 1", "history 1", "report", "study show #1", "reject 1 --by b"):
        output = run(command)
        assert "[red]" in output
        assert output.replace("\n", "").isprintable()


def test_review_by_key_with_undo(sqlite_kb):
    ids = [propose(sqlite_kb, replace(RISK, age=age)) for age in range(4)]
    wrong_key, bad_edit = "x", "eestimate=high\n"
    keys = f"{wrong_key}aun Cited\n{bad_edit}eestimate=3 cancer=Hodgkin's lymphoma\nas"

    output = run("review --by ann", keys + "eage=9\neage=8\nuuq")

    assert statuses(sqlite_kb, *ids) == ["rejected", "accepted", "pending", "pending"]
    _, edited, _, restored = sqlite_kb.entries(ids)
    assert (edited.values.estimate, edited.values.cancer) == (3, "Hodgkin's lymphoma")
    assert restored.values.age == 3
    assert sqlite_kb.history(ids[0])[-1].note == "Cited"
    assert "'high' is not one exact number" in output
    assert "You accepted 1, rejected 1, edited 1 and skipped 1." in output


def test_review_refuses_an_entry_that_changes_while_it_is_on_screen(sqlite_kb, monkeypatch, capsys):
    entry = propose(sqlite_kb)

    def keys():
        sqlite_kb.edit(entry, {"estimate": 9}, by="bob")
        yield from "aq"

    pressed = keys()
    monkeypatch.setattr(Session, "_ask", lambda *_: next(pressed))
    Session(sqlite_kb, sqlite_kb.pending(), "ann").run()

    assert statuses(sqlite_kb, entry) == ["pending"]
    assert "OR 9 " in capsys.readouterr().out


def test_a_tools_file_goes_in_past_a_bad_line(sqlite_kb, cli, tmp_path):
    propose(sqlite_kb, FIELD)
    good = {"pmid": "99000001", "gene": "BRCA2", "estimate": 2.53, "evidence": [{"text": RESULT}]}
    lines = [json.dumps(good | {"estimate": 3.53}), json.dumps(good, ensure_ascii=False)]
    (tmp_path / "tool.jsonl").write_text("\r\n".join(lines), encoding="utf-16")

    result = cli("add", "tool.jsonl", "--by", "a tool", "--json", exit_code=1)

    assert "Line 1: 3.53 is not in" in result.stderr
    assert json.loads(result.stdout)["estimate"] == 2.53


def test_pending_and_approve_load_nothing_heavy(sqlite_kb):
    propose(sqlite_kb)
    script = """
import sys
from kbcurate.cli import app
for command in (["pending"], ["approve", "1", "--by", "ann"]):
    app(command, standalone_mode=False)
sys.exit(sorted({"sqlmodel", "numpy", "rich", "alembic", "lxml"} & set(sys.modules)) or 0)
"""
    result = subprocess.run([sys.executable, "-X", "utf8", "-c", script], capture_output=True)

    assert result.returncode == 0, result.stderr
