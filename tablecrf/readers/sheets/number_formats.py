"""What a spreadsheet number format says about a value's meaning. How it rounds is of no interest."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from tablecrf.values import currencies
from tablecrf.values.marks import FLAG_LETTER, NOTE_SIGNS

Kind = Literal["number", "code", "word", "date", "month", "year", "timestamp", "time", "elapsed"]

_DATE, _TIME = "yyyy-mm-dd", "h:mm:ss"
BUILT_IN = {
    **dict.fromkeys([14, 15, 16, *range(27, 32), 36, *range(50, 59), *range(71, 75), 81], _DATE),
    **dict.fromkeys([*range(18, 22), *range(32, 36), 45, 47, 75, 76, 78, 80], _TIME),
    **dict.fromkeys([3, 5, 6, 37, 38, 41, 42], "#,##0"),
    **dict.fromkeys([4, 7, 8, 39, 40, 43, 44], "#,##0.00"),
    **{1: "0", 2: "0.00", 9: "0%", 10: "0.00%", 11: "0.00E+00", 12: "# ?/?", 13: "# ??/??", 17: "mmm-yy"},
    **{22: f"{_DATE} {_TIME}", 46: "[h]:mm:ss", 48: "##0.0E+0", 67: "0%", 68: "0.00%"},
}
"""The formats that a file names by number alone. Their currency is the reading computer's, so unknown."""

_TOKEN = re.compile(r'"[^"]*"?|[\\_*].|\[[^\]]*\]|general|am/pm|a/p|e[+-]|.', re.IGNORECASE | re.DOTALL)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)\s*(-?\d+(?:\.\d+)?)\]")
_MARK = re.compile(rf"[{NOTE_SIGNS}]+|b|{FLAG_LETTER}|[\[(]\w{{1,2}}[\])]|\w\)", re.IGNORECASE)
_MAGNITUDE = re.compile(
    r"k|m|mm|mn|b|bn|t|tsd|mio|mrd|mil|thousands?|millions?|billions?|千|百万|[ ,.0]*000", re.IGNORECASE
)
# In a number format, any three capitals are a currency's code, and R is the rand.
_CURRENCY_CODE = re.compile(r"[A-Z]{3}|R")
_DIGITS = ("0", "#", "?")
_DECORATION = " \xa0()+-−–△▲"
_LONGEST_CODE = 255


class Section(NamedTuple):
    """The part of a format that applies to one range of values."""

    kind: Kind = "number"
    shift: int = 0
    """The power of ten from the stored number to the one shown: 2 for a percentage."""
    unit: str = ""
    marks: tuple[str, ...] = ()
    pattern: tuple[str, ...] = ()
    """Of a code or a word: its digit placeholders, and its literals, each after a quote."""


class NumberFormat(NamedTuple):
    sections: tuple[Section, ...]
    conditions: tuple[tuple[str, float], ...]
    """One for each section but the last."""

    def section(self, number: float) -> Section:
        for section, (test, bound) in zip(self.sections, self.conditions):
            if ("<" if number < bound else ">" if number > bound else "=") in test:
                return section
        return self.sections[-1]


GENERAL = NumberFormat((Section(),), ())


@lru_cache(maxsize=1024)
def parse_format(code: str) -> NumberFormat:
    parts: list[list[str]] = [[]]
    for token in _TOKEN.findall(code[:_LONGEST_CODE]):
        if token == ";":
            parts.append([])
        else:
            parts[-1].append(token)
    parts = [part for part in parts[:3] if "@" not in part] or [[]]
    sections = [_section(part) for part in parts]
    # A dash or a blank in place of a figure leaves it a figure, in the unit of the others.
    sections = [each or sections[0] or Section() for each in sections]
    usual = [(">=", 0.0)] if len(parts) == 2 else [(">", 0.0), ("<", 0.0)]
    stated = [_CONDITION.search("".join(part)) for part in parts[:-1]]
    conditions = [(match[1], float(match[2])) if match else default for match, default in zip(stated, usual)]
    kept = tuple(filter(None, sections))
    if kept[0].shift < 0 and not any(stated):
        # A comma forgotten in the negative section must not put one column on two scales.
        kept = tuple(section._replace(shift=kept[0].shift) for section in kept)
    if len(set(kept)) == 1:
        return GENERAL if kept[0] == Section() else NumberFormat(kept[:1], ())
    return NumberFormat(kept, tuple(conditions))


def _section(tokens: list[str]) -> Section | None:
    if kind := _calendar_kind([token.lower() for token in tokens]):
        return Section(kind)
    tokens = list(filter(None, map(_simplified, tokens)))
    places = [at for at, token in enumerate(tokens) if token in _DIGITS]
    if not places:
        is_word = any(character.isalpha() for character in _literal(tokens))
        return Section("word", pattern=tuple(tokens)) if is_word and not _is_unit(_literal(tokens)) else None
    before, body, after = tokens[: places[0]], tokens[places[0] : places[-1] + 1], tokens[places[-1] + 1 :]
    if "%" not in tokens and "." not in before and _is_code(_literal(before), body):
        return Section("code", pattern=tuple(tokens))
    return _quantity(before, after, tokens.count("%"))


def _calendar_kind(tokens: list[str]) -> Kind | None:
    if any(re.fullmatch(r"\[(h+|m+|s+)\]", token) for token in tokens):
        return "elapsed"
    letters = set(tokens)
    if letters & {"#", "?", "general"} or ("0" in letters and "s" not in letters):
        return None
    has_year = bool(letters & {"y", "e"})
    if letters & {"h", "s"}:
        return "timestamp" if has_year or "d" in letters else "time"
    if "d" in letters:
        return "date"
    if "m" in letters:
        return "month" if has_year else "date"
    if not has_year:
        return None
    return "date" if "q" in "".join(tokens) else "year"


def _simplified(token: str) -> str:
    """A placeholder or operator as it is, a literal after a quote, and nothing for padding and colours."""
    if token in (*_DIGITS, ".", ",", "%", "/"):
        return token
    if token.lower() == "general":
        return "#"
    if token.lower() in ("e+", "e-"):
        return "e"
    if token.startswith("[$"):
        return '"' + token[2:-1].partition("-")[0]
    if token[0] in "[_*":
        return ""
    return '"' + (token[1:] if token[0] == "\\" else token.strip('"'))


def _literal(tokens: list[str]) -> str:
    return "".join(token[1:] for token in tokens if token[0] == '"').strip()


def _is_unit(text: str) -> bool:
    text = text.strip(_DECORATION)
    return bool(_CURRENCY_CODE.fullmatch(text)) or text in currencies.SPELLINGS or currencies.has_sign(text)


def _is_code(prefix: str, body: list[str]) -> bool:
    """Whether the digits name something (00501, 555-0199, FY2024) and do not measure it."""
    if {",", "/", "e"} & set(body) or body.count(".") == 1:
        return False
    groups = "".join(token if token in _DIGITS else " " for token in body).split()
    if len(groups) > 1:
        in_thousands = all(len(group) == 3 for group in groups[1:]) and not groups[0].startswith("00")
        return bool(_literal(body).strip(" '’,.")) or not in_thousands
    if groups[0].count("0") > 1:
        return not _is_unit(prefix) or prefix.isupper()
    return any(map(str.isalpha, prefix)) and not _is_unit(prefix) and not _MARK.fullmatch(prefix)


def _quantity(before: list[str], after: list[str], percents: int) -> Section:
    thousands = next((at for at, token in enumerate(after) if token not in ",."), len(after))
    thousands = 0 if percents else after[:thousands].count(",")
    units, marks = [], []
    for literal in (_literal(before), _literal(after)):
        bare = literal.strip(_DECORATION)
        if thousands and _MAGNITUDE.fullmatch(bare):
            # 1.2M is the stored 1,200,000, whereas a bare 1.2 is in the millions that the header names.
            thousands = 0
        elif _MARK.fullmatch(literal) and not _is_unit(literal):
            marks.append(literal)
        elif _is_unit(bare) or any(c.isalpha() or c in "%‰°" for c in bare):
            units.append(bare)
    unit = " ".join(units + ["%"] * bool(percents))
    return Section("number", 2 * percents - 3 * thousands, unit, tuple(marks))


def fill_pattern(pattern: tuple[str, ...], digits: str) -> str:
    """Write digits into a code's placeholders from the right. The first takes all that are left."""
    first = next((at for at, token in enumerate(pattern) if token in _DIGITS), None)
    pieces = []
    for at, token in reversed(list(enumerate(pattern))):
        if token in _DIGITS:
            cut = 0 if at == first else -1
            pieces.append(digits[cut:] or ("0" if token == "0" else ""))
            digits = digits[:cut]
        else:
            pieces.append(token.removeprefix('"'))
    return "".join(reversed(pieces))
