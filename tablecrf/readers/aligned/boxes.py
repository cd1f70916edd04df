"""Cuts a frame in which every cell has a box of its own, and some boxes span rows, as in a grid table."""

import re
from itertools import pairwise

from tablecrf.readers.aligned.screen import BAR, is_rule

_STROKE = "-=─━═"
_JOINT = "[+\u250c-\u254b\u2552-\u2570]"
_CORNER = re.compile(rf"{_JOINT}(?=:?[{_STROKE}])|(?<=[{_STROKE}:]){_JOINT}")
_RULE = re.compile(rf"[^\w\s]:?[{_STROKE}]++:?{_JOINT}")


def cells_in_boxes(section: list[str]) -> list[list[str]]:
    """Empty unless a rule stops short of a cell. A box's text is repeated in each slot that it covers."""
    ruled = [at for at, line in enumerate(section) if _RULE.search(line)]
    if len(ruled) < 3 or not any(BAR.search(section[at]) and " " in section[at].strip() for at in ruled):
        return []
    first, last = ruled[0], ruled[-1]
    if not is_rule(section[first]) or len({len(line) for line in section[first : last + 1]}) > 1:
        return []
    edges = sorted({corner.start() for at in ruled for corner in _CORNER.finditer(section[at])})
    rows: list[list[list[str]]] = []  # For each slot, the lines of its box. Slots of one box share the list.
    for top, bottom in pairwise(ruled):
        row: list[list[str]] = []
        inside = section[top + 1 : bottom] or [section[top]]
        walls = [
            at for at, x in enumerate(edges) if all(line[x] == "+" or BAR.match(line, x) for line in inside)
        ]
        for left, right in pairwise(sorted({0, *walls, len(edges) - 1})):
            above, *lines = (line[edges[left] + 1 : edges[right]] for line in section[top:bottom])
            if rows and above.strip(f"{_STROKE}:+┬┴┼╤╧╪"):
                box = rows[-1][left]
                box += [above, *lines]
            else:
                box = lines
            row += [box] * (right - left)
        rows.append(row)
    cells = [[" ".join(" ".join(box).split()) for box in row] for row in rows]
    return [
        *([line.strip()] for line in section[:first]),
        *cells,
        *([line.strip()] for line in section[last + 1 :]),
    ]
