"""A trained model: a CRF for the rows and a classifier for the kind of table."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from importlib import import_module
from math import log
from os import PathLike
from pathlib import Path

from tablecrf.corpus.teaching import Lessons
from tablecrf.features.families import parse_families, tokens_of
from tablecrf.features.profile import Tokens
from tablecrf.figures import Figures
from tablecrf.grid import Grid
from tablecrf.labels import UNKNOWN
from tablecrf.model.crf import Crf, Fixed, Item, Settings, Tagged
from tablecrf.model.file import FORMAT_WITH_LESSONS, damaged, read_model_file, write_model_file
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
    """The first reads the row tokens. Earlier releases added one for each `train --base`."""
    kinds: KindClassifier
    settings: Settings
    fingerprints: str = field(default="", compare=False)
    """Of the tables trained on, with spaces between."""
    lessons: Lessons = field(default_factory=Lessons, compare=False, kw_only=True)
    """What `train --base` has taught it. They go before the proofs and the CRF."""
    weights: Mapping[str, float] = field(default_factory=dict, hash=False, kw_only=True)
    """How much each sort of doubt lowers a table's confidence. Only `train --verdicts` learns them."""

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
                lessons=Lessons.from_json(json.loads(members.get("lessons.json", b"[]"))),
                weights={name: float(weight) for name, weight in manifest.get("doubts", {}).items()},
            )
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise damaged(Path(path)) from error

    def save(self, path: str | PathLike[str]) -> None:
        stages = {f"rows-{number}": stage for number, stage in enumerate(self.stages, 1)}
        description: dict[str, object] = {
            "features": self.families,
            "stages": list(stages),
            "settings": self.settings._asdict(),
            "doubts": self.weights,
        }
        members = {"kinds.json": _as_json(self.kinds._asdict()), "trained_on.txt": self.fingerprints.encode()}
        for name, stage in stages.items():
            members |= {f"{name}.crfsuite": stage.weights, f"{name}.json": _as_json(stage.vocabulary)}
        if self.lessons:
            description["format_version"] = FORMAT_WITH_LESSONS
            members["lessons.json"] = _as_json(self.lessons.to_json())
        write_model_file(Path(path), description, members)

    def classify(self, grid: Grid) -> tuple[str, float]:
        """The kind of table, and its probability."""
        return self.kinds.classify(grid)

    def tag(self, grid: Grid, figures: Figures, kind: str | None, fixed: str) -> dict[int, Tagged]:
        """The labels of the rows that are `?` in `fixed`, given the others. Blank rows are not counted."""
        chain = chain_of(fixed)
        tagged = self.stages[-1].tag(self.items(grid, figures, kind, fixed, self.stages[:-1]))
        return {at: row for at, row in zip(chain, tagged) if fixed[at] == UNKNOWN}

    def taught_rows(self, grid: Grid, figures: Figures, kind: str) -> list[int]:
        """The rows that later stages label otherwise than the first, as a user's own tables taught them."""
        if len(self.stages) == 1 or figures.is_long:
            return []
        unknown = UNKNOWN * len(figures.rows)
        before = replace(self, stages=self.stages[:1]).tag(grid, figures, kind, unknown)
        after = self.tag(grid, figures, kind, unknown)
        return [at for at in after if after[at].label != before[at].label]

    def items(
        self, grid: Grid, figures: Figures, kind: str | None, fixed: str, earlier_stages: Sequence[Crf]
    ) -> Iterable[Item | Fixed]:
        """What the stage after `earlier_stages` reads, for each row of `chain_of(fixed)`."""
        chain = chain_of(fixed)
        tokens = tokens_of(grid, figures, [at for at in chain if fixed[at] == UNKNOWN], self.families, kind)
        rows: Iterable[Tokens | Fixed] = (
            next(tokens) if fixed[at] == UNKNOWN else Fixed(fixed[at]) for at in chain
        )
        if not earlier_stages:
            return rows
        rows = list(rows)
        items: Sequence[Item | Fixed] = rows
        for stage in earlier_stages:
            items = list(map(_with_marginals, rows, stage.tag(items, marginals=True)))
        return items

    def __repr__(self) -> str:
        return (
            f"<Model trained on {len(self.fingerprints.split()):,} tables, with {', '.join(self.families)}>"
        )


def _as_json(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()


def chain_of(fixed: str) -> list[int]:
    """The rows that the CRF reads: those that have no label yet, and their neighbours."""
    unknown = [match.start() for match in re.finditer(re.escape(UNKNOWN), fixed)]
    return sorted({near for at in unknown for near in (at - 1, at, at + 1)} - {-1, len(fixed)})


def _with_marginals(row: Tokens | Fixed, earlier: Tagged) -> Item | Fixed:
    """Marginals are scaled up, so that regularisation makes trusting them cheaper than relearning."""
    if isinstance(row, Fixed):
        return row
    base = {
        f"base={label}": _BASE_SCALE * log(chance / _LEAST_MARGINAL)
        for label, chance in (earlier.marginals or {}).items()
        if chance > _LEAST_MARGINAL
    }
    return dict.fromkeys(row, 1.0) | base


@cache
def shipped_model() -> Model:
    return Model.load(Path(str(import_module("tablecrf.shipped_models").__file__)).with_name("default.tcrf"))
