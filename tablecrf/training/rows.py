"""Fit a model on labelled tables, from nothing or on top of another model."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from tablecrf.corpus.examples import Example
from tablecrf.features.families import ALL_FEATURES, row_tokens
from tablecrf.features.profile import Tokens
from tablecrf.features.structure.figure_cues import emphasised
from tablecrf.labels import UNKNOWN
from tablecrf.model.crf import Crf, Settings, Tagged, fit_crf
from tablecrf.model.model import Model
from tablecrf.training.augment_rows import row_variants
from tablecrf.training.formula_totals import with_formula_totals
from tablecrf.training.kinds import fit_kinds, refit_kinds
from tablecrf.training.sum_totals import with_evident_totals

Progress = Callable[[str], None]

# None of these numbers was fitted: they are round values that bound time, or the sway of one source.
_MOST_TOTALS_A_GROUP = 100
_LONGEST_TABLE = 600
_ROUGH_ITERATIONS = 50
"""Enough for the first model, which only looks for unmarked totals."""
_MAYBE_TOTAL, _SURELY_TOTAL = 0.3, 0.85
"""That model's probabilities from which an unmarked row is not learnt from, and is learnt as a total."""
_SIGNS_OF_A_TOTAL = frozenset(
    ("adds_up=4", "evident=run_elsewhere", "keyword=all_only", "keyword=all_first")
) | {f"keyword=total_{place}" for place in ("only", "first", "later")}
"""The tokens that cast doubt on a record, in a corpus that leaves totals unmarked."""
_PROOFS_OF_A_TOTAL = frozenset(
    (
        "evident=over_rest|total_only",
        "evident=over_rest|total_first",
        "evident=named_parent|total",
        "evident=sure_sum",
    )
)
"""Those that do so in any corpus. People often took a total that opens a table for its first record."""
_OWN_TABLE_ROWS, _MOST_REPEATS = 1500, 12
"""A user's tables are repeated until they have about this many rows, to count beside the bundled ones."""
_LATER_STAGE_C1 = 0.3
"""A stronger L1 penalty, so that a later stage keeps only the few tokens that correct the base model."""


def silent(message: str) -> None:
    pass


def train_model(
    examples: Sequence[Example],
    families: tuple[str, ...] = ALL_FEATURES,
    settings: Settings = Settings(),  # noqa: B008 (a tuple)
    progress: Progress = silent,
) -> Model:
    """A new model, fitted on `examples` alone."""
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
    labelled = [
        with_evident_totals(_shortened(example)) for example in _balanced(with_formula_totals(examples))
    ]
    if any(family not in ("published", "raw-counts") for family in families):
        labelled += row_variants(labelled.copy())
    progress(f"computing the features of {len(labelled):,} tables")
    tables = [(list(row_tokens(each.grid, families, each.kind)), each.labels or "") for each in labelled]
    tables = [(items, _without_suspects(labels, items, _PROOFS_OF_A_TOTAL)) for items, labels in tables]
    marked = [table for table, example in zip(tables, labelled) if not example.totals_unmarked]
    if len(marked) < len(tables) and any("A" in labels for _, labels in marked):
        progress("finding the totals that are unmarked")
        first = fit_crf(marked, settings._replace(max_iterations=_ROUGH_ITERATIONS))
        for at, (items, labels) in enumerate(tables):
            if labelled[at].totals_unmarked:
                labels = _without_suspects(labels, items, _SIGNS_OF_A_TOTAL)
                tables[at] = items, _with_totals(labels, first.tag(items, marginals=True))
    return tables + list(_proofs_alone(tables))


def _proofs_alone(tables: Sequence[tuple[list[Tokens], str]]) -> Iterator[tuple[list[Tokens], str]]:
    """Rows again, each alone and with nothing but the cue that proves it a total.

    Where style and words already show a total, the fit has no need of that cue, and gives it little weight.
    A plain table has nothing else. These rows make it count for what it says by itself.
    """
    for items, labels in tables:
        for tokens, label in zip(items, labels):
            for cue in sorted(_PROOFS_OF_A_TOTAL.intersection(tokens)):
                yield [emphasised(cue)], label


def extend_model(
    base: Model, own: Sequence[Example], bundled: Sequence[Example], progress: Progress
) -> Model:
    """Add a stage that learns `own` tables. The `bundled` ones teach it to trust `base` everywhere else."""
    progress("fitting a second stage on top of the base model")
    corrected = {example.fingerprint for example in own}
    bundled = [example for example in bundled if example.fingerprint not in corrected]
    labelled = [_shortened(example) for example in with_formula_totals(own) if example.labels]
    stages = base.stages
    if labelled:
        stages += (_fit_later_stage(base, labelled, bundled),)
    kinds = refit_kinds(base.kinds, own, bundled)
    return replace(base, stages=stages, kinds=kinds, fingerprints=f"{base.fingerprints} {_fingerprints(own)}")


def _fit_later_stage(base: Model, own: Sequence[Example], bundled: Sequence[Example]) -> Crf:
    own_rows = sum(len(example.grid.rows) for example in own)
    repeats = min(max(_OWN_TABLE_ROWS // own_rows, 1), _MOST_REPEATS)
    tables = []
    for example in own:
        labels = example.labels or ""
        if example.totals_unmarked:
            items = base.items(example.grid, example.kind, base.stages[:-1])
            labels = _with_totals(labels, base.stages[-1].tag(items, marginals=True))
        tables += [(list(base.items(example.grid, example.kind, base.stages)), labels)] * repeats
    for example in bundled:
        # The base model's own labels, so that what earlier stages learnt is not argued away.
        labels, _ = base.tag(example.grid, example.kind)
        tables.append((list(base.items(example.grid, example.kind, base.stages)), labels))
    return fit_crf(tables, base.settings._replace(c1=_LATER_STAGE_C1))


def _fingerprints(examples: Sequence[Example]) -> str:
    return " ".join(sorted({example.fingerprint for example in examples}))


def _with_totals(labels: str, tagged: Sequence[Tagged]) -> str:
    """Where totals are unmarked, a record that is surely one becomes A, and one that may be is unknown."""
    letters = []
    for label, row in zip(labels, tagged):
        chance = (row.marginals or {}).get("A", 0)
        if label not in ("D", UNKNOWN) or chance < _MAYBE_TOTAL:
            letters.append(label)
        elif chance < _SURELY_TOTAL:
            letters.append(UNKNOWN)
        else:
            letters.append("A")
    return "".join(letters)


def _without_suspects(labels: str, items: Sequence[Tokens], signs: frozenset[str]) -> str:
    """A row that has one of these signs of a total is not learnt as a record."""
    return "".join(
        UNKNOWN if label == "D" and not signs.isdisjoint(tokens) else label
        for label, tokens in zip(labels, items)
    )


def _balanced(examples: Iterable[Example]) -> Iterator[Example]:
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
