"""The style rules of a page, in order: `<style>`, linked sheets and what they import.

Sheets are only cut into rules here. Tokenising them whole would cost ten times as much as the rest of
the page, and most rules name a class that no table has.
"""

import re
from collections.abc import Callable, Generator, Iterator
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser

from tablecrf.document import Document
from tablecrf.readers.css import work
from tablecrf.readers.css.media import media_applies
from tablecrf.readers.urls import resolve

_MAX_SHEETS = 200
# Nested rules multiply their selectors. Past this product of lengths, the rule is dropped.
_MAX_NESTED_PRODUCT = 10_000
_STRING = r""""(?:[^"\\\n]++|\\.)*+"?|'(?:[^'\\\n]++|\\.)*+'?"""
_COMMENT = re.compile(rf"({_STRING})|/\*.*?(?:\*/|\Z)", re.DOTALL)
_TEXT = rf"""(?:[^{{}}"'\\]++|{_STRING}|\\.?)*+"""
# Text, then a whole innermost block if one follows, else one brace.
_PIECE = re.compile(rf"({_TEXT})(?:\{{({_TEXT})\}}|([{{}}])|\Z)", re.DOTALL)
_STATEMENT = re.compile(rf"""\s*@(?:[^;"'(]++|{_STRING}|\([^)]*+\))*+;""")
_IMPORT = re.compile(
    r"""\s*@import\s*(?:url\(\s*)?["']?([^"')\s;]+)["']?\s*\)?\s*(layer(?:\([^)]*\))?)?(.*);""",
    re.IGNORECASE | re.DOTALL,
)
_AT_RULE = re.compile(r"@([\w-]*)(.*)", re.DOTALL)


class Rule(NamedTuple):
    selectors: str
    block: str
    layered: bool
    """Rules within `@layer` lose to all others."""


def page_rules(
    tree: LexborHTMLParser, document: Document, base: str, spend: Callable[[int], None]
) -> Iterator[Rule]:
    sheets = _Sheets(document.stylesheets, spend)
    for node in tree.css("style, link[rel~=stylesheet i]" if document.stylesheets else "style"):
        attributes = node.attributes
        if not media_applies(attributes.get("media") or ""):
            continue
        if node.tag == "style":
            yield from sheets.rules(node.text(), base, layered=False)
        elif "alternate" not in (attributes["rel"] or "").lower() and "disabled" not in attributes:
            yield from sheets.linked_rules(attributes.get("href") or "", base, layered=False)


class _Sheets:
    def __init__(self, load: Callable[[str], bytes | None] | None, spend: Callable[[int], None]) -> None:
        self._load = load
        self._spend = spend
        self._seen: set[str] = set()

    def linked_rules(self, link: str, base: str, *, layered: bool) -> Iterator[Rule]:
        url = resolve(base, link)
        if not self._load or not link or url in self._seen or len(self._seen) >= _MAX_SHEETS:
            return
        self._seen.add(url)
        if content := self._load(url):
            is_utf16 = content.startswith((b"\xff\xfe", b"\xfe\xff"))
            text = content.decode("utf-16" if is_utf16 else "utf-8-sig", "replace")
            yield from self.rules(text, url, layered=layered)

    def rules(self, sheet: str, base: str, *, layered: bool) -> Iterator[Rule]:
        self._spend(work.reading_sheet(sheet))
        if "/*" in sheet:
            sheet = _COMMENT.sub(r"\1", sheet)
        blocks = [_Block(applies=True, layered=layered)]
        for text, body, brace in _PIECE.findall(sheet.replace("<!--", " ").replace("-->", " ")):
            outer = blocks[-1]
            if outer.selectors:
                # The declarations of a rule that has other rules nested in it.
                if brace == "}":
                    own, text = text, ""
                else:
                    own, _, text = text.rpartition(";")
                yield Rule(outer.selectors, own, outer.layered)
            elif "@" in text:
                text = yield from self._statements(text, base, outer)
            text = text.strip()
            if brace == "{":
                blocks.append(_open_block(text, outer))
            elif brace == "}" and len(blocks) > 1:
                blocks.pop()
            elif body and outer.applies and not text.startswith("@"):
                yield Rule(_nested_selectors(text, outer.selectors), body, outer.layered)

    def _statements(self, text: str, base: str, outer: "_Block") -> Generator[Rule, None, str]:
        """Follow the imports that `text` starts with, and return the rest."""
        at = 0
        while statement := _STATEMENT.match(text, at):
            at = statement.end()
            link = _IMPORT.match(statement[0])
            if link and outer.applies and media_applies(link[3]):
                yield from self.linked_rules(link[1], base, layered=outer.layered or bool(link[2]))
        return text[at:]


class _Block(NamedTuple):
    applies: bool
    layered: bool
    selectors: str = ""


def _open_block(prelude: str, outer: _Block) -> _Block:
    if not outer.applies:
        return outer
    at_rule = _AT_RULE.match(prelude.lower())
    if not at_rule:
        return outer._replace(selectors=_nested_selectors(prelude, outer.selectors))
    name, condition = at_rule.groups()
    if name == "layer":
        return outer._replace(layered=True)
    if name == "media" and media_applies(condition):
        return outer
    if name == "supports" and not condition.lstrip().startswith("not"):
        return outer
    return _Block(applies=False, layered=False)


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
