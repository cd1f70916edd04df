import json
import os
import re
import tomllib
import zipfile
from importlib.metadata import entry_points

import pytest

from tablecrf.sources import crawl, files, url, warc
from tests.sources.support import page
from tests.support import ROOT, run_cli

MANUAL = (ROOT / "docs" / "crawling.md").read_text("utf-8").partition("## Source plugins")[2]
FAULTY = """
def faulty(location, context):
    yield Document(location, b"a,b\\nx,%d\\ny,2\\n" % context.options.min_rows)
    raise RuntimeError("out of order")
"""


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    """The manual's plugin, with one more, laid out as pip installs it."""
    folder = tmp_path_factory.mktemp("plugin")
    code, project = (re.search(f"```{kind}\n(.*?)```", MANUAL, re.S)[1] for kind in ("python", "toml"))
    (folder / "tablecrf_zip.py").write_text(code + FAULTY)
    info = folder / "tablecrf_zip-1.0.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: tablecrf-zip\nVersion: 1.0\n")
    points = tomllib.loads(project)["project"]["entry-points"]["tablecrf.sources"]
    lines = [f"{name} = {target}" for name, target in {**points, "faulty": "tablecrf_zip:faulty"}.items()]
    (info / "entry_points.txt").write_text("\n".join(["[tablecrf.sources]", *lines]))
    return {**os.environ, "PYTHONPATH": str(folder)}


def test_the_plugin_of_the_manual(environment, tmp_path):
    with zipfile.ZipFile(tmp_path / "pages.zip", "w") as archive:
        archive.writestr("a.html", page(1))
        archive.writestr("b.html", page(2))
    result = run_cli("extract", "zip:pages.zip", "--format", "jsonl", env=environment, cwd=tmp_path)
    tables = [json.loads(line) for line in result.stdout.splitlines()]
    assert [(table["source"], table["rows"][0][1]) for table in tables] == [
        ("zip:pages.zip/a.html", 1),
        ("zip:pages.zip/b.html", 2),
    ]


def test_a_failing_or_missing_plugin_is_one_line_each(environment):
    result = run_cli("extract", "faulty://x", "absent://y", env=environment)
    assert result.returncode == 1
    assert "('x', 1)" in result.stdout
    assert [line for line in result.stderr.splitlines() if line.startswith("error")] == [
        "error: faulty://x: unexpected RuntimeError: out of order",
        "error: absent://y: no source plugin is installed for absent://",
    ]


def test_the_built_in_sources_are_plugins_too():
    registered = {point.name: point.load() for point in entry_points(group="tablecrf.sources")}
    built_in = [files.file, files.folder, files.stdin, url.url, crawl.crawl, warc.warc]
    assert registered.items() >= {source.__name__: source for source in built_in}.items()
