"""Turns the tables of a parsed page into grids."""

import re
from collections.abc import Iterator
from itertools import chain

from selectolax.lexbor import LexborHTMLParser, LexborNode

from tablecrf.document import Document
from tablecrf.grid import Grid
from tablecrf.options import Options
from tablecrf.readers.css.cascade import Cascade
from tablecrf.readers.css.rule_index import RuleIndex
from tablecrf.readers.css.stylesheets import page_rules
from tablecrf.readers.html.cells import CellReader, InnerTable
from tablecrf.readers.html.context import ContextReader
from tablecrf.readers.html.elements import obvious_layout
from tablecrf.readers.html.gaps import gap_above
from tablecrf.readers.html.hints import table_hints
from tablecrf.readers.html.lines import is_frame, nearby_elements
from tablecrf.readers.html.outline import PageOutline, PageTable
from tablecrf.readers.html.rows import RowReader
from tablecrf.readers.text import clean_text
from tablecrf.readers.urls import base_url

_LEVELS_OF_FULL_TEXT = 6
"""A table with more levels of tables in it lends only the start of its text to the cell that holds it."""
_START_OF_TEXT = 1000
_LANGUAGE = re.compile(r"\s*([A-Za-z]{2,3}(?:[-_][A-Za-z0-9]{2,8})*)(?![A-Za-z])")


class Page:
    """A parsed page, and the work that its tables share: the outline, the cascade and the limits."""

    def __init__(self, tree: LexborHTMLParser, document: Document, options: Options, *, quirks: bool) -> None:
        self._tree = tree
        self._document = document
        self._options = options
        self._quirks = quirks
        self._outline = PageOutline(tree)
        self._css_work = 0

    def grids(self, *, skip_layout: bool) -> list[Grid]:
        """A grid for each table. With `skip_layout`, a plain layout table is filled only inside another."""
        language = self._declared_language()
        grids = {table: self._empty_grid(table, language) for table in self._outline.tables.values()}
        wanted: dict[PageTable, Grid] = {}
        for table, grid in grids.items():
            if not (skip_layout and grid.obvious_layout) or table.around.table in wanted:
                wanted[table] = grid
        if wanted:
            self._fill(wanted)
        return list(grids.values())

    def _empty_grid(self, table: PageTable, page_language: str) -> Grid:
        language = _LANGUAGE.match(table.node.attrs.get("lang") or table.around.language or page_language)
        return Grid(
            self._document.location,
            table.id,
            "html",
            rows=[],
            columns=(),
            language=language[1].replace("_", "-") if language else "",
            hints=table_hints(table),
            parent=table.around.table.id if table.around.table else None,
            follows=table.follows,
            obvious_layout=obvious_layout(table.groups, self._outline.tables),
        )

    def _declared_language(self) -> str:
        meta = (self._tree.head or self._tree).css_first("meta[http-equiv=content-language i]")
        if meta is None:
            return ""
        return meta.attrs.get("content") or ""

    def _fill(self, grids: dict[PageTable, Grid]) -> None:
        """Inner tables are read first, because their text is part of the cell that holds them."""
        base = base_url(self._tree, self._document)
        cascade = self._cascade(grids, base)
        nested: dict[int, InnerTable] = {}
        cells = CellReader(cascade, base, nested)
        rows = RowReader(cascade, cells, self._check_cells, include_hidden=self._options.include_hidden)
        levels = dict.fromkeys(grids, 0)
        for table, grid in reversed(grids.items()):
            rows.fill(grid, table.groups)
            caption = next((node for node in table.node.iter() if node.tag == "caption"), None)
            grid.caption = cells.read(caption, cascade.state_of(caption)).text if caption else ""
            outer = table.around.table
            if outer is not None and outer in grids:
                levels[outer] = max(levels[outer], levels[table] + 1)
                nested[table.node.mem_id] = _as_nested(grid, levels[table])
            grid.caption = grid.caption or clean_text(table.node.attrs.get("aria-label") or "")
        self._add_headings(grids, cells, cascade)
        contexts = ContextReader(self._outline, cascade, cells)
        first = next((table for table in self._outline.tables.values() if not is_frame(table)), None)
        for table in self._with_context(grids):
            grids[table].context = contexts.read(table)
            if table is not first:
                grids[table].gap = gap_above(table, self._outline)
        cascade.release()

    def _with_context(self, grids: dict[PageTable, Grid]) -> list[PageTable]:
        """The tables that could hold data. The lines around the others are not read."""
        return [table for table, grid in grids.items() if not grid.obvious_layout and not is_frame(table)]

    def _add_headings(self, grids: dict[PageTable, Grid], cells: CellReader, cascade: Cascade) -> None:
        title = (self._tree.head or self._tree).css_first("title")
        page_title = clean_text(title.text()) if title else ""
        texts: dict[int, str] = {}
        for table, grid in grids.items():
            node = table.heading
            if node is not None and node.mem_id not in texts:
                if self._outline.holds_table(node):
                    texts[node.mem_id] = clean_text(node.text(deep=False))
                else:
                    texts[node.mem_id] = cells.read(node, cascade.state_of(node)).text
            grid.heading = (texts[node.mem_id] if node else "") or page_title

    def _cascade(self, grids: dict[PageTable, Grid], base: str) -> Cascade:
        rules = list(page_rules(self._tree, self._document, base, self._spend_on_css))
        names = self._names_in_use(grids) if rules else set()
        index = RuleIndex(rules, names, self._spend_on_css, quirks=self._quirks)
        return Cascade(index, self._spend_on_css, quirks=self._quirks)

    def _names_in_use(self, grids: dict[PageTable, Grid]) -> set[str]:
        """The classes and ids in and around the tables and their headings."""
        roots = [table.node for table in grids if table.around.table not in grids]
        headings = {table.heading.mem_id: table.heading for table in grids if table.heading}
        roots += [node for node in headings.values() if not self._outline.holds_table(node)]
        classes = {node.attrs.get("class") for node in self._having("class", roots)}
        ids = {node.id for node in self._having("id", roots)}
        for table in self._with_context(grids):
            for node in nearby_elements(table, self._outline):
                classes.add(node.attrs.get("class"))
                ids.add(node.id)
        class_names = {f".{name}" for names in classes if names for name in names.split()}
        return class_names | {f"#{name}" for name in ids}

    def _having(self, attribute: str, roots: list[LexborNode]) -> Iterator[LexborNode]:
        return chain(
            self._outline.ancestors, chain.from_iterable(root.css(f"[{attribute}]") for root in roots)
        )

    def _spend_on_css(self, steps: int) -> None:
        self._css_work = max(self._css_work + steps, 0)
        if self._css_work > self._options.max_css_work:
            self._options.check_limit("max_css_work", self._css_work, self._document.location)

    def _check_cells(self, count: int) -> None:
        self._options.check_limit("max_cells", count, self._document.location)


def _as_nested(grid: Grid, levels_inside: int) -> InnerTable:
    shown = [row for row in grid.rows if not row.hidden]
    text = " ".join(filter(None, chain([grid.caption], *(row.own_texts() for row in shown))))
    if levels_inside >= _LEVELS_OF_FULL_TEXT and len(text) > _START_OF_TEXT:
        text = text[:_START_OF_TEXT] + "…"
    control = any(extra.control for row in shown if row.extras for extra in row.extras.values())
    return InnerTable(grid.id, text, control)
