"""Chooses a CSV file's quote, and its delimiter: the one that gives the most lines the same width.

`csv.Sniffer` is misled by title rows, and a plain count by decimal commas and by commas in prose.
"""

import re
from collections import Counter

from tablecrf.messages import Caution, Harm

# In order of preference where they tie: the earlier ones are rarer inside a value.
_CANDIDATES = "\t;|,"
_SAMPLE_CHARACTERS = 65_536
_SAMPLE_LINES = 400
# In a file longer than this, one line with a delimiter in it is an accident. Chosen by eye.
_SHORT_FILE_LINES = 4
_TAB_WIDTHS = (8, 4)
_LEAST_LINED_UP = 0.8
_QUOTED = re.compile(r'(?<![^\t;|,\r\n]) ?=?"(?:[^"]++|"")*+"[ \xa0]*(?![^\t;|,\r\n])')
_SINGLE_QUOTED = re.compile(r"(?<![^\t;|,\r\n]) ?'(?:[^'\\]++|''|\\.)*+' *(?![^\t;|,\r\n])")
_OPENING_QUOTE = re.compile(r"""(?<![^\t;|,\r\n]) ?["']""")
_NUMBER_WITH_COMMA = re.compile(r"[^\d,]{0,4}(\d[\d. \xa0]*,\d+|\d{1,3}(,\d{2,3})*,\d{3}(\.\d+)?)[^\d,]{0,4}")
# Prose has a space after its punctuation, and then a word or, in a date, a year.
_SEPARATING = re.compile(r"\t|(?<! )\||[,;](?! +([^\d\s-]|\d{4}\b))")


def has_single_quotes(text: str) -> bool:
    """True if most lines have a field in single quotes, and no field opens a quote in any other way.

    That leaves out `'90s`, the `'007` that marks text for a spreadsheet, and the odd `'Gala'` among names.
    """
    sample = text[:_SAMPLE_CHARACTERS]
    if "'" not in sample:
        return False
    plain = [line for line in sample.splitlines() if line.strip()]
    lines = [line for line in _SINGLE_QUOTED.sub("\0", sample).splitlines() if line.strip()]
    if len(text) > len(sample):
        plain, lines = plain[:-1], lines[:-1]  # It was cut short.
    # In `'007,6'`, under a header of two names, the marks belong to two cells.
    if _have_one_width(plain) and not _have_one_width(lines):
        return False
    quoted = sum("\0" in line for line in lines)
    return quoted > 1 and quoted * 2 >= len(lines) and not any(map(_OPENING_QUOTE.search, lines))


def _have_one_width(lines: list[str]) -> bool:
    """True if some delimiter cuts every line into as many fields."""
    counts = ({line.count(delimiter) for line in lines} for delimiter in _CANDIDATES)
    return any(len(found) == 1 and 0 not in found for found in counts)


def choose_delimiter(text: str) -> tuple[str | None, list[str]]:
    """The delimiter, or None for a file of one column, and a warning if that is a guess."""
    lines = _sample_lines(text)
    splits = {candidate: _commonest_split(lines, candidate) for candidate in _CANDIDATES}
    found = [candidate for candidate in _CANDIDATES if splits[candidate]]
    if not found:
        return None, []
    best = max(found, key=lambda c: _score(splits[c], c)) if len(found) > 1 else found[0]
    if not _is_one_column(lines, splits[best], best):
        return best, []
    return None, [
        Caution(
            Harm.WRONG,
            "guessed delimiter",
            f"read as one column, with {best!r} as part of the values; if it separates them, use --delimiter",
        )
    ]


def _sample_lines(text: str) -> list[str]:
    """The first lines that are not empty, with each quoted field reduced to a letter."""
    sample = _QUOTED.sub("q", text[:_SAMPLE_CHARACTERS])
    return [line for line in re.split(r"[\r\n]+", sample) if line.strip(" ")][:_SAMPLE_LINES]


def _commonest_split(lines: list[str], delimiter: str) -> list[str]:
    """The lines that have the commonest width, of those that the delimiter splits."""
    counts = [line.count(delimiter) for line in lines]
    tally = Counter(filter(None, counts))
    commonest = max(tally, key=lambda count: (tally[count], count), default=None)
    return [line for line, count in zip(lines, counts) if count == commonest]


def _score(lines: list[str], delimiter: str) -> float:
    """A line counts for half if its fields look as if they should be split further."""
    return sum(1 if all(map(_is_one_value, line.split(delimiter))) else 0.5 for line in lines)


def _is_one_value(field: str) -> bool:
    field = field.strip()
    return not _SEPARATING.search(field) or bool(_NUMBER_WITH_COMMA.fullmatch(field))


def _is_one_column(lines: list[str], split: list[str], delimiter: str) -> bool:
    """Whether the delimiter is only punctuation in the values. `split` has the lines that it cuts alike."""
    splits_most_lines = len(split) * 2 > len(lines)
    if splits_most_lines and delimiter in lines[0]:
        return False
    if len(split) == 1 and len(lines) > _SHORT_FILE_LINES:
        return True
    if not all(map(_is_one_value, lines)):
        return False
    return not splits_most_lines or split[0].count(delimiter) == 1 or " " not in split[0].strip()


def with_one_tab_a_column(text: str) -> str:
    """The text itself, unless its columns are lined up with as many tabs as each line needs."""
    sample = text[:_SAMPLE_CHARACTERS]
    if "\t\t" not in sample or _QUOTED.search(sample):
        return text
    lines = [line for line in _sample_lines(sample) if "\t" in line.strip()]
    most = max((len(_cells_by_position(line, 1)) for line in lines), default=0)
    full = [line for line in lines if len(_cells_by_position(line, 1)) == most]
    for width in _TAB_WIDTHS if full else ():
        stops = list(_cells_by_position(full[0], width))
        fitting = [line for line in lines if _cells_by_position(line, width).keys() <= set(stops)]
        # Unless lines reach the same stops by different runs of tabs, each tab parts two columns.
        runs = {tuple(map(bool, line.rstrip().split("\t"))) for line in fitting if line in full}
        if len(runs) > 1 and lines[0] in fitting and len(fitting) >= _LEAST_LINED_UP * len(lines):
            return "\n".join(_at_stops(line, stops, width) for line in text.splitlines())
    return text


def _cells_by_position(line: str, tab_width: int) -> dict[int, str]:
    cells = {}
    position = 0
    for cell in line.split("\t"):
        if cell.strip():
            cells[position] = cell
        position += (len(cell) // tab_width + 1) * tab_width
    return cells


def _at_stops(line: str, stops: list[int], tab_width: int) -> str:
    cells = _cells_by_position(line, tab_width)
    if not cells.keys() <= set(stops):  # A long value has pushed the rest to the right.
        return "\t".join(cells.values())
    return "\t".join(cells.get(stop, "") for stop in stops)
