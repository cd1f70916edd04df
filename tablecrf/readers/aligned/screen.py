"""Lines as a terminal shows them, in which a character's index is its position."""

import re
import unicodedata
from collections.abc import Iterator

from tablecrf.values import currencies

BAR = re.compile("[|│┃║]")
SAMPLE_LINES = 2000
"""How many lines are enough to tell a layout by."""

_ONLY_STROKES = re.compile(r"[-=_~+|:* \u2500-\u257f]+")
_DASHES = re.compile(r"[-=_~\u2500\u2501\u2550]{3}")
_LEADER = re.compile(r"(?: ?\.){4,}+(?= )")
_SIGN_APART = re.compile(rf"(?<![^ ])({currencies.SIGN})( +)(?=[\d(-])")
_PAGE_NUMBER = re.compile(r"(?i)\b(?:page|seite|página|pagina)[ :.]+\d+")
_SECOND_HALF = "\0"
"""Follows each character that is two positions wide. Cleaning a cell's text drops it."""


def screen_lines(text: str) -> list[str]:
    """With tabs expanded, wide characters doubled and dot leaders blanked."""
    text = unicodedata.normalize("NFC", text.replace("\0", "").replace("\xa0", " ").removesuffix("\x1a"))
    wide = (each for each in set(text) if unicodedata.east_asian_width(each) in ("W", "F"))
    text = text.translate({ord(each): each + _SECOND_HALF for each in wide})
    text = _LEADER.sub(lambda leader: " " * len(leader[0]), text)
    # Accounts print the currency sign at the left edge of the column. It moves up to its number.
    text = _SIGN_APART.sub(r"\2\1", text)
    pages = [
        [line.expandtabs().rstrip() for line in page.splitlines()] for page in text.strip("\f").split("\f")
    ]
    lines = pages[0] + [line for page in pages[1:] for line in _without_head(page, pages[0])]
    return list(_with_broken_rows_joined(lines)) if "-+-" in text else lines


def _with_broken_rows_joined(lines: list[str]) -> Iterator[str]:
    """mysql prints a line break in a value as it is, so the row's last bars come on a later line."""
    bars = 0
    broken: list[str] = []
    for line in lines:
        if broken and not line.startswith(("+-", "| ")):
            broken.append(line)
            if line.endswith("|") and sum(each.count("|") for each in broken) >= bars:
                yield " ".join(broken)
                broken = []
            continue
        yield from broken
        broken = []
        if line.startswith("+-") and is_rule(line):
            bars = line.count("+")
        if line.startswith("| ") and line.count("|") < bars and not line.endswith(("|", "+")):
            broken = [line]
        else:
            yield line
    yield from broken


def _without_head(page: list[str], first: list[str]) -> list[str]:
    """A printed report repeats its title and header after each form feed, with a new page number."""
    head = (_PAGE_NUMBER.sub("", line) for line in first if line)
    for at, line in enumerate(page):
        if line and _PAGE_NUMBER.sub("", line) != next(head, None):
            return page[at:]
    return []


def is_rule(line: str) -> bool:
    return bool(_ONLY_STROKES.fullmatch(line) and _DASHES.search(line))
