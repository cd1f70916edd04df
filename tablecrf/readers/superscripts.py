"""Tells what a superscript is: a footnote mark, which is taken out of the text, or notation, which stays.

Read as a digit, the mark in 12³ would make 123. Taken out, the power in m³ would change the unit.
"""

import re
from collections.abc import Sequence

from tablecrf.readers.text import clean_text
from tablecrf.values import currencies
from tablecrf.values.marks import NOTE_SIGNS, SUPERSCRIPT_DIGITS

AS_SUPERSCRIPT = str.maketrans("0123456789+-−–", f"{SUPERSCRIPT_DIGITS}⁺⁻⁻⁻")
_ONE_MARK = (
    rf"(?:\d{{1,3}}[a-z]?|[^\W\d_]\d{{0,2}}|[a-zA-Z]{{2}}|[ivx]{{3,4}}|[{NOTE_SIGNS}#‖+^◊♦•?!]{{1,4}})"
)
_MARKS = re.compile(rf"(?:(?>\[[^\[\]]{{1,40}}\]|\(?{_ONE_MARK}(?![^\W_]|\.\d)[)/.]?)[ ,;:&–-]*)+|[,;\[\]]")
_EACH_MARK = re.compile(r"\[[^\[\]]*\]|\([^(),]*\)|[^\s,;:&\[\]()]+")
_UNIT_WITH_POWER = re.compile(r"(?:(?<![^\W\d_])(?:[kcdmhµμnK]?m|KM|ft|mi|yd|in|[ксдм]?м|[Rrχ])|/[sM]|\dM)$")
_POWER_OF_TEN = re.compile(r"(?:[×·⋅*(\[]|(?<![^\W\d_])[xX]) ?10$")
_TEN = re.compile(r"(?<![\d.,])10$")
_THOUSANDS = re.compile(r"\d{1,3}(?:,\d{3})+")
_ORDINAL = re.compile(r"st|nd|rd|th|er|re|ère|ème|eme|nde", re.IGNORECASE)
_ABBREVIATION = re.compile(r"(?:^|\W)(?:[Nn]\.?\^os?|M\^(?:me|c|r|a)|D\^ra?|S\^te?|\w+\^(?:TM|SM|tm))$")
_CHEMICAL_ELEMENT = re.compile(r"[A-Z][a-z]?(?![^\W\d_]| [a-z])")
_WORD_AHEAD = re.compile(r" ?[^\W\d_]")
_SENTENCE = re.compile(r"\W*[^\W\d_]\S*(?: \S+){3}")
_CHEMICAL_FORMULA = re.compile(r"(?<!\w)\d*+(?:[A-Z][a-z]?\d*+){1,5}$")
_NOTATION_THEN_MARK = re.compile(rf"([-−]?\d+|[a-z]{{2}})\s*([\[({NOTE_SIGNS}].*)")
# How many characters on each side of a superscript are looked at.
_CONTEXT = 80
_LONGEST_ABBREVIATION = 8


class RaisedDigits(str):
    """A mark that could also be the power or the cents of what stands before it. See `raised_digits`."""


def join_runs(runs: Sequence[tuple[str, bool]]) -> tuple[str, tuple[str, ...]]:
    """The clean text of runs, each (text, is superscript), and the footnote marks taken out of it."""
    merged = _merge_runs(runs)
    pieces: list[str] = []
    marks: list[str] = []
    before = ""
    for at, (text, raised) in enumerate(merged):
        if raised:
            after = merged[at + 1][0][:_CONTEXT] if at + 1 < len(merged) else ""
            text = _read_superscript(before, clean_text(text), after.replace("\xa0", " "), marks)
        pieces.append(text)
        before = (before + text).lstrip()[-_CONTEXT:]
    return clean_text("".join(pieces)), tuple(marks)


def _merge_runs(runs: Sequence[tuple[str, bool]]) -> list[tuple[str, bool]]:
    """Join neighbouring runs, so that raised and level ones alternate."""
    groups: list[tuple[list[str], bool]] = []
    for text, raised in runs:
        if not text:
            continue
        if raised and len(groups) > 1 and groups[-1] == ([","], False):
            # The comma in a list of marks is often left on the line.
            text = groups.pop()[0][0] + text
        if groups and groups[-1][1] == raised:
            groups[-1][0].append(text)
        else:
            groups.append(([text], raised))
    return [("".join(texts), raised) for texts, raised in groups]


def _read_superscript(before: str, raised: str, after: str, marks: list[str]) -> str:
    """What stands in the text for a superscript. If it is a mark, it is added to `marks`."""
    if not raised:
        return " "
    kept = _as_notation(before, raised, after)
    if kept is not None:
        return kept
    both = _NOTATION_THEN_MARK.fullmatch(raised)
    if both and (kept := _as_notation(before, both[1], after)):
        return kept + _read_superscript(before + kept, both[2], after, marks)
    if not _MARKS.fullmatch(raised):
        return _as_plain_text(before, raised, after)
    if not before and _SENTENCE.match(after):
        # This is the footnote itself, and the mark says which.
        raised = raised.removesuffix(",")
        return (raised.translate(AS_SUPERSCRIPT) if raised.isdigit() else raised) + " "
    if not before and not after.strip() and (raised.isalnum() or _THOUSANDS.fullmatch(raised)):
        return raised
    if raised.isascii() and raised.isdecimal() and before[-1:].strip():
        marks.append(RaisedDigits(raised))
    else:
        marks.extend(_EACH_MARK.findall(raised))
    return " " if before[-1:].isalnum() and after[:1].isalnum() else ""


def _as_notation(before: str, raised: str, after: str) -> str | None:
    """The spelling of a power, charge, isotope, fraction, ordinal or abbreviation."""
    last = before[-1:]
    if raised.isdigit():
        if after[:1] in ("⁄", "/") and after[1:].lstrip()[:1].isdigit():
            return " " + raised
        is_power = (
            (raised in ("2", "3") and _UNIT_WITH_POWER.search(before))
            or _POWER_OF_TEN.search(before)
            or (_TEN.search(before) and _WORD_AHEAD.match(after))
        )
        is_isotope = not last.isalnum() and _CHEMICAL_ELEMENT.match(after)
        return raised.translate(AS_SUPERSCRIPT) if is_power or is_isotope else None
    if re.fullmatch(r"[-−–+]\d+", raised) and (last.isalpha() or _TEN.search(before)):
        return raised.translate(AS_SUPERSCRIPT)
    if re.fullmatch(r"\d?[-−–+]|[-−–+]\d", raised) and _CHEMICAL_FORMULA.search(before):
        return raised.translate(AS_SUPERSCRIPT)
    follows_numeral = last.isdigit() or last in ("I", "V", "X")
    if follows_numeral and _ORDINAL.fullmatch(raised):
        return raised
    # These two end French and Spanish ordinals, but are marks where no word follows.
    if follows_numeral and raised in ("e", "o") and _WORD_AHEAD.match(after):
        return raised
    if raised in ("º", "ª") or _ABBREVIATION.search(f"{before[-_LONGEST_ABBREVIATION:]}^{raised}"):
        return raised
    return None


def _as_plain_text(before: str, raised: str, after: str) -> str:
    """Keep raised words and figures apart from their neighbours, but not a sign or `.99`."""
    if re.fullmatch(r"[.,]\d\d", raised) and re.search(r"(?<![\d.,])\d+$", before):
        return raised + " "
    left = " " if before[-1:].isalnum() and raised[0] not in "%‰°®™©" + currencies.SIGNS else ""
    right = " " if after[:1].isalnum() and raised[-1].isalnum() else ""
    return left + raised + right
