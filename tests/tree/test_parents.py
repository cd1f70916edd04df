"""Rows of figures as parents. The labels are given, so only the tree is tested."""

import random

import pytest

from tests.schema.helpers import from_csv, from_html, names


def paths(table, own_columns):
    return [(row[0], *row[own_columns:]) for row in table.rows]


def test_a_parent_that_adds_up_is_a_total_and_a_group():
    (table,) = from_csv("""
        H Readers|Loans
        A Adults|203
        D   Novels|120
        D   Poetry|83
        A Children|291
        D   Novels|210
        D   Comics|81
    """)
    assert paths(table, 2) == [
        ("Novels", "Adults"),
        ("Poetry", "Adults"),
        ("Novels", "Children"),
        ("Comics", "Children"),
    ]
    assert table.aggregates == [("Adults", 203, None), ("Children", 291, None)]
    assert table.warnings == []


def test_sums_nest_rows_that_nothing_else_does():
    (table,) = from_csv("""
        H Place|Farms|Mills
        A Realm|1459|377
        A North|1024|216
        A Coast|611|95
        D Alnby|402|61
        D Brora|209|34
        D Hills|413|121
        A South|435|161
        D Eype|301|88
        D Fleet|134|73
    """)
    assert paths(table, 3) == [
        ("Alnby", "North", "Coast"),
        ("Brora", "North", "Coast"),
        ("Hills", "North", None),
        ("Eype", "South", None),
        ("Fleet", "South", None),
    ]


@pytest.mark.parametrize("top", ["A Realm|30", "A Total|30", "D Realm|30"])
def test_the_only_row_at_the_top_is_no_group(top):
    (table,) = from_csv(f"H Place|Farms\n{top}\nD   North|12\nD   South|18")
    assert names(table) == ["place", "farms"]


def test_any_other_row_at_its_level_keeps_a_parent_a_group():
    (table,) = from_csv("H Tree|Count\nA Rare|30\nD   Ginkgo|12\nD   Medlar|18\nA Total|950")
    assert paths(table, 2) == [("Ginkgo", "Rare"), ("Medlar", "Rare")]


def test_a_rate_is_a_record_and_a_group_and_warns_of_nothing():
    (table,) = from_csv(
        "H Who|Rate\nD Men|5.5\nD   Young|9.1\nD   Old|3.2\nD Women|6.1\nD   Young|8\nD   Old|4"
    )
    assert [row[2] for row in table.rows] == [None, "Men", "Men", None, "Women", "Women"]
    assert table.warnings == []


def test_of_which_lines_stand_under_their_whole():
    (table,) = from_csv("""
        H Crop|Tonnes
        D Grain|900
        D of which oats|140
        D Roots|450
        D of which beet|95
        D Hay|70
    """)
    assert [row[2] for row in table.rows] == [None, "Grain", None, "Roots", None]


def test_repeated_children_tell_their_parents():
    body = "".join(f"D {land}|{n}.5\nD Men|{n + 2}.1\nD Women|{n - 1}.9\n" for n, land in enumerate("XYZ", 7))
    (table,) = from_csv("H Land|Rate\n" + body)
    assert [row[2] for row in table.rows] == [None, "X", "X", None, "Y", "Y", None, "Z", "Z"]


def test_codes_tell_parents_and_the_name_is_the_group():
    (table,) = from_csv("""
        H Code|Name|Spent
        A 1|Staff|700
        D 1.1|Wages|500
        D 1.2|Training|140
        A 2|Premises|330
        D 2.1|Rent|200
        D 2.2|Heat|90
    """)
    assert [row[3] for row in table.rows] == ["Staff", "Staff", "Premises", "Premises"]


def test_bold_parents_may_hold_more_than_their_children():
    (table,) = from_html("""
        H Area|People
        A <b>North</b>|<b>905</b>
        D Alnby|500
        D Brora|390
        A <b>South</b>|<b>420</b>
        D Eype|300
        D Fleet|111
    """)
    assert [row[2] for row in table.rows] == ["North", "North", "South", "South"]


@pytest.mark.parametrize(
    "body",
    [
        "D <b>Ames</b>|5200\nD Boyd|4100\nD Cole|3900\nD <b>Dunn</b>|7300\nD Eads|7100\nD Ford|6600",
        "D 1 Ames|52\nD 10 Boyd|41\nD 11 Cole|69\nD 2 Dunn|73\nD 20 Eads|71\nD 21 Ford|96",
        "D Ames|52\nD &nbsp;Boyd|41\nD Cole|69\nD Dunn|73",
        "D Ames|52\nD Other|4\nD Cole|69\nD Dunn|73\nD Other|9\nD Eads|12",
    ],
    ids=["winners in bold", "sorted ids", "a stray space", "a name that comes again"],
)
def test_a_flat_list_gets_no_groups(body):
    (table,) = from_html("H Name|Votes\n" + body)
    assert names(table) == ["name", "votes"]


def test_the_results_of_a_statement_are_not_parents_of_the_next_items():
    (table,) = from_csv("""
        H Item|2023|2022
        D   Sales|9412|8871
        D   Cost of sales|5230|4916
        A Gross profit|4182|3955
        D   Wages|2117|2034
        D   Rent|864|811
        A Operating profit|1201|1110
    """)
    assert len(table.columns) == 3


def test_a_line_of_units_is_a_group_up_to_the_next_across_headings():
    (table,) = from_html("""
        H Who|A|B
        H |<td colspan=2>percent
        G Sex
        D &nbsp;&nbsp;Men|48|47
        G Age
        D &nbsp;&nbsp;Young|31|35
        H |<td colspan=2>dollars
        D Income|510|620
    """)
    assert paths(table, 3) == [
        ("Men", "percent", "Sex"),
        ("Young", "percent", "Age"),
        ("Income", "dollars", None),
    ]


def test_an_unnamed_column_of_headings_and_totals_goes():
    (table,) = from_csv("""
        H |Payee|Amount
        G Fuel
        D |Hilltop|58
        D |Route 9|63
        A Total for Fuel||121
        G Rent
        D |Abbey|400
        A Total for Rent||400
    """)
    assert names(table) == ["payee", "amount", "row_group"]
    assert table.aggregates == [("Total for Fuel", 121, "Fuel"), ("Total for Rent", 400, "Rent")]


def test_a_total_may_stand_above_the_header():
    (table,) = from_csv("A Total|30\nH Place|Farms\nD North|12\nD South|18")
    assert (names(table), table.aggregates) == (["place", "farms"], [("Total", 30)])


def test_a_table_of_totals_alone_is_kept():
    (table,) = from_csv("H Item|Count\nA Total in|30\nA Total out|12")
    assert (table.rows, len(table.aggregates)) == ([], 2)


def test_a_remark_across_a_records_figures_is_a_note():
    (table,) = from_html("H Year|Won|Lost\nD 2010|4|1\nD 2014|<td colspan=2>Did not qualify\nD 2018|2|3")
    assert table.rows == [(2010, 4, 1), (2014, None, None), (2018, 2, 3)]
    assert table.notes == ["2014: Did not qualify"]


def random_branch(chance, path, lines, expected, *, indent, leads):
    """Writes a node and all below it, and gives its figures."""
    name, pad = f"Node {chr(65 + len(lines) % 26)}{chr(97 + len(lines) // 26)}x", indent * len(path)
    if path and (len(path) == 3 or chance.random() < 0.6):
        figures = [chance.randint(1000, 90_000) for _ in range(3)]
        lines.append(f"D {pad}{name}|" + "|".join(map(str, figures)))
        expected.append((name, *path))
        return figures
    at = len(lines)
    lines.append(f"G {pad}{name}")
    parts = [
        random_branch(chance, (*path, name), lines, expected, indent=indent, leads=leads)
        for _ in range(chance.randint(2, 3))
    ]
    figures = list(map(sum, zip(*parts)))
    printed = "|".join(map(str, figures))
    if leads:
        lines[at] = f"A {pad}{name}|{printed}"
    else:
        lines.append(f"A {pad}Total {name}|{printed}")
    return figures


@pytest.mark.parametrize(("indent", "leads"), [("  ", True), ("", True), ("  ", False)])
def test_every_record_of_a_random_tree_keeps_all_its_parents(indent, leads):
    for seed in range(60):
        chance, lines, expected = random.Random(seed), [], []
        for _ in range(chance.randint(2, 3)):
            random_branch(chance, (), lines, expected, indent=indent, leads=leads)
        (table,) = from_csv("H Name|A|B|C\n" + "\n".join(lines))
        assert [tuple(filter(None, path)) for path in paths(table, 4)] == expected, seed
        assert table.warnings == [], seed


def test_a_record_in_capitals_is_no_parent_of_rows_that_are_set_in_less():
    (table,) = from_csv("""
        H Growth|2022|2023
        D Output|2.1|2.4
        D       Per head|1.1|1.3
        D       PPP GDP|2.5|2.8
        D    Households|1.9|2.2
        D    Government|3.4|1.1
        D    Investment|4.7|5.9
        D    Exports|0.3|3.3
        D Prices|5.2|4.1
        D PPI INDEX|3.2|3.1
        D Food|4.4|5.1
        D Fuel|1.2|2.6
        D Rent|2.3|1.7
        D Fares|6.1|3.9
    """)
    assert {row[0]: tuple(filter(None, row[3:])) for row in table.rows}["Households"] == ("Output",)


def parents(table, width):
    return [tuple(filter(None, row[width:])) for row in table.rows]


def test_the_last_part_of_a_leading_total_may_lead_parts_of_its_own():
    (table,) = from_csv("""
        H Fleet|2022|2023
        A Boats, total|9315|9722
        D Sail|2104|2311
        A Motor|7211|7411
        D Petrol|4187|4232
        D Diesel|3024|3179
        A Barges, total|5866|6041
        D Towed|1733|1809
        A Motor|4133|4232
        D Petrol|1012|1077
        D Diesel|3121|3155
    """)
    assert parents(table, 3) == [
        path for top in ("Boats, total", "Barges, total") for path in [(top,), (top, "Motor"), (top, "Motor")]
    ]


def test_a_bold_average_in_a_ranking_is_no_parent():
    scores = [
        ("Ash", 91, 40),
        ("<b>Coast</b>", 88, 52),
        ("Birch", 85, 61),
        ("Cedar", 83, 47),
        ("Elm", 80, 55),
    ]
    scores += [("Fir", 78, 49), ("<b>County</b>", 75, 50), ("Oak", 71, 58), ("Pine", 66, 43), ("Yew", 62, 51)]
    scores += [("Lime", 60, 46)]
    rows = "".join(f"\nD {name}|{first}|{second}|{second + 3}" for name, first, second in scores)
    (table,) = from_html("H School|Reading|Sums|Art" + rows)
    assert parents(table, 4) == [()] * len(scores)


def test_staggered_parents_with_a_figure_about_all_their_children():
    (table,) = from_html("""
        H <td colspan=2>Trait|Treated|Control|p
        D Smokes||||0.57
        D |Yes|12|14|
        D |No|29|33|
        D Cycles||||0.08
        D |Yes|21|11|
        D |No|20|36|
    """)
    assert [row[-1] for row in table.rows] == [None, "Smokes", "Smokes", None, "Cycles", "Cycles"]


def test_one_name_that_comes_again_among_longer_repeats_is_no_child():
    (table,) = from_csv("""
        H Power|2022|2023
        D Tides|31|33
        D Wood|20|21
        D Homes|90|95
        D Wood|50|52
        D Gas|40|43
        D Shops|70|74
        D Wood|25|28
        D Gas|45|46
        D Farms|60|66
        D Wood|35|39
        D Gas|25|27
    """)
    assert parents(table, 3)[:4] == [(), (), (), ("Homes",)]
