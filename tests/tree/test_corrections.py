import json

import pytest

import tablecrf

SOURCE = "Name,Count\nNorth,30\n  Alnby,12\n  Brora,18\nCorrie,5\nThe old mill by the river and,\nweir,7\n"


def corrected(tmp_path, **keys):
    (tmp_path / "farms.csv").write_text(SOURCE)
    line = {"document": "farms.csv", "table": 0, "kind": "vertical", "rows": "HADDDDD", **keys}
    (tmp_path / "labels.jsonl").write_text(json.dumps(line))
    (table,) = tablecrf.extract(tmp_path / "farms.csv", labels=tmp_path / "labels.jsonl")
    return table


def test_a_row_is_moved_under_a_parent_or_to_the_top(tmp_path):
    assert [row[2] for row in corrected(tmp_path).rows] == ["North", "North", None, None]
    table = corrected(tmp_path, parents={"5": 2, "4": None})
    assert [row[2] for row in table.rows] == ["North", None, "North", None]


def test_rows_are_joined_or_kept_apart(tmp_path):
    assert len(corrected(tmp_path, joins={"6": None}).rows) == 5
    table = corrected(tmp_path, joins={"6": 5})
    assert [row[0] for row in table.rows][2:] == ["Corrie The old mill by the river and", "weir"]
    assert table.warnings == []


def test_a_record_that_is_joined_to_a_heading_stays_a_record(tmp_path):
    table = corrected(tmp_path, rows="HADDDGD", joins={"7": 6})
    assert table.rows[-1][:2] == ("The old mill by the river and weir", 7)


def test_joined_figures_get_columns_of_their_own(tmp_path):
    table = corrected(tmp_path, joins={"4": 3})
    assert table.rows[0] == ("Alnby", 12, "Brora", 18, "North")


def test_the_figures_of_a_third_joined_row_do_not_run_into_one_number(tmp_path):
    (tmp_path / "farms.csv").write_text("Name,Count\nAsh,10\nElm,12\nOak,345\nYew,9\n")
    line = {"document": "farms.csv", "table": 0, "rows": "HDDDD", "joins": {"3": 2, "4": 2}}
    (tmp_path / "labels.jsonl").write_text(json.dumps(line))
    (table,) = tablecrf.extract(tmp_path / "farms.csv", labels=tmp_path / "labels.jsonl")
    assert table.rows[0] == ("Ash Oak", "10; 345", "Elm", 12)


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"parents": {"3": 4, "4": 3}}, "back to itself"),
        ({"joins": {"3": 3}}, "back to itself"),
        ({"parents": {"3": 40}}, "does not have rows 3 and 40"),
        ({"parents": ["3"]}, "must give a row number"),
        ({"joins": {"x": 2}}, "must give a row number"),
    ],
)
def test_a_correction_that_cannot_hold_is_an_error(tmp_path, keys, cause):
    with pytest.raises(tablecrf.TablecrfError, match=cause):
        corrected(tmp_path, **keys)
