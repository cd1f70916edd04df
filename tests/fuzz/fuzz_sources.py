"""Archives, compressed responses, links and sitemaps. Takes atheris's flags, as -max_total_time=120."""

import sys
from contextlib import suppress

import atheris

with atheris.instrument_imports(include=["tablecrf", "warcio"]):
    from tablecrf.errors import SourceError
    from tablecrf.options import Options
    from tablecrf.sources import warc
    from tablecrf.sources.web import addresses, compression, markup, sitemaps

OPTIONS = Options(max_unpacked_bytes=1_000_000)
BASE = "http://site.test/a/b"


def archive(data):
    head = b"WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: http://site.test/\r\n"
    wrapped = head + b"Content-Length: %d\r\n\r\n%s\r\n\r\n" % (len(data), data)
    chunked = b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n" + data
    in_chunks = head + b"Content-Length: %d\r\n\r\n%s\r\n\r\n" % (len(chunked), chunked)
    for content in (data, head + data, wrapped, wrapped + data, in_chunks):
        with suppress(SourceError):
            list(warc.read_archive("a.warc", iter([content]), OPTIONS))


def links(data):
    found = markup.page_links(BASE, data + b'<a href="' + data + b'">', None).pages
    found += sitemaps.sitemap_links(BASE, b"<urlset><url><loc>" + data + b"</loc></url>").pages
    found.append("http://" + data.decode(errors="replace"))
    for url in filter(None, map(addresses.normalise, found)):
        assert addresses.identity(url).encode()
        assert addresses.site(url)


def response(data):
    with suppress(SourceError):
        compression.unpack(BASE, data, "gzip, deflate", OPTIONS)


def test_one_input(data):
    if data:
        (archive, links, response)[data[0] % 3](data[1:])


if __name__ == "__main__":
    atheris.Setup(sys.argv, test_one_input)
    atheris.Fuzz()
