"""The source for web archives, local or remote."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from tablecrf.options import Options
from tablecrf.sources import files
from tablecrf.sources.archive import read_archive
from tablecrf.sources.context import Context, is_url, without_password
from tablecrf.sources.items import Deferred, Loaded
from tablecrf.sources.settings import WebSettings


def warc(location: str, context: Context) -> Iterator[Deferred]:
    """The archive is not touched here: it may exist only where the workers of a cluster are."""
    if is_url(location):
        load = partial(_download, location, context.options, context.web)
    else:
        load = partial(files.load, location, Path(location).absolute(), context.options)
    yield Deferred(without_password(location), load, None)


def _download(url: str, options: Options, web: WebSettings) -> Iterator[Loaded]:
    from tablecrf.sources.web.fetcher import Fetcher, Request

    with Context(options, replace(web, crawl=False), [url]) as context:
        yield from read_archive(without_password(url), Fetcher(context).stream(Request(url)), options)
