"""Rows that only continue a neighbour: a wrapped label, a run-on description, a record's second line.

Joining two records would lose one, and a sparse record looks much like a continuation. So a join needs either
a text that is plainly cut in two, or a habit that the whole table keeps.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from tablecrf.figures.columns import Columns
from tablecrf.grid import Extra, Row, cell_width, cells, continues, first_slot
from tablecrf.values import Shape, classify, split_marks
from tablecrf.values.shapes import is_figure
from tablecrf.values.vocabulary import any_of, mention_of, words_for

# These were chosen by eye on the corpus.
_SHORTEST_WRAPPED = 20
"""In characters. A shorter text would have fitted on its line."""
_SHORTEST_SENTENCE = 30
_LEAST_PAIRED = 0.75
"""The share of rows that are in pairs, in a table of records of two lines."""
_LEAST_DESCRIBED = 0.5
"""The share of records that have a description, in a table that has them."""
_LEAST_RUN_ONS = 0.1
"""For each record. Fewer are more likely to be records with gaps."""

_DESCRIPTION = re.compile(mention_of(words_for("description")), re.IGNORECASE)
_OPEN_END = re.compile(rf"(?:[,&/(]|[^\W\d]-|\s{any_of(words_for('connective'))})$")


class Entry(NamedTuple):
    """A row of the body, with its label and its position in the region."""

    at: int
    label: str
    row: Row


class Joins(NamedTuple):
    """For the position of each row that continues another, the position of that other."""

    texts: dict[int, int]
    """Its texts go on in the same columns."""
    second_lines: dict[int, int]
    """Its cells are further columns."""
    has_second_header: bool = False
    """The header's last row names the second lines."""


def find_joins(entries: Sequence[Entry], header: Sequence[Row], columns: Columns) -> Joins:
    filled = {entry.at: cells(entry.row) for entry in entries}
    records = [entry for entry in entries if entry.label == "D"]
    if second_lines := _second_lines(records, header, filled):
        return Joins({}, second_lines, has_second_header=True)
    if shares := _lines_of_shares(records, filled, columns):
        is_named = len(header) > 1 and cells(header[-1]).keys() == filled[min(shares)].keys()
        return Joins({}, shares, has_second_header=is_named)
    descriptions = _descriptions(entries, filled)
    rest = [entry for entry in entries if entry.at not in descriptions]
    texts = _run_ons(rest, header, filled, columns)
    rest = [entry for entry in rest if entry.at not in texts]
    return Joins(texts | _wrapped_labels(rest, filled, columns), descriptions)


_Filled = Mapping[int, dict[int, str]]
"""The cells of each row, by its position."""


def _second_lines(records: Sequence[Entry], header: Sequence[Row], filled: _Filled) -> dict[int, int]:
    """Under a header of two rows, records take turns to fill the slots that each of those rows names."""
    if len(header) != 2 or len(records) < 4:
        return {}
    upper, lower = map(cells, header)
    if any(span.width > 1 for row in header for span in (row.spans or {}).values()):
        return {}
    # A second row that only ends the names above, or gives their units, names no fields of its own.
    are_names = all(text[0].isalpha() and not text[0].islower() for text in lower.values())
    if len(lower) < 2 or not are_names or len(set(lower.values())) < len(lower):
        return {}
    key = min(upper, default=0)
    if key in lower:
        pairs = list(zip(records[::2], records[1::2]))
    else:
        pairs = [(first, second) for first, second in pairwise(records) if key not in filled[second.at]]
    firsts, seconds = [filled[first.at] for first, _ in pairs], [filled[second.at] for _, second in pairs]
    if set().union(*firsts) != set(upper) or set().union(*seconds) != set(lower):
        return {}
    if len(pairs) < max(2, _LEAST_PAIRED * len(records) / 2) or not all(key in line for line in firsts):
        return {}
    if key in lower and not any(_shapes(firsts, slot).isdisjoint(_shapes(seconds, slot)) for slot in lower):
        return {}
    # `Men` and `Women` in turn are two records, whose outer label is printed once.
    for slot in lower:
        upper_words, lower_words = _words(firsts, slot), _words(seconds, slot)
        if len(upper_words) == 1 == len(lower_words) or not upper_words.isdisjoint(lower_words):
            return {}
    return {second.at: first.at for first, second in pairs}


def _lines_of_shares(records: Sequence[Entry], filled: _Filled, columns: Columns) -> dict[int, int]:
    """Under each record's figures stand their percentages, with no label of their own."""
    pairs = list(zip(records[::2], records[1::2]))
    if len(pairs) < 2 or len(records) % 2:
        return {}
    for first, second in pairs:
        upper, lower = filled[first.at], filled[second.at]
        if not lower or min(lower) in columns.labels or min(upper, default=-1) not in columns.labels:
            return {}
        if not all("%" in text for text in lower.values()) or any(
            "%" in upper.get(slot, "") for slot in lower
        ):
            return {}
    return {second.at: first.at for first, second in pairs}


def _shapes(lines: Sequence[dict[int, str]], slot: int) -> set[Shape]:
    return {classify(line[slot]) for line in lines if slot in line} or set(Shape)


def _words(lines: Sequence[dict[int, str]], slot: int) -> set[str]:
    return {line[slot] for line in lines if slot in line and classify(line[slot]) is Shape.TEXT}


def _descriptions(entries: Sequence[Entry], filled: _Filled) -> dict[int, int]:
    """Most records have one more row, of a single cell that spans the table or holds a sentence."""
    records = [entry for entry in entries if entry.label == "D"]
    lone = {entry.at for entry in records if _is_description(entry.row, filled[entry.at])}
    full = {entry.at for entry in records if len(filled[entry.at]) > 1}
    if len(lone) < max(2, _LEAST_DESCRIBED * len(full)):
        return {}
    stands_above = records[0].at in lone and records[-1].at in full
    if stands_above and len(lone) < len(full):
        return {}  # Lines above only some records are their headings.
    ordered = entries[::-1] if stands_above else entries
    found = {after.at: before.at for before, after in pairwise(ordered) if before.at in full}
    found = {at: record for at, record in found.items() if at in lone}
    return found if len(found) == len(lone) else {}


def _is_description(row: Row, texts: dict[int, str]) -> bool:
    if len(texts) != 1:
        return False
    ((slot, text),) = texts.items()
    if cell_width(row, slot) > 1:
        return True
    return len(text) >= _SHORTEST_SENTENCE and text.endswith((".", "。", "!", "?")) and not text[0].islower()


def _run_ons(
    entries: Sequence[Entry], header: Sequence[Row], filled: _Filled, columns: Columns
) -> dict[int, int]:
    """Rows with nothing but more words, in a column after the first, for the record above."""
    records = [filled[entry.at] for entry in entries if entry.label == "D"]
    key = min(map(min, filter(None, records)), default=0)
    found: dict[int, int] = {}
    is_cut: dict[int, bool] = {}
    case_tells = cache(lambda slot: _are_capitalised([texts[slot] for texts in records if slot in texts]))
    owner: Entry | None = None
    for before, entry in zip([None, *entries], entries):
        texts = filled[entry.at]
        if entry.label == "D" and owner and before and _only_goes_on(entry, texts, key, owner, columns):
            found[entry.at] = owner.at
            is_cut[entry.at] = any(
                _is_cut(before.row.texts[slot], texts[slot], case_tells(slot)) for slot in texts
            )
        else:
            owner = entry if entry.label == "D" and len(texts) > 1 else None
    others = [filled[entry.at] for entry in entries if entry.label == "D" and entry.at not in found]
    if _is_habit([filled[at] for at in found], others, header, columns):
        return found
    return {at: owner for at, owner in found.items() if is_cut[at]}


def _only_goes_on(entry: Entry, texts: dict[int, str], key: int, owner: Entry, columns: Columns) -> bool:
    if not texts or key in texts or entry.row.texts[key] or len(texts) > 2:
        return False
    return all(
        slot not in columns.figures and classify(owner.row.texts[slot]) is Shape.TEXT for slot in texts
    )


def _is_habit(
    run_ons: list[dict[int, str]], records: list[dict[int, str]], header: Sequence[Row], columns: Columns
) -> bool:
    """True if the table has two sorts of row and little between, which gaps at random do not give."""
    slots = {slot for texts in run_ons for slot in texts}
    if not 0 < len(slots) <= 2 or not columns.figures or len(run_ons) < _LEAST_RUN_ONS * len(records):
        return False
    figures = set(columns.figures)
    between = sum(figures.isdisjoint(texts) or slots.isdisjoint(texts) for texts in records)
    if between > len(run_ons) / 4:
        return False
    if any(_DESCRIPTION.search(row.texts[slot]) for row in header for slot in slots):
        return True
    # Values that also stand in whole records are values, and not the ends of others.
    known = {texts[slot] for texts in records for slot in slots if slot in texts}
    echoes = sum(text in known for texts in run_ons for text in texts.values())
    # A team's further members look the same. But only a dated entry or a long text runs on.
    is_dated = any(classify(text) is Shape.DATE for text in records[0].values())
    may_run_on = is_dated or median(map(len, known)) >= _SHORTEST_WRAPPED
    return may_run_on and len(run_ons) > 1 and echoes < len(run_ons) / 3


def _wrapped_labels(entries: Sequence[Entry], filled: _Filled, columns: Columns) -> dict[int, int]:
    """A label that is broken over rows, of which one has the figures. So may a heading be."""
    candidates = [entry for entry in entries if columns.figures or entry.label == "G"]
    lone = {entry.at for entry in candidates if _is_lone_label(filled[entry.at], columns)}
    found: dict[int, int] = {}
    # Free text in lower case may end with any word, and begins no differently where it goes on.
    if not lone or not _are_capitalised([_label(entry) for entry in entries]):
        return found
    chain: list[Entry] = []
    for entry, after in pairwise([*entries, None, None]):
        if entry and chain and (entry.at in lone or chain[-1].at in lone):
            # Several rows of figures in lower case are the items under a heading.
            opens_list = after is not None and after.at not in lone and _label(after)[:1].islower()
            if _goes_on(chain, entry, lone, case_tells=not opens_list):
                chain.append(entry)
                continue
        if len(chain) > 1:
            owner = next((link for link in chain if link.at not in lone), chain[0])
            if owner.at not in lone or owner.label == "G":
                found |= {link.at: owner.at for link in chain if link is not owner}
        chain = [entry] if entry else []
    return found


def _is_lone_label(texts: dict[int, str], columns: Columns) -> bool:
    return len(texts) == 1 and min(texts) in columns.labels


def _label(entry: Entry) -> str:
    return next(filter(None, entry.row.texts), "")


def _goes_on(chain: list[Entry], entry: Entry, lone: set[int], *, case_tells: bool) -> bool:
    last = chain[-1]
    if not {last.label, entry.label} <= set("DAG"):
        return False
    # A heading may end openly before its list, so only lower case shows that it is half of a record's label.
    drops_case = case_tells and _label(chain[0])[:1].isupper() and _label(entry)[:1].islower()
    is_half_label = last.label == "G" and last.at in lone and drops_case
    if (last.label == "G") != (entry.label == "G") and not is_half_label:
        return False
    has_figures = any(link.at not in lone for link in chain)
    if entry.at not in lone and has_figures:
        return False
    slot = first_slot(last.row)
    if not entry.row.texts[slot]:
        # The figures may stand on a row of their own, under their label.
        is_unlabelled = entry.at not in lone and is_figure(_label(entry)) and not any(entry.row.texts[:slot])
        return (
            is_unlabelled
            and last.at in lone
            and entry.label == "D"
            and len(_label(last)) >= _SHORTEST_WRAPPED
        )
    if entry.label == "G":
        case_tells = _label(chain[0])[:1].isupper()
    return _is_cut(last.row.texts[slot], entry.row.texts[slot], case_tells)


def _are_capitalised(texts: Sequence[str]) -> bool:
    """If most texts are not, one that begins in lower case need not go on with anything."""
    return sum(text[:1].islower() for text in texts) <= len(texts) / 2


def _is_cut(first: str, second: str, case_tells: bool) -> bool:
    """True if the two texts read as one that a line break has cut."""
    first = split_marks(first)[0]
    if len(first) < _SHORTEST_WRAPPED or " " not in first or first.endswith((":", ".", "：")):
        return False
    if _OPEN_END.search(first) or first.count("(") > first.count(")"):
        return True
    if first.istitle():
        return False  # A name is whole, though the next may begin in lower case, as `van Dijk` does.
    first_word = second.lstrip("(").partition(" ")[0].rstrip(",)")
    return case_tells and first_word.isalpha() and first_word.islower()


def joined(rows: Sequence[Row], owner: Row) -> Row:
    """The owner, with the texts of all the rows in turn. It is set in as far as the first of them."""
    starts = _cell_starts(owner)
    pieces: dict[int, list[str]] = {}
    extras = dict(owner.extras or {})
    for row in rows:
        for slot, text in cells(row).items():
            pieces.setdefault(starts[slot], []).append(text)
        if row is not owner:
            for slot, extra in (row.extras or {}).items():
                if slot in cells(row):
                    extras[starts[slot]] = _both(extras.get(starts[slot], Extra()), extra)
    texts, values = owner.texts.copy(), list(owner.values or ())
    for slot, start in enumerate(starts):
        if start in pieces and pieces[start] != [owner.texts[start]]:
            # With only a space between them, 10 and 345 would be read as 10,345.
            separator = "; " if all(map(is_figure, pieces[start])) else " "
            texts[slot] = separator.join(pieces[start])
            if values:
                values[slot] = None
    return replace(owner, texts=texts, values=values or None, extras=extras or None, indent=rows[0].indent)


def _cell_starts(row: Row) -> list[int]:
    """For each slot, the first slot of its cell."""
    starts: list[int] = []
    for slot in range(len(row.texts)):
        starts.append(starts[-1] if continues(row, slot) else slot)
    return starts


def _both(first: Extra, second: Extra) -> Extra:
    return replace(first, marks=first.marks + second.marks, links=first.links + second.links, parts=())
