import pytest

from tests.schema.helpers import from_csv, from_html, headers, names


def groups(rows):
    return [row[2:] for row in rows]


def test_groups_are_a_last_column_and_a_grand_total_has_none():
    (table,) = from_csv("""
        H Clinic|Staff
        G North
        D a|4
        D b|6
        A Subtotal|10
        G South
        D c|5
        A Subtotal|5
        A All clinics|15
    """)
    assert (names(table), headers(table)) == (["clinic", "staff", "row_group"], ["Clinic", "Staff", None])
    assert groups(table.rows) == [("North",), ("North",), ("South",)]
    assert groups(table.aggregates) == [("North",), ("South",), (None,)]


def test_a_total_after_groups_without_subtotals_has_no_group():
    (table,) = from_csv("H A|B\nG North\nD a|4\nG South\nD c|5\nA Total|9")
    assert table.aggregates == [("Total", 9, None)]


def test_consecutive_headings_are_levels_outer_first():
    (table,) = from_csv("H A|B\nG Europe\nG France\nD a|1\nG Spain\nD b|2\nG Asia\nG Laos\nD c|3")
    assert groups(table.rows) == [("Europe", "France"), ("Europe", "Spain"), ("Asia", "Laos")]


def test_levels_by_style():
    (table,) = from_html("""
        H A|B
        G <b>Europe</b>
        G <i>France</i>
        D a|1
        G <i>Spain</i>
        D b|2
        G <b>Asia</b>
        D c|3
    """)
    assert groups(table.rows) == [("Europe", "France"), ("Europe", "Spain"), ("Asia", None)]


def test_capitals_alone_do_not_nest():
    (table,) = from_csv("H A|B\nG USA\nD a|1\nG Canada\nD b|2\nG Peru\nD c|3")
    assert groups(table.rows) == [("USA",), ("Canada",), ("Peru",)]


def test_a_group_ends_at_its_total_or_its_margin_and_the_outer_one_goes_on():
    (table,) = from_csv("""
        H Item|Value
        G ASSETS
        G Current:
        D    Cash|4
        A    Total current|4
        D Land|9
        G Other:
        D    Patents|2
        D Goodwill|1
    """)
    assert groups(table.rows) == [
        ("ASSETS", "Current:"),
        ("ASSETS", None),
        ("ASSETS", "Other:"),
        ("ASSETS", None),
    ]


def test_a_total_that_leads_its_group_does_not_end_it():
    (table,) = from_csv("H A|B\nG Men\nA Total|5\nD a|2\nD b|3\nG Women\nA Total|1\nD a|1")
    assert groups(table.rows) == [("Men",), ("Men",), ("Women",)]
    assert groups(table.aggregates) == [("Men",), ("Women",)]


def test_a_heading_over_nothing_is_a_note():
    (table,) = from_csv("H A|B\nG North\nD a|1\nG East\nG South\nD b|2\nG West")
    assert groups(table.rows) == [("North",), ("South",)]
    assert table.notes == ["East", "West"]


def test_a_wrapped_heading_is_one():
    (table,) = from_csv("H A|B\nG Monthly housing costs as a\nG share of income\nD Ash|1")
    assert groups(table.rows) == [("Monthly housing costs as a share of income",)]


def test_a_group_lasts_until_the_total_that_is_named_for_it():
    (table,) = from_csv("""
        H Item|Value
        G Assets
        G Current assets
        D Cash|4
        G Stocks
        D    Grain|3
        D    Timber|8
        D Debtors|6
        A Total current assets|21
        D Land|50
        A Total assets|71
        G Equity
        D Shares|40
        D Reserves|24
        A Owners' equity|64
        D Minorities|7
        A Total equity|71
    """)
    assert {row[0]: tuple(filter(None, row[2:])) for row in table.rows} == {
        "Cash": ("Assets", "Current assets"),
        "Grain": ("Assets", "Current assets", "Stocks"),
        "Timber": ("Assets", "Current assets", "Stocks"),
        "Debtors": ("Assets", "Current assets"),
        "Land": ("Assets",),
        "Shares": ("Equity",),
        "Reserves": ("Equity",),
        "Minorities": ("Equity",),
    }


def test_totals_in_a_summary_do_not_nest_their_groups():
    (table,) = from_csv("H A|B\nG Men\nD a|4\nD b|3\nG Women\nD a|5\nD b|6\nA Total men|7\nA Total women|11")
    assert groups(table.rows) == [("Men",), ("Men",), ("Women",), ("Women",)]


@pytest.mark.parametrize("label", "GH")
def test_a_group_ends_with_the_merged_label_beside_it(label):
    (table,) = from_html(f"""
        H Topic|Who|Share
        D <td rowspan=4>Reading|Everyone|41
        {label} By sex
        D Women|47
        D Men|36
        D Swimming|Everyone|22
    """)
    assert [row[-1] for row in table.rows] == [None, "By sex", "By sex", None]


def test_headings_that_differ_only_in_numbers_are_of_one_level():
    (table,) = from_html("H A|B\nG <b>Year 2025</b>\nD a|1\nG Year 2024\nD a|2\nG Year 2023\nD a|3")
    assert groups(table.rows) == [("Year 2025",), ("Year 2024",), ("Year 2023",)]


def test_a_heading_that_says_of_which_stands_under_the_row_above():
    (table,) = from_csv("""
        H Crop|Tonnes
        D Fruit|40
        G Of which:
        D    Pears|12
        D    Plums|9
        D Grain|70
        G Of which:
        D    Oats|31
    """)
    assert [row[2] for row in table.rows] == [None, "Fruit", "Fruit", None, "Grain"]


def test_a_slight_difference_in_padding_is_no_level():
    (table,) = from_html("""
        H Item|Due
        G Debts
        G <td style="padding-left:10.4px">Short
        D <td style="padding-left:25px">Loans|4
        G <td style="padding-left:9.9px">Long
        D <td style="padding-left:25px">Bonds|9
    """)
    assert groups(table.rows) == [("Debts", "Short"), ("Debts", "Long")]


def test_units_over_the_figures_outlast_a_merged_corner():
    (table,) = from_html("H <td rowspan=3>Everyone|Men|Women\nG <td colspan=2>hours\nD 5|8\nD Carers|14|20")
    assert [row[-1] for row in table.rows] == ["hours", "hours"]
