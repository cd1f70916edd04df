import asyncio
import json
import shutil

import pytest

from tablecrf.errors import UsageError
from tablecrf.run import extractions
from tablecrf.sources.items import Notice
from tests.sources.fake_network import FakeNetwork
from tests.sources.support import Reply, fetch, page, table
from tests.support import require

SCRIPT = "text/javascript"


@pytest.fixture
def _chromium():
    require(shutil.which("chromium"), "Chromium is not on PATH")


@pytest.mark.usefixtures("_chromium")
def test_tables_and_links_made_by_scripts_inside_a_running_event_loop(site):
    shell = "<!DOCTYPE html><body><script src=/app.js></script>"
    app = """fetch('/data' + location.pathname, {method: 'POST', body: 'all'})
        .then(reply => reply.json()).then(html => document.body.innerHTML = html)"""
    site.pages = {
        "/1": shell,
        "/2": shell,
        "/app.js": Reply(app, content_type=SCRIPT),
        "/data/1": json.dumps(table(1).replace("Arden", "Évora") + "<a href=/2>next</a>"),
        "/data/2": json.dumps(table(2)),
    }

    async def cell():
        return list(extractions([f"{site.url}/1"], crawl=True, delay=0, render=True, timeout=120))

    assert [result.tables[0].rows[0] for result in asyncio.run(cell())] == [
        ("Évora", 1, 17),
        ("Arden", 2, 17),
    ]
    assert site.paths.count("/app.js") == site.paths.count("/1") == 1
    assert [hit.body for hit in site.hits if hit.path == "/data/1"] == [b"all"]


@pytest.mark.usefixtures("_chromium")
def test_the_guard_covers_what_scripts_ask_for():
    scripts = "<script src=http://inner.test/a.js></script><script>fetch('http://inner.test/b')</script>"
    network = FakeNetwork({"http://public.test/": page(body=scripts)})
    *notices, document = network.fetch("http://public.test/", render=True, timeout=120)
    assert [notice.location for notice in notices] == ["http://inner.test/a.js", "http://inner.test/b"]
    assert all(isinstance(notice, Notice) and "private address" in notice.warning for notice in notices)
    assert b"Arden" in document.content
    assert network.requested == ["http://public.test/"]


@pytest.mark.usefixtures("_chromium")
def test_the_browser_has_no_network_of_its_own(site, other_site):
    socket = other_site.url.replace("http", "ws")
    site.pages["/"] = page(
        body=f"<script>new WebSocket('{socket}')</script><iframe src={other_site.url}></iframe>"
    )
    (document,) = fetch(site.url, render=True, timeout=120)
    assert b"Arden" in document.content
    assert other_site.hits == []


def test_a_missing_browser_is_wrong_usage(site, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(UsageError, match="Chromium"):
        fetch(site.url, render=True)
