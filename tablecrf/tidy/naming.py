"""Names for the columns that have no header, and context for the headers that repeat."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from tablecrf.options import Options
from tablecrf.schema.draft import Draft, Field
from tablecrf.schema.names import field_names, slug
from tablecrf.schema.types.cells import distinct_texts
from tablecrf.schema.types.evidence import is_about
from tablecrf.tidy.fields import with_fields
from tablecrf.values import Shape, classify, split_marks
from tablecrf.values.characters import fold, pattern_of
from tablecrf.values.dates import YEAR, read_layout
from tablecrf.values.locales import known_names, month_names, name_key, weekday_names
from tablecrf.values.shapes import usual_shape
from tablecrf.values.signs import says_change
from tablecrf.values.words import says_rate

_LABEL, _VALUE = "label", "value"

# These were chosen by eye on the corpus.
_SAMPLE = 60
_MOST = 0.75
"""The share of its values that must be of one kind. Lists of countries also have regions and old names."""

_YEAR = re.compile(rf"{YEAR}(?:\.0|年| ?\\.*)?")


def name_columns(draft: Draft, options: Options) -> Draft:
    """Name each column without a header: by its values, else `label` or `value`."""
    fields, settled = list(draft.fields), _with_types_set(draft, options)
    for at, field in enumerate(fields):
        if slug(field.wanted_name) or at in settled:
            continue
        name, how = _name_of(field, draft, is_first=at == 0)
        fields[at] = replace(field, given_name=name, steps=(*field.steps, how))
    return with_fields(draft, fields)


def _with_types_set(draft: Draft, options: Options) -> set[int]:
    """The places of the columns whose type a person has set by name, and which must keep that name."""
    chosen = {name.casefold() for name in options.types}
    if not chosen:
        return set()
    names = field_names(draft.fields)
    return {at for at, name in enumerate(names) if name in chosen}


def _name_of(field: Field, draft: Draft, *, is_first: bool) -> tuple[str, str]:
    if says_change(field.header or ""):
        return "change", "named for its sign"
    distinct = distinct_texts(field.texts[: draft.records])
    sample = [split_marks(text)[0] for text in distinct[:: len(distinct) // _SAMPLE + 1]]
    for name, is_one in _KINDS.items():
        if sample and sum(map(is_one, sample)) >= _MOST * len(sample):
            return name, "named for its values"
    holds_numbers = usual_shape(sample) is Shape.NUMBER
    return _VALUE if holds_numbers and not is_first else _LABEL, "named for want of a header"


def _is_date(text: str) -> bool:
    layout = read_layout(pattern_of(fold(text)))
    return bool(layout and layout.calendar)


def _is_month(text: str) -> bool:
    """True for `May` and `May 2024`."""
    return name_key(re.sub(rf"\.?[ -]*(?:{YEAR})?$", "", text)) in month_names()


def _is_weekday(text: str) -> bool:
    """Two letters are a weekday in some language far too often."""
    return len(text) > 2 and name_key(text.removesuffix(".").removesuffix("-feira")) in weekday_names()


_KINDS: dict[str, Callable[[str], bool]] = {
    "year": lambda text: bool(_YEAR.fullmatch(text)),
    "date": _is_date,
    "time": lambda text: bool(read_layout(pattern_of(fold(text)))),
    "month": _is_month,
    "weekday": _is_weekday,
    "period": lambda text: classify(text) is Shape.DATE or bool(re.fullmatch(r"Q[1-4]", text)),
    "country": lambda text: name_key(text) in known_names("countries"),
    "currency": lambda text: name_key(text) in known_names("currencies"),
}


def explain_repeated_headers(draft: Draft, options: Options) -> Draft:
    """Put before a repeated header what the columns to its left are about: `members change`."""
    if draft.region.holds_pairs:
        return draft
    fields, settled = list(draft.fields), _with_types_set(draft, options)
    counts = Counter(field.header for field in fields if field.header)
    for header in [header for header, count in counts.items() if count > 1 and _is_of_something(header)]:
        places = [at for at, field in enumerate(draft.fields) if field.header == header]
        contexts = [_context(draft.fields[at], draft.fields[1:at], counts) for at in places]
        # In `Town, Rank, Men, Rank, Women`, each rank belongs to the column after it.
        follows_figures = {usual_shape(draft.fields[at - 1].texts) is Shape.NUMBER for at in places}
        if (
            len(follows_figures) == 1
            and all(contexts)
            and len(set(contexts)) == len(contexts)
            and settled.isdisjoint(places)
        ):
            for at, context in zip(places, contexts):
                field = fields[at]
                steps = (*field.steps, f"its header, which repeats, is explained by {context!r}")
                fields[at] = replace(
                    field, levels=(*field.levels[:-1], context, field.levels[-1]), steps=steps
                )
    return with_fields(draft, fields)


def _is_of_something(header: str) -> bool:
    """True for a change, a share or a score, which is another column's. `Watered` stands on its own."""
    return says_change(header) or says_rate(header) or is_about(header, "rank", "score", "count", "amount")


def _context(field: Field, before: Sequence[Field], counts: Counter[str]) -> str:
    """The nearest header that does not repeat, or the words that it shares with the one before it."""
    others = list(before)
    while others and counts[others[-1].header or ""] > 1:
        others.pop()
    if not others:
        return ""
    nearest = " ".join(level for level in others[-1].levels if level not in field.levels[:-1])
    if len(others) == 1:
        return nearest
    earlier = others[-2].header or ""
    shared = " ".join(word for word in nearest.split() if counts[earlier] == 1 and word in earlier.split())
    return shared if slug(shared) else nearest
