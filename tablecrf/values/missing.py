"""The signs that stand where a table has no value."""

import re

from tablecrf.values.characters import fold
from tablecrf.values.marks import split_value_marks

_WORDS = (
    r"n[./ ]{0,2}[acdemprs]\.?|n\.?m\.?f\.?|nan|nat|null|none|nil|<na>|tb[acd]|unk\.?|unknown|missing|no data"
    r"|not (?:available|applicable|reported|known|stated|published|meaningful)|unavailable|suppressed|withheld"
    r"|confidential|k\. ?a\.?|entfällt|unbekannt|keine angaben?|s[./] ?[dio]\.?|sin datos?|sem dados"
    r"|n[ãa]o dispon[íi]vel|no disponible|non disponib(?:le|ile)|inconnu|desconocido|desconhecido|n\.?v\.?t\.?"
    r"|n\.b\.|onbekend|b[./] ?d\.?|brak danych|i\.[au]\.|н[./] ?д\.?|нет данных|不明|不詳|不详|暂无|없음"
)
_SPREADSHEET_ERRORS = r"#(?:n/[ad]|nv|div/0!|value!|valor!|wert!|ref!|name\?|num!|null!|spill!|calc!)"
_SIGNS = r"[-—―─ー_.…·•・:?/*†‡#]{1,6}|(?:[-—.] ){1,3}[-—.]|[x×х]{1,3}|\\n"
_BRACKETED = r"[a-z]|low|na|nc|nd|nm|np|ns"
_MISSING = re.compile(
    rf"(?:[$€£¥] ?)?[\[(]?(?:{_SIGNS}|{_WORDS})[\])]?(?: ?[%€])?|\[(?:{_BRACKETED})\]|\((?:{_BRACKETED})\)"
    rf"|{_SPREADSHEET_ERRORS}|: ?[a-z]{{1,3}}",
    re.IGNORECASE,
)
LONGEST_MISSING = 30


def is_missing(text: str) -> bool:
    """True for a dash, `n/a`, `[x]` and the like. Only a column of other values can confirm it: NA is Namibia."""
    if len(text) > LONGEST_MISSING:
        return False
    folded = fold(text)
    if _MISSING.fullmatch(folded):
        return True
    return not folded[-1:].isalpha() and _MISSING.fullmatch(split_value_marks(folded)[0]) is not None
