"""Corrections whose document has changed since. Each kind of line is tried: today's, and the released one."""

import json
import shutil
from pathlib import Path

import pytest

from tablecrf.errors import SourceError
from tests.annotate.desk import LABELS, PLAIN, Desk, extraction, lines, records

pytestmark = pytest.mark.usefixtures("in_empty_folder")

BESIDE = "Town,People,,River,Km\nAsh,120,,Wye,250\nElm,340,,Dee,113\nOak,215,,,\n"


def table(header, *rows):
    head = "".join(f"<th>{text}" for text in header.split())
    body = "".join("<tr>" + "".join(f"<td>{text}" for text in row.split()) for row in rows)
    return f"<p>Next<table><tr>{head}{body}</table>"


TOWNS = table("Town People", "Ash 120", "Elm 340", "Oak 215")
RIVERS = table("River Km", "Wye 250", "Dee 113", "Tay 188")
OTHER_TOWNS = table("Town People", "Yew 98", "Fir 77", "Bay 410")


def as_released(*, with_copies):
    keys = ("document", "table", "kind", "rows", "regions", "labelled_by", "sha256", "source")
    old = [{key: line[key] for key in keys if key in line} for line in lines()]
    LABELS.write_text("".join(json.dumps(line) + "\n" for line in old))
    if not with_copies:
        shutil.rmtree("corpus/docs")


def without_copies():
    shutil.rmtree("corpus/docs")


KNOWN = {"lesson": without_copies, "copy": lambda: as_released(with_copies=True)}
ANY = KNOWN | {"neither": lambda: as_released(with_copies=False)}
known = pytest.mark.parametrize("age", KNOWN.values(), ids=KNOWN)
any_line = pytest.mark.parametrize("age", ANY.values(), ids=ANY)


def firsts(source):
    return [rows[0][0] for rows in records(source)]


GROWN = {
    "row": (BESIDE + "Yew,98,,,\n", ("Yew", 98)),
    "gap filled": (BESIDE.replace("215,,,", "215,,Tay,188"), ("Tay", 188)),
    "column": (BESIDE.replace("\n", ",9\n"), ("Wye", 250, 9)),
}


@known
@pytest.mark.parametrize(("changed", "record"), GROWN.values(), ids=GROWN)
def test_ranges_grow_over_new_cells(age, changed, record):
    Desk("t.csv", BESIDE).do("ranges", ranges="A1:B4, D1:E3")
    age()
    Path("t.csv").write_text(changed)
    towns, rivers = records("t.csv")
    assert record in towns + rivers


@pytest.mark.parametrize("changed", [changed for changed, _ in GROWN.values()], ids=GROWN)
def test_a_line_with_no_lesson_never_drops_new_cells(changed):
    Desk("t.csv", BESIDE).do("ranges", ranges="A1:B4, D1:E3")
    as_released(with_copies=False)
    Path("t.csv").write_text(changed)
    with pytest.raises(SourceError, match="labels do not fit"):
        records("t.csv")


@known
def test_a_part_that_was_chosen_stays_chosen_when_figures_change(age):
    desk = Desk("t.csv", BESIDE)
    desk.do("ranges", ranges="D1:E3")
    desk.kind("vertical").label("HDD")
    age()
    Path("t.csv").write_text(BESIDE.replace("250", "1251"))
    assert records("t.csv") == [[("Wye", 1251), ("Dee", 113)]]
    assert extraction("t.csv").warnings == []


@any_line
@pytest.mark.parametrize(
    ("following", "first"), [(RIVERS, "Wye"), (OTHER_TOWNS, "Yew")], ids=["other", "alike"]
)
def test_a_skipped_table_that_is_gone_takes_no_other_with_it(age, following, first):
    Desk("p.html", TOWNS + following).kind("navigational")
    age()
    Path("p.html").write_text(following)
    assert firsts("p.html") == [first]
    assert "not applied" in extraction("p.html").warnings[0]


@known
def test_a_table_in_the_place_of_another_does_not_get_its_labels(age):
    Desk("p.html", TOWNS).label("HDDN")
    age()
    Path("p.html").write_text(RIVERS)
    assert len(records("p.html")[0]) == 3


@known
def test_labels_follow_their_table(age):
    Desk("p.html", TOWNS + OTHER_TOWNS).label("HDDN")
    age()
    Path("p.html").write_text(RIVERS + OTHER_TOWNS + TOWNS.replace("120", "121"))
    assert [len(rows) for rows in records("p.html")] == [3, 3, 2]
    assert Desk("p.html", table=2).shown == "HDDN"


@any_line
def test_labels_still_apply_to_new_names(age):
    Desk("t.csv", PLAIN).label("HDDN")
    age()
    Path("t.csv").write_text(PLAIN.replace("Ash", "Yew"))
    assert Desk("t.csv").previewed == records("t.csv") == [[("Yew", 120), ("Elm", 340)]]
    assert ("may have changed" in str(extraction("t.csv").warnings)) == (age is ANY["neither"])


def test_a_grown_file_with_no_lesson_is_refused_until_it_is_labelled_again():
    Desk("t.csv", PLAIN).label("HDDN")
    as_released(with_copies=False)
    desk = Desk("t.csv", PLAIN + "Yew,98\n")
    assert "extract refuses" in desk.do("show")["warnings"][0]["text"]
    with pytest.raises(SourceError, match="has 5 rows, but 4 labels"):
        records("t.csv")
    desk.label("HDDDD")
    assert (len(records("t.csv")[0]), extraction("t.csv").warnings) == (4, [])
    Path("t.csv").write_text(PLAIN)
    assert len(records("t.csv")[0]) == 2


def test_a_document_edited_inside_the_corpus_keeps_each_tables_line():
    Path("corpus").mkdir()
    Desk("corpus/p.html", TOWNS).label("HDDN")
    Desk("corpus/p.html", RIVERS + TOWNS).label("HNDD")
    assert records("corpus/p.html") == [[("Dee", 113), ("Tay", 188)], [("Ash", 120), ("Elm", 340)]]
    Desk("corpus/p.html", table=1).do("accept")
    assert sorted((line["table"], line["rows"]) for line in lines()) == [(0, "HNDD"), (1, "HDDN")]


def test_ranges_written_by_hand_warn_of_what_they_leave_out_or_take_twice():
    Path("corpus").mkdir()
    Path("t.csv").write_text(PLAIN)
    region = {"range": "A1:B3", "kind": "vertical", "labels": "HDD"}
    LABELS.write_text(json.dumps({"document": "t.csv", "table": 0, "regions": [region, region]}))
    overlap, outside = extraction("t.csv").warnings
    assert "overlap" in overlap
    assert "cells outside A1:B3" in outside
