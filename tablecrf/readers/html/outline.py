"""Finds a page's tables, and how each stands to the headings, elements and tables around it."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from tablecrf.readers.css.defaults import COMMENT_TAG, HEADINGS, NEVER_SHOWN
from tablecrf.readers.html.elements import TABLE_ROLES, RowGroup, row_groups

_LANDMARKS = ":is(table, h1, h2, h3, h4, h5, h6, [role])"
_TELLING_TAGS = frozenset(
    ["form", "nav", "header", "footer", "aside", "main", "article", "figure", "table", "li", "center"]
)
_TAGS_BY_ROLE: dict[str | None, str] = {
    "navigation": "nav",
    "banner": "header",
    "contentinfo": "footer",
    "complementary": "aside",
    "main": "main",
    "search": "form",
}
_HIDING_STYLE = re.compile(r"display\s*:\s*none", re.IGNORECASE)


class Surroundings(NamedTuple):
    """What an element is inside: the nearest table, tags such as `nav`, a language, a comment."""

    table: "PageTable | None" = None
    inside: frozenset[str] = frozenset()
    language: str = ""
    commented: bool = False


@dataclass(eq=False, slots=True)
class PageTable:
    """A table's element and its place in the page, before its cells are read."""

    node: LexborNode
    id: int | str
    groups: list[RowGroup]
    around: Surroundings
    heading: LexborNode | None
    follows: int | str | None
    is_frame: bool | None = None
    """Kept here once `lines.is_frame` has worked it out."""


class PageOutline:
    def __init__(self, tree: LexborHTMLParser) -> None:
        self.tables: dict[int, PageTable] = {}
        """By `mem_id`, in document order."""
        self.ancestors: list[LexborNode] = []
        """Every element that holds a table."""
        self._within: dict[int, Surroundings] = {}
        self._counts: Counter[str] = Counter()
        heading = None
        for node in tree.css(_LANDMARKS):
            tag, role = node.tag, node.attrs.get("role")
            if tag in HEADINGS or (role == "heading" and tag != "table"):
                heading = node
            elif tag == "table" or role in TABLE_ROLES:
                self._add(node, heading)

    def holds_table(self, node: LexborNode) -> bool:
        return node.mem_id in self._within

    def _add(self, node: LexborNode, heading: LexborNode | None) -> None:
        groups = row_groups(node)
        if node.tag != "table" and not groups[0].rows:
            return
        around = self._surroundings(node)
        # Each sort of table is numbered apart, so that `--comments` does not change the ids of the others.
        series = "" if node.tag == "table" else "aria"
        if around.commented:
            series = "comment"
        number = self._counts[series]
        self._counts[series] += 1
        table_id = f"{series}-{number}" if series else number
        self.tables[node.mem_id] = PageTable(
            node, table_id, groups, around, heading, self._table_just_before(node)
        )

    def _surroundings(self, table: LexborNode) -> Surroundings:
        unknown = []
        node = table.parent
        while node is not None and node.is_element_node and node.mem_id not in self._within:
            unknown.append(node)
            node = node.parent
        around = self._within.get(node.mem_id, Surroundings()) if node else Surroundings()
        for element in reversed(unknown):
            around = self._within[element.mem_id] = self._enter(around, element)
        self.ancestors += unknown
        return around

    def _enter(self, around: Surroundings, element: LexborNode) -> Surroundings:
        attributes = element.attributes
        tag = _TAGS_BY_ROLE.get(attributes.get("role")) or element.tag
        if tag in _TELLING_TAGS and tag not in around.inside:
            around = around._replace(inside=around.inside | {tag})
        if language := attributes.get("lang") or attributes.get("xml:lang"):
            around = around._replace(language=language)
        if element.mem_id in self.tables:
            around = around._replace(table=self.tables[element.mem_id])
        if tag == COMMENT_TAG:
            around = around._replace(commented=True, table=None)
        return around

    def _table_just_before(self, table: LexborNode) -> int | str | None:
        """The id of the table that ends before this one with no visible text between."""
        node = table
        while True:
            while node.prev is None:
                if node.parent is None or node.parent.mem_id in self.tables:
                    return None
                node = node.parent
            node = node.prev
            while node.mem_id not in self.tables and node.last_child is not None and not is_hidden(node):
                node = node.last_child
            if node.mem_id in self.tables:
                return self.tables[node.mem_id].id
            if (node.text_content or "").strip():
                return None


def is_hidden(node: LexborNode) -> bool:
    attributes = node.attributes
    if node.tag in NEVER_SHOWN or "hidden" in attributes:
        return True
    return bool(_HIDING_STYLE.search(attributes.get("style") or ""))
