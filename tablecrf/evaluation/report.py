"""The result of an evaluation, as data, as text and as a notebook view."""

from collections.abc import Collection, Iterator, Sequence
from html import escape
from typing import Any

from tablecrf.evaluation.metrics import Outcome, extraction_scores, kind_scores, row_scores
from tablecrf.evaluation.predictions import BASELINES
from tablecrf.labels import LABEL_NAMES

METRICS = ("prf", "extraction")
_HEADLINES = {"macro_f1": "macro F1", "row_accuracy": "row accuracy", "whole_table": "tables wholly right"}


class Report:
    """Public: `macro_f1`, `row_accuracy`, `whole_table`, `errors`, `to_dict` and `str`."""

    def __init__(self, outcomes: Sequence[Outcome], trained_on: int = 0) -> None:
        corpora = dict.fromkeys(outcome.example.corpus for outcome in outcomes)
        self._scores: dict[str, Any] = _scores(outcomes) | {
            "trained_on": trained_on,
            "corpora": {
                name: _summary([o for o in outcomes if o.example.corpus == name]) for name in corpora
            },
            "baselines": {
                name: _summary([Outcome(example, rules(example.grid)) for example, _ in outcomes])
                for name, rules in BASELINES.items()
            },
        }
        self.macro_f1: float = self._scores.get("macro_f1", float("nan"))
        self.row_accuracy: float = self._scores.get("row_accuracy", float("nan"))
        self.whole_table: float = self._scores.get("whole_table", float("nan"))
        self.errors: list[dict[str, Any]] = [error for outcome in outcomes for error in _errors(outcome)]

    def to_dict(self) -> dict[str, Any]:
        return dict(self._scores)

    def __str__(self) -> str:
        return as_text(self._scores, ["prf"])

    def __repr__(self) -> str:
        return f"<Report: macro F1 {self.macro_f1:.3f}, {len(self.errors)} wrong rows>"

    def _repr_html_(self) -> str:
        text = as_text(self._scores | {"confusion": {}}, ["prf"])
        return f"<div><pre>{escape(text)}</pre>{_confusion_html(self._scores.get('confusion', {}))}</div>"


def _scores(outcomes: Sequence[Outcome]) -> dict[str, Any]:
    return row_scores(outcomes) | kind_scores(outcomes) | {"extraction": extraction_scores(outcomes)}


def _summary(outcomes: Sequence[Outcome]) -> dict[str, Any]:
    return {name: value for name, value in _scores(outcomes).items() if name != "confusion"}


def _errors(outcome: Outcome) -> Iterator[dict[str, Any]]:
    grid = outcome.example.grid
    for at, true, predicted in outcome.scored_rows():
        if true != predicted:
            row = grid.rows[at]
            place = {"document": grid.source, "table": grid.id, "row": row.index + 1}
            yield place | {
                "true": true,
                "predicted": predicted,
                "text": " | ".join(filter(None, row.own_texts())),
            }


def as_text(scores: dict[str, Any], metrics: Collection[str]) -> str:
    systems = {"tablecrf": scores} | scores["baselines"]
    blocks = []
    if "prf" in metrics and "labels" in scores:
        rows = {f"{label} {LABEL_NAMES[label]}": each for label, each in scores["labels"].items()}
        blocks.append(_table("label", rows, ["precision", "recall", "f1", "support"]))
        blocks.append(_table(f"{scores['tables']:,} tables", systems, list(_HEADLINES)))
        if len(scores["corpora"]) > 1:
            blocks.append(_table("corpus", scores["corpora"], ["tables", *_HEADLINES]))
        if scores["confusion"]:
            title = "confusion: true \\ predicted"
            blocks.append(_table(title, scores["confusion"], list(LABEL_NAMES)))
    if "prf" in metrics and "shape_accuracy" in scores:
        blocks.append(
            _table("kinds", systems, ["data_table_f1", "horizontal_f1", "pairs_f1", "shape_accuracy"])
        )
    for part in scores["extraction"] if "extraction" in metrics else ():
        rows = {name: each["extraction"].get(part, {}) for name, each in systems.items()}
        blocks.append(_table(part, rows, ["precision", "recall", "f1"]))
    if scores["trained_on"]:
        blocks.append(
            f"The model was trained on {scores['trained_on']:,} of these tables, so the scores flatter it.\n"
            "Use --cv, or tables that it has not seen, for a fair figure."
        )
    return "\n\n".join(blocks)


def _table(corner: str, rows: dict[str, dict[str, Any]], columns: list[str]) -> str:
    def shown(value: float | None) -> str:
        return "-" if value is None else f"{value:.3f}" if isinstance(value, float) else f"{value:,}"

    lines = [[corner, *(_HEADLINES.get(column, "F1" if column == "f1" else column) for column in columns)]]
    lines += ([name, *(shown(row.get(column)) for column in columns)] for name, row in rows.items())
    first, *widths = (max(map(len, column)) for column in zip(*lines))
    return "\n".join("  ".join([line[0].ljust(first), *map(str.rjust, line[1:], widths)]) for line in lines)


def _confusion_html(confusion: dict[str, dict[str, int]]) -> str:
    """Shaded by the share of each true label, translucent so that it suits dark themes too."""
    lines = [
        "<tr><th>true \\ predicted</th>" + "".join(f"<th>{label}</th>" for label in LABEL_NAMES) + "</tr>"
    ]
    for true, counts in confusion.items():
        cells = "".join(
            f'<td style="text-align:right;background:rgba({"40,130,220" if guess == true else "230,90,30"},'
            f'{0.65 * (count / sum(counts.values())) ** 0.4:.2f})">{count}</td>'
            for guess, count in counts.items()
        )
        lines.append(f"<tr><th>{true} {LABEL_NAMES[true]}</th>{cells}</tr>")
    return f"<table><caption>Confusion matrix</caption>{''.join(lines)}</table>"
