import pytest

from tests.schema.helpers import from_csv


def complaints(text):
    return [warning for warning in from_csv(text)[0].warnings if "does not match" in warning]


def test_a_wrong_total_is_reported_with_its_cell_and_the_sum():
    assert complaints("H Ward|Trees\nD a|120\nD b|85\nD c|210\nA Total|451") == [
        'the total "Total" does not match its records: trees is 451 in B5, but the sum of its 3 rows is 415'
    ]


@pytest.mark.parametrize(
    "body",
    [
        "D a|120|31\nD b|85|44\nD c|210|50\nA Total|415|135",
        "A County|415|135|77\nD a|120|31|1\nD b|85|44|2\nD c|210|50|74",
        "G N\nD a|120|31\nD b|85|44\nA Subtotal|205|75\nG S\nD c|21|5\nD d|40|7\nA Subtotal|71|12",
        "D a|120|31\nD b|85|44\nA East|205|75\nD c|21|5\nD d|40|7\nA West|61|12\nA Grand total|299|87",
        "D a|1.25|3\nD b|2.50|4\nA Total|3.95|7",
    ],
)
def test_wrong_totals(body):
    assert len(complaints("H Ward|Trees|Ponds\n" + body)) == 1


@pytest.mark.parametrize(
    "body",
    [
        "D a|120|31\nD b|85|44\nD c|210|50\nA Total|416|124",
        "D a|120|31.5\nD b|85|44.5\nA Total|205|36.9",
        "D a|120|31\nD b|85|44\nA Average|102.5|37.5",
        "D a|120|[c]\nD b|85|44\nD c|10|12\nA Total|215|99",
        "D a|120|3%\nD b|85|4%\nA Total|205|9%",
        "D Sales|900|800\nD Costs|350|300\nD Tax|50|45\nA Total|500|455",
        "D a|120|31\nD    of which b|85|20\nD c|210|50\nA Total|330|81",
        "D a|120|31\nD b|85|44\nA Subtotal|205|75\nD c|21|5\nA Total|226|80",
        "D a|58000|3\nD b|29000|4\nD c|89000|2\nD d|42100|1\nD e|7300|1\nA Total|225500|11",
    ],
    ids=["rounding", "rate", "mean", "withheld", "percent", "difference", "of which", "nested", "hundreds"],
)
def test_no_false_alarm(body):
    assert complaints("H Ward|Trees|Ponds\n" + body) == []


@pytest.mark.parametrize("word", ["Celkem", "Összesen", "Łącznie", "Σύνολο", "Jumlah", "총계", "合 計"])
def test_a_wrong_total_is_reported_in_any_language(word):
    assert len(complaints(f"H Ward|Trees\nD a|120\nD b|85\nD c|210\nA {word}|451")) == 1


@pytest.mark.parametrize("word", ["Průměr", "Gemiddelde", "Mittelwert", "Ortalama"])
def test_a_column_of_averages_need_not_add_up_in_any_language(word):
    assert complaints(f"H Ward|{word}\nD a|120\nD b|85\nD c|210\nA Total|451") == []
