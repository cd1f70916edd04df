"""Cells that mean "the same as above": ditto marks anywhere, and blanks in the outer columns of labels."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from tablecrf.messages import Caution, Harm
from tablecrf.schema.draft import Draft, Field
from tablecrf.schema.types.evidence import is_about
from tablecrf.tidy.fields import each_field, rewritten, with_fields
from tablecrf.values import Shape
from tablecrf.values.marks import NOTE_SIGNS
from tablecrf.values.shapes import is_amount, usual_shape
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
"""The share of its cells that a column needs, to tell the records of a group apart."""
_FEW_LABELS = 3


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
    warnings: list[str] = []
    # The records that begin a group in some column further left. A label never runs on past one of those.
    starts = {0}
    for place, at in enumerate(own[:-1]):
        field, texts = fields[at], fields[at].texts[:records]
        inner = [fields[other] for other in own[place + 1 :]]
        if all(texts):
            starts |= {row for row in range(1, records) if texts[row] != texts[row - 1]}
            if len(starts) == records:
                break
            continue
        if not _is_outer_label(field, texts, starts, inner):
            break
        sources = _sources(texts, starts)
        is_doubtful = len(starts) == 1 and len(sources) < records / 2 and not _are_tied_ranks(field, texts)
        sources |= _of_subtotals(draft, field, sources)
        fields[at] = _copied(field, "blanks are filled from above", sources)
        if is_doubtful:
            text = f"the blank {field.cell(min(sources))} and its like take the label above, which is a guess"
            warnings.append(Caution(Harm.WRONG, "blanks filled from above", text))
        starts |= {row for row, text in enumerate(texts) if text}
    filled = with_fields(draft, fields)
    return replace(filled, warnings=[*draft.warnings, *warnings]) if warnings else filled


def _is_outer_label(field: Field, texts: Sequence[str], starts: set[int], inner: Sequence[Field]) -> bool:
    labels = [text for text in texts if text]
    if not all(texts[row] for row in starts) or is_about(field.header or "", "remark"):
        return False
    if len(starts) == 1 and _are_tied_ranks(field, texts):
        return True
    if len(texts) - len(labels) < _FEWEST_BLANKS * len(texts):
        return False
    if any(label[0] in f"({NOTE_SIGNS}" for label in labels):
        return False  # It goes on from the label above, or is a note on it.
    if len(labels) > 1 and len(set(labels)) == 1:
        return False  # A tick, such as `yes` beside each team's captain.
    # Whoever writes a label twice in a row does not leave it out to mean the same.
    if any(text and text == texts[row - 1] and row not in starts for row, text in enumerate(texts)):
        return False
    if not any(sum(map(bool, other.texts[: len(texts)])) >= _FULL * len(texts) for other in inner):
        return False
    if len(starts) > 1:
        # Copies of a group's amount would be added up.
        return usual_shape(labels) is not Shape.NUMBER or not any(map(is_amount, labels))
    runs_of_blanks = sum(bool(above) and not text for above, text in pairwise(texts))
    is_measured = is_about(field.header or "", "measure", "amount") or any(map(_is_measurement, labels))
    return len(labels) > 1 and not is_measured and (runs_of_blanks > 1 or len(labels) <= _FEW_LABELS)


def _are_tied_ranks(field: Field, texts: Sequence[str]) -> bool:
    """True for 1, 2, blank, 4. Blanks at the very end are those who were not ranked."""
    in_place = all(text.removesuffix(".0").rstrip(".") in ("", str(row)) for row, text in enumerate(texts, 1))
    return in_place and bool(texts[-1]) and is_about(field.header or "", "rank")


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
