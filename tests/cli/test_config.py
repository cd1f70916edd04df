import json

import pytest

from tablecrf.cli import panels
from tablecrf.cli.config import read_config
from tablecrf.errors import UsageError
from tests.cli.running import call_cli
from tests.sources.support import page
from tests.support import ROOT


def read(tmp_path, text):
    (tmp_path / "c.toml").write_text(text)
    return read_config(str(tmp_path / "c.toml"), panels.EXTRACT)


def test_a_file_of_version_1_keeps_its_meaning():
    assert read_config(str(ROOT / "tests" / "fixtures" / "config-v1.toml"), panels.EXTRACT) == {
        "sources": ["https://example.org/statistics/"],
        "crawl": True,
        "max_pages": 200,
        "exclude": ["/print/", r"\?sort="],
        "user_agent": "newsroom-bot/1.0",
        "timeout": 20,
        "min_rows": 3,
        "min_columns": 2,
        "split_values": True,
        "keys": False,
        "kinds": ["vertical", "matrix"],
        "output": "tables/",
        "types": {"postcode": "text"},
        "headers": {"Accept-Language": "pt-BR"},
    }


def test_keys_may_be_spelt_as_in_python_and_values_as_in_flags(tmp_path):
    text = 'keys = false\nmax_pages = 2\nkinds = "form, matrix"\ntype = ["a=b=text"]\nheader = "A: b:c"'
    assert read(tmp_path, text) == {
        "keys": False,
        "max_pages": 2,
        "kinds": ["form", "matrix"],
        "types": {"a=b": "text"},
        "headers": {"A": "b:c"},
    }


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("max-page = 3", "unknown key 'max-page': did you mean 'max-pages'"),
        ('jobs = "two"', "jobs must be a whole number"),
        ("jobs = true", "jobs must be a whole number"),
        ("[crawl]\ndelay = 1", "crawl must be true or false"),
        ("keys = true\nno-keys = true", "a second time"),
        ("version = 2", "version 2"),
        ("jobs =", "not valid TOML"),
    ],
)
def test_a_fault_names_the_file_and_the_key(tmp_path, text, cause):
    with pytest.raises(UsageError, match=f"c.toml: .*{cause}"):
        read(tmp_path, text)


def test_flags_win(tmp_path):
    (tmp_path / "a.html").write_text(page())
    settings = 'sources = "a.html"\nformat = "jsonl"\nprefix = "file_"\nmin-rows = 9\nno-types = true'
    (tmp_path / "c.toml").write_text(settings)
    result = call_cli("extract", "--config", "c.toml", "--min-rows", 1, "--prefix", "flag_", cwd=tmp_path)
    table = json.loads(result.stdout)
    assert table["name"].startswith("flag_")
    assert table["rows"][0] == ["Arden", "1", "17"]
