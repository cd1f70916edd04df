"""Reads a Word file (.docx) by writing its tables, captions and headings as a page for the HTML reader.

The converters that exist drop shading, indentation and the bold that comes from a style. Those are what mark
headers, groups and totals, so the few elements that matter are translated here: paragraphs and tables in this
module, and what a paragraph holds in `text`. Names such as `tcPr` are those of ECMA-376, part 1, section 17.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from html import escape

from tablecrf.document import Document
from tablecrf.errors import SourceError
from tablecrf.grid import Grid
from tablecrf.messages import Caution, Harm
from tablecrf.options import Options
from tablecrf.readers.html import embedded_html, read_generated_html
from tablecrf.readers.sheets import DAMAGE
from tablecrf.readers.sheets.package import Element, Package, attributes, local_name
from tablecrf.readers.superscripts import AS_SUPERSCRIPT
from tablecrf.readers.symbols import UNKNOWN
from tablecrf.readers.word.markup import Properties, Styles, children, is_on, overlaid, properties, value
from tablecrf.readers.word.numbering import Lists
from tablecrf.readers.word.text import END_HIDE, HIDE, Runs
from tablecrf.values.signs import MINUS_SIGNS, is_unsigned_figure
from tablecrf.values.titles import is_figure_title, is_numbered_title

_PARTS = ("styles", "numbering", "settings", "footnotes", "endnotes")
_ALIGNMENTS = {"center": "center", "right": "right", "end": "right"}
_HEADING_LEVELS = tuple("012345")
_HIDDEN_TEXT_OR_TAG = re.compile(rf"{HIDE}.*?{END_HIDE}|<(?!img)[^<>]*>", re.DOTALL)
_TWIPS_IN_POINT = 20
_FIRST_ROW_BIT = 0x20
_MARGINS = ("header", "footer", "footnotes", "endnotes")
_MOST_LETTERHEAD_ROWS = 2
"""A table with no more rows of several texts only lays out a letterhead."""

_TRACKED_CHANGES = Caution(
    Harm.LEFT_OUT,
    "tracked changes",
    "a table has tracked changes, which are read as if they were all accepted",
)
_UNKNOWN_SYMBOL = Caution(
    Harm.LOST, "unknown symbols", f"a symbol that has no known character is shown as {UNKNOWN}"
)
_EMBEDDED_SHEET = Caution(
    Harm.LOST,
    "embedded files",
    "an embedded spreadsheet is left out; open it from Word and save it as xlsx",
    grids=(),
)
_TABLE_IN_MARGIN = Caution(
    Harm.LEFT_OUT, "tables in margins", "a table in a page's header or footer, or in a note, is left out"
)
_UNREAD_PART = Caution(
    Harm.LOST,
    "embedded files",
    "an embedded file is left out; open and save the document in Word to merge it",
    grids=(),
)


def read_word(document: Document, options: Options) -> tuple[list[Grid], list[str]]:
    try:
        translator = _Translator(Package(document, options), options)
        page = translator.page()
    except DAMAGE as error:
        detail = " ".join(str(error).split())[:100]
        raise SourceError(document.location, f"the Word file is truncated or damaged ({detail})") from error
    grids, warnings = read_generated_html(page, document, options)
    for grid in grids:
        if any(UNKNOWN in text for row in grid.rows for text in row.texts):
            grid.warnings.append(_UNKNOWN_SYMBOL)
    return grids, warnings + list(dict.fromkeys(translator.warnings))


@dataclass
class _Cell:
    content: str
    style: str = ""
    width: int = 1
    continues: bool = False
    """It is a lower part of the merged cell above it, and has that cell's content."""

    @property
    def shows_nothing(self) -> bool:
        return not _HIDDEN_TEXT_OR_TAG.sub("", self.content).strip()

    @property
    def is_hidden(self) -> bool:
        return HIDE in self.content and self.shows_nothing


_Row = dict[int, _Cell]
"""By the column in which each cell starts."""


def _is_hidden(row: _Row) -> bool:
    """Word hides only text. Where that is all that a row or a cell has, the row or the cell is hidden."""
    own = [cell for cell in row.values() if not cell.continues]
    return any(cell.is_hidden for cell in own) and all(cell.shows_nothing for cell in own)


def _written_rows(rows: list[_Row], tags: list[str]) -> Iterator[str]:
    """Word has a cell for each row of a merged one. HTML wants it once, with its height.

    A browser does not count hidden rows in that height, so a merged cell begins again at their edges.
    """
    hidden = list(map(_is_hidden, rows))

    def is_spanned(at: int, column: int) -> bool:
        return at < len(rows) and hidden[at] == hidden[at - 1] and rows[at].get(column, _Cell("")).continues

    for at, (row, tag) in enumerate(zip(rows, tags)):
        yield "<tr hidden>" if hidden[at] else "<tr>"
        for column, cell in row.items():
            if is_spanned(at, column):
                continue
            height = 1
            while is_spanned(at + height, column):
                height += 1
            content, style = cell.content, cell.style
            if cell.is_hidden:
                content = content.replace(HIDE, "<span>")
                style += "" if hidden[at] else ";visibility:hidden"
            spans = f' colspan="{cell.width}" rowspan="{height}"' if cell.width * height > 1 else ""
            yield f'<{tag}{spans} style="{escape(style)}">{content}</{tag}>'


def _may_hold_data(table: Element) -> bool:
    texts = (
        sum(cell.find(".//{*}t") is not None for cell in children(row, "tc")) for row in children(table, "tr")
    )
    return sum(count > 1 for count in texts) > _MOST_LETTERHEAD_ROWS


class _Translator:
    def __init__(self, package: Package, options: Options, *, is_embedded: bool = False) -> None:
        self._package = package
        self._options = options
        self._is_embedded = is_embedded
        mains = (part for kind, part in package.relations("").values() if kind == "officeDocument")
        main = next(mains, "word/document.xml")
        self._root = package.parse(main)
        self._relations = package.relations(main)
        parts = {
            kind: package.parse(part)
            for kind, part in self._relations.values()
            if kind in _PARTS and part in package
        }
        self._styles = Styles(parts.get("styles", ()))
        self._lists = Lists(parts.get("numbering", ()), self._styles)
        self._runs = Runs(self._root, parts, self._relations, self._styles)
        self._font = properties(parts.get("styles", self._root).find("{*}docDefaults/{*}rPrDefault"), "rPr")
        self.warnings: list[str] = []

    def _warn_of_unread_tables(self) -> None:
        programs = (each.get("ProgID", "") for each in self._root.iter("{*}OLEObject"))
        if any(program.startswith(("Excel.Sheet", "opendocument.CalcDocument")) for program in programs):
            self.warnings.append(_EMBEDDED_SHEET)
        margins = {
            part for kind, part in self._relations.values() if kind in _MARGINS and part in self._package
        }
        if any(_may_hold_data(each) for part in margins for each in self._package.parse(part).iter("{*}tbl")):
            self.warnings.append(_TABLE_IN_MARGIN)

    def page(self) -> str:
        self._warn_of_unread_tables()
        body = "".join(self._blocks(each, {}) for each in children(self._root, "body"))
        # A table may also float in a text box. Word writes each box twice, the second time for old programs.
        boxes = (
            box for box in self._root.iter("{*}txbxContent") if not list(box.iterancestors("{*}Fallback"))
        )
        return body + "".join(self._blocks(box, {}) for box in boxes if box.find("{*}tbl") is not None)

    def _blocks(self, parent: Element, font: Properties) -> str:
        """The paragraphs and tables of the body or of a cell. `font` is what the table's style gives them."""
        blocks = [
            each for each in children(parent, "p", "tbl", "altChunk") if local_name(each) != "p" or len(each)
        ]
        captions = self._captions(blocks)
        used = set(captions.values())
        written = []
        for block in blocks:
            if local_name(block) == "tbl":
                written.append(self._table(block, captions.get(block)))
            elif local_name(block) == "altChunk":
                written.append(self._embedded(block))
            elif block not in used:
                written.append(self._paragraph(block, font, in_cell=local_name(parent) == "tc"))
        return "".join(written)

    def _embedded(self, chunk: Element) -> str:
        """A file that a program has put in, and that Word would merge into the text when it opens it."""
        _, part = self._relations.get(attributes(chunk).get("id", ""), ("", ""))
        if part not in self._package:
            self.warnings.append(_UNREAD_PART)
            return ""
        with self._package.open(part) as stream:
            document = Document(f"{self._package.location}/{part}", stream.read())
        if document.content.startswith(b"PK") and not self._is_embedded:  # Or it could hold itself.
            inner = _Translator(self._package.inner(document), self._options, is_embedded=True)
            inner.warnings = self.warnings
            return inner.page()
        if document.content.startswith((b"PK", b"{\\rtf")) or part.endswith(".xml"):
            self.warnings.append(_UNREAD_PART)
            return ""
        text, warnings = embedded_html(document, self._options)
        self.warnings += warnings
        return f"<div>{text}</div>"

    def _captions(self, blocks: list[Element]) -> dict[Element, Element]:
        """The caption of each table: the paragraph before it, or else the one after it."""
        captions: dict[Element, Element] = {}
        for at, block in enumerate(blocks):
            for neighbour in blocks[max(at - 1, 0) : at + 2] if local_name(block) == "tbl" else ():
                is_free = block not in captions and neighbour not in captions.values()
                if is_free and local_name(neighbour) == "p" and self._is_caption(neighbour):
                    captions[block] = neighbour
        return captions

    def _is_caption(self, paragraph: Element) -> bool:
        text = "".join(each.text or "" for each in paragraph.iter("{*}t"))
        style = self._styles.name(value(properties(paragraph, "pPr"), "pStyle"))
        return is_numbered_title(text) or ("caption" in style.lower() and not is_figure_title(text))

    def _paragraph(self, paragraph: Element, font: Properties, *, in_cell: bool, tag: str = "") -> str:
        layout = self._styles.layout(paragraph)
        font = overlaid(self._font | font, self._styles.inherited(value(layout, "pStyle"), "rPr"))
        text = self._runs.html(paragraph, font)
        ending = self._styles.font(paragraph.find("{*}pPr"), font)
        is_counted = not is_on(ending, "vanish") and "del" not in ending and "moveFrom" not in ending
        label, is_bullet = self._lists.label(layout) if is_counted else ("", False)
        level = value(layout, "outlineLvl")
        if not tag and level in _HEADING_LEVELS:
            tag = f"h{int(level) + 1}"
            label = label if in_cell else ""  # The number of a section says nothing about its tables.
        # A bullet alone may be a tick. Word also makes a bullet of the minus when `- 200` is typed.
        is_minus = (
            is_bullet and label in MINUS_SIGNS and is_unsigned_figure(_HIDDEN_TEXT_OR_TAG.sub("", text))
        )
        if label and (is_minus or not (is_bullet and text)):
            text = f"{escape(label)} {text}"
        tag = tag or ("li" if "numPr" in layout and (is_bullet or not label) else "p")
        return f"<{tag}>{text}</{tag}>"

    def _table(self, table: Element, caption: Element | None) -> str:
        if next(table.iter("{*}ins", "{*}del", "{*}moveTo"), None) is not None:
            self.warnings.append(_TRACKED_CHANGES)
        earlier_notes, self._runs.notes_met = self._runs.notes_met, []
        written = ["" if caption is None else self._paragraph(caption, {}, in_cell=False, tag="caption")]
        rows = [row for row in children(table, "tr") if "del" not in properties(row, "trPr")]
        tags = ["th" if is_on(properties(row, "trPr"), "tblHeader") else "td" for row in rows]
        written += _written_rows(list(self._cells_of_rows(table, rows)), tags)
        width = max(len(table.findall("{*}tblGrid/{*}gridCol")), 1)
        for mark, note in list(self._runs.notes_met):
            written.append(f'<tr><td colspan="{width}">{self._note(mark, note)}</td>')
        self._runs.notes_met = earlier_notes
        return f"<table>{''.join(written)}</table>"

    def _note(self, mark: str, note: Element) -> str:
        text = " ".join(self._runs.html(paragraph, self._font) for paragraph in note.iter("{*}p"))
        if not mark.isalnum() or text.startswith("<sup>"):  # A note repeats its custom mark.
            text = re.sub(rf"^((?:<\w+>)*){re.escape(mark)}", r"\1", text)
        return f"{mark.translate(AS_SUPERSCRIPT)} {text}"

    def _cells_of_rows(self, table: Element, rows: list[Element]) -> Iterator[_Row]:
        settings = properties(table, "tblPr")
        look = settings.get("tblLook", {})
        marks_first_row = (
            look.get("firstRow") in ("1", "true") or int(look.get("val", "0"), base=16) & _FIRST_ROW_BIT
        )
        above: _Row = {}
        for row in rows:
            part = "firstRow" if row is rows[0] and marks_first_row else ""
            column = int(value(properties(row, "trPr"), "gridBefore") or 0)
            cells = {0: _Cell("", width=column)} if column else {}
            for element in children(row, "tc"):
                own = properties(element, "tcPr")
                width = max(int(value(own, "gridSpan") or 1), 1)
                if "hMerge" in own and value(own, "hMerge") != "restart" and cells:
                    cells[max(cells)].width += width
                elif "vMerge" in own and value(own, "vMerge") != "restart" and column in above:
                    cells[column] = replace(above[column], width=width, continues=True)
                else:
                    cells[column] = self._cell(element, value(settings, "tblStyle"), part, width)
                column += width
            for start, cell in cells.items():  # A merged cell is a rectangle.
                cell.continues = cell.continues and cell.width == above[start].width
            above = cells
            yield cells

    def _cell(self, element: Element, table_style: str, part: str, width: int) -> _Cell:
        own = self._styles.inherited(table_style, "tcPr", part) | properties(element, "tcPr")
        layout = self._styles.layout(next(children(element, "p"), None))
        styles = []
        if re.fullmatch("[0-9A-Fa-f]{6}", fill := own.get("shd", {}).get("fill", "")):
            styles.append(f"background:#{fill}")
        if alignment := _ALIGNMENTS.get(value(layout, "jc")):
            styles.append(f"text-align:{alignment}")
        indents = [layout.get("ind", {}).get(side, "") for side in ("left", "start", "firstLine")]
        if twips := sum(int(each) for each in indents if each.isdigit()):
            styles.append(f"padding-left:{twips / _TWIPS_IN_POINT}pt")
        content = self._blocks(element, self._styles.inherited(table_style, "rPr", part))
        return _Cell(content, ";".join(styles), width)
