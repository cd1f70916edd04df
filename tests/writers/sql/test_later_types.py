"""What one load could not know of a column, a later one may show."""

from datetime import date, datetime
from decimal import Decimal

import pytest

from tablecrf.errors import OutputError

in_sqlite = pytest.mark.parametrize("target", ["sqlite"], indirect=True)


def fees(project, file, *cells, **settings):
    rows = [f'{file} {letter},{at * 7},"{cell}"' for at, (letter, cell) in enumerate(zip("ABC", cells), 1)]
    project.save(f"{file}.csv", *rows, header="Shop,Sales,Fee")
    return project.update(f"{file}.csv", **settings)


def stored_fees(project, type):
    rows = project.target.query("SELECT shop, fee FROM sales WHERE fee IS NOT NULL ORDER BY shop")
    return [type(str(fee)) for _, fee in rows]


@pytest.mark.parametrize(("if_exists", "blank"), [("update", ""), ("append", "-")])
def test_a_column_that_was_empty_takes_the_type_of_its_first_values(project, if_exists, blank):
    fees(project, "jan", blank, blank, if_exists=if_exists)
    fees(project, "feb", "1,200.00", "9.50", if_exists=if_exists)
    fees(project, "mar", blank, blank, if_exists=if_exists)
    assert project.target.query("SELECT sum(fee), max(fee), count(*) FROM sales") == [(1209.5, 1200, 6)]


def test_so_do_dates_ticks_and_totals(project):
    header = "Shop,Sales,Fee,Due,Paid"
    project.save("jan.csv", "Ayr,1,,,", "Bath,2,,,", "Cork,4,,,", "Total,7,,,", header=header)
    rows = ['Ayr,1,"1,200",5 May 2024,Yes', "Bath,2,30,6 May 2024,No", "Cork,4,5,,No", 'Total,7,"1,235",,']
    project.save("feb.csv", *rows, header=header)
    project.update("jan.csv")
    project.update("feb.csv")
    types = ["text", "integer", "integer", "date", "boolean", "text"]
    assert ("Bath", 2, 30, date(2024, 5, 6), False, "feb.csv") in project.target.records("sales", types)
    assert project.target.query("SELECT max(fee) FROM sales_totals") == [(1235,)]


def test_an_update_widens_numbers(project):
    fees(project, "apr", "3", "1200000")
    fees(project, "aug", "1.5", "2")
    fees(project, "dec", "0.125", "2")
    assert stored_fees(project, Decimal) == [3, 1200000, 1.5, 2, 0.125, 2]


def test_dates_and_timestamps_meet_in_either_order(project):
    fees(project, "apr", "2024-04-05", "2024-04-06")
    fees(project, "aug", "2024-08-05 10:30", "2024-08-06 11:00")
    fees(project, "dec", "2024-12-05", "2024-12-06")
    moments = stored_fees(project, datetime.fromisoformat)
    assert [(each.month, each.hour) for each in moments] == [
        (4, 0),
        (4, 0),
        (8, 10),
        (8, 11),
        (12, 0),
        (12, 0),
    ]


def test_a_column_is_typed_once_the_value_that_kept_it_text_is_corrected(project):
    fees(project, "jan", "<5", "1,200", "7")
    fees(project, "jan", "4", "1,200", "7")
    assert project.target.query("SELECT sum(fee), max(fee) FROM sales") == [(1211, 1200)]


@in_sqlite
@pytest.mark.parametrize(("first", "settings"), [("007", {}), ("107", {"types": {"fee": "text"}})])
def test_but_not_one_of_codes(project, first, settings):
    fees(project, "jan", first, "112", **settings)
    fees(project, "jan", "131", "112")
    fees(project, "jan", "009", "112")
    assert stored_fees(project, str) == ["009", "112"]


def test_a_failed_load_takes_back_every_change_of_a_column(project):
    project.save("jan.csv", "Ayr,1,-,5", "Bath,2,-,6", header="Shop,Sales,Fee,Cases")
    project.save("feb.csv", "Ayr,1.5,3,<5,a", "Bath,2,4,6,b", header="Shop,Sales,Fee,Cases,Till")
    project.update("jan.csv")
    before = repr(project.everything())
    with pytest.raises(OutputError, match="cannot hold '<5'"):
        project.update("feb.csv")
    assert repr(project.everything()) == before


@pytest.mark.parametrize("others", [[], ["jan.csv"]])
@in_sqlite
def test_the_value_that_is_no_number_gets_the_blame(project, others):
    fees(project, "jan", "10", "50", "90")
    project.save("feb.csv", "Ash,1,2", "Elm,2,<5", "Oak,4,9", header="Shop,Sales,Fee")
    with pytest.raises(OutputError, match="cannot hold '<5'"):
        project.update(*others, "feb.csv")


@in_sqlite
def test_a_column_that_holds_text_stays_text_with_a_warning(project):
    fees(project, "apr", "waived", "due")
    assert "fee stays text" in fees(project, "may", "1,200.00", "9.50")
    assert stored_fees(project, str) == ["waived", "due", "1,200.00", "9.50"]


def test_the_users_own_table_keeps_its_types(project):
    project.target.query("CREATE TABLE sales (shop TEXT, sales INTEGER, fee TEXT)")
    fees(project, "jan", "", "")
    fees(project, "feb", "1,200.00", "9.50")
    assert stored_fees(project, str) == ["1,200.00", "9.50"]


@in_sqlite
def test_indexes_triggers_and_views_outlive_a_change_of_type(project):
    fees(project, "jan", "", "")
    project.target.query("CREATE INDEX by_fee ON sales (fee)")
    project.target.query("CREATE VIEW owed AS SELECT sum(fee) FROM sales")
    project.target.query("CREATE TABLE added (shop TEXT)")
    project.target.query(
        "CREATE TRIGGER t AFTER INSERT ON sales BEGIN INSERT INTO added VALUES (new.shop); END"
    )
    fees(project, "feb", "1,200.00", "9.50")
    assert (project.target.rows("owed"), len(project.target.rows("added"))) == ([(1209.5,)], 2)
    assert project.target.query("SELECT name FROM sqlite_master WHERE type = 'index'") == [("by_fee",)]


@in_sqlite
def test_a_column_of_numeric_affinity_takes_no_text_that_it_would_change(project):
    project.target.query("CREATE TABLE sales (town STRING, zip STRING)")
    project.save("plain.csv", "Ulm,89073", "Jena,77431", header="Town,Zip")
    project.update("plain.csv", if_exists="append")
    project.save("zeros.csv", "Holtsville,00501", "Agawam,01001", header="Town,Zip")
    with pytest.raises(OutputError, match="cannot hold '00501'"):
        project.update("zeros.csv", if_exists="append")
    assert project.target.rows("sales") == [("Ulm", 89073), ("Jena", 77431)]


@pytest.mark.parametrize("if_exists", ["update", "append"])
@in_sqlite
def test_earlier_loads_prove_the_order_of_dates(project, if_exists):
    fees(project, "jan", "03/01/2024", "15/01/2024", if_exists=if_exists)
    assert "guess" not in fees(project, "feb", "05/02/2024", "09/02/2024", if_exists=if_exists)
    assert [day.month for day in stored_fees(project, date.fromisoformat)] == [2, 2, 1, 1]


@in_sqlite
def test_earlier_loads_prove_the_decimal_mark(project):
    fees(project, "apr", "12,5", "7,25")
    fees(project, "may", "1,250", "3,125")
    assert stored_fees(project, float) == [12.5, 7.25, 1.25, 3.125]


@in_sqlite
def test_a_later_load_that_refutes_a_guess_says_so_and_another_update_mends_it(project):
    assert "guess" in fees(project, "feb", "05/02/2024", "09/02/2024")
    assert "feb.csv was loaded with 'mdy'" in fees(project, "jan", "03/01/2024", "15/01/2024")
    project.update("feb.csv")
    assert [day.month for day in stored_fees(project, date.fromisoformat)] == [2, 2, 1, 1]


def test_a_catalog_gains_the_columns_that_it_lacks(project):
    fees(project, "jan", "1", "2")
    project.target.query("ALTER TABLE tablecrf_catalog DROP COLUMN cell")
    fees(project, "feb", "1*", "2")
    assert project.target.query("SELECT cell FROM tablecrf_catalog WHERE entry = 'mark'") == [("C2",)]
