from random import Random

import pytest

from tablecrf.features.arithmetic import means, sweep
from tablecrf.features.frozen_words import summary_keyword


def totals(rows, differences=False):
    """For each row that adds up, the number of its parts."""
    vectors = [tuple(map(float, row)) for row in rows]
    found = sweep(vectors, [0] * len(rows), [False] * len(rows), differences=differences)
    matches = found.differences if differences else found.sums
    return {at: match.parts for at, match in enumerate(matches) if match.convincing}


def added(rows):
    return tuple(map(sum, zip(*rows)))


def test_nested_subtotals_and_their_total():
    north, south = [(412, 77), (139, 58), (263, 91)], [(821, 34), (157, 66)]
    rows = [*north, added(north), *south, added(south), added(north + south)]
    assert totals(rows) == {3: 3, 6: 2, 7: 2}


def test_rounding_and_a_missing_value_are_allowed_but_a_wrong_sum_is_not():
    parts = [(4121, 7712), (1397, 0), (2633, 9154)]
    assert totals([*parts, (8152, 16865)]) == {3: 3}
    assert totals([*parts, (8251, 16966)]) == {}


def test_a_difference():
    assert totals([(5231, 4817), (3142, 2956), (2089, 1861)], differences=True) == {2: 2}


def test_a_mean():
    vectors = [(412.0, 771.0), (139.0, 588.0), (268.0, 912.0), (273.0, 757.0)]
    assert [match.convincing for match in means(vectors, [True, False, False, False])] == [0, 0, 0, 1]


@pytest.mark.parametrize("seed", range(30))
def test_a_planted_total_is_found_wherever_its_run_starts(seed):
    random = Random(seed)
    rows = [[random.randint(1000, 99_999) for _ in range(3)] for _ in range(random.randint(3, 60))]
    start = random.randrange(len(rows) - 1)
    assert totals([*rows, added(rows[start:])])[len(rows)] == len(rows) - start


@pytest.mark.parametrize(
    "word", ["Total", "Soma", "Suma", "Ensemble", "Insgesamt", "Totale", "Итого", "合计", "合計"]
)
def test_the_word_for_a_total_in_each_language(word):
    assert summary_keyword(word) == "total_only"
