"""Counts numbered paragraphs and notes. Word stores only how to count, and not the numbers that it shows."""

import re
from collections import defaultdict
from collections.abc import Iterable
from string import ascii_lowercase

from tablecrf.readers.sheets.package import Element, attributes, local_name
from tablecrf.readers.symbols import as_shown
from tablecrf.readers.word.markup import Properties, Styles, child_value, children, properties, value

_ROMAN_DIGITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_ALPHABETS = {
    "lowerLetter": ascii_lowercase,
    "upperLetter": ascii_lowercase.upper(),
    "russianLower": "абвгдежзиклмнопрстуфхцчшщыэюя",
    "russianUpper": "АБВГДЕЖЗИКЛМНОПРСТУФХЦЧШЩЫЭЮЯ",
    "chicago": "*†‡§",
}
_MOST_SPELT = 4000  # Letters repeat, so a larger number could fill the memory.


def spelt(number: int, format: str) -> str:
    """In one of the formats of section 17.18.59. The others, such as words, are given as digits."""
    if not 0 < number < _MOST_SPELT:
        return str(number)
    if alphabet := _ALPHABETS.get(format):
        rounds, at = divmod(number - 1, len(alphabet))
        return alphabet[at] * (rounds + 1)
    if format in ("lowerRoman", "upperRoman"):
        text = ""
        for digit in str(number):  # Ten times a numeral has the next higher letters.
            text = text.translate(str.maketrans("ivxlc", "xlcdm")) + _ROMAN_DIGITS[int(digit)]
        return text.upper() if format == "upperRoman" else text
    return f"{number:02}" if format == "decimalZero" else str(number)


def _level_of(element: Element) -> int:
    return int(attributes(element).get("ilvl", "0"))


class Lists:
    """A `num` is a list. Those that share an `abstractNum` share its levels, and count on from each other."""

    def __init__(self, definitions: Iterable[Element], styles: Styles) -> None:
        self._styles = styles
        self._lists = {
            attributes(each).get("numId"): each for each in definitions if local_name(each) == "num"
        }
        self._kinds = {
            attributes(each).get("abstractNumId"): each
            for each in definitions
            if local_name(each) == "abstractNum"
        }
        self._counts: defaultdict[Element, dict[int, int]] = defaultdict(dict)
        self._restarted: set[Element] = set()

    def label(self, layout: Properties) -> tuple[str, bool]:
        """Counts a paragraph. Gives what stands before it, and whether that is a bullet."""
        own = self._lists.get(value(layout, "numId"))
        kind = self._kind(own)
        if own is None or kind is None:
            return "", False
        levels = {_level_of(each): each for each in [*children(kind, "lvl"), *own.iter("{*}lvl")]}
        by_style = (
            at
            for at, each in levels.items()
            if child_value(each, "pStyle") == layout.get("pStyle", {}).get("val")
        )
        depth = int(value(layout, "ilvl") or next(by_style, 0))
        if depth not in levels:
            return "", False
        counts = self._counts[kind]
        self._count(counts, depth, levels, own)
        level = levels[depth]

        def number(place: re.Match[str]) -> str:
            at = int(place[1]) - 1
            format = child_value(levels.get(at), "numFmt") if level.find("{*}isLgl") is None else "decimal"
            return "" if format == "none" else spelt(counts.get(at, 1), format)

        text = re.sub(r"%([1-9])", number, child_value(level, "lvlText"))
        font = properties(level, "rPr").get("rFonts", {}).get("ascii", "")
        is_bullet = child_value(level, "numFmt") == "bullet"
        return as_shown(text, font) if is_bullet else text, is_bullet

    def _kind(self, own: Element | None) -> Element | None:
        kind = self._kinds.get(child_value(own, "abstractNumId"))
        if style := child_value(kind, "numStyleLink"):
            linked = self._lists.get(value(self._styles.inherited(style, "pPr"), "numId"))
            return self._kinds.get(child_value(linked, "abstractNumId"))
        return kind

    def _count(self, counts: dict[int, int], depth: int, levels: dict[int, Element], own: Element) -> None:
        starts = {at: int(child_value(level, "start") or 0) for at, level in levels.items()}
        for override in children(own, "lvlOverride"):
            if start := child_value(override, "startOverride"):
                starts[_level_of(override)] = int(start)
                if _level_of(override) == depth and override not in self._restarted:
                    self._restarted.add(override)
                    counts.pop(depth, None)
        counts[depth] = counts[depth] + 1 if depth in counts else starts[depth]
        for at, level in levels.items():
            if at < depth:
                counts.setdefault(at, starts[at])
            elif at > depth and depth < int(child_value(level, "lvlRestart") or at):
                counts.pop(at, None)
