"""Edits, and the corpus that they leave, without a browser."""

import json
import random
import shlex
import shutil
from contextlib import suppress
from pathlib import Path

import pytest

import tablecrf
from tablecrf.errors import SourceError, UsageError
from tests.annotate.desk import LABELS, PLAIN, Desk, UnsureModel, extraction, lines, records
from tests.cli.running import call_cli
from tests.support import ROOT

pytestmark = pytest.mark.usefixtures("in_empty_folder")

ACROSS = "Name,Ash,Elm,Oak\nPeople,120,340,215\nFounded,1901,1875,1933\n"
BESIDE = "Town,People,River,Km\nAsh,120,Wye,250\nElm,340,Dee,113\n"
LONGER = PLAIN + "Yew,98\nFir,77\nBay,410\nBox,56\n"


def test_nothing_is_written_before_a_change():
    Desk("towns.csv", PLAIN).do("show")
    assert not Path("corpus").exists()


def test_correction_applies_to_the_original_its_copy_and_a_renamed_file():
    Desk("towns.csv", PLAIN).label("HDDN")
    (line,) = lines()
    assert (line["table"], line["rows"], line["source"]) == (0, "HDDN", "towns.csv")
    Path("renamed.csv").write_text(PLAIN)
    for source in ("towns.csv", f"corpus/{line['document']}", "renamed.csv"):
        assert records(source) == [[("Ash", 120), ("Elm", 340)]]


def test_reopening_by_original_or_copy_edits_the_same_line():
    Desk("towns.csv", PLAIN).label("HDDN")
    for source, letters in (("towns.csv", "HDDA"), (f"corpus/{lines()[0]['document']}", "HDDD")):
        Desk(source).label(letters)
        assert [(line["rows"], line["source"]) for line in lines()] == [(letters, "towns.csv")]


def test_other_lines_and_unknown_keys_survive():
    Path("corpus").mkdir()
    other = '{"table":3,  "document":"docs/x.html", "rows": null, "mine": 1.50}\r\n\n'
    own = {"document": "t.csv", "table": 0, "rows": "H???", "split": "dev", "mine": [1]}
    LABELS.write_bytes((other + json.dumps(own)).encode())
    desk = Desk("corpus/t.csv", PLAIN)
    desk.do("label", first=1, last=3, label="D")
    text = LABELS.read_bytes().decode()
    assert text.startswith(other)
    assert json.loads(text.removeprefix(other)).items() >= (own | {"rows": "HDDD"}).items()
    desk.do("undo")
    assert LABELS.read_bytes().decode() == other + json.dumps(own) + "\n"


def test_labels_file_broken_meanwhile_is_not_overwritten():
    desk = Desk("towns.csv", PLAIN).label("H")
    LABELS.write_text("{oops")
    with pytest.raises(SourceError, match="line 1"):
        desk.label("T")
    assert LABELS.read_text() == "{oops"


def test_labels_that_do_not_fit_give_way_to_the_guess():
    Path("corpus").mkdir()
    LABELS.write_text('{"document": "t.csv", "table": 0, "rows": "HD"}')
    desk = Desk("corpus/t.csv", PLAIN)
    assert "do not fit" in desk.warnings[0]
    assert "extract refuses this file" in desk.do("show")["warnings"][0]["text"]
    desk.label("HDDD")
    assert [line["rows"] for line in lines()] == ["HDDD"]


def test_horizontal_table_is_labelled_along_its_columns():
    desk = Desk("towns.csv", ACROSS).kind("horizontal").label("HDDN")
    assert lines()[0]["regions"] == [{"range": "A1:D3", "kind": "horizontal", "labels": "HDDN"}]
    assert records("towns.csv") == [[("Ash", 120, 1901), ("Elm", 340, 1875)]]
    desk.kind("vertical")
    assert "regions" not in lines()[0]
    assert len(lines()[0]["rows"]) == 3


def test_ranges_part_a_grid_and_join_it_again():
    desk = Desk("two.csv", BESIDE)
    desk.do("ranges", ranges="a1 : b3, C1:D3")
    desk.kind("vertical", 0).kind("vertical", 1).label("HDDHDN")
    assert desk.previewed == records("two.csv") == [[("Ash", 120), ("Elm", 340)], [("Wye", 250)]]
    desk.do("ranges", ranges="")
    desk.label("HDD")
    assert records("two.csv") == [[("Ash", 120, "Wye", 250), ("Elm", 340, "Dee", 113)]]


@pytest.mark.parametrize(
    ("ranges", "message"),
    [
        ("A1:Z99", "reaches outside"),
        ("B3:A1", "top left to bottom right"),
        ("top", "not a range"),
        ("A1:B4, A1:B4", "overlap"),
        ("A1:B3 B3:B4", "overlap"),
        ("A1:", "not a range"),
        (":B4", "not a range"),
        ("A1 B4", "not a range"),
        ("A1:B2:B4", "not a range"),
        ("A2:A2", "one cell"),
        ("A:B", "not a cell"),
    ],
)
def test_wrong_range_is_refused_and_saves_nothing(ranges, message):
    with pytest.raises(UsageError, match=message):
        Desk("towns.csv", PLAIN).do("ranges", ranges=ranges)
    assert not LABELS.exists()


def test_table_can_be_skipped_and_brought_back():
    desk = Desk("towns.csv", PLAIN).kind("navigational")
    assert records("towns.csv") == []
    desk.label("HDDD")
    assert len(records("towns.csv")[0]) == 3


@pytest.mark.parametrize("kind", ["horizontal", "navigational", "attribute_value", "matrix"])
def test_correction_outlasts_another_kind_and_a_restart(kind):
    Desk("towns.csv", LONGER).label("N", first=2).kind(kind)
    assert Desk("towns.csv").kind("vertical").shown == "HDNDDDDD"


def test_correction_outlasts_other_ranges():
    desk = Desk("towns.csv", LONGER).label("N", first=2).label("A", first=7)
    desk.do("ranges", ranges="A1:B5")
    assert desk.shown == "HDNDD"
    desk.do("ranges", ranges="")
    assert desk.shown == "HDNDDDDA"


def test_only_rows_that_were_labelled_or_accepted_count_as_checked():
    model = UnsureModel(2, 4, 6)
    desk = Desk("towns.csv", LONGER, model=model)
    assert desk.do("show")["doubts"] == [2, 4, 6]
    desk.label("D", first=4)
    assert lines()[0]["rows"] == "HD?DDD?D"
    assert Desk("towns.csv", model=model).do("show")["doubts"] == [2, 6]
    assert extraction("towns.csv", model).tables[0].doubtful_rows == [3, 7]
    assert desk.do("accept")["doubts"] == []
    assert lines()[0]["rows"] == "HDNDDDND"


def test_a_doubtful_kind_is_saved_only_once_a_person_has_confirmed_it():
    model = UnsureModel()
    model.classify = lambda grid: ("matrix", 0.6)
    desk = Desk("towns.csv", PLAIN, model=model)
    desk.do("column", table=0, column="people", name="heads")
    desk.label("A", first=3)
    assert "kind" not in lines()[0]
    desk.do("accept")
    assert lines()[0]["kind"] == "matrix"


@pytest.mark.parametrize("fixture", ["corpus-v1", "corrections-v1"])
def test_what_a_release_saved_opens_and_is_still_there_after_an_edit(fixture):
    shutil.copytree(ROOT / "tests/fixtures" / fixture, "corpus")
    for line in lines():
        source = f"corpus/{line['document']}"
        before = records(source)
        desk = Desk(source, table=line["table"])
        assert (desk.previewed, desk.warnings) == (before, [])
        desk.do("accept")
        assert records(source) == before


def test_a_setting_that_a_release_saved_by_name_outlasts_a_new_header():
    shutil.copytree(ROOT / "tests/fixtures/corrections-v1", "corpus")
    source = f"corpus/{lines()[0]['document']}"
    assert (names(source), records(source)[0][-1]) == (
        ["town", "heads", "row_group"],
        ("Oak Park", "215", "South"),
    )
    Desk(source).label("T")
    assert names(source)[1] == "heads"


def test_a_change_that_changes_nothing_is_no_step_to_undo():
    desk = Desk("towns.csv", PLAIN).label("N", first=3).label("N", first=3)
    undone = desk.do("undo")
    assert (undone["selection"], undone["canUndo"], lines()) == ((3, 3), False, [])


def test_two_sessions_on_one_table_keep_each_others_rows():
    one, other = Desk("towns.csv", LONGER), Desk("towns.csv")
    one.label("N", first=2)
    other.label("A", first=7)
    assert one.shown == lines()[0]["rows"] == "HDNDDDDA"
    with pytest.raises(UsageError, match="another program"):
        one.do("undo")
    assert lines()[0]["rows"] == "HDNDDDDA"


def test_a_page_that_shows_other_rows_is_refused():
    desk = Desk("towns.csv", PLAIN)
    layout = desk.do("show")["layout"]
    Desk("towns.csv").kind("horizontal")
    with pytest.raises(UsageError, match="reload"):
        desk.do("label", first=1, last=1, label="N", layout=layout)


def test_rows_are_saved_in_source_order_and_style_sheets_are_copied():
    Path("css").mkdir()
    Path("css/site.css").write_text(".key { display: none }")
    page = """<link rel=stylesheet href="css/site.css"><table><thead><tr><th>Town<th>People<tfoot><tr><td>All
        <td>460<tbody><tr><td>Ash<td><i class=key>9</i>120<tr><td>Elm<td>340</table>"""
    Desk("page.html", page).label("HDDA")
    assert lines()[0]["rows"] == "HADD"
    assert records(f"corpus/{lines()[0]['document']}") == [[("Ash", 120), ("Elm", 340)]]


def test_saved_corpus_trains():
    Desk("towns.csv", PLAIN).label("HDDD")
    Desk("across.csv", ACROSS).kind("horizontal")
    model = tablecrf.train("corpus")
    assert len(tablecrf.extract("towns.csv", model=model)[0].rows) == 3


def test_accepting_a_table_settles_its_joins():
    desk = Desk(str(ROOT / "examples/loans.csv"))
    before, page = desk.previewed, desk.do("show")
    assert (page["summary"]["verdict"], desk.do("accept")["summary"]["verdict"]) == ("check", "sure")
    assert records(ROOT / "examples/loans.csv", strict=True) == before


def test_column_is_renamed_retyped_and_put_back():
    desk = Desk("towns.csv", "Town,Total,Total\nAsh,120,7\nElm,340,9\n").label("HDD")
    desk.do("column", table=0, column="total", name="Head count", type="text")
    (table,) = tablecrf.extract("towns.csv", labels=LABELS)
    assert [column.name for column in table.columns] == ["town", "head_count", "total_2"]
    assert table.rows[0] == ("Ash", "120", 7)
    assert records("towns.csv", types={"head_count": "integer"})[0][0] == ("Ash", 120, 7)
    for name, message in (("Town", "called town already"), ("!", "needs a letter")):
        with pytest.raises(UsageError, match=message):
            desk.do("column", table=0, column="head_count", name=name)
    desk.do("column", table=0, column="head_count", name="", type="")
    assert "column_settings" not in lines()[0]


def test_column_setting_is_for_one_of_a_grids_tables():
    desk = Desk("two.csv", "Town,Size,River,Size\nAsh,120,Wye,250\nElm,340,Dee,113\n")
    desk.do("ranges", ranges="A1:B3, C1:D3")
    desk.kind("vertical", 0).kind("vertical", 1).label("HDDHDD")
    desk.do("column", table=1, column="size", name="km")
    tables = tablecrf.extract("two.csv", labels=LABELS)
    assert [(table.columns[1].name, table.warnings) for table in tables] == [("size", []), ("km", [])]


def names(source, **options):
    return [column.name for column in tablecrf.extract(source, labels=LABELS, **options)[-1].columns]


def test_a_setting_follows_its_source_column_and_warns_once_that_is_gone():
    desk = Desk("t.csv", BESIDE).label("HDD")
    desk.do("column", table=0, column="km", name="length", type="text")
    desk.label("T")
    assert (names("t.csv")[-1], records("t.csv")[0][0][-1]) == ("length", "250")
    desk.do("ranges", ranges="A1:C3")
    assert any("no such column" in warning for warning in extraction("t.csv").tables[0].warnings)


def test_a_setting_goes_with_its_header_when_the_document_gains_a_column():
    Desk("t.csv", PLAIN).label("HDDD").do("column", table=0, column="people", name="heads")
    Path("t.csv").write_text("Town,Area,People\nAsh,3,120\nElm,9,340\nOak,4,215\n")
    assert names("t.csv") == ["town", "area", "heads"]


def test_the_column_of_scales_can_be_renamed():
    rows = "Item,2024,2023\nSales,900,800\nCosts,400,350\nEarnings per share,1.25,1.10\n"
    desk = Desk("t.csv", f'"(In millions, except per share)",,\n{rows}').label("NHDDD")
    assert desk.do("show", tidy=True)["columns"][0][-1]["name"] == "scale"
    assert names("t.csv", tidy=True, columns="2024") == ["_2024", "scale"]
    desk.do("column", table=0, column="scale", name="unit", tidy=True)
    assert names("t.csv", tidy=True)[-1] == "unit"


def test_settings_that_were_saved_by_name_keep_applying():
    Path("corpus").mkdir()
    Path("t.csv").write_text(",Sold\nWren,120 (41.3%)\nHeron,87 (30.1%)\nSwift,64 (22.1%)\n")
    settings = [{"column": "column_1", "name": "kite"}, {"column": "sold_percent", "name": "share"}]
    line = {"document": "t.csv", "table": 0, "kind": "vertical", "rows": "HDDD", "column_settings": settings}
    LABELS.write_text(json.dumps(line))
    assert names("t.csv") == ["kite", "sold"]
    assert names("t.csv", tidy=True) == ["kite", "sold", "share"]


def test_rows_are_moved_and_joined():
    desk = Desk("t.csv", "Town,People\nNorth,\nAsh,120\nSouth,\nElm,340\nOak,215\nPark,\n").label("HGDGDDD")
    desk.do("parent", first=4, last=4, parent=1)
    page = desk.do("join", row=6, step=-1)
    expected = [[("Ash", 120, "North"), ("Elm", 340, "North"), ("Oak Park", 215, "South")]]
    assert desk.previewed == records("t.csv") == expected
    assert "part of 6" in page["regions"][0]["html"]
    desk.kind("horizontal").kind("vertical")
    desk.do("ranges", ranges="A1:B4")
    desk.do("ranges", ranges="")
    assert records("t.csv") == expected


def test_a_join_is_for_one_of_two_tables_side_by_side():
    desk = Desk("t.csv", "Town,People,River,Km\nAsh,120,Wye,250\nPark,,Dee,113\n")
    desk.do("ranges", ranges="A1:B3, C1:D3")
    desk.kind("vertical", 0).kind("vertical", 1).label("HDDHDD").do("join", row=2, step=-1)
    assert records("t.csv") == [[("Ash Park", 120)], [("Wye", 250), ("Dee", 113)]]


def test_a_move_never_closes_a_circle():
    desk = Desk("towns.csv", PLAIN).label("HDDD")
    for row, parent in ((1, 2), (2, 3), (3, 1)):
        desk.do("parent", first=row, last=row, parent=parent)
    assert lines()[0]["parents"] == {"3": 4, "4": 2}
    for parent, message in ((1, "under itself"), (0, "only data")):
        with pytest.raises(UsageError, match=message):
            desk.do("parent", first=1, last=1, parent=parent)


@pytest.mark.parametrize("table", [0, 1])
def test_downloads_equal_what_the_shown_command_writes(table):
    rows = "<tr><th>Town<th>People<tr><td>Ash<td>{}<tr><td>Elm<td>340<tr><td>Oak<td>2"
    page = "".join(f"<table><caption>Towns</caption>{rows.format(n)}</table>" for n in (1, 2))
    desk = Desk("my page.html", page, table=table).label("HDDA")
    name = ["towns", "towns_2"][table]
    (commands,) = desk.do("column", table=0, column="people", name="heads")["commands"]
    for command in (commands["csv"], commands["sql"]):
        assert call_cli(*shlex.split(command)[1:], cwd=Path.cwd()).returncode == 0
    for totals, file in ((False, f"{name}.csv"), (True, f"{name}_totals.csv")):
        written = Path("tables", file).read_bytes().decode()
        assert desk.do("export", table=0, format="csv", totals=totals) == {"name": file, "text": written}
    assert desk.do("export", table=0, format="sql")["text"] == Path(f"{name}.sql").read_text()


@pytest.mark.parametrize("seed", range(6))
def test_after_any_edits_the_preview_is_what_extract_gives_and_undo_leaves_nothing(seed):
    chance = random.Random(seed)
    desk = Desk("t.csv", BESIDE + "Oak,215,Tay,188\n,,,\nTotal,675,,551\n")
    for _ in range(12):
        row = chance.randrange(5)
        action, request = chance.choice(
            [
                ("label", {"first": row, "last": row, "label": chance.choice("HDDGANT")}),
                (
                    "kind",
                    {
                        "region": 0,
                        "kind": chance.choice(["vertical", "horizontal", "form", "attribute_value"]),
                    },
                ),
                ("ranges", {"ranges": chance.choice(["", "A1:B6, C1:D4", "A2:D4"])}),
                ("parent", {"first": row, "last": row, "parent": chance.choice([None, 1, 2])}),
                ("join", {"row": row, "step": chance.choice([-1, 0, 1])}),
                ("accept", {}),
            ]
        )
        with suppress(UsageError):
            desk.do(action, **request)
            assert desk.previewed == records("t.csv")
    while desk.do("show")["canUndo"]:
        desk.do("undo")
    assert lines() == []


def test_a_page_shows_the_title_above_its_table_and_where_a_later_piece_goes():
    header = "<table><tr><th>Port<th>Ships<th>Tons"
    page = (
        f"<p><b>Ports</b></p>{header}<tr><td>Ayr<td>4<td>100<tr><td>Cork<td>5<td>220</table>"
        f"<p><b>Ports (continued)</b></p>{header}<tr><td>Hull<td>3<td>90<tr><td>Oban<td>1<td>20</table>"
    )
    desk = Desk("ports.html", page)
    first, later = sorted((desk.do("show", number=at) for at in (0, 1)), key=lambda p: p["summary"]["table"])
    assert first["summary"]["title"] == "Ports"
    for page in (first, later):
        assert "Ayr" in page["preview"]
        assert "Oban" in page["preview"]
    assert later["pieces"] == [{"table": 0, "number": first["summary"]["number"]}]


def test_naming_a_column_does_not_make_a_models_rows_a_persons():
    Desk("t.csv", PLAIN).label("HDDN")
    LABELS.write_text(json.dumps(lines()[0] | {"labelled_by": "model"}))
    desk = Desk("t.csv")
    desk.do("column", table=0, column="people", name="heads")
    assert [(line["rows"], line["labelled_by"]) for line in lines()] == [("HDDN", "model")]
    assert names("t.csv") == ["town", "heads"]
    desk.label("D", first=3)
    assert [line["labelled_by"] for line in lines()] == ["people"]
