"""A crawl's state in SQLite: the links to visit, and all that the visited ones gave.

It keeps documents, not tables. Output appears only when a run ends, so a resumed crawl extracts the kept
documents again, which is quick beside fetching them, and gives exactly what an unbroken crawl gives.
"""

import hashlib
import json
import sqlite3
import threading
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple

from tablecrf.document import Document
from tablecrf.errors import OutputError, SourceError, UsageError
from tablecrf.messages import Caution, Harm, as_caution
from tablecrf.sources.items import Loaded, Notice
from tablecrf.sources.web import addresses
from tablecrf.sources.web.pages import FetchedStylesheets

VERSION = 1
_APPLICATION_ID = int.from_bytes(b"tcrf")
_SCHEMA = f"""
    PRAGMA application_id = {_APPLICATION_ID};
    PRAGMA user_version = {VERSION};
    CREATE TABLE crawl (settings TEXT NOT NULL);
    CREATE TABLE sites (name TEXT PRIMARY KEY);
    CREATE TABLE links (
        id INTEGER PRIMARY KEY, identity TEXT NOT NULL UNIQUE, url TEXT NOT NULL, role INTEGER NOT NULL,
        depth INTEGER NOT NULL, from_public INTEGER NOT NULL,
        visited INTEGER NOT NULL DEFAULT 0, requested INTEGER NOT NULL DEFAULT 0);
    CREATE INDEX waiting ON links (role, id) WHERE NOT visited;
    CREATE TABLE items (id INTEGER PRIMARY KEY, kind TEXT NOT NULL, fields TEXT NOT NULL, content BLOB);
    CREATE TABLE stylesheets (digest TEXT PRIMARY KEY, content BLOB NOT NULL)
"""


class Role(IntEnum):
    """Why a URL is to be visited. Lower roles go first, so a large sitemap cannot crowd out near links."""

    START = 0
    LINK = 1
    LISTED = 2
    """A page that a sitemap lists."""
    SITEMAP = 3


class Link(NamedTuple):
    url: str
    role: Role
    depth: int
    from_public: bool


class State:
    """Without a path the links go to a temporary file, and no items are kept."""

    def __init__(self, path: Path | None, settings: str) -> None:
        self.path = path
        self._lock = threading.Lock()  # The fetching thread works here, but the main thread closes.
        try:
            if path:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.touch(mode=0o600)  # The pages may have needed a password.
            self._database = sqlite3.connect(path or "", timeout=1, check_same_thread=False)
        except (OSError, sqlite3.Error) as error:
            cause = getattr(error, "strerror", error)
            raise UsageError(f"{path}: cannot keep the crawl's state here ({cause}): use --state") from None
        try:
            self._prepare(settings)
        except BaseException:
            self._database.close()
            raise
        self.sites = {name for (name,) in self._database.execute("SELECT name FROM sites")}
        self.waiting = self._count(f"NOT visited AND role != {Role.SITEMAP}")
        self.pages_requested = self._count(f"requested AND role != {Role.SITEMAP}")
        self.sitemaps_requested = self._count(f"requested AND role = {Role.SITEMAP}")

    def _prepare(self, settings: str) -> None:
        execute = self._database.execute
        try:
            execute("PRAGMA locking_mode = EXCLUSIVE")
            if execute("SELECT count(*) FROM sqlite_master").fetchone()[0]:
                self._check_existing(settings)
            execute("PRAGMA journal_mode = WAL")
            execute("PRAGMA synchronous = NORMAL")
            with self._database:
                execute("BEGIN EXCLUSIVE")
                if not execute("PRAGMA application_id").fetchone()[0]:
                    for statement in _SCHEMA.split(";"):
                        execute(statement)
                    execute("INSERT INTO crawl VALUES (?)", [settings])
        except sqlite3.Error as error:
            is_busy = error.sqlite_errorcode == sqlite3.SQLITE_BUSY
            cause = "another crawl is using it" if is_busy else f"not usable as a crawl's state: {error}"
            raise UsageError(f"{self.path}: {cause}") from None

    def _check_existing(self, settings: str) -> None:
        execute = self._database.execute
        if execute("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
            raise UsageError(f"{self.path}: not a crawl's state: name another file with --state")
        if execute("PRAGMA user_version").fetchone()[0] > VERSION:
            raise UsageError(
                f"{self.path}: written by a newer tablecrf: upgrade, or delete it to start again"
            )
        before, now = json.loads(execute("SELECT settings FROM crawl").fetchone()[0]), json.loads(settings)
        if changed := [name.replace("_", "-") for name in before if before[name] != now.get(name)]:
            raise UsageError(
                f"{self.path}: holds an unfinished crawl with other settings ({', '.join(changed)}): "
                "delete it to start again, or name another file with --state"
            )

    def _count(self, condition: str) -> int:
        return int(self._database.execute(f"SELECT count(*) FROM links WHERE {condition}").fetchone()[0])

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            with self._lock, self._database:
                yield self._database
        except sqlite3.Error as error:
            raise OutputError(f"{self.path or 'a temporary file'}: cannot keep the crawl: {error}") from error

    def begin(self, starts: list[Link]) -> None:
        with self._transaction():
            self._add(starts, [addresses.site(link.url) for link in starts])

    def next_link(self) -> Link | None:
        query = "SELECT url, role, depth, from_public FROM links WHERE NOT visited ORDER BY role, id LIMIT 1"
        with self._transaction() as database:
            row = database.execute(query).fetchone()
        return Link(row[0], Role(row[1]), row[2], bool(row[3])) if row else None

    def was_visited(self, url: str) -> bool:
        query = "SELECT 1 FROM links WHERE identity = ? AND visited"
        with self._transaction() as database:
            return database.execute(query, [addresses.identity(url)]).fetchone() is not None

    def record(self, link: Link, requested: list[str], found: list[Link], items: list[Loaded]) -> None:
        """Keep a whole visit, or none of it. `requested` is the link and its redirects, as far as it got."""
        with self._transaction() as database:
            sites = [addresses.site(url) for url in requested] if link.role is Role.START else []
            self._add([link._replace(url=url) for url in requested] + found, sites)
            for url in (link.url, *requested):
                query = "UPDATE links SET visited = 1 WHERE identity = ? AND NOT visited RETURNING role"
                roles = database.execute(query, [addresses.identity(url)]).fetchall()
                self.waiting -= sum(role != Role.SITEMAP for (role,) in roles)
            if requested:
                query = "UPDATE links SET requested = 1 WHERE identity = ?"
                database.execute(query, [addresses.identity(link.url)])
                if link.role is Role.SITEMAP:
                    self.sitemaps_requested += 1
                else:
                    self.pages_requested += 1
            if self.path:
                for item in items:
                    database.execute("INSERT INTO items VALUES (NULL, ?, ?, ?)", self._encode(item))

    def _add(self, links: Iterable[Link], sites: list[str]) -> None:
        self.sites.update(sites)
        self._database.executemany("INSERT OR IGNORE INTO sites VALUES (?)", [[site] for site in sites])
        query = "INSERT OR IGNORE INTO links (identity, url, role, depth, from_public) VALUES (?, ?, ?, ?, ?)"
        for link in links:
            added = self._database.execute(query, [addresses.identity(link.url), *link]).rowcount
            if link.role is not Role.SITEMAP:
                self.waiting += added

    def kept_items(self) -> Iterator[Loaded]:
        last = 0
        while True:
            with self._transaction() as database:
                row = database.execute("SELECT * FROM items WHERE id > ? ORDER BY id", [last]).fetchone()
                if row is None:
                    return
                last, item = row[0], self._decode(*row[1:])
            yield item

    def _encode(self, item: Loaded) -> tuple[str, str, bytes | None]:
        if isinstance(item, SourceError):
            return "error", json.dumps([item.location, item.cause]), None
        if isinstance(item, Notice):
            caution = as_caution(item.warning)
            cause = json.dumps([caution.harm.name, caution.cause]).encode()
            return "notice", json.dumps([item.location, item.reason, item.warning]), cause
        sheets = item.stylesheets.by_url if isinstance(item.stylesheets, FetchedStylesheets) else {}
        digests = {url: hashlib.sha256(sheet).hexdigest() for url, sheet in sheets.items()}
        rows = [(digests[url], sheet) for url, sheet in sheets.items()]
        self._database.executemany("INSERT OR IGNORE INTO stylesheets VALUES (?, ?)", rows)
        fields = json.dumps([item.location, item.content_type, digests])
        return "document", fields, zlib.compress(item.content, zlib.Z_BEST_SPEED)

    def _decode(self, kind: str, fields: str, content: bytes) -> Loaded:
        if kind == "error":
            return SourceError(*json.loads(fields))
        if kind == "notice":
            location, reason, warning = json.loads(fields)
            if content:  # Release 0.1.0 kept no cause.
                harm, cause = json.loads(content)
                warning = Caution(Harm[harm], cause, warning)
            return Notice(location, reason, warning)
        location, content_type, digests = json.loads(fields)
        query = "SELECT content FROM stylesheets WHERE digest = ?"
        sheets = FetchedStylesheets(
            {url: self._database.execute(query, [digest]).fetchone()[0] for url, digest in digests.items()}
        )
        return Document(location, zlib.decompress(content), content_type=content_type, stylesheets=sheets)

    def close(self, *, delete: bool) -> None:
        with self._lock:
            self._database.close()
        if delete and self.path:
            self.path.unlink(missing_ok=True)
