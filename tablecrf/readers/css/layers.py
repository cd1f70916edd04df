"""The order of `@layer`s: a layer beats those that were first named before it, and loses to its parent."""

import math

Rank = tuple[float, ...]
"""Sorts from the weakest layer to the strongest."""

_DEEPEST = 20  # Only bounds the work.


class Layer:
    """A layer or, at the top, the rules outside any."""

    def __init__(self, places: Rank = ()) -> None:
        self._places = places
        self._inner: dict[str | int, Layer] = {}
        self.rank: Rank = (*places, math.inf)

    def inner(self, name: str) -> "Layer":
        """The layer of this name within this one, such as `base.tables`. Each one without a name is new."""
        layer = self
        for part in name.strip().split("."):
            if len(layer._places) == _DEEPEST:
                break
            place = len(layer._inner)
            layer = layer._inner.setdefault(part or place, Layer((*layer._places, place)))
        return layer
