"""Cells that mean "the same as above": ditto marks anywhere, and blanks in the outer columns of labels."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise

from tablecrf.schema.draft import Draft, Field
from tablecrf.schema.types.evidence import is_about
from tablecrf.tidy.fields import each_field, rewritten, with_fields
from tablecrf.values import Shape, loose_number
from tablecrf.values.locales import month_names, name_key
from tablecrf.values.marks import NOTE_SIGNS
from tablecrf.values.shapes import is_amount, is_year_or_date, usual_shape
from tablecrf.values.vocabulary import words_for
from tablecrf.values.words import says_grand

_DITTO_MARKS = ('"', "''", "”", "“", "„", "″", "〃", "»", ",,")
_DITTO_SIGNS = (
    *_DITTO_MARKS,
    *(
        f"{dash}{gap}{mark}{gap}{dash}"
        for mark in (*_DITTO_MARKS, "//", "||")
        for dash in "-–—"
        for gap in ("", " ")
    ),
)
_DITTOS = frozenset(
    spelling for word in (*_DITTO_SIGNS, *words_for("ditto")) for spelling in (word, word.capitalize())
)
# These were chosen by eye on the corpus.
_FEWEST_BLANKS = 0.15
"""A smaller share of blanks are values that are missing."""
_FULL = 0.9
"""The share of cells that a column needs beside the blanks, to tell the records of a group apart."""
_FEWEST_IN_ORDER = 4
"""Fewer are too often sorted by chance."""


def fill_dittos(draft: Draft) -> Draft:
    """Replace each ditto mark by the value above it."""

    def fill(field: Field) -> Sequence[Field]:
        records = field.texts[: draft.records]
        if _DITTOS.isdisjoint(records) or _lists_signs(records):
            return [field]
        sources: dict[int, int] = {}
        for at, text in enumerate(records):
            if text in _DITTOS and at and records[at - 1]:
                above = sources.get(at - 1, at - 1)
                if records[above] not in _DITTOS:
                    sources[at] = above
        if not sources:
            return [field]
        marks = {at: (records[at],) for at in sources}
        return [_copied(field, "ditto marks are filled from above", sources, marks)]

    return each_field(draft, fill)


def _lists_signs(texts: Sequence[str]) -> bool:
    """True for a column of characters or of units, where `"` stands for itself."""
    others = set(texts) - _DITTOS - {""}
    return sum(len(text) == 1 and not text.isalnum() for text in others) > len(others) / 3


def _copied(
    field: Field, step: str, sources: Mapping[int, int], marks: Mapping[int, tuple[str, ...]] | None = None
) -> Field:
    texts = {at: field.texts[source] for at, source in sources.items()}
    values = {at: field.values[source] for at, source in sources.items()} if field.values else None
    return rewritten(field, step, texts, marks, values)


def fill_outer_labels(draft: Draft) -> Draft:
    """Fill the blanks of the leading columns, where a label is printed only on the first row of its group."""
    fields, records = list(draft.fields), draft.records
    own = [at for at, field in enumerate(fields) if not field.made_name]
    # Without headers, blanks are more often the layout of a form or a table of contents.
    if sum(bool(fields[at].levels) for at in own) <= len(own) / 2:
        return draft
    # The records that begin a group in some column further left. A label never runs on past one of those.
    starts, is_nested = {0}, False
    for at, next_at in pairwise(own):
        field, texts = fields[at], fields[at].texts[:records]
        if all(texts):
            starts |= {row for row in range(1, records) if texts[row] != texts[row - 1]}
            if len(starts) == records:
                break
            continue
        if not all(texts[row] for row in starts):
            break
        inner = [fields[other].texts[:records] for other in own if other >= next_at]
        sources = _sources(texts, starts)
        if _are_ranks(field, texts):
            # The rank after a tie shows it: 1, 2, blank, 4. Blanks at the very end are those not ranked.
            last = max(row for row, text in enumerate(texts) if text)
            sources = {row: label for row, label in sources.items() if row < last}
        elif not _may_be_labels(field, texts, starts, inner) or not (
            is_nested or _shows_groups(field, texts, inner[0], draft)
        ):
            break
        if not sources:
            break
        sources |= _of_subtotals(draft, field, sources)
        fields[at] = _copied(field, "blanks are filled from above", sources)
        starts |= {row for row, text in enumerate(texts) if text}
        is_nested = len(starts) > 1
    return with_fields(draft, fields)


def _may_be_labels(
    field: Field, texts: Sequence[str], starts: set[int], inner: Sequence[Sequence[str]]
) -> bool:
    labels = [text for text in texts if text]
    blanks = [row for row, text in enumerate(texts) if not text]
    if len(blanks) < _FEWEST_BLANKS * len(texts) or is_about(field.header or "", "remark"):
        return False
    if any(label[0] in f"({NOTE_SIGNS}" for label in labels):
        return False  # It goes on from the label above, or is a note on it.
    if len(set(labels)) == 1:
        return False  # A tick, such as `yes` beside each team's captain.
    # Whoever writes a label twice in a row does not leave it out to mean the same.
    if any(text and text == texts[row - 1] and row not in starts for row, text in enumerate(texts)):
        return False
    # One of the next two columns must tell the records of a group apart.
    if not any(sum(bool(other[row]) for row in blanks) >= _FULL * len(blanks) for other in inner[:2]):
        return False
    # Copies of a group's amount would be added up. In the first column, whole numbers are its names.
    if len(starts) > 1 and usual_shape(labels) is Shape.NUMBER and any(map(is_amount, labels)):
        return False
    return not is_about(field.header or "", "measure", "amount") and not any(map(_is_measurement, labels))


def _shows_groups(field: Field, texts: Sequence[str], inner: Sequence[str], draft: Draft) -> bool:
    """True if something shows that a blank means "as above", and not "none", as it does under `Medal`."""
    starts = [row for row, text in enumerate(texts) if text]
    groups = [inner[start:end] for start, end in pairwise([*starts, len(texts)])]
    long = [group for group in groups if len(group) > 1]
    # Where few labels have blanks after them, order and repeats are too often chance.
    are_usual = 2 * len(long) >= len(groups)
    closed = set(draft.order.records_before) if draft.order else set()
    if closed.issuperset(starts[1:]) or (are_usual and len(long) > 1 and _have_the_same_members(groups)):
        return True
    labels = [texts[row] for row in starts]
    # A label that comes back names no group, and one last run of blanks is those who have none.
    if len(set(labels)) < len(labels) or starts[-1] == len(starts) - 1:
        return False
    if _are_periods(field, labels) or is_about(field.header or "", "dimension", "owner"):
        return True
    if not are_usual:
        return False
    if len(long) >= _FEWEST_IN_ORDER and usual_shape(labels) is Shape.TEXT and _is_sorted(labels):
        return True
    # The next column starts its order again at each label.
    return (
        len(texts) - len(starts) > _FEWEST_IN_ORDER and all(map(_is_sorted, long)) and not _is_sorted(inner)
    )


def _are_periods(field: Field, labels: Sequence[str]) -> bool:
    """Under `Date paid` or `Died`, a blank means "not yet". So the header may say no more than `Date`."""
    if all(name_key(label) in month_names() for label in labels):
        return True
    if not field.header:
        return all(map(is_year_or_date, labels))
    is_bare = " " not in field.header and not is_about(field.header, "birth")
    return is_bare and is_about(field.header, "date", "year", "period")


def _have_the_same_members(groups: Sequence[Sequence[str]]) -> bool:
    """True for `2023, 2024` under each label: no group has a member twice, and most are in several."""
    if any(len(set(group)) < len(group) for group in groups):
        return False
    uses = Counter(text for group in groups for text in group)
    return sum(count for count in uses.values() if count > 1) > uses.total() / 2


def _is_sorted(texts: Sequence[str]) -> bool:
    keys = [(number[0] if (number := loose_number(text)) else 0.0, text.casefold()) for text in texts]
    return keys == sorted(keys)


def _are_ranks(field: Field, texts: Sequence[str]) -> bool:
    in_place = all(text.removesuffix(".0").rstrip(".") in ("", str(row)) for row, text in enumerate(texts, 1))
    return in_place and is_about(field.header or "", "rank")


def _is_measurement(label: str) -> bool:
    """A whole number may be a rank or a code. Programs export those as `7.0` where a column has blanks."""
    return is_amount(label) and not label.removesuffix(".0").rstrip(".").isdecimal()


def _sources(texts: Sequence[str], starts: set[int]) -> dict[int, int]:
    """For each blank record, the one that has its label."""
    sources, label = {}, 0
    for row, text in enumerate(texts):
        if text or row in starts:
            label = row
        else:
            sources[row] = label
    return sources


def _of_subtotals(draft: Draft, field: Field, sources: Mapping[int, int]) -> dict[int, int]:
    """The same for each total that closes a group. One that closes the table belongs to no group."""
    if not draft.order:
        return {}
    before = draft.order.records_before
    found = {}
    for number, count in enumerate(before):
        at = draft.records + number
        is_first_here = number == 0 or before[number - 1] != count
        may_be_grand = count == draft.records and (number == 0 or not is_first_here)
        may_be_grand |= any(says_grand(other.texts[at]) for other in draft.fields)
        if count and not field.texts[at] and not may_be_grand:
            found[at] = sources.get(count - 1, count - 1)
    return found
