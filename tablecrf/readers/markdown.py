"""Reads Markdown by rendering it as CommonMark with pipe tables, and reading the page that this gives."""

import re
from collections.abc import Iterator
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.token import Token

from tablecrf.document import Document
from tablecrf.grid import Grid
from tablecrf.messages import Caution, Harm
from tablecrf.options import Options
from tablecrf.readers.aligned import is_aligned, read_aligned
from tablecrf.readers.encoding import decode
from tablecrf.readers.html import read_generated_html

_FRONT_MATTER = re.compile(r"\A---\n\w+:.*?\n---\n", re.DOTALL)
_CODE_OR_FOOTNOTE = re.compile(r"`[^`\n]+`|\[\^(\w{1,20})\](?!:)")
_BAR = re.compile(r"(?<!\\)\|")
# Editors turn hyphens into longer dashes, and some programs print a plus where two lines cross.
_DASHES = re.compile(r"([ >]*+)\|? *+:?[-–—]++:? *+(?:[|+] *+:?[-–—]++:? *+)*+\|? *+")
_BLANK_OR_COMMENT = re.compile(r"\s*(<!--.*-->\s*)?")
# The tags that people use to format a cell. Any other is taken for text, as in `List<String>` or `<none>`.
_FORMATTING_TAG = re.compile(
    r"<!--|</?(a|abbr|b|big|br|center|cite|code|del|details|div|em|font|h[1-6r]|i|img|input|ins|kbd|li|mark|nobr"
    r"|ol|p|picture|pre|q|s|samp|small|source|span|strike|strong|sub|summary|sup|time|tt|u|ul|var|wbr)[\s/>]",
    re.IGNORECASE,
)
_SAMPLE_CHARACTERS = 1 << 14  # Enough to tell a layout by.
_TABLE_TAGS = ("<table", "</table>")


def read_markdown(document: Document, options: Options) -> tuple[list[Grid], list[str]]:
    text, warnings = decode(document.content, content_type=document.content_type, encoding=options.encoding)
    text = re.sub(r"\r\n?", "\n", text)
    # Settings for a site generator would be read as a heading. Their lines stay, for the line numbers' sake.
    text = _FRONT_MATTER.sub(lambda match: "\n" * match[0].count("\n"), text)
    text = _CODE_OR_FOOTNOTE.sub(lambda match: rf"<sup>\[{match[1]}\]</sup>" if match[1] else match[0], text)
    options.check_limit("max_cells", text.count("|"), document.location)
    numbered = list(_mended(text.split("\n")))
    lines = [line for _, line in numbered]
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    tokens = parser.parse("\n".join(lines))
    for opening, content in pairwise(tokens):
        if opening.type in ("th_open", "td_open"):
            _keep_what_is_no_markup(content)
    grids, more_warnings = read_generated_html(
        parser.renderer.render(tokens, parser.options, {}), document, options
    )
    has_code = any(token.type in ("fence", "code_block") for token in tokens)
    if not grids and not has_code and is_aligned(document, text[:_SAMPLE_CHARACTERS]):
        return read_aligned(document, options)
    numbers = [number for number, _ in numbered]
    if too_long := [numbers[at] for at in _rows_too_long(tokens, lines)]:
        advice = "the cells beyond the header's last column are left out; write a bar in a value as \\|"
        more_warnings.append(Caution(Harm.LOST, "cells beyond the header", f"{_where(too_long)}: {advice}"))
    if astray := [numbers[at] for at in _rows_astray(tokens, lines)]:
        advice = "a row is left out, as it is indented like code or has no header and line of dashes above it"
        more_warnings.append(Caution(Harm.LOST, "rows outside a table", f"{_where(astray)}: {advice}"))
    return grids, warnings + more_warnings


def _mended(lines: list[str]) -> Iterator[tuple[int, str]]:
    """The lines and their numbers, without the slips that would make Markdown lose a table or its rows."""
    width = 0  # That of the table that is open.
    margin = ""
    gap: list[tuple[int, str]] = []
    for at, line in enumerate(lines):
        if width and _BLANK_OR_COMMENT.fullmatch(line):
            gap.append((at + 1, line))
            continue
        dashes = _dashes_under(lines, at)
        is_row = "|" in line and len(_cells(line)) == width and not dashes
        if not (is_row and _is_between_bars(line)):
            yield from gap
            width = 0 if gap or "|" not in line else width
        gap = []
        if dashes:
            width, margin = len(_cells(line)), dashes[1]
            if at and lines[at - 1].rstrip().endswith(">"):
                yield at + 1, margin  # Only a blank line ends a block of HTML.
        elif width and (own := _dashes_under(lines, at - 1)):
            if len(_cells(line)) != width or re.search("[–—+]", line):
                line = own[1] + "|-" * width + "|"
        elif width and "|" in line and "---" in line and _DASHES.fullmatch(line):
            continue  # A rule between rows, as above a total.
        elif is_row and line.startswith(margin) and not line.lstrip("> \t").startswith("|"):
            line = f"{margin}|{line.removeprefix(margin)}"  # Or a first cell such as `1.` would open a list.
        yield at + 1, line


def _dashes_under(lines: list[str], at: int) -> re.Match[str] | None:
    """The next line, if it makes this one a header. Under a row, dashes are missing values."""
    if at + 1 == len(lines) or "|" not in lines[at] or "|" not in lines[at + 1]:
        return None
    if at and (_is_between_bars(lines[at - 1]) or len(_cells(lines[at - 1])) == len(_cells(lines[at])) > 1):
        return None
    return _DASHES.fullmatch(lines[at + 1])


def _cells(line: str) -> list[str]:
    return _BAR.split(line.lstrip("> \t").rstrip().removeprefix("|").removesuffix("|"))


def _is_between_bars(line: str) -> bool:
    return line.lstrip("> \t").startswith("|") and line.rstrip().endswith("|") and line.count("|") > 1


def _keep_what_is_no_markup(cell: Token) -> None:
    """Markdown would hide the `<String>` of `List<String>`, and make 234 of `2*3*4`."""
    children = cell.children or []
    has_table = all(tag in cell.content for tag in _TABLE_TAGS)
    has_product = re.search(r"\d\*\d", cell.content) is not None
    for child in children:
        if child.type == "html_inline" and not has_table and not _FORMATTING_TAG.match(child.content):
            child.type = "text"
        elif child.type in ("em_open", "em_close") and child.markup == "*" and has_product:
            child.type, child.content = "text", "*"


def _rows_too_long(tokens: list[Token], lines: list[str]) -> Iterator[int]:
    """Markdown drops the cells of a row that go beyond its header, which usually means a bar in a value."""
    width = 0
    for token in tokens:
        if token.type == "table_open":
            width = 0
        elif token.type == "th_open":
            width += 1
        elif token.type == "tr_open" and width and token.map:
            beyond = _cells(lines[token.map[0]])[width:]
            if any(map(str.strip, beyond)):
                yield token.map[0]


def _rows_astray(tokens: list[Token], lines: list[str]) -> Iterator[int]:
    """The lines that look like rows but are in no table. Those in a fence or a comment are meant so."""
    for token in tokens:
        is_comment = token.content.lstrip().startswith("<!--")
        if token.type in ("paragraph_open", "code_block", "html_block") and token.map and not is_comment:
            yield from (at for at in range(*token.map) if _is_between_bars(lines[at]))


def _where(numbers: list[int]) -> str:
    return f"line {numbers[0]}" + (f" and {len(numbers) - 1:,} more" if len(numbers) > 1 else "")
