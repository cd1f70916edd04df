"""Puts right-to-left text in reading order. A PDF holds it as it is seen, and says nothing of its order."""

import re
from collections.abc import Callable, Sequence
from typing import TypeVar

_Piece = TypeVar("_Piece")

_RIGHT_TO_LEFT = re.compile("[\u0590-\u065f\u066e-\u06ef\u06fa-\u08ff]")  # Without the Arabic digits.
_IN_NUMBER = re.compile(r"\w|%")
_LETTER = re.compile(r"[^\W\d]")


def is_right_to_left(text: str) -> bool:
    return not text.isascii() and _RIGHT_TO_LEFT.search(text) is not None


def in_reading_order(letters: Sequence[str]) -> str:
    """A word of a right-to-left script, from its letters as they stand from left to right."""
    return "".join(_with_runs_reversed(letters[::-1], _has_own_order, is_right_to_left))


def words_in_reading_order(
    seen: Sequence[tuple[str, bool]], is_page_right_to_left: bool
) -> list[tuple[str, bool]]:
    """The words of a line and its spaces, which are given from left to right, each with a flag."""
    foreign = [is_right_to_left(text) for text, _ in seen if _LETTER.search(text)]
    if not is_page_right_to_left and 2 * sum(foreign) <= len(foreign):
        return _with_runs_reversed(seen, lambda run: is_right_to_left(run[0]), lambda run: _is_latin(run[0]))
    return _with_runs_reversed(
        seen[::-1], lambda run: _is_latin(run[0]), lambda run: is_right_to_left(run[0])
    )


def with_brackets_paired(text: str) -> str:
    """Some files name a bracket in right-to-left text by its shape, and others by its meaning."""
    brackets = re.findall(r"[][()]", text) if is_right_to_left(text) else []
    if len(brackets) % 2:
        return text
    for pair in ("()", "[]"):
        sides = iter(pair * len(brackets))
        text = "".join(next(sides) if each in pair else each for each in text) if brackets else text
    return text


def _has_own_order(letter: str) -> bool:
    return bool(_IN_NUMBER.match(letter)) and not is_right_to_left(letter)


def _is_latin(text: str) -> bool:
    """Or of any other script that is read from left to right."""
    return bool(_LETTER.search(text)) and not is_right_to_left(text)


def _with_runs_reversed(
    pieces: Sequence[_Piece], belongs: Callable[[_Piece], bool], ends: Callable[[_Piece], bool]
) -> list[_Piece]:
    """A run goes from one piece that `belongs` to another, with none between them that `ends` it."""
    runs: list[list[int]] = [[]]
    for at, piece in enumerate(pieces):
        if belongs(piece):
            runs[-1].append(at)
        elif ends(piece):
            runs.append([])
    result = list(pieces)
    for run in filter(None, runs):
        result[run[0] : run[-1] + 1] = result[run[0] : run[-1] + 1][::-1]
    return result
