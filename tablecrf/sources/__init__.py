"""Sources: a location (a path, a URL, an archive) comes in, and `Document`s of raw bytes go out.

All reading of files and of the network is done here, so that the later stages are pure and can run in any
worker. Each kind of location has a plugin in the entry-point group `tablecrf.sources`, and `items` picks it.
One bad document does not end a run: it goes out as a `SourceError`, in its place among the others.
"""

import inspect
import os
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from typing import cast

from tablecrf.errors import SourceError
from tablecrf.sources import files, media, zips
from tablecrf.sources.context import Context, is_url, without_password
from tablecrf.sources.items import Item, as_source_error

Plugin = Callable[..., Iterable[Item]]

# Two letters at least, so that a Windows drive is no scheme.
_SCHEME = re.compile(r"(?P<name>[A-Za-z][A-Za-z0-9+._-]+):(?P<slashes>//)?")
# These are registered too, but scanning the entry points would add a fifth to a cold start.
_LOCAL: dict[str, Plugin] = {"file": files.file, "folder": files.folder, "stdin": files.stdin}
_COLLECTIONS = ("folder", "crawl", "warc")


def items(location: str, context: Context) -> Iterator[Item]:
    """What the location's plugin yields. If the plugin fails, that is the last item."""
    name = _plugin_name(location, context)
    try:
        plugin = _LOCAL.get(name) or _registered(name)
        if plugin is None:
            raise SourceError(location, f"no source plugin is installed for {name}://")
        if "context" in inspect.signature(plugin).parameters:
            plugin = partial(plugin, context=context)
        for item in plugin(location):
            if not isinstance(item, Item):
                raise SourceError(location, f"the plugin {name} gave a {type(item).__name__}, not a Document")
            was_found = name in _COLLECTIONS and item.location not in context.start_urls
            yield from zips.opened(item, context.options, was_found=was_found)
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
    if scheme and (scheme["slashes"] or scheme["name"].lower() in _entry_points()):
        return scheme["name"].lower()
    return "warc" if media.has_warc_suffix(location) else "file"


@cache
def _entry_points() -> dict[str, Callable[[], object]]:
    from importlib.metadata import entry_points

    return {point.name: point.load for point in entry_points(group="tablecrf.sources")}


def _registered(name: str) -> Plugin | None:
    load = _entry_points().get(name)
    return cast(Plugin, load()) if load else None
