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
from tablecrf.formats import FORMATS
from tests.cli.running import call_cli
from tests.corpora import small_corpus
from tests.support import ROOT, require

README = (ROOT / "README.md").read_text("utf-8")
PAGES = [ROOT / "README.md", ROOT / "models" / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FLAG_PAGE = ROOT / "docs" / "command-line.md"
COMMANDS = typer.main.get_command(app).commands


def blocks(text, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


@pytest.fixture
def clone(tmp_path):
    """With only some of the bundled tables, which show as well that an example trains and scores."""
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    (tmp_path / "data").mkdir()
    small_corpus(tmp_path / "data" / "annotated")
    return tmp_path


def page_name(page):
    return str(page.relative_to(ROOT))


def commands_and_output(page):
    """Each command in the page's console blocks, with the lines shown below it."""
    session = "".join(blocks(page.read_text("utf-8"), "console"))
    for step in re.split(r"^\$ ", session, flags=re.MULTILINE)[1:]:
        command, *shown = step.splitlines()
        yield command, [line for line in shown if line != "..."]


def comparable(line):
    """The line without its padding, a closing comma, or the confidence that retraining moves."""
    return re.sub(r"(?<=[A-Z]) +\d+%(?=  )| \(\d+%\)$", "", line.rstrip()).strip(" ,;")


def run_command(command, folder):
    """In a shell only if it needs one, since each new Python takes half a second."""
    if command.startswith("tablecrf ") and not re.search(r"[|;&<>$*]", command):
        return call_cli(*shlex.split(command)[1:], cwd=folder)
    if "sqlite3" in command:
        require(shutil.which("sqlite3"), "the sqlite3 program is not installed")
    script = f'tablecrf() {{ {shlex.quote(sys.executable)} -m tablecrf "$@"; }}; {command}'
    return subprocess.run(["sh", "-c", script], cwd=folder, capture_output=True, encoding="utf-8")


@pytest.mark.parametrize("page", [page for page in PAGES if any(commands_and_output(page))], ids=page_name)
def test_console_blocks_show_real_output(clone, page, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")
    for command, shown in commands_and_output(page):
        result = run_command(command, clone)
        output = result.stdout + result.stderr
        assert result.returncode == 0, output
        # Searching an iterator uses it up, so the lines must come in the order shown.
        printed = map(comparable, output.splitlines())
        assert [line for line in shown if comparable(line) not in printed] == [], output


def test_the_readme_commands_run(clone):
    """All but those that need a server, which have tests of their own."""
    for name in ("page.html", "other.html"):
        shutil.copy(ROOT / "examples" / "clinics.html", clone / name)
    (clone / "my-tables").mkdir()
    (clone / "my-tables" / "labels.jsonl").write_text(
        call_cli("label", "page.html", "--format", "jsonl", cwd=clone).stdout
    )
    lines = [
        line for block in blocks(README, "sh") for line in block.splitlines() if line.startswith("tablecrf ")
    ]
    commands = [shlex.split(line.partition("|")[0], comments=True)[1:] for line in lines if "://" not in line]
    for command in (each for each in commands if each[0] != "annotate"):
        result = call_cli(*command, cwd=clone)
        assert result.returncode == 0, result.stderr
    assert (clone / "report.html").exists()
    assert (clone / "my.tcrf").exists()


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_python_examples_run(clone, page, monkeypatch):
    code = "\n".join(blocks((ROOT / page).read_text("utf-8"), "python"))
    assert "tablecrf.extract" in code
    monkeypatch.chdir(clone)
    exec(code, {})


def described_flags(text):
    """The flags in the first cell of a table row. --config has a section of its own instead."""
    leads = re.findall(r"^\| (`-.*?) \|", text, re.MULTILINE) + re.findall(r"^`--config ", text, re.MULTILINE)
    return [flag for lead in leads for flag in re.findall(r"`(--?[\w-]+)", lead)]


def flags_described_for(command):
    sections = FLAG_PAGE.read_text("utf-8").split("\n## ")
    (section,) = [each for each in sections if each.startswith(f"{command}\n")]
    return described_flags(section)


@pytest.mark.parametrize("name", COMMANDS)
def test_each_flag_is_described_once(name):
    options = [flag for each in COMMANDS[name].params for flag in (*each.opts, *each.secondary_opts)]
    flags = {flag for flag in options if flag.startswith("-")}
    own = flags_described_for(name)
    borrowed = flags_described_for("extract") + flags_described_for("train")
    assert flags - {*own, *borrowed} == set(), "these flags need a row in command-line.md"
    assert set(own) - flags == set(), "these flags do not exist"
    assert len(own) == len(set(own))


@pytest.mark.parametrize("page", [page for page in PAGES if page != FLAG_PAGE], ids=page_name)
def test_other_pages_have_no_table_of_flags(page):
    assert described_flags(page.read_text("utf-8")) == []


def test_every_public_name_is_documented():
    page = (ROOT / "docs" / "python.md").read_text("utf-8")
    assert [name for name in tablecrf.__all__ if f"`{name}" not in page] == []


@pytest.mark.parametrize("page", PAGES, ids=page_name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings
            ]


def test_the_table_of_formats_lists_every_reader():
    page = (ROOT / "docs" / "formats.md").read_text("utf-8")
    table = page[page.index("| format |") :].partition("\n\n")[0]
    rows = [line.replace("`", "").split("|")[1:3] for line in table.splitlines()[2:]]
    assert {name.strip(): suffixes.strip() for name, suffixes in rows} == {
        each.name: each.suffixes for each in FORMATS
    }
