from random import Random

import pytest

from tablecrf.figures import Figures
from tablecrf.figures.agreement import tolerance
from tablecrf.values.keywords import summary_keyword
from tests.grids import as_csv, grid_of


def sums_of(text):
    """For each row that convincingly adds up, its kind and its parts. The first row is 0."""
    sums = Figures.of(grid_of(as_csv(text))).sums
    return {
        at: (found.kind, list(found.parts)) for at, found in sums.items() if found.agreement.is_convincing
    }


def named(rows):
    return "\n".join(
        "|".join([f"Row {chr(90 - at % 26)}{chr(122 - at // 26)}", *map(str, row)])
        for at, row in enumerate(rows)
    )


def added(rows):
    return tuple(map(sum, zip(*rows)))


def test_nested_subtotals_and_their_total():
    north, south = [(412, 77), (139, 58), (263, 91)], [(821, 34), (157, 66)]
    rows = [*north, added(north), *south, added(south), added(north + south)]
    assert sums_of(named(rows)) == {3: ("sum", [0, 1, 2]), 6: ("sum", [4, 5]), 7: ("sum", [3, 6])}


def test_rounding_and_a_missing_value_are_allowed_but_a_wrong_sum_is_not():
    parts = [(4121, 7712), (1397, "-"), (2633, 9154)]
    assert sums_of(named([*parts, (8152, 16865)])) == {3: ("sum", [0, 1, 2])}
    assert sums_of(named([*parts, (8651, 17966)])) == {}


def test_small_counts_get_no_allowance_for_rounding():
    assert tolerance(12, 3) < 1 < tolerance(1200, 3)


def test_a_statement_is_not_read_backwards():
    text = """Net sales|159514|152669 \n Cost of sales|106206|101709 \n Gross profit|53308|50960
        Selling expenses|31782|29271 \n Operating income|21526|21689"""
    assert sums_of(text) == {2: ("difference", [0, 1]), 4: ("difference", [2, 3])}


def test_a_parent_is_not_read_as_the_start_of_a_difference():
    assert sums_of("Boats|9315|9722 \n Sail|2104|2311 \n Motor|7211|7411") == {0: ("sum", [1, 2])}


def test_a_total_skips_the_shares_between_its_parts():
    text = """North|4121|7712 \n share|33%|41% \n South|1397|2205 \n share|12%|17% \n East|2633|9154
        Whole|8151|19071"""
    assert sums_of(text) == {5: ("sum", [0, 2, 4])}


def test_a_sum_by_chance_loses_to_the_total_that_counts_it_beside_its_parts():
    records = [(1417,), (2763,), (4180,), (951,), (3322,)]
    assert sums_of(named([*records, added(records)])) == {5: ("sum", [0, 1, 2, 3, 4])}


def test_rows_of_one_name_add_up_across_their_groups():
    text = """Realm|9571|8022 \n Men|4612|3907 \n Women|4959|4115 \n Coast|5440|4731 \n Men|2617|2304
        Women|2823|2427 \n Hills|4131|3291 \n Men|1995|1603 \n Women|2136|1688"""
    assert {at: found for at, found in sums_of(text).items() if at in (1, 2)} == {
        1: ("cross", [4, 7]),
        2: ("cross", [5, 8]),
    }


def test_a_mean():
    assert sums_of("Ann|412|771 \n Cy|139|588 \n Bo|268|912 \n Average|273|757") == {3: ("mean", [0, 1, 2])}


def test_a_ranking_has_no_sums_among_its_rows():
    views = [2210, 977, 431, 288, 143, 97, 46, 31, 15]
    found = sums_of(named([(each, each * 3 // 4) for each in views]))
    assert {kind for kind, _ in found.values()} <= {"near"}


@pytest.mark.parametrize("seed", range(30))
def test_a_planted_total_is_found_on_either_side_whatever_the_signs(seed):
    random = Random(seed)
    least = random.choice([1000, -90_000])
    rows = [[random.randint(least, 99_999) for _ in range(3)] for _ in range(random.randint(3, 60))]
    count = random.randint(2, len(rows))
    below = sums_of(named([*rows, added(rows[-count:])]))
    assert below == {len(rows): ("sum", list(range(len(rows) - count, len(rows))))}
    assert sums_of(named([added(rows[:count]), *rows])) == {0: ("sum", list(range(1, count + 1)))}


@pytest.mark.parametrize(
    "word", ["Total", "Soma", "Suma", "Ensemble", "Insgesamt", "Totale", "Итого", "合计", "合計"]
)
def test_the_word_for_a_total_in_each_language(word):
    assert summary_keyword(word) == "total_only"


@pytest.mark.parametrize("totals", [None, [3, 6, 7]])
def test_a_total_of_subtotals_counts_a_lone_row_that_is_nil_in_most_columns(totals):
    cash = (27190, 0, 0, 0, 18231)
    near = [(7781, 1052, 3317, 6173, 5129), (5152, 2741, 1933, 4412, 2377)]
    far = [(16152, 4531, 5168, 15679, 2123), (5431, 9327, 2726, 5159, 1554)]
    rows = [cash, *near, added(near), *far, added(far), added([cash, *near, *far])]
    names = ["Cash", "Funds", "Bills", "Subtotal", "Bonds", "Loans", "Subtotal", "Total"]
    grid = grid_of(as_csv("\n".join("|".join(map(str, [name, *row])) for name, row in zip(names, rows))))
    assert list(Figures(grid.rows, totals=totals).sums[7].parts) == [0, 3, 6]
