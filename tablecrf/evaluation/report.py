"""The result of an evaluation, as data, as text and as a notebook view."""

from collections.abc import Collection, Iterator, Sequence
from html import escape
from typing import Any

from tablecrf.errors import UsageError
from tablecrf.evaluation.metrics import Outcome, extraction_scores, kind_scores, row_scores, table_scores
from tablecrf.evaluation.predictions import BASELINES
from tablecrf.evaluation.records import Verdict, record_scores
from tablecrf.labels import LABEL_NAMES

METRICS = ("prf", "extraction", "records")
_HEADLINES = ["macro_f1", "row_accuracy", "whole_table"]
_HEADERS = {
    "f1": "F1",
    "macro_f1": "macro F1",
    "row_accuracy": "row accuracy",
    "whole_table": "tables wholly right",
    "pass_rate": "pass rate",
    "facts_found": "facts found",
}

# The shading of the confusion matrix, chosen by eye. It is translucent, to suit dark themes too, and the
# exponent makes a few wrong rows visible beside thousands of right ones.
_BLUE = "40,130,220"
_ORANGE = "230,90,30"
_FULL_OPACITY = 0.65
_SHADE_EXPONENT = 0.4


def parse_metrics(names: str | Sequence[str]) -> list[str]:
    """From names in a list, or with commas between them."""
    given = [name.strip() for name in names.split(",")] if isinstance(names, str) else list(names)
    if not given or not set(given) <= set(METRICS):
        raise UsageError(f"unknown metrics {names!r}: choose from {', '.join(METRICS)}")
    return given


class Report:
    """The scores of a model. Print it for a summary, or call `to_dict` for every figure.

    `macro_f1` is the mean F1 of the row labels, `row_accuracy` the share of rows that are right, and
    `whole_table` the share of tables in which all are. `records` is the share of tables whose records agree
    with their facts. A figure that was not measured is NaN. `errors` lists the wrong rows, and then the
    tables that fail their facts.
    """

    def __init__(
        self,
        outcomes: Sequence[Outcome],
        trained_on: int = 0,
        verdicts: Sequence[Verdict] = (),
        metrics: Collection[str] = ("prf",),
        shipped: "Report | None" = None,
    ) -> None:
        self._metrics = metrics
        self._scores: dict[str, Any] = _label_scores(outcomes, trained_on) if outcomes else {}
        if verdicts:
            self._scores["records"] = _record_scores(verdicts)
            self._scores.setdefault("trained_on", self._scores["records"]["trained_on"])
        if shipped:
            left_out = ("baselines", "confusion")
            self._scores["shipped"] = {
                key: each for key, each in shipped.to_dict().items() if key not in left_out
            }
        self.macro_f1: float = self._scores.get("macro_f1", float("nan"))
        self.row_accuracy: float = self._scores.get("row_accuracy", float("nan"))
        self.whole_table: float = self._scores.get("whole_table", float("nan"))
        self.records: float = self._scores.get("records", {}).get("pass_rate", float("nan"))
        self.errors: list[dict[str, Any]] = [error for outcome in outcomes for error in _errors(outcome)]
        self.errors += [_failure(verdict) for verdict in verdicts if verdict.faults]

    def to_dict(self) -> dict[str, Any]:
        return dict(self._scores)

    def __str__(self) -> str:
        return as_text(self._scores, self._metrics)

    def __repr__(self) -> str:
        if "records" in self._scores:
            return "<Report: {passed} of {tables} tables pass their facts>".format_map(
                self._scores["records"]
            )
        return f"<Report: macro F1 {self.macro_f1:.3f}, {len(self.errors)} wrong rows>"

    def _repr_html_(self) -> str:
        text = as_text(self._scores | {"confusion": {}}, self._metrics)
        matrix = _confusion_html(self._scores["confusion"]) if "confusion" in self._scores else ""
        return f"<div><pre>{escape(text)}</pre>{matrix}</div>"


def _label_scores(outcomes: Sequence[Outcome], trained_on: int) -> dict[str, Any]:
    corpora = dict.fromkeys(outcome.example.corpus for outcome in outcomes)
    return _scores(outcomes) | {
        "trained_on": trained_on,
        "corpora": {name: _summary([o for o in outcomes if o.example.corpus == name]) for name in corpora},
        "baselines": {
            name: _summary([Outcome(example, rules(example.grid)) for example, _ in outcomes])
            for name, rules in BASELINES.items()
        },
    }


def _record_scores(verdicts: Sequence[Verdict]) -> dict[str, Any]:
    by_corpus: dict[str, list[Verdict]] = {}
    for verdict in verdicts:
        by_corpus.setdefault(verdict.expected.corpus.resolve().name, []).append(verdict)
    corpora = {name: record_scores(own) for name, own in by_corpus.items()}
    return record_scores(verdicts) | {"corpora": corpora}


def _failure(verdict: Verdict) -> dict[str, Any]:
    return {
        "document": str(verdict.expected.document),
        "table": verdict.expected.table,
        "faults": verdict.faults,
    }


def _scores(outcomes: Sequence[Outcome]) -> dict[str, Any]:
    parts = {"extraction": extraction_scores(outcomes), "results": table_scores(outcomes)}
    return row_scores(outcomes) | kind_scores(outcomes) | parts


def _summary(outcomes: Sequence[Outcome]) -> dict[str, Any]:
    return {name: value for name, value in _scores(outcomes).items() if name != "confusion"}


def _errors(outcome: Outcome) -> Iterator[dict[str, Any]]:
    grid = outcome.example.grid
    for at, true, predicted in outcome.scored_rows():
        if true != predicted:
            row = grid.rows[at]
            yield {
                "document": grid.source,
                "table": grid.id,
                "row": row.index + 1,
                "true": true,
                "predicted": predicted,
                "text": " | ".join(filter(None, row.own_texts())),
            }


def as_text(scores: dict[str, Any], metrics: Collection[str]) -> str:
    """The scores of `Report.to_dict` as tables of plain text, for those of `METRICS` that are asked for."""
    shipped = {"shipped model": scores["shipped"]} if "shipped" in scores else {}
    systems = {"this model" if shipped else "tablecrf": scores} | shipped | scores.get("baselines", {})
    blocks: list[str] = []
    if "prf" in metrics and "labels" in scores:
        blocks += _label_tables(scores, systems)
    if "prf" in metrics and "shape_accuracy" in scores:
        blocks.append(
            _table("kinds", systems, ["data_table_f1", "horizontal_f1", "pairs_f1", "shape_accuracy"])
        )
    if "extraction" in metrics:
        for part in scores["extraction"]:
            rows = {name: each["extraction"].get(part, {}) for name, each in systems.items()}
            blocks.append(_table(part, rows, ["precision", "recall", "f1"]))
    if "records" in scores:
        blocks.append(_records_table(scores["records"], shipped))
    if scores["trained_on"]:
        blocks.append(
            f"The model was trained on {scores['trained_on']:,} of these tables, so the scores flatter it.\n"
            "Use --cv, or tables that it has not seen, for a fair figure."
        )
    return "\n\n".join(blocks)


def _label_tables(scores: dict[str, Any], systems: dict[str, dict[str, Any]]) -> Iterator[str]:
    by_label = {f"{label} {LABEL_NAMES[label]}": each for label, each in scores["labels"].items()}
    yield _table("label", by_label, ["precision", "recall", "f1", "support"])
    yield _table(f"{scores['tables']:,} tables", systems, _HEADLINES)
    if len(scores["corpora"]) > 1:
        yield _table("corpus", scores["corpora"], ["tables", *_HEADLINES])
    results = {name: each["results"] for name, each in scores["corpora"].items() if each["results"]}
    if len(results) > 1:
        results["all corpora"] = scores["results"]
    if results:
        yield _table("results", results, ["tables", "placed", "records", "sure", "sure_right"])
    if scores["confusion"]:
        yield _table("confusion: true \\ predicted", scores["confusion"], list(LABEL_NAMES))


def _records_table(scores: dict[str, Any], others: dict[str, Any]) -> str:
    rows = dict(scores["corpora"])
    if len(rows) > 1:
        rows["all corpora"] = scores
    rows |= {name: each["records"] for name, each in others.items()}
    return _table("records", rows, ["tables", "passed", "pass_rate", "facts", "facts_found"])


def _table(corner: str, rows: dict[str, dict[str, Any]], columns: list[str]) -> str:
    """Names at the left, and their figures aligned to the right."""
    lines = [[corner, *(_HEADERS.get(column, column) for column in columns)]]
    for name, row in rows.items():
        lines.append([name, *(_figure(row.get(column)) for column in columns)])
    name_width, *widths = (max(map(len, column)) for column in zip(*lines))
    return "\n".join(
        "  ".join([name.ljust(name_width), *map(str.rjust, figures, widths)]) for name, *figures in lines
    )


def _figure(value: float | None) -> str:
    if value is None:
        return "-"
    if isinstance(value, float):
        return f"{value:.3f}"
    return f"{value:,}"


def _confusion_html(confusion: dict[str, dict[str, int]]) -> str:
    header = "".join(f"<th>{label}</th>" for label in LABEL_NAMES)
    lines = [f"<tr><th>true \\ predicted</th>{header}</tr>"]
    for true, counts in confusion.items():
        total = sum(counts.values())
        cells = "".join(_shaded_cell(count, total, is_right=guess == true) for guess, count in counts.items())
        lines.append(f"<tr><th>{true} {LABEL_NAMES[true]}</th>{cells}</tr>")
    return f"<table><caption>Confusion matrix</caption>{''.join(lines)}</table>"


def _shaded_cell(count: int, total: int, *, is_right: bool) -> str:
    colour = _BLUE if is_right else _ORANGE
    opacity = _FULL_OPACITY * (count / total) ** _SHADE_EXPONENT
    return f'<td style="text-align:right;background:rgba({colour},{opacity:.2f})">{count}</td>'
