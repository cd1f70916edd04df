"""Gives a figure the minus that a page shows only by a picture, and warns where only its style shows one.

An arrow beside a change is its sign: `▼ 1.9%` under `Change` is -1.9. Beside a level it is a trend, and
`▼ 31,877` under `Population` is still 31,877. The header tells which it is.
"""

import re

from tablecrf.messages import Caution, Harm
from tablecrf.schema.draft import Draft, Field
from tablecrf.schema.names import name_of
from tablecrf.schema.types.evidence import is_about
from tablecrf.values import currencies
from tablecrf.values.signs import is_unsigned_figure, says_change

_DECIMALS_OR_PERCENT = re.compile(r"\d[.,]\d|%")
_PRINTED_MINUS = re.compile(r"\D{0,4}[-−–(] ?\D{0,4}\d")


def add_signs(draft: Draft, *, will_tidy: bool) -> None:
    """`--tidy` reads the pictures that are left as arrows, and reports that itself."""
    marked = [field for field in draft.fields if any(extra.minus for extra in field.extras.values())]
    if not marked:
        return
    for field in marked:
        draft.warnings += _add_sign(draft, field, will_tidy=will_tidy)
    for field in _signed_by_style(marked, draft):
        draft.warnings.append(_kept_as_printed(draft, field, "style"))


def _add_sign(draft: Draft, field: Field, *, will_tidy: bool) -> list[str]:
    """Put a minus before the figures that a picture gives one, and return warnings."""
    falls = _figures_with(field, "picture")
    is_change, prints_minus = says_change(field.header or ""), _prints_minus(field)
    if not falls or (prints_minus and not is_change):
        return []  # The pictures are decoration.
    if prints_minus or not is_change:
        return [] if will_tidy else [_kept_as_printed(draft, field, "picture")]
    text = "is read as negative, from the picture beside it, which is a guess"
    guess = _caution(draft, field, falls, "guessed sign", text)
    texts = field.texts = list(field.texts)
    for at in falls:
        texts[at] = "-" + texts[at]
    # In a box of facts, an arrow beside `Growth` may say only that growth has slowed.
    return [guess] if draft.region.holds_pairs else []


def _signed_by_style(marked: list[Field], draft: Draft) -> list[Field]:
    """The columns in which a colour or a drawn arrow may be all that shows a minus.

    A row that has fallen is often red throughout. The minus is then its change's, and the rest are levels.
    """
    changes = [field for field in draft.fields if says_change(field.header or "")]
    fallen = {at for field in changes for at, text in enumerate(field.texts) if _PRINTED_MINUS.match(text)}
    fallen.update(at for field in changes for at in _figures_with(field, "style"))
    found, others = [], []
    for field in marked:
        styled = _figures_with(field, "style")
        if not styled or _prints_minus(field) or _figures_with(field, "picture"):
            continue
        stands_out = len(styled) < sum(map(bool, field.texts))
        if says_change(field.header or ""):
            found.append(field)
        elif stands_out and _are_amounts(field, styled) and not fallen.issuperset(styled):
            others.append(field)
    # Where no header says which is the change, percentages are.
    rates = [field for field in others if "%" in f"{field.header}{''.join(field.texts)}"]
    rows_of_rates = [_figures_with(field, "style") for field in rates]
    return found + rates + [field for field in others if _figures_with(field, "style") not in rows_of_rates]


def _prints_minus(field: Field) -> bool:
    return any(map(_PRINTED_MINUS.match, field.texts))


def _are_amounts(field: Field, cells: list[int]) -> bool:
    """Ranks, counts and codes are often red, and never negative."""
    if is_about(field.header or "", "amount"):
        return True
    texts = [field.texts[at] for at in cells]
    return all(_DECIMALS_OR_PERCENT.search(text) or currencies.has_sign(text) for text in texts)


def _kept_as_printed(draft: Draft, field: Field, minus: str) -> Caution:
    shown_by = "the picture beside it" if minus == "picture" else "its colour or an arrow"
    text = f"is kept as printed, but {shown_by} may mean a minus"
    if field.header:
        text += f" under {field.header!r}"
    return _caution(draft, field, _figures_with(field, minus), "sign that is not printed", text)


def _figures_with(field: Field, minus: str) -> list[int]:
    """The cells that may be negative for this cause. Zero has no sign."""
    marked = sorted(at for at, extra in field.extras.items() if extra.minus == minus)
    return [
        at for at in marked if is_unsigned_figure(field.texts[at]) and re.search("[1-9]", field.texts[at])
    ]


def _caution(draft: Draft, field: Field, cells: list[int], cause: str, text: str) -> Caution:
    more = f" (and {len(cells) - 1:,} more)" if len(cells) > 1 else ""
    text = f"{field.texts[cells[0]]!r} in {field.cell(cells[0])}{more} {text}"
    return Caution(Harm.WRONG, cause, text, draft.rows_of(field, cells), [name_of(field, draft)])
