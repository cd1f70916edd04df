"""An empty database of each kind, with its own client to run scripts and its own driver to read back."""

import os
import shutil
import sqlite3
import subprocess
from contextlib import closing, contextmanager
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from urllib.parse import urlsplit

import duckdb
import psycopg
import pymysql

from tablecrf.writers.sql.dialects import DIALECTS
from tests.support import require

PARSERS = {
    "decimal": lambda value: Decimal(str(value)),
    "boolean": bool,
    "date": lambda value: date.fromisoformat(str(value)),
    "time": lambda v: (datetime.min + v).time() if isinstance(v, timedelta) else time.fromisoformat(str(v)),
    "timestamp": lambda value: datetime.fromisoformat(str(value)),
}


class Target:
    connection = None
    tables_query = "SELECT table_name FROM information_schema.tables WHERE table_schema = current_schema()"

    def load(self, script):
        """Run a script with a client that goes on after errors, and return the errors."""
        return subprocess.run(self.client, input=script.encode(), capture_output=True).stderr.decode()

    @contextmanager
    def connected(self):
        """The queries within share one connection: opening one reads the schema of every table."""
        if self.connection:
            yield self.connection
            return
        with closing(self.connect()) as self.connection:
            try:
                yield self.connection
            finally:
                self.connection = None

    def query(self, statement):
        with self.connected() as connection:
            cursor = connection.cursor()
            cursor.execute(statement)
            return [tuple(row) for row in cursor.fetchall()] if cursor.description else []

    def rows(self, name):
        return self.query(f"SELECT * FROM {DIALECTS[self.dialect].quote(name)}")

    def records(self, name, types):
        """The rows as the Python values of a Table."""
        parsers = [PARSERS.get(type, lambda value: value) for type in types]
        return [
            tuple(None if value is None else parse(value) for parse, value in zip(parsers, row, strict=True))
            for row in self.rows(name)
        ]

    def contents(self):
        with self.connected():
            return {name: self.rows(name) for (name,) in self.query(self.tables_query)}

    def drop(self):
        pass


class SQLite(Target):
    dialect = "sqlite"
    tables_query = "SELECT name FROM sqlite_master WHERE type = 'table'"

    def __init__(self, folder):
        require(shutil.which("sqlite3"), "the sqlite3 shell is not installed")
        self.path = folder / "test.db"
        self.url = f"sqlite:///{self.path}"
        self.client = ["sqlite3", self.path]

    def connect(self):
        return sqlite3.connect(self.path, isolation_level=None)


class DuckDB(Target):
    dialect = "duckdb"

    def __init__(self, folder):
        self.path = folder / "test.duckdb"
        self.url = f"duckdb:///{self.path}"

    def connect(self):
        return duckdb.connect(str(self.path))

    def load(self, script):
        errors = ""
        with self.connect() as connection:
            for statement in connection.extract_statements(script):
                try:
                    connection.execute(statement)
                except duckdb.Error as error:
                    errors += str(error)
        return errors


class Server(Target):
    settings = ""

    def __init__(self, folder):
        url = os.environ.get(f"TABLECRF_TEST_{self.dialect.upper()}")
        require(url, f"no {self.dialect} server: source .ci/databases")
        self.name = f"test_{os.urandom(6).hex()}"
        self.url = self.server_url = url
        self.query(f"CREATE DATABASE {self.name}")
        self.url = urlsplit(url)._replace(path=self.name, query=self.settings).geturl()

    def drop(self):
        self.url = self.server_url
        self.query(f"DROP DATABASE {self.name}")


class PostgreSQL(Server):
    dialect = "postgresql"

    @property
    def client(self):
        return ["psql", "--no-psqlrc", "--quiet", self.url]

    def connect(self):
        return psycopg.connect(self.url, autocommit=True)


class MySQL(Server):
    dialect = "mysql"
    settings = "ssl_disabled=true"  # Loading the certificates takes longer than a test.
    tables_query = "SELECT table_name FROM information_schema.tables WHERE table_schema = DATABASE()"

    @property
    def client(self):
        url = urlsplit(self.url)
        address = [f"--host={url.hostname}", f"--port={url.port}", f"--user={url.username}"]
        hostile = [
            "--default-character-set=latin1",
            "--init-command=SET sql_mode='NO_BACKSLASH_ESCAPES,ANSI'",
        ]
        return ["mariadb", "--no-defaults", "--force", *address, *hostile, self.name]

    def connect(self):
        url = urlsplit(self.url)
        address = {"host": url.hostname, "port": url.port, "user": url.username, "database": url.path[1:]}
        return pymysql.connect(**address, autocommit=True, ssl_disabled=True)


TARGETS = {target.dialect: target for target in (SQLite, PostgreSQL, MySQL, DuckDB)}
