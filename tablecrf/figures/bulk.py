"""The rows that are like the bulk of their table, found by whole columns so that any length is quick.

A model that is right about 9,999 rows in 10,000 still loses five records of 50,000. But a row that holds what
its columns hold, is set as the others are and is not named as a total gives it no reason to look closely.
"""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from itertools import compress, count, repeat
from math import prod
from operator import attrgetter, ne, sub
from statistics import mode
from string import ascii_lowercase, ascii_uppercase, digits

from tablecrf.grid import Row
from tablecrf.values.characters import patterns_of
from tablecrf.values.content import broad_types, content_of
from tablecrf.values.keywords import SUMMARY_CLASSES, keyword_classes, summary_keyword, words_of
from tablecrf.values.vocabulary import words_for
from tablecrf.values.words import says_carried

EMPTY, MISSING, NUMBER, DATE, TEXT = b".-ndt"

FIELD_NAMES = frozenset(words_for("field", "remark", "description"))
_STATISTICS = frozenset(words_for("statistic"))
_OTHER_WORDS = frozenset(phrase.split()[-1] for phrase in words_for("carried", "statistic"))
_RARE_SHARE = 0.02
_NAMED_SHARE = 0.7
"""Of the columns, those that a header names in words."""
_LONGEST_PREAMBLE = 8
_NAMING_SLOTS = 4
_NEAR_ROWS = 20
_UNEVEN = 2
_MOST_STRANGERS = 0.2
"""If fewer of the rows of one cell have words of their own, the others are records."""
_DIGITS = re.compile(r"\d+")
_ROWS_AFTER_A_GAP = 4
"""So many may be the title and the header of another table."""
_LATER_BYTES = bytes(range(0x80, 0xC0))
"""Of a character in UTF-8. Its first byte tells the script."""
_OUTLINE = bytes.maketrans(
    (digits + ascii_uppercase + ascii_lowercase).encode() + _LATER_BYTES,
    b"1" * len(digits) + b"A" * len(ascii_uppercase) + b"a" * (len(ascii_lowercase) + len(_LATER_BYTES)),
)

_Shape = tuple[int, ...]
"""For each cell of a row, one of the five letters above."""


class Bulk:
    """Rows are known by their positions in `rows`, of which none is blank."""

    def __init__(self, rows: Sequence[Row], texts: Sequence[Sequence[str]]) -> None:
        """`texts` are the same cells by column."""
        self._rows, self._texts = rows, texts
        distinct: dict[_Shape, _Shape] = {}  # Like rows share one shape, to save memory.
        self._shapes = [distinct.setdefault(shape, shape) for shape in zip(*map(_sorts, texts))]
        self.top = self._first_full_row()
        """The row that names the columns, or else the first record. Only titles stand above it."""
        self._counts = Counter(self._shapes[self.top + 1 :])
        self._height = self._counts.total()
        self._by_column: list[Counter[int]] = [Counter() for _ in texts]
        for shape, repeats in self._counts.items():
            for sorts, sort in zip(self._by_column, shape):
                sorts[sort] += repeats

    def _first_full_row(self) -> int:
        """Above a wider table, a line of two cells is a name and its value."""
        most = 2 if len(self._texts) > 3 else 1
        first_rows = enumerate(self._shapes[: _LONGEST_PREAMBLE + 1])
        return next((at for at, shape in first_rows if _filled(shape) > most), 0)

    @cached_property
    def has_header(self) -> bool:
        """True if the top row names nearly every column, each in words of its own."""
        names = {
            text for text, sort in zip(self._rows[self.top].texts, self._shapes[self.top]) if sort == TEXT
        }
        used = sum(sorts[EMPTY] < self._height for sorts in self._by_column)
        return len(names) >= _NAMED_SHARE * used and not self._rows[self.top].spans

    @cached_property
    def has_typed_column(self) -> bool:
        """True if words in the top row stand over a column of mostly numbers or dates."""
        named = compress(self._by_column, (sort == TEXT for sort in self._shapes[self.top]))
        return any(sorts[NUMBER] + sorts[DATE] > sorts[TEXT] for sorts in named)

    @cached_property
    def has_field_names(self) -> bool:
        """True if most cells of the top row are words that often name a column, such as `Name` or `City`."""
        names = [text.lower() for text in self._rows[self.top].texts if text]
        return 2 * sum(name in FIELD_NAMES for name in names) > len(names)

    def columns_of(self, sort: int) -> list[int]:
        """The slots in which most of the filled cells are of this sort."""
        return [
            slot
            for slot, sorts in enumerate(self._by_column)
            if 2 * sorts[sort] > self._height - sorts[EMPTY]
        ]

    @cached_property
    def is_a_list(self) -> bool:
        """True for a header over records, with no title or else with hardly any odd row among them."""
        if not self.has_header:
            return False
        inner = [at for at in self.odd_rows if self.top < at < len(self._rows) - 2] if self.top else []
        return len(inner) <= _RARE_SHARE * len(self._rows)

    @cached_property
    def oddities(self) -> dict[str, set[int]]:
        """The rows that are unlike the bulk in each way."""
        return {
            "setting": self._odd_in_setting(),
            "content": self._odd_in_content(),
            "name": self._named_like_totals,
        }

    @cached_property
    def odd_rows(self) -> set[int]:
        return set(range(self.top + 1)).union(*self.oddities.values())

    def _odd_in_setting(self) -> set[int]:
        """The rows that stand out by style, indentation, merged cells, a formula or a gap above them."""
        body = self._rows[self.top + 1 :]
        odd = set(self._rare(map(attrgetter("indent", "section"), body)))
        odd.update(compress(count(self.top + 1), map(attrgetter("spans"), body)))
        if body and body[0].styles:
            odd.update(self._rare(map(_emphasis, body)))
            odd.update(at for at, row in enumerate(self._rows) if row.extras and _holds_more_than_text(row))
        indexes = list(map(attrgetter("index"), self._rows[self.top :]))
        for at in self._rare(map(sub, indexes[1:], indexes)):
            odd.update(range(at, min(at + _ROWS_AFTER_A_GAP, len(self._rows))))
        return odd

    def _rare(self, traits: Iterable[Hashable]) -> Iterable[int]:
        """The rows of the body whose trait is not the commonest."""
        listed = list(traits)
        if not listed or listed.count(listed[0]) == len(listed):
            return ()
        return compress(count(self.top + 1), map(ne, listed, repeat(mode(reversed(listed)))))

    def _odd_in_content(self) -> set[int]:
        """The rows whose cells do not fit their columns, that repeat the header, or that may be headings."""
        misfits = {shape for shape in self._counts if not self._fits(shape)}
        odd = set(self._rows_shaped(misfits))
        header = self._rows[self.top].texts
        slot = min(1, len(header) - 1)
        spellings = {header[slot], header[slot].upper(), header[slot].title()} - {""}
        odd.update(compress(count(), map(spellings.__contains__, self._texts[slot])))
        if lone := {shape for shape in self._counts if _filled(shape) == 1 < len(shape)}:
            odd.update(self._headings(self._rows_shaped(lone)))
        return odd

    def _rows_shaped(self, shapes: set[_Shape]) -> list[int]:
        return list(compress(count(), map(shapes.__contains__, self._shapes))) if shapes else []

    def _fits(self, shape: _Shape) -> bool:
        cells = list(zip(shape, self._by_column))
        values = [(sort, sorts) for sort, sorts in cells if sort not in (EMPTY, MISSING)]
        if not values or any(self._is_rare(sort, sorts) for sort, sorts in values):
            return False
        if _filled(shape) == 1:
            return True  # `_headings` looks at these.
        # A total often leaves out the name that records have.
        if shape[0] == EMPTY and self._by_column[0][EMPTY] < self._height and not self._is_sparse:
            return False
        # Nothing but words, where the others have numbers, may be a header or a heading.
        is_all_words = all(sort in (TEXT, EMPTY) for sort in shape)
        return not (is_all_words and any(sorts[NUMBER] > sorts[TEXT] for _, sorts in values))

    def _is_rare(self, sort: int, sorts: Counter[int]) -> bool:
        filled = self._height - sorts[EMPTY]
        return sorts[sort] < min(2, filled) or sorts[sort] <= _RARE_SHARE * filled

    @cached_property
    def _is_sparse(self) -> bool:
        """True if cells are empty here and there, and not in a few fixed ways."""
        return len({tuple(sort == EMPTY for sort in shape) for shape in self._counts}) > 4

    def _headings(self, lone: list[int]) -> list[int]:
        """Of the rows of one cell, those that may be headings or notes and not records with gaps."""
        lone = [at for at in lone if at > self.top]
        strangers = self._with_new_words(lone)
        if len(strangers) <= _MOST_STRANGERS * len(lone):
            lone = strangers
        is_in_every_column = len(set(map(self._first_slot, lone))) == len(self._texts) > 2
        is_explained = is_in_every_column or len(lone) <= self._most_lone_by_chance()
        # Headings begin above the first record, while gaps fall anywhere.
        opening = self.top + 1 + (summary_keyword(self._rows[self.top + 1].texts[0]) != "none")
        if opening in lone and TEXT in self._shapes[opening] and not is_explained:
            return lone
        return [at for at in lone if not self._is_written_like_its_column(at, is_strict=not is_explained)]

    def _with_new_words(self, lone: list[int]) -> list[int]:
        """The rows of one cell that have a word which no record has in that column. All numbers are one."""
        # `Total for Fuel` repeats its heading's words, and is no record.
        records = set(range(self.top + 1, len(self._rows))) - self._named_like_totals - set(lone)
        known = {
            slot: _words(" ".join(map(self._texts[slot].__getitem__, records)))
            for slot in set(map(self._first_slot, lone))
        }
        return [at for at in lone if not _words("".join(self._rows[at].texts)) <= known[self._first_slot(at)]]

    def _most_lone_by_chance(self) -> float:
        """How many rows may be left with one cell, going by the gaps of those that have more than a name."""
        full = Counter({shape: repeats for shape, repeats in self._counts.items() if _filled(shape[1:])})
        gaps = [
            sum(repeats for shape, repeats in full.items() if shape[slot] == EMPTY)
            for slot in range(1, len(self._texts))
        ]
        if not all(gaps):
            return 0
        expected = self._height * prod((gap + 0.5) / (full.total() + 1) for gap in gaps)
        return 2 + 4 * expected  # A wide margin, since gaps tend to come together.

    def _first_slot(self, at: int) -> int:
        return next(slot for slot, sort in enumerate(self._shapes[at]) if sort != EMPTY)

    def _is_written_like_its_column(self, at: int, *, is_strict: bool) -> bool:
        column = self._texts[self._first_slot(at)]
        near = range(max(at - _NEAR_ROWS, self.top + 1), min(at + _NEAR_ROWS, len(self._rows)))
        text, others = column[at], [column[other] for other in near if _filled(self._shapes[other]) > 1]
        if not any(others) or text.endswith(":") or len(text) > 1.5 * max(map(len, others)):
            return False
        if is_strict or at == len(self._rows) - 1:
            return _build(text) in set(map(_build, others))
        return True

    @cached_property
    def _named_like_totals(self) -> set[int]:
        """The rows that have a word such as `total` or `net` in one of their first cells."""
        found: set[int] = set()
        for texts, sorts in zip(self._texts[:_NAMING_SLOTS], self._by_column):
            names = _summary_names(set(texts)) if sorts[TEXT] else set()
            rows: dict[str, list[int]] = {name: [] for name in names}
            for at in compress(count(), map(names.__contains__, texts)) if names else ():
                rows[texts[at]].append(at)
            bare = {name for name in names if summary_keyword(name).endswith("_only")}
            # One firm with such a name shows that the column holds names of firms.
            has_namesakes = any(self._is_a_value(rows[name]) for name in names - bare)
            found.update(at for name in (bare if has_namesakes else names) for at in rows[name])
        return found

    def _is_a_value(self, rows: list[int]) -> bool:
        """Of the rows with one name, such as `Total Care`. Subtotals are spaced, and have figures."""
        steps = list(map(sub, rows[1:], rows))
        is_scattered = len(steps) > 1 and max(steps) > _UNEVEN * min(steps)
        return is_scattered or (len(rows) > 1 and any(NUMBER not in self._shapes[at] for at in rows))


def _words(text: str) -> set[str]:
    return set(_DIGITS.sub("1", text).split())


def _filled(shape: _Shape) -> int:
    return len(shape) - shape.count(EMPTY)


def _sorts(texts: Sequence[str]) -> bytes:
    """One text speaks for all that have its outline, as `Aaa 11` is that of `Box 17`."""
    outlines = "\0".join(texts).encode(errors="replace").translate(_OUTLINE).split(b"\0")
    if len(outlines) > len(texts):
        return _sorts([text.replace("\0", " ") for text in texts])
    # Text with digits and text without are one sort, as names may have either.
    spokesmen = dict(zip(outlines, texts))
    sorts = broad_types(bytes(map(content_of, spokesmen.values()))).replace(b"c", b"t")
    if len(set(sorts)) == 1:
        return sorts[:1] * len(texts)
    return bytes(map(dict(zip(spokesmen, sorts)).__getitem__, outlines))


def _build(text: str) -> tuple[object, ...]:
    """How a text is built, whatever its words and digits."""
    return text[:1].isupper(), text.isupper(), frozenset(c for c in patterns_of([text])[0] if not c.isalpha())


def _emphasis(row: Row) -> Hashable:
    """Colour is left out, since it mostly tells of a cell's value, or is a stripe."""
    if not row.styles:
        return None
    first, last = row.styles[0], row.styles[-1]
    return first.bold, first.header, first.italic, first.underline, first.size, first.border_top, last.bold


def _holds_more_than_text(row: Row) -> bool:
    return any(extra.formula or extra.control for extra in (row.extras or {}).values())


def _summary_names(texts: set[str]) -> set[str]:
    # Far fewer words than texts are distinct, and few texts have a word of these classes.
    words = set(words_of(" ".join(set(" ".join(texts).lower().split()))))
    found = [word for word in words if word in _OTHER_WORDS or keyword_classes([word])[0] in SUMMARY_CLASSES]
    if not found:
        return set()
    suspects = (text for text in texts if any(map(text.lower().__contains__, found)))
    return {
        text
        for text in suspects
        if summary_keyword(text) != "none" or says_carried(text) or text.lower().rstrip(".:") in _STATISTICS
    }
