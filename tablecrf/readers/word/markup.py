"""Finds the content and the properties of Word's elements, and the properties that styles add."""

from collections.abc import Iterable, Iterator

from tablecrf.readers.sheets.package import Element, attributes, local_name

Properties = dict[str, dict[str, str]]
"""The attributes of each element in one such as `rPr`, by local name."""

# These only wrap content. Deleted and moved-away text, and text boxes, are not among them.
_WRAPPERS = {
    "sdt",
    "sdtContent",
    "customXml",
    "smartTag",
    "ins",
    "moveTo",
    "fldSimple",
    "hyperlink",
    "dir",
    "bdo",
}
_OFF = ("0", "false", "off", "none", "nil")
_MOST_INHERITANCE = 20  # A style that is based on itself must not loop.


def children(parent: Element, *names: str) -> Iterator[Element]:
    """The children of these names, or all if none is given, as if no wrapper stood around them."""
    for child in parent.iterchildren("{*}*"):
        name = local_name(child)
        if name == "AlternateContent":  # The last form is for programs that know only the standard.
            for form in list(child)[-1:]:
                yield from children(form, *names)
        elif name in _WRAPPERS and len(child):
            yield from children(child, *names)
        elif not names or name in names:
            yield child


def properties(parent: Element | None, name: str) -> Properties:
    element = None if parent is None else next(parent.iterchildren("{*}" + name), None)
    if element is None:
        return {}
    found = {local_name(each): attributes(each) for each in element.iterchildren("{*}*")}
    if "numPr" in found:  # Its two parts are inherited one by one.
        found |= properties(element, "numPr")
    return found


def overlaid(inherited: Properties, own: Properties) -> Properties:
    merged = inherited | own
    if "rFonts" in inherited and "rFonts" in own:  # One may name only the font for Chinese, say.
        kept = {
            slot: font for slot, font in inherited["rFonts"].items() if f"{slot}Theme" not in own["rFonts"]
        }
        merged["rFonts"] = kept | own["rFonts"]
    return merged


def value(found: Properties, name: str) -> str:
    return found.get(name, {}).get("val", "")


def child_value(parent: Element | None, path: str) -> str:
    """That of the element at a path of local names, such as `ddList/result`."""
    return attributes(None if parent is None else parent.find("{*}" + path.replace("/", "/{*}"))).get(
        "val", ""
    )


def is_on(found: Properties, name: str) -> bool:
    return name in found and value(found, name) not in _OFF


class Styles:
    def __init__(self, styles: Iterable[Element]) -> None:
        self._styles = {attributes(each).get("styleId"): each for each in styles}
        self._cache: dict[tuple[str, str, str], Properties] = {}

    def name(self, style_id: str) -> str:
        return child_value(self._styles.get(style_id), "name")

    def inherited(self, style_id: str, name: str, part: str = "") -> Properties:
        """The `name` properties of a style and of those it is based on. `part` is one of a table style."""
        key = (style_id, name, part)
        if key not in self._cache:
            found: Properties = {}
            for _ in range(_MOST_INHERITANCE):
                style = self._styles.get(style_id)
                if style is None:
                    break
                parts = (
                    each for each in children(style, "tblStylePr") if attributes(each).get("type") == part
                )
                found = overlaid(properties(next(parts, None) if part else style, name), found)
                style_id = child_value(style, "basedOn")
            self._cache[key] = found
        return self._cache[key]

    def layout(self, paragraph: Element | None) -> Properties:
        own = properties(paragraph, "pPr")
        return self.inherited(value(own, "pStyle"), "pPr") | own

    def font(self, element: Element | None, inherited: Properties) -> Properties:
        """That of a run, or of the mark that ends a paragraph."""
        own = properties(element, "rPr")
        return overlaid(overlaid(inherited, self.inherited(value(own, "rStyle"), "rPr")), own)
