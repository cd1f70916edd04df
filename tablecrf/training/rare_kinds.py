"""Made-up tables of the documented kinds that the corpora lack. None of them raises the folds.

A row that continues a record is labelled as a record too. The tree then joins them.
"""

from collections.abc import Callable, Iterator, Sequence
from datetime import date, timedelta
from random import Random
from statistics import fmean, median

from tablecrf.corpus.examples import Example
from tablecrf.training.made_up import Figures, MadeUpTable, names_and_header

_OPEN_ENDS = ("and", "of", "for", "including", "other than", "", "", "", "")
_REMARKS = ("Closed", "No trading", "Public holiday", "2:1 Split", "Data not collected", "Meter replaced")
_UNITS = (
    "percent",
    "%",
    "number",
    "dollars",
    "millions of dollars",
    "thousands",
    "tonnes",
    "rate per 1,000",
    "index",
    "hours",
)
_DATE_FORMATS = ("%Y-%m-%d", "%d/%m/%Y", "%b %d, %Y", "%d.%m.%Y")
_COUNTS = ("({} rows)", "{} rows selected.", "{} records found", "Showing {} entries", "{} Einträge")
_STATISTICS: dict[Callable[[Sequence[float]], float], tuple[str, ...]] = {
    fmean: ("Mean", "Average", "Avg"),
    median: ("Median",),
    min: ("Min", "Minimum", "Lowest"),
    max: ("Max", "Maximum", "Highest"),
}


def made_up_tables(donor: Example) -> Iterator[Example]:
    """Two tables with the donor's names, if it has enough of them."""
    if borrowed := names_and_header(donor):
        random = Random(donor.fingerprint)
        for write in random.sample(_WRITERS, 2):
            table = MadeUpTable(donor, *borrowed, random)
            write(table)
            yield table.example()


def with_statistics(table: MadeUpTable) -> None:
    """Below the records stand their mean, their least and their greatest figures."""
    random = table.random
    records = [table.rates() for _ in range(random.randint(4, 12))]
    table.add("H", table.header)
    table.add_records(records)
    for function in random.sample(list(_STATISTICS), random.randint(2, 4)):
        table.add(
            "A", [random.choice(_STATISTICS[function]), *table.printed(list(map(function, zip(*records))))]
        )


def with_parents(table: MadeUpTable) -> None:
    """As a pivot table has them, with no indentation left. One may have a single child."""
    random = table.random
    table.add("H", table.header)
    parents = []
    for number in range(random.randint(1, 5)):
        children = [table.amounts() for _ in range(random.randint(1 if number else 2, 4))]
        parents.append([sum(column) for column in zip(*children)])
        table.add("A", [table.name(), *table.printed(parents[-1])])
        table.add_records(children)
    if parents[1:] and random.random() < 0.7:
        table.add("A", ["Grand Total", *table.printed(list(map(sum, zip(*parents))))])


def with_bands(table: MadeUpTable) -> None:
    """Below narrow bands of ages stands a wider one, which adds up some of them."""
    random = table.random
    step, count = random.choice([5, 10]), random.randint(5, 8)
    records = [table.amounts() for _ in range(count)]
    table.add("H", ["Age", *table.header[1:]])
    for number, figures in enumerate(records):
        table.add("D", [f"{number * step}-{(number + 1) * step - 1}", *table.printed(figures)])
    start, stop = random.randint(0, 1), random.randint(3, count - 2)
    wider = [sum(column) for column in zip(*records[start:stop])]
    table.add("A", [f"{start * step}-{stop * step - 1}", *table.printed(wider)])


def with_lines_of_units(table: MadeUpTable) -> None:
    """A text across the figures says what they are in. Under the header, one alone is a part of it."""
    random = table.random
    table.format, has_groups = "html", random.random() < 0.7
    units = random.sample(_UNITS, random.choice([1, 1, 2, 3]))
    table.add("H", ["", *table.header[1:]])
    if random.random() < 0.3:
        table.add("H", ["", *(table.name() for _ in table.header[1:])])
    for unit in units:
        table.add("G" if units[1:] else "H", ["", random.choice([unit, unit.capitalize()])], merged_from=1)
        for _ in range(random.randint(1, 3)):
            if has_groups:
                table.add("G", [table.name()])
            table.add_records([table.rates() for _ in range(random.randint(2, 5))], indent=2 * has_groups)


def with_accounts(table: MadeUpTable) -> None:
    """As bookkeeping programs print them: each level in a column of its own, and closed by its name."""
    random = table.random
    table.format = random.choice(["sheet", "sheet", "csv"])
    table.add("H", ["", "", "", *table.header[1:]])

    def account(depth: int) -> Figures:
        name = table.name()
        if depth == 2 or (depth and random.random() < 0.6):
            figures = table.amounts()
        else:
            table.add("G", [""] * depth + [name])
            parts = [account(depth + 1) for _ in range(random.randint(2, 3))]
            figures = [sum(column) for column in zip(*parts)]
            table.add("A", [*[""] * depth, f"Total {name}", *[""] * (2 - depth), *table.printed(figures)])
            return figures
        table.add("D", [*[""] * depth, name, *[""] * (2 - depth), *table.printed(figures)])
        return figures

    for _ in range(random.randint(1, 2)):
        account(0)


def with_heading_on_top(table: MadeUpTable) -> None:
    """The first of several headings stands above the header, where a title would."""
    table.format, is_bold = "html", table.random.random() < 0.8
    for number in range(table.random.randint(2, 3)):
        table.add("G", [table.name()], bold=is_bold, merged_from=0)
        if not number:
            table.add("H", table.header)
        table.add_records([table.rates() for _ in range(table.random.randint(2, 5))])


def with_count_of_rows(table: MadeUpTable) -> None:
    """A query's result ends by saying how many rows it has."""
    random = table.random
    count = random.randint(2, 14)
    table.add("H", table.header)
    for _ in range(count):
        table.add("D", [table.name(), *table.printed(table.amounts())])
    table.add("N", [random.choice(_COUNTS).format(count)])


def with_wrapped_labels(table: MadeUpTable) -> None:
    random = table.random
    indent, figures_first, share = random.choice([0, 2]), random.random() < 0.2, random.choice([0.15, 0.4])
    table.add("H", table.header)
    for number in range(random.randint(5, 12)):
        figures = table.printed(table.amounts())
        # A wrapped first label is the hardest, since that is where a heading would stand.
        if random.random() > (share if number else 0.5):
            table.add("D", [_phrase(table, 0), *figures])
            continue
        first = f"{_phrase(table, 28)} {random.choice(_OPEN_ENDS)}".strip()
        table.add("D", [first, *(figures if figures_first else [])])
        rest = f"{random.choice(['other', 'related', 'net of', 'not'])} {table.name().lower()}"
        table.add("D", [rest, *([] if figures_first else figures)], indent=indent)


def with_run_ons(table: MadeUpTable) -> None:
    random = table.random
    table.add("H", [random.choice(["Date", "Datum", "Posted"]), table.header[0] or "Item", *table.header[1:]])
    for day in _dates(table, random.randint(4, 10)):
        table.add("D", [day, table.name(), *table.printed(table.amounts())])
        for _ in range(random.choice([0, 0, 1, 1, 2])):
            table.add("D", ["", table.name()])


def with_descriptions(table: MadeUpTable) -> None:
    random = table.random
    slot, share, stop = random.choice([0, 0, 1]), random.choice([0.8, 1, 1]), random.choice([".", ".", ""])
    table.add("H", ["No.", table.header[0] or "Title", *table.header[1:]])
    for number in range(1, random.randint(4, 9)):
        table.add("D", [str(number), table.name(), *table.printed(table.amounts())])
        if random.random() < share:
            text = _phrase(table, random.choice([35, 60, 120])) + ("." if table.format == "csv" else stop)
            table.add("D", [""] * slot + [text], merged_from=slot)


def with_remarks(table: MadeUpTable) -> None:
    """In a series of days, a remark across the figures is no day's record."""
    random = table.random
    table.format = random.choice(["html", "html", "sheet"])
    table.header = [*table.header, table.name()] if len(table.header) < 3 else table.header
    table.add("H", ["Date", *table.header[1:]])
    days = _dates(table, random.randint(5, 14))
    chosen = random.sample(days[1:], random.randint(1, 2))
    for day in days:
        if day not in chosen or random.random() < 0.6:
            table.add("D", [day, *table.printed(table.amounts())])
        if day in chosen:
            remark = random.choice([*_REMARKS, f"{random.random():.2f} {table.name()}"])
            table.add("N", [day, remark], merged_from=1)


def with_instrument_header(table: MadeUpTable) -> None:
    """A line about the device comes first, and under the names stand their units and how they were taken."""
    random = table.random
    table.format = "csv"
    count = len(table.header)
    about = [
        table.name(),
        f"{table.name()[:3].upper()}{random.randint(10, 999)}",
        str(random.randint(100, 99999)),
    ]
    about += [
        random.choice([table.name(), f"v{random.randint(1, 9)}.{random.randint(0, 20)}"])
        for _ in range(count)
    ]
    table.add("T", random.sample(about, random.choice([count - 1, count + 2, count + 3])))
    table.add("H", [random.choice(["Time", "Date", "timestamp"]), *table.header[1:]])
    for choices in (["mm", "V", "degC", "%", "m/s", "hPa", "kWh"], ["", "Mean", "Max", "Sum", "Smp", "Avg"]):
        if random.random() < 0.7:
            table.add("H", [random.choice(["", "UTC"]), *random.choices(choices, k=count - 1)])
    for day in _dates(table, random.randint(5, 12)):
        table.add("D", [f"{day} {random.randint(10, 23)}:00", *table.printed(table.rates())])


def _phrase(table: MadeUpTable, length: int) -> str:
    text = table.name()
    while len(text) < length:
        text += " " + table.name().lower()
    return text[0].upper() + text[1:]


def _dates(table: MadeUpTable, count: int) -> list[str]:
    random = table.random
    first, step = date(2010, 1, 1) + timedelta(random.randrange(5000)), random.choice([1, -1, 3, 7])
    pattern = random.choice(_DATE_FORMATS)
    return [(first + timedelta(step * number)).strftime(pattern) for number in range(count)]


_WRITERS = (
    with_statistics,
    with_parents,
    with_lines_of_units,
    with_lines_of_units,  # Twice, as it has many forms.
    with_accounts,
    with_heading_on_top,
    with_bands,
    with_count_of_rows,
    with_wrapped_labels,
    with_run_ons,
    with_descriptions,
    with_remarks,
    with_instrument_header,
)
