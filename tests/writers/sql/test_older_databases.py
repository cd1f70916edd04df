"""Databases of earlier releases, and those that scripts fill, have only a label for each source.

The fixtures were loaded from the files below: `north south` apart, merged and appended, and `sales.csv` from
inside `north`. 2715f54 also made a table `updated`.
"""

import pytest

from tablecrf.cli.output import write_tables
from tablecrf.errors import OutputError
from tests.support import ROOT

in_sqlite = pytest.mark.parametrize("target", ["sqlite"], indirect=True)
HEADER = "Shop,Sales,Fee"


@pytest.fixture(autouse=True)
def files(project):
    project.save("north/sales.csv", "Ayr,1,", "Bath,2,", "Cork,4,", "Total,7,", header=HEADER)
    project.save("south/sales.csv", "Ayr,30,", "Bath,40,", header=HEADER)
    project.save("east/sales.csv", "Ayr,500,", "Bath,600,", header=HEADER)


@pytest.fixture(params=["34c6e69", "2715f54"])
def old(request, project):
    assert project.target.load((ROOT / f"tests/fixtures/database-{request.param}.sql").read_text()) == ""
    return project


def change_north(project):
    project.save("north/sales.csv", 'Ayr,8,"1,200.00"', "Bath,9,9.50", header=HEADER)


@in_sqlite
def test_tables_of_one_source_each(old):
    change_north(old)
    before = old.everything()
    for _ in range(2):
        old.update("east", "north", "south", name=None)
        assert list(map(old.figures, ("sales", "sales_2", "sales_3"))) == [[8, 9], [30, 40], [500, 600]]
    assert (old.figures("sales_totals"), old.target.query("SELECT sum(fee) FROM sales")) == ([], [(1209.5,)])
    assert all(old.everything()[name] == before[name] for name in ("merged_sales", "inside_sales"))


@in_sqlite
def test_a_merged_table(old, tmp_path):
    old.relocate(tmp_path / "moved")
    change_north(old)
    old.update("sales.csv", inside="north", name="merged_sales")
    old.move("south", "archive")
    old.update("archive", "east", name="merged_sales")
    assert (old.figures("merged_sales"), old.figures("merged_sales_totals")) == ([8, 9, 30, 40, 500, 600], [])


@in_sqlite
def test_a_table_with_a_key_gains_a_source(old):
    old.update("east")
    old.update("north")
    assert old.figures() == [1, 2, 4, 500, 600]


@in_sqlite
def test_appended_sources_are_updated_together_or_not_at_all(old):
    change_north(old)
    with pytest.raises(OutputError, match="nothing to tell them apart"):
        old.update("north", name="appended_sales")
    assert old.figures("appended_sales") == [1, 2, 4, 30, 40]
    old.update("north", "south", name="appended_sales")
    assert old.figures("appended_sales") == [8, 9, 30, 40]


@in_sqlite
def test_a_label_from_an_unknown_folder_is_settled_by_the_rows(old):
    before = old.everything()
    with pytest.raises(OutputError, match="cannot be told"):
        old.update("sales.csv", inside="south", name="inside_sales")
    assert old.everything() == before
    old.update("north", name="inside_sales")
    old.update("sales.csv", inside="south", name="inside_sales")
    assert old.figures("inside_sales") == [1, 2, 4, 30, 40]


@in_sqlite
def test_or_by_giving_every_file_that_it_may_be(old):
    change_north(old)
    with pytest.raises(OutputError, match="cannot be told"):
        old.update("north", name="inside_sales")
    old.update("east", "north", "south", name="inside_sales")
    assert old.figures("inside_sales") == [8, 9, 30, 40, 500, 600]


@in_sqlite
def test_an_emptied_file_empties_only_the_table_of_its_own_name(old):
    old.sales("north/sales.csv")
    old.update("north", name=None)
    assert (old.figures(), old.figures("sales_totals"), len(old.figures("merged_sales"))) == ([], [], 5)


def test_a_database_that_a_script_has_filled(project, tmp_path, monkeypatch):
    monkeypatch.chdir(project.folder)
    script = tmp_path / "load.sql"
    write_tables(
        ["north", "south"], {"output": str(script), "name": "sales", "dialect": project.target.dialect}
    )
    assert project.target.load(script.read_text()) == ""
    change_north(project)
    project.move("south", "archive")
    project.update("north", "archive")
    assert project.figures() == [8, 9, 30, 40]
