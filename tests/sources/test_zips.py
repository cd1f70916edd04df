"""Zip archives are read like folders."""

import json

import pytest

import tablecrf
from tablecrf.errors import SourceError
from tests.readers.sheets.workbooks import new_sheet, saved, zipped
from tests.sources.support import Reply, page
from tests.support import run_cli

CSV = "Branch,Loans\nAsh,12\nElm,31\n"
PAGE = (
    '<link rel="stylesheet" href="../site.css"><table><tr><th>Branch<th>Loans'
    '<tr><td>Ash<td><span class="key">9</span>12<tr><td>Elm<td>31</table>'
)
RECORDS = [("Ash", 12), ("Elm", 31)]


def test_every_document_is_read_in_order(tmp_path):
    book = saved(new_sheet(["Branch", "Loans"], *RECORDS).parent)
    members = {"z.csv": CSV, "pages/a.html": PAGE, "site.css": ".key {display: none}", "book.xlsx": book}
    members |= {
        "more.zip": zipped({"in.csv": CSV}),
        "logo.png": "x",
        "__MACOSX/._z.csv": "x",
        "../up.csv": CSV,
    }
    archive = tmp_path / "all.zip"
    archive.write_bytes(zipped(members))
    tables = tablecrf.extract(archive)
    names = ["../up.csv", "book.xlsx", "more.zip/in.csv", "pages/a.html", "z.csv"]
    assert [table.source for table in tables] == [f"{archive}/{name}" for name in names]
    assert [table.rows for table in tables] == [RECORDS] * 5
    assert list(tmp_path.iterdir()) == [archive]


def test_an_archive_as_bytes_and_over_workers(tmp_path):
    content = zipped({"a.csv": CSV, "b.csv": CSV})
    assert [table.name for table in tablecrf.extract(content)] == ["a", "b"]
    (tmp_path / "no-suffix").write_bytes(content)
    result = run_cli("extract", tmp_path, "--jobs", "2", "--format", "jsonl")
    assert (result.returncode, len(result.stdout.splitlines())) == (0, 2)


def test_the_limit_counts_inner_archives_together():
    inner = zipped({"a.csv": CSV + " " * 6000})
    with pytest.raises(SourceError, match="--max-unpacked-bytes"):
        tablecrf.extract(inner, max_unpacked_bytes=5000)
    with pytest.warns(UserWarning, match="3.zip: more than 17,000"):
        assert (
            len(
                tablecrf.extract(
                    zipped({"1.zip": inner, "2.zip": inner, "3.zip": inner}), max_unpacked_bytes=17_000
                )
            )
            == 2
        )


def test_a_member_counts_for_the_memory_that_it_takes():
    text = CSV + "Oak,7\n" * 100
    assert tablecrf.extract(text.encode(), max_unpacked_bytes=5000)
    with pytest.raises(SourceError, match="too much memory; raise --max-unpacked-bytes"):
        tablecrf.extract(zipped({"a.csv": text}), max_unpacked_bytes=5000)


def test_archives_nest_only_so_deep():
    content = zipped({"a.csv": CSV})
    for _ in range(3):
        content = zipped({"in.zip": content})
    with pytest.warns(UserWarning, match="too many zip archives"):
        assert tablecrf.extract(content) == []


def test_a_bad_member_does_not_lose_the_others():
    content = bytearray(zipped({"a.csv": CSV, "b.csv": CSV}))
    content[content.index(b"PK\x01\x02") + 8] |= 1  # The first member's flag for encryption.
    with pytest.warns(UserWarning, match="a.csv: the file is password-protected"):
        assert [table.name for table in tablecrf.extract(bytes(content))] == ["b"]


def test_a_damaged_archive_fails_only_if_it_was_named(tmp_path):
    (tmp_path / "cut.zip").write_bytes(zipped({"a.csv": CSV})[:-30])
    with pytest.raises(SourceError, match="zip archive is truncated"):
        tablecrf.extract(tmp_path / "cut.zip")
    with pytest.warns(UserWarning, match="zip archive is truncated"):
        assert tablecrf.extract(tmp_path) == []


def test_a_crawl_reads_linked_archives_and_survives_a_bad_pdf(site):
    site.pages = {
        "/": page(1, ["all.zip", "cut.pdf", "notes.md"]),
        "/all.zip": Reply(zipped({"a.csv": CSV}), content_type="application/zip"),
        "/cut.pdf": Reply(b"%PDF-1.7\n", content_type="application/pdf"),
        "/notes.md": Reply("Nothing, as yet.\n", content_type="text/plain"),
    }
    result = run_cli("extract", site.url, "--crawl", "--delay", "0", "--format", "jsonl")
    assert result.returncode == 0, result.stderr
    assert json.loads(result.stdout.splitlines()[-1])["source"] == f"{site.url}/all.zip/a.csv"
    assert "cut.pdf: the PDF is truncated" in result.stderr


def test_a_large_archive_may_not_be_packed_too_tightly(monkeypatch):
    monkeypatch.setattr("tablecrf.compressed._HARMLESS_BYTES", 1000)
    with pytest.raises(SourceError, match="--max-compression"):
        tablecrf.extract(zipped({"a.csv": CSV + " " * 99_999}))


@pytest.mark.parametrize("encoding", ["utf-8", "cp437"])
def test_a_name_beyond_ascii_needs_no_flag(tmp_path, encoding):
    name = "Häfen".encode(encoding)
    stand_in = "x" * len(name)
    (tmp_path / "a.zip").write_bytes(zipped({f"{stand_in}.csv": CSV}).replace(stand_in.encode(), name))
    assert [table.name for table in tablecrf.extract(tmp_path / "a.zip")] == ["hafen"]


@pytest.mark.parametrize("name", ["content.xml", "[Content_Types].xml"])
def test_one_member_does_not_make_a_workbook(name):
    assert [table.rows for table in tablecrf.extract(zipped({"a.csv": CSV, name: "<a/>"}))] == [RECORDS]
