"""Short income statements in the style of a plain list. The real ones in the corpora all have rich markup."""

from dataclasses import replace
from random import Random

from tablecrf.corpus.examples import Example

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
    step, cost_format = random.choice([1, 1, 10, 50]), random.choice(["{:,}", "{:,}", "({:,})", "-{}"])
    left = [random.randint(2000, 90_000) // step * step for _ in header.texts[1:]]
    lines, labels = [[records[0].texts[0], *map("{:,}".format, left)]], "HD"
    for result in random.choice(_RESULTS)[: random.randint(2, 3)]:
        for _ in range(random.randint(1, 2)):
            costs = [int(amount * random.uniform(0.1, 0.6)) // step * step for amount in left]
            left = [amount - cost for amount, cost in zip(left, costs)]
            lines.append([random.choice(records).texts[0], *map(cost_format.format, costs)])
            labels += "D"
        lines.append([result, *map("{:,}".format, left)])
        labels += "A"
    rows = [header, *(replace(records[0], texts=texts) for texts in lines)]
    return replace(
        example, grid=replace(example.grid, rows=rows, columns=range(len(header.texts))), labels=labels
    )
