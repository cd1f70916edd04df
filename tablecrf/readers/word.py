"""Reads a Word file (.docx) by writing its tables, captions and headings as a page for the HTML reader.

The converters that exist drop shading, indentation and the bold that comes from a style. Those are what mark
headers, groups and totals, so the few elements that matter are translated here. Names such as `tcPr` are
those of ECMA-376, part 1, section 17.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape

from tablecrf.document import Document
from tablecrf.errors import SourceError
from tablecrf.grid import Grid
from tablecrf.messages import Caution, Harm
from tablecrf.options import Options
from tablecrf.readers.html import read_generated_html
from tablecrf.readers.sheets import DAMAGE
from tablecrf.readers.sheets.package import Element, Package, attributes, local_name
from tablecrf.readers.text import FIGURE_CAPTION, TABLE_CAPTION

Properties = dict[str, dict[str, str]]
"""The attributes of each child of an element such as `rPr`, by local name."""

# These only wrap content. Deleted and moved-away text, and text boxes, are not among them.
_WRAPPERS = {"sdt", "sdtContent", "customXml", "smartTag", "ins", "moveTo", "fldSimple", "dir", "bdo"}
_CHARACTERS = {
    "tab": " ",
    "br": "<br>",
    "cr": "<br>",
    "noBreakHyphen": "-",
    "drawing": "<img>",
    "pict": "<img>",
}
_SYMBOLS = {
    "F0FC": "✓",
    "F0FB": "✗",
    "F0FE": "☑",
    "F0A8": "☐",
    "F02D": "−",
    "F0B1": "±",
    "F06D": "µ",
    "F0A3": "≤",
    "F0B3": "≥",
}
_PARTS_OF_EQUATION = {"num": " {}", "den": "/{}", "sup": "^{}", "sub": "_{}"}
_AROUND_EQUATION = {"d": "({})", "rad": "√({})"}
_ALIGNMENTS = {"center": "center", "right": "right", "end": "right"}
_OFF = ("0", "false", "off", "none", "nil")
_TWIPS_IN_POINT = 20
_FIRST_ROW_BIT = 0x20
_MOST_INHERITANCE = 20  # A style that is based on itself must not loop.


def read_word(document: Document, options: Options) -> tuple[list[Grid], list[str]]:
    try:
        translator = _Translator(Package(document, options))
        page = translator.page()
    except DAMAGE as error:
        detail = " ".join(str(error).split())[:100]
        raise SourceError(document.location, f"the Word file is truncated or damaged ({detail})") from error
    grids, warnings = read_generated_html(page, document, options)
    if translator.has_tracked_changes:
        text = "a table has tracked changes, which are read as if they were all accepted"
        warnings.append(Caution(Harm.LEFT_OUT, "tracked changes", text))
    return grids, warnings


def _children(parent: Element, *names: str) -> Iterator[Element]:
    for child in parent.iterchildren("{*}*"):
        if local_name(child) in names:
            yield child
        elif local_name(child) in _WRAPPERS:
            yield from _children(child, *names)


def _is_prompt(run: Element) -> bool:
    """Whether it is what a field of a form shows until it is filled in, such as `Click to enter text`."""
    field = next(run.iterancestors("{*}sdt"), None)
    return field is not None and _is_on(_properties(field, "sdtPr"), "showingPlcHdr")


def _equation(element: Element) -> str:
    """On one line, and with signs between its parts, so that a half does not become 12."""
    name = local_name(element)
    if name == "t":
        return element.text or ""
    text = "".join(map(_equation, element.iterchildren("{*}*"))) if name != "del" else ""
    if text and name in _PARTS_OF_EQUATION:
        return _PARTS_OF_EQUATION[name].format(text if text.isalnum() else f"({text})")
    return _AROUND_EQUATION.get(name, "{}").format(text)


def _properties(parent: Element | None, name: str) -> Properties:
    element = None if parent is None else parent.find("{*}" + name)
    return (
        {}
        if element is None
        else {local_name(each): attributes(each) for each in element.iterchildren("{*}*")}
    )


def _value(properties: Properties, name: str) -> str:
    return properties.get(name, {}).get("val", "")


def _is_on(properties: Properties, name: str) -> bool:
    return name in properties and _value(properties, name) not in _OFF


@dataclass
class _Cell:
    content: str
    style: str = ""
    width: int = 1
    height: int = 1


class _Translator:
    def __init__(self, package: Package) -> None:
        main = next(
            (part for kind, part in package.relations("").values() if kind == "officeDocument"),
            "word/document.xml",
        )
        self._root = package.parse(main)
        self._relations = package.relations(main)
        parts = {
            kind: package.parse(part)
            for kind, part in self._relations.values()
            if kind in ("styles", "footnotes") and part in package
        }
        self._styles = {attributes(each).get("styleId"): each for each in parts.get("styles", ())}
        self._footnotes = {attributes(each).get("id"): each for each in parts.get("footnotes", ())}
        self._footnote_numbers = {
            each: at for at, each in enumerate(self._root.iter("{*}footnoteReference"), 1)
        }
        self._inherited_cache: dict[tuple[str, str, str], Properties] = {}
        self.has_tracked_changes = False

    def page(self) -> str:
        body = "".join(self._blocks(each, {}) for each in _children(self._root, "body"))
        # A table may also float in a text box. Word writes each box twice, the second time for old programs.
        boxes = (
            box for box in self._root.iter("{*}txbxContent") if not list(box.iterancestors("{*}Fallback"))
        )
        return body + "".join(self._blocks(box, {}) for box in boxes if box.find("{*}tbl") is not None)

    def _inherited(self, style_id: str, name: str, part: str = "") -> Properties:
        """The `name` properties of a style and of those it is based on.

        `part` names a part of a table style.
        """
        key = (style_id, name, part)
        if key not in self._inherited_cache:
            found: Properties = {}
            for _ in range(_MOST_INHERITANCE):
                style = self._styles.get(style_id)
                if style is None:
                    break
                parts = (
                    each for each in _children(style, "tblStylePr") if attributes(each).get("type") == part
                )
                found = _properties(next(parts, None) if part else style, name) | found
                style_id = attributes(style.find("{*}basedOn")).get("val", "")
            self._inherited_cache[key] = found
        return self._inherited_cache[key]

    def _blocks(self, parent: Element, font: Properties) -> str:
        """The paragraphs and tables of the body or of a cell.

        `font` is what the table's style gives their text.
        """
        blocks = [each for each in _children(parent, "p", "tbl") if local_name(each) == "tbl" or len(each)]
        captions = self._captions(blocks)
        used = set(captions.values())
        written = []
        for block in blocks:
            if local_name(block) == "tbl":
                written.append(self._table(block, captions.get(block)))
            elif block not in used:
                written.append(self._paragraph(block, font))
        return "".join(written)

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
        style = self._styles.get(_value(_properties(paragraph, "pPr"), "pStyle"))
        name = "" if style is None else attributes(style.find("{*}name")).get("val", "")
        return bool(TABLE_CAPTION.match(text)) or (
            "caption" in name.lower() and not FIGURE_CAPTION.match(text)
        )

    def _layout(self, paragraph: Element | None) -> Properties:
        own = _properties(paragraph, "pPr")
        return self._inherited(_value(own, "pStyle"), "pPr") | own

    def _paragraph(self, paragraph: Element, font: Properties) -> str:
        layout = self._layout(paragraph)
        level = _value(layout, "outlineLvl")
        tag = f"h{int(level) + 1}" if level in tuple("012345") else "li" if "numPr" in layout else "p"
        return (
            f"<{tag}>{self._runs(paragraph, font | self._inherited(_value(layout, 'pStyle'), 'rPr'))}</{tag}>"
        )

    def _runs(self, parent: Element, font: Properties) -> str:
        written = []
        for child in _children(parent, "r", "hyperlink", "oMath", "oMathPara"):
            if local_name(child) == "r":
                written.append("" if _is_prompt(child) else self._run(child, font))
            elif local_name(child) != "hyperlink":
                written.append(escape(_equation(child)))
            elif target := self._relations.get(attributes(child).get("id", "")):
                written.append(f'<a href="{escape(target[1])}">{self._runs(child, font)}</a>')
            else:
                written.append(self._runs(child, font))
        return "".join(written)

    def _run(self, run: Element, inherited: Properties) -> str:
        own = _properties(run, "rPr")
        font = inherited | self._inherited(_value(own, "rStyle"), "rPr") | own
        text = "".join(map(self._text, run.iterchildren("{*}*")))
        is_raised = _value(font, "vertAlign") == "superscript" or run.find("{*}footnoteReference") is not None
        tags = {"sup": is_raised, "b": _is_on(font, "b"), "i": _is_on(font, "i"), "u": _is_on(font, "u")}
        tags["s"] = _is_on(font, "strike") or _is_on(font, "dstrike")
        for tag, applies in tags.items():
            text = f"<{tag}>{text}</{tag}>" if applies and text else text
        return f"<span hidden>{text}</span>" if _is_on(font, "vanish") else text

    def _text(self, element: Element) -> str:
        name = local_name(element)
        if name == "t":
            # Leading spaces indent a label, and HTML would drop plain ones.
            return re.sub(r"^  +", lambda spaces: "\xa0" * len(spaces[0]), escape(element.text or ""))
        if name == "footnoteReference":
            return str(self._footnote_numbers.get(element, ""))
        if name == "sym":
            return _SYMBOLS.get(attributes(element).get("char", "").upper(), "\ufffd")
        return _CHARACTERS.get(name, "")

    def _table(self, table: Element, caption: Element | None) -> str:
        self.has_tracked_changes |= next(table.iter("{*}ins", "{*}del"), None) is not None
        rows = [row for row in _children(table, "tr") if "del" not in _properties(row, "trPr")]
        written = ["" if caption is None else f"<caption>{self._runs(caption, {})}</caption>"]
        for row, cells in zip(rows, list(self._cells_of_rows(table, rows))):
            tag = "th" if _is_on(_properties(row, "trPr"), "tblHeader") else "td"
            written.append("<tr>")
            for cell in cells:
                spans = f' colspan="{cell.width}"' * (cell.width > 1) + f' rowspan="{cell.height}"' * (
                    cell.height > 1
                )
                written.append(f'<{tag}{spans} style="{escape(cell.style)}">{cell.content}</{tag}>')
        for reference in table.iter("{*}footnoteReference"):
            footnote = self._footnotes.get(attributes(reference).get("id"))
            if footnote is not None:
                text = escape("".join(each.text or "" for each in footnote.iter("{*}t")).strip())
                width = max(len(table.findall("{*}tblGrid/{*}gridCol")), 1)
                written.append(f'<tr><td colspan="{width}"><sup>{self._text(reference)}</sup> {text}')
        return f"<table>{''.join(written)}</table>"

    def _cells_of_rows(self, table: Element, rows: list[Element]) -> Iterator[list[_Cell]]:
        """Word writes a cell for each row of a merged one. HTML wants it once, with its height."""
        settings = _properties(table, "tblPr")
        look = settings.get("tblLook", {})
        marks_first_row = (
            look.get("firstRow") in ("1", "true") or int(look.get("val", "0"), base=16) & _FIRST_ROW_BIT
        )
        above: dict[int, _Cell] = {}
        for row in rows:
            part = "firstRow" if row is rows[0] and marks_first_row else ""
            column = int(_value(_properties(row, "trPr"), "gridBefore") or 0)
            cells = [_Cell("", width=column)] if column else []
            starting_here: dict[int, _Cell] = {}
            for element in _children(row, "tc"):
                own = _properties(element, "tcPr")
                cell = self._cell(element, _value(settings, "tblStyle"), part)
                width = cell.width
                if "vMerge" in own and _value(own, "vMerge") != "restart" and column in above:
                    cell = above[column]
                    cell.height += 1
                elif "hMerge" in own and _value(own, "hMerge") != "restart" and cells:
                    cells[-1].width += width
                else:
                    cells.append(cell)
                starting_here[column] = cell
                column += width
            above = starting_here
            yield cells

    def _cell(self, element: Element, table_style: str, part: str) -> _Cell:
        own = self._inherited(table_style, "tcPr", part) | _properties(element, "tcPr")
        layout = self._layout(next(_children(element, "p"), None))
        styles = []
        if re.fullmatch("[0-9A-Fa-f]{6}", fill := own.get("shd", {}).get("fill", "")):
            styles.append(f"background:#{fill}")
        if alignment := _ALIGNMENTS.get(_value(layout, "jc")):
            styles.append(f"text-align:{alignment}")
        indents = [layout.get("ind", {}).get(side, "") for side in ("left", "start", "firstLine")]
        if twips := sum(int(each) for each in indents if each.isdigit()):
            styles.append(f"padding-left:{twips / _TWIPS_IN_POINT}pt")
        content = self._blocks(element, self._inherited(table_style, "rPr", part))
        return _Cell(content, ";".join(styles), max(int(_value(own, "gridSpan") or 1), 1))
