"""`--rename`, `--columns`, `--name`, `--from-source` and `--from-text`."""

from datetime import date

import pytest

import tablecrf

DATE = {"date": r"(\d\d-\d\d-\d{4})"}


@pytest.fixture
def days(tmp_path):
    pages = {
        "02-04-2024": "Code,Cases*\nA1,40\nB2,95\nC3,27\nTotal,162",
        "03-04-2024": "Code,Confirmed cases\nA1,44\nB2,97\nC3,30\nTotal,171",
        "13-04-2024": "Tests,Code,Cases\n500,A1,51\n700,B2,99\n300,C3,38",
    }
    for day, text in pages.items():
        (tmp_path / f"report-{day}.csv").write_text(text)
    return tmp_path


def names(table):
    return [column.name for column in table.columns]


def test_days_become_one_dated_table(days):
    (table,) = tablecrf.extract(
        days, name="Daily cases", rename={"confirmed CASES": "cases"}, from_source=DATE
    )
    assert (table.name, names(table)) == ("daily_cases", ["tests", "code", "cases", "source", "date"])
    assert [(row[0], row[2], row[4]) for row in table.rows[::3]] == [
        (None, 40, date(2024, 4, 2)),
        (None, 44, date(2024, 4, 3)),
        (500, 51, date(2024, 4, 13)),
    ]
    assert [row[2::2] for row in table.aggregates] == [(162, date(2024, 4, 2)), (171, date(2024, 4, 3))]


def test_a_header_that_drifts_is_kept_and_the_warning_has_the_rename(days):
    (table,) = tablecrf.extract(days, name="cases")
    assert [row[names(table).index("confirmed_cases")] for row in table.rows[::3]] == [None, 44, None]
    assert any("--rename confirmed_cases=cases" in warning for warning in table.warnings)


def test_row_kind_comes_before_the_columns_that_say_where_a_record_is_from(days):
    options = {"name": "cases", "rename": {"confirmed_cases": "cases"}, "from_source": DATE}
    inline = tablecrf.extract(days, totals="inline", **options)[0].to_pandas()
    assert list(inline.columns)[-3:] == ["row_kind", "source", "date"]
    assert list(inline.index[inline.row_kind == "total"]) == [3, 7]
    assert tablecrf.extract(days, **options)[0].to_pandas(totals=True).equals(inline)


def test_one_named_table_gains_no_column_and_a_rename_moves_its_key_and_marks(days):
    renames = {"code": "Area code", "Cases": "n", "absent": "x"}
    (table,) = tablecrf.extract(days / "report-02-04-2024.csv", name="one", rename=renames)
    assert (table.name, names(table), table.primary_key) == ("one", ["area_code", "n"], ["area_code"])
    assert ([mark.column for mark in table.marks], table.warnings) == (["n"], [])


def test_a_rename_never_puts_two_columns_under_one_name(days):
    page = days / "report-13-04-2024.csv"
    (table,) = tablecrf.extract(page, rename={"tests": "cases"})
    assert (names(table), len(table.warnings)) == (["tests", "code", "cases"], 1)
    (swapped,) = tablecrf.extract(page, rename={"tests": "cases", "cases": "tests"})
    assert names(swapped) == ["cases", "code", "tests"]


def test_a_type_may_be_given_for_a_new_name(days):
    options = {"rename": {"Confirmed cases": "cases"}, "from_source": {"day": r"report-(\d+)"}}
    tables = tablecrf.extract(days, types={"cases": "text", "day": "integer"}, **options)
    assert tables[1].rows[0] == ("A1", "44", 3)


def test_a_location_that_does_not_match_gives_an_empty_cell_and_a_warning(days):
    (table,) = tablecrf.extract(days / "report-13-04-2024.csv", from_source={"year": "2024", "q": "Q[1-4]"})
    assert table.rows[0][-2:] == (2024, None)
    assert "does not match 'Q[1-4]'" in table.warnings[-1]


def test_a_column_of_flags_is_renamed_with_its_own(tmp_path):
    (tmp_path / "1.csv").write_text("Code,Cases\nA1,40 p\nB2,95\nC3,27")
    (tmp_path / "2.csv").write_text("Code,Confirmed\nA1,44\nB2,97 e\nC3,30")
    (table,) = tablecrf.extract(tmp_path, name="all", flags=True, rename={"Confirmed": "cases"})
    assert names(table) == ["code", "cases", "cases_flag", "source"]
    assert [row[2] for row in table.rows] == ["p", None, None, None, "e", None]


def test_a_year_to_rename_may_be_a_number():
    (table,) = tablecrf.extract(b"Port,2023,2024\nAyr,40,44\nCork,95,97", rename={2024: "latest"})
    assert names(table) == ["port", "_2023", "latest"]


def test_declared_columns_pick_the_tables_and_their_order(days):
    (days / "other.csv").write_text("Code,Deaths\nA1,4\nB2,9\nC3,2")
    options = {"name": "all", "rename": {"confirmed_cases": "cases"}, "totals": "inline", "from_source": DATE}
    (table,) = tablecrf.extract(days, columns="CASES, code", **options)
    assert names(table) == ["cases", "code", "row_kind", "source", "date"]
    assert (len(table.rows), table.rows[0][:3], table.warnings) == (11, (40, "A1", "record"), [])
    (dated,) = tablecrf.extract(days, columns=["date", "code", "source", "cases"], **options)
    assert names(dated) == ["date", "code", "cases", "row_kind", "source"]
    assert dated.rows[0][:3] == (date(2024, 4, 2), "A1", 40)


def test_what_goes_with_a_column_that_is_not_declared_goes_too():
    text = b"Code,2023,2024\nA1,40 p,41 e\nB2,95,97\nC3,27*,30"
    (table,) = tablecrf.extract(text, columns=[2024], flags=True)
    assert (names(table), table.primary_key) == (["_2024", "_2024_flag"], [])
    assert {mark.column for mark in table.marks} <= {"_2024"}


def test_a_header_that_two_columns_have_is_warned_of():
    (table,) = tablecrf.extract(b"Port,Tons,Tons\nAyr,40,44\nCork,95,97", columns="Tons")
    assert table.rows == [(40,), (95,)]
    assert "also heads tons_2" in table.warnings[0]


def test_declared_columns_that_no_table_has_are_an_error_that_names_the_nearest(days):
    with pytest.raises(tablecrf.TablecrfError, match=r"13-04-2024.csv, which has: tests, code, cases"):
        tablecrf.extract(days, columns="tests,code,deaths")


def test_each_part_of_a_merged_table_has_the_text_of_its_own_title_or_notes():
    body = "<table><tr><th>Item<th>Sum<tr><td>Rent<td>400<tr><td>Gas<td>95<tr><td>Tax<td>27</table>"
    page = (
        f"<h2>Account 0042</h2><p>As of 02/04/2024</p>{body}"
        f"<h2>Savings</h2><p>Account 1377</p><p>As of 13/04/2024</p>{body}<h2>Other</h2>{body}"
    )
    patterns = {"account": r"Account (\d+)", "day": r"As of (\S+)"}
    (table,) = tablecrf.extract(page, name="all", from_text=patterns)
    found = [("0042", date(2024, 4, 2)), ("1377", date(2024, 4, 13)), (None, None)]
    assert [row[-2:] for row in table.rows[::3]] == found
    assert "whose title and notes do not match" in table.warnings[-1]
    assert tablecrf.extract(page, from_text=patterns)[1].rows[0] == ("Rent", 400, 1377, date(2024, 4, 13))
