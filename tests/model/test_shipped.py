"""What the shipped model makes of small tables, with a marked header, with none, and as CSV."""

from functools import partial
from random import Random

import pytest

import tablecrf
from tablecrf.model import shipped_model
from tablecrf.regions.rows import label_rows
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
    "a sum by chance": ("Product|Sold \n Tea|10 \n Coffee|20 \n Cake|30", "HDDD"),
    "a series": ("Year|Sales \n 2019|100 \n 2020|200 \n 2021|300 \n 2022|600", "HDDDD"),
    "a sum by chance that the total counts too": (
        "Depot|Vans \n Leeds|14 \n Hull|27 \n York|41 \n Bath|9 \n Derby|33 \n Ely|6 \n Total|130",
        "HDDDDDDA",
    ),
    "a sum with no name that the total counts for its parts": (
        "Depot|Vans \n Leeds|142 \n Hull|271 \n Ely|68 \n Bath|95 \n Shires|576 \n City|433 \n Total|1009",
        "HDDDDADA",
    ),
    "a wider band below the narrow ones": (
        "Age|Men|Women|Both \n 0-14|9132|8711|17843 \n 15-39|15377|14926|30303 \n "
        "40-64|16218|16654|32872 \n 65-79|6143|6987|13130 \n 80+|1822|3051|4873 \n "
        "School age|6410|6122|12532 \n 15-64|31595|31580|63175",
        "HDDDDDDA",
    ),
    "an amount that looks like a year among the parts of a sum": (
        "Port|Tonnes \n Aden|3120 \n Beira|1984 \n Cork|765 \n Doha|4410 \n Coast|10279 \n "
        "Erie|2530 \n Faro|618 \n Gdynia|2007 \n Lakes|5155",
        "HDDDDADDDA",
    ),
    "a pivot table in which a parent has one child": (
        "Row Labels|Sum of Sales \n East|5237 \n Chairs|1230 \n Desks|4007 \n North|812 \n Chairs|812 \n "
        "West|7411 \n Chairs|2111 \n Desks|3300 \n Lamps|2000 \n Grand Total|13460",
        "HADDADADDDA",
    ),
    "statistics below the records": (
        "Pupil|Quiz|Exam \n Ann|8|71 \n Bo|6|64 \n Cy|9|88 \n Di|7|59 \n "
        "Mean|7.5|70.5 \n Min|6|59 \n Max|9|88",
        "HDDDDAAA",
    ),
    "people called Min and Max": (
        "Name|Age|Score \n Ann|31|70 \n Bo|45|64 \n Cy|28|88 \n Min|33|59 \n Max|52|61",
        "HDDDDD",
    ),
    "years without figures": (
        "Year|Barley|Oats \n 1991|412|97 \n 1992|| \n 1993|| \n 1994|388|104 \n 1995|| \n 1996|431|88",
        "HDDDDDD",
    ),
    "indicators": (
        "Indicator|Value \n Area (km²)|4,210 \n Rainfall (mm a year)|812 \n Doctors per 1,000|2.4 \n "
        "Total fertility (births a woman)|1.7 \n Forest (% of land)|38",
        "HDDDDD",
    ),
    "totals named in the second column": (
        "Site|Shift|Hours|Units \n Kiln|Day|312|4180 \n Kiln|Night|288|3655 \n Kiln|All|600|7835 \n "
        "Mill|Day|405|9120 \n Mill|Night|377|8473 \n Mill|All|782|17593",
        "HDDADDA",
    ),
    "a total that is spread over its cell": (
        "品目|数量 \n りんご|12 \n みかん|30 \n なし|7 \n 合 計|49",
        "HDDDA",
    ),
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
    assert label_rows(grid_of(saved(text)), "vertical", shipped_model()).labels == labels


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


def test_a_last_record_that_is_named_like_a_total_is_kept_or_doubted():
    text = "Firm|Staff \n Acme Ltd|120 \n Brightway|40 \n Norwood|66 \n Total Care|85"
    (table,) = tablecrf.extract(as_csv(text))
    assert len(table.rows) == 4 or (table.verdict, table.doubtful_rows) == ("check", [5])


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
    labels, confidence = label_rows(grid_of(as_csv("\n".join(lines))), "vertical", shipped_model())
    assert labels == "H" + "D" * 4500 + "A"
    assert len(confidence) == 4502
