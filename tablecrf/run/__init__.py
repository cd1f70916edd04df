"""A run: the user's sources and options come in, and each document's `Extraction` goes out, in order.

`pipeline` sees one document at a time. What needs them all is here: sharing them among workers, dropping
repeated tables, merging, and making names unique. Documents stream through, so memory stays flat.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from functools import cached_property, partial
from typing import IO, TYPE_CHECKING, Any, TypeVar

from tablecrf import sources
from tablecrf.corpus.corrections import Corrections, load_corrections
from tablecrf.document import Document
from tablecrf.errors import SourceError, UsageError
from tablecrf.run.picking import if_picked, require_picks, with_declared_columns
from tablecrf.run.read_ahead import read_ahead
from tablecrf.run.results import drop_repeats, each_table, merged, named, with_unused_settings
from tablecrf.run.settings import split_keywords
from tablecrf.run.sizing import map_with_enough_workers
from tablecrf.run.workers import Outcome, apply
from tablecrf.sources.context import Context
from tablecrf.sources.files import read_object
from tablecrf.sources.items import Deferred, Item, Notice, loaded
from tablecrf.table import Extraction
from tablecrf.values.locales import require_locale

if TYPE_CHECKING:
    from tablecrf.model import Model

Source = str | os.PathLike[str] | bytes | bytearray | memoryview | IO[bytes] | IO[str]
_Result = TypeVar("_Result")


def extractions(
    given: Iterable[Source], *, keep_regions: bool = False, **keywords: Any
) -> Iterator[Extraction | SourceError | Notice]:
    """What each document gives, in order. The keywords are those of `Run`."""
    with Run(given, **keywords) as run:
        yield from run.extractions(keep_regions=keep_regions)


class Run(ExitStack):
    """Sources, and the fields of `Options`, `WebSettings` and `RunSettings` as keywords.

    Leave the `with` block only once the results are safe: a clean exit deletes a crawl's state.
    """

    def __init__(self, given: Iterable[Source | Document], **keywords: Any) -> None:
        super().__init__()
        self.options, web, self.settings = split_keywords(keywords)
        self._given = [os.fspath(source) if isinstance(source, os.PathLike) else source for source in given]
        self.locations = [source for source in self._given if isinstance(source, str)]
        self.context = self.enter_context(Context(self.options, web, self.locations))
        self.callback(self.context.stopping.set)
        if web.crawl and not self.context.start_urls:
            raise UsageError("--crawl needs a URL to start from")
        if self.options.locale is not None:
            require_locale(self.options.locale)

    @cached_property
    def model(self) -> Model:
        from tablecrf.model import Model, shipped_model

        given = self.settings.model
        if given is None:
            return shipped_model()
        return given if isinstance(given, Model) else Model.load(given)

    @cached_property
    def corrections(self) -> Corrections | None:
        return None if self.settings.labels is None else load_corrections(self.settings.labels, self.options)

    @property
    def _drops_repeats(self) -> bool:
        if self.settings.dedupe is None:
            # In a dated series, a day on which nothing changed is still a day.
            return self.context.web.crawl and not self.options.from_source
        return self.settings.dedupe

    def extractions(self, *, keep_regions: bool = False) -> Iterator[Outcome[Extraction]]:
        """What each document gives, with names that are unique in the run. Merged tables come last."""
        from tablecrf.pipeline import extract_document
        from tablecrf.schema.names import slug
        from tablecrf.schema.provenance import with_provenance
        from tablecrf.schema.series.declared import in_declared_order
        from tablecrf.schema.series.from_source import with_source_columns
        from tablecrf.schema.series.renaming import renamed, types_before_renaming

        options = self.options
        extract = partial(
            extract_document,
            options=replace(options, types=types_before_renaming(options.types, options.rename)),
            model=self.model,
            corrections=self.corrections,
            keep_regions=keep_regions,
        )
        named_later = set(map(slug, [*options.rename.values(), *options.from_source, *options.from_text]))
        typed_columns = [name for name in options.types if slug(name) not in named_later]
        read = self.map(partial(if_picked, extract, options.table_ids))
        outcomes = with_unused_settings(read, typed_columns, self.corrections)
        if options.picks_tables:
            outcomes = require_picks(outcomes, options)
        if options.rename:
            outcomes = each_table(outcomes, partial(renamed, renames=options.rename))
        if options.columns:
            outcomes = with_declared_columns(outcomes, options)
        if self._drops_repeats:
            outcomes = drop_repeats(outcomes)
        if options.merge or options.name is not None:
            outcomes = merged(outcomes, options)
        if options.from_source or options.from_text:
            outcomes = each_table(outcomes, partial(with_source_columns, options=options))
            outcomes = each_table(outcomes, partial(in_declared_order, declared=options.declared_columns))
        if options.provenance:
            outcomes = each_table(outcomes, with_provenance)
        return named(outcomes, options.prefix)

    def map(self, function: Callable[[Document], _Result]) -> Iterator[Outcome[_Result]]:
        """`function` of each document, in order. With workers it must pickle, and is sent once to each."""
        items = self._items()
        if self.context.start_urls:
            items = read_ahead(items, self.context.stopping)
        if self.settings.scheduler is not None:
            from tablecrf.run.parallel import Cluster, map_in_order

            cluster = Cluster(function, self.settings.scheduler)
            self.callback(cluster.close)
            return map_in_order(cluster, items)
        if self.settings.jobs == "auto":
            return map_with_enough_workers(function, items, partial(self._map_with, function))
        return self._map_with(function, self.settings.jobs, items)

    def _map_with(
        self, function: Callable[[Document], _Result], jobs: int, items: Iterator[Item]
    ) -> Iterator[Outcome[_Result]]:
        if jobs == 1:
            return apply(function, items)
        from tablecrf.run.parallel import Processes, map_in_order

        try:
            pool = Processes(function, jobs)
        except (OSError, NotImplementedError):  # Some sandboxes have no semaphores.
            if self.settings.jobs != "auto":
                raise
            return apply(function, items)
        self.callback(pool.close)
        return map_in_order(pool, items)

    def _items(self) -> Iterator[Item]:
        for source in self._given:
            if isinstance(source, Document):
                yield source
                continue
            if not isinstance(source, str):
                yield from read_object(source, self.options)
                continue
            for item in sources.items(source, self.context):
                # Only a cluster gets whole archives. Here, one archive is shared among the workers.
                is_archive = isinstance(item, Deferred) and item.size is None
                if is_archive and self.settings.scheduler is None:
                    yield from loaded(item)
                else:
                    yield item
