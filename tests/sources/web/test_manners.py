"""What sites ask of robots, and the odd ways in which they name and send files."""

import gzip
import json
import socket
import threading
import time
from contextlib import suppress
from io import BytesIO

import openpyxl
import pytest

import tablecrf
from tablecrf.errors import SourceError
from tablecrf.sources.web.agents import forbids_following
from tablecrf.sources.web.markup import page_links
from tests.cli.running import call_cli
from tests.sources.support import Reply, fetch, locations_of, page, record

CSV = "Title of the file\nname,n\na,1\nb,2\n"
BINARY = "application/octet-stream"
BUSY = Reply(status=429, headers={"Retry-After": 3600})


def crawl(site, start="/", **web):
    return locations_of(fetch(site.url + start, crawl=True, **web), site.url)


@pytest.mark.parametrize(
    ("path", "answer"),
    [
        ("/b", BUSY),
        ("/b", Reply(status=429)),
        ("/b", Reply(status=503, headers={"Retry-After": 3600})),
        ("/b.css", BUSY),
        ("/sitemap.xml", BUSY),
    ],
)
def test_a_busy_site_is_left_alone_and_the_same_command_resumes(site, tmp_path, path, answer):
    site.pages = {"/": page(0, "abc"), "/a": page(1), "/c": page(3), "/b.css": ""}
    site.pages["/b"] = page(2, head="<link rel=stylesheet href=b.css>")
    site.pages[path] = [answer, site.pages.get(path, Reply(status=404))]
    output = tmp_path / "out.jsonl"
    command = ["extract", site.url, "--crawl", "--delay", 0, "--retries", 0, "-o", output]
    first = call_cli(*command)
    assert (first.returncode, site.paths[-1], output.exists()) == (1, path, False)
    assert "same command" in first.stderr and "dead link" not in first.stderr
    assert call_cli(*command).returncode == 0
    assert [json.loads(line)["source"][-1] for line in output.read_text().splitlines()] == list("/abc")
    assert site.paths.count("/a") == 1


def test_a_busy_robots_txt_allows_nothing(site):
    site.pages = {"/robots.txt": BUSY, "/": page()}
    (error,) = fetch(site.url, crawl=True)
    assert "3,600 seconds" in error.cause and site.paths == ["/robots.txt"]


def test_other_urls_of_a_busy_site_are_not_requested(site, other_site):
    site.pages, other_site.pages = {"/a": BUSY, "/b": page()}, {"/": page()}
    _, spared, other = fetch(f"{site.url}/a", f"{site.url}/b", other_site.url)
    assert "not requested" in spared.cause and site.paths == ["/a"] and other.content


def test_a_busy_stranger_does_not_stop_the_crawl(site, other_site):
    site.pages = {"/": page(0, [f"{other_site.url}/1", f"{other_site.url}/2", "a"]), "/a": page(1)}
    other_site.pages = {"/1": BUSY}
    assert crawl(site, any_site=True) == ["/", "/a"]
    assert other_site.paths == ["/robots.txt", "/1"]


@pytest.mark.parametrize(
    ("group", "agent", "is_ours"),
    [
        ("table", "tablecrf/0.1", False),
        ("crf", "tablecrf/0.1", False),
        ("tablecrf-news", "tablecrf/0.1", False),
        ("0", "tablecrf/0.1", False),
        ("table", "Desk/1.0 (table research)", False),
        ("TableCRF", "tablecrf/0.1", True),
        ("tablecrf/2.0 # us", "tablecrf/0.1", True),
        ("foobot", "Mozilla/5.0 (compatible; Foobot/1.0)", True),
    ],
)
def test_a_group_of_robots_txt_needs_the_whole_product_token(site, group, agent, is_ours):
    rules = f"User-agent: {group}\rAllow: /\r\rUser-agent: *\rDisallow: /a\r"
    site.pages = {"/robots.txt": rules, "/": page(0, "a"), "/a": page(1)}
    assert ("/a" in crawl(site, user_agent=agent)) == is_ours


@pytest.mark.parametrize(
    ("directives", "forbids"),
    [
        ("otherbot: nofollow", False),
        ("otherbot: noindex, nofollow", False),
        ("max-image-preview: none", False),
        ("max-image-preview:none, nofollow", True),
        ("otherbot: noindex, TableCRF: nofollow", True),
        ("unavailable_after: 25 Jun 2010 15:00:00 PST, nofollow", True),
        ("NONE", True),
    ],
)
def test_directives_for_robots(site, directives, forbids):
    assert forbids_following(directives, "tablecrf/0.1") == forbids
    site.pages = {"/": Reply(page(0, "a"), headers={"X-Robots-Tag": directives}), "/a": page(1)}
    assert ("/a" not in crawl(site)) == forbids


def test_each_header_starts_with_all_robots(site):
    site.pages = {
        "/": Reply(page(0, "a"), headers={"X-Robots-Tag": "other: none", "x-robots-tag": "nofollow"})
    }
    crawl(site)
    assert "/a" not in site.paths


@pytest.mark.parametrize("start", ["/", "/map"])
@pytest.mark.parametrize(
    "form",
    [
        "\ufeff{0}/a?x=1&y=2\r\n\r\n{0}/b\r\n",
        "<rss><channel><link>{0}/no</link><item><link>{0}/a?x=1&amp;y=2</link></item>"
        "<item><link><![CDATA[{0}/b]]></link></item></channel></rss>",
        '<feed xmlns="http://www.w3.org/2005/Atom"><entry><link href="{0}/a?x=1&amp;y=2"/>'
        '<link rel="edit" href="/no"/></entry><entry><link rel="alternate" href="/b"/></entry></feed>',
        '<?xml version="1.0"?><!-- a > b '
        + "." * 5000
        + " --><urlset><url><loc>{0}/a?x=1&amp;y=2</loc></url>"
        "<url><loc>{0}/b</loc></url></urlset>",
    ],
    ids=["text", "rss", "atom", "comment"],
)
def test_every_form_of_sitemap(site, form, start):
    site.pages = {"/robots.txt": f"Sitemap: {site.url}/map", "/": page(), "/a?x=1&y=2": page(), "/b": page()}
    site.pages["/map"] = Reply(form.format(site.url), content_type="text/plain")
    assert crawl(site, start)[-2:] == ["/a?x=1&y=2", "/b"]
    assert "/no" not in site.paths


@pytest.mark.parametrize(
    ("link", "charset", "url"),
    [
        ("d\\a", "utf-8", "http://s.test/x/d/a"),
        ("\\\\t.test\\a?b\\c", "utf-8", "http://t.test/a?b\\c"),
        ("a\n/%2e%2e/b c", "utf-8", "http://s.test/x/b%20c"),
        ("Köln?q=Köln#ö", "latin-1", "http://s.test/x/K%C3%B6ln?q=K%F6ln"),
        ("?q=&#26481;", "latin-1", "http://s.test/x/y?q=%26%2326481%3B"),
        ("?q=Köln", "utf-16", "http://s.test/x/y?q=K%C3%B6ln"),
        ("?q=Москва", "cp1251", "http://s.test/x/y?q=%CC%EE%F1%EA%E2%E0"),
    ],
)
def test_links_resolve_as_in_a_browser(link, charset, url):
    content = f'<a href="{link}">'.encode(charset)
    assert page_links("http://s.test/x/y", content, f"text/html; charset={charset}").pages == [url]


@pytest.mark.parametrize(
    ("link", "path"), [("my sheet.css", "/my%20sheet.css"), ("c\\ö.css", "/c/%C3%B6.css")]
)
def test_the_reader_finds_a_style_sheet_whose_url_was_escaped(site, link, path):
    html = page(head=f'<link rel=stylesheet href="{link}">').replace("Arden", "<i>key</i>Arden")
    site.pages = {"/": html, path: "i {display: none}"}
    assert tablecrf.extract(site.url)[0].rows[0][0] == "Arden"


def workbook():
    file = BytesIO()
    openpyxl.Workbook().save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    ("path", "body", "is_read"),
    [
        ("/get?f=a.csv", "n\n1\n2\n", True),
        ("/get?id=7", CSV, True),
        ("/get.php?id=7", CSV.replace(",", "\t").encode("utf-16"), True),
        ("/get?id=7", gzip.compress(CSV.encode()), True),
        ("/get?id=7", workbook(), True),
        ("/get?id=7", page(), True),
        ("/get?id=7", b"\x89PNG\r\n\x1a\n\0\0" + b"a,b\n" * 50_000, False),
        ("/get?id=7", "Dear reader, hello.\nWell, goodbye.\nYours, me\n", False),
    ],
    ids=range(8),
)
def test_a_download_of_no_stated_format_is_judged_by_its_content(site, tmp_path, path, body, is_read):
    site.pages = {"/": page(0, [path]), path: Reply(body, content_type=BINARY)}
    assert (path in crawl(site)) == is_read
    (tmp_path / "a.warc").write_bytes(record(f"http://s.test{path}", body, http=f"Content-Type: {BINARY}"))
    assert bool(locations_of(fetch(tmp_path / "a.warc"))) == is_read


@pytest.mark.parametrize("span", ["bytes 0-9/500", "bytes 10-19/20", "bytes 0-9/*", None])
def test_a_part_that_was_not_asked_for_is_an_error(site, span):
    site.pages = {"/": page(0, ["a.csv"]), "/a.csv": Reply(CSV, 206, "text/csv", {"Content-Range": span})}
    for items in (fetch(f"{site.url}/a.csv"), fetch(site.url, crawl=True)):
        (error,) = [item for item in items if isinstance(item, SourceError)]
        assert "only a part" in error.cause


def test_a_part_that_is_the_whole_is_read(site):
    site.pages["/"] = Reply(CSV, 206, "text/csv", {"Content-Range": f"bytes 0-{len(CSV) - 1}/{len(CSV)}"})
    assert fetch(site.url)[0].content == CSV.encode()


@pytest.mark.parametrize(
    ("start", "drip"),
    [
        (b"HTTP/1.1 200 OK\r\nX-Slow: ", b"a"),
        (b"", b"HTTP/1.1 102 Processing\r\n\r\n"),
        (b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n5;", b"a"),
        (b"HTTP/1.0 200 OK\r\n\r\n", b"a"),
    ],
    ids=["headers", "interim answers", "chunk header", "body"],
)
def test_a_response_that_drips_times_out(start, drip):
    def serve():
        with server.accept()[0] as connection, suppress(OSError):
            connection.sendall(start)
            for _ in range(600):
                connection.sendall(drip)
                time.sleep(0.05)
            outlasted.set()

    outlasted = threading.Event()
    with socket.create_server(("127.0.0.1", 0)) as server:
        threading.Thread(target=serve, daemon=True).start()
        (error,) = fetch(f"http://127.0.0.1:{server.getsockname()[1]}/", timeout=0.5)
    assert "timed out" in error.cause and not outlasted.is_set()
