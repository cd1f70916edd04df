"""The signs that stand where a table has no value.

Words that say more than that (`none`, `unknown`, `TBD`) are values, and keep their column text.
"""

import re

from tablecrf.values.characters import fold
from tablecrf.values.marks import split_value_marks

_PHRASE_LIST = (
    "nan|nat|null|nmf|nvt|xxx|unavailable|not available|not applicable|not reported|not stated|not published"
    "|not meaningful|entfällt|keine angabe|keine angaben|sin dato|sin datos|sem dados|não disponível"
    "|non disponible|non disponibile|brak danych|нет данных"
)
_PHRASES = frozenset(_PHRASE_LIST.split("|"))
"""All that start with three letters and end with one, so that most words need only a look-up."""
_WORDS = (
    r"n[./ ]{0,2}[acdmprs]\.?|n[./] ?e\.?|n\.m\.f\.?|<na>|no data|no disponible|k\. ?a\.?|s[./] ?[dio]\.?"
    rf"|n\.v\.t\.?|n\.b\.|b[./] ?d\.?|i\.[au]\.|н[./] ?д\.?|暂无|なし|없음|{_PHRASE_LIST}"
)
# The 1 is for the pattern of #DIV/0!.
_SPREADSHEET_ERRORS = r"#(?:n/[ad]|nv|div/[01]!|value!|valor!|wert!|ref!|name\?|num!|null!|spill!|calc!)"
_SIGNS = r"[-―─ー_.…·•・:?/*†‡#]{1,6}|(?:[-.] ){1,3}[-.]|[x×х]{1,3}|\\n"
_BRACKETED = r"[a-z]|\\\d\d?|low|na|nc|nd|nm|np|ns"
_MISSING = re.compile(
    rf"(?:[$€£¥] ?)?[\[(]?(?:{_SIGNS}|{_WORDS})[\])]?(?: ?[%€])?|\[(?:{_BRACKETED})\]|\((?:{_BRACKETED})\)"
    rf"|{_SPREADSHEET_ERRORS}|: ?[a-z]{{1,3}}",
    re.IGNORECASE,
)
_LONGEST_MISSING = 30


def is_missing(text: str) -> bool:
    """True for a dash, `n/a`, `[x]` and the like. Only its column can confirm it: NA is Namibia."""
    if len(text) > _LONGEST_MISSING:
        return False
    if text[:3].isalpha() and text[-1].isalpha() and len(text) > 2:
        return text.lower() in _PHRASES
    folded = fold(text)
    if _MISSING.fullmatch(folded):
        return True
    return not folded[-1:].isalpha() and _MISSING.fullmatch(split_value_marks(folded)[0]) is not None
