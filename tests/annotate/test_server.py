import json
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from urllib.parse import urlsplit

import httpx
import pytest

from tests.cli.running import call_cli
from tests.support import ROOT

PAGE = ROOT / "examples/clinics.html"


def status_of(url, method, path, body=None, **headers):
    connection = HTTPConnection(urlsplit(url).netloc)
    connection.request(
        method, urlsplit(url).path + path[1:], body, {"Content-Type": "application/json"} | headers
    )
    return connection.getresponse().status


def test_only_its_own_page_is_answered(serve, tmp_path):
    url = serve("corpus", PAGE)
    assert urlsplit(url).hostname == "127.0.0.1"
    accept = json.dumps({"number": 0, "row": 0})
    for headers in (
        {"Host": "other.test"},
        {"Origin": "http://other.test"},
        {"Origin": "http://127.0.0.1:1"},
    ):
        assert status_of(url, "GET", "/", **headers) == 403
        assert status_of(url, "POST", "/accept", accept, **headers) == 403
    assert status_of(url, "POST", "/accept", accept, **{"Content-Type": "text/plain"}) == 403
    origin = f"http://{urlsplit(url).netloc}"
    for without_secret in (f"{origin}/", url[:-2] + "/", url.swapcase().replace("HTTP", "http")):
        assert status_of(without_secret, "GET", "/") == 403
        assert status_of(without_secret, "POST", "/accept", accept) == 403
    assert urlsplit(url).path not in httpx.get(origin).text
    assert status_of(url, "GET", "/../store.py") == 404
    for body in ("{", "[]", '{"number": 9, "row": 0}'):
        assert status_of(url, "POST", "/accept", body) == 400
    assert not (tmp_path / "corpus").exists()
    assert status_of(url, "POST", "/accept", accept, Origin=origin) == 200
    assert (tmp_path / "corpus/labels.jsonl").exists()


def test_two_servers_on_one_folder_keep_every_save(serve_command, tmp_path):
    (tmp_path / "t.csv").write_text("Town,People\n" + "".join(f"Town {n},{n * 7}\n" for n in range(30)))
    urls = [serve_command("corpus", "t.csv") for _ in range(2)]

    def label(row):
        request = {"number": 0, "row": 0, "first": row, "last": row, "label": "N"}
        return status_of(urls[row % 2], "POST", "/label", json.dumps(request))

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(label, range(1, 21))) == {200}
    assert json.loads((tmp_path / "corpus/labels.jsonl").read_text())["rows"] == "H" + "N" * 20 + "D" * 10


def test_port_in_use(serve, tmp_path):
    port = urlsplit(serve("corpus", PAGE)).port
    result = call_cli("annotate", tmp_path / "corpus", PAGE, "--port", port, "--no-browser")
    assert result.returncode == 2
    assert f"cannot listen on port {port}" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [(["new"], 2, "name a SOURCE"), ([PAGE], 2, "is a file"), (["new", "missing.html"], 1, "missing.html")],
)
def test_nothing_to_label(tmp_path, arguments, status, message):
    result = call_cli("annotate", *arguments, "--no-browser", cwd=tmp_path)
    assert result.returncode == status
    assert message in result.stderr
