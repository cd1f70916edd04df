"""Made-up tables of parents and totals, which teach what the corpora label unevenly or seldom show.

A parent is a total if its children add up to it, or nearly. A rate, or a row with "of which" lines, is a
record.
"""

from dataclasses import dataclass, field
from statistics import fmean

from tablecrf.training.made_up import Figures, MadeUpTable, added_up

TOTAL_WORDS = ("Total", "Total", "Total:", "TOTAL", "Summe", "Totale", "Итого", "Total de")
GRAND_TOTALS = ("Total", "Grand Total", "All", "World", "Insgesamt", "Ensemble", "合計", "合 計")
_WHOLES = ("World", "Whole country", "National average", "Overall", "Total", "Nationwide", "Insgesamt")
_OF_WHICH = ("", "", "of which ", "of which: ", "davon ", "dont ", "- ")
_WITHHELD = ("(D)", "x", "..", "n/a", "F", "*", "c")
_UNITS = (
    *("percent", "number", "dollars", "thousands", "(percent)", "%", "rate per 1,000", "years", "ratio"),
    *("Millions of euros", "Anzahl", "en milliers", "index", "tonnes", "percentage change", "(1,000)"),
)


@dataclass
class _Node:
    name: str
    figures: Figures
    label: str = "D"
    children: list["_Node"] = field(default_factory=list)


def with_parents(table: MadeUpTable) -> None:
    """Each parent stands above its children."""
    random = table.random
    relation = random.choice(["sum", "sum", "remainder", "remainder", "withheld", "rate", "of which"])
    looks = ["indent", "indent", "both", "codes", "repeats"] + ["bold", "bold"] * (table.format != "csv")
    look = random.choice(looks + ["none"] * (relation == "sum"))
    shared = [table.name() for _ in range(random.randint(2, 3))] if look == "repeats" else []
    top = [_parent(table, relation, shared, may_nest=look == "indent") for _ in range(random.randint(2, 4))]
    if look in ("indent", "both") and random.random() < 0.4:
        figures = table.rates() if relation == "rate" else table.amounts()
        top.insert(random.randint(1, len(top)), _Node(table.name(), figures))
    table.add("H", table.header)
    whole = _Node(random.choice([*GRAND_TOTALS, table.name()]), _figures(table, relation, top), "A", top)
    is_named = whole.name in GRAND_TOTALS
    place = random.choice(["none", "above", "root", "below"])
    if place == "root" and look in ("indent", "both"):
        _write(table, whole, 0, look, relation, "")
        return
    if place == "above" and relation not in ("rate", "of which"):
        table.add("A", [whole.name, *table.printed(whole.figures)], bold=look in ("bold", "both"))
    for number, node in enumerate(top, 1):
        _write(table, node, 0, look, relation, str(number))
    if place == "below" and is_named:
        table.add("A", [whole.name, *table.printed(whole.figures)], bold=look in ("bold", "both"))


def _parent(table: MadeUpTable, relation: str, shared: list[str], *, may_nest: bool) -> _Node:
    random, name = table.random, table.name()
    names = shared or [table.name() for _ in range(random.randint(1 if relation == "of which" else 2, 4))]
    children = [_Node(each, table.rates() if relation == "rate" else table.amounts()) for each in names]
    if may_nest and random.random() < 0.3:
        children[random.randrange(len(children))] = _parent(table, relation, [], may_nest=False)
    return _Node(
        name, _figures(table, relation, children), "D" if relation in ("rate", "of which") else "A", children
    )


def _figures(table: MadeUpTable, relation: str, children: list[_Node]) -> Figures:
    random, rows = table.random, [child.figures for child in children]
    if relation == "rate":
        return [fmean(column, [random.uniform(1, 5) for _ in column]) for column in zip(*rows)]
    factors = {"remainder": 1 + 10 ** random.uniform(-3.3, -1.2), "of which": random.uniform(1.3, 5)}
    factor = factors.get(relation, 1)
    return [total * (1 + (factor - 1) * random.uniform(0.8, 1.2)) for total in added_up(rows)]


def _write(table: MadeUpTable, node: _Node, depth: int, look: str, relation: str, code: str) -> None:
    random, texts = table.random, table.printed(node.figures)
    if relation == "withheld":
        share = random.choice([0, 0.25, 0.5, 1] if not node.children else [0, 0, 0.3])
        texts = [
            _WITHHELD[len(table.header) % len(_WITHHELD)] if random.random() < share else t for t in texts
        ]
    prefix = (
        _OF_WHICH[len(table.header)] if relation == "of which" and depth and len(table.header) < 7 else ""
    )
    name = f"{code} {node.name}" if look == "codes" else prefix + node.name
    indent = 3 * depth if look in ("indent", "both") else 0
    table.add(
        node.label, [name, *texts], indent=indent, bold=bool(node.children) and look in ("bold", "both")
    )
    for number, child in enumerate(node.children, 1):
        _write(table, child, depth + 1, look, relation, f"{code}.{number}")


def with_named_totals(table: MadeUpTable) -> None:
    """A named total has some of the records among its parts, though they need not add up to it."""
    random = table.random
    records = [table.amounts() for _ in range(random.randint(3, 9))]
    whole, word, bold = added_up(records), random.choice(TOTAL_WORDS), random.random() < 0.3
    place = random.choice(
        ["several", "several", "above the header", "greater", "greater", "under the header"]
    )
    if place == "above the header":
        if random.random() < 0.5:
            table.add("T", [table.name()], bold=True)
        table.add("A", [word, *table.printed(whole)], bold=bold)
    table.add("H", table.header)
    if place == "greater":
        factor = random.choice([1.2, 2, 5, 40])
        greater = [value * factor * random.uniform(0.9, 1.1) for value in whole]
        table.add(
            "A",
            [f"{random.choice([word, word, 'All'])} {table.name().lower()}", *table.printed(greater)],
            bold=bold,
        )
        if random.random() < 0.5:
            table.add("A", [table.name(), *table.printed(whole)])
    elif place == "under the header":
        # Reports count a visitor once in the total, and leave the smallest items out of the list.
        near = [value * random.choice([1, 1, 0.9, 1.04, 1.3]) for value in whole]
        table.add("A", [random.choice(["", word]), *table.printed(near)], bold=bold)
    indent = random.choice([0, 2]) if place == "greater" else 0
    table.add_records(records, indent=indent)
    if place == "several":
        subsets = [
            random.sample(records, random.randint(1, len(records))) for _ in range(random.randint(1, 3))
        ]
        for parts in [records, *subsets] if random.random() < 0.7 else [*subsets, records]:
            table.add("A", [f"{word} {table.name()}", *table.printed(added_up(parts))], bold=bold)


def with_whole_above_rates(table: MadeUpTable) -> None:
    """A nation stands before its regions, which are in alphabetical order, though rates do not add up."""
    random = table.random
    names = sorted({table.name() for _ in range(random.randint(11, 23))}, key=str.casefold)
    rates = [table.rates() for _ in names]
    table.add("H", table.header)
    if random.random() < 0.6:
        whole = [fmean(column) for column in zip(*rates)]
        table.add(
            "A", [random.choice([*_WHOLES, *names[-3:]]), *table.printed(whole)], bold=random.random() < 0.5
        )
    for name, figures in zip(names[:-3], rates):
        table.add("D", [name, *table.printed(figures)])


def with_closed_groups(table: MadeUpTable) -> None:
    """Each group has a heading, and perhaps a total. Levels may begin in columns of their own."""
    random = table.random
    is_staggered, word = random.random() < 0.6, random.choice(TOTAL_WORDS)
    all_bold = random.random() < 0.3

    def add(label: str, depth: int, name: str, figures: Figures) -> None:
        stub = [name if level == depth else "" for level in range(3)] if is_staggered else [name]
        indent = 0 if is_staggered else 2 * depth
        table.add(label, [*stub, *table.printed(figures)], indent=indent, bold=all_bold or label != "D")

    def group(depth: int) -> Figures:
        name = table.name()
        add("G", depth, name, [])
        members = []
        for _ in range(random.randint(1, 4)):
            if depth == 0 and random.random() < 0.3:
                members.append(group(1))
            else:
                members.append(table.amounts())
                add("D", depth + 1, table.name(), members[-1])
        add("A", depth, f"{word} {name}", added_up(members))
        return added_up(members)

    table.add("H", ["", "", "", *table.header[1:]] if is_staggered else table.header, bold=True)
    totals = [group(0) for _ in range(random.randint(2, 3))]
    if random.random() < 0.6:
        add("A", 0, word, added_up(totals))


def with_plain_headings(table: MadeUpTable) -> None:
    """Nothing but their place tells the headings from records. The same items may come under each."""
    random = table.random
    shared = [table.name() for _ in range(3)] if random.random() < 0.5 else []
    merged_from = random.choice([0, -1])
    table.add("H", table.header)
    for _ in range(random.randint(2, 4)):
        table.add("G", [table.name()], merged_from=merged_from)
        for name in shared[: random.randint(2, 3)] or [table.name() for _ in range(random.randint(2, 5))]:
            table.add("D", [name, *table.printed(table.amounts())])


def with_units(table: MadeUpTable) -> None:
    """A line of units over the figures, under the header and perhaps again among the records."""
    random = table.random
    table.header = [*table.header, table.name()] if len(table.header) < 3 else table.header
    if random.random() < 0.3:
        table.add("H", ["", table.name()], merged_from=1)
    table.add("H", table.header)
    has_headings = random.random() < 0.5
    for unit in random.sample(_UNITS, random.choice([1, 1, 2, 3])):
        shares_a_row = has_headings and table.format != "csv" and random.random() < 0.25
        if not shares_a_row:
            table.add("H", ["", unit], merged_from=1)
        for number in range(random.randint(1, 2)):
            if shares_a_row and number == 0:
                table.add("G", [table.name(), unit], merged_from=1)
            elif has_headings:
                table.add("G", [table.name()])
            for _ in range(random.randint(2, 4)):
                table.add("D", [table.name(), *table.printed(table.rates())], indent=4 * has_headings)


def with_staggered_header(table: MadeUpTable) -> None:
    """As a typewriter set it: the names over several columns each stand on a line of their own."""
    random = table.random
    table.format = random.choice(["csv", "sheet"])
    table.header = [*table.header, *(table.name() for _ in range(random.randint(4, 7)))]
    table.add("T", [f"Table {random.randint(1, 90)}. {table.name()}"])
    table.add("B", [])
    corner, middle = table.header[0] or table.name(), len(table.header) // 2
    table.add("H", [corner, table.name()])
    if random.random() < 0.6:
        table.add("H", [""] * middle + [table.name()])
    table.add("H", ["", *table.header[1:]])
    table.add("B", [])
    for _ in range(random.randint(5, 12)):
        table.add("D", [table.name(), *table.printed(table.amounts())])


def with_heading_above_header(table: MadeUpTable) -> None:
    """The first of several like headings stands where a title would."""
    table.format = "html"
    for number in range(table.random.randint(2, 3)):
        table.add("G", [table.name()], bold=True, merged_from=0)
        if number == 0:
            table.add("H", table.header)
        for _ in range(table.random.randint(2, 5)):
            table.add("D", [table.name(), *table.printed(table.amounts())])
