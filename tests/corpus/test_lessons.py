"""One table is corrected, and another is extracted with those labels."""

import json
import random
import sqlite3
from pathlib import Path

import pytest

from tablecrf.corpus.corrections import load_corrections
from tablecrf.corpus.outline import words_of
from tablecrf.model import shipped_model
from tablecrf.options import Options
from tablecrf.pipeline import extract_document, label_document
from tablecrf.sources.files import read_file
from tests.annotate.desk import Desk, lines, records
from tests.cli.running import call_cli
from tests.support import ROOT

SHOPS = ["Bakery", "Garage", "Chemist", "Grocer", "Florist", "Cinema", "Tailor", "Library"]


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def payments(count, month=1):
    chance = random.Random(count)
    shops = [" ".join(chance.sample(SHOPS, 2)) for _ in range(count)]
    return [
        f"2025-{month:02}-{at % 28 + 1:02},{shop},{chance.uniform(1, 99):.2f}"
        for at, shop in enumerate(shops)
    ]


def statement(count, month=1, name="January"):
    first, last = (
        f"2025-{month:02}-01,Funds on 1 {name},812.40",
        f"2025-{month:02}-28,Limit for {name},500.00",
    )
    return ["Date,Details,Amount", first, *payments(count, month), last]


def write(name, rows):
    Path(name).write_text("\n".join(rows) + "\n")


def correct(rows, labels=None, name="taught.csv", **keys):
    write(name, rows)
    with Path("labels.jsonl").open("a") as file:
        print(
            json.dumps({"document": name, "table": 0, "kind": "vertical", "rows": labels} | keys), file=file
        )


def run(function, rows, taught=True):
    write("next.csv", rows)
    corrections = load_corrections("labels.jsonl") if taught else None
    return function(read_file("next.csv", Options()), Options(), shipped_model(), corrections)


def labels(rows, taught=True):
    return run(label_document, rows, taught)[0].labels


def tables(rows):
    return run(extract_document, rows).tables


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Total for 31st March:", "total for"),
        ("Summe Mai 2024", "summe"),
        ("Sales Q1 FY24", "sales"),
        ("Sub total", "sub total"),
        ("2024年3月合計", "合計"),
        ("n/a", ""),
    ],
)
def test_words_are_without_figures_and_dates(text, words):
    assert words_of(text) == words


@pytest.mark.parametrize("count", [0, 1, 7, 60, 1500])
def test_a_lesson_holds_at_every_length(count):
    correct(statement(9), "HA" + "D" * 9 + "N")
    assert labels(statement(count, 2, "February")) == "HA" + "D" * count + "N"


def test_a_header_is_the_same_apart_from_its_dates():
    correct(["Branch,Staff,Jan 2024,Feb 2024", "Rest,9,4,4", "Ash,1,5,6", "Elm,2,7,9"], "HNDD")
    assert labels(["Branch,Staff,Jan 2025,Feb 2025,Mar 2025", "Rest,1,2,3,4", "Yew,5,6,7,9"]) == "HND"


@pytest.mark.parametrize("header", ["Date,Payee,Amount", "Date,Details,Amount,Balance"])
def test_no_table_of_another_layout_changes(header):
    correct(statement(9), "HN" + "D" * 9 + "N")
    other = [header, *statement(5)[1:]]
    assert run(extract_document, other).lessons == {}
    assert labels(other) == labels(other, taught=False)


def test_a_header_of_dates_alone_needs_the_same_rows():
    correct([",2023,2024", "Rest,5,6", "Ash,1,9", "Elm,7,2", "Oak,3,3"], "HNDDD")
    assert labels([",2024,2025", "Rest,8,6", "Ash,1,9", "Elm,7,2"]) == "HNDD"
    assert not run(extract_document, [",2024,2025", "Rest,8,6", "Tea,1,9", "Rice,7,2", "Salt,4,4"]).lessons


def test_a_header_of_one_name_needs_a_row_in_common_that_is_no_plain_total():
    correct(["Branch,Jan 2024,Feb 2024", "Target,5,6", "Ash,1,9", "Elm,7,2", "Total,8,11"], "HNDDA")
    later = ["Branch,Mar 2024,Apr 2024", "Target,4,4", "Yew,2,3", "Oak,5,9", "Fir,1,1", "Total,8,13"]
    assert labels(later) == "HNDDDA"
    assert not run(extract_document, [later[0], *later[2:]]).lessons


def test_a_row_that_was_corrected_to_a_record_stays_one():
    correct(["Firm,Staff", "Acme,10", "Birch,20", "Total,30"], "HDDD")
    later = ["Firm,Staff", "Acme,11", "Birch,21", "Cole,5", "Total,37"]
    assert (labels(later, taught=False), labels(later)) == ("HDDDA", "HDDDD")


def test_words_that_had_two_labels_teach_nothing():
    correct(["Firm,Staff", "Other,10", "Birch,20", "Other,7", "Cole,4"], "HNDDD")
    assert labels(["Firm,Staff", "Other,10", "Birch,21", "Cole,4"]) == "HDDD"


def test_several_tables_of_a_layout_teach_together_and_a_person_overrules_a_model():
    correct(["Firm,Staff", "Rest,1", "Acme,10", "Misc,3"], "HNDN", "a.csv")
    correct(["Firm,Staff", "Misc,3", "Acme,10", "Whole,9"], "HDDA", "b.csv")
    correct(["Firm,Staff", "Rest,1", "Acme,10", "Memo,4"], "HDDN", "c.csv", labelled_by="model")
    assert labels(["Firm,Staff", "Rest,2", "Misc,3", "Acme,8", "Whole,7", "Memo,5"]) == "HNDDAN"


def test_a_tables_own_line_goes_before_a_lesson_and_a_persons_before_a_models():
    rows = ["Firm,Staff", "Rest,1", "Acme,10", "Memo,3"]
    correct([*rows, "Cole,1"], "HNDNN")
    correct(rows, "HDD?", "next.csv")
    correct(rows, "HADD", "next.csv", labelled_by="model")
    assert labels(rows) == "HDDN"


def test_a_row_without_words_goes_by_its_place_at_the_edge():
    correct(["Date,Details,Amount", *payments(6), ",,77.10"], "HDDDDDDA")
    assert (
        labels(["Date,Details,Amount", *payments(11), ",,5.00", "Printed by the bank"])[:-1]
        == "H" + "D" * 11 + "A"
    )
    assert labels(["Date,Details,Amount", *payments(4)]) == "HDDDD"


def test_a_record_with_the_words_of_a_taught_row_is_not_lost_silently():
    correct(statement(9), "HA" + "D" * 9 + "A")
    rows = statement(12)
    rows.insert(6, "2025-01-05,Limit for 2,19.99")
    (table,) = tables(rows)
    assert table.verdict == "check"
    assert [each.rows for each in table.findings if each.code == "doubtful_lesson"] == [[7], [16]]


def test_a_heading_does_not_take_a_record_of_its_name():
    correct(["Item,Cost", "Cash,", "Till,4", "Safe,9"], "HGDD")
    assert labels(["Item,Cost", "Till,4", "Cash,12", "Safe,9"]) == "HDDD"


def test_a_constant_column_may_differ_from_file_to_file():
    def rows(measure, *places):
        return [
            "Place,Measure,Value",
            *(f"{place},{measure},{at * 7 % 5}" for at, place in enumerate(places)),
        ]

    correct(rows("Rain", "Ash", "Vale", "Elm", "Oak"), "HDADD")
    assert labels(rows("Hours of sun", "Ash", "Yew", "Vale", "Elm", "Oak")) == "HDDADD"


def test_a_table_with_no_header():
    correct(payments(5), "DDDDD", column_settings=[{"column": "column_3", "name": "amount"}])
    (table,) = tables(payments(8, 2))
    assert (len(table.rows), table.columns[2].name) == (8, "amount")
    assert not run(extract_document, ["Day,Shop,Paid", *payments(8, 2)]).lessons


def test_parents_joins_and_columns_carry_over():
    rows = ["Item,Cost", "Fruit,50", "Pears,4", "picked by hand,", "Salt,9"]
    settings = [{"column": "cost", "name": "price", "type": "text"}]
    correct(rows, "HDDDD", parents={"3": 2}, joins={"4": 3}, column_settings=settings)
    (table,) = tables([rows[0], "Rice,1", *rows[1:]])
    assert [column.name for column in table.columns] == ["item", "price", "row_group"]
    assert ("Pears picked by hand", "4", "Fruit") in table.rows


def test_the_kind_carries_over():
    correct(["Name,Ann,Bob", "Age,31,45", "Town,Ash,Elm"], kind="horizontal")
    assert tables(["Name,Cy,Di,Ed", "Age,1,2,3", "Town,Oak,Yew,Fir"])[0].rows[2] == ("Ed", 3, "Fir")


def test_ranges_move_and_grow_but_stop_where_they_did():
    def sheet(towns, rivers):
        return ["Town,People", *towns, ",", "Rivers,", "River,Km", *rivers, "Scratch,1", "Junk,2"]

    setting = {"column": "km", "name": "length", "cell": "A7", "source_column": "B"}
    ranges = [("A1:B3", "HDD"), ("A5:B7", "THD")]
    regions = [{"range": cells, "kind": "vertical", "labels": letters} for cells, letters in ranges]
    correct(sheet(["Ash,1", "Elm,2"], ["Wye,250"]), regions=regions, column_settings=[setting])
    towns, rivers = tables(sheet(["Ash,1", "Elm,2", "Oak,7", "Yew,4"], ["Wye,250", "Dee,113"]))
    assert (len(towns.rows), rivers.title, rivers.rows) == (4, "Rivers", [("Wye", 250), ("Dee", 113)])
    assert (towns.columns[1].name, rivers.columns[1].name) == ("people", "length")


def test_a_turned_range_grows_to_the_right():
    regions = [{"range": "A1:C2", "kind": "horizontal", "labels": "HDA"}]
    correct(["Name,Ann,Team", "Score,31,45"], regions=regions)
    (table,) = tables(["Name,Cy,Di,Team", "Score,1,2,9"])
    assert (table.rows, table.aggregates) == ([("Cy", 1), ("Di", 2)], [("Team", 9)])


def test_a_saved_line_teaches_without_its_document_until_it_is_edited():
    write("taught.csv", statement(3))
    Desk("taught.csv").label("HADDDN")
    (line,) = lines()
    assert "Bakery" not in json.dumps(line).title()
    write("next.csv", statement(5))
    Path("corpus/labels.jsonl").write_text(json.dumps(line | {"rows": "HDDDDN"}))
    assert len(records("next.csv")[0]) == 6
    Path("corpus/labels.jsonl").write_text(json.dumps(line))
    Path("corpus", line["document"]).unlink()
    Path("taught.csv").unlink()
    assert len(records("next.csv")[0]) == 5


def test_the_summary_and_the_catalog_name_the_lesson_and_its_rows():
    correct(["Firm,Staff", "Acme,10", "Birch,20", "Cole,4", "Dale,9"], "HDNND")
    correct(["Town,People", "Ash,1"], "HD", "other.csv")
    write("next.csv", ["Firm,Staff", "Acme,10", "Dale,3", "Eden,5", "Birch,20", "Cole,4"])
    result = call_cli("extract", "next.csv", "--labels", "labels.jsonl", "--db", "out.db")
    said = "the lesson of taught.csv, table 0 moved rows 5-6 to note"
    assert said in result.stderr
    assert "no source matches" not in result.stderr
    with sqlite3.connect("out.db") as database:
        assert database.execute("SELECT value FROM tablecrf_catalog WHERE entry = 'lesson'").fetchall() == [
            (said,)
        ]
    database.close()


def test_explain_says_who_decided():
    correct(["Firm,Staff", "Acme,10", "Birch,20", "Memo,4"], "HDDN")
    correct(["Firm,Staff", "Rest,1", "Acme,10", "Dale,3", "Memo,5"], "?A???", "next.csv")
    for row, who in (2, "a correction"), (5, "the lesson of taught.csv, table 0"):
        shown = call_cli("label", "next.csv", "--labels", "labels.jsonl", "--explain", row)
        assert f"decided by {who}" in shown.stdout


def test_subtotals_of_other_names_are_known_by_how_they_are_filled():
    def report(*names):
        return [
            "Date,Details,Amount",
            *(row for name in names for row in (*payments(3), f"Due from {name},,1.00")),
        ]

    correct(report("Ash", "Elm"), "HDDDADDDA")
    assert labels(report("Yew", "Oak", "Fir")) == "H" + "DDDA" * 3


def test_a_link_that_would_cross_into_another_table_is_passed_over():
    correct(["Item,Cost", "Fruit,50", "Pears,4", "Salt,9"], "HDDD", parents={"3": 2})
    correct(["Item,Cost", "Rice,1", ",", "Prices abroad,", "Ware,Euros", "Tea,4"], "HDBTHD", "other.csv")
    found = tables(["Item,Cost", "Fruit,50", "Salt,9", ",", "Prices abroad,", "Ware,Euros", "Pears,4"])
    assert [table.rows for table in found] == [[("Fruit", 50), ("Salt", 9)], [("Pears", 4)]]


def test_a_section_that_was_nil_is_not_taught_to_be_a_record_once_it_has_items():
    shares = ["Shares,,1530.25", "Acme,40,1210.10", "Birch,12,320.15"]
    correct(["Holding,Units,Value", *shares, "Bonds,,-", "Cash,,70.50"], "HADDDD")
    bonds = ["Bonds,,9176.42", "Rail,30,6104.11", "Water,9,2060.17", "Gas,5,1012.14"]
    assert labels(["Holding,Units,Value", *shares, *bonds, "Cash,,61.25"]) == "HADDADDDD"


def test_one_row_with_words_where_no_record_has_any_teaches_its_form():
    correct(["Note,Item,Cost", ",Tea,4", "Carried by Ann,,17", ",Rice,9", ",Salt,2"], "HDADD")
    rows = ["Note,Item,Cost", ",Oil,5", ",Jam,3", "Owed to Bob,,2", ",Figs,7", ",Nuts,6"]
    assert labels(rows) == "HDDADD"


def test_a_stored_lesson_still_teaches():
    """If this fails, `outline` has changed, and the lessons in users' files and models need a migration."""
    Path("labels.jsonl").write_bytes((ROOT / "tests/fixtures/lesson.jsonl").read_bytes())
    assert labels(statement(5, 2, "February")) == "HADDDDDN"


def test_a_persons_lesson_goes_before_a_models_answer_about_the_very_table():
    settings = [{"column": "staff", "name": "heads"}]
    correct(["Firm,Staff", "Acme,10", "Rest,20", "Cole,3"], "HDND", column_settings=settings)
    later = ["Firm,Staff", "Acme,10", "Rest,20", "Cole,3", "Dee,4", "Fay,"]
    correct(later, "HNDDDN", "next.csv", labelled_by="model")
    assert labels(later) == "HDNDDN"
    assert [column.name for column in tables(later)[0].columns] == ["firm", "heads"]


def test_a_column_setting_holds_for_a_table_just_like_one_that_was_corrected_without_it():
    rows = ["Firm,Staff", "Acme,10", "Birch,20", "Cole,3"]
    correct(rows[:3], "HDD", "a.csv", column_settings=[{"column": "staff", "name": "heads"}])
    correct(rows, "HDDD", "b.csv")
    assert [column.name for column in tables([*rows[:3], "Cole,4"])[0].columns] == ["firm", "heads"]


@pytest.mark.parametrize(
    ("names", "total", "record"),
    [
        (["January", "February", "March"], "Q1", "April"),
        (["Ward 1", "Ward 2", "Ward 3"], "Ward 1-3", "Ward 4"),
        (["Ash", "Elm", "Oak"], "", ""),
        (["Ash", "Elm", "Oak"], "May", "10023"),
    ],
)
def test_a_row_that_no_word_tells_from_the_records_is_doubted_unless_it_adds_up(names, total, record):
    rows = ["Unit,In,Out", *map(",".join, zip(names, ["10,100", "20,200", "5,7"]))]
    correct([*rows, f"{total},35,307"], "HDDDA")
    rows[1] = f"{names[0]},11,101"
    for last, doubted in (f"{total},36,308", []), (f"{record},3,9", [[5]]):
        (table,) = tables([*rows, last])
        assert [each.rows for each in table.findings if each.code == "doubtful_lesson"] == doubted


@pytest.mark.parametrize(
    ("rows", "verdict"),
    [
        (["Birch,21,4", "Cole,1,1", "Total,32,8", "Memo,1,1", "Budget,2,2", "Plan,3,3"], "sure"),
        (["Memo,5,5", "Birch,20,4", "Total,35,12"], "check"),
        (["Birch,20,4", "Total,30,7", "Memo,1,1", "Budget,2,2", "Plan,3,3", "Cole,7,7"], "check"),
    ],
)
def test_a_range_does_not_stop_silently_above_its_records(rows, verdict):
    top = ["Firm,Staff,Pay", "Acme,10,3"]
    ranges = [{"range": "A1:C4", "kind": "vertical", "labels": "HDDA"}]
    correct([*top, "Birch,20,4", "Total,30,7", "Memo,1,1", "Budget,2,2", "Plan,3,3"], regions=ranges)
    assert [table.verdict for table in tables([*top, *rows])] == [verdict]
