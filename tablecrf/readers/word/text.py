"""Writes the runs of a paragraph as HTML: their text, symbols, fields, pictures and marks of notes."""

import re
from dataclasses import dataclass
from html import escape

from tablecrf.readers.sheets.package import Element, attributes, local_name
from tablecrf.readers.symbols import UNKNOWN, as_shown, is_symbol_font
from tablecrf.readers.word.markup import Properties, Styles, children, is_on, properties, value
from tablecrf.readers.word.numbering import spelt

HIDE, END_HIDE = "<span hidden>", "</span>"

_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "<br>", "cr": "<br>", "noBreakHyphen": "-"}
_TAGS = {"b": "b", "i": "i", "u": "u", "strike": "s", "dstrike": "s"}
_NOTE_FORMATS = {"footnote": "decimal", "endnote": "lowerRoman"}
_PARTS_OF_EQUATION = {"num": " {}", "den": "/{}", "sup": "^{}", "sub": "_{}", "deg": "[{}]"}
_AROUND_EQUATION = {"d": "({})", "rad": "√({})"}
_TAB_IN_FIGURES = re.compile(r"(\d(?:<[^<>]*>| )*+)\t(?=(?:<[^<>]*>|\s)*+\d)")
_INDENT = re.compile(r"^((?:<[^<>]*>)*+)(\t[ \t]*| [ \t]+)")
_OF_SYMBOL_FONT = re.compile("[\uf000-\uf0ff]")
_SYMBOL_FIELD = re.compile(r'\s*SYMBOL\s+(\d{1,4}|6\d{4})\b(?:.*\\f\s*"([^"]*)")?', re.IGNORECASE)
_RUBY_FIELD = re.compile(r"\s*EQ\b.*\\o\S*\(\\s\\up ?\d+\([^()]*\)[,;]([^()]*)\)", re.IGNORECASE)
_FRACTION_FIELD = re.compile(r"\s*EQ\s+\\f ?\((\w+)[,;](\w+)\)", re.IGNORECASE)
# In half points. Programs that convert PDFs shift whole words by less than this, to line them up.
_LEAST_RISE = 6
_LEAST_RISE_IF_SMALLER = 2
_USUAL_SIZE = 22


@dataclass
class _Field:
    """One that has begun and not yet ended. Its code comes first, and then any result that was saved."""

    start: Element
    code: str = ""
    is_in_code: bool = True
    has_result: bool = False


class Runs:
    def __init__(
        self, root: Element, parts: dict[str, Element], relations: dict[str, tuple[str, str]], styles: Styles
    ) -> None:
        self._relations = relations
        self._styles = styles
        self._fields: list[_Field] = []
        self._notes: dict[Element, tuple[str, Element | None]] = {}
        for kind in _NOTE_FORMATS:
            self._number_notes(kind, root, parts)
        self.notes_met: list[tuple[str, Element]] = []
        """The mark and the body of each note that the runs so far refer to."""

    def _number_notes(self, kind: str, root: Element, parts: dict[str, Element]) -> None:
        bodies = {attributes(each).get("id"): each for each in parts.get(f"{kind}s", ())}
        section = root.find("{*}body/{*}sectPr")
        settings = properties(parts.get("settings"), f"{kind}Pr") | properties(section, f"{kind}Pr")
        number = int(value(settings, "numStart") or 1)
        for reference in root.iter(f"{{*}}{kind}Reference"):
            mark = ""
            if attributes(reference).get("customMarkFollows") not in ("1", "true", "on"):
                mark = spelt(number, value(settings, "numFmt") or _NOTE_FORMATS[kind])
                number += 1
            self._notes[reference] = mark, bodies.get(attributes(reference).get("id"))

    def html(self, paragraph: Element, inherited: Properties) -> str:
        self._fields = []  # A field that never ends must not swallow the paragraphs after it.
        text = _TAB_IN_FIGURES.sub(r"\1<br>", self._runs(paragraph, inherited))  # Or 22 and 150 make 22 150.
        # Leading blanks indent a label, and HTML would drop plain ones.
        return _INDENT.sub(lambda found: found[1] + "\xa0" * len(found[2].expandtabs(4)), text)

    def _runs(self, parent: Element, inherited: Properties) -> str:
        runs = children(parent, "r", "oMath", "oMathPara", "fldSimple")
        fonts = {run: self._styles.font(run, inherited) for run in runs}
        line: Properties = {}
        if any("position" in font for font in fonts.values()):
            printed = [font for run, font in fonts.items() if (run.findtext("{*}t") or "").strip()]
            line = max(printed, key=lambda font: (_size(font), -_height(font)), default={})
        return "".join(self._run(run, font, line) for run, font in fonts.items())

    def _run(self, run: Element, font: Properties, line: Properties) -> str:
        """`line` is the font of the text that stands on the line."""
        if local_name(run) == "fldSimple":  # One with a result is only a wrapper.
            return escape(_unsaved_result(_Field(run, attributes(run).get("instr", ""))))
        if local_name(run) != "r":
            return escape(_equation(run))
        text = "".join(self._piece(each, font) for each in children(run))
        control = properties(next(run.iterancestors("{*}sdt"), None), "sdtPr")
        if not text or (is_on(control, "showingPlcHdr") and "checkbox" not in control):
            return ""  # An empty control shows a prompt, such as `Click to enter text`.
        if "checkbox" in control:
            text = text.replace("☒", "☑")
        tags = [tag for name, tag in _TAGS.items() if is_on(font, name)]
        references = [each for each in children(run) if each in self._notes]
        if _is_raised(font, line) or any(not self._notes[each][0] for each in references):
            tags.insert(0, "sup")
        elif value(font, "vertAlign") == "subscript":
            tags.insert(0, "sub")
        for tag in tags:
            text = f"<{tag}>{text}</{tag}>"
        if link := self._relations.get(
            attributes(next(run.iterancestors("{*}hyperlink"), None)).get("id", "")
        ):
            text = f'<a href="{escape(link[1])}">{text}</a>'
        return f"{HIDE}{text}{END_HIDE}" if is_on(font, "vanish") else text

    def _piece(self, element: Element, font: Properties) -> str:
        name = local_name(element)
        if name == "fldChar":
            return escape(self._field_edge(element))
        if any(field.is_in_code for field in self._fields):
            self._fields[-1].code += element.text or ""
            return ""
        if self._fields and name in ("t", "sym"):
            self._fields[-1].has_result = True
        if name == "t":
            return escape(_shown(element.text or "", font))
        if name == "sym":
            symbol = attributes(element)
            return escape(_symbol(int(symbol.get("char", "20"), base=16), symbol.get("font", "")))
        if name == "ruby":  # A word with its reading printed above it.
            return "".join(self._runs(base, font) for base in children(element, "rubyBase"))
        if name in ("drawing", "pict", "object"):
            return _picture(element)
        if element in self._notes:
            return self._mark(element, font)
        return _CHARACTERS.get(name, "")

    def _mark(self, reference: Element, font: Properties) -> str:
        """A custom mark is the text that follows, so nothing is written for it here."""
        mark, body = self._notes[reference]
        if body is not None:
            custom = (
                ""
                if mark
                else "".join(self._piece(each, font) for each in reference.itersiblings("{*}t", "{*}sym"))
            )
            self.notes_met.append((mark or custom, body))
        # The comma shows it to be one of a list of marks, and so no power, nor a digit of the next mark.
        return f"<sup>{mark},</sup>" if mark else ""

    def _field_edge(self, edge: Element) -> str:
        kind = attributes(edge).get("fldCharType")
        if kind == "begin":
            self._fields.append(_Field(edge))
        elif kind == "separate" and self._fields:
            self._fields[-1].is_in_code = False
        elif self._fields:
            field = self._fields.pop()
            if not field.has_result and not any(outer.is_in_code for outer in self._fields):
                return _unsaved_result(field)
        return ""


def _unsaved_result(field: _Field) -> str:
    """Word draws these fields from their settings, and saves no text for them."""
    form = field.start.find("{*}ffData")
    if box := properties(form, "checkBox"):
        return "☑" if is_on(box, "checked" if "checked" in box else "default") else "☐"
    if choice := properties(form, "ddList"):
        entries = [attributes(each).get("val", "") for each in field.start.iter("{*}listEntry")]
        at = int(value(choice, "result") or value(choice, "default") or 0)
        return entries[at] if 0 <= at < len(entries) else ""
    if symbol := _SYMBOL_FIELD.match(field.code):
        return _symbol(int(symbol[1]), symbol[2] or "")
    if fraction := _FRACTION_FIELD.match(field.code):
        return f" {fraction[1]}/{fraction[2]}"
    ruby = _RUBY_FIELD.match(field.code)
    return ruby[1] if ruby else ""


def _shown(text: str, font: Properties) -> str:
    fonts = font.get("rFonts", {})
    usual, others = fonts.get("ascii", ""), fonts.get("hAnsi", "")
    if not is_symbol_font(usual) and not is_symbol_font(others):
        return _OF_SYMBOL_FONT.sub(UNKNOWN, text)
    return "".join(as_shown(each, usual if each.isascii() else others or usual, UNKNOWN) for each in text)


def _symbol(code: int, font: str) -> str:
    return _OF_SYMBOL_FONT.sub(UNKNOWN, as_shown(chr(code), font, UNKNOWN))


def _is_raised(font: Properties, line: Properties) -> bool:
    if value(font, "vertAlign") == "superscript":
        return True
    if "position" not in font and "position" not in line:
        return False
    least = _LEAST_RISE_IF_SMALLER if _size(font) < _size(line) else _LEAST_RISE
    return _height(font) - _height(line) >= least


def _size(font: Properties) -> float:
    return _half_points(value(font, "sz")) or _USUAL_SIZE


def _height(font: Properties) -> float:
    return _half_points(value(font, "position"))


def _half_points(measure: str) -> float:
    found = re.fullmatch(r"(-?\d+(?:\.\d+)?)(pt)?", measure)
    return float(found[1]) * (2 if found[2] else 1) if found else 0


def _picture(element: Element) -> str:
    """Its alt text, or the words in a text box, stand in for a cell's text. A drawn line is nothing."""
    lines = (
        "".join(each.text or "" for each in line.iter("{*}t"))
        for line in element.iterfind(".//{*}txbxContent/{*}p")
    )
    labels = (each.get("descr") or each.get("alt") for each in element.iter("{*}docPr", "{*}shape"))
    label = " ".join(lines).strip() or next(filter(None, labels), "")
    is_picture = next(element.iter("{*}inline", "{*}blip", "{*}imagedata"), None) is not None
    return f'<img alt="{escape(label)}">' if label or is_picture else ""


def _equation(element: Element) -> str:
    """On one line, and with signs between its parts, so that a half does not become 12."""
    name = local_name(element)
    if name == "t":
        return element.text or ""
    text = "".join(map(_equation, element.iterchildren("{*}*"))) if name != "del" else ""
    if name == "e" and next(element.itersiblings("{*}e"), None) is not None:
        return f"{text}; "  # An item in brackets, a line, or an entry of a matrix.
    if text and name in _PARTS_OF_EQUATION:
        return _PARTS_OF_EQUATION[name].format(text if text.isalnum() else f"({text})")
    return _AROUND_EQUATION.get(name, "{}").format(text)
