"""Give a plain table a computed total or average, or a record that is only named like one."""

from dataclasses import replace
from random import Random
from statistics import fmean

from tablecrf.features import content
from tablecrf.grid import Row
from tablecrf.model.examples import Example
from tablecrf.values import loose_number

_TOTALS = (
    "Total",
    "TOTAL",
    "Total:",
    "Grand total",
    "Summe",
    "Итого",
    "合計",
    "Total geral",
    "All",
    "Overall",
    "",
)
_AVERAGES = ("Average", "Mean", "Média", "Media", "Moyenne", "Durchschnitt", "Среднее", "平均", "Avg.")
_NAMESAKES = (
    "Total Energy",
    "Total Fitness Ltd",
    "Total Recall",
    "Sum Ying",
    "Media Park",
    "All Saints",
    "Net One",
)


def with_summary_row(example: Example, random: Random) -> Example | None:
    """`example` is a header and some records. None if it has no named records with figures."""
    header, *records = example.grid.rows
    columns = {slot: _figures(records, slot) for slot in range(1, example.grid.width)}
    figures = {slot: column for slot, column in columns.items() if column}
    names = {content.content_of(row.texts[0]) for row in records}
    if not figures or len(records) < 3 or not names <= content.TEXTS or any(row.spans for row in records):
        return None
    labels, choice = list(example.labels or ""), random.random()
    if choice < 0.4:
        at = random.randrange(len(records))
        records[at] = replace(records[at], texts=[random.choice(_NAMESAKES), *records[at].texts[1:]])
    else:
        is_average = choice < 0.65
        texts = [random.choice(_AVERAGES if is_average else _TOTALS)] + [""] * (example.grid.width - 1)
        for slot, column in figures.items():
            values, decimals = [value for value, _ in column], max(decimals for _, decimals in column)
            texts[slot] = (
                f"{fmean(values):.{decimals or 1}f}" if is_average else f"{sum(values):.{decimals}f}"
            )
        records.append(Row(records[-1].index + 1, texts, records[-1].styles))
        labels.append("A")
    return replace(example, grid=replace(example.grid, rows=[header, *records]), labels="".join(labels))


def _figures(records: list[Row], slot: int) -> list[tuple[float, int]]:
    texts = [row.texts[slot] for row in records]
    if any(content.content_of(text) not in (content.INTEGER, content.DECIMAL) for text in texts):
        return []
    return [number for number in map(loose_number, texts) if number]
