"""The source for one URL."""

from collections.abc import Iterator

from tablecrf.sources import media
from tablecrf.sources.context import Context
from tablecrf.sources.items import Loaded
from tablecrf.sources.web import markup
from tablecrf.sources.web.fetcher import Fetcher, Request
from tablecrf.sources.web.pages import Pages


def url(location: str, context: Context) -> Iterator[Loaded]:
    pages = context.shared(Pages)
    response = context.shared(Fetcher).get(Request(location))
    if media.is_warc(response.content):
        from tablecrf.sources.archive import read_archive  # Late, as warcio is slow to load.

        yield from read_archive(response.url, iter([response.content]), context.options)
        return
    response = pages.rendered(response)
    links = markup.Links() if media.lacks_tables(response.content) else pages.links(response)
    document = pages.document(response, links)
    yield from pages.take_notices()
    yield document
