"""The traces that a wrong label leaves in the result. Each makes a table `check`.

Weaker signs, such as a bold or a sparse record, add nothing by folds: the row labeller has seen them already.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple

from tablecrf.figures.agreement import ADDS_UP, Relation
from tablecrf.grid import Row, cells
from tablecrf.labels import PROVED, Region
from tablecrf.messages import Harm
from tablecrf.tree import Tree
from tablecrf.tree.frame import start_of_body
from tablecrf.tree.headers import Header, LaterHeader
from tablecrf.values import Shape, classify, loose_number
from tablecrf.values.lines import holds_amounts, quoted
from tablecrf.values.shapes import is_amount, is_figure, is_year_or_date
from tablecrf.values.words import mentions_total, says_carried, says_rate

_COUNTS_TWICE = ADDS_UP | {Relation.WHOLE}
_EDGE_ROWS = 2
"""At each end of a run of records, so many are looked at even if the model is sure of them."""
_SAMPLE_ROWS = 40
_LEAST_RECORDS = 4
"""Fewer records do not show what is usual."""
_LONGEST_SERIAL_NUMBER = 2
"""In digits. Headers and headings may just be counted."""


class Reading:
    """A region as it was read. Rows are known by their positions in its grid."""

    def __init__(self, region: Region, tree: Tree | None, include_hidden: bool) -> None:
        """`tree` is None for a table of pairs, which has none."""
        self.region, self.tree, self.rows = region, tree, region.grid.rows
        self.labels = region.labels.replace("?", "D").replace("B", "N")
        self.start = start_of_body(self.labels)
        self.notable = [
            at
            for at in self._all_but_plain_records()
            if (include_hidden or not self.rows[at].hidden)
            and any(self.rows[at].texts)
            and not self.is_settled(at)
        ]
        """The rows that may be wrong."""

    def _all_but_plain_records(self) -> Iterator[int]:
        run = "D" * (2 * _EDGE_ROWS + 1)
        for at, confidence in enumerate(self.region.confidence):
            if confidence < PROVED or at < _EDGE_ROWS or not self.labels.startswith(run, at - _EDGE_ROWS):
                yield at

    def labelled(self, labels: str) -> list[int]:
        return [at for at in self.notable if self.labels[at] in labels]

    def is_settled(self, at: int) -> bool:
        """A person who has labelled the row has seen whatever is odd about it."""
        return self.region.is_vouched_for and self.region.confidence[at] == 1

    @cached_property
    def records(self) -> list[Row]:
        """A sample of them."""
        records = self.tree.records if self.tree else []
        return [self.rows[at] for at in records[:: len(records) // _SAMPLE_ROWS + 1]]


class Sign(NamedTuple):
    harm: Harm
    cause: str
    """A model stores the sign's weight under these words."""
    says: str
    """Completes `row 5 was read as a record, ...`."""
    rows: Callable[[Reading], Iterator[int]]


def _figures_outside(reading: Reading) -> Iterator[int]:
    labels, start = reading.labels, reading.start
    header = Header([reading.rows[at] for at in range(start) if labels[at] == "H"])
    for at in reading.labelled("HTGN"):
        row = reading.rows[at]
        is_of_the_top = at < start and "H" in labels[at:start]
        is_repeat = labels[at] == "H" and at > start and header.role_of(row) is LaterHeader.REPEAT
        if not is_of_the_top and not is_repeat and holds_amounts(row):
            yield at


def _figures_as_names(reading: Reading) -> Iterator[int]:
    """Numbers in order, such as ages or sizes, may well name columns. `(1,000)` is a unit."""
    for at in reading.labelled("HG") if reading.tree else ():
        texts = list(cells(reading.rows[at]).values())
        amounts = [text for text in texts if is_amount(text) and text[0] not in "(0"]
        if 2 * len(amounts) < len(texts) or max(map(len, amounts), default=0) <= _LONGEST_SERIAL_NUMBER:
            continue
        values = [number[0] for number in map(loose_number, amounts) if number]
        is_last_of_header = at == reading.labels.rfind("H", 0, reading.start)
        is_in_order = len(values) > 1 and values == sorted(values)
        if reading.labels[at] == "G" or (is_last_of_header and not is_in_order):
            yield at


def _unnamed_totals(reading: Reading) -> Iterator[int]:
    """They are described as fully as a record, and neither a word nor the layout marks them as totals."""
    if (tree := reading.tree) is None:
        return
    parents = set(tree.parents.values())
    for at in reading.labelled("A"):
        row = tree.rows[at]
        texts = cells(row).values()
        words = [text for text in texts if classify(text) is Shape.TEXT and any(map(str.isalpha, text))]
        is_described = len(words) > 1 or (not words and is_year_or_date(row.texts[0]))
        if Shape.DATE in map(classify, texts) and not any(map(says_carried, words)):
            is_described = True
        is_marked = any(style.bold for style in row.styles or ()) or at in parents
        if (
            is_described
            and not is_marked
            and not any(mentions_total(text) or says_rate(text) for text in words)
        ):
            yield at


def _records_that_include_others(reading: Reading) -> Iterator[int]:
    if (tree := reading.tree) is None:
        return
    totals = set(tree.totals)
    for at, parts in sorted(tree.parts.items()):
        if at in totals or parts.relation not in _COUNTS_TWICE or totals.issuperset(parts.rows):
            continue
        if reading.is_settled(at):
            continue
        # `% of total` under each country is another measure, and no part of it.
        if not all(says_rate(quoted(tree.rows[row])) for row in parts.rows):
            yield at


def _words_among_numbers(reading: Reading) -> Iterator[int]:
    """One record alone has words in most of the columns in which all the others have numbers."""
    if reading.tree is None or len(reading.records) < _LEAST_RECORDS:
        return
    numeric = []
    for slot, texts in enumerate(zip(*(row.texts for row in reading.records))):
        shapes = Counter(map(classify, texts))
        if shapes[Shape.TEXT] <= 1 and shapes[Shape.NUMBER] >= _LEAST_RECORDS - 1:
            numeric.append(slot)
    for at in sorted(set(reading.labelled("D")) - set(reading.tree.continues)):
        own = [reading.rows[at].texts[slot] for slot in numeric if slot]
        words = [text for text in own if text[:2].isalpha() and text[1:] and classify(text) is Shape.TEXT]
        if words and len(words) > sum(map(is_figure, own)):
            yield at


def _nameless_last_record(reading: Reading) -> Iterator[int]:
    """Bare figures below named records are most often their total, even if it is out of date."""
    if reading.tree is None or len(reading.records) < _LEAST_RECORDS:
        return
    last = reading.tree.records[-1]
    row = reading.tree.rows[last]
    others = [other for other in reading.records if other.index != row.index]
    is_bare = not row.texts[0] and all(classify(text) is Shape.NUMBER for text in cells(row).values())
    if is_bare and all(other.texts[0] for other in others) and not reading.is_settled(last):
        yield last


def _groups_of_nothing(reading: Reading) -> Iterator[int]:
    """All the headings together stand over one record at most, so their column is as good as empty."""
    if reading.tree and len(reading.tree.records) >= _LEAST_RECORDS and (headings := reading.labelled("G")):
        groups = reading.tree.groups
        if sum(bool(groups.get(at)) for at in reading.tree.records) <= 1:
            yield from headings


SIGNS = (
    Sign(Harm.LOST, "figures outside the records", "but holds figures like a record's", _figures_outside),
    Sign(Harm.LOST, "figures as names", "but holds bare figures", _figures_as_names),
    Sign(Harm.LOST, "unnamed totals", "though no word says so", _unnamed_totals),
    Sign(Harm.LOST, "groups of nothing", "but stands over one record at most", _groups_of_nothing),
    Sign(Harm.WRONG, "words among numbers", "but has words where others have numbers", _words_among_numbers),
    Sign(Harm.WRONG, "records without a name", "but only it has no name", _nameless_last_record),
    Sign(
        Harm.WRONG,
        "records that include others",
        "but includes those under it, so SUM would count some figures twice",
        _records_that_include_others,
    ),
)
