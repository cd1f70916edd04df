import gzip
import io
import os
import threading

import pytest

from tablecrf.errors import SourceError, UsageError
from tablecrf.options import Options
from tablecrf.run import extractions
from tablecrf.sources.files import read_file
from tablecrf.sources.items import Notice
from tests.sources.support import fetch, locations_of, page


def write(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(name)


def test_a_folder_is_walked_in_sorted_order_and_other_files_are_counted(tmp_path):
    write(tmp_path, "b.html", "a/z.csv", "a/b.html.gz", "c", "a.css", "x.PNG", "labels.jsonl", ".git/a.html")
    (tmp_path / "loop").symlink_to(tmp_path)
    os.mkfifo(tmp_path / "pipe")
    items = fetch(tmp_path)
    assert locations_of(items, f"{tmp_path}/") == ["a/b.html.gz", "a/z.csv", "b.html", "c"]
    reasons = [item.reason for item in items if isinstance(item, Notice)]
    assert sorted(reasons) == ["hidden file"] + ["not a document"] * 5


def test_a_file_that_is_named_is_read_whatever_its_name(tmp_path):
    write(tmp_path, "table.css")
    assert [item.content for item in fetch(tmp_path / "table.css")] == [b"table.css"]
    assert fetch((tmp_path / "table.css").as_uri())[0].content == b"table.css"


@pytest.mark.parametrize("name", ["missing.html", "missing.warc", "", "x" * 5000])
def test_an_unreadable_location_is_an_error_that_names_it(name):
    (error,) = fetch(name)
    assert isinstance(error, SourceError)
    assert error.location == name
    assert "unexpected" not in error.cause


def test_markup_given_as_a_location_gets_a_hint():
    (error,) = fetch(page())
    assert str(error) == "<!DOCTYPE html><html...: not a path or a URL: give a document's content as bytes"


def test_a_page_reads_style_sheets_only_beside_or_below_it(tmp_path):
    write(tmp_path, "site/page.html", "site/a b.css", "site/css/b.css", "secret.css", "site-2/c.css")
    (tmp_path / "site/link.css").symlink_to(tmp_path / "secret.css")
    (tmp_path / "site/loop.css").symlink_to(tmp_path / "site/loop.css")
    load, root = read_file(tmp_path / "site/page.html", Options()).stylesheets, tmp_path.as_uri()
    assert load(f"{root}/site/a%20b.css?v=2") == b"site/a b.css"
    assert load(f"{root}/site/css/b.css") == b"site/css/b.css"
    refused = ["secret.css", "site/%2e%2e/secret.css", "site/link.css", "site-2/c.css", "site/loop.css"]
    assert [load(f"{root}/{path}") for path in [*refused, "site/css", "site/%00"]] == [None] * 7


def test_a_local_page_never_uses_the_network(tmp_path, site):
    (tmp_path / "page.html").write_text(page(head=f'<link rel=stylesheet href="{site.url}/a.css">'))
    (extraction,) = extractions([tmp_path / "page.html"])
    assert extraction.tables
    assert site.hits == []


def test_max_bytes_holds_for_files_and_pipes(tmp_path):
    (tmp_path / "big.csv").write_bytes(b"1" * 10_001)
    os.mkfifo(tmp_path / "pipe")
    threading.Thread(target=(tmp_path / "pipe").write_bytes, args=(b"1" * 10_001,), daemon=True).start()
    errors = fetch(tmp_path / "big.csv", tmp_path / "pipe", options=Options(max_bytes=10_000))
    assert [error.cause for error in errors] == ["more than 10,000 bytes; raise --max-bytes to read it"] * 2
    assert len(read_file(tmp_path / "big.csv", Options(max_bytes=10_001)).content) == 10_001


def test_bytes_and_file_objects_give_the_same_records():
    text = page().replace("Arden", "Évora")
    misdeclared = text.replace("<head>", "<head><meta charset=koi8-r>")
    given = [text.encode(), gzip.compress(text.encode()), io.BytesIO(text.encode()), io.StringIO(misdeclared)]
    results = list(extractions(given))
    assert [result.tables[0].rows[0] for result in results] == [("Évora", 1, 17)] * 4
    assert len({result.tables[0].name for result in results}) == 4


def test_a_wrong_source_or_keyword_is_wrong_usage():
    with pytest.raises(UsageError, match="not int"):
        list(extractions([3]))
    with pytest.raises(UsageError, match="did you mean 'max_pages'"):
        list(extractions([b""], max_page=3))
