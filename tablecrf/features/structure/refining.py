"""Corrects a profile for models with the `tree` family. Others were trained on it as it is."""

import re

from tablecrf.features.content import INTEGER, YEAR
from tablecrf.features.frozen_words import summary_keyword
from tablecrf.features.profile import Makeup, Profile, shifted
from tablecrf.grid import Row
from tablecrf.values.vocabulary import is_unspaced
from tablecrf.values.words import is_only_sum

# In a longer label, a word for a total counts only near either end. These were chosen by eye.
_SHORT_LABEL, _END_WORDS = 8, 3
_SHORT_UNSPACED_LABEL, _END_CHARACTERS = 8, 4
_YEARS_APART = 30
_BRACKETED = re.compile(r"[(（][^()（）]*[)）]")


def refine(profile: Profile) -> None:
    """To be called before any cue is read."""
    _read_years_as_amounts(profile)
    profile.keywords = _keywords(profile)


def _read_years_as_amounts(profile: Profile) -> None:
    """In a column of amounts, one that happens to be 1,984 does not make its row a header of years."""
    makeups, contents = profile.makeups, profile.own_contents
    for at, makeup in enumerate(makeups[1:], 1):
        if makeup.form != "years" or not _may_be_amounts(profile.rows[at], contents[at], makeup):
            continue
        above, slot = makeups[at - 1], contents[at].rfind(YEAR)
        is_adjacent = profile.touches_row_above(at)
        is_among_amounts = INTEGER in (sorts[slot] for sorts in contents[max(at - 2, 0) : at])
        if is_adjacent and is_among_amounts and above.has_figures and above.filled == makeup.filled:
            makeups[at] = makeup._replace(form=above.form)


def _may_be_amounts(row: Row, sorts: bytes, makeup: Makeup) -> bool:
    """Several years that name columns lie close together."""
    years = [int(text[:4]) for text, sort in zip(row.texts, sorts) if sort == YEAR and text[:4].isdecimal()]
    return makeup.numbers == 1 or (
        makeup.numbers == len(years) == 2 and abs(years[0] - years[1]) > _YEARS_APART
    )


def _keywords(profile: Profile) -> list[str]:
    keywords = []
    stubs_above = shifted(profile.stubs, -1, "")
    for row, makeup, keyword, above in zip(profile.rows, profile.makeups, profile.keywords, stubs_above):
        stub = row.texts[makeup.first]
        if keyword != "none":
            keyword = _in_long_label(next(text for text in row.texts if summary_keyword(text) == keyword))
        elif stub == above and (inner := summary_keyword(_inner_label(row, makeup.first))).endswith("only"):
            keyword = inner
        elif not stub.isascii() and is_only_sum(stub):
            keyword = "total_only"  # Such as `合 計`, which is spread over its cell.
        keywords.append(keyword)
    return keywords


def _inner_label(row: Row, first: int) -> str:
    """A first cell that repeats the one above names the group. The next one names the row."""
    return next(filter(None, row.own_texts()[first + 1 : first + 3]), "")


def _in_long_label(label: str) -> str:
    keyword = summary_keyword(label)
    if keyword == "none" or len(label) <= _SHORT_UNSPACED_LABEL:
        return keyword
    name = _BRACKETED.sub("", label).strip()
    if keyword == "total_only" and name.isalpha() and not is_unspaced(name) and not is_only_sum(name):
        return "total_first"  # A compound, such as `Gesamtgewicht`, says as much as `Total weight`.
    if is_unspaced(name):
        start, end = name[:_END_CHARACTERS], name[-_END_CHARACTERS:]
    elif len(words := name.split()) > _SHORT_LABEL:
        start, end = " ".join(words[:_END_WORDS]), " ".join(words[-_END_WORDS:])
    else:
        return keyword
    if summary_keyword(start) != "none":
        return summary_keyword(start).replace("only", "first")
    word = summary_keyword(end).partition("_")[0]
    return "none" if word == "none" else f"{word}_later"
