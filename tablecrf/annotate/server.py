"""The page's HTTP server. It listens on loopback, and answers only its own page.

Other users of the machine can reach the port too, so every address begins with a secret. It is not kept in a
cookie, which a browser would also send to their ports.
"""

import json
import re
import secrets
import sys
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.resources import files
from threading import Lock
from typing import Any

from tablecrf.annotate import actions
from tablecrf.annotate.session import Session
from tablecrf.errors import TablecrfError, UsageError

_STATIC = files("tablecrf.annotate") / "static"
_FILES = {file.name: file for file in _STATIC.iterdir() if file.is_file()} | {
    "": _STATIC / "page.html",
    "tables.css": files("tablecrf.writers.html") / "tables.css",
}
_MEDIA_TYPES = {"html": "text/html", "js": "text/javascript", "css": "text/css"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_LOOPBACK_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:\d+)?")  # Any port, for the sake of `ssh -L`.
_LONGEST_REQUEST = 100_000


class Server(ThreadingHTTPServer):
    def __init__(self, session: Session, port: int) -> None:
        self.session = session
        self.lock = Lock()
        self.secret = secrets.token_urlsafe(24)
        """New at each start, so it also stops a page that an earlier server on the same port left open."""
        try:
            super().__init__(("127.0.0.1", port), _Handler)
        except OSError as error:
            raise UsageError(f"cannot listen on port {port}: {error.strerror}; try another --port") from error

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.server_port}/{self.secret}/"

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # A closed tab is no fault.
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    server: Server

    def do_GET(self) -> None:
        if not self._is_own_page():
            self._refuse()
        elif self._route in _FILES:
            file = _FILES[self._route]
            self._send(HTTPStatus.OK, _MEDIA_TYPES[file.name.rpartition(".")[2]], file.read_bytes())
        else:
            self._send_json(HTTPStatus.NOT_FOUND, {"error": "no such page"})

    def do_POST(self) -> None:
        # No other site can send JSON without asking first, and OPTIONS is never granted.
        if not self._is_own_page() or self.headers.get_content_type() != "application/json":
            self._refuse()
            return
        try:
            length = int(self.headers.get("Content-Length", ""))
            request = json.loads(self.rfile.read(max(0, min(length, _LONGEST_REQUEST))))
            with self.server.lock:
                answer = actions.answer(self.server.session, self._route, request)
        except TablecrfError as error:
            self._send_json(HTTPStatus.CONFLICT, {"error": str(error)})
        except (ValueError, LookupError, TypeError) as error:
            self._send_json(HTTPStatus.BAD_REQUEST, {"error": f"bad request: {error!r}"})
        else:
            self._send_json(HTTPStatus.OK, answer)

    def log_message(self, format: str, *args: Any) -> None:
        pass

    @property
    def _route(self) -> str:
        return self.path.partition("?")[0].split("/", 2)[2]

    def _is_own_page(self) -> bool:
        """The host defeats DNS rebinding, and the origin requests from other sites."""
        start = f"/{self.server.secret}/"
        if not secrets.compare_digest(self.path[: len(start)].encode(), start.encode()):
            return False
        host = self.headers.get("Host", "")
        return bool(_LOOPBACK_HOST.fullmatch(host)) and self.headers.get("Origin") in (None, f"http://{host}")

    def _refuse(self) -> None:
        self._send_json(
            HTTPStatus.FORBIDDEN,
            {"error": "open the whole address that tablecrf annotate printed when it last started"},
        )

    def _send_json(self, status: HTTPStatus, answer: dict[str, Any]) -> None:
        self._send(status, "application/json", json.dumps(answer).encode())

    def _send(self, status: HTTPStatus, media_type: str, body: bytes) -> None:
        self.send_response(status)
        own = {"Content-Type": f"{media_type}; charset=utf-8", "Content-Length": str(len(body))}
        for name, value in (own | _HEADERS).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)
