"""Footnote marks and statistical flags that were typed beside a text or a value.

A number or a date cannot end in `*` or `[b]`, so any mark comes off one. Text can (`A*`, `argv[1]`, `m²`), so
there a mark comes off only where what stands before it reads as words.
"""

import re
from collections.abc import Sequence
from functools import lru_cache

Marks = tuple[str, ...]

# What marks are made of. Where a mark may stand differs (after a word, after a number, raised, in a cell of
# its own, in a number format), so each place has its own pattern, but all are built from these.
STARS = "*∗⁎＊"
DAGGERS = "†‡"
NOTE_SIGNS = f"{STARS}{DAGGERS}§¶※"
SUPERSCRIPT_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
FLAG_LETTER = "[eprEPR]"
"""Estimated, provisional or revised."""
# Units and words that happen to be flags in alphabetical order. `cr` and `dr` are credit and debit.
_NOT_FLAGS = "bis|bn|bps|cfs|cfu|cps|cr|dr|er|eur?|fps|fr|ins?|is|nr|ns|ps|rs"
_SEVERAL_FLAGS = rf"(?=[a-z]{{2}})(?!(?:{_NOT_FLAGS})\b)b?c?d?e?f?i?n?p?r?s?u?z?"
"""Eurostat writes them in alphabetical order: `bep`."""
WORD_FLAG = "Po|Pe|Rv|Rc"
"""Statistics Portugal's: provisional, preliminary, revised and corrected."""
SPACED_FLAG = f"(?:[bcdfnu]|pe|{WORD_FLAG}|{_SEVERAL_FLAGS})"
"""These count only after a space."""

_STAR_OR_DAGGER = f"[{STARS}{DAGGERS}]"
_NUMBERED = r"\\\d{1,2}|\d{1,2}/|\d\)"
_RAISED = f"[{SUPERSCRIPT_DIGITS}ᵃᵇᶜᵈᵉᶠᵍᵖʳᴱᴾᴿ]"
_NOTE_WORD = r"(?i:(?:foot)?notes?|notas?|nb|fn|n|ref|anm|a|lower-alpha|przypis|прим|注釈?|註|주)"
_REFERENCE = (
    rf"(?:{_NOTE_WORD}\.? ?)?[1-9]\d{{0,2}}|[A-Za-z]|{_STAR_OR_DAGGER}{{1,3}}|(?i:note [a-z]|citation needed)"
)
_MARK = (
    rf"(?P<bracket>[\[［](?:{_REFERENCE})(?:(?:,| and |, (?!\d))(?:{_REFERENCE})){{0,5}}[\]］])"
    rf"|(?P<stars>[{STARS}]{{1,4}})"
    rf"|(?P<sign>[{DAGGERS}]{{1,3}}|[§¶]{{1,2}}|※\d{{0,2}}|\({_STAR_OR_DAGGER}{{1,3}}\))"
    rf"|(?P<raised>⁽?{_RAISED}{{1,3}}(?:[,˒]{_RAISED}{{1,2}}){{0,4}}[⁾]?)"
    rf"|(?<= )(?P<numbered>{_NUMBERED})"
)
_TEXT_MARK = re.compile(rf"(?:{_MARK})\Z")
_UNITS = "[kcm]m|[km]g|ml|ms|ha|ft|lb"
_VALUE_MARK = re.compile(
    rf"(?:{_MARK}|#{{1,2}}|\^|\((?:[a-z]|[EPRF]|{WORD_FLAG}|est\.?|prov\.?|rev\.?|[Nn]ote \d\d?)\)"
    rf"|\[(?!(?:{_UNITS})\])(?:[a-z]{{2}}|est|prov|rev)\])\Z"
)
_LEADING_MARK = re.compile(
    rf"([{STARS}]{{1,3}}|[{DAGGERS}§]{{1,2}}|\({FLAG_LETTER}\)|\[[a-z]\]|\\\d{{1,2}}(?= )) ?"
)
_ONE_FLAG = rf"(?:{SPACED_FLAG}|{FLAG_LETTER}|┴)"
"""Portuguese statistics mark a break in the series with `┴`."""
_FLAG = re.compile(
    rf"(?<=[\d%])(?: {_ONE_FLAG}(?:,? {_ONE_FLAG})*| ?(?:{FLAG_LETTER}|{WORD_FLAG}|┴)"
    rf"| ?\({_ONE_FLAG}(?:, ?{_ONE_FLAG})*\))\Z|(?<=,\d) Pr[eo]\Z"
)
_LEADING_FLAG = re.compile(rf"(?:┴ ?|(?:Pr[eo]|{WORD_FLAG}) (?=\d+(?:,\d|[. ]\d{{3}})))+")
"""Only before a figure with separators: `Pro 12` is a product."""
_LONE_MARK = re.compile(
    rf"(?:[{NOTE_SIGNS}]{{1,3}}|\[\w{{1,2}}\]|\([a-zA-Z1-9]\)|{_NUMBERED})(?:,? ?\([a-z1-9]\))*|{FLAG_LETTER}"
)
_INNER_MARK = re.compile(
    rf"(?<=\w\w)(?:{_STAR_OR_DAGGER}{{1,3}}|[{SUPERSCRIPT_DIGITS}]⁾?| ?\[\d{{1,2}}\])(?=,? [\w(\[])"
)
# Chosen by eye. The first two only bound the work on a long text.
_LONGEST_MARK = 40
_MOST_MARKS = 12
_LONGEST_LABEL = 100

# A quick test on texts that end in line feeds. It passes all that `_TEXT_MARK` matches, and few others.
_MAY_END_IN_MARK = re.compile(
    rf"\n(?:(?<=(?:[]］{NOTE_SIGNS}⁾]|{_RAISED})\n)"
    rf"|(?<=(?:{_STAR_OR_DAGGER}\)|\d/|[\\※]\d)\n)"
    r"|(?<=(?: \d\)|[\\※]\d\d)\n))"
)
_MAY_END_IN_VALUE_MARK = re.compile(rf"{_MAY_END_IN_MARK.pattern}|[#^)]\n")
# The ends of texts to which an index or a star belongs.
_CODE = re.compile(
    r"(?:(?<![^\s(])(?:[a-z]{1,2}|arg[sv]|arr(?:ay)?|list|items|data|buf|rows?|match|values)"
    r"|^\w|^[a-z]\w*[A-Z\d.]\w*|\w_\w+|[$=*\\^&|<>{]\w*)\Z",
    re.ASCII,
)
_STARRED_TERM = re.compile(
    r"(?:(?<![\w.,])\w|\b(?i:char|void|int|float|double|select)|[/\\_\[(=^+-]"
    rf"|(?<!\S)[a-z]\S*(?:\d\w*|\.))\Z|[{STARS}]|\w_\w"
)
_POWER_BASE = re.compile(
    r"(?:(?<![^\W\d])(?:[^\W\d]{1,2}|sec|cos|sin|tan|[Cc]hi|inch|mile|met(?:er|re)s?)|\b(?:10|\d)|[⁻⁺])\Z"
)
_BRACKETED_UNITS = frozenset(f"[{symbol}]" for symbol in "mgsthlABCFHJKLNSTVW")


def is_mark(text: str) -> bool:
    """True for a mark or a flag alone, as in a cell of its own."""
    return _LONE_MARK.fullmatch(text) is not None


@lru_cache(maxsize=1 << 12)
def split_marks(text: str) -> tuple[str, Marks]:
    """A text or header without its trailing footnote marks, and the marks in order."""
    marks: Marks = ()
    while len(marks) < _MOST_MARKS and _MAY_END_IN_MARK.search(text[-3:] + "\n"):
        found = _TEXT_MARK.search(text, max(0, len(text) - _LONGEST_MARK))
        if not found or not _is_footnote(text[: found.start()], found[0], found.lastgroup):
            break
        text, marks = text[: found.start()].rstrip(), (found[0], *marks)
    return text, marks


@lru_cache(maxsize=1 << 10)
def split_header_marks(text: str) -> tuple[str, Marks]:
    """As `split_marks`, but a header may also have marks after an earlier word: `Price* (net)`."""
    text, marks = split_marks(text)
    for found in reversed(list(_INNER_MARK.finditer(text))):
        stem, inner = split_marks(text[: found.end()])
        if inner:
            text, marks = stem + text[found.end() :], inner + marks
    return text, marks


def split_all_marks(texts: Sequence[str]) -> dict[str, tuple[str, Marks]]:
    """`split_marks` for those texts of a column that have marks."""
    distinct = set(texts)
    joined = "\n".join([*distinct, ""])
    if not _MAY_END_IN_MARK.search(joined):
        return {}
    split = {text: parts for text in distinct if (parts := split_marks(text))[1]}
    if "****\n" in joined or " ***\n" in joined:  # Stars that rate hotels or films.
        return {text: parts for text, parts in split.items() if "*" not in "".join(parts[1])}
    return split


def _is_footnote(before: str, mark: str, kind: str | None) -> bool:
    """False where the mark belongs to the text. `kind` is the group of `_MARK` that matched."""
    stem, spaced = before.rstrip(), before.endswith(" ")
    if not any(map(str.isalnum, stem)):
        return False
    end = stem[-_LONGEST_MARK:]
    if kind == "bracket":  # Not `Length [m]` or `argv[1]`.
        is_unit = mark in _BRACKETED_UNITS and (spaced or mark.islower())
        return not is_unit and (spaced or not _CODE.search(end))
    if kind == "stars":  # Not `Hotel ***` or `char*`.
        most_stars = 2 if spaced else 3
        return len(mark) <= most_stars and not _STARRED_TERM.search(end)
    if kind == "raised":
        return not _is_power(end, mark)
    if kind == "numbered":  # Not `(see 1)` or `1/ 2/`.
        is_balanced = stem.count("(") == stem.count(")")
        return len(stem) < _LONGEST_LABEL and is_balanced and "/" not in end[-3:]
    return True


def _is_power(stem: str, mark: str) -> bool:
    """True for the raised end of `m²`, `x⁴`, `10⁶` and the French `2ᵉ`."""
    if mark[0] not in SUPERSCRIPT_DIGITS:
        return mark[0] != "⁽" and stem[-1].isdigit()
    base = _POWER_BASE.search(stem)
    return base is not None and (mark in ("²", "³") or len(base[0]) == 1 or base[0] == "10")


def split_value_marks(folded: str) -> tuple[str, Marks]:
    """What may be a number, date or missing value without the marks on either side, and the marks."""
    marks: Marks = ()
    while len(marks) < _MOST_MARKS and _MAY_END_IN_VALUE_MARK.search(folded[-3:] + "\n"):
        found = _VALUE_MARK.search(folded, max(0, len(folded) - _LONGEST_MARK))
        if not found:
            break
        stem = folded[: found.start()].rstrip()
        closes_bracket = found.lastgroup == "numbered" and stem.count("(") > stem.count(")")
        if not stem or closes_bracket:
            break
        folded, marks = stem, (found[0], *marks)
        if len(stem) > 1 and stem[-1] == "," and not stem[-2].isdigit():
            folded = stem[:-1]  # Between two marks.
    leading = _LEADING_MARK.match(folded)
    if leading and leading.end() < len(folded):
        return folded[leading.end() :], (leading[1], *marks)
    return folded, marks


def split_flag(folded: str) -> tuple[str, str]:
    """A number without the bare letters of a statistical flag (`12.5 p`, `1,204e`), and the letters, if any.

    They could be a unit or part of a code, which only the column can tell.
    """
    if leading := _LEADING_FLAG.match(folded):
        return folded[leading.end() :], leading[0].strip()
    found = _FLAG.search(folded)
    return (folded[: found.start()], found[0].strip()) if found else (folded, "")
