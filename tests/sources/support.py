"""A real web site on the loopback address, and the pages and archives that tests put on it."""

import gzip
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tablecrf import sources
from tablecrf.document import Document
from tablecrf.options import Options
from tablecrf.sources.context import Context
from tablecrf.sources.items import loaded
from tablecrf.sources.settings import WebSettings

HTML = "text/html; charset=utf-8"


def table(number):
    rows = "".join(
        f"<tr><td>{town}</td><td>{number}</td><td>{staff}</td></tr>"
        for town, staff in [("Arden", 17), ("Bexley", 41), ("Croft", 29), ("Denby", 113)]
    )
    return f"<table><thead><tr><th>Town</th><th>Clinics</th><th>Staff</th></tr></thead>{rows}</table>"


def page(number=1, links=(), head="", body=""):
    anchors = "".join(f'<a href="{link}">more</a>' for link in links)
    return f"<!DOCTYPE html><html><head>{head}</head><body>{table(number)}{anchors}{body}</body></html>"


@dataclass
class Reply:
    body: str | bytes = b""
    status: int = 200
    content_type: str = HTML
    headers: dict = field(default_factory=dict)
    """A value of None leaves the header out."""

    @property
    def content(self):
        return self.body.encode() if isinstance(self.body, str) else self.body


def redirect(target):
    return Reply(status=302, headers={"Location": target})


@dataclass
class Hit:
    path: str
    headers: dict
    time: float
    body: bytes


class Site(ThreadingHTTPServer):
    """`pages` maps a path to text, to a Reply, to a list of replies in turn, or to a function giving one."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.pages = {}
        self.hits = []
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    @property
    def paths(self):
        return [hit.path for hit in self.hits]

    def handle_error(self, request, client_address):
        """Clients hang up on purpose."""

    def __exit__(self, *failure):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.hits.append(Hit(self.path, dict(self.headers), time.monotonic(), sent))
        reply = self.server.pages.get(self.path, Reply(status=404))
        reply = reply.pop(0) if isinstance(reply, list) else reply() if callable(reply) else reply
        reply = reply if isinstance(reply, Reply) else Reply(reply)
        body = reply.content
        headers = {"Content-Type": reply.content_type, "Content-Length": len(body), **reply.headers}
        self.close_connection = headers["Content-Length"] != len(body)
        self.send_response(reply.status)
        for name, value in headers.items():
            if value is not None:
                self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    do_POST = do_GET

    def log_message(self, *arguments):
        pass


def read_all(context, locations):
    with context:
        return [found for url in locations for item in sources.items(url, context) for found in loaded(item)]


def fetch(*locations, options=None, **web):
    """All that the sources give for these locations, with no pauses or retries unless they are asked for."""
    locations = [str(location) for location in locations]
    settings = WebSettings(**{"delay": 0, "retries": 0, **web})
    return read_all(Context(options or Options(), settings, locations), locations)


def locations_of(items, prefix=""):
    return [item.location.removeprefix(prefix) for item in items if isinstance(item, Document)]


def record(url, body, *, status=200, http=f"Content-Type: {HTML}", warc="", kind="response"):
    body = body.encode() if isinstance(body, str) else body
    block = f"HTTP/1.1 {status} X\r\n{http}\r\n\r\n".encode() + body if kind == "response" else body
    head = (
        f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Target-URI: {url}\r\n{warc}Content-Length: {len(block)}\r\n"
    )
    return head.encode() + b"\r\n" + block + b"\r\n\r\n"


def archive(numbers):
    return b"".join(gzip.compress(record(f"http://site.test/{n}", page(n))) for n in numbers)
