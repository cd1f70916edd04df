"""Made-up tables with records that look like something else: like a total, a heading or a header."""

from tablecrf.training.made_up import MadeUpTable, added_up

_UNITS = ("(years)", "(%)", "(per 1,000)", "(in thousands)", "per capita", "(US$)", "(km)", "as % of GDP", "")
_COUNTS = ("({} rows)", "{} rows selected.", "{} records found", "Showing {} entries", "{} Einträge")
_PERCENT_NAMES = ("Total return", "Total yield", "Total margin", "Total growth", "Total expense ratio")


def with_chance_sum(table: MadeUpTable) -> None:
    """One record equals the sum of its neighbours. The grand total or the alphabet shows it to be chance."""
    random = table.random
    table.header = table.header[: random.choice([2, 2, 3])]
    names = list(dict.fromkeys(table.name() for _ in range(random.randint(8, 22))))
    records = [[float(random.randint(1, 120)) for _ in table.header[1:]] for _ in names]
    at, parts = random.randrange(len(names) - 4), random.randint(2, 3)
    records[at + random.choice([-1, parts]) if at else parts] = added_up(records[at : at + parts])
    has_total = random.random() < 0.7
    if not has_total or random.random() < 0.4:
        names.sort(key=str.casefold)
    table.add("H", table.header)
    for name, figures in zip(names, records):
        table.add("D", [name, *table.printed(figures)])
    if has_total:
        table.add("A", ["Total", *table.printed(added_up(records))], bold=random.random() < 0.5)


def with_near_miss(table: MadeUpTable) -> None:
    """A large record equals the sum of its neighbours in some columns. In others it is a little off."""
    random = table.random
    table.header = [*table.header, table.name(), table.name(), table.name()][: random.randint(4, 7)]
    records = [
        [float(random.randint(20, 900)) for _ in table.header[1:]] for _ in range(random.randint(3, 8))
    ]
    parts = random.randint(2, 3)
    start = random.randint(0, len(records) - parts)
    large = added_up(records[start : start + parts])
    for number, slot in enumerate(random.sample(range(len(large)), len(large) // 2 + random.randint(0, 1))):
        sign = random.choice([1, -1]) if number else -1
        large[slot] = round(large[slot] * (1 + sign * random.uniform(0.02, 0.15)))
    records.insert(random.choice([start, start + parts]), large)
    table.add("H", table.header)
    table.add_records(records)


def with_item_named_total(table: MadeUpTable) -> None:
    """A statement gives one group in full, and of another only the total, which is then its only record."""
    random = table.random
    bold, items = random.random() < 0.6, [table.amounts() for _ in range(random.randint(2, 5))]
    table.add("H", table.header)
    if random.random() < 0.6:
        table.add("G", [table.name()], bold=bold)
    table.add_records(items, indent=2)
    first, second = added_up(items), table.amounts()
    table.add("A", [f"Total {table.name().lower()}", *table.printed(first)], bold=bold)
    if random.random() < 0.6:
        table.add("D", [f"Total {table.name().lower()}", *table.printed(second)], bold=bold)
        table.add(
            "A", [f"Total {table.name().lower()}", *table.printed(added_up([first, second]))], bold=bold
        )
    else:
        shares = [f"{rate / 5:.2f}%" for rate in table.rates()]
        table.add("D", [random.choice(_PERCENT_NAMES), *shares], bold=bold)


def with_indicators(table: MadeUpTable) -> None:
    """Each row measures something else, so that none can be the total of others."""
    random = table.random
    table.add("H", [random.choice(["Indicator", "Measure", ""]), *table.header[1:3]])
    count = random.randint(6, 12)
    named = random.sample(range(count), random.randint(1, 3))
    for number in range(count):
        words = [table.name().lower(), table.name().lower(), random.choice(_UNITS)]
        if number in named:
            words.insert(random.choice([0, 1, 1, 3]), "total")
        size, decimals = 10 ** random.uniform(0, 5), random.choice([0, 1])
        figures = [f"{size * random.uniform(0.9, 1.1):.{decimals}f}" for _ in table.header[1:3]]
        table.add("D", [" ".join(filter(None, words)).capitalize(), *figures])


def with_empty_years(table: MadeUpTable) -> None:
    """Some years of a series have no figures."""
    random = table.random
    first, step, bold = random.randint(1950, 2015), random.choice([1, 1, -1]), random.random() < 0.3
    count, share = random.randint(6, 16), random.choice([0.15, 0.3, 0.6])
    table.add("H", [random.choice(["Year", "Jahr", "Año", ""]), *table.header[1:]])
    for number in range(count):
        is_empty = 0 < number < count - 1 and random.random() < share
        figures = [] if is_empty else table.printed(table.amounts())
        table.add("D", [str(first + step * number), *figures], bold=bold)


def with_compound_values(table: MadeUpTable) -> None:
    """Among rows of plain figures, a few hold two figures a cell."""
    random = table.random
    table.header = [*table.header, table.name(), table.name()] if len(table.header) < 4 else table.header
    pattern = random.choice(["{} ({}%)", "{}% ({}%)", "{} / {}", "{} ± {}", "{}–{}"])
    has_two_labels, start = random.random() < 0.5, random.randint(2, 7)
    compound = range(start, start + random.randint(1, 4))
    table.add("H", [table.name()] * has_two_labels + table.header)
    for number in range(compound.stop + random.randint(0, 4)):
        texts = table.printed(table.rates())
        if number in compound:
            texts = list(map(pattern.format, texts, table.printed(table.rates())))
        outer = table.name() if number % 3 == 0 else ""
        table.add("D", [outer] * has_two_labels + [table.name(), *texts])


def with_scratch_figures(table: MadeUpTable) -> None:
    """Well below a finished table, someone has worked something out."""
    random = table.random
    table.format = random.choice(["csv", "sheet"])
    table.header = [*table.header, table.name()] if len(table.header) < 3 else table.header
    records = [table.amounts() for _ in range(random.randint(4, 12))]
    table.add("H", table.header)
    table.add_records(records)
    table.add("A", ["Total", *table.printed(added_up(records))])
    for _ in range(random.randint(4, 12)):
        table.add("B", [])
    table.add("N", ["", *table.printed(table.amounts())])


def with_count_of_rows(table: MadeUpTable) -> None:
    """A query's result ends by saying how many rows it has."""
    random = table.random
    count = random.randint(2, 14)
    table.add("H", table.header)
    for _ in range(count):
        table.add("D", [table.name(), *table.printed(table.amounts())])
    table.add("N", [random.choice(_COUNTS).format(count)])
