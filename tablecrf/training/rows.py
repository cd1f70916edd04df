"""Fit a model on labelled tables, from nothing or on top of another model."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from tablecrf.corpus.examples import Example
from tablecrf.features.families import ALL_FEATURES, row_tokens
from tablecrf.features.profile import Tokens
from tablecrf.labels import UNKNOWN
from tablecrf.model.crf import Crf, Settings, Tagged, fit_crf
from tablecrf.model.model import Model
from tablecrf.training.augment_rows import row_variants
from tablecrf.training.kinds import fit_kinds, refit_kinds

Progress = Callable[[str], None]

_MOST_TOTALS_A_GROUP = 100
_MAYBE_TOTAL, _SURELY_TOTAL = 0.3, 0.85
_LONGEST_TABLE = 600
_OWN_TABLE_ROWS = 1500
"""About how many rows a user's tables weigh in all, beside the bundled ones."""


def silent(message: str) -> None:
    pass


def train_model(
    examples: Sequence[Example],
    families: tuple[str, ...] = ALL_FEATURES,
    settings: Settings = Settings(),  # noqa: B008 (a tuple)
    progress: Progress = silent,
) -> Model:
    rows = fit_rows(examples, families, settings, progress)
    progress("fitting the kinds of table")
    kinds = fit_kinds(examples)
    return Model(families, (rows,), kinds, settings, _fingerprints(examples))


def fit_rows(
    examples: Sequence[Example], families: tuple[str, ...], settings: Settings, progress: Progress = silent
) -> Crf:
    tables = training_tables(examples, families, settings, progress)
    progress("fitting the row labeller")
    return fit_crf(tables, settings)


def training_tables(
    examples: Sequence[Example], families: tuple[str, ...], settings: Settings, progress: Progress = silent
) -> list[tuple[list[Tokens], str]]:
    """The tokens and labels of the examples, and of the variants made from them."""
    labelled = [_shortened(example) for example in _balanced(examples)]
    if any(family not in ("published", "raw-counts") for family in families):
        labelled += row_variants(labelled.copy())
    progress(f"computing the features of {len(labelled):,} tables")
    tables = [(list(row_tokens(each.grid, families, each.kind)), each.labels or "") for each in labelled]
    marked = [table for table, example in zip(tables, labelled) if not example.totals_unmarked]
    if len(marked) < len(tables) and any("A" in labels for _, labels in marked):
        progress("finding the totals that are unmarked")
        first = fit_crf(marked, settings._replace(max_iterations=50))
        tables = [
            (items, _with_totals(labels, first.tag(items, marginals=True)))
            if example.totals_unmarked
            else (items, labels)
            for (items, labels), example in zip(tables, labelled)
        ]
    return tables


def extend_model(
    base: Model, own: Sequence[Example], bundled: Sequence[Example], progress: Progress
) -> Model:
    """Add a stage that learns `own` tables. The `bundled` ones teach it to trust `base` everywhere else."""
    progress("fitting a second stage on top of the base model")
    corrected = {example.fingerprint for example in own}
    bundled = [example for example in bundled if example.fingerprint not in corrected]
    lessons = [_shortened(example) for example in own if example.labels]
    repeats = min(max(_OWN_TABLE_ROWS // (sum(len(each.grid.rows) for each in lessons) or 1), 1), 12)
    tables = []
    for example in lessons:
        labels = example.labels or ""
        if example.totals_unmarked:
            items = base.items(example.grid, example.kind, base.stages[:-1])
            labels = _with_totals(labels, base.stages[-1].tag(items, marginals=True))
        tables += [(list(base.items(example.grid, example.kind, base.stages)), labels)] * repeats
    # The base model's own labels, so that what earlier stages learnt is not argued away.
    tables += [
        (list(base.items(each.grid, each.kind, base.stages)), base.tag(each.grid, each.kind)[0])
        for each in bundled
    ]
    stages = (*base.stages, fit_crf(tables, base.settings._replace(c1=0.3))) if lessons else base.stages
    kinds = refit_kinds(base.kinds, own, bundled)
    return replace(base, stages=stages, kinds=kinds, fingerprints=f"{base.fingerprints} {_fingerprints(own)}")


def _fingerprints(examples: Sequence[Example]) -> str:
    return " ".join(sorted({example.fingerprint for example in examples}))


def _with_totals(labels: str, tagged: Sequence[Tagged]) -> str:
    """Where totals are unmarked, a record that is surely one becomes A, and one that may be is unknown."""
    chances = ((row.marginals or {}).get("A", 0) for row in tagged)
    return "".join(
        label if label != "D" or chance < _MAYBE_TOTAL else UNKNOWN if chance < _SURELY_TOTAL else "A"
        for label, chance in zip(labels, chances)
    )


def _balanced(examples: Sequence[Example]) -> Iterator[Example]:
    """The tables with row labels, but not so many totals from one group that its habits rule."""
    totals: Counter[tuple[str, str]] = Counter()
    for example in examples:
        group = example.corpus, example.group
        if example.labels and not ("A" in example.labels and totals[group] > _MOST_TOTALS_A_GROUP):
            totals[group] += example.labels.count("A")
            yield example


def _shortened(example: Example) -> Example:
    """Cut the middle out of a long list of records, which teaches nothing more."""
    labels, keep = example.labels or "", _LONGEST_TABLE // 3
    if len(labels) <= _LONGEST_TABLE or not set(labels[keep:-keep]) <= {"D", "B", UNKNOWN}:
        return example
    rows = [*range(keep), *range(len(labels) - keep, len(labels))]
    return replace(example, grid=example.grid.select(rows), labels=labels[:keep] + labels[-keep:])
