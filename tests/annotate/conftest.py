import shutil
import signal
import subprocess
import sys
from threading import Thread

import pytest

from tablecrf.annotate.server import Server
from tablecrf.cli.annotate import open_session
from tests.support import require


class Servers:
    """Starts the real command in a folder, and gives the page's address."""

    def __init__(self, folder):
        self._folder = folder
        self._processes = []

    def __call__(self, *arguments):
        command = [sys.executable, "-m", "tablecrf", "annotate", *map(str, arguments), "--no-browser"]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        process = subprocess.Popen(command, cwd=self._folder, text=True, **pipes)
        self._processes.append(process)
        url = process.stdout.readline().strip()
        assert url, process.stderr.read()
        return url

    def stop(self):
        while self._processes:
            process = self._processes.pop()
            process.send_signal(signal.SIGTERM)
            assert "Traceback" not in process.communicate()[1]


@pytest.fixture
def serve(tmp_path, monkeypatch):
    """As `serve_command`, but in this process, which spares a second for each test."""
    monkeypatch.chdir(tmp_path)
    servers = []

    def start(corpus, *sources):
        servers.append(Server(open_session(corpus, list(map(str, sources)), {}), 0))
        Thread(target=servers[-1].serve_forever, args=[0.01]).start()
        return servers[-1].url

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture
def serve_command(tmp_path):
    servers = Servers(tmp_path)
    yield servers
    servers.stop()


@pytest.fixture
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="package")
def browser():
    """One window for all tests, as a new one costs far more than a tab. Each server is a new origin."""
    from playwright.sync_api import sync_playwright

    require(shutil.which("chromium"), "chromium is not installed")
    with sync_playwright() as playwright:
        window = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_context()
        window.new_page()  # The window would close with its last tab.
        yield window


@pytest.fixture
def page(browser):
    page, errors = browser.new_page(), []
    page.on("pageerror", lambda error: errors.append(error))
    yield page
    page.close()
    browser.clear_permissions()
    assert errors == []
