"""The `sh` and `python` blocks of each page run as printed, in a folder with the fixtures."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from kbcurate import KnowledgeBase
from kbcurate.cli import app

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
WORKFLOWS = [ROOT / "docs/penetrance.md", ROOT / "docs/diagnostic.md"]


@pytest.fixture
def run_page(fixtures, tmp_path, monkeypatch):
    shutil.copytree(fixtures, tmp_path / "fixtures")
    monkeypatch.chdir(tmp_path)

    def run(page):
        for language, code in blocks(page):
            if language == "python":
                exec(code, {})
                continue
            for line in re.findall(r"^kbcurate (.*)", code.replace("\\\n", ""), re.MULTILINE):
                result = CliRunner().invoke(app, shlex.split(line, comments=True))
                assert result.exit_code == 0, (line, result.output, result.exception)

    return run


def blocks(page):
    return re.findall(r"```(sh|python)\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page) and page not in WORKFLOWS], ids=lambda p: p.name
)
def test_a_page_runs(run_page, page):
    run_page(page)


@pytest.mark.parametrize(("page", "accepted"), list(zip(WORKFLOWS, (8, 2), strict=True)))
def test_a_workflow_runs_on_each_engine(run_page, new_location, monkeypatch, page, accepted):
    monkeypatch.setenv("KBCURATE_DB", new_location(bare=True))

    run_page(page)

    with KnowledgeBase() as kb:
        assert sum(review.entries.get("accepted", 0) for review in kb.status().reviews) == accepted


def test_links_lead_somewhere():
    links = [
        page.parent / target
        for page in PAGES
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
    ]
    assert [link for link in links if not link.exists()] == []
