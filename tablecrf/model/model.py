"""A trained model: a CRF for the rows and a classifier for the kind of table."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib import import_module
from math import log
from os import PathLike
from pathlib import Path

from tablecrf.features.families import BLANK, grouped_tokens, parse_families, row_tokens
from tablecrf.features.long.abridged import AbridgedGrid
from tablecrf.features.profile import LONG_TABLE
from tablecrf.features.structure.exports import PLAIN_RECORD
from tablecrf.grid import Grid
from tablecrf.labels import DOUBTFUL_BELOW
from tablecrf.model.crf import Crf, Item, Settings
from tablecrf.model.file import damaged, read_model_file, write_model_file
from tablecrf.model.kinds import KindClassifier

# A later stage reads an earlier one's marginal p as `_BASE_SCALE * log(p / _LEAST_MARGINAL)`.
# Stored models depend on both numbers.
_BASE_SCALE = 2.0
_LEAST_MARGINAL = 1e-3


@dataclass(frozen=True, repr=False)
class Model:
    """A trained model, to pass as `model=`. Only `load` and `save` are public."""

    families: tuple[str, ...]
    stages: tuple[Crf, ...]
    """The first reads the row tokens. Each `train --base` adds one, which also reads earlier marginals."""
    kinds: KindClassifier
    settings: Settings
    fingerprints: str = field(default="", compare=False)
    """Of the tables trained on, with spaces between."""

    @classmethod
    def load(cls, path: str | PathLike[str]) -> "Model":
        manifest, members = read_model_file(Path(path))
        try:
            return cls(
                parse_families(manifest["features"]),
                tuple(
                    Crf(members[f"{name}.crfsuite"], json.loads(members[f"{name}.json"]))
                    for name in manifest["stages"]
                ),
                KindClassifier(**json.loads(members["kinds.json"])),
                Settings(**manifest["settings"]),
                members["trained_on.txt"].decode(),
            )
        except (KeyError, TypeError, ValueError) as error:
            raise damaged(Path(path)) from error

    def save(self, path: str | PathLike[str]) -> None:
        stages = {f"rows-{number}": stage for number, stage in enumerate(self.stages, 1)}
        description = {"features": self.families, "stages": list(stages), "settings": self.settings._asdict()}
        members = {"kinds.json": _as_json(self.kinds._asdict()), "trained_on.txt": self.fingerprints.encode()}
        for name, stage in stages.items():
            members |= {f"{name}.crfsuite": stage.weights, f"{name}.json": _as_json(stage.vocabulary)}
        write_model_file(Path(path), description, members)

    def classify(self, grid: Grid) -> tuple[str, float]:
        """The kind of table, and its probability."""
        return self.kinds.classify(grid)

    def tag(self, grid: Grid, kind: str | None = None) -> tuple[str, list[float]]:
        """The label of each row, and its marginal probability."""
        if abridged := self.abridge(grid):
            labels, confidence = self.tag_every_row(abridged, kind)
            if abridged.folds_records(labels):
                return abridged.unfolded(labels, confidence)
        return self.tag_every_row(grid, kind)

    def tag_every_row(self, grid: Grid, kind: str | None) -> tuple[str, list[float]]:
        *earlier, last = self.stages
        if earlier:
            tagged = last.tag(self.items(grid, kind, earlier))
        else:
            tagged = last.tag_groups(grouped_tokens(grid, self.families, kind))
        return "".join(row.label for row in tagged), [row.confidence for row in tagged]

    def abridge(self, grid: Grid) -> AbridgedGrid | None:
        """A long grid without the rows that need no labelling, or None if all do."""
        if len(grid.rows) <= LONG_TABLE:
            return None
        from tablecrf.features.long.shortening import abridge

        return abridge(grid, self._taught_names)

    @cached_property
    def _taught_names(self) -> set[str]:
        """The tokens of names, such as `EU27`, that make this model doubt what is else a plain record."""
        tokens = {token for stage in self.stages for token in stage.vocabulary}
        names = sorted(token for token in tokens if token.startswith(f"{PLAIN_RECORD}="))
        rows = [row for name in names for row in ([PLAIN_RECORD], [PLAIN_RECORD, name], [PLAIN_RECORD])]
        chances: list[dict[str, float]] = []
        for stage in self.stages:
            tagged = stage.tag(_with_marginals(rows, chances) if chances else rows, marginals=True)
            chances = [row.marginals or {} for row in tagged]
        return {name for name, chance in zip(names, chances[1::3]) if chance.get("D", 0) < DOUBTFUL_BELOW}

    def items(self, grid: Grid, kind: str | None, earlier_stages: Sequence[Crf]) -> Iterable[Item]:
        """What the stage after `earlier_stages` reads for each row."""
        if not earlier_stages:
            return row_tokens(grid, self.families, kind)
        tagged = earlier_stages[-1].tag(self.items(grid, kind, earlier_stages[:-1]), marginals=True)
        return _with_marginals(row_tokens(grid, self.families, kind), (row.marginals or {} for row in tagged))

    def __repr__(self) -> str:
        return (
            f"<Model trained on {len(self.fingerprints.split()):,} tables, with {', '.join(self.families)}>"
        )


def _as_json(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()


def _with_marginals(rows: Iterable[Sequence[str]], marginals: Iterable[dict[str, float]]) -> Iterator[Item]:
    """Marginals are scaled up, so that regularisation makes trusting them cheaper than relearning."""
    for tokens, chances in zip(rows, marginals):
        if tokens == BLANK:
            yield tokens
            continue
        base = {
            f"base={label}": _BASE_SCALE * log(chance / _LEAST_MARGINAL)
            for label, chance in chances.items()
            if chance > _LEAST_MARGINAL
        }
        yield dict.fromkeys(tokens, 1.0) | base


@cache
def shipped_model() -> Model:
    return Model.load(Path(str(import_module("tablecrf.shipped_models").__file__)).with_name("default.tcrf"))
