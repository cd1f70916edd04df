"""The answer: `T 1-2; H 3; A 8,12`, with whatever a language model prints round it."""

import re
from itertools import groupby

from tablecrf.review.question import Question

_RUN = r"\d{1,9}(?: ?- ?\d{1,9})?"
_PART = re.compile(rf"([HDTGANBF?]) ?:? ?(?:({_RUN}(?:(?: ?, ?| and ){_RUN})*)|[Nn]one|-|(?=;|$))")
_ANSWER = re.compile(rf"(?:[^\":]{{2,}}: ?)??(?P<parts>(?:{_PART.pattern}(?: ?[;,] ?| |$))+)")
_BROKEN_ANSWER = re.compile(r"(?:^[HDTGANBF?]|; ?[A-Z?]):? ?\d")
_GLOSS = re.compile(r" ?\([A-Za-z ]+\)")
_THOUGHTS = re.compile(r"<(think|thinking)>.*?</\1>", re.DOTALL)
_PLAIN = str.maketrans("‐‑‒–—−", "------", "`*")


def parse_answer(text: str, question: Question) -> dict[int, str]:
    """A label for every row, by `Row.index`. Raises ValueError if the answer is ambiguous or does not fit."""
    lines = map(_parts_of, _THOUGHTS.sub("", text).translate(_PLAIN).splitlines())
    # An answer may have a line for each label.
    answers = [" ".join(run) for is_answer, run in groupby(lines, bool) if is_answer]
    readings = [_labels(answer, question.defaults) for answer in answers if re.search(r"\d", answer)]
    if not readings:
        raise ValueError(f"it has no line such as 'H 1; A 9', but {text.strip()[:60]!r}")
    if any(reading != readings[0] for reading in readings):
        raise ValueError("it has several lines of labels, which differ")
    return readings[0]


def _parts_of(line: str) -> str:
    """The labels in a line, without a bullet, a lead-in or a full stop. Empty for a line of prose."""
    line = " ".join(_GLOSS.sub("", line).split()).lstrip("->• ").removesuffix(".")
    if line.startswith('"') and line.endswith('"'):
        line = line[1:-1]
    if match := _ANSWER.fullmatch(line):
        return match["parts"] + ";"
    if _BROKEN_ANSWER.search(line):  # To pass over it would make records of the rows that it names.
        raise ValueError(f"{line[:60]!r} is not of the form 'H 1; A 9'")
    return ""


def _labels(answer: str, defaults: dict[int, str]) -> dict[int, str]:
    named: dict[int, str] = {}
    for label, runs in _PART.findall(answer):
        for run in re.findall(_RUN, runs):
            first, last = int(run.partition("-")[0]) - 1, int(run.rpartition("-")[2]) - 1
            if first not in defaults or last not in defaults or last < first:
                raise ValueError(f"the table has no row {run}")
            # A range may reach over blank rows, but to name only blank ones is to have miscounted.
            rows = [row for row in range(first, last + 1) if defaults.get(row, "B") != "B"]
            if bool(rows) == (label == "B"):
                raise ValueError(f"row {run} is {'not ' if rows else ''}blank")
            for row in rows:
                if named.setdefault(row, label) != label:
                    raise ValueError(f"row {row + 1} is both {named[row]} and {label}")
    return defaults | named
