"""A long grid with its runs of plain records folded, and the way back to the labels of all its rows."""

from dataclasses import dataclass

from tablecrf.grid import Grid

_LEAST_RECORDS = 0.9
"""Of the rows beside the folds, the share that must be records for the folded rows to pass as records."""
_CHANCE_MISTAKES = 2
"""So many rows that are not labelled as records say nothing of the rows that are like them."""


@dataclass(slots=True, kw_only=True)
class AbridgedGrid(Grid):
    """Rows are counted without the blank ones, as in a `Profile`, unless they are called positions."""

    whole: Grid
    height: int
    """How many rows the whole grid has."""
    positions: list[int | None]
    """Where each of `rows` stands in the whole grid. None for a fold."""
    blank_positions: list[int]
    """In the whole grid."""
    sample: list[int]
    """Rows, some of them repeated, among which odd ones are as rare as in the whole grid."""
    long_sums: frozenset[int]
    """The rows that add up a long run far too exactly for chance."""
    fold_sizes: dict[int, int]
    """For each fold, how many rows of figures it stands for."""
    summed_slots: list[int]
    """Where the folds hold sums. Elsewhere they hold one record's cells."""
    stand_ins: list[list[int]]
    """For each trait that some folded row has, the places in `rows` of the rows that have it."""

    def folds_records(self, labels: str) -> bool:
        """Whether the labels bear out that the folded rows are records, as the rows like them are."""
        for places in self.stand_ins:
            others = sum(labels[at] != "D" for at in places)
            if others > max(_CHANCE_MISTAKES, len(places) / 2):
                return False
        folds = [at for at, position in enumerate(self.positions) if position is None]
        beside = "".join(labels[at - 1] + labels[at + 1] for at in folds).replace("B", "")
        return beside.count("D") >= _LEAST_RECORDS * len(beside)

    def unfolded(self, labels: str, confidence: list[float]) -> tuple[str, list[float]]:
        """The label of each row of the whole grid and its probability, from those of this grid's rows."""
        all_labels = ["D"] * len(self.whole.rows)
        all_confidence = [1.0] * len(self.whole.rows)
        for position in self.blank_positions:
            all_labels[position] = "B"
        for at, kept in enumerate(self.positions):
            if kept is not None:
                all_labels[kept], all_confidence[kept] = labels[at], confidence[at]
        return "".join(all_labels), all_confidence
