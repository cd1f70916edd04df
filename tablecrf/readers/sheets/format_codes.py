"""The syntax of number format codes (ECMA-376, part 1, 18.8.30 and 18.8.31): sections, conditions, tokens."""

import re
from typing import Literal, NamedTuple

_DATE, _TIME = "yyyy-mm-dd", "h:mm:ss"
BUILT_IN = {
    **dict.fromkeys([1, 59], "0"),
    **dict.fromkeys([2, 60], "0.00"),
    **dict.fromkeys([3, 5, 6, 37, 38, 41, 42, 61], "#,##0"),
    **dict.fromkeys([4, 7, 8, 39, 40, 43, 44, 62], "#,##0.00"),
    **dict.fromkeys([9, 67], "0%"),
    **dict.fromkeys([10, 68], "0.00%"),
    **dict.fromkeys([12, 69], "# ?/?"),
    **dict.fromkeys([13, 70], "# ??/??"),
    **dict.fromkeys([14, 15, 16, *range(27, 32), 36, 50, 51, 52, 53, 54, 57, 58, 71, 72, 73, 81], _DATE),
    **dict.fromkeys([17, 74], "mmm-yy"),
    **dict.fromkeys([18, 19, 20, 21, 32, 33, 45, 47, 75, 76, 78, 80], _TIME),
    **dict.fromkeys([22, 77], f"{_DATE} {_TIME}"),
    # These are times in Chinese, but dates in Japanese and Korean, so only the value can tell.
    **dict.fromkeys([34, 35, 55, 56], f"[<1]{_TIME};{_DATE}"),
    **dict.fromkeys([46, 79], "[h]:mm:ss"),
    11: "0.00E+00",
    48: "##0.0E+0",
}
"""The formats that a file names by number alone. Their currency is the reading computer's, so unknown."""

Role = Literal["digit", "operator", "literal", "currency", "word", "elapsed", "general", "text"]
"""A `digit` is `0`, `#` or `?`. An `operator` is `.`, `,`, `%`, `/` or an exponent. A `word` is a run of
letters outside quotes: a date code such as `yyyy`, or something that the standard does not define."""

# Excel's limits. The fourth section is for text.
_LONGEST_CODE = 255
_NUMBER_SECTIONS = 3
_TOKEN = re.compile(
    r"""
      "(?P<quoted>[^"]*)"
    | [\\!](?P<escaped>.)  # East Asian versions of Excel escape with `!`.
    | (?P<padding>[_*].)
    | \[(?P<test><=|>=|<>|<|>|=)\s*(?P<bound>[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)\s*\]
    | \[\$(?P<currency>[^\]-]*)[^\]]*\]  # The part after a hyphen names a locale.
    | \[(?P<elapsed>h+|m+|s+|ช+)\]
    | \[(?P<setting>[^\]<>=][^\]]*)\]  # A colour, a calendar or a set of numerals.
    | (?P<general>general)
    | (?P<operator>[.,%/]|(?<=[0#?.])e[-+](?=[0#?]))
    | (?P<word>am/pm|a/p|[^\W\d_]+)
    | (?P<digit>[0#?])
    | (?P<text>@)
    | (?P<end>;)
    | (?P<broken>["\[\\])
    | (?P<literal>.)
    """,
    re.IGNORECASE | re.DOTALL | re.VERBOSE,
)
_ROLE_OF_GROUP: dict[str | None, Role] = {
    "quoted": "literal",
    "escaped": "literal",
    "literal": "literal",
    "currency": "currency",
    "elapsed": "elapsed",
    "general": "general",
    "operator": "operator",
    "word": "word",
    "digit": "digit",
    "text": "text",
}


class Token(NamedTuple):
    role: Role
    text: str


class Condition(NamedTuple):
    test: str
    """Made of the signs `<`, `=` and `>`."""
    bound: float

    def is_met_by(self, number: float) -> bool:
        if number == self.bound:
            return "=" in self.test
        return ("<" if number < self.bound else ">") in self.test


ALWAYS = Condition("<=>", 0.0)
_POSITIVE, _NOT_NEGATIVE, _NEGATIVE = Condition(">", 0.0), Condition(">=", 0.0), Condition("<", 0.0)
# What each section is for where it states no condition, by the number of sections.
_USUAL_CONDITIONS = {1: [ALWAYS], 2: [_NOT_NEGATIVE, ALWAYS], 3: [_POSITIVE, _NEGATIVE, ALWAYS]}


class Section(NamedTuple):
    """The part of a code between semicolons. A number is shown by the first whose condition it meets."""

    tokens: list[Token]
    condition: Condition
    states_condition: bool


def sections_of(code: str) -> list[Section]:
    """The sections that show numbers. There are none if the code is not valid."""
    if len(code) > _LONGEST_CODE:
        return []
    parts: list[list[Token]] = [[]]
    stated: dict[int, Condition] = {}
    for match in _TOKEN.finditer(code):
        group = match.lastgroup
        if group == "broken":
            return []
        if group == "end":
            parts.append([])
        elif group == "bound":
            stated[len(parts) - 1] = Condition(match["test"], float(match["bound"]))
        elif group in _ROLE_OF_GROUP and (text := match[group or 0]):
            parts[-1].append(Token(_ROLE_OF_GROUP[group], text))
    del parts[_NUMBER_SECTIONS:]
    if Token("text", "@") in parts[-1]:
        parts.pop()
    usual = _USUAL_CONDITIONS.get(len(parts), [])
    return [Section(tokens, stated.get(at, usual[at]), at in stated) for at, tokens in enumerate(parts)]
