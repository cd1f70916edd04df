import sqlite3
from contextlib import closing

import pytest

import tablecrf
from tablecrf.finding.joins import best_join, join_columns
from tablecrf.finding.search import SearchIndex
from tests.cli.running import call_cli, json_lines


def table(title, *rows):
    header, *records = (row.split("|") for row in rows)
    body = "".join("<tr><td>" + "<td>".join(record) for record in records)
    return f"<table><caption>{title}</caption><tr><th>{'<th>'.join(header)}{body}</table>"


PEOPLE = table("People", "County|Residents", "Ayr|1,250", "Cork|4,100", "Fife|2,730", "Kent|9,020")
CLINICS = table(
    "Clinics", "Clinic|Area|Net income", "North|AYR|7", "South|AYR|9", "East|KENT|4", "West|CORK|8"
)
NOTES = table("Accounts", "Item|Amount", "Net assets|7", "Other income|9", "Café|4", "東京都の人口|8")
INCOME = table("Net income by year", "Year|Amount", "2021|7", "2022|9", "2023|4", "2024|8")


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "a.html").write_text(PEOPLE + NOTES, "utf-8")
    (tmp_path / "b.html").write_text(CLINICS + INCOME + PEOPLE, "utf-8")
    return tmp_path


def test_it_lists_what_extract_gives(folder):
    keys = ("name", "source", "table", "title")
    listed, extracted = (
        [[line[key] for key in keys] for line in json_lines(command, folder)]
        for command in ("list", "extract")
    )
    assert len(listed) == 5
    assert listed == extracted


def test_a_line_for_each_table_and_status_1_for_a_source_that_fails(folder):
    result = call_cli("list", "a.html", "gone.html", cwd=folder)
    assert result.stdout.splitlines()[:2] == [
        "table  title     size   columns            verdict  name",
        "0      People    4 x 2  county, residents  check    people",
    ]
    assert result.returncode == 1
    assert "gone.html" in result.stderr


def test_a_title_beats_a_header_which_beats_scattered_cells(folder):
    found = json_lines("list", folder, "--search", "net income")
    assert [line["name"] for line in found] == ["net_income_by_year", "clinics", "accounts"]


@pytest.mark.parametrize(
    ("words", "found"),
    [("resident", [0]), ("cafe", [1]), ("人口", [1]), ("4,100", [0]), ('NOT "kent* (', [0]), ("zebra", [])],
)
def test_words_are_found_as_people_type_them(words, found):
    with closing(SearchIndex(words)) as index:
        for each in tablecrf.extract(PEOPLE + NOTES):
            index.add(each)
        assert index.ranked() == found


@pytest.mark.parametrize(
    ("typed", "printed", "is_found"),
    [
        ("lodz", "Łódź", True),
        ("tromso", "Tromsø", True),
        ("STRASSE", "Straße", True),
        ("diyarbakir", "DİYARBAKIR Diyarbakır", True),
        ("ελλαδα", "Ελλάδα", True),
        ("ΟΔΟΣ", "οδός", True),
        ("орел", "Орёл", True),
        ("gdp", "ＧＤＰ", True),
        ("ガス", "ｶﾞｽ", True),
        ("ประชากร", "จำนวนประชากรไทย", True),
        ("محمد", "مُحَمَّد", True),
        ("שלום", "שָׁלוֹם", True),
        ("كتاب", "کتاب", True),
        ("hawaii", "Hawaiʻi", True),
        ("कीमा", "कीमा", True),
        ("काम", "कीमा", False),
        ("カス", "ガス", False),
    ],
)
def test_case_accents_and_width_are_ignored_in_every_script(typed, printed, is_found):
    with closing(SearchIndex(typed)) as index:
        index.add(*tablecrf.extract(table("Places", "Name|Count", f"{printed}|4", "Ayr|7", "Cork|9")))
        assert bool(index.ranked()) == is_found


def test_the_printed_joins_run(folder):
    found = json_lines("list", folder, "--joins", "people")
    assert [(line["name"], line["shared"]) for line in found] == [("people_2", 4), ("clinics", 3)]
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript(call_cli("extract", folder).stdout)
        assert [len(database.execute(line["join"]).fetchall()) for line in found] == [4, 4]
    assert found[1]["join"] in call_cli("list", folder, "--joins", "people").stdout


def test_equal_amounts_are_no_key_but_equal_years_are():
    notes, income = map(join_columns, tablecrf.extract(NOTES + INCOME))
    assert best_join(notes, income) is None
    assert best_join(income, income).left.column.name == "year"


def test_an_unknown_name_gets_the_nearest(folder):
    result = call_cli("list", folder, "--joins", "peple")
    assert result.returncode == 2
    assert "did you mean 'people'" in result.stderr
