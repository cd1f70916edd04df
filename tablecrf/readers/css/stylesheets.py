"""The style rules of a page, in order: `<style>`, linked sheets and what they import.

Sheets are only cut into rules here. Tokenising them whole would cost ten times as much as the rest of
the page, and most rules name a class that no table has.
"""

import re
from collections.abc import Callable, Generator, Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser

from tablecrf.document import Document
from tablecrf.readers.css import work
from tablecrf.readers.css.conditions import media_applies, supports_applies
from tablecrf.readers.css.layers import Layer, Rank
from tablecrf.readers.urls import resolve

_MAX_SHEETS = 200
_MOST_BYTES_KEPT = 1_000_000
# Nested rules multiply their selectors. Past this product of lengths, the rule is dropped.
_MAX_NESTED_PRODUCT = 10_000
_STRING = r""""(?:[^"\\\n]++|\\.)*+"?|'(?:[^'\\\n]++|\\.)*+'?"""
_COMMENT = re.compile(rf"({_STRING})|/\*.*?(?:\*/|\Z)", re.DOTALL)
_TEXT = rf"""(?:[^{{}}"'\\]++|{_STRING}|\\.?)*+"""
# Text, then a whole innermost block if one follows, else one brace.
_PIECE = re.compile(rf"({_TEXT})(?:\{{({_TEXT})\}}|([{{}}])|\Z)", re.DOTALL)
_STATEMENT = re.compile(rf"""\s*@(?:[^;"'(]++|{_STRING}|\([^)]*+\))*+;""")
_IMPORT = re.compile(
    r"""\s*@import\s*(?:url\(\s*)?["']?([^"')\s;]+)["']?\s*\)?\s*(layer(?:\(([^)]*)\))?)?(.*);""",
    re.IGNORECASE | re.DOTALL,
)
_LAYER_NAMES = re.compile(r"\s*@layer\s([^;]*);", re.IGNORECASE)
_SCOPE_ROOT = re.compile(r"\s*\(([^(),]*)\)\s*")
_AT_RULE = re.compile(r"@([\w-]*)(.*)", re.DOTALL)


class Rule(NamedTuple):
    selectors: str
    block: str
    layer: Rank


def page_rules(
    tree: LexborHTMLParser, document: Document, base: str, spend: Callable[[int], None]
) -> Iterator[Rule]:
    sheets = _Sheets(document.stylesheets, spend)
    top = Layer()
    for node in tree.css("style, link[rel~=stylesheet i]" if document.stylesheets else "style"):
        attributes = node.attributes
        is_css = (attributes.get("type") or "text/css").partition(";")[0].strip().lower() == "text/css"
        if not is_css or not media_applies(attributes.get("media") or ""):
            continue
        if node.tag == "style":
            yield from sheets.rules(_Sheet(node.text()), base, top)
        elif "alternate" not in (attributes["rel"] or "").lower() and "disabled" not in attributes:
            yield from sheets.linked_rules(attributes.get("href") or "", base, top)


class _Sheet:
    def __init__(self, text: str) -> None:
        self._text = text
        self.work = work.reading_sheet(text)

    @cached_property
    def pieces(self) -> list[tuple[str, str, str]]:
        """Cut only once the work is known to be within the limit."""
        text = _COMMENT.sub(r"\1", self._text) if "/*" in self._text else self._text
        return _PIECE.findall(text.replace("<!--", " ").replace("-->", " "))


def _decoded_sheet(content: bytes) -> _Sheet:
    is_utf16 = content.startswith((b"\xff\xfe", b"\xfe\xff"))
    return _Sheet(content.decode("utf-16" if is_utf16 else "utf-8-sig", "replace"))


_kept_sheet = lru_cache(maxsize=8)(_decoded_sheet)
"""The pages of a site share their sheets, which may take longer to cut than a page to extract."""


class _Sheets:
    def __init__(self, load: Callable[[str], bytes | None] | None, spend: Callable[[int], None]) -> None:
        self._load = load
        self._spend = spend
        self._seen: set[str] = set()

    def linked_rules(self, link: str, base: str, layer: Layer) -> Iterator[Rule]:
        url = resolve(base, link)
        if not self._load or not link or url in self._seen or len(self._seen) >= _MAX_SHEETS:
            return
        self._seen.add(url)
        if content := self._load(url):
            read = _kept_sheet if len(content) <= _MOST_BYTES_KEPT else _decoded_sheet
            yield from self.rules(read(content), url, layer)

    def rules(self, sheet: _Sheet, base: str, layer: Layer) -> Iterator[Rule]:
        self._spend(sheet.work)
        blocks = [_Block(applies=True, layer=layer)]
        may_import = True
        for text, body, brace in sheet.pieces:
            outer = blocks[-1]
            if outer.selectors:
                # The declarations of a rule that has other rules nested in it.
                if brace == "}":
                    own, text = text, ""
                else:
                    own, _, text = text.rpartition(";")
                yield Rule(outer.selectors, own, outer.layer.rank)
            elif "@" in text:
                text = yield from self._statements(text, base, outer, may_import)
            may_import = False  # An `@import` counts only before the first rule.
            text = text.strip()
            if brace == "{":
                blocks.append(_open_block(text, outer))
            elif brace == "}" and len(blocks) > 1:
                blocks.pop()
            elif text.startswith("@"):
                # Such as an empty layer, which still takes its place, or `@media` inside a rule.
                block = _open_block(text, outer)
                if block.selectors:
                    yield Rule(block.selectors, body, block.layer.rank)
            elif body and outer.applies:
                yield Rule(_nested_selectors(text, outer.selectors), body, outer.layer.rank)

    def _statements(
        self, text: str, base: str, outer: "_Block", may_import: bool
    ) -> Generator[Rule, None, str]:
        """Follow the imports and note the layers that `text` starts with, and return the rest."""
        at = 0
        while statement := _STATEMENT.match(text, at):
            at = statement.end()
            if not outer.applies:
                continue
            if names := _LAYER_NAMES.match(statement[0]):
                for name in names[1].split(","):
                    outer.layer.inner(name)
            elif may_import and (link := _IMPORT.match(statement[0])):
                url, has_layer, layer_name, media = link.groups("")
                if media_applies(media):
                    layer = outer.layer.inner(layer_name) if has_layer else outer.layer
                    yield from self.linked_rules(url, base, layer)
        return text[at:]


class _Block(NamedTuple):
    """What holds between a pair of braces."""

    applies: bool
    layer: Layer
    selectors: str = ""


def _open_block(prelude: str, outer: _Block) -> _Block:
    if not outer.applies:
        return outer
    at_rule = _AT_RULE.match(prelude)
    if not at_rule:
        return outer._replace(selectors=_nested_selectors(prelude, outer.selectors))
    name, condition = at_rule[1].lower(), at_rule[2]
    if name == "layer":
        return outer._replace(layer=outer.layer.inner(condition))
    if name == "media" and media_applies(condition):
        return outer
    if name == "supports" and supports_applies(condition):
        return outer
    if name == "scope" and (root := _SCOPE_ROOT.fullmatch(condition)):
        # `:where` adds no specificity, as a scope adds none.
        return outer._replace(selectors=_nested_selectors(f":where({root[1]})", outer.selectors))
    return _Block(applies=False, layer=outer.layer)


def _nested_selectors(inner: str, outer: str) -> str:
    if not outer:
        return inner
    if len(inner) * len(outer) > _MAX_NESTED_PRODUCT:
        return ":not(*)"
    return ",".join(
        child.replace("&", parent) if "&" in child else f"{parent} {child}"
        for parent in outer.split(",")
        for child in inner.split(",")
    )
