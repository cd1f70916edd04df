"""The manual's examples run, its links lead somewhere, and it leaves nothing public out."""

import re
import shlex
import shutil
import subprocess
import sys

import pytest
import typer

import tablecrf
from tablecrf.cli.app import app
from tests.support import ROOT, run_cli

README = (ROOT / "README.md").read_text("utf-8")
PAGES = [ROOT / "README.md", ROOT / "models" / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MANUAL = "\n".join(page.read_text("utf-8") for page in PAGES)
COMMANDS = typer.main.get_command(app).commands


def blocks(text, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


@pytest.fixture
def clone(tmp_path):
    for name in ("examples", "data"):
        (tmp_path / name).symlink_to(ROOT / name)
    return tmp_path


def test_the_readme_shows_real_output():
    (block,) = blocks(README, "console")
    command, *shown = block.splitlines()
    printed = run_cli(*shlex.split(command)[2:], cwd=ROOT).stdout
    assert [line for line in shown if line.rstrip(",") not in printed] == []


def test_the_readme_commands_run(clone):
    """All but those that need a server, which have tests of their own."""
    for name in ("page.html", "other.html"):
        shutil.copy(ROOT / "examples" / "clinics.html", clone / name)
    (clone / "my-tables").mkdir()
    (clone / "my-tables" / "labels.jsonl").write_text(
        run_cli("label", "page.html", "--format", "jsonl", cwd=clone).stdout
    )
    lines = [
        line for block in blocks(README, "sh") for line in block.splitlines() if line.startswith("tablecrf ")
    ]
    commands = [shlex.split(line.partition("|")[0], comments=True)[1:] for line in lines if "://" not in line]
    for command in (each for each in commands if each[0] != "annotate"):
        result = run_cli(*command, cwd=clone)
        assert result.returncode == 0, result.stderr
    assert (clone / "report.html").exists()
    assert (clone / "my.tcrf").exists()


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_python_examples_run(clone, page):
    code = "\n".join(blocks((ROOT / page).read_text("utf-8"), "python"))
    assert "tablecrf.extract" in code
    result = subprocess.run([sys.executable, "-c", code], cwd=clone, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("name", COMMANDS)
def test_every_option_is_documented(name):
    flags = [
        flag
        for each in COMMANDS[name].params
        for flag in (*each.opts, *each.secondary_opts)
        if flag[0] == "-"
    ]
    assert flags
    assert [flag for flag in flags if not re.search(rf"`{flag}[ `]", MANUAL)] == []


def test_every_public_name_is_documented():
    page = (ROOT / "docs" / "python.md").read_text("utf-8")
    assert [name for name in tablecrf.__all__ if f"`{name}" not in page] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]
