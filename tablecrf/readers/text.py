"""Text as a person sees it, for every reader: blanks and invisible characters."""

import re

_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u061c\u180e\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069"
    "\ufeff\ud800-\udfff]"
    # Joiners spell words in Arabic and Indic scripts and build emoji. Elsewhere they are litter.
    "|(?<![\u0620-\u065f\u066e-\u06d3\u0900-\u0dff\u2600-\u27bf\ufe0f\U0001f000-\U0001faff])[\u200c\u200d]"
)
_TERMINAL_CODE = re.compile(r"\x1b(?:\[[0-?]*+[ -/]*+[@-~]|\][^\x07\x1b\n]*+(?:\x07|\x1b\\)|\(B)")
# In spaces. Any other blank counts as one.
_BLANK_WIDTHS = {"\t": 4.0, "\u2002": 2.0, "\u2003": 4.0, "\u3000": 4.0, "\n": 0.0, "\r": 0.0}


def without_terminal_codes(text: str) -> str:
    """Output that was saved from a terminal has codes for its colours and links, which take no room."""
    return _TERMINAL_CODE.sub("", text) if "\x1b" in text else text


def clean_text(raw: str) -> str:
    """Trim, make each run of blanks one space, and drop control and zero-width characters."""
    text = " ".join(raw.split())
    return text if text.isprintable() else " ".join(_INVISIBLE.sub("", text).split())


def visible_text(raw: str) -> str:
    """Drop control and zero-width characters, but keep the white space."""
    return _INVISIBLE.sub("", raw)


def leading_indent(raw: str) -> float:
    """The width, in spaces, of the blanks before the text."""
    text = raw.lstrip()
    if not text or len(text) == len(raw):
        return 0.0
    return sum(_BLANK_WIDTHS.get(blank, 1.0) for blank in raw[: len(raw) - len(text)])
