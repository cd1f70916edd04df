"""Gives the rows of a table the labels and links of a lesson, once `teaching` has found that it applies."""

from collections import Counter
from itertools import pairwise

from tablecrf.corpus.lessons import Part, edges
from tablecrf.corpus.outline import Outline, outlines
from tablecrf.figures import Figures
from tablecrf.grid import Grid, Row
from tablecrf.labels import DATA_KINDS, DOUBTFUL_BELOW, UNKNOWN, Placing, Region
from tablecrf.messages import Caution, Harm
from tablecrf.values.lines import quoted
from tablecrf.values.words import mentions_total

ROWS_SEARCHED = 100
"""A header is looked for in so many filled rows."""
_HEADER_HEIGHT = 8


def header_row(part: Part, rows: list[Outline], *, exactly: bool = True) -> Outline | None:
    """The row that is the header's first, if the header's other rows are near it."""
    wanted, *others = map(tuple, part.header)
    for at, row in enumerate(rows[:ROWS_SEARCHED]):
        near = {each.words for each in rows[max(at - _HEADER_HEIGHT, 0) : at + _HEADER_HEIGHT]}
        if row.words == wanted and (not exactly or near.issuperset(others)):
            return row
        if not exactly and 2 * len(set(row.words) & set(wanted)) > len(set(wanted)):
            return row
    return None


def taught_rows(
    grid: Grid, rows: list[Outline], part: Part, guessed: list[Region], warnings: list[Caution]
) -> tuple[str, Placing]:
    """A label or `?` for each row of the grid, and its links."""
    guesses = guesses_for(grid, guessed)
    anchor = (header_row(part, rows) or header_row(part, rows, exactly=False)) if part.header else None
    labels = {row.at: _by_words(row, part) for row in rows}
    for row in rows:
        # Far from the header, `Total, 12` is not its `Total, 2024`.
        if labels[row.at] == "H" and len(row.words) < 2 and anchor and row.at > anchor.at + len(part.header):
            labels[row.at] = UNKNOWN
    doubted = _label_edges(rows, anchor, part, labels)
    if anchor and labels[anchor.at] == UNKNOWN and "H" in part.labels.values():
        labels[anchor.at] = "H"
    forms = set(part.forms)
    body = [row for row in rows if not anchor or row.at > anchor.at]
    last_record = max((row.at for row in body if row.has_figures or row.form in forms), default=0)
    for row in (row for row in body if labels[row.at] == UNKNOWN):
        if row.form in forms and _is_settled(row, row is body[0], *guesses[row.at]):
            labels[row.at] = "D"
        elif row.keys[0] not in part.labels:
            by_form = part.labels.get(row.form_key)
            # Below the last record, a line that is set like the headings is a note.
            if by_form == "A" or (by_form == "G" and row.at < last_record):
                labels[row.at] = by_form
                doubted += [] if mentions_total(" ".join(row.words)) else [row]
    doubted += _out_of_place(body, part, labels)
    warnings += [doubt_about(grid.rows[row.at]) for row in doubted if guesses[row.at][0] == "D"]
    letters = "".join(labels.get(at, "B" if row.blank else UNKNOWN) for at, row in enumerate(grid.rows))
    return letters, _placing(grid, rows, part)


def doubt_about(row: Row) -> Caution:
    text = f"row {row.index + 1} is no record by the lesson, but may be one: {quoted(row)}"
    return Caution(Harm.LOST, "doubtful lesson", text, [row.index + 1])


def taken_on_no_evidence(grid: Grid, labels: str, guessed: list[Region]) -> list[Row]:
    """The model's records that are now none, though no word tells them from the next record, and no sum."""
    guesses = guesses_for(grid, guessed)
    taken = {at for at, label in enumerate(labels) if label in "AN" and guesses[at][0] == "D"}
    alike = set()
    for pair in pairwise(outlines(grid) if taken else ()):
        for row, record in pair, pair[::-1]:
            # As the record would be without its name, or with a number for one.
            nameless = record.form.replace("w", "."), record.form.replace("wn", "n")
            is_alike = row.keys[0] == record.keys[0] or (not row.words and row.form in nameless)
            if row.at in taken and row.has_figures and labels[record.at] == "D" and is_alike:
                alike.add(row.at)
    if not alike:
        return []
    body = [at for at, label in enumerate(labels) if label in "DA?" or at in alike]
    totals = [number for number, at in enumerate(body) if labels[at] == "A"]
    sums = Figures([grid.rows[at] for at in body], totals=totals).sums
    return [grid.rows[at] for at in sorted(alike.difference(body[number] for number in sums))]


def guesses_for(grid: Grid, guessed: list[Region]) -> list[tuple[str, float]]:
    """For each row, the model's label and confidence. A row that it does not extract this way has none."""
    found: dict[int, tuple[str, float]] = {}
    for region in guessed:
        is_same_way = region.grid.is_transposed == grid.is_transposed and region.kind in DATA_KINDS
        if is_same_way and not set(region.grid.columns).isdisjoint(grid.columns):
            found |= dict(zip((row.index for row in region.grid.rows), zip(region.labels, region.confidence)))
    return [found.get(row.index, (UNKNOWN, 0.0)) for row in grid.rows]


def _by_words(row: Outline, part: Part) -> str:
    label = part.labels.get(row.keys[0]) or part.labels.get(row.keys[1], UNKNOWN)
    # Without words, a row that is only like the records may still be their sum.
    return UNKNOWN if label == "D" and not row.words else label


def _label_edges(
    rows: list[Outline], anchor: Outline | None, part: Part, labels: dict[int, str]
) -> list[Outline]:
    """Label the rows that are still open by their place. Returns those that are just like records."""
    doubted = []
    for edge in edges(rows, anchor):
        for row, key in edge.places:
            if labels[row.at] == UNKNOWN and not (row.words and row.keys[0] in part.labels):
                labels[row.at] = part.labels.get(key, UNKNOWN)
                if edge.ends_at_records and labels[row.at] in "AGNT" and row.form in part.forms:
                    doubted.append(row)
            if edge.ends_at_records and labels[row.at] in ("D", UNKNOWN) and row is not anchor:
                break
    return doubted


def _is_settled(row: Outline, is_first: bool, guess: str, confidence: float) -> bool:
    """A row of the records' form is one, unless its name or the model says that it may be none."""
    if mentions_total(" ".join(row.words)) or (guess == "H" and not is_first):
        return False
    if len(row.words) < 2 and not row.has_figures:  # Any line of text has that form.
        return guess == "D"
    return guess != "A" or confidence < DOUBTFUL_BELOW


def _out_of_place(body: list[Outline], part: Part, labels: dict[int, str]) -> list[Outline]:
    """Rows with words that stood only at the edges, and now stand among the records, or more often."""
    records = [row.at for row in body if labels[row.at] == "D"]
    taken = [row for row in body if labels[row.at] in "AGNT" and row.keys[1] in part.at_edges and row.words]
    counts = Counter(row.keys[1] for row in taken)
    return [
        row
        for row in taken
        if (records and records[0] < row.at < records[-1]) or counts[row.keys[1]] > part.at_edges[row.keys[1]]
    ]


def _placing(grid: Grid, rows: list[Outline], part: Part) -> Placing:
    """A row goes under the nearest row with its parent's words, and joins the neighbour that it joined."""
    links: dict[str, dict[int, int | None]] = {"parents": {}, "joins": {}}
    for name, key, other, distance in part.links:
        for at in (at for at, row in enumerate(rows) if row.keys[0] == key):
            onward = rows[at + 1 :] if distance > 0 else rows[:at][::-1]
            if name == "joins":
                onward = onward[abs(distance) - 1 : abs(distance)]
            # A line of text may continue any record. Figures must not end in another one.
            is_free = name == "joins" and not rows[at].has_figures
            found = next((grid.rows[row.at].index for row in onward if is_free or row.keys[0] == other), None)
            index = grid.rows[rows[at].at].index
            if other is None:
                links[name][index] = None
            elif found is not None and Placing(joins=links[name]).owner_of(found) != index:
                links[name].setdefault(index, found)
    return Placing(**links)
