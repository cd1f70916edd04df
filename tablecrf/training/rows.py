"""Fit a model on labelled tables, from nothing or on top of another model."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from tablecrf.corpus.examples import Example
from tablecrf.corpus.lessons import lesson_of
from tablecrf.corpus.teaching import Lessons
from tablecrf.features.families import ALL_FEATURES, tokens_of
from tablecrf.features.profile import Tokens
from tablecrf.figures import Figures
from tablecrf.labels import UNKNOWN
from tablecrf.model.crf import Crf, Settings, fit_crf
from tablecrf.model.model import Model
from tablecrf.training.kinds import fit_kinds
from tablecrf.training.row_variants import row_variants

Progress = Callable[[str], None]

_RUN_ENDS = 4
"""Training keeps so many records at each end of a run of records."""
_SAMPLED_EVERY, _SAMPLED_ROWS = 8, 200
"""Of the rest it keeps one in so many, among a table's first rows, so that odd records are seen too."""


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


def extend_model(base: Model, own: Sequence[Example]) -> Model:
    """The `base` with the lessons of `own` tables. Its weights stay, so no other layout changes."""
    lines = [(each.line, each) for each in own if each.line]
    lines.sort(key=lambda pair: not pair[0].is_by_model)
    # Of two lines about one table a person's counts, and else the later.
    new = {each.fingerprint: lesson_of(replace(line, checked_rows=None), each.grid) for line, each in lines}
    relabelled = {(lesson.layout, lesson.outline) for lesson in new.values() if lesson}
    kept = [lesson for lesson in base.lessons.all if (lesson.layout, lesson.outline) not in relabelled]
    lessons = Lessons([*kept, *filter(None, new.values())])
    return replace(base, lessons=lessons, fingerprints=f"{base.fingerprints} {_fingerprints(own)}")


def _fingerprints(examples: Sequence[Example]) -> str:
    return " ".join(sorted({example.fingerprint for example in examples}))
