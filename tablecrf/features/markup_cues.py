"""Cues from markup, style, borders and indentation, mostly against what is usual in the table."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import compress
from statistics import mode
from typing import NamedTuple

from tablecrf.features.profile import Profile, Tokens
from tablecrf.grid import PLAIN, Row, Style

_STRIPED_SHARE = 0.3
"""A second background on this share of the rows is a stripe, which sets no row apart."""
_DEFAULT_SIZE = 12
_SAME_WITHIN = 0.5
"""Of font sizes in points, and of indentation in spaces."""


class RowStyle(NamedTuple):
    """`header` to `link` say which filled cells are so: all, first, rest, some or none."""

    header: str
    bold: str
    italic: str
    underline: str
    centred: str
    border_top: str
    border_bottom: str
    link: str
    background: str
    colour: str
    size: float


def markup_cues(profile: Profile) -> Iterator[Tokens]:
    if not profile.rows:
        return
    looks = [_row_style(tuple(compress(row.styles or (), row.texts)), _links(row)) for row in profile.rows]
    records = [look for look, makeup in zip(looks, profile.makeups) if makeup.filled > 1]
    usual = mode(reversed(records or looks))  # reversed: a tie must not go to the header
    striped = _stripe([look.background for look in looks[1:]], usual.background)
    levels = profile.levels
    usual_level = mode(levels)
    has_header = any(look.header == "all" for look in looks)
    with_edges = [None, *looks, None]
    for at in profile.described:
        row, form, zone, level = profile.rows[at], profile.forms[at], profile.zones[at], levels[at]
        before, look, after = with_edges[at], looks[at], with_edges[at + 2]
        tokens = _indentation(
            _compare(level, levels[at - 1]) if at else "edge",
            _compare(level, levels[at + 1]) if after else "edge",
            _compare(level, usual_level),
            form,
        )
        if row.styles:
            alike = _alike(look, before), _alike(look, after)
            tokens += _style(look, usual, striped, *alike, form, zone, row.section, has_header)
        if row.extras or row.hidden:
            tokens += _contents(row, form)
        yield tokens


def _stripe(backgrounds: list[str], usual: str) -> str:
    """The background that takes turns with the usual one, else the usual one."""
    second = mode([each for each in backgrounds if each != usual] or [""])
    is_frequent = backgrounds.count(second) >= max(2, _STRIPED_SHARE * len(backgrounds))
    return second if is_frequent else usual


def _which(flags: list[bool]) -> str:
    if not any(flags):
        return "none"
    if all(flags):
        return "all"
    if not any(flags[1:]):
        return "first"
    return "rest" if all(flags[1:]) else "some"


def _links(row: Row) -> str:
    extras = row.extras
    if not extras:
        return "none"
    return _which([at in extras and bool(extras[at].links) for at, text in enumerate(row.texts) if text])


@lru_cache(maxsize=1 << 10)
def _row_style(styles: tuple[Style, ...], links: str) -> RowStyle:
    first, last = (styles[0], styles[-1]) if styles else (PLAIN, PLAIN)
    return RowStyle(
        _which([style.header for style in styles]),
        _which([style.bold for style in styles]),
        _which([style.italic for style in styles]),
        _which([style.underline for style in styles]),
        _which([style.align == "center" for style in styles]),
        _which([style.border_top for style in styles]),
        _which([style.border_bottom for style in styles]),
        links,
        last.background,
        first.colour,
        first.size,
    )


def _alike(look: RowStyle, other: RowStyle | None) -> str:
    if other is None:
        return "edge"
    is_same = (look.header, look.bold, look.italic) == (other.header, other.bold, other.italic)
    return "same" if is_same else "unlike"


def _compare(value: float, other: float) -> str:
    if abs(value - other) < _SAME_WITHIN:
        return "same"
    return "more" if value > other else "less"


@lru_cache(maxsize=1 << 10)
def _indentation(before: str, after: str, usual: str, form: str) -> Tokens:
    return (
        f"indent={before},{after}|{form}",
        f"indent_against_next={after}",
        f"indent_against_usual={usual}",
    )


@lru_cache(maxsize=1 << 12)
def _style(
    look: RowStyle,
    usual: RowStyle,
    striped: str,
    before: str,
    after: str,
    form: str,
    zone: str,
    section: str,
    has_header: bool,
) -> Tokens:
    flags = RowStyle._fields[: RowStyle._fields.index("background")]
    unusual = {name: mine for name, mine, theirs in zip(flags, look, usual) if mine != theirs}
    if look.background not in (usual.background, striped):
        unusual["background"] = "other"
    if look.colour != usual.colour:
        unusual["colour"] = "other"
    if look.size != usual.size:
        unusual["size"] = _compare(look.size or _DEFAULT_SIZE, usual.size or _DEFAULT_SIZE)
    standing_out = min(len(unusual), 3)
    return (
        f"section={section}|{form}",
        f"th={look.header}",
        f"th={look.header}|{form}",
        f"th={look.header}|{zone}|any={has_header}",
        f"strong={look.bold}|{form}",
        f"stands_out={standing_out}|{form}",
        f"stands_out={standing_out}|{zone}",
        f"look={before},{after}",
        f"look_after={after}|{zone}",
        *(f"unusual_{name}={value}" for name, value in unusual.items()),
        *(f"unusual_{name}|{form}" for name in unusual),
    )


def _contents(row: Row, form: str) -> Tokens:
    extras = (row.extras or {}).values()
    held = {(e.control, e.image, e.heading, bool(e.nested), bool(e.parts), bool(e.formula)) for e in extras}
    return _holding(row.hidden, frozenset(held), form)


@lru_cache(maxsize=1 << 10)
def _holding(hidden: bool, cells: frozenset[tuple[bool, ...]], form: str) -> Tokens:
    names = ("hidden", "control", "image", "heading", "nested", "lines", "formula")
    present = compress(names, (hidden, *map(any, zip(*cells))))
    return tuple(token for name in present for token in (f"has_{name}", f"has_{name}|{form}"))
