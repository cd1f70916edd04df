"""The signs that stand where a table has no value.

Words that say more than that (`none`, `unknown`, `TBD`) are values, and keep their column text.
"""

import re

from tablecrf.values.characters import fold
from tablecrf.values.marks import split_value_marks

_WORDS = (
    r"n[./ ]{0,2}[acdemprs]\.?|n\.?m\.?f\.?|nan|nat|null|<na>|no data|unavailable"
    r"|not (?:available|applicable|reported|stated|published|meaningful)|k\. ?a\.?|entfällt|keine angaben?"
    r"|s[./] ?[dio]\.?|sin datos?|sem dados|n[ãa]o dispon[íi]vel|no disponible|non disponib(?:le|ile)"
    r"|n\.?v\.?t\.?|n\.b\.|b[./] ?d\.?|brak danych|i\.[au]\.|н[./] ?д\.?|нет данных|暂无|なし|없음"
)
# The 1 is for the pattern of #DIV/0!.
_SPREADSHEET_ERRORS = r"#(?:n/[ad]|nv|div/[01]!|value!|valor!|wert!|ref!|name\?|num!|null!|spill!|calc!)"
_SIGNS = r"[-—―─ー_.…·•・:?/*†‡#]{1,6}|(?:[-—.] ){1,3}[-—.]|[x×х]{1,3}|\\n"
_BRACKETED = r"[a-z]|low|na|nc|nd|nm|np|ns"
_MISSING = re.compile(
    rf"(?:[$€£¥] ?)?[\[(]?(?:{_SIGNS}|{_WORDS})[\])]?(?: ?[%€])?|\[(?:{_BRACKETED})\]|\((?:{_BRACKETED})\)"
    rf"|{_SPREADSHEET_ERRORS}|: ?[a-z]{{1,3}}",
    re.IGNORECASE,
)
LONGEST_MISSING = 30


def is_missing(text: str) -> bool:
    """True for a dash, `n/a`, `[x]` and the like. Only its column can confirm it: NA is Namibia."""
    if len(text) > LONGEST_MISSING:
        return False
    folded = fold(text)
    if _MISSING.fullmatch(folded):
        return True
    return not folded[-1:].isalpha() and _MISSING.fullmatch(split_value_marks(folded)[0]) is not None
