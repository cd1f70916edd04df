from tests.schema.helpers import as_html, extraction, headers


def nested(inner, kind, labels, outer_kind="vertical"):
    page = as_html([["Shop", "Stock"], *([shop, cell] for shop, cell in zip("ab", inner))])
    return extraction(page, {0: (outer_kind, "HDD"), 1: (kind, labels), 2: (kind, labels)})


def test_nested_pairs_give_columns():
    inner = [as_html([["Tea", str(n)], ["Jam", str(n + 1)]]) for n in (1, 5)]
    (table,) = nested(inner, "attribute_value", "DD").tables
    assert (headers(table), table.rows) == (["Shop", "Stock Tea", "Stock Jam"], [("a", 1, 2), ("b", 5, 6)])


def test_nested_records_repeat_the_outer_one_and_text_beside_them_stays():
    inner = ["counted " + as_html([["Item", "N"], ["tea", str(n)], ["jam", "2"]]) for n in (1, 5)]
    (table,) = nested(inner, "vertical", "HDD").tables
    assert headers(table) == ["Shop", "Stock", "Stock Item", "Stock N"]
    assert table.rows[1:3] == [("a", "counted", "jam", 2), ("b", "counted", "tea", 5)]
    assert "records repeat" in table.warnings[0]


def test_a_widget_gives_only_its_text():
    (table,) = nested([as_html([["", "41"]]), as_html([["", "38"]])], "vertical", "D").tables
    assert table.rows == [("a", 41), ("b", 38)]


def test_a_nested_table_with_totals_is_written_by_itself():
    inner = [as_html([["Item", "N"], ["tea", "1"], ["Total", "1"]])] * 2
    assert [table.table for table in nested(inner, "vertical", "HDA").tables] == [0, 1, 2]


def test_a_table_in_a_layout_is_extracted():
    inner = [as_html([["Item", "N"], ["tea", "1"]])] * 2
    assert [table.rows for table in nested(inner, "vertical", "HD", "formatting").tables] == [
        [("tea", 1)]
    ] * 2
