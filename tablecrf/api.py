"""`extract`, `train` and `evaluate`: the commands, as functions."""

from __future__ import annotations

import inspect
import io
import logging
import os
import re
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from os import PathLike
from typing import TYPE_CHECKING, Any, ParamSpec, TypeVar

from tablecrf.errors import DoubtError, SourceError, UsageError
from tablecrf.features.families import parse_families
from tablecrf.finding import Query
from tablecrf.model import Model, shipped_model
from tablecrf.options import Options
from tablecrf.result import Table, exportable
from tablecrf.run import Source, extractions
from tablecrf.run.results import doubts_in
from tablecrf.run.settings import RunSettings
from tablecrf.run.workers import collecting_less_often
from tablecrf.sources.context import is_url
from tablecrf.sources.items import UNREADABLE, Notice
from tablecrf.sources.settings import WebSettings
from tablecrf.table import Extraction

if TYPE_CHECKING:
    from tablecrf.corpus.examples import Example
    from tablecrf.evaluation.report import Report

Location = str | PathLike[str]
Corpora = Location | Sequence[Location] | None

_Parameters = ParamSpec("_Parameters")
_Result = TypeVar("_Result")

_TAG = re.compile(r"<[A-Za-z!][^<>]*>")
_CALLER = 3
"""For warnings: the frame beyond `extract` and its decorator."""
_log = logging.getLogger("tablecrf")


@dataclass(frozen=True)
class _ExtractArguments(Query, RunSettings, WebSettings, Options):
    """Never made. Its constructor takes a source and every option, which is the signature of `extract`."""

    source: Source | Sequence[Source]


def _with_parameters_of(
    model: Callable[_Parameters, object],
) -> Callable[[Callable[..., _Result]], Callable[_Parameters, _Result]]:
    """Show the parameters of `model` for a function that takes `**options`, in editors and in `help()`."""

    def decorate(function: Callable[..., _Result]) -> Callable[_Parameters, _Result]:
        parameters = inspect.signature(model).parameters.values()
        plain = [parameter.replace(annotation=parameter.empty) for parameter in parameters]
        function.__signature__ = inspect.Signature(plain)  # type: ignore[attr-defined]
        return function

    return decorate


@_with_parameters_of(_ExtractArguments)
@collecting_less_often()  # Until the grids are gone, which the collector would walk first.
def extract(source: Source | Sequence[Source], **options: Any) -> list[Table]:
    """Return the data tables of a file, folder, URL, string of HTML, bytes or file object, or a list of them.

    >>> import tablecrf
    >>> prices = b"Town;Price\\nUlm;1.250\\nJena;980\\n"
    >>> table = tablecrf.extract(prices, locale="de")[0]
    >>> table.rows
    [('Ulm', 1250), ('Jena', 980)]
    >>> frame = table.to_pandas()

    The options are the flags of `tablecrf extract --help`, with `_` for `-`. A flag such as `--no-keys` is
    `keys=False`, and None stands for an option's default. Those most often needed:

        match="net income"           only tables with this in their title, headers or cells
        table=3, table="Sheet1"      only this table
        search="cash flows"          the tables with some of these words, the best first
        totals="inline"              keep totals among the records
        tidy=True                    read `12 kg` and `4.2M` as numbers, fill and name columns
        locale="de"                  how numbers and dates are written
        types={"zip": "text"}        the type of a column, by its name or header
        min_rows=3, min_columns=2    skip small tables
        unpivot=True                 a record for each cell of a matrix
        merge=True                   join tables that have the same columns
        labels="labels.jsonl"        corrected row labels, which overrule the model
        crawl=True, max_pages=50     follow links from a URL
        strict=True                  raise TablecrfError unless every table is sure
        provenance=True              add the source row of each record
        jobs=-1                      use every core

    A table's `verdict` is `sure` or `check`, and its `findings` say where to look. A source that fails raises
    TablecrfError, unless others could be read: then it gives a Python warning.
    """
    query = Query(search=options.pop("search", None), joins=options.pop("joins", None))
    tables: list[Table] = []
    failures: list[SourceError] = []
    documents = 0
    sources = list(map(_markup_as_file, _as_list(source)))
    doubt = ""
    for outcome in extractions(sources, keep_regions=True, **options):
        doubt = doubt or next(doubts_in(outcome), "")
        if isinstance(outcome, SourceError):
            failures.append(outcome)
        elif isinstance(outcome, Notice) and outcome.reason == UNREADABLE:
            warnings.warn(f"{outcome.location}: {outcome.warning}", stacklevel=_CALLER)
        elif isinstance(outcome, Extraction):
            documents += 1
            tables += map(exportable, outcome.tables)
            for warning in outcome.warnings:
                warnings.warn(f"{outcome.source}: {warning}", stacklevel=_CALLER)
            for skipped in outcome.skipped:
                _log.info("%s: skipped table %s: %s", skipped.source, skipped.table, skipped.reason)
    if doubt and options.get("strict"):
        raise DoubtError(doubt)
    if failures and not documents:
        raise failures[0]
    for failure in failures:
        warnings.warn(str(failure), stacklevel=_CALLER)
    return [table for table, _ in query.find(tables, keep=lambda table: table)]


def train(
    corpus: Corpora = None,
    *,
    split: str | Sequence[str] = (),
    features: str | Sequence[str] = "all",
    base: Model | Location | None = None,
    search: bool = False,
    verdicts: bool = False,
    jobs: int = 1,
    progress: Callable[[str], None] = _log.info,
) -> Model:
    """Train on one corpus or several, by default the bundled one.

    With `base` (a model, its path, or "shipped"), the result is that model with the tables' lessons.
    """
    from tablecrf.corpus.load import read_corpora
    from tablecrf.evaluation.predictions import effect_of_teaching
    from tablecrf.evaluation.validation import search_settings, with_learnt_doubts
    from tablecrf.model.crf import Settings
    from tablecrf.training.rows import extend_model, train_model

    families = parse_families(features)
    if base is not None:
        if search or verdicts or families != parse_families("all"):
            raise UsageError(
                "--base keeps the base model's features and settings: "
                "leave out --features, --search and --verdicts"
            )
        before, own = _model(base), _read(corpus, split, progress)
        after = extend_model(before, own)
        progress(effect_of_teaching(before, after, own, read_corpora([])))
        return after
    examples = _read(corpus, split, progress)
    settings = search_settings(examples, families, jobs, progress) if search else Settings()
    model = train_model(examples, families, settings, progress)
    return with_learnt_doubts(model, examples, jobs, progress) if verdicts else model


def evaluate(
    corpus: Corpora = None,
    *,
    metrics: str | Sequence[str] = "prf",
    model: Model | Location | None = None,
    split: str | Sequence[str] = (),
    cv: int | None = None,
    features: str | Sequence[str] | None = None,
    jobs: int = 1,
    progress: Callable[[str], None] = _log.info,
) -> Report:
    """Score a model, by default the shipped one.

    `metrics="records"` checks the final tables against the corpus's `facts.jsonl`.
    With `cv`, new models are trained on that many folds instead, with `features`, else those of `model`.
    """
    from tablecrf.evaluation.facts import read_facts
    from tablecrf.evaluation.report import parse_metrics
    from tablecrf.evaluation.validation import cross_validate, score_model

    wanted = parse_metrics(metrics)
    if features is not None and cv is None:
        raise UsageError("--features needs --cv: a trained model keeps its own features")
    scored = _model(model or "shipped")
    facts = read_facts(_as_list(corpus), _as_list(split)) if "records" in wanted else []
    needs_labels = cv is not None or set(wanted) != {"records"}
    examples = _read(corpus, split, progress) if needs_labels else []
    if cv is None:
        return score_model(
            scored, examples, facts, wanted, None if scored is shipped_model() else shipped_model()
        )
    families = scored.families if features is None else parse_families(features)
    return cross_validate(examples, cv, families, scored.settings, jobs, progress, facts, wanted)


def _markup_as_file(source: Source) -> Source:
    """A string with a tag in it is a page, unless it is a URL or a file has that name."""
    if isinstance(source, str) and _TAG.search(source) and not is_url(source) and not os.path.lexists(source):
        page = io.StringIO(source)
        page.name = "<string>"
        return page
    return source


def _as_list(given: Any) -> list[Any]:
    if given is None:
        return []
    if isinstance(given, list | tuple):
        return list(given)
    return [given]


def _model(given: Model | Location) -> Model:
    if isinstance(given, Model):
        return given
    return shipped_model() if given == "shipped" else Model.load(given)


def _read(corpus: Corpora, split: str | Sequence[str], progress: Callable[[str], None]) -> list[Example]:
    from tablecrf.corpus.load import read_corpora

    return read_corpora(_as_list(corpus), _as_list(split), progress)
