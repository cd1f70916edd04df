"""Hosts with public and private addresses that exist only in a fake resolver and transport."""

import httpx

from tablecrf.options import Options
from tablecrf.sources.context import Context
from tablecrf.sources.settings import WebSettings
from tablecrf.sources.web.fetcher import Fetcher
from tests.sources.support import Reply, read_all

PUBLIC = "93.184.216.34"
_ADDRESSES = {"inner.test": ["10.0.0.5"], "mixed.test": [PUBLIC, "192.168.0.2"], "::1": ["::1"]}


def resolver(host):
    return _ADDRESSES.get(host, [PUBLIC])


class FakeNetwork(httpx.BaseTransport):
    def __init__(self, pages):
        self.pages = pages
        self.requested = []

    @property
    def hosts(self):
        return {httpx.URL(url).host for url in self.requested}

    def handle_request(self, request):
        self.requested.append(str(request.url))
        reply = self.pages.get(str(request.url), Reply(status=404))
        reply = reply if isinstance(reply, Reply) else Reply(reply)
        headers = {"Content-Type": reply.content_type, **reply.headers}
        return httpx.Response(reply.status, headers=headers, stream=httpx.ByteStream(reply.content))

    def fetch(self, url, **web):
        context = Context(Options(), WebSettings(delay=0, **web), [url])
        context._shared[Fetcher] = Fetcher(context, self, resolver)
        return read_all(context, [url])
