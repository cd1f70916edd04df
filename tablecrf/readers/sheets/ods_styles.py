"""OpenDocument cell styles. Number styles become format codes, so that one piece of code interprets both."""

import re

from tablecrf.grid import Style
from tablecrf.readers.sheets.cells import ALIGNMENTS, CellFormat
from tablecrf.readers.sheets.package import Element, attributes, local_name

# A format with a section for text is saved as a text style that maps to the other sections.
NUMBER_STYLES = (
    "text-style",
    "number-style",
    "percentage-style",
    "currency-style",
    "date-style",
    "time-style",
)

_CALENDAR_CODES = {
    "year": "yyyy",
    "month": "mm",
    "day": "dd",
    "day-of-week": "ddd",
    "quarter": "q",
    "week-of-year": "ww",
    "era": "g",
    "am-pm": "AM/PM",
    "text-content": "@",
    "hours": "hh",
    "minutes": "mm",
    "seconds": "ss",
}
_POINTS = {"pt": 1.0, "cm": 28.35, "mm": 2.835, "in": 72.0}
_POINTS_A_SPACE = 3.0
_MOST_DIGITS = 30
_MOST_ANCESTORS = 20


class Styles:
    def __init__(self) -> None:
        self._properties: dict[str, dict[str, str]] = {}
        self._codes: dict[str, str] = {}
        self._conditional: dict[str, list[tuple[str, str]]] = {}
        self._formats: dict[tuple[str | None, bool], CellFormat] = {}

    def add(self, element: Element) -> None:
        """Take in a `style` or one of the NUMBER_STYLES."""
        properties = attributes(element)
        name = properties.get("name", "")
        if local_name(element) != "style":
            self._codes[name] = _format_code(element)
            maps = map(attributes, element.iterfind("{*}map"))
            self._conditional[name] = [(m.get("condition", ""), m.get("apply-style-name", "")) for m in maps]
        elif properties.get("family") in ("table-cell", "text"):
            for group in element:
                properties |= attributes(group)
            self._properties[name] = properties

    def is_raised(self, name: str | None) -> bool:
        position = self._properties.get(name or "", {}).get("text-position", "")
        return bool(re.match(r"super|[1-9]", position))

    def cell_format(self, name: str | None, is_percentage: bool = False) -> CellFormat:
        key = name, is_percentage
        if key not in self._formats:
            self._formats[key] = self._cell_format(self._inherited(name or "Default"), is_percentage)
        return self._formats[key]

    def _inherited(self, name: str) -> dict[str, str]:
        properties: dict[str, str] = {}
        for _ in range(_MOST_ANCESTORS):
            own = self._properties.get(name, {})
            properties = own | properties
            name = own.get("parent-style-name", "")
        return properties

    def _cell_format(self, properties: dict[str, str], is_percentage: bool) -> CellFormat:
        get = properties.get
        code = self._whole_code(get("data-style-name", ""))
        colour, background = get("color", "").lower(), get("background-color", "").lower()
        style = Style(
            align=ALIGNMENTS.get(get("text-align", ""), ""),
            bold=get("font-weight") in ("bold", "600", "700", "800", "900"),
            italic=get("font-style") in ("italic", "oblique"),
            underline=get("text-underline-style", "none") != "none",
            colour="" if colour == "#000000" else colour,
            background="" if background in ("#ffffff", "transparent") else background,
            font=get("font-name", ""),
            size=_points(get("font-size", "")),
            number_format="0%" if is_percentage and not code else code,
            border_top=get("border-top", get("border", "none")) != "none",
            border_bottom=get("border-bottom", get("border", "none")) != "none",
        )
        return CellFormat(style, round(_points(get("margin-left", "")) / _POINTS_A_SPACE, 1))

    def _whole_code(self, name: str) -> str:
        sections = [
            f"[{condition.removeprefix('value()').replace('!=', '<>')}]{self._codes.get(other, '')}"
            for condition, other in self._conditional.get(name, [])
        ]
        return ";".join([*sections, self._codes.get(name, "")])


def _points(length: str) -> float:
    match = re.fullmatch(r"(\d+\.?\d*)(pt|cm|mm|in)", length)
    return float(match[1]) * _POINTS[match[2]] if match else 0.0


def _format_code(style: Element) -> str:
    pieces = []
    for part in style:
        name = local_name(part)
        if name == "number":
            pieces.append(_digits_code(part))
        elif name in ("scientific-number", "fraction"):
            pieces.append("0.0")
        elif name == "currency-symbol" and part.text:
            pieces.append(f"[${part.text.replace('-', '').replace(']', '')}]")
        elif name == "text" and part.text:
            literal = _quoted(part.text)
            # Only in a percentage style does the sign multiply by 100.
            pieces.append(literal.replace("%", '"%"') if local_name(style) == "percentage-style" else literal)
        else:
            pieces.append(_CALENDAR_CODES.get(name, ""))
    is_elapsed = attributes(style).get("truncate-on-overflow") == "false"
    return "[h]:mm:ss" if is_elapsed else "".join(pieces)


def _quoted(text: str) -> str:
    return '"' + text.replace('"', "") + '"'


def _digits_code(number: Element) -> str:
    settings = attributes(number)
    zeros = min(int(settings.get("min-integer-digits") or 0), _MOST_DIGITS)
    # Texts between the digits, by the number of whole digits to their right.
    embedded = {int(attributes(text).get("position") or 0): text.text or "" for text in number}
    factor = settings.get("display-factor", "")
    commas = "," * factor.count("000") if re.fullmatch("1(000)+", factor) else ""
    if "decimal-places" not in settings and zeros <= 1 and not embedded and "grouping" not in settings:
        return "General" + commas
    places = min(max([zeros, 1, *(position + 1 for position in embedded)]), _MOST_DIGITS)
    code = "#," if settings.get("grouping") == "true" else ""
    for position in reversed(range(places)):
        code += "0" if position < zeros else "#"
        if position in embedded:
            code += _quoted(embedded[position])
    if decimals := min(int(settings.get("decimal-places") or 0), _MOST_DIGITS):
        code += "." + "0" * decimals
    return code + commas
