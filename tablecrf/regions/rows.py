"""Who decides a row's label: a correction or a lesson, then a proof, and then the model, given those."""

from typing import NamedTuple

from tablecrf.figures import Figures
from tablecrf.grid import Grid
from tablecrf.labels import PROVED, UNKNOWN, Labelling
from tablecrf.model import Model
from tablecrf.model.explanation import Explanation, explain_row
from tablecrf.regions.banners import without_banners
from tablecrf.regions.proofs import Proof, proved_rows


class RowLabels(NamedTuple):
    labels: str
    confidence: list[float]


class Evidence:
    """What is known of a grid's rows before the model is asked. The lists leave out the blank rows."""

    def __init__(self, grid: Grid, kind: str, model: Model, given: str | None = None) -> None:
        """`given` has a letter for each row, or `?` where nobody has given one."""
        self.grid = without_banners(grid) if grid.is_transposed else grid
        self.positions = [at for at, row in enumerate(self.grid.rows) if not row.blank]
        self.figures = Figures([self.grid.rows[at] for at in self.positions])
        self.proofs: list[Proof | None] = [None] * len(self.positions)
        if kind != "attribute_value":
            self.proofs = proved_rows(self.grid, self.figures)
        # A user's own model may know better, such as that `EU27` is no record.
        for at in model.taught_rows(self.grid, self.figures, kind):
            self.proofs[at] = None
        fixed = [proof.label if proof else UNKNOWN for proof in self.proofs]
        if given:
            own = (given[at] for at in self.positions)
            fixed = [proved if label == UNKNOWN else label for label, proved in zip(own, fixed)]
        self.fixed = "".join(fixed)


def label_rows(grid: Grid, kind: str, model: Model, given: str | None = None) -> RowLabels:
    if given and UNKNOWN not in given:
        return RowLabels(given, [1.0] * len(given))
    evidence = Evidence(grid, kind, model, given)
    labels, confidence = ["B"] * len(grid.rows), [1.0] * len(grid.rows)
    for at, label in zip(evidence.positions, evidence.fixed):
        labels[at], confidence[at] = label, PROVED
    for number, row in model.tag(evidence.grid, evidence.figures, kind, evidence.fixed).items():
        at = evidence.positions[number]
        labels[at], confidence[at] = row.label, row.confidence
    for at, label in enumerate(given or ""):
        if label != UNKNOWN:
            labels[at], confidence[at] = label, 1.0
    return RowLabels("".join(labels), confidence)


class Decision(NamedTuple):
    label: str
    decided_by: str
    """Completes `decided by ...`."""
    model_says: Explanation | None
    """Even where it did not decide. None for a blank row."""


def explain(labelling: Labelling, model: Model, at: int) -> Decision:
    label, confidence = labelling.labels[at], labelling.confidence
    if labelling.grid.rows[at].blank:
        return Decision(label, "its being blank", None)
    index = labelling.grid.rows[at].index
    giver = f"the lesson of {labelling.teachers[index]}" if index in labelling.teachers else "a correction"
    for region in labelling.regions:  # The labels of ranges are not among those of the whole grid.
        for row, letter, sure in zip(region.grid.rows, region.labels, region.confidence):
            if row.index == index and sure == 1 > confidence[at] and not region.grid.is_transposed:
                return Decision(letter, giver, None)
    given = "".join(letter if sure == 1 else UNKNOWN for letter, sure in zip(labelling.labels, confidence))
    evidence = Evidence(labelling.grid, labelling.kind, model, given)
    number = evidence.positions.index(at)
    if given[at] != UNKNOWN:
        decided_by = giver
    elif proof := evidence.proofs[number]:
        decided_by = f"a proof: {proof.reason}"
    else:
        decided_by = "the model"
    model_says = explain_row(model, evidence.grid, evidence.figures, labelling.kind, evidence.fixed, number)
    return Decision(label, decided_by, model_says)
