"""Fit a model on labelled tables, from nothing or on top of another model."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from tablecrf.corpus.examples import Example
from tablecrf.features.families import ALL_FEATURES, tokens_of
from tablecrf.features.profile import Tokens
from tablecrf.figures import Figures
from tablecrf.labels import UNKNOWN
from tablecrf.model.crf import Crf, Fixed, Settings, fit_crf
from tablecrf.model.model import Model
from tablecrf.training.kinds import fit_kinds, refit_kinds
from tablecrf.training.row_variants import row_variants

Progress = Callable[[str], None]

_RUN_ENDS = 4
"""Training keeps so many records at each end of a run of records."""
_SAMPLED_EVERY, _SAMPLED_ROWS = 8, 200
"""Of the rest it keeps one in so many, among a table's first rows, so that odd records are seen too."""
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
    labelled = [example for example in examples if example.labels]
    labelled += row_variants(labelled.copy())
    progress(f"computing the features of {len(labelled):,} tables")
    tables = [training_rows(example, families) for example in labelled]
    progress("fitting the row labeller")
    return fit_crf(tables, settings)


def training_rows(example: Example, families: Sequence[str]) -> tuple[list[Tokens], str]:
    """The tokens and labels of the filled rows that teach something, with a `?` where the chain is broken."""
    figures = Figures.of(example.grid)
    labels = _filled_labels(example, figures)
    # A record that adds up by chance is always kept, or chance would seem rarer than it is.
    kept = [at for at in range(len(labels)) if at in figures.sums or not _is_deep_in_a_run(labels, at)]
    known = [at for at in kept if labels[at] != UNKNOWN]
    tokens = dict(zip(known, tokens_of(example.grid, figures, known, families, example.kind)))
    return [tokens.get(at, ()) for at in kept], "".join(labels[at] for at in kept)


def _filled_labels(example: Example, figures: Figures) -> str:
    """Where totals are unmarked, a record that is named as one or adds up is not learnt from."""
    labels = [label for label, row in zip(example.labels or "", example.grid.rows) if not row.blank]
    for at, look in enumerate(figures.looks if example.totals_unmarked else ()):
        if labels[at] == "D" and (look.keyword != "none" or at in figures.sums):
            labels[at] = UNKNOWN
    return "".join(labels)


def _is_deep_in_a_run(labels: str, at: int) -> bool:
    around = labels[max(at - _RUN_ENDS, 0) : at + _RUN_ENDS + 1]
    is_sampled = at % _SAMPLED_EVERY == 0 and at <= _SAMPLED_ROWS
    return around == "D" * (2 * _RUN_ENDS + 1) and not is_sampled


def extend_model(
    base: Model, own: Sequence[Example], bundled: Sequence[Example], progress: Progress
) -> Model:
    """Add a stage that learns `own` tables. The `bundled` ones teach it to trust `base` everywhere else."""
    progress("fitting a second stage on top of the base model")
    corrected = {example.fingerprint for example in own}
    bundled = [example for example in bundled if example.fingerprint not in corrected]
    labelled = [example for example in own if example.labels]
    stages = base.stages
    if labelled:
        stages += (_fit_later_stage(base, labelled, bundled),)
    kinds = refit_kinds(base.kinds, own, bundled)
    return replace(base, stages=stages, kinds=kinds, fingerprints=f"{base.fingerprints} {_fingerprints(own)}")


def _fit_later_stage(base: Model, own: Sequence[Example], bundled: Sequence[Example]) -> Crf:
    own_rows = sum(len(example.grid.rows) for example in own)
    repeats = min(max(_OWN_TABLE_ROWS // own_rows, 1), _MOST_REPEATS)
    tables = []
    for example in [*own, *bundled]:
        figures = Figures.of(example.grid)
        unknown = UNKNOWN * len(figures.rows)
        items = base.items(example.grid, figures, example.kind, unknown, base.stages)
        rows = [item for item in items if not isinstance(item, Fixed)]
        if any(example is each for each in own):
            tables += [(rows, _filled_labels(example, figures))] * repeats
        else:
            # The base model's own labels, so that what earlier stages learnt is not argued away.
            tagged = base.tag(example.grid, figures, example.kind, unknown)
            tables.append((rows, "".join(row.label for row in tagged.values())))
    return fit_crf(tables, base.settings._replace(c1=_LATER_STAGE_C1))


def _fingerprints(examples: Sequence[Example]) -> str:
    return " ".join(sorted({example.fingerprint for example in examples}))
