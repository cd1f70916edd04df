"""The signs that stand where a table has no value.

Words that say more than that (`none`, `unknown`, `TBD`) are values, and keep their column text.
"""

import re

from tablecrf.values import currencies
from tablecrf.values.characters import fold
from tablecrf.values.marks import DAGGERS, STARS, split_value_marks
from tablecrf.values.vocabulary import any_of, words_for

_WRITTEN_BY_PROGRAMS = ("nan", "nat", "null", "xxx")
_PHRASES = frozenset((*words_for("missing"), *_WRITTEN_BY_PROGRAMS))
_ABBREVIATIONS = (
    r"n[./ ]{0,2}[acdmprs]\.?|n[./] ?e\.?|n\.m\.f\.?|<na>|k\. ?a\.?|s[./] ?[dio]\.?"
    r"|n\.v\.t\.?|n\.b\.|b[./] ?d\.?|i\.[au]\.|н[./] ?д\.?"
)
_WORDS = f"{_ABBREVIATIONS}|{any_of(sorted(_PHRASES))}"
# The 1 is for the pattern of #DIV/0!.
_SPREADSHEET_ERRORS = r"#(?:n/[ad]|nv|div/[01]!|value!|valor!|wert!|ref!|name\?|num!|null!|spill!|calc!)"
_SIGNS = rf"[-―─ー_.…·•・:?/#{STARS}{DAGGERS}]{{1,6}}|(?:[-.] ){{1,3}}[-.]|[x×х]{{1,3}}|\\n"
_BRACKETED = r"[a-z]|\\\d\d?|low|na|nc|nd|nm|np|ns"
_MISSING = re.compile(
    rf"(?:{currencies.SIGN} ?)?[\[(]?(?:{_SIGNS}|{_WORDS})[\])]?(?: ?[%€])?"
    rf"|\[(?:{_BRACKETED})\]|\((?:{_BRACKETED})\)"
    rf"|{_SPREADSHEET_ERRORS}|: ?[a-z]{{1,3}}",
    re.IGNORECASE,
)
_LONGEST_MISSING = 30


def is_missing(text: str) -> bool:
    """True for a dash, `n/a`, `[x]` and the like. Only its column can confirm it: NA is Namibia."""
    if len(text) > _LONGEST_MISSING:
        return False
    if text[:3].isalpha() and text[-1].isalpha() and len(text) > 2:
        # No sign or abbreviation starts with three letters, so most words need only a look-up.
        return text.lower() in _PHRASES
    folded = fold(text)
    if _MISSING.fullmatch(folded):
        return True
    return not folded[-1:].isalpha() and _MISSING.fullmatch(split_value_marks(folded)[0]) is not None
