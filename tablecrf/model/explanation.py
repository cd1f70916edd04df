"""Why a row got its label: its cells' attributes, its tokens, and the weights that decided."""

from collections import Counter, defaultdict
from itertools import compress
from typing import NamedTuple

from tablecrf.features.attributes import attribute_rows, counts_of, known_attributes
from tablecrf.features.profile import Profile
from tablecrf.features.published import published_tokens
from tablecrf.figures import Figures
from tablecrf.grid import Grid
from tablecrf.model.crf import Crf, Fixed, Item, Tagged
from tablecrf.model.model import Model, chain_of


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


def explain_row(model: Model, grid: Grid, figures: Figures, kind: str, fixed: str, at: int) -> Explanation:
    """What the model makes of a row, given the `fixed` labels of the others. Blank rows are not counted."""
    fixed = f"{fixed[:at]}?{fixed[at + 1 :]}"
    profile, crf = Profile(grid, figures, [at], holds_pairs=False), model.stages[-1]
    position = profile.positions[profile.described[0]]
    masks = next(attribute_rows(profile.grid, profile.contents, [position]))
    attributes = [list(compress(known_attributes(grid), counts_of(mask))) for mask in masks]
    bins = next(published_tokens(profile, [position]))

    items = list(model.items(grid, figures, kind, fixed, model.stages[:-1]))
    tagged, place = crf.tag(items, marginals=True), chain_of(fixed).index(at)
    label, marginals = tagged[place].label, tagged[place].marginals or {}
    rival = max((other for other in marginals if other != label), key=marginals.__getitem__, default=label)
    weights = _token_weights(crf, items[place], label, rival) + _step_weights(crf, tagged, place, rival)
    weights = [weight for weight in weights if weight.for_label != weight.for_rival]
    weights.sort(key=lambda weight: -abs(weight.for_label - weight.for_rival))
    return Explanation(list(zip(figures.rows[at].texts, attributes)), bins, label, marginals, rival, weights)


def _token_weights(crf: Crf, item: Item | Fixed, label: str, rival: str) -> list[Weight]:
    assert not isinstance(item, Fixed)
    states = crf.state_weights()
    values = item if isinstance(item, dict) else Counter(item)
    return [
        Weight(token, value * states.get((token, label), 0), value * states.get((token, rival), 0))
        for token, value in values.items()
    ]


def _step_weights(crf: Crf, tagged: list[Tagged], at: int, rival: str) -> list[Weight]:
    """Of the steps from the row above and to the row below."""
    steps, label = defaultdict(float, crf.transition_weights()), tagged[at].label
    weights = []
    if at > 0:
        before = tagged[at - 1].label
        weights.append(Weight(f"after {before}", steps[before, label], steps[before, rival]))
    if at + 1 < len(tagged):
        after = tagged[at + 1].label
        weights.append(Weight(f"before {after}", steps[label, after], steps[rival, after]))
    return weights
