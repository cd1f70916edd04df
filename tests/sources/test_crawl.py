import gzip
import threading
from itertools import pairwise

import pytest

from tablecrf.errors import SourceError
from tablecrf.run import Run, extractions
from tablecrf.sources.items import Notice
from tablecrf.sources.settings import WebSettings
from tablecrf.sources.web.markup import page_links
from tablecrf.sources.web.sitemaps import sitemap_links
from tests.sources.support import Reply, fetch, locations_of, page, redirect, table

TREE = {"/": ["a", "b"], "/a": ["a1", "/"], "/b": ["b1"], "/a1": ["deep"], "/b1": [], "/deep": []}


def crawl(site, *starts, **web):
    return locations_of(fetch(*(site.url + path for path in starts or ["/"]), crawl=True, **web), site.url)


def warnings_of(items):
    return [item.warning for item in items if isinstance(item, Notice) and item.warning]


def sitemap(kind, *urls):
    root = "urlset" if kind == "url" else "sitemapindex"
    entries = "".join(f"<{kind}><loc> {url} </loc></{kind}>" for url in urls)
    return (
        f'<?xml version="1.0"?><{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{root}>'
    )


@pytest.fixture
def tree(site):
    site.pages = {path: page(number, links) for number, (path, links) in enumerate(TREE.items())}
    return site


@pytest.mark.parametrize(
    ("web", "expected"),
    [
        ({}, "/ /a /b /a1 /b1 /deep"),
        ({"max_pages": 4}, "/ /a /b /a1"),
        ({"max_depth": 1}, "/ /a /b"),
        ({"max_depth": 0}, "/"),
        ({"include": ["/a", "deep"]}, "/ /a /a1 /deep"),
        ({"exclude": "/a$"}, "/ /b /b1"),
    ],
)
def test_breadth_first_within_the_bounds(tree, web, expected):
    assert crawl(tree, **web) == expected.split()
    assert [path for path in tree.paths if "." not in path] == expected.split()


def test_several_start_urls_share_one_crawl(tree):
    assert crawl(tree, "/b", "/a1", "/b", max_pages=3) == ["/b", "/a1", "/b1"]


def test_stopping_at_max_pages_is_a_warning(tree):
    assert warnings_of(fetch(tree.url, crawl=True, max_pages=2)) == [
        "stopped at --max-pages 2; links not yet followed: 2"
    ]
    assert warnings_of(fetch(tree.url, crawl=True, max_pages=6)) == []


def test_other_sites_are_entered_only_on_request(site, other_site):
    site.pages = {"/": page(1, [other_site.url, "/out"]), "/out": redirect(f"{other_site.url}/2")}
    other_site.pages = {"/": page(2), "/2": page(3)}
    assert crawl(site) == ["/"]
    assert other_site.hits == []
    assert crawl(site, any_site=True) == ["/", f"{other_site.url}/", f"{other_site.url}/2"]


def test_a_start_url_that_redirects_moves_the_site(site, other_site):
    site.pages["/"] = redirect(other_site.url)
    other_site.pages = {"/": page(1, ["/2"]), "/2": page(2)}
    assert crawl(site) == [f"{other_site.url}/", f"{other_site.url}/2"]


def test_spellings_of_one_url_are_fetched_once(site):
    spellings = ["p?a=1&amp;b=2", "/x/../p?b=2&a=1#top", "/%70?a=1&b=2&utm_source=x", "/old"]
    junk = ["mailto:a@b.test", "javascript:go()", "http://[bad", "http://a.test:99999999/", "http://"]
    site.pages = {"/": page(1, spellings + junk), "/p?a=1&b=2": page(2), "/old": redirect("/p?a=1&b=2")}
    assert crawl(site, sitemaps=False) == ["/", "/p?a=1&b=2"]
    assert site.paths == ["/robots.txt", "/", "/p?a=1&b=2", "/old"]


def test_a_page_that_names_another_as_canonical_keeps_its_own_rows(site):
    canonical = '<link rel=canonical href="/list">'
    site.pages = {"/list?page=2": page(2, head=canonical), "/list": page(1, head=canonical)}
    assert crawl(site, "/list?page=2") == ["/list?page=2", "/list"]


def test_nofollow_in_a_link_a_page_or_a_header(site):
    site.pages = {
        "/": page(1, ["meta", "header"], body='<a rel="external NoFollow" href="/no">x</a>'),
        "/meta": page(2, ["/no"], head='<meta name="ROBOTS" content="index,nofollow">'),
        "/header": Reply(page(3, ["/no"]), headers={"X-Robots-Tag": "none"}),
    }
    assert crawl(site) == ["/", "/meta", "/header"]
    assert "/no" not in site.paths


def test_links_are_found_as_a_browser_finds_them():
    source = (
        '<base href="/dir/"><meta http-equiv=refresh content="0; URL=\'moved\'"><!-- <a href=no> -->'
        '<script>"<a href=no>"</script><A HREF=" é?x=1&region=2 "></A><iframe src=frame></iframe>'
        + "<div>" * 3000
        + "<a href=deep></a></body></html><a href=late>"
    )
    links = page_links("http://site.test/a/b", source.encode("cp1252"), "text/html; charset=latin1")
    names = ["moved", "%C3%A9?x=1&region=2", "frame", "deep", "late"]
    assert links.pages == [f"http://site.test/dir/{name}" for name in names]


def test_sitemaps_come_after_links(site, other_site):
    listed = sitemap("url", f"{site.url}/orphan", f"{site.url}/b", other_site.url)
    site.pages = {
        "/robots.txt": f"Sitemap: {site.url}/index.xml",
        "/index.xml": Reply(sitemap("sitemap", f"{site.url}/1.xml.gz"), content_type="text/xml"),
        "/1.xml.gz": Reply(gzip.compress(listed.encode()), content_type="application/gzip"),
        **{"/": page(1, ["a"]), "/a": page(2, ["b"]), "/b": page(3), "/orphan": page(4)},
    }
    assert crawl(site) == ["/", "/a", "/b", "/orphan"]
    assert crawl(site, sitemaps=False) == ["/", "/a", "/b"]
    assert crawl(site, "/index.xml") == ["/orphan", "/b"]
    site.pages["/sitemap.xml"], site.pages["/robots.txt"] = listed, ""
    assert crawl(site, "/b") == ["/b", "/orphan"]


def test_a_sitemap_cannot_read_a_local_file(tmp_path):
    (tmp_path / "secret").write_text("classified")
    xml = f'<!DOCTYPE urlset [<!ENTITY e SYSTEM "{(tmp_path / "secret").as_uri()}">]>'
    xml += "<urlset><url><loc>/&e;</loc></url><url><loc>/b?x=1&amp;y=2</loc></url></urlset>"
    assert sitemap_links("http://site.test/", xml.encode()).pages == [
        "http://site.test/",
        "http://site.test/b?x=1&y=2",
    ]


@pytest.mark.parametrize(
    ("robots", "expected"),
    [
        ("User-agent: *\nDisallow: /a", "/ /b /b1"),
        ("\ufeffUser-agent: *\nDisallow: /a", "/ /b /b1"),
        ("User-agent: *\nDisallow: /\n\nUser-agent: TableCRF\nDisallow: /b", "/ /a /a1 /deep"),
        ("User-agent: *\nDisallow: /*1$\nAllow: /b1$\n", "/ /a /b /b1"),
        (redirect("/rules"), "/ /b /b1"),
        (Reply("User-agent: *\nDisallow: /", status=403), "/ /a /b /a1 /b1 /deep"),
    ],
)
def test_robots(tree, robots, expected):
    tree.pages |= {"/robots.txt": robots, "/rules": "User-agent: *\nDisallow: /a"}
    assert crawl(tree) == expected.split()
    assert tree.paths.count("/robots.txt") == 1


@pytest.mark.parametrize("robots", [Reply(status=503), "User-agent: *\nDisallow: /"])
def test_a_forbidden_start_url_is_an_error(tree, robots):
    tree.pages["/robots.txt"] = robots
    (error,) = fetch(tree.url, crawl=True)
    assert isinstance(error, SourceError)
    assert "robots.txt" in error.cause
    assert tree.paths == ["/robots.txt"]


def test_robots_covers_redirects_and_style_sheets(site):
    site.pages = {
        "/robots.txt": "User-agent: *\nDisallow: /private",
        "/": page(1, ["/hop"], head="<link rel=stylesheet href=/private.css>"),
        "/hop": redirect("/private"),
    }
    assert crawl(site, sitemaps=False) == ["/"]
    assert site.paths == ["/robots.txt", "/", "/hop"]


@pytest.mark.parametrize(("delay", "robots"), [(0.2, ""), (0, "User-agent: *\nCrawl-delay: 0.2")])
def test_every_request_to_a_host_waits_its_turn(site, delay, robots):
    site.pages = {
        "/robots.txt": robots,
        "/": page(1, ["a"], "<link rel=stylesheet href=s>"),
        "/a": redirect("/b"),
    }
    crawl(site, delay=delay)
    assert site.paths == ["/robots.txt", "/", "/s", "/a", "/b", "/sitemap.xml"]
    assert min(later.time - earlier.time for earlier, later in pairwise(site.hits)) >= 0.2


def test_a_long_crawl_delay_is_announced_before_the_wait(site):
    site.pages["/robots.txt"] = "User-agent: *\nCrawl-delay: 600"
    with Run([site.url], crawl=True) as run:
        assert "600 seconds" in next(run.map(repr)).warning


def test_an_unexpected_failure_loses_only_its_page(tree, monkeypatch):
    def failing_once(url, *content):
        return 1 / 0 if url.endswith("/a") else page_links(url, *content)

    monkeypatch.setattr("tablecrf.sources.web.markup.page_links", failing_once)
    items = fetch(tree.url, crawl=True)
    assert locations_of(items, tree.url) == ["/", "/b", "/b1"]
    assert "ZeroDivisionError" in items[1].cause


def test_the_default_pause_is_a_second_in_a_crawl():
    assert (WebSettings(crawl=True).pause, WebSettings().pause) == (1, 0)


def test_data_files_are_extracted_and_the_rest_is_passed_over(site):
    csv = "Town,Clinics\nArden,4\nBexley,9\nCroft,2\n"
    attachment = {"Content-Disposition": 'attachment; filename="towns.csv"'}
    site.pages = {
        "/": page(1, ["dead", "a.csv", "get?id=1", "logo.png", "photo", "plain"]),
        "/a.csv": Reply(csv, content_type="text/plain"),
        "/get?id=1": Reply(csv, content_type="application/octet-stream", headers=attachment),
        "/photo": Reply(b"\x89PNG", content_type="image/png"),
        "/plain": "<html><a href=last>x</a>",
        "/last": page(2),
    }
    items = fetch(site.url, crawl=True)
    assert locations_of(items, site.url) == ["/", "/a.csv", "/get?id=1", "/last"]
    reasons = [item.reason for item in items if isinstance(item, Notice)]
    assert reasons == ["dead link", "not a document", "not a document", "without a table"]
    assert warnings_of(items) == ["dead link: HTTP 404 Not Found"]
    assert "/logo.png" not in site.paths


def test_a_table_that_repeats_is_written_once(site):
    site.pages = {"/": page(1, ["a"], body=table(9)), "/a": page(2, body=table(9))}

    def numbers(**settings):
        results = list(extractions([site.url], crawl=True, delay=0, **settings))
        return [table.rows[0][1] for result in results for table in result.tables], results[-1].skipped

    kept, (skipped,) = numbers()
    assert (kept, skipped.reason) == ([1, 9, 2], "repeated")
    assert numbers(dedupe=False) == ([1, 9, 2, 9], [])


@pytest.mark.parametrize("tag", ["h2", "title"])
def test_equal_figures_under_different_titles_are_both_kept(site, tag):
    site.pages = {
        "/": f"<{tag}>Births</{tag}>{table(9)}<a href=a>more</a>",
        "/a": f"<{tag}>Deaths</{tag}>{table(9)}",
    }
    results = extractions([site.url], crawl=True, delay=0)
    assert [table.title for result in results for table in result.tables] == ["Births", "Deaths"]


def test_fetching_goes_on_while_a_page_is_extracted(site):
    third_fetched = threading.Event()
    site.pages = {"/": page(1, ["2"]), "/2": page(2, ["3"]), "/3": lambda: third_fetched.set() or page(3)}
    with Run([site.url], crawl=True, delay=0) as run:
        assert list(run.map(lambda document: third_fetched.wait(30))) == [True] * 3
