"""Reads Markdown by rendering it as CommonMark with pipe tables, and reading the page that this gives."""

import re

from markdown_it import MarkdownIt
from markdown_it.token import Token

from tablecrf.document import Document
from tablecrf.grid import Grid
from tablecrf.messages import Caution, Harm
from tablecrf.options import Options
from tablecrf.readers.encoding import decode
from tablecrf.readers.html import read_generated_html

_FRONT_MATTER = re.compile(r"\A---\n\w+:.*?\n---\n", re.DOTALL)
_FOOTNOTE_REFERENCE = re.compile(r"\[\^(\w{1,20})\](?!:)")
_BAR = re.compile(r"(?<!\\)\|")


def read_markdown(document: Document, options: Options) -> tuple[list[Grid], list[str]]:
    text, warnings = decode(document.content, content_type=document.content_type, encoding=options.encoding)
    text = re.sub(r"\r\n?", "\n", text)
    # Settings for a site generator would be read as a heading. Their lines stay, for the line numbers' sake.
    text = _FRONT_MATTER.sub(lambda match: "\n" * match[0].count("\n"), text)
    text = _FOOTNOTE_REFERENCE.sub(r"<sup>\\[\1\\]</sup>", text)
    options.check_limit("max_cells", text.count("|"), document.location)
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    tokens = parser.parse(text)
    grids, more_warnings = read_generated_html(
        parser.renderer.render(tokens, parser.options, {}), document, options
    )
    return grids, warnings + more_warnings + _lost_cells(tokens, text.split("\n"))


def _lost_cells(tokens: list[Token], lines: list[str]) -> list[str]:
    """Markdown drops the cells of a row that go beyond its header, which usually means a bar in a value."""
    too_long = []
    width = 0
    for token in tokens:
        if token.type == "table_open":
            width = 0
        elif token.type == "th_open":
            width += 1
        elif token.type == "tr_open" and width and token.map:
            cells = _BAR.split(lines[token.map[0]].lstrip("> \t").removeprefix("|"))
            if any(cell.strip() for cell in cells[width:]):
                too_long.append(token.map[0] + 1)
    if not too_long:
        return []
    where = f"line {too_long[0]}" + (f" and {len(too_long) - 1:,} more" if len(too_long) > 1 else "")
    text = f"{where}: the cells beyond the header's last column are left out; write a bar in a value as \\|"
    return [Caution(Harm.LOST, "cells beyond the header", text)]
