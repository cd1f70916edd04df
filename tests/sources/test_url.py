import asyncio
import gzip
import threading
import time
import zlib
from email.utils import formatdate

import pytest

from tablecrf.errors import SourceError
from tablecrf.options import Options
from tablecrf.run import extractions
from tablecrf.sources.items import Notice
from tests.sources.support import Reply, fetch, locations_of, page, redirect


def test_redirects_are_followed_and_the_charset_of_the_header_counts(site):
    body = page().replace("Arden", "Тверь").encode("koi8-r")
    site.pages = {"/": redirect("/b"), "/b": Reply(body, content_type="text/html; charset=koi8-r")}
    (extraction,) = extractions([site.url])
    assert extraction.source == f"{site.url}/b"
    assert extraction.tables[0].rows[0] == ("Тверь", 1, 17)


@pytest.mark.parametrize(
    ("coding", "pack"),
    [
        ("gzip", gzip.compress),
        ("gzip", lambda body: gzip.compress(body[:50]) + gzip.compress(body[50:])),
        ("deflate", zlib.compress),
        ("deflate", lambda body: zlib.compress(body, wbits=-15)),
        ("deflate, gzip", lambda body: gzip.compress(zlib.compress(body))),
    ],
)
def test_compression(site, coding, pack):
    site.pages["/"] = Reply(pack(page().encode()), headers={"Content-Encoding": coding})
    assert fetch(site.url)[0].content == page().encode()


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Reply(status=404), "HTTP 404"),
        (redirect("/"), "too many redirects"),
        (redirect("file:///page.html"), "not a valid HTTP URL"),
        (Reply(b"1" * 2000), "--max-bytes"),
        (Reply(b"1" * 2000, headers={"Content-Length": None}), "--max-bytes"),
        (Reply(gzip.compress(b"1" * 9000), headers={"Content-Encoding": "gzip"}), "--max-unpacked-bytes"),
        (Reply(gzip.compress(b"123")[:-9], headers={"Content-Encoding": "gzip"}), "cut short"),
        (Reply(b"<table>", headers={"Content-Length": 500}), "the request failed"),
    ],
)
def test_a_failure_names_the_url_and_the_cause(site, reply, cause):
    site.pages["/"] = reply
    (error,) = fetch(site.url, options=Options(max_bytes=1000, max_unpacked_bytes=5000))
    assert isinstance(error, SourceError)
    assert error.location.startswith(site.url)
    assert cause in error.cause


def test_a_silent_server_times_out(site):
    done = threading.Event()
    site.pages["/"] = lambda: done.wait(30) and ""
    (error,) = fetch(site.url, timeout=0.1)
    done.set()
    assert "--timeout" in error.cause


def test_retries_back_off_and_obey_retry_after(site, monkeypatch):
    monkeypatch.setattr("tablecrf.sources.web.fetcher._FIRST_BACK_OFF", 0.1)
    site.pages["/"] = [Reply(status=500), Reply(status=429, headers={"Retry-After": 1}), page()]
    assert locations_of(fetch(site.url, retries=2), site.url) == ["/"]
    first, second, third = (hit.time for hit in site.hits)
    assert second - first >= 0.1
    assert third - second >= 1


def test_no_retry_after_a_lasting_failure_or_for_a_distant_retry_after(site):
    site.pages["/busy"] = Reply(
        status=503, headers={"Retry-After": formatdate(time.time() + 9000, usegmt=True)}
    )
    errors = fetch(f"{site.url}/gone", f"{site.url}/busy", retries=3)
    assert [error.cause[:8] for error in errors] == ["HTTP 404", "HTTP 503"]
    assert site.paths == ["/gone", "/busy"]


def test_headers_and_passwords_go_only_to_the_named_origin(site, other_site):
    head = f'<link rel=stylesheet href="{other_site.url}/a.css"><link rel=stylesheet href="/own.css">'
    site.pages = {"/": page(head=head), "/own.css": "", "/away": redirect(other_site.url)}
    other_site.pages = {"/": page(), "/a.css": ""}
    secret_url = site.url.replace("//", "//ann:pw@")
    items = fetch(
        secret_url, f"{site.url}/away", f"{secret_url}/gone", headers={"X-Key": "k"}, user_agent="me/1"
    )
    assert "pw@" not in " ".join(item.location for item in items)
    assert {(hit.headers["X-Key"], hit.headers["Authorization"]) for hit in site.hits} == {
        ("k", "Basic YW5uOnB3")
    }
    assert other_site.paths == ["/a.css", "/"]
    for hit in other_site.hits:
        assert hit.headers["User-Agent"] == "me/1"
        assert not {"X-Key", "Authorization"} & set(hit.headers)


@pytest.mark.parametrize("by_environment", [False, True])
def test_a_proxy_gets_the_request(site, other_site, monkeypatch, by_environment):
    other_site.pages[f"{site.url}/"] = page()
    monkeypatch.delenv("NO_PROXY")
    if by_environment:
        monkeypatch.setenv("HTTP_PROXY", other_site.url)
    assert locations_of(fetch(site.url, proxy=None if by_environment else other_site.url)) == [f"{site.url}/"]
    assert site.hits == []


def test_style_sheets_and_their_imports_are_fetched_once_and_reach_the_reader(site):
    body = page(head='<base href="/css/"><link rel=stylesheet href=a.css><link rel=stylesheet href=gone.css>')
    body = body.replace("Arden", "<span class=key>0001</span>Arden")
    site.pages = {
        "/1": body,
        "/2": body,
        "/css/a.css": "@import url('b.css');",
        "/css/b.css": ".key{display:none}",
    }
    notice, *results = extractions([f"{site.url}/1", f"{site.url}/2"])
    assert isinstance(notice, Notice)
    assert "HTTP 404" in notice.warning
    assert [result.tables[0].rows[0][0] for result in results] == ["Arden", "Arden"]
    assert site.paths == ["/1", "/css/a.css", "/css/gone.css", "/css/b.css", "/2"]


def test_a_remote_page_cannot_read_a_local_file(site, tmp_path):
    sheet = tmp_path / "local.css"
    sheet.write_text("td {display: none}")
    site.pages["/"] = page(head=f'<base href="{tmp_path.as_uri()}/"><link rel=stylesheet href=local.css>')
    (document,) = fetch(site.url)
    assert document.stylesheets(sheet.as_uri()) is None


def test_it_works_inside_a_running_event_loop(site):
    site.pages = {"/": page(1, ["/2"]), "/2": page(2)}

    async def cell():
        return list(extractions([site.url], crawl=True, delay=0, jobs=2))

    assert [result.tables[0].rows[0][1] for result in asyncio.run(cell())] == [1, 2]
