import random

import pytest

from tablecrf.schema.names import Namer, column_names, table_name
from tablecrf.table import Table


def assigned(wanted, prefix=""):
    namer = Namer(prefix)
    tables = [
        Table(name=table_name(name), source="", table=0, kind="vertical", title=None, columns=[], rows=[])
        for name in wanted
    ]
    for table in tables:
        namer.assign(table)
    return [table.name for table in tables]


@pytest.mark.parametrize(
    ("header", "name"),
    [
        ("Fläche (km²)", "flache_km2"),
        ("Łódź & Tromsø", "lodz_and_tromso"),
        ("Район", "район"),
        ("ガス料金", "ガス料金"),
        ("जनसंख्या", "जनसंख्या"),
        ("pH>7", "ph_gt_7"),
        ("%", "percent"),
        ("65+", "_65_plus"),
        ("xmin", "xmin_"),
        ("🙂", "column_1"),
    ],
)
def test_column_names(header, name):
    assert column_names([header]) == [name]


def test_clashes_are_numbered():
    assert column_names(["A", "a", "a 2", "A"]) == ["a", "a_2", "a_2_2", "a_3"]


def test_long_headers_keep_the_words_that_differ():
    start = "Share of households that told the survey they were satisfied with the "
    first, second = column_names([start + "bin collection", start + "bus service"])
    assert first.startswith("share_of_households") and first.endswith("_bin_collection")
    assert second.endswith("_bus_service")


def test_table_names_leave_room_for_totals_and_avoid_reserved_ones():
    assert assigned(["Sales", "Sales totals", "Sales", "sqlite master", "tablecrf catalog", "Con"]) == [
        "sales",
        "sales_totals_2",
        "sales_2",
        "_sqlite_master",
        "_tablecrf_catalog",
        "_con",
    ]
    assert assigned(["Sales totals", "Sales"]) == ["sales_totals", "sales_2"]
    assert assigned(["2024 sales"], "Run 1_") == ["run_1_2024_sales"]


def test_any_text_gives_valid_unique_names():
    chance = random.Random(1)
    pieces = [
        "a",
        "B",
        "é",
        "İ",
        "ß",
        "表",
        "𠀀",
        "я",
        " ",
        "_",
        "1",
        '"',
        "\0",
        "totals",
        "long words " * 4,
        "表" * 25,
    ]
    texts = ["".join(chance.choices(pieces, k=chance.randrange(8))) for _ in range(3000)]
    tables = assigned(texts)
    for found in (column_names(texts), tables + [f"{name}_totals" for name in tables]):
        assert len({name.casefold() for name in found}) == len(found)
        for name in found:
            assert 0 < len(name.encode()) <= 63 and name.isidentifier() and max(name) <= "\uffff"
            assert "__" not in name
