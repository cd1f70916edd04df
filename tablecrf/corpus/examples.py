"""A grid with its true labels: what training learns from and evaluation scores."""

from dataclasses import dataclass

from tablecrf.corpus.annotations import Annotation
from tablecrf.grid import Grid


@dataclass(frozen=True)
class Example:
    grid: Grid
    kind: str | None
    labels: str | None
    """A letter for each row, in display order; `?` is unknown. None where only the kind is known."""
    group: str
    """Tables that may share a template. Folds never split a group."""
    corpus: str = ""
    fingerprint: str = ""
    """Of the document's bytes and the table's id, to notice a model being scored on its training data."""
    totals_unmarked: bool = False
    """If so, a row labelled D may be a total."""
    is_region: bool = False
    """A part of a grid, which is learnt from but not scored."""
    line: Annotation | None = None
    """That which labels it, if it is from a corpus."""
