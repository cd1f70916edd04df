"""`--match` and `--table`."""

import json
import random
import re
import zipfile

import pytest

import tablecrf
from tablecrf.model import Model
from tablecrf.schema.picking import required_words
from tests.support import run_cli


def table(title, header, names):
    rows = "".join(f"<tr><td>{name}<td>{at * 17 + 3}<td>{at * 5 + 41}" for at, name in enumerate(names))
    return f"<p><b>{title}</b></p><table>{header}{rows}</table>"


FLAT = "<tr><th>Branch<th>Adults<th>Children"
STACKED = "<tr><th rowspan=2>Port<th colspan=2>Cargo<tr><th>Loaded<th>Landed"
PAGE = (
    table("Loans", FLAT, ["Ash", "Elm", "Oak"])
    + table("Fines", FLAT, ["Ash", "Fir", "Net income"])
    + table("Harbours", STACKED, ["Ayr", "Cork", "Hull"])
)


def names(source=PAGE, **options):
    return [table.name for table in tablecrf.extract(source, **options)]


@pytest.mark.parametrize(
    ("options", "found"),
    [
        ({"match": "FINES"}, ["fines"]),
        ({"match": "children"}, ["loans", "fines"]),
        ({"match": "^net (income|loss)$"}, ["fines"]),
        ({"match": "cargo landed"}, ["harbours"]),
        ({"match": re.compile("elm|hull")}, ["loans", "harbours"]),
        ({"table": 0}, ["loans"]),
        ({"table": ["2", 0]}, ["loans", "harbours"]),
        ({"table": [1, 2], "match": "ash"}, ["fines"]),
    ],
)
def test_what_is_picked(options, found):
    assert names(**options) == found


def test_a_table_that_cannot_match_is_not_labelled(monkeypatch):
    labelled = []
    tag = Model.tag
    monkeypatch.setattr(
        Model, "tag", lambda self, grid, *rest: labelled.append(grid.id) or tag(self, grid, *rest)
    )
    names(match="net income")
    assert set(labelled) == {1}


def test_the_words_that_a_pattern_requires_are_in_every_text_that_it_matches():
    chance = random.Random(3)
    pieces = [
        "a",
        "b",
        " ",
        "|",
        ".",
        ".*",
        "?",
        "*",
        "+",
        r"\b",
        r"\s",
        r"\.",
        r"\|",
        "^",
        "$",
        "-",
        r"\d",
        "\\\\",
    ]
    checked = 0
    for _ in range(5000):
        pattern = "".join(chance.choices(pieces, k=4))
        text = "".join(chance.choices("ab .|-1\\", k=4))
        try:
            is_found = re.search(pattern, text)
        except re.error:
            continue
        if is_found and (alternatives := required_words(pattern)):
            assert any(all(word in text for word in words) for words in alternatives), (pattern, text)
            checked += 1
    assert checked > 100


def test_a_sheet_is_picked_by_its_name_or_its_index(tmp_path):
    import openpyxl

    book = openpyxl.Workbook()
    book.active.title = "North"
    for sheet in (book.active, book.create_sheet("South"), book.create_sheet("0")):
        for row in [("Town", "People"), ("Ash", 40), ("Elm", 95), ("Oak", 27)]:
            sheet.append(row)
    book.save(tmp_path / "towns.xlsx")
    for wanted, sheet in [("south", "South"), (1, "South"), (0, "0")]:
        assert [each.table for each in tablecrf.extract(tmp_path / "towns.xlsx", table=wanted)] == [sheet]


def test_a_body_is_picked_with_the_header_that_stands_in_a_table_before_it():
    page = f"<p><b>Loans</b><table>{FLAT}</table>" + table("", "", ["Ash", "Elm", "Oak"])
    for options in ({"match": "children"}, {"match": "loans"}, {"table": 1}):
        (found,) = tablecrf.extract(page, **options)
        assert (found.name, found.columns[0].name, len(found.rows)) == ("loans", "branch", 3)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--match", "zebra"], "no data table fits --match 'zebra'"),
        (["--table=0", "--table=7"], "no table '7'"),
    ],
)
def test_finding_nothing_is_an_error_that_lists_the_tables_and_writes_nothing(tmp_path, flags, cause):
    result = run_cli("extract", "-", *flags, "-o", "out.sql", input=PAGE, cwd=tmp_path)
    assert result.returncode == 2
    assert cause in result.stderr
    assert "0 (Loans), 1 (Fines), 2 (Harbours)" in result.stderr
    assert list(tmp_path.iterdir()) == []


def test_one_match_in_a_run_is_enough_and_a_configuration_file_may_give_an_index(tmp_path):
    (tmp_path / "a.html").write_text(table("Loans", FLAT, ["Ash", "Elm", "Oak"]))
    (tmp_path / "b.html").write_text(PAGE)
    (tmp_path / "c.toml").write_text('table = 1\nformat = "jsonl"')
    result = run_cli("extract", "a.html", "b.html", "--config", "c.toml", cwd=tmp_path)
    assert (result.returncode, json.loads(result.stdout)["name"]) == (0, "fines")
    assert "a.html" not in result.stderr


def test_a_faulty_pattern_is_refused():
    with pytest.raises(tablecrf.TablecrfError, match="not a regular expression"):
        names(match="(net")


@pytest.mark.parametrize("turn", ["<hr style='page-break-after: always'>", "<p>Loans (continued)</p>"])
@pytest.mark.parametrize("options", [{"table": 0}, {"table": 1}, {"match": "elm"}, {"match": "yew"}])
def test_a_table_that_goes_on_in_a_later_piece_is_picked_whole(turn, options):
    later = table("", FLAT, ["Fir", "Box", "Yew"])
    page = table("Loans", FLAT, ["Ash", "Elm", "Oak"]) + turn + later

    (picked,) = tablecrf.extract(page, **options)

    assert [row[0] for row in picked.rows] == ["Ash", "Elm", "Oak", "Fir", "Box", "Yew"]


def test_another_table_after_a_page_break_is_not_picked_with_the_one_before():
    page = PAGE.replace("</table>", "</table><hr style='page-break-after: always'>")

    assert names(page, table=1) == names(page, match="fir") == ["fines"]


def test_a_table_has_the_same_name_whether_or_not_it_is_picked():
    chance = random.Random(25)
    for _ in range(8):
        titles = chance.choices(["Loans", "2. LOANS", "Loans by branch", "Fines", ""], k=5)
        page = "".join(table(title, FLAT, ["Ash", "Elm", "Oak"]) for title in titles)
        every = names(page, prefix="lib")
        assert [names(page, prefix="lib", table=at)[0] for at in range(5)] == every
        assert names(page, prefix="lib", table=[1, 4]) == [every[1], every[4]]
        assert names(page, table=4, name=every[4].removeprefix("lib_")) == [every[4].removeprefix("lib_")]


def test_one_table_of_a_file_and_one_file_of_an_archive_are_picked(tmp_path):
    part = "Sales,,\nRegion,2023,2024\nNorth,{},12\nSouth,20,22\nEast,5,7\n"
    stack = part.format(0) + ",,\n" + part.format(1).replace("Sales", "2. Sales")
    archive = tmp_path / "all.zip"
    with zipfile.ZipFile(archive, "w") as files:
        files.writestr("a.csv", part.format(7))
        files.writestr("b.csv", stack)
    (picked,) = tablecrf.extract(archive, table=f"{archive}/b.csv#0:2")
    assert (picked.name, picked.rows[0]) == ("sales_2", ("North", 1, 12))
    assert names(stack.encode(), table=["0:2", 0]) == ["sales", "sales_2"]
    with pytest.raises(tablecrf.TablecrfError, match="there is no table '0:3'"):
        names(stack.encode(), table="0:3")
    with pytest.raises(tablecrf.TablecrfError, match="there is no table"):
        names(archive, table=f"{archive}/c.csv#0")


def test_tables_inside_a_frame_keep_their_names_when_picked():
    tables = [table("Loans", FLAT, ["Ash", "Elm", name]) for name in ("Oak", "Fir", "Yew")]
    page = f"<table role=presentation><tr><td>{''.join(tables)}</table>"
    assert [names(page, table=at)[0] for at in (1, 2, 3)] == names(page) == ["loans", "loans_2", "loans_3"]
