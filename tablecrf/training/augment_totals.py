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


def with_summary_row(example: Example, random: Random) -> Example | None:
    """`example` is a header and some records. None if it has no named records with figures."""
    header, *records = example.grid.rows
    columns = {slot: _figures(records, slot) for slot in range(1, example.grid.width)}
    figures = {slot: column for slot, column in columns.items() if column}
    names = {content.content_of(row.texts[0]) for row in records}
    if not figures or len(records) < 3 or not names <= content.TEXTS or any(row.spans for row in records):
        return None
    choice = random.random()
    if choice < 0.3:
        at = random.choice([0, -1, -1, random.randrange(len(records))])
        records[at] = replace(records[at], texts=[random.choice(_NAMESAKES), *records[at].texts[1:]])
        labels = "D" * len(records)
    elif choice < 0.7:
        # A whole above or below its parts, under a name like theirs.
        parts = {slot: figures[slot][1:] for slot in list(figures)[: random.randint(1, 4)]}
        whole = _summary(records[0], records[0].texts[0], parts, is_average=False)
        if sum(len(text.replace(".", "").strip("0")) for text in whole.texts[1:]) < _TELLING_DIGITS:
            return None
        if len(parts) == 1 and random.random() < 0.4:
            return _as_series(example, [*records[1:], whole], min(parts), random.randint(1980, 2020))
        if len(parts) > 1 and random.random() < 0.35:
            return _as_large_record(example, whole, list(parts), random)
        leads, records = random.random() < 0.75, records[1:]
        labels = "A" + "D" * len(records) if leads else "D" * len(records) + "A"
        grid = replace(example.grid, rows=[header, *([whole, *records] if leads else [*records, whole])])
        return replace(example, grid=grid.select(columns=[0, *parts]), labels="H" + labels)
    else:
        is_average = choice < 0.85
        name = random.choice(_AVERAGES if is_average else _TOTALS)
        labels = "D" * len(records) + "A"
        records.append(_summary(records[-1], name, figures, is_average=is_average))
    return replace(example, grid=replace(example.grid, rows=[header, *records]), labels="H" + labels)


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


def _summary(like: Row, name: str, figures: dict[int, list[tuple[float, int]]], *, is_average: bool) -> Row:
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


# Short income statements in the style of a plain list. The real ones in the corpora all have rich markup.


_RESULTS = (
    ("Gross profit", "Operating income", "Net income"),
    ("Gross margin", "Profit before tax", "Profit for the year"),
    ("Contribution", "EBITDA", "Surplus"),
    ("Lucro bruto", "Resultado operacional", "Lucro líquido"),
    ("Rohertrag", "Betriebsergebnis", "Jahresüberschuss"),
    ("Marge brute", "Résultat d'exploitation", "Résultat net"),
)


def as_statement(example: Example, random: Random) -> Example | None:
    """`example` lends its header, and its records' names for the income and the costs."""
    header, *records = example.grid.select(columns=range(min(example.grid.width, 4))).rows
    if len(records) < 5 or len(header.texts) < 3:
        return None
    step, sign = random.choice([1, 1, 10, 50]), random.choice(["{:,}", "{:,}", "({:,})", "-{}"])
    left = [random.randint(2000, 90_000) // step * step for _ in header.texts[1:]]
    lines, labels = [[records[0].texts[0], *map("{:,}".format, left)]], "HD"
    for result in random.choice(_RESULTS)[: random.randint(2, 3)]:
        for _ in range(random.randint(1, 2)):
            costs = [int(amount * random.uniform(0.1, 0.6)) // step * step for amount in left]
            left = [amount - cost for amount, cost in zip(left, costs)]
            lines.append([random.choice(records).texts[0], *map(sign.format, costs)])
            labels += "D"
        lines.append([result, *map("{:,}".format, left)])
        labels += "A"
    rows = [header, *(replace(records[0], texts=texts) for texts in lines)]
    return replace(
        example, grid=replace(example.grid, rows=rows, columns=range(len(header.texts))), labels=labels
    )
