"""An update knows a source wherever it is run from and wherever the file goes, or else it refuses."""

import gzip
import os
import shutil
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from zipfile import ZipFile

import openpyxl
import pytest
from reportlab.platypus import PageBreak

from tablecrf.errors import OutputError, UsageError
from tests.readers.pdf import pdf_files
from tests.writers.databases import TARGETS

in_sqlite = pytest.mark.parametrize("target", ["sqlite"], indirect=True)
in_files = pytest.mark.parametrize("target", ["sqlite", "duckdb"], indirect=True)
on_servers = pytest.mark.parametrize("target", ["postgresql", "mysql"], indirect=True)


@pytest.fixture(autouse=True)
def three_regions(project):
    project.sales("north/sales.csv", 1, 2)
    project.sales("south/sales.csv", 30, 40)
    project.sales("east/sales.csv", 500, 600)


def refused(project, *sources, **settings):
    before = project.everything()
    with pytest.raises(OutputError) as caught:
        project.update(*sources, **settings)
    assert project.everything() == before
    return str(caught.value)


def page(*tables):
    def one(title, *figures):
        rows = "".join(f"<tr><td>Shop {letter}<td>{figure}" for letter, figure in zip("ABC", figures))
        return f"<table><caption>{title}</caption><tr><th>Shop<th>Sales{rows}</table>"

    return "<p>This week</p>" + "".join(one(*each) for each in tables)


def test_files_of_one_name_in_two_folders_are_two_sources(project):
    for folder in ("north", "south", "north", "south"):
        project.update("sales.csv", inside=folder)
    assert project.figures() == [1, 2, 30, 40]
    project.sales("south/sales.csv", 31, 41)
    project.update("sales.csv", inside="south")
    assert project.figures() == [1, 2, 31, 41]
    assert len(project.target.query("SELECT DISTINCT source FROM sales")) == 2


@in_sqlite
def test_one_file_is_one_source_however_it_is_reached(project):
    (project.folder / "link.csv").symlink_to("north/sales.csv")
    (project.folder / "linked").symlink_to("north")
    project.update("sales.csv", inside="north")
    file = project.folder / "north/sales.csv"
    for figure, sources in enumerate(
        [["north/sales.csv"], ["link.csv", "north"], ["linked"], [file.as_uri()]]
    ):
        project.sales("north/sales.csv", figure, 9)
        project.update(*sources)
        assert project.figures() == [figure, 9]


def test_a_source_keeps_its_table_when_the_run_numbers_them_otherwise(project):
    project.update("north", "south", name=None)
    for sources in (["east", "north", "south", "north/sales.csv"], ["south"], ["south", "east", "north"]):
        project.update(*sources, name=None)
        tables = {name: project.figures(name) for name in project.everything() if name != "tablecrf_catalog"}
        assert tables == {"sales": [1, 2], "sales_2": [30, 40], "sales_3": [500, 600]}


@in_sqlite
def test_sources_that_share_a_table_stay_in_it_when_they_come_together(project):
    project.update("north", name=None)
    project.update("south", name=None)
    project.sales("north/sales.csv", 3, 4)
    project.update("east", "south", "north", name=None)
    assert (project.figures(), project.figures("sales_2")) == ([3, 4, 30, 40], [500, 600])
    project.update("north", name=None)
    assert project.figures() == [3, 4, 30, 40]


@in_sqlite
def test_the_database_shows_no_folder_that_was_not_typed(project):
    project.update("north", if_exists="fail")
    project.update("sales.csv", inside="south")
    project.update("sales.csv", inside="east")
    assert "project" not in str(project.everything())


@in_sqlite
def test_a_merged_table_keeps_its_name_whichever_source_is_first(project):
    project.move("east/sales.csv", "east/april.csv")
    project.update("north", "south", name=None, merge=True)
    project.update("east", "north", name=None, merge=True)
    assert project.figures() == [1, 2, 30, 40, 500, 600]
    assert set(project.everything()) == {"sales", "tablecrf_catalog"}


@in_sqlite
def test_like_tables_of_one_page_keep_their_names(project):
    file = project.folder / "a.html"
    file.write_text(page(("Sales", 1, 2), ("Sales", 3, 4)))
    project.update(file, name=None)
    file.write_text(page(("Menu", 0, 0), ("Sales", 5, 6), ("Sales", 7, 8)))
    project.update(file, name=None)
    assert (project.figures(), project.figures("sales_2")) == ([5, 6], [7, 8])


def test_a_file_that_has_moved_is_stored_once(project):
    project.update("east")
    project.move("east", "archive")
    assert "has moved to archive/sales.csv" in project.update("archive")
    project.move("archive/sales.csv", "renamed.csv")
    project.update("north", "renamed.csv")
    assert project.figures() == [1, 2, 500, 600]


@in_sqlite
def test_a_renamed_file_leaves_the_table_of_its_old_name(project):
    project.update("north", name=None)
    project.move("north/sales.csv", "north/takings.csv")
    project.update("north", name=None)
    assert (project.figures(), project.figures("takings")) == ([], [1, 2])


@in_sqlite
def test_equal_copies_are_sources_of_their_own(project):
    project.sales("south/sales.csv", 1, 2)
    project.update("north")
    project.update("south")
    assert project.figures() == [1, 1, 2, 2]
    project.move("south", "west")
    project.update("north")
    assert project.figures() == [1, 1, 2, 2]
    project.move("north", "far_north")
    project.update("west", "far_north")
    assert project.figures() == [1, 1, 2, 2]


@in_sqlite
def test_files_that_swap_or_take_anothers_place(project):
    project.update("north", "south")
    for old, new in (("north", "spare"), ("south", "north"), ("spare", "south")):
        project.move(old, new)
    project.update("north", "south")
    assert project.figures() == [1, 2, 30, 40]
    project.move("south/sales.csv", "north/sales.csv")
    project.update("north")
    assert project.figures() == [1, 2]


@in_sqlite
@pytest.mark.parametrize(
    ("first", "second", "settings"),
    [("2024-05-01.csv", "2024-05-02.csv", {}), ("week1.csv", "week2.csv", {"from_source": {"week": r"\d"}})],
)
def test_a_day_on_which_nothing_changed_is_not_a_moved_file(project, first, second, settings):
    project.sales(first, 1, 2)
    project.update(first, **settings)
    project.move(first, second)
    assert "taken for a new file" in project.update(second, **settings)
    assert project.figures() == [1, 1, 2, 2]


def test_a_file_that_was_moved_and_changed_is_refused_and_the_advice_works(project):
    project.update("east", "north")
    project.move("east", "archive")
    project.sales("archive/sales.csv", 500, 601)
    message = refused(project, "archive")
    project.target.query(message[message.index("DELETE") : message.index("); if not")])
    project.update("archive")
    assert project.figures() == [1, 2, 500, 601]


@in_sqlite
def test_a_file_that_was_compressed_has_moved(project):
    project.update("east")
    file = project.folder / "east/sales.csv"
    file.with_suffix(".csv.gz").write_bytes(gzip.compress(file.read_bytes()))
    file.unlink()
    project.update("east")
    assert project.figures() == [500, 600]


@in_sqlite
def test_a_file_of_another_name_with_the_rows_of_a_gone_one(project):
    project.update("east")
    project.move("east/sales.csv", "east/final.csv")
    project.sales("east/final.csv", 500, 600, 7)
    assert "is gone" in refused(project, "east")
    project.sales("east/final.csv", 500, 601)
    assert "taken for a new file" in project.update("east")


@in_sqlite
@pytest.mark.parametrize("names", [("export_1.csv", "export_2.csv"), ("march.csv", "april.csv")])
def test_the_next_file_of_a_series_may_repeat_the_rows_of_a_deleted_one(project, names):
    for name, figures in zip(names, [(1, 2), (1, 2, 3)]):
        project.sales(name, *figures)
        assert "warning:" not in project.update(name)
        (project.folder / name).unlink()
    assert project.figures() == [1, 1, 2, 2, 3]


@in_sqlite
def test_a_namesake_that_is_appended_instead_can_be_updated_later(project):
    project.update("east")
    project.move("east", "west")
    project.sales("west/sales.csv", 500, 601)
    refused(project, "west")
    project.update("west", if_exists="append")
    project.update("west")
    assert project.figures() == [500, 500, 600, 601]


@in_sqlite
def test_a_moved_file_is_known_by_its_rows_or_by_its_neighbours(project):
    project.sales("east/other.csv", 7, 8)
    project.update("east", "north")
    project.move("east", "archive")
    project.sales("archive/other.csv", 7, 80)
    project.move("north", "up")
    project.sales("up/sales.csv", 1, 2, 3)
    project.update("archive", "up")
    assert project.figures() == [1, 2, 3, 7, 80, 500, 600]


@in_sqlite
def test_one_file_that_stays_the_same_does_not_make_the_next_batch_a_moved_folder(project):
    project.sales("east/other.csv", 7, 8)
    project.update("east")
    project.move("east", "next")
    project.sales("next/other.csv", 70, 80)
    assert "is gone" in refused(project, "next")


@in_sqlite
def test_names_that_are_not_utf_8_stay_apart(project):
    names = [os.fsdecode(name) for name in (b"caf\xe8.csv", b"caf\xe9.csv")]
    for name, folder in zip(names, ("north", "south")):
        project.move(f"{folder}/sales.csv", name)
    project.update(*names)
    project.update(names[0])
    assert project.figures() == [1, 2, 30, 40]


@in_sqlite
def test_the_rows_of_a_deleted_file_outlive_its_namesakes(project):
    project.update("sales.csv", inside="north")
    shutil.rmtree(project.folder / "north")
    assert "is gone" in refused(project, "sales.csv", inside="south")
    assert "taken for a new file" in project.update("south")
    assert project.figures() == [1, 2, 30, 40]


@in_files
@pytest.mark.parametrize("carry", [shutil.move, shutil.copytree])
def test_the_project_moves_with_its_database(project, tmp_path, carry):
    project.update("north", "south")
    for figure in (3, 4):
        project.relocate(tmp_path / f"place{figure}", carry)
        project.sales("north/sales.csv", figure, figure * 2)
        project.update("sales.csv", inside="north")
        assert project.figures() == [figure, figure * 2, 30, 40]
    project.sales("south/sales.csv", 50, 60)
    project.update("south")
    assert project.figures() == [4, 8, 50, 60]


@in_files
def test_the_database_moves_alone(project):
    project.find_database_in(project.folder / "north")
    project.update("north")
    project.target.path.rename(project.folder / "south" / project.target.path.name)
    project.find_database_in(project.folder / "south")
    assert "north/sales.csv" in refused(project, "sales.csv", inside="south")
    project.update("north")
    project.update("sales.csv", inside="south")
    assert project.figures() == [1, 2, 30, 40]


@on_servers
def test_the_project_of_a_server_moves(project, tmp_path):
    project.update("north", "south")
    project.relocate(tmp_path / "elsewhere")
    project.sales("north/sales.csv", 5, 6)
    refused(project, "north")
    project.update("north", "south")
    assert project.figures() == [5, 6, 30, 40]


@in_sqlite
def test_members_of_a_zip_archive_are_like_files(project):
    def pack(name, **members):
        with ZipFile(project.folder / name, "w") as archive:
            for member, folder in members.items():
                archive.write(project.folder / folder / "sales.csv", f"{member}.csv")

    pack("all.zip", a="north", b="south")
    project.update("all.zip")
    pack("all.zip", a="east", renamed="south")
    project.update("../all.zip", inside="north")
    assert project.figures() == [30, 40, 500, 600]
    project.move("all.zip", "old/2.zip")
    project.update("old")
    assert project.figures() == [30, 40, 500, 600]
    pack("copy.zip", a="east")
    project.update("copy.zip")
    assert project.figures() == [30, 40, 500, 500, 600, 600]


@in_sqlite
def test_a_url_is_a_source_and_a_crawled_page_may_lose_its_table(project):
    handler = partial(SimpleHTTPRequestHandler, directory=project.folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        site = f"http://127.0.0.1:{server.server_port}"
        project.update(f"{site}/north/sales.csv", delay=0)
        project.sales("south/sales.csv", 1, 2)
        project.update(f"{site}/south/sales.csv", delay=0)
        project.sales("north/sales.csv", 3, 4)
        project.update(f"{site}/north/sales.csv", inside="east", delay=0)
        for content, count in ((page(("Sales", 8, 9)), 6), (page(), 4)):
            (project.folder / "index.html").write_text(content)
            project.update(f"{site}/", crawl=True, delay=0, state=str(project.folder / "crawl.state"))
            assert len(project.figures()) == count
        server.shutdown()
    assert project.figures() == [1, 2, 3, 4]


@in_sqlite
def test_a_pipe_has_no_name(project):
    reading, writing = os.pipe()
    os.write(writing, b"Shop,Sales\nAyr,1\nBath,2\n")
    os.close(writing)
    with pytest.raises(UsageError, match="pipe"):
        project.update(f"/dev/fd/{reading}")
    os.close(reading)


@in_sqlite
def test_a_name_that_ends_like_a_part_number(project):
    project.sales("list", 1, 2)
    project.sales("list#2", 3, 4)
    project.update("list", "list#2")
    project.update("list")
    assert project.figures() == [1, 2, 3, 4]


@pytest.mark.parametrize(
    ("target", "settings"),
    [
        *((dialect, {"match": "shop"}) for dialect in TARGETS),
        ("sqlite", {"name": None}),
        ("sqlite", {"name": None, "merge": True}),
    ],
    indirect=["target"],
)
def test_the_rows_of_a_page_go_with_its_table(project, settings):
    for name, content in (("a", page(("Sales", 1, 2))), ("b", page(("Sales", 3, 4)) + "<p>Note: late</p>")):
        (project.folder / f"{name}.html").write_text(content)
    project.update("a.html", "b.html", **settings)
    (project.folder / "b.html").write_text(page())
    said = project.update("a.html", "b.html", **settings)
    assert "b.html no longer has this table: the 2 records" in said
    everything = project.everything()
    assert "late" not in str(everything.pop("tablecrf_catalog"))
    assert sorted(row[1] for rows in everything.values() for row in rows) == [1, 2]


@in_sqlite
def test_a_table_that_was_emptied_fills_again(project):
    project.update("north", "south")
    project.sales("north/sales.csv")
    project.sales("south/sales.csv")
    project.update("north", "south")
    assert project.figures() == []
    project.update("east")
    assert sorted(project.target.rows("sales"))[0] == ("Shop A", 500, "east/sales.csv")


@in_sqlite
def test_tables_of_other_commands_and_of_other_days_are_left_alone(project):
    file = project.folder / "a.html"
    file.write_text(page(("Loans on 1 May", 1, 2), ("Fines", 3, 4), ("Gifts", 5, 6)))
    project.update(file, name=None)
    project.update(file, name="kept", match="fines")
    file.write_text(page(("Loans on 2 May", 7, 8), ("Gifts", 5, 6)))
    project.update(file, name=None, match="gifts")
    assert project.figures("fines") == [3, 4]
    project.update(file, name=None)
    tables = ("loans_on_1_may", "loans_on_2_may", "fines", "kept", "gifts")
    assert list(map(project.figures, tables)) == [[1, 2], [7, 8], [], [3, 4], [5, 6]]


@in_sqlite
def test_sheets_that_are_loaded_one_by_one_do_not_replace_each_other(project):
    book = openpyxl.Workbook()
    for name, figure in (("Jan", 1), ("Feb", 3)):
        sheet = book.create_sheet(name)
        for row in (["Shop", "Sales"], ["Ayr", figure], ["Bath", figure + 1]):
            sheet.append(row)
    book.save(project.folder / "year.xlsx")
    for sheet in ("Jan", "Feb", "Feb", "Jan", None):
        project.update("year.xlsx", table=sheet)
    assert project.figures() == [1, 2, 3, 4]
    assert "only a part" in refused(project, "year.xlsx", table="Feb")


@in_sqlite
def test_nor_do_pages(project):
    def table(first):
        rows = [[shop, str(first + at)] for at, shop in enumerate(("Ayr", "Bath", "Cork"))]
        return pdf_files.table([["Shop", "Sales"], *rows], "grid")

    content = pdf_files.pdf_of(table(11), PageBreak(), table(21), PageBreak(), table(31))
    (project.folder / "year.pdf").write_bytes(content)
    for pages in ("1", "2", [2], "1"):
        project.update("year.pdf", pages=pages)
    assert project.figures() == [11, 12, 13, 21, 22, 23]
    project.update("year.pdf", pages="2-3")
    assert "only a part" in refused(project, "year.pdf", pages="1-2")
    project.update("year.pdf")
    assert project.figures() == [11, 12, 13, 21, 22, 23, 31, 32, 33]
    assert "only a part" in refused(project, "year.pdf", pages="3")


@in_sqlite
def test_a_source_that_fails_keeps_its_rows(project):
    project.update("north", "south")
    (project.folder / "north/sales.csv").write_bytes(b"PK\x03\x04 cut short")
    project.sales("south/sales.csv", 31, 41)
    project.update("north", "south", status=1)
    assert project.figures() == [1, 2, 31, 41]


def test_appended_namesakes_are_told_apart_or_refused(project):
    project.update("sales.csv", inside="north", if_exists="append", keys=False)
    project.update("sales.csv", inside="south", if_exists="append")
    assert "nothing to tell them apart" in refused(project, "sales.csv", inside="south")
    project.update("north", "south")
    project.update("sales.csv", inside="north")
    project.update("sales.csv", inside="east", if_exists="append")
    project.update("sales.csv", inside="east")
    assert project.figures() == [1, 2, 30, 40, 500, 600]


@in_sqlite
def test_rows_that_the_user_added_are_never_deleted(project):
    project.update("north")
    project.target.query("INSERT INTO sales VALUES ('Own', 99)")
    assert "did not load" in refused(project, "north")


def test_totals_notes_and_marks_go_with_their_source(project):
    project.save("north/sales.csv", "Ayr,1*", "Bath,2", "Cork,4", "Total,7", "* Estimated in the north,")
    project.save("south/sales.csv", "Ayr,30", "Bath,40*", "Cork,5", "Total,75", "* Estimated in the south,")
    for if_exists in ("replace", "update"):
        project.update("north", "south", if_exists=if_exists)
    facts = (
        "SELECT source, value, record FROM tablecrf_catalog WHERE entry IN ('mark', 'note') ORDER BY entry"
    )
    project.sales("north/sales.csv", 1, 2)
    project.update("north")
    assert project.figures("sales_totals") == [75]
    assert project.target.query(facts) == [
        ("south/sales.csv", "*", 2),
        ("south/sales.csv", "* Estimated in the south", None),
    ]


def test_the_totals_of_a_dropped_table_are_not_doubled(project):
    project.save("north/sales.csv", "Ayr,1", "Bath,2", "Cork,4", "Total,7")
    project.update("north")
    project.target.query("DROP TABLE sales")
    project.update("north")
    assert project.figures("sales_totals") == [7]


@in_sqlite
@pytest.mark.parametrize("others", [[], ["south"]])
def test_a_later_file_has_a_column_called_source(project, others):
    project.update("north", "south")
    project.save("east/sales.csv", "Ayr,500,till", "Bath,600,web", header="Shop,Sales,Source")
    for _ in range(2):
        project.update("east", *others)
    project.update("north")
    assert project.figures() == [1, 2, 30, 40, 500, 600]
    assert project.target.query("SELECT source, source_2 FROM sales WHERE sales = 500") == [
        ("east/sales.csv", "till")
    ]


def test_a_table_with_a_key_is_updated(project):
    project.save("ports.csv", "AYR,12", "CRK,31", "HUL,27", header="Code,Sales")
    project.update("ports.csv", if_exists="fail")
    project.save("ports.csv", "AYR,13", "CRK,31", "HUL,27", header="Code,Sales")
    project.update("ports.csv")
    assert project.figures() == [13, 27, 31]
    assert "no longer the primary key" not in project.update("ports.csv")
    project.save("more.csv", "AYR,1.5", "OBN,4", header="Code,Sales")
    assert "no longer the primary key" in project.update("more.csv")
    assert project.figures() == [1.5, 4, 13, 27, 31]
