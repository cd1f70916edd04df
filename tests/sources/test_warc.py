import gzip
import io

import pytest
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from tablecrf.document import Document
from tablecrf.options import Options
from tablecrf.sources.items import Notice
from tablecrf.sources.warc import read_archive
from tests.sources.support import Reply, archive, fetch, locations_of, page, record

SITE = "http://site.test/"


def read(content, **options):
    return list(read_archive("a.warc", iter([content]), Options(**options)))


@pytest.mark.parametrize(("name", "zipped"), [("a.warc", False), ("a.warc.gz", True), ("misnamed", True)])
def test_an_archive_from_warcio_by_file_folder_and_url(tmp_path, site, name, zipped):
    content = io.BytesIO()
    writer = WARCWriter(content, gzip=zipped)
    writer.write_record(writer.create_warcinfo_record(name, {"software": "test"}))
    for n in (1, 2):
        http = StatusAndHeaders(
            "200 OK", [("Content-Type", "text/html; charset=koi8-r")], protocol="HTTP/1.1"
        )
        payload = io.BytesIO(page(n).encode())
        writer.write_record(writer.create_warc_record(f"{SITE}{n}", "response", payload, http_headers=http))
    (tmp_path / name).write_bytes(content.getvalue())
    site.pages[f"/{name}"] = Reply(content.getvalue(), content_type="application/warc")
    expected = [
        Document(
            f"{SITE}{n}", page(n).encode(), content_type="text/html; charset=koi8-r", base_url=f"{SITE}{n}"
        )
        for n in (1, 2)
    ]
    assert fetch(tmp_path / name) == fetch(tmp_path) == fetch(f"{site.url}/{name}") == expected


def test_payloads_are_decoded_and_other_records_passed_over():
    packed = gzip.compress(page(1).encode())
    chunked = b"5\r\n%s\r\n%x\r\n%s\r\n0\r\n\r\n" % (packed[:5], len(packed) - 5, packed[5:])
    items = read(
        record(f"{SITE}1", chunked, http="Transfer-Encoding: chunked\r\nContent-Encoding: gzip")
        + record(f"{SITE}1", "GET /1 HTTP/1.1\r\n\r\n", kind="request")
        + record(f"{SITE}2", page(2), status=404)
        + record(f"{SITE}3", "GIF89a", http="Content-Type: image/gif")
        + record(f"{SITE}4", "<html>words")
        + record(
            f"{SITE}5", page(5), kind="resource", warc="Content-Type: text/html\r\nWARC-Truncated: length\r\n"
        )
    )
    assert [item.content for item in items if isinstance(item, Document)] == [
        page(1).encode(),
        page(5).encode(),
    ]
    notices = [item.reason or item.warning for item in items if isinstance(item, Notice)]
    assert notices[:3] == ["error or redirect", "not a document", "without a table"]
    assert "rows may be missing" in notices[3]


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_wherever_an_archive_is_cut_it_gives_whole_records_and_a_warning(pack):
    first, second = (pack(record(f"{SITE}{n}", page(n))) for n in (1, 2))
    for cut in range(1, len(second)):
        *documents, notice = read(first + second[:cut])
        assert [item.content for item in documents] in (
            [page(1).encode()],
            [page(1).encode(), page(2).encode()],
        )
        assert "truncated" in notice.warning, cut


def test_an_archive_that_was_gzipped_whole():
    content = gzip.compress(record(f"{SITE}1", page(1)) + record(f"{SITE}2", page(2)))
    assert locations_of(read(content), SITE) == ["1", "2"]


def test_max_bytes_holds_for_each_record_and_the_rest_go_on():
    error, *rest = read(record(SITE, page(body="x" * 2000)) + record(f"{SITE}2", page()), max_bytes=1000)
    assert "--max-bytes" in error.cause
    assert locations_of(rest, SITE) == ["2"]


def test_an_archive_is_streamed():
    # Some 30 MB. Since Python 3.12, gzip reads 128 KB ahead, which is a few hundred of these records.
    chunks = iter([archive([0])] * 100_000)
    assert next(read_archive("a.warc", chunks, Options())).location == f"{SITE}0"
    assert len(list(chunks)) > 99_000


def test_a_header_without_an_end_is_not_read_for_ever():
    chunks = iter([record(SITE, page()), b"WARC/1.0\r\nX: ", *[b"x" * 100_000] * 100])
    _, notice = read_archive("a.warc", chunks, Options())
    assert "damaged" in notice.warning
    assert len(list(chunks)) > 50
