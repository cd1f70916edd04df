"""Why a row got its label: its cells' attributes, its tokens, and the weights that decided."""

from itertools import compress
from typing import NamedTuple

from tablecrf.features.attributes import attribute_rows, counts_of, known_attributes
from tablecrf.features.families import BLANK
from tablecrf.features.profile import Profile
from tablecrf.features.published import published_tokens
from tablecrf.grid import Grid
from tablecrf.model.crf import Crf, Item, Tagged
from tablecrf.model.model import Model


class Weight(NamedTuple):
    token: str
    for_label: float
    for_rival: float


class Explanation(NamedTuple):
    cells: list[tuple[str, list[str]]]
    """The text and the attributes of each slot."""
    bins: tuple[str, ...]
    """The published (a, b) tokens."""
    label: str
    marginals: dict[str, float]
    rival: str
    """The next most probable label."""
    weights: list[Weight]
    """Of tokens and of the steps from and to the neighbouring rows, the most decisive first."""


def explain_row(model: Model, grid: Grid, kind: str, at: int) -> Explanation:
    abridged = model.abridge(grid)
    if abridged and at in abridged.positions:
        grid, at = abridged, abridged.positions.index(at)
    profile, crf = Profile(grid), model.stages[-1]
    masks = next(attribute_rows(grid, profile.contents, [at]))
    attributes = [list(compress(known_attributes(grid), counts_of(mask))) for mask in masks]
    bins = sum(next(published_tokens(profile, [at])), ())
    items = list(model.items(grid, kind, model.stages[:-1]))
    tagged = crf.tag(items, marginals=True)
    label, marginals = tagged[at].label, tagged[at].marginals or {}
    rival = max((other for other in marginals if other != label), key=marginals.__getitem__, default=label)

    weights = _token_weights(crf, items[at], label, rival)
    if items[at] != BLANK:
        weights += _step_weights(crf, items, tagged, at, rival)
    weights = [weight for weight in weights if weight.for_label != weight.for_rival]
    weights.sort(key=lambda weight: -abs(weight.for_label - weight.for_rival))
    return Explanation(list(zip(grid.rows[at].texts, attributes)), bins, label, marginals, rival, weights)


def _token_weights(crf: Crf, item: Item, label: str, rival: str) -> list[Weight]:
    states = crf.state_weights()
    values = item if isinstance(item, dict) else dict.fromkeys(item, 1.0)
    return [
        Weight(token, value * states.get((token, label), 0), value * states.get((token, rival), 0))
        for token, value in values.items()
    ]


def _step_weights(crf: Crf, items: list[Item], tagged: list[Tagged], at: int, rival: str) -> list[Weight]:
    """Of the steps from the row above and to the row below. Blank rows are not in the chain."""
    steps, label = crf.transition_weights(), tagged[at].label
    above = [tagged[other].label for other in range(at) if items[other] != BLANK]
    below = [tagged[other].label for other in range(at + 1, len(items)) if items[other] != BLANK]
    weights = []
    if above:
        before = above[-1]
        weights.append(
            Weight(f"after {before}", steps.get((before, label), 0), steps.get((before, rival), 0))
        )
    if below:
        after = below[0]
        weights.append(Weight(f"before {after}", steps.get((label, after), 0), steps.get((rival, after), 0)))
    return weights
