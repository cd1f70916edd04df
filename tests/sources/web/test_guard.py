"""The guard against private addresses. The resolver is a fake, and so is the transport or the proxy."""

import pytest

from tablecrf.errors import SourceError
from tablecrf.options import Options
from tablecrf.sources.context import Context
from tablecrf.sources.items import Notice, PassedOver
from tablecrf.sources.settings import WebSettings
from tablecrf.sources.web.fetcher import Fetcher
from tablecrf.sources.web.guard import Guard, is_private
from tests.sources.fake_network import PUBLIC, FakeNetwork, resolver
from tests.sources.support import locations_of, page, read_all, redirect


@pytest.mark.parametrize(
    "address",
    "127.0.0.1 10.1.2.3 172.16.0.1 192.168.0.1 169.254.1.1 100.64.0.1 0.0.0.0 224.0.0.1 ::1 :: fe80::1%1 "  # noqa: SIM905
    "fd00::1 fec0::1 ::ffff:10.0.0.1 ::127.0.0.1 64:ff9b::a00:1 2002:a00:1::".split(),
)
def test_private_addresses(address):
    assert is_private(address)


@pytest.mark.parametrize("address", [PUBLIC, f"::ffff:{PUBLIC}", f"64:ff9b::{PUBLIC}", "2a00::1"])
def test_public_addresses(address):
    assert not is_private(address)


@pytest.mark.parametrize("target", ["http://inner.test/x", "http://mixed.test/x", "http://[::1]:81/x"])
def test_a_public_site_cannot_lead_to_a_private_address(target):
    network = FakeNetwork(
        {
            "http://public.test/robots.txt": f"Sitemap: {target}.xml",
            "http://public.test/": page(
                1,
                [target, "/hop", "http://second.test/"],
                f'<link rel=stylesheet href="{target}.css"><link rel=stylesheet href="/a.css">',
            ),
            "http://public.test/a.css": f'@import "{target}-imported.css";',
            "http://public.test/hop": redirect(f"{target}-redirected"),
            "http://second.test/robots.txt": redirect(f"{target}-robots"),
        }
    )
    items = network.fetch("http://public.test/", crawl=True, any_site=True)
    assert locations_of(items) == ["http://public.test/"]
    assert network.hosts == {"public.test", "second.test"}
    assert sum(isinstance(item, Notice) and "private address" in item.warning for item in items) == 6


def test_a_public_start_url_cannot_redirect_to_a_private_address():
    network = FakeNetwork({"http://public.test/": redirect("http://inner.test/")})
    (error,) = network.fetch("http://public.test/")
    assert isinstance(error, SourceError)
    assert "http://inner.test/: refused" in error.cause
    assert network.hosts == {"public.test"}


def test_a_private_start_url_is_allowed_but_lends_no_trust_to_public_pages():
    network = FakeNetwork(
        {
            "http://inner.test/": page(1, ["/a", "http://public.test/"]),
            "http://inner.test/a": page(2),
            "http://public.test/": page(3, ["http://inner.test/admin"]),
            "http://inner.test/admin": page(4),
        }
    )
    items = network.fetch("http://inner.test/", crawl=True, any_site=True)
    assert locations_of(items) == ["http://inner.test/", "http://inner.test/a", "http://public.test/"]
    assert "http://inner.test/admin" not in network.requested


@pytest.mark.parametrize("by_environment", [False, True])
def test_a_proxy_is_asked_only_for_named_hosts_if_names_do_not_resolve(site, monkeypatch, by_environment):
    start = "http://named.test/"
    site.pages = {
        start: page(1, ["/a", "/hop", "http://unnamed.test/"], "<link rel=stylesheet href=//unnamed.test/a>"),
        f"{start}a": page(2),
        f"{start}hop": redirect("http://unnamed.test/b"),
    }
    monkeypatch.delenv("NO_PROXY")
    if by_environment:
        monkeypatch.setenv("HTTP_PROXY", site.url)
    web = WebSettings(delay=0, crawl=True, any_site=True, proxy=None if by_environment else site.url)
    context = Context(Options(), web, [start])
    context._shared[Fetcher] = Fetcher(context, resolver=lambda host: [])
    items = read_all(context, [start])
    assert locations_of(items) == [start, f"{start}a"]
    assert all(path.startswith(start) for path in site.paths)
    assert sum(isinstance(item, Notice) and "did not name" in item.warning for item in items) == 3


class FakeConnection:
    closed = False

    def __init__(self, address):
        self.address = address

    def get_extra_info(self, name):
        return {"server_addr": (self.address, 80)}[name]

    def close(self):
        self.closed = True


def connect(trace, host, connection):
    trace("connection.connect_tcp.started", {"host": host})
    trace("connection.connect_tcp.complete", {"return_value": connection})


def test_a_name_that_turns_private_after_the_check_is_refused_before_anything_is_sent():
    guard, connection = Guard(resolver), FakeConnection("10.0.0.1")
    guard.check("http://public.test/")
    connect(guard.watch("http://public.test/", True), "proxy.test", connection)
    assert not connection.closed
    with pytest.raises(PassedOver):
        connect(guard.watch("http://public.test/", True), "public.test", connection)
    assert connection.closed


def test_a_name_that_turns_public_loses_its_trust():
    guard = Guard(resolver)
    assert not guard.is_public("http://inner.test/")
    connect(guard.watch("http://inner.test/", False), "inner.test", FakeConnection(PUBLIC))
    assert guard.is_public("http://inner.test/")
