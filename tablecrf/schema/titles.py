"""Chooses a table's title among the texts in and around it. The others become its notes.

Many pages, and nearly all that a word processor wrote, make a heading of a bold, large or centred line.
The title is the first of these that there is:

1. the table's own title rows, but for the filters of a pivot table or an export, or else its caption;
2. the caption of the `figure` that holds it;
3. a bold, centred or numbered line a little above it, or else a large one right above it;
4. the `h1` to `h6` before it;
5. on a page of several tables: what the sentence above announces, else a line that stands out further up;
6. the title of the page.

The lines between a near title and the table are notes, and so are footnotes and a source line just below.
"""

import re
from collections.abc import Sequence
from itertools import islice, takewhile

from tablecrf.grid import Context, Grid, Line, cells
from tablecrf.labels import Region
from tablecrf.schema.draft import Draft
from tablecrf.values.lines import line_text
from tablecrf.values.scales import scale_statements
from tablecrf.values.shapes import Shape, classify
from tablecrf.values.titles import (
    announced_subject,
    is_footnote,
    is_letterhead,
    is_marked,
    is_numbered_title,
    is_only_table_number,
    is_qualifier,
    is_source_line,
    mentions_table_number,
)
from tablecrf.values.vocabulary import any_of, words_for
from tablecrf.values.words import says_continued

# All were chosen by eye on the corpus. Lengths are in characters.
_NOTES_UNDER_A_HEADING = 2
"""More lines than this between an `h2` and a table are the text of a section."""
_LONGEST_TITLE = 160
_LONGEST_NUMBERED_TITLE = 300
_LONGEST_NOTE = 400
"""A longer paragraph above a table is the page's own text."""
_LONGEST_WITH_A_STOP = 60
"""A longer line that ends in a full stop is a sentence."""

_SENTENCE_END = re.compile(r"(?<=[a-z\d)]{2}[.!?]) (?=[A-Z])")
_GOES_ON = re.compile(r"(?:\b(?:of|and|for|by|in|to)|[,&])$", re.IGNORECASE)
_FILTERS = re.compile(rf"{any_of(words_for('filters'))} ?(?:[:：](?P<listed>.*))?", re.IGNORECASE)
_ALL_ITEMS = re.compile(rf"(?:\(|- ){any_of(words_for('all_items'))}(?:\)| -)", re.IGNORECASE)
_PIVOT_HEADER = re.compile(rf"{any_of(words_for('pivot'))}\b", re.IGNORECASE)


def title_and_notes(draft: Draft) -> tuple[str, list[str]]:
    """A publisher's name, or a line such as `(In millions)`, is the title only if there is no other."""
    grid = draft.region.grid
    top_lines = _lines_above_header(draft.region)
    filters = _filters(draft.region)
    unfiltered = draft.title
    for line in filters:
        unfiltered = " ".join(filter(None, map(str.strip, unfiltered.split(line, 1))))
    letterhead, from_rows = _split_letterhead(unfiltered, top_lines)
    top_notes = [note for note in draft.notes if note.startswith(top_lines) and note not in filters]
    own = [text for text in (from_rows, grid.caption) if text]
    from_page, above, below = _around(grid)

    # Over `Table 4. Cargo`, an unnumbered line is the name of the publication.
    best: list[str] = []
    if not any(map(mentions_table_number, own)):
        best += filter(_is_numbered_and_worded, top_notes)
        if from_page and grid.medium.may_hold_several:  # It is that of the chart beside the table.
            best.append(from_page)
    best += filter(_says_what, own)
    if draft.title:
        best += [note for note in top_notes if _says_what(note) and not is_footnote(note)]
    title = next(filter(None, [*best, from_page, *own, grid.heading]), "")

    if best:  # What stands above a table that has its own title is seldom about it.
        above = [text for text in above if is_qualifier(text) or scale_statements(text)]
    taken_off = [line for line in filters if line in draft.title and line not in draft.notes]
    inside = [*letterhead, *reversed(own), *taken_off, *draft.notes]
    notes = [*(text for text in above if text not in inside), *inside, *grid.notes, *below]
    return title, [note for note in notes if note != title]


def page_title(grid: Grid) -> str:
    """The title that the page gives a table, if any is better than `Grid.heading`."""
    return _around(grid)[0]


def likely_title(grid: Grid) -> str:
    """What a grid is probably called, before its rows are labelled."""
    first_text = next((text for row in grid.rows for text in row.texts if text), "")
    return grid.caption or page_title(grid) or grid.heading or first_text


def _filters(region: Region) -> list[str]:
    """The lines above the header that say how a pivot table or an export was filtered."""
    start = len(region.labels) - len(region.labels.lstrip("TNBG"))
    end = len(region.labels) - len(region.labels[start:].lstrip("H"))
    top, header = region.grid.rows[:start], region.grid.rows[start:end]
    is_pivot = any(_PIVOT_HEADER.match(text) for row in header for text in row.texts) or any(
        _ALL_ITEMS.fullmatch(text) for row in top for text in row.texts
    )
    filters, is_in_list = [], False
    for row in top:
        text = line_text(row)
        opening = _FILTERS.fullmatch(text)
        is_in_list = bool(text) and (is_in_list or bool(opening and not opening["listed"]))
        is_pair = len(set(cells(row).values())) == 2 and not is_numbered_title(text)
        if opening or is_in_list or (is_pivot and is_pair):
            filters.append(text)
    return filters


def _lines_above_header(region: Region) -> tuple[str, ...]:
    """The first text of each row above the header."""
    count = len(region.labels) - len(region.labels.lstrip("TNBG"))
    return tuple(text for row in region.grid.rows[:count] for text in islice(filter(None, row.texts), 1))


def _split_letterhead(title: str, top_lines: Sequence[str]) -> tuple[list[str], str]:
    """Title rows that stand together are joined. Take off the first if it is a publisher or a link."""
    for line in top_lines:
        rest = title.removeprefix(f"{line} ")
        if rest != title and is_letterhead(line) and not rest[0].islower() and _says_what(rest):
            return [line], rest
    return [], title


def _is_numbered_and_worded(text: str) -> bool:
    return is_numbered_title(text) and not is_only_table_number(text)


def _says_what(text: str) -> bool:
    return not is_letterhead(text) and not is_qualifier(text)


def _around(grid: Grid) -> tuple[str, list[str], Sequence[str]]:
    """The title, the notes above and the notes below, from the text outside the table."""
    context = grid.context
    title, between = _near_title(context.near)
    if says_continued(title):  # The running head of a printed page.
        title = _announced(context.near) or title
    if not title and context.before is not None:
        # Anything that tells this table from the others is better than the title of the page.
        sections = filter(None, map(_section, (context, *context.before)))
        title = _announced(context.near + context.far) or next(sections, "")
    below = context.below
    if _reads_as_title(context.title) or grid.medium.may_hold_several:
        title = context.title
    elif context.title:
        below = (context.title, *below)
    return title, _notes_above(context.near, between), below


def _section(context: Context) -> str:
    """A heading above a table that may also be that of the tables after it."""
    title, _ = _near_title(context.near)
    if title:
        return "" if says_continued(title) or is_numbered_title(title) else title
    lines = context.near + context.far
    # Large type comes last, as running heads and the names of chapters have it too.
    standing_out = [*(line for line in lines if line.is_bold or line.is_italic), *filter(_is_large, lines)]
    return next((line.text.rstrip(": ") for line in standing_out if _may_be_title(line)), "")


def _is_large(line: Line) -> bool:
    """A sentence in large type is the page's introduction."""
    return line.is_large and not line.text.endswith((".", "!", ":")) and classify(line.text) is not Shape.DATE


def _near_title(lines: Sequence[Line]) -> tuple[str, Sequence[Line]]:
    """The title among lines that go upwards, and the lines below it. Under an `h2`, only the lines."""
    for at, line in enumerate(lines):
        if line.is_heading:
            return _large_title(lines) or ("", lines[:at] if at <= _NOTES_UNDER_A_HEADING else [])
        over = lines[at + 1] if at + 1 < len(lines) else Line("")
        if not _is_title(line, over) or _labels_next_line(line, lines[:at]):
            continue
        if is_only_table_number(over.text) or (over.is_bold and _GOES_ON.search(over.text)):
            return f"{over.text} {line.text}", lines[:at]
        if is_only_table_number(line.text) and at and _may_follow_number(lines[at - 1].text):
            return f"{line.text} {lines[at - 1].text}", lines[: at - 1]
        return line.text.rstrip(": "), lines[:at]
    return _large_title(lines) or ("", [])


def _large_title(lines: Sequence[Line]) -> tuple[str, Sequence[Line]] | None:
    """A large line counts only right above the table, or above its unit or period."""
    for at, line in enumerate(lines):
        if not is_qualifier(line.text) and not is_letterhead(line.text):
            return (line.text, lines[:at]) if _is_large(line) and _may_be_title(line) else None
    return None


def _is_title(line: Line, over: Line) -> bool:
    """`over` is the line above it."""
    if is_numbered_title(line.text):
        return len(line.text) <= _LONGEST_NUMBERED_TITLE
    if not _may_be_title(line):
        return False
    if is_numbered_title(over.text) and not is_only_table_number(over.text):
        return False  # A subtitle.
    is_under_a_title = (over.is_bold or over.is_centred) and _may_be_title(over)
    if line.is_bold:
        # The date of a daily page must not name its table.
        return not ((is_under_a_title or over.is_heading) and classify(line.text) is Shape.DATE)
    return line.is_centred and not is_under_a_title


def _may_be_title(line: Line) -> bool:
    if is_marked(line) or is_letterhead(line.text):
        return False
    return _reads_as_title(line.text)


def _labels_next_line(line: Line, below: Sequence[Line]) -> bool:
    """A bold `Address:` is about the text after it, if there is any before the table."""
    is_label = line.text.endswith(":") and not is_numbered_title(line.text)
    return is_label and not all(is_qualifier(each.text) for each in below)


def _may_follow_number(text: str) -> bool:
    """After `Table 3` on a line of its own, even a sentence is the title."""
    return len(text) <= _LONGEST_NUMBERED_TITLE and not is_qualifier(text) and not is_footnote(text)


def _announced(upwards: Sequence[Line]) -> str:
    """What the sentence above a table says that it holds."""
    sentences = (_last_sentence(line.text) for line in upwards if not is_qualifier(line.text))
    subject = announced_subject(next(sentences, "")[:_LONGEST_NOTE])
    return subject if len(subject) <= _LONGEST_TITLE else ""


def _reads_as_title(text: str) -> bool:
    if is_numbered_title(text):
        return len(text) <= _LONGEST_NUMBERED_TITLE
    if not text or len(text) > _LONGEST_TITLE or is_qualifier(text) or is_source_line(text):
        return False
    return not (text.endswith((".", "!")) and len(text) > _LONGEST_WITH_A_STOP)


def _notes_above(near: Sequence[Line], between: Sequence[Line]) -> list[str]:
    """From the top down. With no title near, only what leads into the table is a note."""
    if not between:
        between = list(takewhile(lambda line: is_qualifier(line.text), near))
        if not between and near and _leads_in(near[0]):
            between = near[:1]
    notes = []
    for at, line in enumerate(between):
        if is_letterhead(line.text):
            continue
        if len(line.text) <= _LONGEST_NOTE:
            notes.append(line.text)
        elif at == 0 and _leads_in(line):
            notes.append(_last_sentence(line.text))
    return notes[::-1]


def _leads_in(line: Line) -> bool:
    sentence = _last_sentence(line.text)
    return not line.is_bold and (sentence.endswith(":") or _states_scale(sentence))


def _states_scale(text: str) -> bool:
    return len(text) <= _LONGEST_NOTE and any(statement.is_plain for statement in scale_statements(text))


def _last_sentence(text: str) -> str:
    return _SENTENCE_END.split(text)[-1]
