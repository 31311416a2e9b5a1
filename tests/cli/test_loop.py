import json
import subprocess
import sys

from typer.main import get_command

from kbcurate.cli import app
from tests.support.papers import risk_paper, write


def records(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_the_whole_loop(cli, new_location, fixtures, monkeypatch):
    monkeypatch.setenv("KBCURATE_DB", new_location(bare=True))

    assert "taken from its name" in cli("ingest", fixtures / "demo").stderr
    assert "risk" in cli("label").stdout
    cli("train")
    suggested = records(cli("suggest", "--pmid", 99000101, 99000102, "--json"))
    (atm,) = (entry for entry in suggested if entry.get("estimate") == 4.82)
    cli("approve", atm["id"], "--by", "ann")

    assert (atm["pmid"], atm["gene"], atm["ci_lower"]) == ("99000101", "ATM", 2.91)
    assert any(e.get("field") == "index_test" and "LeptoQuick" in e["value"] for e in suggested)
    assert len(records(cli("pending", "--json"))) == len(suggested) - 1
    ranked = records(cli("rank", "--pmid", 99000102, "--field", "Reference standard", "--json"))
    assert "microscopic agglutination" in ranked[0]["text"]


def test_the_demo_ends_on_a_command_that_works_and_spares_the_real_database(cli, tmp_path):
    command = cli("demo").stdout.splitlines()[-1].partition("kbcurate ")[2]

    assert "accepted" in cli(*command.split()).stdout
    assert not (tmp_path / "default.db").exists()


def test_read_goes_on_past_a_bad_file_and_exits_1(cli, fixtures):
    result = cli("read", "missing.xml", fixtures / "demo/pancreas.nxml", "--json", exit_code=1)

    (article,) = records(result)
    assert article["tables"][0]["rows"][0][:3] == ["Gene", "Carriers", ""]
    assert "missing.xml" in result.stderr


def imported_by(*arguments):
    command = [sys.executable, "-X", "importtime", "-m", "kbcurate", *arguments]
    log = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stderr
    return set(log.split())


def test_suggest_imports_nothing_heavy(sqlite_kb, fixtures):
    sqlite_kb.ingest(fixtures / "demo")

    imports = imported_by("suggest", "--all")

    assert "kbcurate.extract.risks.paper" in imports
    assert imports.isdisjoint(("sklearn", "torch", "sqlmodel"))


def test_help_does_without_the_database_layer():
    """The annotations of a class can set off a lazy import."""
    assert imported_by("--help") & {"typer", "sqlalchemy"} == {"typer"}


def test_every_command_has_an_example():
    def commands(group):
        for command in getattr(group, "commands", {}).values():
            yield command
            yield from commands(command)

    assert [c.name for c in commands(get_command(app)) if "Example" not in (c.help or "")] == []


def test_a_terminal_is_shown_only_the_first_papers(sqlite_kb, tmp_path, capsys, monkeypatch):
    sqlite_kb.ingest(*(write(tmp_path, f"{number}.xml", risk_paper(number)) for number in range(7)))

    def papers_shown():
        app(["suggest", "--all"], standalone_mode=False)
        return capsys.readouterr().out.count("PMID 991")

    assert papers_shown() == 7
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert papers_shown() == 5
