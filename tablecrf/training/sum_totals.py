"""Sums as labels: a row that stands over its children, and is plainly their sum, is a total.

Some corpora mark no totals, and in others people missed some. Learnt as records, such rows would teach the
model to ignore the best evidence that there is.
"""

from dataclasses import replace

from tablecrf.corpus.examples import Example
from tablecrf.grid import Row
from tablecrf.labels import UNKNOWN, Region
from tablecrf.tree import build_tree
from tablecrf.tree.figures import Relation
from tablecrf.values.words import is_only_sum


def with_evident_totals(example: Example) -> Example:
    """Where totals are unmarked, such a parent becomes A, and other parents and named totals become unknown.

    Where they are marked, a label is never overruled, but such a parent labelled D is not learnt from.
    """
    labels = example.labels or ""
    if example.kind == "attribute_value" or "D" not in labels:
        return example
    tree = build_tree(Region(example.grid, "vertical", labels, [1.0] * len(labels)))
    parents = [at for at in tree.parts if labels[at] == "D"]
    sums = [at for at in parents if tree.parts[at].relation is Relation.SUM]
    if len(sums) < len(parents) / 2:
        parents, sums = [], []
    if example.totals_unmarked:
        named = [at for at in tree.records if _opens_with_total(tree.rows[at])]
        changed = dict.fromkeys([*parents, *named], UNKNOWN) | dict.fromkeys(sums, "A")
    else:
        changed = dict.fromkeys(sums, UNKNOWN)
    return replace(example, labels="".join(changed.get(at, label) for at, label in enumerate(labels)))


def _opens_with_total(row: Row) -> bool:
    first_word = next(filter(None, row.texts), "").partition(" ")[0]
    return is_only_sum(first_word)
