"""Give a plain table a computed total or average, or a record that is only named like one."""

from dataclasses import replace
from random import Random
from statistics import fmean

from tablecrf.corpus.examples import Example
from tablecrf.features import content
from tablecrf.grid import Row
from tablecrf.values import loose_number

_TELLING_DIGITS = 4
"""A row with fewer digits may equal a sum by chance."""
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
    "Total Logistics",
    "Total Security Inc",
    "Total Saúde",
    "Total Wine",
    "Sum Ying",
    "Media Park",
    "All Saints",
    "Net One",
)


_Figures = dict[int, list[tuple[float, int]]]
"""For each column of numbers, each record's value and its number of decimals."""


def with_summary_row(example: Example, random: Random) -> Example | None:
    """`example` is a header and some records. None if it has no named records with figures."""
    records = example.grid.rows[1:]
    columns = {slot: _figures(records, slot) for slot in range(1, example.grid.width)}
    figures = {slot: column for slot, column in columns.items() if column}
    names = {content.content_of(row.texts[0]) for row in records}
    if not figures or len(records) < 3 or not names <= content.TEXTS or any(row.spans for row in records):
        return None
    choice = random.random()
    if choice < 0.3:
        return _with_namesake(example, random)
    if choice < 0.7:
        return _with_unnamed_total(example, figures, random)
    return _with_named_summary(example, figures, random, is_average=choice < 0.85)


def _with_namesake(example: Example, random: Random) -> Example:
    """One record is named like a total."""
    records = example.grid.rows[1:]
    at = random.choice([0, -1, -1, random.randrange(len(records))])
    records[at] = replace(records[at], texts=[random.choice(_NAMESAKES), *records[at].texts[1:]])
    return _with_body(example, records, "D" * len(records))


def _with_named_summary(example: Example, figures: _Figures, random: Random, *, is_average: bool) -> Example:
    records = example.grid.rows[1:]
    name = random.choice(_AVERAGES if is_average else _TOTALS)
    summary = _summary(records[-1], name, figures, is_average=is_average)
    return _with_body(example, [*records, summary], "D" * len(records) + "A")


def _with_unnamed_total(example: Example, figures: _Figures, random: Random) -> Example | None:
    """The first record keeps its name, and becomes the total of the others or a record that seems so."""
    first, *records = example.grid.rows[1:]
    parts = {slot: figures[slot][1:] for slot in list(figures)[: random.randint(1, 4)]}
    whole = _summary(first, first.texts[0], parts, is_average=False)
    if sum(len(text.replace(".", "").strip("0")) for text in whole.texts[1:]) < _TELLING_DIGITS:
        return None
    if len(parts) == 1 and random.random() < 0.4:
        return _as_series(example, [*records, whole], min(parts), random.randint(1980, 2020))
    if len(parts) > 1 and random.random() < 0.35:
        return _as_large_record(example, whole, list(parts), random)
    if random.random() < 0.75:
        example = _with_body(example, [whole, *records], "A" + "D" * len(records))
    else:
        example = _with_body(example, [*records, whole], "D" * len(records) + "A")
    return replace(example, grid=example.grid.select(columns=[0, *parts]))


def _with_body(example: Example, rows: list[Row], labels: str) -> Example:
    grid = replace(example.grid, rows=[example.grid.rows[0], *rows])
    return replace(example, grid=grid, labels="H" + labels)


def _as_large_record(example: Example, whole: Row, slots: list[int], random: Random) -> Example:
    """It equals the sum of its neighbours in some columns, and is only about that size in the others."""
    header, first, *records = example.grid.rows
    for slot in random.sample(slots, (len(slots) + 1) // 2):
        value, decimals = loose_number(whole.texts[slot]) or (0, 0)
        whole.texts[slot] = f"{value * random.choice([0.85, 0.93, 0.96, 1.04, 1.07, 1.2]) + 2:.{decimals}f}"
    rows = [header, *random.choice([[whole, *records], [*records, whole], [*records, whole, first]])]
    grid = replace(example.grid, rows=rows).select(columns=[0, *slots])
    return replace(example, grid=grid, labels="H" + "D" * (len(rows) - 1))


def _as_series(example: Example, records: list[Row], slot: int, first_year: int) -> Example:
    """The next year of a series is a record, whatever it equals."""
    dated = [replace(row, texts=[str(year), *row.texts[1:]]) for year, row in enumerate(records, first_year)]
    grid = replace(example.grid, rows=[example.grid.rows[0], *dated]).select(columns=[0, slot])
    return replace(example, grid=grid, labels="H" + "D" * len(dated))


def _summary(like: Row, name: str, figures: _Figures, *, is_average: bool) -> Row:
    texts = [name] + [""] * (len(like.texts) - 1)
    for slot, column in figures.items():
        values, decimals = [value for value, _ in column], max(decimals for _, decimals in column)
        texts[slot] = f"{fmean(values):.{decimals or 1}f}" if is_average else f"{sum(values):.{decimals}f}"
    return Row(like.index, texts, like.styles)


def _figures(records: list[Row], slot: int) -> list[tuple[float, int]]:
    texts = [row.texts[slot] for row in records]
    if any(content.content_of(text) not in (content.INTEGER, content.DECIMAL) for text in texts):
        return []
    return [number for number in map(loose_number, texts) if number]
