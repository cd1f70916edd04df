"""Gives a figure the minus that a page shows only by a picture, and warns where only its style shows one.

An arrow beside a change is its sign: `▼ 1.9%` under `Change` is -1.9. Beside a level it is a trend, and
`▼ 31,877` under `Population` is still 31,877. The header tells which it is.
"""

import re

from tablecrf.messages import Caution, Harm
from tablecrf.schema.draft import Draft, Field
from tablecrf.schema.types.evidence import is_about
from tablecrf.values import currencies
from tablecrf.values.signs import is_unsigned_figure, says_change

_DECIMALS_OR_PERCENT = re.compile(r"\d[.,]\d|%")
_PRINTED_MINUS = re.compile(r"\D{0,4}[-−–(] ?\D{0,4}\d")


def add_signs(draft: Draft, *, will_tidy: bool) -> None:
    """`--tidy` reads the pictures that are left as arrows, and reports that itself."""
    for field in draft.fields:
        if any(extra.minus for extra in field.extras.values()):
            draft.warnings += _add_sign(field, stands_alone=draft.region.holds_pairs, will_tidy=will_tidy)


def _add_sign(field: Field, *, stands_alone: bool, will_tidy: bool) -> list[str]:
    """Put a minus before the figures that have one, and return warnings."""
    header = field.header or ""
    is_change = says_change(header)
    prints_minus = any(map(_PRINTED_MINUS.match, field.texts))
    if prints_minus and not is_change:
        return []  # The pictures and colours are decoration.
    falls = _figures_with(field, "picture")
    if not falls:
        styled = _figures_with(field, "style")
        stands_out = len(styled) < sum(map(bool, field.texts))
        if styled and not prints_minus and (is_change or (stands_out and _are_amounts(field, styled))):
            return [_kept_as_printed(field, styled, "its colour or an arrow")]
        return []
    if prints_minus or not is_change:
        return [] if will_tidy else [_kept_as_printed(field, falls, "the picture beside it")]
    guess = f"{_example(field, falls)} is read as negative, from the picture beside it, which is a guess"
    texts = field.texts = list(field.texts)
    for at in falls:
        texts[at] = "-" + texts[at]
    # In a box of facts, an arrow beside `Growth` may say only that growth has slowed.
    return [Caution(Harm.WRONG, "guessed sign", guess)] if stands_alone else []


def _are_amounts(field: Field, cells: list[int]) -> bool:
    """Ranks, counts and codes are often red, and never negative."""
    if is_about(field.header or "", "amount"):
        return True
    texts = [field.texts[at] for at in cells]
    return all(_DECIMALS_OR_PERCENT.search(text) or currencies.has_sign(text) for text in texts)


def _kept_as_printed(field: Field, cells: list[int], shown_by: str) -> str:
    text = f"{_example(field, cells)} is kept as printed, but {shown_by} may mean a minus"
    return Caution(Harm.WRONG, "sign that is not printed", text)


def _figures_with(field: Field, minus: str) -> list[int]:
    """The cells that may be negative for this cause. Zero has no sign."""
    marked = sorted(at for at, extra in field.extras.items() if extra.minus == minus)
    return [
        at for at in marked if is_unsigned_figure(field.texts[at]) and re.search("[1-9]", field.texts[at])
    ]


def _example(field: Field, cells: list[int]) -> str:
    more = f" (and {len(cells) - 1:,} more)" if len(cells) > 1 else ""
    return f"{field.texts[cells[0]]!r} in {field.cell(cells[0])}{more}"
