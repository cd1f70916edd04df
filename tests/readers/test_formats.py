"""Telling formats apart, damaged files, limits, and agreement with the corpus."""

import gzip
import json
import random
import struct

import pytest
import xlwt
from xlrd.compdoc import SIGNATURE, CompDoc

from tablecrf.compressed import check_unpacked
from tablecrf.errors import SourceError
from tablecrf.options import Options
from tests.readers.sheets.workbooks import (
    grid_of,
    grids_of,
    new_sheet,
    ods_cell,
    ods_row,
    parts_of,
    raw_ods,
    raw_xlsx,
    saved,
    texts,
    zipped,
)
from tests.support import require_corpus

PAGE = "<table><tr><td>a<td>1</table>"
MHTML = (
    'MIME-Version: 1.0\nContent-Type: multipart/related; boundary="B"\n\n--B\n'
    "Content-Type: text/html\nContent-Transfer-Encoding: quoted-printable\n\n"
    "<table><tr><td>=61<td>1</table>\n--B--\n"
)


def xls():
    book = xlwt.Workbook()
    sheet = book.add_sheet("S")
    sheet.write(0, 0, "a")
    sheet.write(0, 1, 1)
    return saved(book)


def encrypted_xls():
    records = CompDoc(xls()).get_named_stream("Workbook")
    return records[:20] + struct.pack("<HH", 0x2F, 6) + bytes(6) + records[20:]


FILES = {
    "html": PAGE.encode(),
    "html in UTF-16": PAGE.encode("utf-16"),
    "html after a server's warning": f"Notice: undefined index\n{PAGE}".encode(),
    "saved html": f"<!-- saved from url=(0008)about:me -->\n<html>{PAGE}</html>".encode(),
    "xhtml": f'<?xml version="1.0"?><html>{PAGE}</html>'.encode(),
    "mhtml": MHTML.encode(),
    "csv": b"a,1",
    "xlsx": saved(new_sheet(["a", 1]).parent),
    "xls": xls(),
    "ods": raw_ods(ods_row(ods_cell("a"), ods_cell("1"))),
}


@pytest.mark.parametrize("wrap", [bytes, gzip.compress])
@pytest.mark.parametrize("name", ["report.xls", "report.html", "-"])
@pytest.mark.parametrize("format", FILES)
def test_content_decides_the_format(format, name, wrap):
    assert texts(grid_of(wrap(FILES[format]), name=name)) == [["a", "1"]]


@pytest.mark.parametrize(
    "text", ["<DATE>,<OPEN>\n1,2", "id,body\n1,<table></table>", "[1],note\n2,x", "{id},n\n1,2", "PK,n\n1,2"]
)
def test_csv_that_resembles_something_else(text):
    assert grid_of(text).format == "csv"


@pytest.mark.parametrize("name", ["list.csv", "-"])
def test_markup_in_the_first_cell_of_a_csv_file(name):
    assert texts(grid_of("<b>Item</b> name;Qty\nOak;1", name=name)) == [
        ["<b>Item</b> name", "Qty"],
        ["Oak", "1"],
    ]
    assert grid_of(f"<p>Trees, by kind</p>\n{PAGE}", name=name).format == "html"


def test_a_large_gzip_file_is_read_whole():
    assert texts(grid_of(gzip.compress(b"a," + b" " * 5_000_000 + b"1"))) == [["a", "1"]]


def compound_file(name, next_sector=-2):
    """An Office container with one stream, of one short sector."""

    def entry(name, kind, child, start):
        name = f"{name}\0".encode("utf-16-le")
        return struct.pack("<64sHBBiii36xii4x", name, len(name), kind, 1, -1, -1, child, start, 64)

    def table(*links, size=128):
        return struct.pack(f"<{size}i", *links, *[-1] * (size - len(links)))

    header = SIGNATURE + struct.pack("<16x5H10x8i", 62, 3, 0xFFFE, 9, 6, 1, 1, 0, 4096, 2, 1, -2, 0)
    directory = (entry("Root Entry", 5, 1, 3) + entry(name, 2, -1, 0)).ljust(512, b"\0")
    return header + table(0, size=109) + table(-3, -2, -2, -2) + directory + table(next_sector) + bytes(512)


UNREADABLE = [
    (compound_file("WordDocument"), "not a workbook"),
    (compound_file("Workbook", next_sector=0), "truncated or damaged"),
    (b"", "empty"),
    (b"\xef\xbb\xbf \n", "empty"),
    (random.Random(0).randbytes(3000), "binary"),
    (bytes(3000), "binary"),
    (b"%PDF-1.7\n", "PDF"),
    (b"\x89PNG\r\n", "picture"),
    (b'[{"a": 1}]', "JSON"),
    (b'{\n "a": [1]}', "JSON"),
    (b'<?xml version="1.0"?><rss/>', "XML"),
    (gzip.compress(b"a,b\n" * 99)[:-9], "truncated"),
    (FILES["xlsx"][:-99], "truncated"),
    (FILES["xls"][:1500], "truncated"),
    (raw_xlsx("<row><c>"), "damaged"),
    (gzip.compress(zipped({"a.csv": "a,b"})), "unpack it"),
    (zipped({"xl/workbook.bin": ""}), "xlsb"),
    (zipped({"mimetype": "application/vnd.oasis.opendocument.text", "content.xml": ""}), "not a spreadsheet"),
    (zipped({"META-INF/manifest.xml": "<encryption-data/>", "content.xml": ""}), "password"),
    (encrypted_xls(), "password"),
    (
        compound_file("EncryptedPackage"),
        "password",
    ),
]


@pytest.mark.parametrize(("content", "cause"), UNREADABLE, ids=[cause for _, cause in UNREADABLE])
def test_an_unreadable_file_gets_one_line(content, cause, capfd):
    with pytest.raises(SourceError, match=rf"\Abad\.xlsx: .*{cause}.*\Z"):
        grids_of(content, name="bad.xlsx")
    assert capfd.readouterr() == ("", "")


def test_entities_are_never_resolved(tmp_path):
    (tmp_path / "other.txt").write_text("7")
    doctype = f'<!DOCTYPE worksheet [<!ENTITY x SYSTEM "{(tmp_path / "other.txt").as_uri()}">]>'
    with pytest.raises(SourceError, match="DTD"):
        grids_of(raw_xlsx("<row><c><v>&x;</v></c></row>", prologue=doctype))


ONE_CELL = "<row><c><v>1</v></c></row>"
HUGE_REPEAT = ods_row(
    ods_cell("a", 'table:number-columns-repeated="999999999"'),
    settings='table:number-rows-repeated="999999999"',
)
PAST_A_LIMIT = {
    "bytes": (b"a,b\n" * 9, {"max_bytes": 20}),
    "gzip": (gzip.compress(b"a,b\n" * 999), {"max_unpacked_bytes": 2000}),
    "gzipped text": (gzip.compress(b"a," + b"b" * 999), {"max_unpacked_bytes": 2000}),
    "gzipped lines": (gzip.compress(b"a\n" * 99), {"max_unpacked_bytes": 2000}),
    "gzipped wide characters": (gzip.compress(f"😊,{'b' * 999}".encode()), {"max_unpacked_bytes": 5000}),
    "zip": (raw_xlsx(" " * 99_999), {"max_unpacked_bytes": 90_000}),
    "csv": (b"a,b\n" * 9, {"max_cells": 17}),
    "long csv cell": (b'a,b\n1,"' + b"x " * 99_999 + b'"', {"max_cell_length": 150_000}),
    "long html cell": (PAGE.replace("1", "x" * 99).encode(), {"max_cell_length": 90}),
    "html cell of many lines": (PAGE.replace("1", "x<br>" * 99).encode(), {"max_cell_length": 400}),
    "paragraphs": (("<p>a</p>" * 9 + PAGE + "<p>b" * 9).encode(), {"max_elements": 17}),
    "csv padding": (b"a\n" * 9 + b"a," * 9, {"max_cells": 50, "delimiter": ","}),
    "xls": (FILES["xls"], {"max_cells": 1}),
    "xlsx": (raw_xlsx(ONE_CELL * 99), {"max_cells": 98}),
    "far cell": (
        raw_xlsx('<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>'),
        {"max_cells": 20_000_000},
    ),
    "overlapping merges": (raw_xlsx(ONE_CELL * 99, '<mergeCell ref="A1:A99"/>' * 99), {"max_cells": 999}),
    "ods repeats": (raw_ods(HUGE_REPEAT), {"max_cells": 20_000_000}),
}


@pytest.mark.parametrize("case", PAST_A_LIMIT)
def test_a_refusal_names_the_limit(case):
    content, options = PAST_A_LIMIT[case]
    with pytest.raises(SourceError, match="raise --" + next(iter(options)).replace("_", "-")):
        grids_of(content, **options)


def test_only_a_large_file_is_refused_for_being_tightly_packed(monkeypatch):
    packed = gzip.compress(b"a,b\n" * 9999)
    assert grids_of(packed)
    monkeypatch.setattr("tablecrf.compressed._HARMLESS_BYTES", 1000)
    with pytest.raises(SourceError, match="raise --max-compression"):
        grids_of(packed)
    assert grids_of(packed, max_compression=1000)


def test_a_workbook_with_a_huge_cell_is_not_called_damaged():
    with pytest.raises(SourceError, match="bytes in one cell"):
        grids_of(raw_xlsx(f'<row><c t="str"><v>{"x" * 11_000_000}</v></c></row>'))


def test_the_elements_of_tables_do_not_count_against_the_limit_for_the_rest():
    assert len(grids_of(PAGE * 9 + "<p>a", max_elements=1)) == 9


@pytest.mark.parametrize("format", ["xlsx", "xls", "ods"])
def test_damage_gives_grids_or_a_source_error(format):
    chance = random.Random(format)

    def damaged(content):
        at = chance.randrange(len(content))
        return content[:at] + bytes([chance.choice(b'\0\xff-9"x')]) + content[at + 1 :]

    refusals = 0
    for _ in range(300):
        content = FILES[format]
        if format != "xls" and chance.random() < 0.5:
            parts = parts_of(content)
            name = chance.choice(list(parts))
            content = zipped(parts | {name: damaged(parts[name])})
        else:
            content = damaged(content)
        try:
            assert all(len(row.texts) == grid.width for grid in grids_of(content) for row in grid.rows)
        except SourceError:
            refusals += 1
    assert refusals


@pytest.mark.parametrize("corpus", ["saus", "saus_csv", "troy", "statsheets", "fuste"])
def test_rows_line_up_with_the_corpus_labels(corpus):
    folder = require_corpus() / corpus
    for line in (folder / "labels.jsonl").read_text(encoding="utf-8").splitlines()[::10]:
        table = json.loads(line)
        grids = {grid.id: grid for grid in grids_of((folder / table["document"]).read_bytes())}
        pairs = zip(grids[table["table"]].rows, table["rows"], strict=True)
        assert all(row.blank == (label == "B") for row, label in pairs if label != "?"), table["document"]


def test_what_may_be_read_as_a_plain_file_may_be_packed_however_tightly():
    options = Options()
    check_unpacked(options.max_bytes, options.max_bytes // 1000, "zeros.csv.gz", options)
    with pytest.raises(SourceError, match="--max-compression"):
        check_unpacked(options.max_bytes + 1, options.max_bytes // 1000, "zeros.csv.gz", options)
