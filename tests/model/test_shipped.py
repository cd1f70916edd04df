"""What the shipped model makes of small tables, with a marked header, with none, and as CSV."""

from functools import partial
from random import Random

import pytest

import tablecrf
from tablecrf.model import shipped_model
from tests.grids import as_csv, as_html, grid_of

FORMATS = pytest.mark.parametrize(
    "saved", [partial(as_html, header="th"), as_html, as_csv], ids=["th", "td", "csv"]
)
LABELLED = {
    "two columns": ("Name|Age \n Ann|31 \n Bob|45", "HDD"),
    "only words": ("City|Country \n Paris|France \n Lima|Peru", "HDD"),
    "a total": ("Item|Qty \n Pens|12 \n Paper|30 \n Total|42", "HDDA"),
    "a total with no name": (
        "Item|Qty|Cost \n Pens|12|3.50 \n Paper|30|12.00 \n Ink|2|40.25 \n |44|55.75",
        "HDDDA",
    ),
    "a total first": (
        "Region|2022|2023 \n Norway|1253|1347 \n Oslo|702|764 \n Bergen|351|372 \n Bodø|200|211",
        "HADDD",
    ),
    "an average": ("Student|Maths|Art \n Ann|80|70 \n Bob|60|90 \n Cy|70|65 \n Average|70|75", "HDDDA"),
    "Japanese": ("品目|数量|金額 \n りんご|12|3,400 \n みかん|30|5,100 \n 合計|42|8,500", "HDDA"),
    "a namesake": (
        "Firm|Staff|Sites \n Acme|120|3 \n Total Care|85|2 \n Brightway|40|1 \n Norwood|66|4",
        "HDDDD",
    ),
    "a namesake last": ("Firm|Staff \n Acme Ltd|120 \n Brightway|40 \n Norwood|66 \n Total Care|85", "HDDDD"),
    "a sum by chance": ("Product|Sold \n Tea|10 \n Coffee|20 \n Cake|30", "HDDD"),
    "a series": ("Year|Sales \n 2019|100 \n 2020|200 \n 2021|300 \n 2022|600", "HDDDD"),
    "not available": ("Land|2019|2020|2021 \n Malta|41|44|47 \n Monaco|:|:|: \n Norway|52|58|55", "HDDD"),
    "groups": (
        "Team|Staff \n North| \n Sales|12 \n IT|5 \n Legal|3 \n South| \n Sales|9 \n IT|2",
        "HGDDDGDD",
    ),
}


@FORMATS
@pytest.mark.parametrize("name", LABELLED)
def test_labels(name, saved):
    text, labels = LABELLED[name]
    assert shipped_model().tag(grid_of(saved(text)), "vertical")[0] == labels


@FORMATS
@pytest.mark.parametrize(
    ("text", "first_column"),
    [
        ("Name|Ann|Bob|Cy \n Age|31|45|28 \n City|Oslo|Lima|Paris", ["Ann", "Bob", "Cy"]),
        ("Plan|Basic|Pro \n Price|$5|$15 \n Users|1|10 \n Support|Email|Phone", ["Basic", "Pro"]),
        ("Team|W|L \n Lions|10|2 \n Bears|8|4 \n Team|W|L \n Owls|1|11", ["Lions", "Bears", "Owls"]),
        ("Town|Pop|Area \n Ashby|1200|14.2 \n Brill|–|9.1 \n Cole|n/a|n/a", ["Ashby", "Brill", "Cole"]),
    ],
)
def test_only_a_horizontal_table_is_turned(text, first_column, saved):
    (table,) = tablecrf.extract(saved(text))
    assert [row[0] for row in table.rows] == first_column


@pytest.mark.parametrize("seed", range(40))
def test_a_plain_list_loses_no_record_to_a_sum_by_chance(seed):
    random = Random(seed)
    figure = random.choice(
        [
            lambda: f"{random.randint(1, 40)}.99",
            lambda: str(random.randint(0, 30)),
            lambda: str(int(10 ** random.uniform(1, 5))),
        ]
    )

    def word():
        return "".join(random.choices(["ka", "lo", "mi", "ran", "tes", "vo", "bur"], k=3)).title()

    lines = [f"{word()}|{word()}|{figure()}" for _ in range(random.choice([8, 40, 200]))]
    (table,) = tablecrf.extract(as_csv("\n".join(["Name|Town|Amount", *lines])))
    assert len(table.rows) == len(lines)


def test_a_long_table_is_tagged_across_windows():
    random = Random(0)
    amounts = [random.randint(1000, 9999) for _ in range(4500)]
    lines = [
        "Name|Amount",
        *(f"Shop {at}|{each}" for at, each in enumerate(amounts)),
        f"Total|{sum(amounts)}",
    ]
    labels, confidence = shipped_model().tag(grid_of(as_csv("\n".join(lines))))
    assert labels == "H" + "D" * 4500 + "A"
    assert len(confidence) == 4502
