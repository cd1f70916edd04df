"""Parts the text of a terminal session into the results that were printed one after another."""

import re
from typing import NamedTuple

from tablecrf.readers.aligned.screen import BAR, is_rule

ROW_COUNT = re.compile(r"\(\d+ rows?( affected)?\)|\d+ rows? (in set.*|selected\.)")
_CORNERS = tuple("+┌└╔╚╒╘┏┗╭╰")


class Result(NamedTuple):
    lines: list[str]
    notes: list[str]


def results(lines: list[str]) -> list[Result]:
    """One ends at a database client's count of rows, or where its frame is followed by another."""
    found = [Result([], [])]
    for line in lines:
        current = found[-1]
        if ROW_COUNT.fullmatch(line.strip()):
            current.notes.append(line.strip())
            found.append(Result([], []))
        elif end := _end_of_other_frame(current.lines, line):
            found.append(Result([*current.lines[end:], line], []))
            del current.lines[end:]
        elif line or current.lines or len(found) == 1:
            current.lines.append(line)
    # What follows the last result, such as a prompt, is no table.
    if len(found) > 1 and not any("  " in line.strip() or BAR.search(line) for line in found[-1].lines):
        rest = found.pop()
        found[-1].notes.extend(line.strip() for line in rest.lines if line)
    return found


def _end_of_other_frame(above: list[str], line: str) -> int:
    """If the line opens a frame after one of another width, where that one and its notes end. Else 0."""
    if not _is_edge_of_frame(line):
        return 0
    for at in reversed(range(len(above))):
        if _is_edge_of_frame(above[at]):
            if len(above[at]) == len(line):
                return 0
            return above.index("", at) if "" in above[at:] else at + 1
        if BAR.search(above[at]):
            break
    return 0


def _is_edge_of_frame(line: str) -> bool:
    return line.lstrip().startswith(_CORNERS) and is_rule(line)
