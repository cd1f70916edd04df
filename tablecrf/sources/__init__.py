"""From a location to its documents, through the plugins of the entry-point group `tablecrf.sources`."""

import inspect
import os
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import cast

from tablecrf.document import Document
from tablecrf.errors import SourceError
from tablecrf.options import Options
from tablecrf.sources import files, media
from tablecrf.sources.context import Context, is_url, without_password
from tablecrf.sources.items import Item, Notice, as_source_error, loaded

Plugin = Callable[..., Iterable[Item]]

_SCHEME = re.compile(r"([A-Za-z][A-Za-z0-9+._-]+):(//)?")
# These are registered too, but scanning the entry points would add a fifth to a cold start.
_LOCAL: dict[str, Plugin] = {"file": files.file, "folder": files.folder, "stdin": files.stdin}


def documents(location: str | os.PathLike[str], options: Options) -> Iterator[Document | SourceError]:
    """Each document at a location, read in this process, or the reason why it cannot be read."""
    location = os.fspath(location)
    with Context(options, locations=[location]) as context:
        for item in items(location, context):
            yield from (found for found in loaded(item) if not isinstance(found, Notice))


def items(location: str, context: Context) -> Iterator[Item]:
    """What the location's plugin yields. If the plugin fails, that is the last item."""
    name = _plugin_name(location, context)
    try:
        plugin = _LOCAL.get(name) or _registered(name)
        if plugin is None:
            raise SourceError(location, f"no source plugin is installed for {name}://")
        wants_context = "context" in inspect.signature(plugin).parameters
        for item in plugin(location, context=context) if wants_context else plugin(location):
            if not isinstance(item, Item):
                raise SourceError(location, f"the plugin {name} gave a {type(item).__name__}, not a Document")
            yield item
    except Exception as error:
        yield as_source_error(without_password(location), error)


def _plugin_name(location: str, context: Context) -> str:
    if location == "-":
        return "stdin"
    if is_url(location):
        if media.has_warc_suffix(location.partition("?")[0]):
            return "warc"
        return "crawl" if context.web.crawl else "url"
    if os.path.isdir(location):  # noqa: PTH112 (Path takes "" for ".", and raises on a long name)
        return "folder"
    if os.path.lexists(location):
        return "file"
    scheme = _SCHEME.match(location)
    if scheme and (scheme[2] or scheme[1].lower() in _entry_points()):
        return scheme[1].lower()
    return "warc" if media.has_warc_suffix(location) else "file"


@cache
def _entry_points() -> dict[str, Callable[[], object]]:
    from importlib.metadata import entry_points

    return {point.name: point.load for point in entry_points(group="tablecrf.sources")}


def _registered(name: str) -> Plugin | None:
    load = _entry_points().get(name)
    return cast(Plugin, load()) if load else None
