"""Reads Markdown by rendering it as CommonMark with pipe tables, and reading the page that this gives."""

import re
from collections.abc import Iterable, Iterator
from html import escape
from itertools import pairwise
from textwrap import dedent

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from tablecrf.document import Document
from tablecrf.grid import Grid
from tablecrf.messages import Caution, Harm, amended
from tablecrf.options import Options
from tablecrf.readers.aligned import cells_of, is_aligned, read_aligned
from tablecrf.readers.aligned.bars import cut_short
from tablecrf.readers.aligned.screen import screen_lines
from tablecrf.readers.formats import pipe_cells
from tablecrf.readers.html import read_generated_html
from tablecrf.readers.text import clean_text

# Each line is a setting, a part of one, a comment or blank. Otherwise the dashes are only rules.
_FRONT_MATTER = re.compile(r"\A---\n(?=[\w-]+:)(?:(?:[\w-]+:[^\n]*+|[ #][^\n]*+|- [^\n]*+)?\n)*?---\n")
_FOOTNOTE_MARK = re.compile(r"\[\^([^\s\[\]|]{1,40})\]")
_FOOTNOTE = re.compile(rf"^{_FOOTNOTE_MARK.pattern}:", re.MULTILINE)
_FRAME = re.compile(r"\+[-=:][^\n]*\+\n(?:[|+][^\n]*\n)+\+[-=][^\n]*\+")
# Editors turn hyphens into longer dashes, and some programs print a plus where two lines cross.
_DASHES = re.compile(r"([\s>]*+)\|?\s*+:?[-–—]++:?\s*+(?:[|+]\s*+:?[-–—]++:?\s*+)*+\|?\s*+")
_BAR_IN_VALUE = re.compile(r"`[^`]++`|\[\[[^\[\]]++\]\]|\[[^\[\]]++\](?=\()")
"""Code or the text of a link. In a row with too many cells, a bar there parts none."""
_BLANK_OR_COMMENT = re.compile(r"\s*(<!--.*-->\s*)?")
# The tags that people use to format a cell. Any other is taken for text, as in `List<String>` or `<none>`.
_FORMATTING_TAG = re.compile(
    r"<!--|</?(a|abbr|b|big|br|center|cite|code|del|details|div|em|font|h[1-6r]|i|img|input|ins|kbd|li|mark|nobr"
    r"|ol|p|picture|pre|q|s|samp|small|source|span|strike|strong|sub|summary|sup|time|tt|u|ul|var|wbr)[\s/>]",
    re.IGNORECASE,
)
_TABLE_TAGS = ("<table", "</table>")


def read_markdown(document: Document, options: Options, text: str) -> tuple[list[Grid], list[str]]:
    options.check_limit("max_cells", text.count("|"), document.location)
    source = re.sub(r"\r\n?", "\n", text)
    # Settings for a site generator would be read as a heading. Their lines stay, for the line numbers' sake.
    source = _FRONT_MATTER.sub(lambda match: "\n" * match[0].count("\n"), source)
    source = _FOOTNOTE.sub(r"- [^\1]", source)  # As an item of a list, each has a line of its own.
    numbered = list(_mended(source.split("\n")))
    lines = [line for _, line in numbered]
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    parser.inline.ruler.before("link", "footnote", _footnote_mark)
    tokens = parser.parse("\n".join(lines))
    for opening, content in pairwise(tokens):
        if opening.type in ("th_open", "td_open"):
            _keep_what_is_no_markup(content)
        elif opening.type == "paragraph_open" and opening.map:
            table = _table_in_paragraph(lines[slice(*opening.map)], parser)
            if table:
                content.children = [Token("html_inline", "", 0, content=table)]
                opening.map = None  # Its rows are not astray.
    grids, warnings = read_generated_html(
        parser.renderer.render(tokens, parser.options, {}), document, options
    )
    has_code = any(token.type in ("fence", "code_block") for token in tokens)
    if not grids and not has_code and is_aligned(document, text):
        return read_aligned(document, options, text)
    numbers = [number for number, _ in numbered]
    if too_long := [numbers[at] for at in _rows_too_long(tokens, lines)]:
        advice = "the cells beyond the header's last column are left out; write a bar in a value as \\|"
        warnings.append(Caution(Harm.LOST, "cells beyond the header", f"{_where(too_long)}: {advice}"))
    if astray := [numbers[at] for at in _rows_astray(tokens, lines)]:
        advice = "a row is left out, as it is indented like code or has no header and line of dashes above it"
        warnings.append(Caution(Harm.LOST, "rows outside a table", f"{_where(astray)}: {advice}"))
    last = [grid.id for grid in grids[-1:]]
    return grids, warnings + [amended(warning, grids=last) for warning in cut_short(source)]


def _footnote_mark(state: StateInline, is_trial: bool) -> bool:
    """A rule for the parser, as footnotes are not part of CommonMark."""
    mark = _FOOTNOTE_MARK.match(state.src, state.pos, state.posMax)
    if mark:
        if not is_trial:
            state.push("html_inline", "", 0).content = f"<sup>[{escape(mark[1])}]</sup>"
        state.pos = mark.end()
    return mark is not None


def _table_in_paragraph(lines: list[str], parser: MarkdownIt) -> str:
    """Pandoc's table in a frame, one from a terminal, or rows that lack their line of dashes. Else empty."""
    rows: Iterable[list[str]] = []
    header_rows = 0
    if _FRAME.fullmatch(drawn := dedent("\n".join(lines)).rstrip()):
        rows = cells_of(screen_lines(drawn))
        rules = [line for line in drawn.splitlines() if re.search(r"[-=:]\+", line)]
        header_rows = next((at for at, rule in enumerate(rules[:-1]) if rule.startswith(("+=", "+:="))), 0)
    elif len(lines) > 1 and all(map(_is_between_bars, lines)):
        rows = map(pipe_cells, lines)
    written = []
    for at, row in enumerate(rows):
        tag = "th" if at < header_rows else "td"
        written.append("<tr>")
        for text in row:
            tokens = parser.parseInline(clean_text(text))
            _keep_what_is_no_markup(tokens[0])
            written.append(f"<{tag}>{parser.renderer.render(tokens, parser.options, {})}")
    return f"<table>{''.join(written)}</table>" if written else ""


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
        if 0 < width < len(pipe_cells(line)) and not dashes:
            line = _BAR_IN_VALUE.sub(lambda value: r"\|".join(pipe_cells(value[0])), line)
        is_row = "|" in line and len(pipe_cells(line)) == width and not dashes
        if not (is_row and _is_between_bars(line)):
            yield from gap
            width = 0 if gap or "|" not in line else width
        gap = []
        if dashes:
            width, margin = len(pipe_cells(line)), dashes[1]
            if at and lines[at - 1].rstrip().endswith(">"):
                yield at + 1, margin  # Only a blank line ends a block of HTML.
        elif width and (own := _dashes_under(lines, at - 1)):
            if len(pipe_cells(line)) != width or re.search("[–—+\xa0]", line):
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
    if at and (
        _is_between_bars(lines[at - 1]) or len(pipe_cells(lines[at - 1])) == len(pipe_cells(lines[at])) > 1
    ):
        return None
    return _DASHES.fullmatch(lines[at + 1])


def _is_between_bars(line: str) -> bool:
    return line.lstrip("> \t").startswith("|") and line.rstrip().endswith("|") and line.count("|") > 1


def _keep_what_is_no_markup(cell: Token) -> None:
    """Markdown would hide the `<String>` of `List<String>`, make 234 of `2*3*4`, and 121 of `12[1]`."""
    children = cell.children or []
    has_table = all(tag in cell.content for tag in _TABLE_TAGS)
    has_product = re.search(r"\d\*\*?\d", cell.content) is not None
    for child in children:
        if child.type == "html_inline" and not has_table and not _FORMATTING_TAG.match(child.content):
            child.type = "text"
        elif child.tag in ("em", "strong") and "*" in child.markup and has_product:
            child.type, child.content = "text", child.markup
    for before, link, text in zip(children, children[1:], children[2:]):
        if link.type == "link_open" and before.content.rstrip()[-1:].isdigit() and text.content.isdigit():
            text.type, text.content = "html_inline", f"<sup>[{text.content}]</sup>"


def _rows_too_long(tokens: list[Token], lines: list[str]) -> Iterator[int]:
    """Markdown drops the cells of a row that go beyond its header, which usually means a bar in a value."""
    width = 0
    for token in tokens:
        if token.type == "table_open":
            width = 0
        elif token.type == "th_open":
            width += 1
        elif token.type == "tr_open" and width and token.map:
            beyond = pipe_cells(lines[token.map[0]])[width:]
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
