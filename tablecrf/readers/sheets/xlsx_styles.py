"""The cell formats of an xlsx workbook. Files hold thousands, so each is worked out on first use."""

from datetime import datetime

from tablecrf.grid import Style
from tablecrf.readers.sheets.cells import ALIGNMENTS, INDENT_LEVEL, CellFormat
from tablecrf.readers.sheets.format_codes import BUILT_IN
from tablecrf.readers.sheets.package import Element, attributes, local_name

# The ways to name plain black and white: as RGB, in the theme, in the old palette, or as the system's.
_BLACK = {"rgb:000000", "theme:1", "indexed:0", "indexed:8", "indexed:64", "indexed:32767"}
_WHITE = {"rgb:FFFFFF", "theme:0", "indexed:1", "indexed:9", "indexed:64", "indexed:65"}


class XlsxFormats(dict[str | None, CellFormat]):
    """The workbook's cell formats, by a cell's `s` attribute."""

    def __init__(self, stylesheet: Element | None, epoch: datetime) -> None:
        self._epoch = epoch
        self._lists = {local_name(each): list(each) for each in ([] if stylesheet is None else stylesheet)}
        stated = self._lists.get("numFmts", [])
        self._codes = BUILT_IN | {int(f.get("numFmtId", "0")): f.get("formatCode", "") for f in stated}

    def __missing__(self, key: str | None) -> CellFormat:
        formats, index = self._lists.get("cellXfs", []), int(key or 0)
        cell_format = (
            self._cell_format(formats[index]) if 0 <= index < len(formats) else CellFormat(epoch=self._epoch)
        )
        self[key] = cell_format
        return cell_format

    def _cell_format(self, format: Element) -> CellFormat:
        font = self._parts("fonts", format.get("fontId"))
        border = self._parts("borders", format.get("borderId"))
        alignment = attributes(format.find("{*}alignment"))
        horizontal = alignment.get("horizontal", "")
        style = Style(
            align=ALIGNMENTS.get(horizontal, ""),
            bold=_is_on(font.get("b")),
            italic=_is_on(font.get("i")),
            underline=_is_on(font.get("u")),
            colour=_colour(font.get("color"), _BLACK),
            background=_background(self._parts("fills", format.get("fillId")).get("patternFill")),
            font=attributes(font.get("name")).get("val", ""),
            size=float(attributes(font.get("sz")).get("val") or 0),
            number_format=self._codes.get(int(format.get("numFmtId") or 0), ""),
            border_top=attributes(border.get("top")).get("style", "none") != "none",
            border_bottom=attributes(border.get("bottom")).get("style", "none") != "none",
        )
        indent = 0.0 if horizontal == "right" else INDENT_LEVEL * float(alignment.get("indent") or 0)
        return CellFormat(style, indent, self._epoch, across=horizontal == "centerContinuous")

    def _parts(self, name: str, index: str | None) -> dict[str, Element]:
        items, at = self._lists.get(name, []), int(index or 0)
        return {local_name(part): part for part in items[at]} if 0 <= at < len(items) else {}


def _is_on(setting: Element | None) -> bool:
    return setting is not None and setting.get("val") not in ("0", "false", "none")


def _background(fill: Element | None) -> str:
    if fill is None or fill.get("patternType", "none") == "none":
        return ""
    return _colour(fill.find("{*}fgColor"), _WHITE)


def _colour(element: Element | None, unset: set[str]) -> str:
    colour = attributes(element)
    kind = next((kind for kind in ("rgb", "theme", "indexed") if kind in colour), None)
    if kind is None:
        return ""
    without_alpha = colour[kind][-len("RRGGBB") :]
    token = f"{kind}:{without_alpha.upper()}"
    if tint := float(colour.get("tint") or 0):
        return f"{token}{tint:+.2f}"
    return "" if token in unset else token
