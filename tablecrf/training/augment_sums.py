"""Made-up tables whose totals have little but their figures to show them."""

from collections.abc import Callable, Sequence
from statistics import fmean, stdev

from tablecrf.training.augment_trees import GRAND_TOTALS, TOTAL_WORDS
from tablecrf.training.made_up import Figures, MadeUpTable, added_up

_STATISTICS: dict[Callable[[Sequence[float]], float], tuple[str, str]] = {
    fmean: ("Mean", "Average"),
    min: ("Min", "Minimum"),
    max: ("Max", "Highest"),
    stdev: ("SD", "Std. dev."),
}


def with_overlapping_bands(table: MadeUpTable) -> None:
    """Wider bands, such as `65 and over`, stand apart from the narrow ones that they add up."""
    random = table.random
    table.header = [*table.header, table.name(), table.name()] if len(table.header) < 4 else table.header
    records = [table.amounts() for _ in range(random.randint(6, 14))]
    rows = [("D", figures) for figures in records]
    wider = []
    for _ in range(random.randint(1, 4)):
        start = random.randrange(len(records) - 3)
        wider.append(("A", added_up(records[start : random.randint(start + 2, len(records))])))
    if random.random() < 0.4:
        wider.insert(random.randint(0, 1), ("D", table.amounts()))
    table.add("H", table.header)
    if random.random() < 0.6:
        table.add("A", [random.choice(GRAND_TOTALS), *table.printed(added_up(records))])
    for label, figures in rows + wider if random.random() < 0.7 else wider + rows:
        table.add(label, [table.name(), *table.printed(figures)])


def with_unnamed_subtotal(table: MadeUpTable) -> None:
    """A list is summed up under a plain name. The grand total counts that sum and a few more records."""
    random = table.random
    listed = [table.amounts() for _ in range(random.randint(3, 18))]
    others = [added_up(listed), *(table.amounts() for _ in range(random.randint(1, 2)))]
    table.add("H", table.header)
    for figures in listed + others:
        table.add("A" if figures is others[0] else "D", [table.name(), *table.printed(figures)])
    table.add("A", [f"{random.choice(TOTAL_WORDS)} {table.name()}", *table.printed(added_up(others))])


def with_unnamed_subtotals(table: MadeUpTable) -> None:
    """Each stretch of a list has its sum under an ordinary name. One may be of one row, or incomplete."""
    random = table.random
    leads, longest, count = random.random() < 0.6, random.choice([3, 4, 8, 20]), random.randint(2, 5)
    odd, oddity = random.randrange(count), random.choice(["", "one row", "remainder"])
    sums = []
    table.add("H", table.header)
    for number in range(count):
        size = 1 if (number, oddity) == (odd, "one row") else random.randint(2, longest)
        members = [table.amounts() for _ in range(size)]
        factor = random.uniform(1.01, 1.09) if (number, oddity) == (odd, "remainder") else 1
        sums.append([value * factor for value in added_up(members)])
        rows = [("D", figures) for figures in members]
        rows.insert(0 if leads else len(rows), ("A", sums[-1]))
        for label, figures in rows:
            table.add(label, [table.name(), *table.printed(figures)])
    if random.random() < 0.5:
        table.add("A", [random.choice(GRAND_TOTALS), *table.printed(added_up(sums))])


def with_sum_carried_over(table: MadeUpTable) -> None:
    """At a page break, the sum so far is printed twice."""
    random = table.random
    before, after = ([table.amounts() for _ in range(random.randint(3, 9))] for _ in range(2))
    table.add("H", table.header)
    table.add_records(before)
    for name in random.choice([("Carried over", "Brought over"), ("c/f", "b/f"), ("Übertrag", "Übertrag")]):
        table.add("A", [name, *table.printed(added_up(before))])
    table.add_records(after)
    table.add("A", ["Total", *table.printed(added_up(before + after))])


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


def with_memo_items(table: MadeUpTable) -> None:
    """Below the total of a list, `of which` rows add up some of its records again."""
    random = table.random
    records = [table.amounts() for _ in range(random.randint(7, 16))]
    table.add("H", table.header)
    table.add_records(records)
    table.add("A", [random.choice(GRAND_TOTALS), *table.printed(added_up(records))], bold=True)
    words = random.choice(["of which:", "Of which", "dont :", "davon:", "darunter"])
    if has_heading := random.random() < 0.5:
        table.add("G", [words])
    for _ in range(random.randint(1, 3)):
        name = table.name() if has_heading else f"{words} {table.name()}"
        table.add("A", [name, *table.printed(added_up(random.sample(records, random.randint(2, 6))))])


def with_two_label_columns(table: MadeUpTable) -> None:
    """As in a pivot table, each group's total is named in either label column. Some columns are rates."""
    random = table.random
    word = random.choice([*GRAND_TOTALS, *TOTAL_WORDS, "Subtotal", "Overall", "TOT", "全体"])
    repeats, leads, rates = random.random() < 0.5, random.random() < 0.3, random.choice([0, 0, 1, 3])
    suffix = random.choice(["", "", "", "Total", "Average"])

    def add(label: str, outer: str, inner: str, figures: Figures) -> None:
        shares = [f"{random.uniform(5, 95):.1f}" for _ in range(rates)]
        table.add(label, [outer, inner, *table.printed(figures), *shares])

    table.add("H", [table.name(), *table.header, *(f"{table.name()} (%)" for _ in range(rates))])
    everything = []
    for _ in range(random.randint(2, 5)):
        outer, members = table.name(), [table.amounts() for _ in range(random.choice([1, 2, 2, 3, 5, 8]))]
        rows = [("D", table.name(), figures) for figures in members]
        if len(members) > 1 and not suffix:
            rows.insert(0 if leads else len(rows), ("A", word, added_up(members)))
        for number, (label, inner, figures) in enumerate(rows):
            add(label, outer if repeats or number == 0 else "", inner, figures)
        if suffix:
            summary = list(map(fmean, zip(*members))) if suffix == "Average" else added_up(members)
            add("A", f"{outer} {suffix}", "", summary)
        everything += members
    if random.random() < 0.6:
        add("A", random.choice(GRAND_TOTALS), "", added_up(everything))


def with_total_of_years(table: MadeUpTable) -> None:
    """A series ends with its sum, which is named for the whole period."""
    random = table.random
    first = random.randint(1960, 2015)
    records = [table.amounts() for _ in range(random.randint(3, 10))]
    table.add("H", ["Year", *table.header[1:]])
    for year, figures in enumerate(records, first):
        table.add("D", [str(year), *table.printed(figures)])
    names = [f"{first} to {first + len(records) - 1}", f"Since {first}", f"{len(records)} years", "Period"]
    table.add("A", [random.choice(names), *table.printed(added_up(records))])
